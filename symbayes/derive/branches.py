"""A question answered in every case that its symbols call for, and those cases gathered into one answer."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from itertools import pairwise

from sympy import Expr, Symbol, ceiling, floor

from symbayes.algebra.cases import Cases, narrow, split
from symbayes.algebra.forms.tidy import tidy
from symbayes.algebra.forms.write import write, write_region
from symbayes.algebra.functions import is_undefined
from symbayes.algebra.polynomials import coefficients
from symbayes.algebra.relation import Condition, Region, Relation
from symbayes.algebra.signs.known import Known
from symbayes.algebra.values import Range, Value
from symbayes.derivation import Step
from symbayes.derive.context import Answer, Context
from symbayes.errors import BadInput, CannotDerive, Error
from symbayes.limits import OutOfTime
from symbayes.notation.term import Term, equation, joined, op
from symbayes.wording import Message

FEW = 12


@dataclass(frozen=True)
class Branch:
    region: Region
    context: Context
    outcome: Answer | Error

    @property
    def answer(self) -> Answer:
        assert isinstance(self.outcome, Answer)
        return self.outcome


@dataclass(frozen=True)
class Gathered:
    value: Value
    term: Term
    conditions: Sequence[Term]
    steps: Sequence[Step]


def branches(work: Callable[[Context], Answer], context: Context) -> list[Branch]:
    def attempt(known: Known) -> tuple[Context, Answer | Error]:
        fresh = replace(context, known=known, conditions=[], answers={})
        try:
            return fresh, work(fresh)
        except OutOfTime:
            raise
        except Error as error:
            return fresh, error

    found = [Branch(region, *result) for region, result in split(attempt, context.known)]
    for branch in found:
        if isinstance(branch.outcome, CannotDerive) and not _is_thin(branch):
            raise branch.outcome
    if not any(isinstance(branch.outcome, Answer) for branch in found):
        raise next(branch.outcome for branch in found if isinstance(branch.outcome, BadInput | CannotDerive))
    return found


def _is_thin(branch: Branch) -> bool:
    """Whether a case pins down a symbol that ranges over an interval, as p = 0 does."""
    stated = branch.context.model.known.relations
    chosen = {name for relation in stated if relation.op == "=" for name in relation.expr.free_symbols}
    pinned = {name for relation in branch.region if relation.op == "=" for name in relation.expr.free_symbols}
    return bool(pinned - chosen - branch.context.known.integers)


def gather(question: Term, found: Sequence[Branch], known: Known) -> Gathered:
    """Cases with no answer, and edges, become the conditions of the others."""
    found = _merged(list(found))
    answered = [branch for branch in found if isinstance(branch.outcome, Answer)]
    main = [branch for branch in answered if not branch.answer.edge and not _is_thin(branch)] or answered
    others = [branch for branch in found if not any(branch is one for one in main)]
    shared = tuple(r for r in main[0].region if all(r in branch.region for branch in main)) if others else ()
    required = tuple(dict.fromkeys(relation for branch in main for relation in branch.context.conditions))
    required = tuple(r for r in required if all(r in branch.context.conditions for branch in main))
    within = narrow(known, shared)
    conditions = write_region(known.essential((*required, *shared))) if required or shared else []
    for branch in others:
        if not narrow(within, branch.region).is_empty():
            conditions.append(write(Condition(tuple((~relation,) for relation in within.essential(branch.region)))))
    edges = [_case("derive.edge", question, branch, known) for branch in others if isinstance(branch.outcome, Answer)]
    if len(main) == 1:
        answer = main[0].answer
        return Gathered(answer.value, main[0].context.written(answer), conditions, [*answer.steps, *edges])
    term, cases = main[-1].context.written(main[-1].answer), []
    for branch in main:
        cases.append((region := within.essential(branch.region), branch.answer.value))
        within = narrow(within, [~region[0]]) if len(region) == 1 else within
    for (region, _), branch in reversed(list(zip(cases, main, strict=True))[:-1]):
        term = op("if", branch.context.written(branch.answer), joined("and", write_region(region)), term)
    for branch in main:
        if own := [relation for relation in branch.context.conditions if relation not in required]:
            conditions.append(write(Condition((*((~r,) for r in known.essential(branch.region)), tuple(own)))))
    steps = [_case("derive.case", question, branch, known) for branch in main]
    return Gathered(Cases(tuple(cases)), term, conditions, [*steps, *edges])


def _case(key: str, question: Term, branch: Branch, known: Known) -> Step:
    condition = joined("and", write_region(known.essential(branch.region)))
    line = lambda: [equation(question, branch.context.written(branch.answer))]  # noqa: E731
    return Step(Message(key, condition=condition), line, branch.answer.steps)


def _merged(found: list[Branch]) -> list[Branch]:
    """Two sides of a split become one case again where one's answer serves for both."""
    for at, (first, second) in enumerate(pairwise(found)):
        if first.region[:-1] == second.region[:-1] and len(first.region) == len(second.region):
            for kept, other in ((first, second), (second, first)):
                if _serves(kept, other):
                    return _merged([*found[:at], replace(kept, region=kept.region[:-1]), *found[at + 2 :]])
    return found


def _serves(kept: Branch, other: Branch) -> bool:
    if not isinstance(kept.outcome, Answer) or not isinstance(other.outcome, Answer):
        return isinstance(kept.outcome, Error) and isinstance(other.outcome, Error)
    if not set(other.context.conditions) <= set(kept.context.conditions):
        return False
    value, wanted = kept.outcome.value, other.outcome.value
    if value == wanted:
        return True
    points = (
        _points(other.region[-1], other.context.known) if isinstance(value, Expr) and isinstance(wanted, Expr) else []
    )
    differences = [(value.xreplace(point), wanted.xreplace(point)) for point in points]
    return bool(points) and all(
        not is_undefined(a) and (a == b or tidy(a - b, other.context.known) == 0) for a, b in differences
    )


def _points(relation: Relation, known: Known) -> list[dict[Symbol, Expr]]:
    """The values that a case leaves to one of its symbols, if they are few."""
    for name in sorted(relation.expr.free_symbols, key=str):
        line, span = coefficients(relation.expr, name), known.bounds(name)
        if relation.op == "=" and line and len(line) == 2 and line[1].is_Number:
            return [{name: -line[0] / line[1]}]
        if span.low == span.high:
            return [{name: span.low}]
        if known.is_integer(name) and span.high - span.low <= FEW:
            return [{name: value} for value in Range(ceiling(span.low), floor(span.high))]
    return []
