"""A term as a function of the parameters: a formula in each of its cases."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import replace

from sympy import Expr, Symbol, fraction

from symbayes.algebra.cases import Undecided, decide, split
from symbayes.algebra.forms.write import write_region
from symbayes.algebra.functions import is_undefined
from symbayes.algebra.relation import Region, compare, put, settled
from symbayes.algebra.signs.known import Known
from symbayes.algebra.values import Value
from symbayes.derivation import Step
from symbayes.derive.context import Answer, Context
from symbayes.derive.estimation.elements import opened
from symbayes.errors import BadInput
from symbayes.notation.term import Term, joined
from symbayes.wording import Message

Case = tuple[Region, tuple[Context, Answer | BadInput]]


def in_cases(term: Term, context: Context, about: Callable[[Expr], bool]) -> list[Case]:
    """The term in each case that it calls for of what it is `about`. At least one of them has an answer."""

    def attempt(known: Known) -> tuple[Context, Answer | BadInput]:
        inner = replace(context.knowing(known), conditions=[])
        try:
            return inner, inner.ask(term)
        except BadInput as error:
            return inner, error
        except Undecided as undecided:
            if not is_undefined(undecided.relation.expr):
                raise
            return inner, BadInput("values.undefined", term=term)

    cases = split(attempt, context.known, about)
    if len(errors := [found for _, (_, found) in cases if isinstance(found, BadInput)]) == len(cases):
        raise errors[0]
    return cases


def case_at(cases: Sequence[Case], place: Mapping[Symbol, Expr], context: Context) -> Case:
    """The case that holds at this place. The cases cover everything, so the last one takes the rest."""
    for case in cases[:-1]:
        region = settled(replace(r, expr=context.tidy(put(r.expr, place))) for r in case[0])
        if region is not None and decide(region, context.known):
            return case
    return cases[-1]


def case_step(term: Term, case: Case, t: Symbol) -> Step:
    """The formula for one case that has one, with its derivation folded inside."""
    region, (inner, found) = case
    assert isinstance(found, Answer)
    step = inner.step(term, found)
    if not region:
        return step
    return replace(step, reason=Message("derive.case", condition=joined("and", write_region(region, t))))


def value_at(case: Case, place: Mapping[Symbol, Expr], context: Context, undefined: BadInput) -> Value:
    """The case's formula at this place, where all that its derivation required must hold."""
    _, (inner, found) = case
    if isinstance(found, BadInput):
        raise undefined
    for condition in inner.conditions:
        context.require(replace(condition, expr=context.tidy(put(condition.expr, place))), undefined)

    def put_in(formula: Value) -> Value:
        if isinstance(formula, list):
            return [put_in(part) for part in formula]
        value = context.tidy(put(opened(formula, list(place), context), place))
        if is_undefined(value):
            raise undefined
        context.require(compare(fraction(value)[1], "!=", 0), undefined)
        return value

    return put_in(found.value)
