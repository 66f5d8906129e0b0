"""Linear inequalities over opaque terms, solved exactly by Fourier-Motzkin elimination."""

from __future__ import annotations

from collections import Counter
from collections.abc import Callable, Iterable
from math import gcd, lcm
from typing import NamedTuple

from flint import fmpq
from sympy import Add, Dummy, Expr, Rational, S

from symbayes import limits

# Elimination can square the number of rows. Past this many, the longest are forgotten, which only proves less.
MOST_ROWS = 300
VALUE = Dummy("value")


class Row(NamedTuple):
    """Σ coefficient · term + constant ≥ 0, or > 0 if strict."""

    terms: dict[Expr, fmpq]
    constant: fmpq
    strict: bool = False

    @property
    def expr(self) -> Expr:
        return Add(rational(self.constant), *(rational(c) * term for term, c in self.terms.items()))

    def times(self, factor: fmpq | int) -> Row:
        return Row({term: c * factor for term, c in self.terms.items()}, self.constant * factor, self.strict)

    def plus(self, other: Row) -> Row:
        terms = self.terms | {term: c + self.terms.get(term, 0) for term, c in other.terms.items()}
        return Row({t: c for t, c in terms.items() if c}, self.constant + other.constant, self.strict or other.strict)

    @property
    def is_plain(self) -> bool:
        return all(term.is_Symbol for term in self.terms)

    @property
    def scale(self) -> fmpq:
        """What makes the coefficients coprime integers."""
        return fmpq(lcm(*(int(c.q) for c in self.terms.values())), gcd(*(int(c.p) for c in self.terms.values())))

    def tightened(self, is_integer: IsInteger) -> Row:
        """With coprime coefficients, and rounded inward if its terms are integers: n > 0 becomes n - 1 ≥ 0."""
        row = self.times(scale) if self.terms and (scale := self.scale) != 1 else self
        if row.terms and all(map(is_integer, row.terms)):
            return Row(row.terms, fmpq(row.constant.ceil() - 1 if row.strict else row.constant.floor()))
        return row

    def misses_zero(self, is_integer: IsInteger) -> bool:
        """Whether no integers make it zero, as with 2n - 1."""
        return bool(self.terms) and all(map(is_integer, self.terms)) and (self.constant * self.scale).q != 1


class End(NamedTuple):
    value: fmpq
    strict: bool


Span = tuple[End | None, End | None]  # None is no end
IsInteger = Callable[[Expr], bool]


def rational(number: fmpq) -> Rational:
    return Rational(int(number.p), int(number.q))


def linear(expr: Expr, strict: bool = False) -> Row:
    """The expression as a combination of whatever in it is not a sum or a rational multiple."""
    terms: dict[Expr, fmpq] = {}
    waiting = [(expr, fmpq(1))]
    while waiting:
        part, scale = waiting.pop()
        number, rest = part.as_coeff_Mul(rational=True)
        if number is not S.One:
            scale *= fmpq(number.p, number.q)
        if rest.is_Add:
            waiting += [(term, scale) for term in rest.args]
        else:
            terms[rest] = scale + terms.get(rest, 0)
    constant = terms.pop(S.One, fmpq(0))
    return Row({term: c for term, c in terms.items() if c}, constant, strict)


def strongest(rows: Iterable[Row]) -> list[Row] | None:
    """Of parallel rows, the one that says most. None if a row is a false statement about numbers."""
    best: dict[frozenset[tuple[Expr, int, int]], Row] = {}
    for row in rows:
        if row.terms:
            key = frozenset((term, c.p, c.q) for term, c in row.terms.items())
            rival = best.setdefault(key, row)
            if (row.constant, not row.strict) < (rival.constant, not rival.strict):
                best[key] = row
        elif row.constant < 0 or (row.strict and row.constant == 0):
            return None
    return list(best.values())


def project(rows: Iterable[Row], is_integer: IsInteger, keep: Expr | None = None) -> list[Row] | None:
    """What tightened rows say of one term alone. None if they contradict each other."""
    left = strongest(rows)
    while left:
        limits.tick()
        below = Counter(term for row in left for term, c in row.terms.items() if c > 0)
        above = Counter(term for row in left for term, c in row.terms.items() if c < 0)
        growth = {t: below[t] * above[t] - below[t] - above[t] for t in (*below, *above) if t != keep}
        if not growth:
            break
        if one_sided := {term for term in growth if not below[term] * above[term]}:
            left = [row for row in left if one_sided.isdisjoint(row.terms)]
            continue
        term = min(growth, key=growth.__getitem__)
        lows = [row.times(1 / row.terms[term]) for row in left if row.terms.get(term, 0) > 0]
        highs = [row.times(-1 / row.terms[term]) for row in left if row.terms.get(term, 0) < 0]
        sums = [low.plus(high).tightened(is_integer) for low in lows for high in highs]
        left = strongest([row for row in left if term not in row.terms] + sums)
        if left and len(left) > MOST_ROWS:
            left = sorted(left, key=lambda row: len(row.terms))[:MOST_ROWS]
    return left


def span(form: Row, rows: list[Row], is_integer: IsInteger) -> Span | None:
    """The least and greatest values of a form, given tightened rows. None if it has no value at all."""
    if not form.terms:
        return End(form.constant, False), End(form.constant, False)
    scale = form.scale
    if len(form.terms) == 1:
        ((value, coefficient),) = form.terms.items()
        scale = 1 / coefficient
    else:
        value = VALUE
        definition = Row({term: c * scale for term, c in form.terms.items()} | {VALUE: fmpq(-1)}, fmpq(0))
        rows = [*rows, definition, definition.times(-1)]
    whole = all(map(is_integer, form.terms))
    left = project(rows, lambda term: whole if term is VALUE else is_integer(term), keep=value)
    if left is None:
        return None
    ends = {
        row.terms[value] * scale > 0: End(form.constant - row.constant / row.terms[value] / scale, row.strict)
        for row in left
    }
    return overlap((ends.get(True), None), (None, ends.get(False)))


def moved(values: Span | None, scale: fmpq, shift: fmpq) -> Span | None:
    """The span of scale · x + shift."""
    if values is None:
        return None
    low, high = (end and End(end.value * scale + shift, end.strict) for end in values)
    return (low, high) if scale > 0 else (high, low)


def overlap(first: Span, second: Span, whole: bool = False) -> Span | None:
    """What two spans share, if anything; only their integers if whole."""
    low = max(filter(None, (first[0], second[0])), default=None)
    high = min(filter(None, (first[1], second[1])), key=lambda end: (end.value, not end.strict), default=None)
    if whole:
        low = low and End(fmpq(low.value.floor() + 1 if low.strict else low.value.ceil()), False)
        high = high and End(fmpq(high.value.ceil() - 1 if high.strict else high.value.floor()), False)
    if low and high and (low.value > high.value or (low.value == high.value and (low.strict or high.strict))):
        return None
    return low, high
