"""Where no shortcut applies: the core's own working, one factor at a time."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace
from functools import partial
from itertools import islice

from sympy import Add, Expr

from symbayes.algebra.cases import decide
from symbayes.algebra.forms.write import write
from symbayes.algebra.values import Value
from symbayes.derivation import Grid, Line, Step
from symbayes.derive.asked import probability_of
from symbayes.derive.context import Answer, impossible
from symbayes.derive.discrete.laws import definition
from symbayes.derive.discrete.query import Query, folded
from symbayes.derive.working import working
from symbayes.measure.joint import Measure, joint
from symbayes.measure.tables import Elimination, Table
from symbayes.notation.term import Name, Term, chain, equation, joined, op
from symbayes.wording import Message

SHOWN_ROWS = 6


def by_elimination(query: Query) -> Answer:
    """Sum the other variables out. With evidence and one variable asked about, one pass gives both masses."""
    context, graph, keys = query.context, query.graph, query.graph.keys(*query.event)
    if not query.given:
        measure = joint(context.scope, event=query.event)
        decide(measure.confined, context.known)  # a part of a question has no conditions of its own
        value = context.tidy(measure.total)
        return Answer(value, _working(query, measure, value))
    if len(keys) > 1 or not keys or keys[0] in graph.reductions:
        return definition(query)
    masses, steps = masses_of(query, [graph.terms[keys[0]]])
    if masses is None:
        return definition(query)
    event = joined("and", map(graph.condition, query.event))
    inside = [mass for (value,), mass in masses.items() if graph.scope.binding({keys[0]: value}).holds(event)]
    top, bottom = probability_of(*query.event, *query.given), probability_of(*query.given)
    query.ask(top, lambda _: Answer(context.tidy(Add(*inside))))
    answer = query.by(Message("probability.definition"), op("/", top, bottom))
    return replace(answer, steps=[*steps, answer.steps[-1]])


def masses_of(query: Query, variables: Sequence[Term]) -> tuple[dict[tuple[Value, ...], Expr] | None, list[Step]]:
    """The probability of each value of some variables together with the evidence, if the values are finitely many."""
    context = query.context
    measure = context.joint(variables, query.given)
    if not all(variable in piece.point for piece in measure.pieces for variable in measure.variables):
        return None, []
    masses = {tuple(piece.point[v] for v in measure.variables): context.tidy(piece.weight) for piece in measure.pieces}
    total, evidence = context.tidy(measure.total), probability_of(*query.given)
    if query.is_zero(total):
        raise impossible(query.given)
    if query.given:
        query.ask(evidence, lambda _: Answer(total))

    def lines() -> list[Line]:
        rows = [[*map(write, point), context.show(mass)] for point, mass in _ends(list(masses.items()))]
        header = [*variables, probability_of(*variables, *query.given)]
        terms = folded(joined("+", map(context.show, masses.values())), 4) if len(masses) < 100 else context.show(total)
        added = [equation(evidence, terms, context.show(total))] if query.given else []
        return [Grid(header, _with_gap(rows, len(masses))), *added]

    return masses, [*measure.steps, *_eliminations(query, measure), Step(Message("discrete.what-is-left"), lines)]


def _working(query: Query, measure: Measure, value: Expr) -> list[Step]:
    if measure.record:
        return working(measure, query.term, value, query.context)
    last = measure.eliminations[-1] if measure.eliminations else None

    def lines() -> list[Line]:
        terms = (
            _terms(last, query)
            if last and len(last.tables) and not last.result.scope and next(last.result.rows(), (0, 0))[1] == value
            else []
        )
        return [equation(query.term, *terms, query.context.show(value))]

    return [*measure.steps, *_eliminations(query, measure), Step(Message("discrete.add-outcomes"), lines)]


def _terms(last: Elimination, query: Query) -> list[Term]:
    from symbayes.measure.tables import multiply

    rows = [entry for _, entry in multiply(last.tables).rows()]
    shown = [query.context.show(entry) for entry in (rows if len(rows) <= 6 else [*rows[:2], rows[-1]])]
    return [joined("+", shown if len(rows) <= 6 else [*shown[:2], op("..."), shown[2]])] if rows else []


def _eliminations(query: Query, measure: Measure) -> list[Step]:
    if len(measure.eliminations) < 2 and (measure.steps or not measure.variables):
        return []
    terms = measure.graph.terms
    numbers = {id(step.result): at for at, step in enumerate(measure.eliminations, 1)}

    def name(table: Table) -> Term | Message:
        scope = [terms[key] for key in table.scope]
        if id(table) in numbers:
            return Message("discrete.factor", name=Name(f"f_{numbers[id(table)]}"), variables=scope)
        factor = next((factor for factor in measure.factors if factor.scope is table.scope), None)
        if factor and not factor.keys:
            return Message("discrete.indicator", variables=scope)
        whole = table.origin or table.scope
        own, parents = (factor.keys, factor.parents) if factor else (whole[-1:], whole[:-1])
        seen = measure.graph.observed
        own_terms, given = (
            [chain(terms[k], "=", write(seen[k])) if k in seen else terms[k] for k in some] for some in (own, parents)
        )
        return probability_of(*own_terms, given=given)

    def lines(step: Elimination) -> list[Line]:
        rows = list(islice(step.result.rows(), SHOWN_ROWS + 1))
        body: list[Sequence[Term]] = [
            [*map(write, point), query.context.show(entry)] for point, entry in rows[:SHOWN_ROWS]
        ]
        body += [[op("...")] * len(body[0])] if len(rows) > SHOWN_ROWS else []
        total = Message(
            "discrete.summed",
            result=name(step.result),
            variable=terms[step.variable],
            factors=[*map(name, step.tables)],
        )
        return [Grid([*(terms[key] for key in step.result.scope), total], body)]

    steps = [
        Step(Message("discrete.sum-out", variable=terms[one.variable]), partial(lines, one))
        for one in measure.eliminations
    ]
    return [Step(Message("discrete.elimination", count=len(steps)), (), steps)] if len(steps) > 3 else steps


def _ends(rows: list[Value]) -> list[Value]:
    return rows if len(rows) <= 2 * SHOWN_ROWS else [*rows[:4], *rows[-2:]]


def _with_gap(rows: list[list[Term]], count: int) -> list[list[Term]]:
    return rows if len(rows) == count else [*rows[:4], [op("...")] * len(rows[0]), *rows[4:]]
