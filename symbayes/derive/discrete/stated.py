"""Probabilities that the problem states: an entry of a table, or a family's formula with the numbers in."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace

from sympy import Expr, Integer, S

from symbayes.algebra.cases import unsettled
from symbayes.algebra.forms.write import write
from symbayes.algebra.lists import REDUCERS
from symbayes.algebra.values import Range, Value
from symbayes.derivation import Step
from symbayes.derive.context import Answer
from symbayes.derive.discrete.query import Query
from symbayes.derive.discrete.structure import SHORT, negation
from symbayes.families.family import Named
from symbayes.families.law import Finite, Law
from symbayes.families.reading import as_law
from symbayes.measure.joint import joint
from symbayes.model.graph import OTHERWISE
from symbayes.model.plate import plate_of
from symbayes.model.scope import ModelScope
from symbayes.notation.term import Call, Chain, Name, Op, Term, chain, equation, joined, minus, names, number, op, walk
from symbayes.wording import Message

FEW = 6  # terms of a family's formula that are added one by one


def read_off(query: Query) -> Answer | None:
    """An event about one variable whose parents are stated."""
    graph, keys = query.graph, query.graph.keys(*query.event)
    if len(keys) != 1 or keys[0] in graph.reductions or (written := law_as_written(query, keys[0])) is None:
        return None
    law = as_law(query.scope.value(written), written, query.scope.known)
    event = joined("and", map(graph.condition, query.event))
    return _by_law(query, keys[0], graph.terms[keys[0]], event, law, written)


def law_as_written(query: Query, key: str) -> Term | None:
    """The variable's line of the model at its parents' values, if those are stated and nothing else bears on it."""
    node = query.graph.node(key)
    if node.is_vector or len(node.keys) > 1 or query.dependence.informative(query.event):
        return None
    return case_that_holds(query, key)


def case_that_holds(query: Query, key: str) -> Term | None:
    node = query.graph.node(key)
    if not query.dependence.stated.keys() >= set(node.parents):
        return None
    cases = sorted(node.cases, key=lambda case: case[0] == OTHERWISE)
    law = next((law for case, law in cases if case in (None, OTHERWISE) or query.scope.holds(case)), None)
    return law and _instance(law, query.scope)


def successes(query: Query) -> Answer | None:
    """An event about one count or sum over a list, which has a named law."""
    graph, stated = query.graph, query.dependence.stated
    found = {part for term in query.event for part in walk(term) if isinstance(part, Call) and part.name in REDUCERS}
    if len(found) != 1 or (total := found.pop()).name not in ("count", "sum") or len(total.args) != 1:
        return None
    reduction = graph.whole(total.name, total.args[0])
    plate = reduction and plate_of(reduction, graph)

    def named(term: Term) -> Term:
        return Name("#total") if term == total else term.map(named)

    event = named(joined("and", query.event))
    if (
        not plate
        or not stated.keys() >= set(plate.parents)
        or graph.is_random(event)
        or query.dependence.informative(query.event)
    ):
        return None
    if any(graph.elements.get(key, ("",))[0] in plate.lists for key in stated):
        return None
    law = joint(query.context.scope, [total], fixed={graph.terms[key]: stated[key] for key in stated}).own_law
    if not isinstance(law, Named) or not (answer := _by_law(query, "#total", total, event, law, law.term)):
        return None
    reason = Message("discrete.count" if total.name == "count" else "measure.closed-sum", variable=total)
    line = chain(replace(query.term, args=(total,)), "=", law.term)
    return replace(answer, steps=[Step(reason, [line]), *answer.steps])


def _by_law(query: Query, key: str, variable: Term, event: Term, law: Law, written: Term) -> Answer | None:
    """The masses of the values in the event, or one less those of the others, whichever are fewer."""
    inside, outside = _sides(query, key, event, law)
    if isinstance(law, Named) and law.family.name == "Choice" and inside is not None and inside[1:]:
        return None  # equally likely outcomes
    is_complement = inside is None or (outside is not None and len(outside) + 1 < len(inside))
    values = outside if is_complement else inside
    if values is None or len(values) > FEW or None in (masses := [_mass(query, law, written, v) for v in values]):
        return None
    total = joined("+", filter(None, masses))
    reason = _reason(variable, law, written, total)
    if len(values) < 2 and not is_complement and reason.key == "discrete.given":
        return Answer(query.scope.number(total), [Step(reason, [equation(query.term, total)])], total)
    singles = [replace(query.term, args=(chain(variable, "=", write(value)),)) for value in values]
    if is_complement:
        opposite = joined("+", singles) if values else replace(query.term, args=negation(joined("and", query.event)))
        answer = query.by(reason, minus(number(1), total))
        first = Step(Message("discrete.complement"), [equation(query.term, minus(number(1), opposite))])
        return replace(answer, steps=[first, *answer.steps])
    if len(values) < 2:
        return query.by(reason, total)
    answer = query.by(reason, total)
    first = Step(Message("discrete.add-values"), [equation(query.term, joined("+", singles))])
    return replace(answer, steps=[first, *answer.steps])


def _reason(variable: Term, law: Law, written: Term, total: Term) -> Message:
    if isinstance(law, Named) and law.family.name not in ("Bernoulli", "Choice") and isinstance(written, Call):
        reading = law.family.reading(law.family.arguments(written))
        return Message("discrete.family", variable=variable, family=law.family.name, reading=reading)
    if isinstance(total, Op) and total.head == "+" and getattr(written, "name", "") == "Bernoulli":
        return Message("discrete.complement")
    return Message("discrete.given")


def _sides(query: Query, key: str, event: Term, law: Law) -> tuple[list[Value] | None, list[Value] | None]:
    """The values in the event and those outside it. None stands for too many to list."""
    if (
        isinstance(event, Chain)
        and event.links == ("=",)
        and event.terms[0] == Name(key)
        and key not in names(event.terms[1])
    ):
        value = query.scope.value(event.terms[1])
        if isinstance(value, Expr) and not isinstance(law, Finite):
            return [value], None
    if query.graph.model.symbols.intersection(names(event)):
        return None, None
    values, beyond = law.values() if isinstance(law, Finite) else None, None
    if isinstance(law, Named) and isinstance(span := law.support, Range) and span.low.is_Integer:
        last = span.high if span.is_finite and span.high - span.low < 10 * SHORT else _last_threshold(query, key, event)
        if last is not None and last - span.low < 10 * SHORT:
            values, beyond = tuple(Range(span.low, last)), None if last == span.high else max(last + 1, span.low)
    if values is None:
        return None, None
    sides: dict[bool, list[Value]] = {True: [], False: []}
    for value in values:
        sides[query.scope.binding({key: value}).holds(event)].append(value)
    endless = None if beyond is None else query.scope.binding({key: beyond}).holds(event)
    return None if endless is True else sides[True], None if endless is False else sides[False]


def _last_threshold(query: Query, key: str, event: Term) -> Expr | None:
    """Beyond this the event never changes, if it only compares the variable with numbers."""
    if isinstance(event, Op) and event.head in ("and", "or", "not"):
        ends = [_last_threshold(query, key, part) for part in event.args]
        return None if None in ends else max(ends)  # type: ignore[type-var]
    sides = [side for side in event.terms if side != Name(key)] if isinstance(event, Chain) else []
    if not sides or key in names(*sides):
        return None
    ends = list(map(query.scope.value, sides))
    return Integer(max(ends) // 1) if all(isinstance(end, Expr) and end.is_Rational for end in ends) else None


def _mass(query: Query, law: Law, written: Term, value: Value) -> Term | None:
    """The probability of one value, in the problem's own numbers."""
    scope = query.scope
    pieces = [(piece, unsettled(piece.region, scope.known)) for piece in law.pieces(value)]
    if any(left for _, left in pieces):
        return None
    mass = sum((piece.weight for piece, left in pieces if left is not None), S.Zero)
    match written:
        case _ if mass == 0:
            return number(0)
        case Op("table", entries):
            return _entry(entries, value, scope)
        case Call("Weights", (Op("table", entries),)):
            whole = scope.number(joined("+", (entry.children[1] for entry in entries)))
            return op("/", _entry(entries, value, scope), write(whole))
        case Call("Categorical", (Op("list", items),)):
            return items[int(value) - 1]
        case Call("Bernoulli", (p,)) if value in (0, 1):
            return p if value else minus(number(1), p)
        case Call(name) if isinstance(law, Named) and name != "Choice":
            formula = law.formula("density", law.family.arguments(written), write(value))
            return formula and _whole_numbers(_instance(formula, scope), scope)
    return write(query.context.tidy(mass))


def _entry(entries: Sequence[Term], value: Value, scope: ModelScope) -> Term:
    return next(entry.children[1] for entry in entries if scope.key(entry.children[0]) == value)


def _instance(term: Term, scope: ModelScope) -> Term:
    """A term as written, with its choices made and its named constants and parents put in."""
    match term:
        case Op("if", (then, condition, otherwise)):
            return _instance(then if scope.holds(condition) else otherwise, scope)
        case Name(name) if name in scope.values:
            return write(scope.values[name])
        case Name(name) if name in scope.model.data:
            return write(scope.model.data[name])
        case Name(name) if name in scope.model.lets:
            return _instance(scope.model.lets[name], scope)
        case Op("index", (collection, index)):
            items, position = _instance(collection, scope), scope.value(index)
            value = scope.value(term)
            if isinstance(items, Op) and items.head == "list" and isinstance(position, Integer):
                return items.args[int(position) - 1]
            is_plain = isinstance(items, Op) and items.head == "table" and not getattr(position, "free_symbols", None)
            return _entry(items.children, position, scope) if is_plain else write(value)
        case Op("for") | Call("pmf"):
            return write(scope.value(term))
    return term.map(lambda part: _instance(part, scope))


def _whole_numbers(term: Term, scope: ModelScope) -> Term:
    """The formula with its differences of whole numbers done, as in an exponent 5 - 2."""
    if isinstance(term, Op) and term.head == "+" and not names(term) and (value := scope.number(term)).is_Integer:
        return write(value)
    return term.map(lambda part: _whole_numbers(part, scope))
