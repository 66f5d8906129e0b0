"""The sign of a polynomial: in one variable by its roots, in several by slack variables.

With v = low + s, or v a weighted mean of two bounds, a polynomial whose coefficients all have one sign has that sign.
"""

from collections.abc import Iterator
from itertools import chain, pairwise, product
from typing import NamedTuple

from flint import ctx, fmpq, fmpq_poly

from symbayes import limits
from symbayes.algebra.numbers import balls as numeric
from symbayes.algebra.polynomials import Polynomial, Ring
from symbayes.algebra.signs import signset
from symbayes.algebra.signs.linear import End, Span, overlap
from symbayes.algebra.signs.signset import ANY, NEGATIVE, OF_SIGN, POSITIVE, ZERO, Signs

# The search for a proof is exponential, and most questions that get this far have no answer.
MOST_STEPS = 120
MOST_TERMS = 400
MOST_BOUNDS = 40
HIGHEST_DEGREE = 60


def cells(polynomial: Polynomial, within: Span, whole: bool = False) -> list[tuple[Span, Signs]]:
    """A span, or its integers, cut at the roots of a polynomial in one variable, with the signs on each part."""
    coefficients = {sum(degrees): coefficient for degrees, coefficient in polynomial.terms()}
    curve = fmpq_poly([coefficients.get(k, 0) for k in range(polynomial.total_degree() + 1)])
    roots = sorted(_roots(curve)) if curve.degree() <= HIGHEST_DEGREE else []
    if curve.degree() > HIGHEST_DEGREE or any(left[1] >= right[0] for left, right in pairwise(roots)):
        return [(within, ANY)]
    parts: list[tuple[Span, Signs]] = []
    start: End | None = None
    for low, high in roots:
        middle = (start.value + low) / 2 if start else low - 1
        before, at_low, at_high = (signset.of_number(curve(x)) for x in (middle, low, high))
        parts += [((start, End(low, True)), before), ((End(low, False), End(high, False)), ZERO | at_low | at_high)]
        start = End(high, True)
    parts.append(((start, None), signset.of_number(curve(start.value + 1 if start else 0))))
    return [(common, signs) for part, signs in parts if (common := overlap(part, within, whole))]


def _roots(curve: fmpq_poly) -> Iterator[tuple[fmpq, fmpq]]:
    """An enclosure of each real root, which is a point if the root is rational."""
    for factor, _ in curve.factor()[1]:
        if factor.degree() == 1:
            yield (-factor[0] / factor[1],) * 2
        else:
            with ctx.workprec(64):
                real = [root.real for root, _ in factor.complex_roots() if root.imag.is_zero()]
            yield from ((x.mid().fmpq() - x.rad().fmpq(), x.mid().fmpq() + x.rad().fmpq()) for x in real)


class Fact(NamedTuple):
    """The polynomial is nonnegative, or positive if strict."""

    polynomial: Polynomial
    strict: bool


class Bound(NamedTuple):
    """slope · v + rest ≥ 0 from below, or rest - slope · v ≥ 0 from above, where the slope is positive."""

    slope: Polynomial
    rest: Polynomial
    strict: bool


class Search:
    """One attempt at a sign, which removes a variable at each step."""

    def __init__(self, ring: Ring) -> None:
        self.ring, self.generators, self.steps = ring, ring.context.gens(), 0
        self.variables = [index for index, atom in enumerate(ring.atoms) if not atom.is_number]
        self.one = ring.context.constant(1)

    def signs(self, polynomial: Polynomial, facts: list[Fact], first: bool = False) -> Signs:
        """Only the first step tries every variable."""
        if polynomial.is_constant():
            return signset.of_number(polynomial.leading_coefficient())
        degrees = polynomial.degrees()
        present = [v for v in self.variables if degrees[v]]
        if not present:
            return OF_SIGN[numeric.constant_sign(self.ring.expr(polynomial))]
        self.steps += 1
        if self.steps > MOST_STEPS or len(polynomial) > MOST_TERMS:
            return ANY
        limits.tick()
        tied = [d for fact in facts if sum(map(bool, d := fact.polynomial.degrees())) > 1]
        order = sorted(present, key=lambda v: (max((d[v] for d in tied), default=0) > 1, degrees[v]))
        signs = ANY
        for v in order if first and (tied or max(degrees) > 1) else order[:1]:
            for found in self._without(v, polynomial, facts):
                if signset.is_settled(signs := signs & found):
                    return signs
            if signs != ANY:
                break
        return signs

    def _without(self, v: int, polynomial: Polynomial, facts: list[Fact]) -> Iterator[Signs]:
        lows, highs, others = self._bounds(v, facts)
        coefficients = self._coefficients(polynomial, v)
        if len(coefficients) > 2 and all(c.is_constant() for c in coefficients):
            low, high = self._end(lows, -1), self._end(highs, 1)
            yield signset.of_union(signs for _, signs in cells(polynomial, (low, high)))
            if len(lows) + len(highs) == bool(low) + bool(high):
                return
        for low_bound, high_bound in chain(product(lows, highs), product(lows, [None]), product([None], highs)):
            if (low_bound and high_bound) or len(lows) * len(highs) != 1 or not self._are_numbers(lows + highs):
                yield self._between(v, coefficients, low_bound, high_bound, others)
            if self.steps > MOST_STEPS:
                return
        if len(coefficients) == 3 and (lead := self.signs(coefficients[2], others)) in (POSITIVE, NEGATIVE):
            c, b, a = coefficients
            if not (gap := self.signs(4 * a * c - b * b, others)) & NEGATIVE:
                yield lead | gap & ZERO
        elif len(coefficients) > 2 and all(c.is_zero() for c in coefficients[1::2]):
            even = (self.signs(c, others) | (ZERO if k else 0) for k, c in enumerate(coefficients[::2]))
            yield signset.of_sum(even)

    def _coefficients(self, polynomial: Polynomial, v: int) -> list[Polynomial]:
        found = []
        while not polynomial.is_zero():
            polynomial, constant = divmod(polynomial, self.generators[v])
            found.append(constant)
        return found

    def _bounds(self, v: int, facts: list[Fact]) -> tuple[list[Bound], list[Bound], list[Fact]]:
        """The bounds on a variable from below and from above, and what is known without it."""
        others = [fact for fact in facts if fact.polynomial.degrees()[v] < 1]
        lows: list[Bound] = []
        highs: list[Bound] = []
        for polynomial, strict in facts:
            if polynomial.degrees()[v] == 1 and self.steps <= MOST_STEPS:
                slope, rest = divmod(polynomial, self.generators[v])
                if (side := self.signs(slope, others)) in (POSITIVE, NEGATIVE):
                    bounds, slope = (lows, slope) if side == POSITIVE else (highs, -slope)
                    scale = abs(slope.leading_coefficient())
                    _add_bound(bounds, Bound(slope / scale, rest / scale, strict))
        for low, high in product(lows, highs):
            gap = low.slope * high.rest + high.slope * low.rest
            if not gap.is_constant() and max(len(others), len(gap)) < MOST_BOUNDS:
                others.append(Fact(gap, low.strict or high.strict))
        for bounds in (lows, highs):  # a bound that ties two variables tends to be the one that matters
            bounds.sort(key=lambda bound: bound.rest.is_constant())
        return lows, highs, others

    def _are_numbers(self, bounds: list[Bound]) -> bool:
        return all(bound.slope.is_one() and bound.rest.is_constant() for bound in bounds)

    def _end(self, bounds: list[Bound], side: int) -> End | None:
        numbers = (bound for bound in bounds if self._are_numbers([bound]))
        return next((End(side * bound.rest.leading_coefficient(), bound.strict) for bound in numbers), None)

    def _between(
        self, v: int, coefficients: list[Polynomial], low: Bound | None, high: Bound | None, facts: list[Fact]
    ) -> Signs:
        """Put v = (high · s + low)/(s + 1), which runs from one bound to the other as s runs from 0 to ∞."""
        endless = Bound(0 * self.one, self.one, True)
        low, high, s = low or endless, high or endless, self.generators[v]
        top, bottom = high.rest * s - low.rest, high.slope * s + low.slope
        moved, scale = 0 * self.one, self.one
        for coefficient in reversed(coefficients):
            moved, scale = moved * top + coefficient * scale, scale * bottom
            if max(len(moved), len(scale)) > MOST_TERMS:
                return ANY
        parts = self._coefficients(moved, v)
        parts += [0 * self.one] * (len(coefficients) - len(parts))
        seen: list[Signs] = []
        for part in parts:
            seen.append(self.signs(part, facts))
            if signset.of_sum(seen) == ANY:
                return ANY
        return signset.of_sum(seen) | (0 if low.strict else seen[0]) | (0 if high.strict else seen[-1])


def _add_bound(bounds: list[Bound], new: Bound) -> None:
    """Of two bounds that differ by a number, keep the nearer."""
    for index, old in enumerate(bounds):
        if old.slope == new.slope and (gap := new.rest - old.rest).is_constant():
            if gap.leading_coefficient() < 0 or (gap.is_zero() and new.strict):
                bounds[index] = new
            return
    bounds.append(new)
