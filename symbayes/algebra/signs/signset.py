"""The signs that a quantity may have, as a set of bits, and their arithmetic."""

from collections.abc import Iterable
from functools import reduce
from operator import or_

from sympy import Expr

from symbayes.algebra.signs.linear import Span

Signs = int
Claim = tuple[Expr, Signs]  # the expression has one of these signs
NEGATIVE, ZERO, POSITIVE = 1, 2, 4
NONPOSITIVE, NONZERO, NONNEGATIVE, ANY = 3, 5, 6, 7
ALLOWED = {">": POSITIVE, ">=": NONNEGATIVE, "=": ZERO, "!=": NONZERO}
OF_SIGN: dict[int | None, Signs] = {-1: NEGATIVE, 0: ZERO, 1: POSITIVE, None: ANY}


def is_settled(signs: Signs) -> bool:
    return signs.bit_count() <= 1


def members(signs: Signs) -> list[Signs]:
    return [sign for sign in (NEGATIVE, ZERO, POSITIVE) if sign & signs]


def of_union(alternatives: Iterable[Signs]) -> Signs:
    return reduce(or_, alternatives, 0)


def of_number(number: int) -> Signs:
    return POSITIVE if number > 0 else NEGATIVE if number < 0 else ZERO


def of_span(span: Span | None) -> Signs:
    if span is None:
        return 0
    signs = ANY
    for end, side in zip(span, (POSITIVE, NEGATIVE), strict=True):
        if end and of_number(end.value) & (side | ZERO):
            signs &= side if end.value or end.strict else side | ZERO
    return signs


def negated(signs: Signs) -> Signs:
    return signs & ZERO | (signs & NEGATIVE) << 2 | (signs & POSITIVE) >> 2


def of_sum(terms: Iterable[Signs]) -> Signs:
    """Stops at the first term that leaves every sign possible."""
    total = ZERO
    for signs in terms:
        total = (total | signs) & NONZERO | total & signs & ZERO
        if total & NONZERO == NONZERO:
            return ANY
    return total


def of_product(factors: Iterable[Signs]) -> Signs:
    total = POSITIVE
    for signs in factors:
        kept, turned = total if signs & POSITIVE else 0, negated(total) if signs & NEGATIVE else 0
        total = kept | turned | (total | signs) & ZERO
    return total


def of_power(signs: Signs, exponent: int) -> Signs:
    if exponent % 2 == 0 and signs & NEGATIVE:
        signs = signs & ZERO | POSITIVE
    return signs & NONZERO if exponent < 0 and signs != ZERO else signs
