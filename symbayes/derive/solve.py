"""`solve`: the values of symbols at which a condition holds, where its sides may be questions."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass, replace
from itertools import pairwise

from sympy import Expr, Symbol

from symbayes.algebra.cases import decide, narrow, split
from symbayes.algebra.forms.write import write
from symbayes.algebra.relation import Condition, Region, compare, whole
from symbayes.algebra.signs.known import Known
from symbayes.algebra.solving import inequalities
from symbayes.algebra.solving.intervals import LINE, bounds, union
from symbayes.algebra.solving.roots import solve_system
from symbayes.algebra.values import Interval, symbol
from symbayes.derivation import Step
from symbayes.derive.asked import arguments
from symbayes.derive.context import Answer, Context
from symbayes.errors import BadInput, CannotDerive
from symbayes.limits import OutOfTime
from symbayes.model.vocabulary import QUESTIONS
from symbayes.notation.term import Call, Chain, Name, Term, chain, conjuncts, equation, joined, walk
from symbayes.wording import Message

USAGE = "solve(condition, symbol)"
Comparison = tuple[Expr, str, Expr]


@dataclass(frozen=True)
class Stretch:
    """A part of the unknowns' range on which each side of the condition is one formula."""

    region: Region
    granted: Region  # what the sides need of the unknowns to have a value, such as evidence that is possible
    comparisons: Sequence[Comparison]
    steps: Sequence[Step]
    known: Known


def solve(question: Call, context: Context) -> Answer:
    condition, *names = arguments(question, USAGE, range(2, 100))
    unknowns = [_unknown(name, context) for name in dict.fromkeys(names)]
    stretches = _stretches(condition, unknowns, context)
    if len(unknowns) > 1:
        value, steps = _system(stretches, unknowns, context)
    else:
        value, steps = _single(stretches, unknowns[0], context)
    if value in ([], Condition((), unknowns[0])):
        raise BadInput("solve.no-solution", symbols=names, condition=condition)
    value = context.tidy(value[0] if isinstance(value, list) and len(value) == 1 else value)
    return Answer(value, [*steps, Step(Message("solve.within-range", symbols=names), [_result(question, value)])])


def _result(question: Call, value: object) -> Term:
    return write(value) if isinstance(value, Condition) else equation(question, write(value))


def _unknown(name: Term, context: Context) -> Symbol:
    if not isinstance(name, Name) or name.name not in context.model.symbols:
        raise BadInput("solve.not-a-symbol", name.place, name=name)
    return symbol(name.name)


def _stretches(condition: Term, unknowns: Sequence[Symbol], context: Context) -> list[Stretch]:
    """Where a side has no value, as on impossible evidence, there is no stretch."""

    def attempt(known: Known) -> Stretch | BadInput | None:
        try:
            return _stretch(condition, unknowns, replace(context.knowing(known), conditions=[]), context)
        except OutOfTime:
            raise
        except BadInput as error:
            return error

    cases = split(attempt, context.known, about=lambda expr: expr.has(*unknowns))
    if len(errors := [found for _, found in cases if isinstance(found, BadInput)]) == len(cases):
        raise errors[0]
    return [replace(found, region=region) for region, found in cases if isinstance(found, Stretch)]


def _stretch(condition: Term, unknowns: Sequence[Symbol], inner: Context, outer: Context) -> Stretch | None:
    before, comparisons, steps = inner.known, [], []
    for part in conjuncts(condition):
        written = part.terms if isinstance(part, Chain) else (part,)
        steps += [inner.step(side) for side in written if _asks(side, inner)]
        values = [inner.value(side) for side in written] if isinstance(part, Chain) else []
        if isinstance(part, Chain) and all(isinstance(value, Expr) for value in values):
            comparisons += [(a, link, b) for link, (a, b) in zip(part.links, pairwise(values), strict=True)]
        elif not inner.scope.holds(part):
            return None
    taken = [*inner.known.relations[len(before.relations) :], *map(whole, inner.known.integers - before.integers)]
    outer.conditions += [relation for relation in inner.conditions if not relation.expr.has(*unknowns)]
    outer.known = narrow(outer.known, [relation for relation in taken if not relation.expr.has(*unknowns)])
    return Stretch((), tuple(r for r in taken if r.expr.has(*unknowns)), comparisons, steps, inner.known)


def _asks(term: Term, context: Context) -> bool:
    return any(
        part.name in (QUESTIONS if isinstance(part, Call) else context.model.asking)
        for part in walk(term)
        if isinstance(part, Call | Name)
    )


def solutions(condition: Term, t: Symbol, context: Context) -> tuple[list[Interval], list[Step]]:
    """Where a condition holds, for a symbol whose range does not depend on others."""
    found = [_solved(stretch, t, context) for stretch in _stretches(condition, [t], context)]
    spans = union((span for spans, _, _ in found for span in spans), context.known)
    return spans, [step for spans, _, steps in found if spans for step in steps]


def _solved(stretch: Stretch, t: Symbol, context: Context) -> tuple[list[Interval], Region, list[Step]]:
    """The solutions on a stretch, and the bounds by other symbols that they have yet to be held to.

    A book does not compare its answer with each of those bounds, and each comparison would be a case.
    """
    is_integer = stretch.known.is_integer(t)
    known = context.known.given(integers=[t] if is_integer else [])
    needed = [r for r in (*known.relations, *stretch.granted) if r.expr.has(t) and r != whole(t)]
    shared = tuple(relation for relation in needed if relation.expr.free_symbols != {t})
    spans = inequalities.solve((*(r for r in needed if r not in shared), *stretch.region), t, known, LINE)
    steps = list(stretch.steps)
    for left, link, right in stretch.comparisons:
        solution = inequalities.isolate(left, link, right, t, known, spans)
        spans = solution.intervals
        steps += [Step(Message("solve.condition"), [chain(write(left), link, write(right))]), *form_steps(solution, t)]
    if stretch.region:
        where = joined("and", (write(Condition((stretch.region,), t)),))
        steps = [Step(Message("derive.case", condition=where), (), steps)]
    return spans, shared, steps


def form_steps(solution: inequalities.Solution, t: Symbol) -> list[Step]:
    """One step for each form that a comparison went through."""

    def step(form: inequalities.Form) -> Step:
        reason = Message(form.rule, span=Condition((bounds(form.span, t),), t))
        return Step(reason, lambda: [chain(write(form.left), form.op, write(form.right))])

    return [step(form) for form in solution.forms]


def _single(stretches: Sequence[Stretch], t: Symbol, context: Context) -> tuple[list[Expr] | Condition, list[Step]]:
    """An equation's roots, or else a condition, less the bounds that hold anyway."""
    found = [_solved(stretch, t, context) for stretch in stretches]
    steps = [step for _, _, working in found for step in working]
    is_integer = any(stretch.known.is_integer(t) for stretch in stretches)
    is_equation = any(link == "=" for stretch in stretches for _, link, _ in stretch.comparisons)
    groups: dict[Region, list[Interval]] = {}
    for spans, shared, _ in found:
        for span in spans:
            needed = (*shared, *[whole(t)] * is_integer)
            if span.low != span.high or decide([r.at({t: span.low}) for r in needed], context.known):
                groups.setdefault(shared if span.low != span.high else (), []).append(span)
    groups = {shared: union(spans, context.known) for shared, spans in groups.items()}
    if is_equation and all(span.low == span.high for spans in groups.values() for span in spans):
        return [span.low for span in groups.get((), [])], steps
    regions = [
        context.known.essential((*bounds(span, t), *shared))
        for shared, spans in groups.items()
        for span in (rounded(spans, context.known) if is_integer else spans)
    ]
    return Condition(tuple(r for r in regions if not narrow(context.known, r).is_empty()), t), steps


def rounded(spans: list[Interval], known: Known) -> list[Interval]:
    """The spans with their ends moved inward to integers."""
    ranges = inequalities.integers(spans, known)
    return [Interval(r.low, r.high, r.low != LINE.low, r.high != LINE.high) for r in ranges]


def _system(
    stretches: Sequence[Stretch], unknowns: Sequence[Symbol], context: Context
) -> tuple[list[list[Expr]], list[Step]]:
    found, steps = [], []
    for stretch in stretches:
        equations = [left - right for left, link, right in stretch.comparisons if link == "="]
        if not equations:
            raise CannotDerive("solve.region")
        known = stretch.known.given(
            *(compare(*comparison) for comparison in stretch.comparisons if comparison[1] != "=")
        )
        for values in solve_system(equations, unknowns, known):
            if decide([whole(value) for value, t in zip(values, unknowns, strict=True) if known.is_integer(t)], known):
                found.append(values)
        lines = [chain(write(left), link, write(right)) for left, link, right in stretch.comparisons]
        steps += [*stretch.steps, Step(Message("solve.condition"), lines)]
    return found, steps
