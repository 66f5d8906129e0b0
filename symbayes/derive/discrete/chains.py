"""Markov chains: a running table for a short one, and the recurrence solved for a long one with two states."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace

from sympy import Add, Expr, S

from symbayes.algebra.forms.write import write
from symbayes.algebra.relation import compare
from symbayes.algebra.values import Value
from symbayes.derivation import Grid, Line, Step
from symbayes.derive.asked import probability_of
from symbayes.derive.context import Answer
from symbayes.derive.discrete.bayes import invert
from symbayes.derive.discrete.laws import definition
from symbayes.derive.discrete.query import Query
from symbayes.errors import BadInput
from symbayes.notation.term import (
    Name,
    Op,
    Term,
    chain,
    equation,
    joined,
    minus,
    names,
    number,
    op,
    substitute,
    walk,
)
from symbayes.wording import Message

LONG = 6  # steps, from which a recurrence is shorter than a table
MOST_ENTRIES = 300  # transitions looked up for one running table


def two_states(query: Query) -> Answer | None:
    """Any question about a long chain's states at a few times comes down to its recurrence."""
    graph, conditions = query.graph, (*query.event, *query.given)
    keys = [graph.keys(part) for part in conditions]
    if any(len(own) != 1 or own[0] not in graph.elements for own in keys):
        return None
    lists, times = zip(*(graph.elements[own[0]] for own in keys), strict=True)
    if len(set(lists)) > 1 or all(time.is_Integer and time <= LONG for time in times) or len(set(times)) < len(times):
        return None
    if not (found := _homogeneous(query, lists[0])):
        return None
    start, states = found
    for own in keys:
        if not graph.elements[own[0]][1].is_Integer:
            graph.domains.setdefault(own[0], states)
    values = [
        [v for v in states if graph.scope.binding({own[0]: v}).holds(graph.condition(part))]
        for part, own in zip(conditions, keys, strict=True)
    ]
    if any(len(some) != 1 for some in values):
        return None
    for own, time in zip(keys, times, strict=True):
        graph.node(own[0])  # an index past the end is an error
        query.context.require(
            compare(time, ">=", start), BadInput("values.no-such-index", term=Name(lists[0]), index=write(time))
        )
    order = list(conditions)
    when = dict(zip(conditions, times, strict=True))
    order.sort(key=lambda part: sum(query.context.known.decide(compare(when[part], ">=", time)) for time in times))
    if len(query.event) > 1 and not query.given:
        factors = [probability_of(part, given=order[max(at - 1, 0) : at]) for at, part in enumerate(order)]
        return _markov_product(query, factors)
    if len(conditions) > 2 or len(query.event) > 1:
        return definition(query)
    if query.given and order[0] == query.event[0]:
        if not times[0].is_Integer:
            return definition(query)
        (answer,), steps = invert(query, keys[0][0], query.given, query.event)
        return replace(answer, steps=steps)
    steps_between = times[0] - (times[1] if query.given else start)
    if steps_between.is_Integer and steps_between < LONG:
        return None
    first = S(values[0] == values[1]) if query.given else None
    return _recurrence(
        query, lists[0], start, (values[0][0], *(v for v in states if v != values[0][0])), steps_between, first
    )


def _markov_product(query: Query, factors: list[Term]) -> Answer:
    for at, factor in enumerate(factors, 1):
        if query.is_zero(query.ask(factor).value):  # type: ignore[arg-type]
            factors = factors[:at]
            break
    return query.by(Message("discrete.markov"), joined("*", factors))


def _homogeneous(query: Query, name: str) -> tuple[Expr, tuple[Value, ...]] | None:
    """The time at which a chain starts, and its two states, if one rule takes each element to the next."""
    graph, lines = query.graph, query.context.model.clauses[name]
    loops = {line.loop for line in lines if line.loop}
    if (
        len(loops) != 1
        or not isinstance(span := next(iter(loops))[1], Op)
        or span.head != ".."
        or graph.is_random(span)
    ):
        return None
    index = Name(next(iter(loops))[0])
    previous = op("index", Name(name), minus(index, number(1)))

    def others(term: Term) -> Term:
        return number(0) if term == previous else term.map(others)

    looped = [line for line in lines if line.loop]
    terms = [term for line in looped for term in (line.law, line.case) if term]
    if any(line.target != op("index", Name(name), index) for line in looped) or previous not in walk(
        op("list", *terms)
    ):
        return None
    if any(graph.is_random(others(term)) or index.name in names(others(term)) for term in terms):
        return None
    start = graph.scope.number(span.args[0]) - 1
    fixed = {graph.scope.number(line.target.children[1]) for line in lines if not line.loop}
    if fixed != {start} or graph.scope.known.holds(compare(graph.scope.number(span.args[1]), "<", start + 3)):
        return None
    domains = [graph.values(graph.element(name, start + gap).name) or (None,) for gap in (2, 1, 0)]
    states = tuple(dict.fromkeys(value for domain in domains for value in domain))
    return (start, states) if len(states) == 2 and len(domains[1]) == 2 and None not in states else None


def _recurrence(
    query: Query, name: str, start: Expr, states: Sequence[Value], steps: Expr, first: Expr | None
) -> Answer | None:
    """p' = a + (1 - a - b) p closes in on a/(a + b), by the factor 1 - a - b at each step."""
    graph, context = query.graph, query.context

    def state(gap: int, value: Value) -> Term:
        return graph.statement(graph.element(name, start + gap).name, value)

    entering, leaving = (probability_of(state(2, to), given=[state(1, since)]) for to, since in (states, states[::-1]))
    a, b = (query.ask(part) for part in (entering, leaving))
    if query.is_zero(a.value + b.value):
        return None
    if not context.known.decide(compare(a.value + b.value, ">", 0)):
        return None
    ratio, limit = context.tidy(1 - a.value - b.value), context.tidy(a.value / (a.value + b.value))
    initial = probability_of(state(0, states[0])) if first is None else write(first)
    working = query.working([entering, leaving])
    now, before = (
        probability_of(substitute(_at_time(state(2, states[0]), time), {}), given=query.given)
        for time in (Name("t"), minus(Name("t"), number(1)))
    )

    def lines() -> list[Line]:
        stay, enter = minus(number(1), context.written(b)), context.written(a)
        total = op("+", op("*", stay, before), op("*", enter, minus(number(1), before)))
        return [equation(now, total, op("+", context.show(a.value), op("*", context.show(ratio), before)))]

    fixed = context.show(limit)
    closing = lambda: [equation(minus(now, fixed), op("*", context.show(ratio), minus(before, fixed)))]  # noqa: E731
    formula = op("+", fixed, op("*", minus(initial, fixed), op("^", context.show(ratio), write(steps))))
    answer = query.by(Message("discrete.recurrence-solved", steps=write(steps)), formula)
    told = [Step(Message("discrete.recurrence"), lines), Step(Message("discrete.fixed-point", value=fixed), closing)]
    return replace(answer, steps=[*working, *told, *answer.steps])


def _at_time(condition: Term, time: Term) -> Term:
    if isinstance(condition, Op) and condition.head == "index":
        return op("index", condition.args[0], time)
    return condition.map(lambda part: _at_time(part, time))


def states_in_order(query: Query) -> list[str]:
    """The unstated elements of the one list that the question rests on, if each depends only on the one before."""
    graph, dependence = query.graph, query.dependence
    hidden = [key for key in dependence.hidden(query.event) if key in graph.elements]
    linked = {
        graph.elements[key][0]
        for key in hidden
        for k in dependence.parents[key]
        if graph.elements.get(k, ("",))[0] == graph.elements[key][0]
    }
    keys = sorted((key for key in hidden if {graph.elements[key][0]} == linked), key=lambda key: graph.elements[key][1])
    for at, key in enumerate(keys):
        if not graph.values(key) or not set(dependence.parents[key]) <= {
            *keys[max(at - 1, 0) : at],
            *dependence.stated,
        }:
            return []
    return (
        keys
        if len(dependence.ancestors(*query.event, *query.given) & set(keys) - set(graph.keys(*query.event))) > 1
        else []
    )


def filtered(query: Query) -> Answer | None:
    """With evidence at several times, both masses come from running tables."""
    return definition(query) if len(query.given) > 1 and states_in_order(query) else None


def running_table(query: Query) -> Answer | None:
    """The forward algorithm: at each time, the probability of each state together with the event so far."""
    graph, dependence, keys = query.graph, query.dependence, states_in_order(query)
    if not keys or sum(len(graph.values(key) or ()) ** 2 for key in keys) > MOST_ENTRIES:
        return None
    seen: dict[str, list[Term]] = {key: [] for key in keys}
    used: set[str] = set()
    for part in query.event:
        own = [key for key in graph.keys(part) if key not in dependence.stated]
        off = [key for key in own if key not in seen]
        homes = {*own, *(k for key in off for k in dependence.parents[key])} - {*off, *dependence.stated}
        if (
            len(homes) != 1
            or (home := homes.pop()) not in seen
            or any(
                k in used and part not in seen[home] and not any(k in graph.keys(p) for p in seen[home]) for k in off
            )
        ):
            return None
        if any(graph.node(key).is_vector or len(graph.node(key).keys) > 1 or key in graph.reductions for key in own):
            return None
        seen[home].append(part)
        used |= set(off)
    rows: dict[str, dict[Value, Answer]] = {}
    before: dict[tuple[Term, ...], Answer] = {(): Answer(S.One)}
    sums: dict[tuple[str, Value], Term] = {}
    for key in keys:
        rows[key], now = {}, {}
        for value in graph.values(key) or ():
            state = graph.statement(key, value)
            moves = [
                (earlier, query.ask(probability_of(state, given=(*case, *_stated_parents(query, key)))))
                for case, earlier in before.items()
            ]
            reached = Add(*(earlier.value * move.value for earlier, move in moves))
            emits = (
                [query.ask(query_about(query, seen[key], state))] if seen[key] and not query.is_zero(reached) else []
            )
            parts = [*(answer for move in moves for answer in move), *emits]
            rows[key][value] = entry = query.like(
                query.context.tidy(reached * (emits[0].value if emits else 1)), [p.term for p in parts]
            )
            written = query.context.written
            total = joined(
                "+", (joined("*", [written(p) for p in move if p.value != 1 or p is move[1]]) for move in moves)
            )
            sums[key, value] = joined("*", [total, *(written(emit) for emit in emits if emit.value != 1)])
            now |= {} if query.is_zero(entry.value) else {(state,): entry}
        before = now
    last = list(before.values())
    answer = query.like(query.context.tidy(Add(*(entry.value for entry in last))), [entry.term for entry in last])
    for value, entry in rows[keys[-1]].items():
        query.context.answers.setdefault(
            probability_of(graph.statement(keys[-1], value), *query.event, given=query.given),
            replace(entry, steps=[Step(Message("discrete.given"))]),
        )

    def lines() -> list[Line]:
        written = query.context.written
        states = list(dict.fromkeys(value for row in rows.values() for value in row))
        cell = lambda key, v: _worked(sums[key, v], written(rows[key][v])) if v in rows[key] else number(0)  # noqa: E731
        body: list[Sequence[Term]] = [[graph.terms[key], *(cell(key, value) for value in states)] for key in keys]
        body = body if len(body) <= 10 else [*body[:4], [op("...")] * len(body[0]), *body[-2:]]
        grid = Grid([Message("discrete.state"), *map(write, states)], body)
        return [grid, equation(query.term, joined("+", map(written, last)), written(answer))]

    is_plain = all(graph.keys(part) == keys[-1:] for part in query.event)
    return replace(answer, steps=[Step(Message("discrete.running" if is_plain else "discrete.forward"), lines)])


def _worked(formula: Term, value: Term) -> Term:
    return (
        value if formula == value or len(list(walk(formula))) > 40 or value == number(0) else chain(formula, "=", value)
    )


def _stated_parents(query: Query, key: str) -> list[Term]:
    return [part for part in query.given if set(query.graph.keys(part)) <= set(query.dependence.parents[key])]


def query_about(query: Query, event: Sequence[Term], state: Term) -> Term:
    return query.about(*event, given=(state, *query.given))
