"""The peaks of a smooth function of one real variable, from the sign of its derivative."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property

from sympy import Add, Expr, Mul, S, fraction

from symbayes import limits
from symbayes.algebra.forms.arrange import is_negative
from symbayes.algebra.forms.products import lean
from symbayes.algebra.forms.tidy import tidy
from symbayes.algebra.forms.write import write
from symbayes.algebra.polynomials import coefficients, factors, is_zero
from symbayes.algebra.relation import Condition, Relation
from symbayes.algebra.solving.inequalities import solve
from symbayes.algebra.solving.intervals import join
from symbayes.algebra.values import Interval
from symbayes.derivation import Step
from symbayes.derive.context import Context
from symbayes.derive.estimation.objective import MOST_SHOWN, Objective, Peak, written_sum
from symbayes.derive.estimation.search import Search, extreme
from symbayes.errors import CannotDerive
from symbayes.notation.term import Term, call, chain, equation, joined, number, op
from symbayes.wording import Message

ZERO = number(0)


@dataclass
class Slope:
    """The derivative on one span. Signs are those of a maximum: `sense` turns a minimum's round."""

    objective: Objective
    span: Interval
    search: Search

    def __post_init__(self) -> None:
        self.t, self.sense = self.search.t, self.objective.sense
        self.terms = [slope for term in self.objective.terms if (slope := term.diff(self.t)) != 0]
        self.score = Add(*self.terms)
        self.scale, self.factors = factors(self.score)

    @property
    def inside(self) -> Context:
        return self.search.inside(self.span)

    @cached_property
    def crux(self) -> Expr:
        """The factors that decide the derivative's sign. A linear one is kept for its root, wherever that lies."""
        known, sign, kept = self.inside.known, S(self.sense if self.scale > 0 else -self.sense), []
        for factor, power in self.factors:
            if fixed := known.sign(factor):
                sign *= fixed ** abs(power)
            else:
                kept.append(factor**power)
        return sign * Mul(*kept) if self.scale else S.Zero

    def peaks(self) -> list[Peak]:
        if self.crux.is_number and not self.crux.has(self.t) and self.crux.is_Rational:
            return [self._monotone(int(self.crux))]
        line = coefficients(self.crux, self.t) if self.search.is_alone else None
        peak = self._linear(line[0], -line[1]) if line and len(line) == 2 else None
        return [peak] if peak else self._charted()

    def _end(self, side: int) -> Peak:
        end = self.span.low if side > 0 else self.span.high
        return Peak(self.objective, self.t, end, self.span, side, self._is_pole(end))

    def _is_pole(self, end: Expr) -> bool:
        """Whether the end is the function's own, as 0 is for θ^x, and not one that is put on it."""
        below = (factor for factor, power in self.factors if power < 0)
        return not end.is_infinite and any(is_zero(factor.xreplace({self.t: end})) for factor in below)

    def _monotone(self, direction: int) -> Peak:
        """With no change of sign, the best is at an end; with no slope, anywhere."""
        span = self.search.written(self.span)
        if not direction:
            self.search.steps.append(Step(Message("estimation.flat", span=span, variable=write(self.t))))
            return Peak(self.objective, self.t, self.span, self.span, is_edge=True)
        peak, link, inside = self._end(-direction), ">" if direction == self.sense else "<", self.inside

        def lines() -> list[Term]:
            forms = [*self._named(1), written_sum(self.terms, inside), inside.show(inside.tidy(self.score))]
            at_end = [chain(write(self.t), "=", inside.show(peak.value))] if peak.is_inside else []
            return [_linked(forms, link), *(at_end if self.search.is_alone else [])]

        reason = Message(
            "estimation.monotone",
            span=span,
            trend=Message("estimation.rises" if link == ">" else "estimation.falls"),
            extreme=self.objective.extreme,
            end=Message("estimation.upper" if direction > 0 else "estimation.lower"),
        )
        self.search.steps.append(Step(reason, lines))
        return peak

    def _linear(self, a: Expr, b: Expr) -> Peak | None:
        """The derivative is positive × (a - b t). That it changes sign inside the span becomes the conditions."""
        search, span = self.search, self.span
        ends = {1: (span.low, span.low_closed), -1: (span.high, span.high_closed)}
        inward = {side: b if end.is_infinite else side * (a - b * end) for side, (end, _) in ends.items()}
        if any(search.known.holds(Relation(slope, ">")) is False for slope in (b, *inward.values())):
            return None
        unsure = [
            side
            for side, (end, closed) in ends.items()
            if not end.is_infinite and not search.known.holds(Relation(inward[side], ">=" if closed else ">"))
        ]
        imposed = [side for side in unsure if ends[side][1] and not self._is_pole(ends[side][0])]
        if (
            not all(span.low.is_infinite or self._is_pole(ends[side][0]) for side in ends)
            and lean(b, search.known) != 1
        ):
            return None
        edges = [side for side in unsure if side not in imposed]
        before = search.known
        if not all(map(search.suppose, [*(inward[side] for side in edges), b])):
            return None
        best = root = tidy(a / b, search.known)
        self._stationary([root], (b, a))
        self._proof(root)
        for side in imposed:
            best = extreme([best, ends[side][0]], side)
        if imposed:
            reason = Message("estimation.clipped", span=search.written(span), extreme=self.objective.extreme)
            search.steps.append(Step(reason, lambda: [chain(write(self.t), "=", self.inside.show(best))]))
        if edges:
            failures = [Relation(-tidy(inward[side], before), ">=") for side in edges]
            self._otherwise(edges, failures, len(edges) == 2 and not before.given(*failures).is_empty())
        return Peak(self.objective, self.t, best, span)

    def _otherwise(self, sides: Sequence[int], failures: Sequence[Relation], may_both_fail: bool) -> None:
        peaks = [self._end(side) for side in sides]
        cases = [
            Message("estimation.end-if", end=write(peak.value), condition=write(failure))
            for peak, failure in zip(peaks, failures, strict=True)
        ]
        key = "estimation.otherwise-either" if may_both_fail else "estimation.otherwise"
        if not all(peak.is_inside for peak in peaks):
            key = "estimation.otherwise-open"
        self.search.steps.append(Step(Message(key, extreme=self.objective.extreme, cases=cases)))

    def _charted(self) -> list[Peak]:
        """Every stretch on which the function improves ends at a peak."""
        known, span = self.inside.known, self.span
        try:
            rises = solve((Relation(self.crux, ">"),), self.t, known)
            if not rises:
                return [self._monotone(-bool(solve((Relation(-self.crux, ">"),), self.t, known)))]
        except CannotDerive as error:
            limits.tick()
            return [self._unsolved(error)]
        # A zero between two rises is no peak.
        rises = join(replace(rise, high_closed=True) for rise in rises)
        turns = [end for rise in rises for end in (rise.low, rise.high) if end not in (span.low, span.high)]
        if not turns:
            return [self._monotone(1)]
        peaks = [self._end(1)] * (rises[0].low != span.low)
        peaks += [self._end(-1) if r.high == span.high else Peak(self.objective, self.t, r.high, span) for r in rises]
        self._stationary(turns)
        if len(turns) == len(peaks) == 1:
            self._proof(turns[0])
        else:
            where = [self.search.written(replace(rise, high_closed=False)) for rise in rises]
            trend = Message("estimation.rises" if self.sense > 0 else "estimation.falls")
            reason = Message("estimation.turns", trend=trend, spans=where, extreme=self.objective.extreme)
            values = [chain(write(self.t), "=", write(peak.value)) for peak in peaks if peak.is_inside]
            self.search.steps.append(Step(reason, [joined("or", values)] if values else []))
        return peaks

    def _unsolved(self, error: CannotDerive) -> Peak:
        """With no closed form, a strictly concave function's maximiser is still the one solution of an equation."""
        shown = self.inside.tidy(self.crux)
        condition = Condition(((Relation(shown, "="),),))
        if self.search.others or not self.search.is_alone:
            raise error
        if self.span.low_closed or self.span.high_closed or not self._is_concave:
            raise CannotDerive("estimation.unsolved", equation=write(condition), extreme=self.objective.extreme)
        self._stationary([])
        self._proof(None)
        return Peak(self.objective, self.t, condition, self.span)

    def _named(self, order: int) -> list[Term]:
        """ℓ'(θ) or ∂ℓ/∂μ, where the function has so short a name."""
        title = self.objective.title
        if self.objective.kind != "likelihood" or self.objective.place:
            return []
        for _ in range(order):
            title = call("diff", title, write(self.t)) if self.search.others else op("prime", title)
        return [title]

    def _stationary(self, roots: Sequence[Expr], line: tuple[Expr, Expr] | None = None) -> None:
        inside, t = self.inside, write(self.t)

        def lines() -> list[Term]:
            terms = [inside.tidy(term) for term in self.terms] if len(self.terms) <= MOST_SHOWN else self.terms
            found = [_linked([*self._named(1), written_sum(terms, inside)], "=")]
            parts = [part for term in terms for part in Add.make_args(term)]
            if len(parts) == 2 and is_negative(parts[0]) != is_negative(parts[1]) and self._divides():
                found.append(self._cross_multiplied(*sorted(parts, key=is_negative)))
            elif line and line[0] != 1:
                left = op("*", inside.show(inside.tidy(line[0])), t)
                found.append(chain(left, "=", inside.show(inside.tidy(line[1]))))
            elif roots and not line:
                found.append(chain(inside.show(inside.tidy(self.crux)), "=", ZERO))
            solved = [joined("or", (chain(t, "=", inside.show(root)) for root in roots))] if roots else []
            return list(dict.fromkeys([*found, *solved]))

        key = "estimation.partial" if self.search.others or self.objective.place else "estimation.stationary"
        self.search.steps.append(Step(Message(key, variable=t), lines))

    def _divides(self) -> bool:
        return any(power < 0 and factor.has(self.t) for factor, power in self.factors)

    def _cross_multiplied(self, plus: Expr, minus: Expr) -> Term:
        """a/b - c/d = 0 as a d = c b."""
        (a, b), (c, d), inside = fraction(plus), fraction(-minus), self.inside
        sides = zip((a, c), fraction(d / b), strict=True)
        shown = [
            [inside.show(part) for part in side if part != 1]
            if side[0].is_Add
            else [inside.show(Mul(*side, evaluate=not side[1].is_Add or side[0] == 1))]
            for side in sides
        ]
        return chain(joined("*", shown[0]), "=", joined("*", shown[1]))

    @cached_property
    def _curvature(self) -> list[Expr]:
        return [curve for term in self.terms if (curve := term.diff(self.t)) != 0]

    @cached_property
    def _is_concave(self) -> bool:
        return bool(self.inside.known.holds(Relation(-self.sense * Add(*self._curvature), ">")))

    def _proof(self, root: Expr | None) -> None:
        """The derivative changes sign once. A textbook shows that by the second derivative, where it can."""
        inside, t, span = self.inside, write(self.t), self.search.written(self.span)
        below, above = ("<", ">") if self.sense > 0 else (">", "<")
        sign = Message("estimation.negative" if self.sense > 0 else "estimation.positive")
        if root is None or (len(self.terms) <= MOST_SHOWN and self._is_concave):
            key = "estimation.concave-equation" if root is None else "estimation.concave"
            reason = Message(key, sign=sign, span=span, extreme=self.objective.extreme)
            line = lambda: [_linked([*self._named(2), written_sum(self._curvature, inside)], below)]  # noqa: E731
        else:
            before, after = (chain(t, link, inside.show(root)) for link in "<>")
            opposite = Message("estimation.positive" if self.sense > 0 else "estimation.negative")
            reason = Message(
                "estimation.one-change",
                first=opposite,
                before=before,
                then=sign,
                after=after,
                extreme=self.objective.extreme,
            )
            line = lambda: [
                equation(*self._named(1), written_sum(self.terms, inside), inside.show(inside.tidy(self.score)))
            ]  # noqa: E731
        self.search.steps.append(Step(reason, line))


def _linked(forms: Sequence[Term], link: str) -> Term:
    """a = b = c, then its link to zero."""
    first, *rest = dict.fromkeys(forms)
    return chain(first, *(part for form in rest for part in ("=", form)), link, ZERO)
