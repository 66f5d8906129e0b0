"""The search along one variable: its range, and what must hold of the other symbols."""

from __future__ import annotations

from collections.abc import Collection, Iterable, Sequence, Set
from dataclasses import dataclass, field

from sympy import Abs, Expr, Max, Min, S, Symbol, oo

from symbayes.algebra.cases import Undecided
from symbayes.algebra.forms.write import write, write_region
from symbayes.algebra.polynomials import coefficients
from symbayes.algebra.relation import Relation, compare, whole_value
from symbayes.algebra.signs.known import Known
from symbayes.algebra.solving.inequalities import solve
from symbayes.algebra.solving.intervals import ask, bounds, point
from symbayes.algebra.statistics import elements
from symbayes.algebra.values import Interval, Largest, Smallest
from symbayes.derivation import Step
from symbayes.derive.context import Context
from symbayes.errors import BadInput
from symbayes.notation.term import Term, chain, joined

End = tuple[Expr, bool]  # a bound, and whether it is closed


def without(known: Known, variables: Collection[Symbol]) -> Known:
    """What is known apart from these variables."""
    kept = [relation for relation in known.relations if not relation.expr.has(*variables)]
    integers = [value for value in known.integers if not value.has(*variables)]
    if len(kept) == len(known.relations) and len(integers) == len(known.integers):
        return known
    return Known().given(*kept, integers=integers)


@dataclass
class Search:
    """`known` says nothing of t. The `others` are variables still to come, on which no condition may be put."""

    context: Context
    known: Known
    t: Symbol
    others: Sequence[Symbol] = ()
    counted: Set[Symbol] = frozenset()  # the variables that are integers
    is_alone: bool = True  # no other piece competes, so an edge can be a condition in place of a case
    steps: list[Step] = field(default_factory=list)

    def inside(self, span: Interval) -> Context:
        return self.context.knowing(self.known.given(*bounds(Interval(span.low, span.high), self.t)))

    def written(self, span: Interval) -> Term:
        ends = write_region(bounds(span, self.t), self.t)
        return joined("and", ends) if ends else chain(write(-oo), "<", write(self.t), "<", write(oo))

    def suppose(self, expr: Expr, op: str = ">") -> bool:
        """Whether `expr op 0` holds, once it is made a condition of the answer if it may go either way."""
        while True:
            try:
                return ask(expr, op, 0, self.known)
            except Undecided as undecided:
                if not self.is_alone:
                    raise
                condition = self._at_worst(undecided.relation)
                self.context.require(condition, BadInput("estimation.no-range", variable=write(self.t)))
                self.known = self.known.given(condition, undecided.relation)

    def _at_worst(self, relation: Relation) -> Relation:
        """A condition on the data alone that implies the relation: b > min x for all b ≥ max x, if max x > min x."""
        if not relation.expr.has(*self.others):
            return relation
        for other in self.others:
            for line in filter(None, (coefficients(fact.expr, other) for fact in self.known.relations)):
                if len(line) == 2 and line[1].is_Number:
                    worst = relation.at({other: -line[0] / line[1]})
                    is_possible = not worst.expr.has(*self.others) and self.known.holds(worst) is None
                    if is_possible and self.known.given(worst).holds(relation):
                        return worst
        raise Undecided(relation)

    def spans(self, region: Iterable[Relation]) -> list[Interval]:
        """Where t may lie."""
        ends: dict[int, list[End]] = {1: [], -1: []}
        curved = []
        for relation in region:
            line = coefficients(relation.expr, self.t) if ">" in relation.op and not elements(relation.expr) else None
            if line and len(line) == 2 and (side := self.known.sign(line[1])):
                ends[side].append((-line[0] / line[1], relation.op == ">="))
            elif whole_value(relation) != self.t:
                curved.append(relation)
        (low, low_closed), (high, high_closed) = (self._tightest(ends[side], side) for side in (1, -1))
        span = Interval(low, high, low_closed, high_closed)
        if not low.is_infinite and not high.is_infinite:
            gap = compare(high, ">=" if low_closed and high_closed else ">", low)
            if gap.expr.has(*self.others):
                self.known = self.known.given(gap)  # it bounds the variables to come
            elif not self.suppose(gap.expr, gap.op):
                return []
            span = point(low) if self.known.sign(gap.expr) == 0 else span
        within = self.known.given(*bounds(span, self.t))
        curved = [relation for relation in curved if not within.holds(relation)]
        return solve(tuple(curved), self.t, within) if curved else [span]

    def _tightest(self, ends: list[End], side: int) -> End:
        """The greatest of some lower bounds (side 1), or the least of some upper ones."""
        kept = list(dict.fromkeys(ends))
        for value, closed in kept[::-1]:
            rivals = (end for end in kept if end != (value, closed))
            if any(
                self.known.holds(Relation(side * (v - value), ">" if c and not closed else ">=")) for v, c in rivals
            ):
                kept.remove((value, closed))
        firm, loose = ([value for value, closed in kept if closed is wanted] for wanted in (True, False))
        if firm and all(self.suppose(side * (extreme(firm, side) - value)) for value in loose):
            return extreme(firm, side), True
        return extreme(loose, side) if loose else -side * oo, False


def extreme(values: Sequence[Expr], side: int) -> Expr:
    """The largest (side 1) or the smallest. The larger of max x and -min x is max |x|."""
    for statistic in values[0].atoms(Largest) | values[-1].atoms(Largest) if len(values) == 2 else ():
        if set(values) == {side * statistic, -side * Smallest(*statistic.args)}:
            return side * Largest(Abs(statistic.args[0]), statistic.args[1])
    return values[0] + S.Zero if len(values) == 1 else (Max if side > 0 else Min)(*values, evaluate=False)
