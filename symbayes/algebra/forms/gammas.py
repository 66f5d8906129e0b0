"""Products of gamma, beta, factorial and binomial: all are gammas, which cancel and then regroup."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterator
from itertools import combinations
from typing import TYPE_CHECKING

from sympy import Expr, S, beta, binomial, factorial, gamma

from symbayes.algebra.forms.products import Power
from symbayes.algebra.forms.size import GAMMAS
from symbayes.algebra.numbers.exact import BUILDERS
from symbayes.errors import BadInput

if TYPE_CHECKING:
    from symbayes.algebra.signs.known import Known

_LONGEST_RUN = 12  # factors that a ratio of gammas may become


def evaluate(function: Expr) -> Expr:
    """The exact value at positive integers and half-integers; otherwise the function as it is."""
    above, below = arguments(function)
    if not all(z.is_Rational and z.q <= 2 and z.p > 0 for z in above + below):
        return function
    try:
        return BUILDERS[function.func](*function.args)
    except BadInput:  # too large
        return function


def arguments(function: Expr) -> tuple[list[Expr], list[Expr]]:
    """Those of the gammas above and below the line."""
    match function, function.args:
        case beta(), (a, b):
            return [a, b], [a + b]
        case binomial(), (n, k):
            return [n + 1], [k + 1, n - k + 1]
        case factorial(), (n,):
            return [n + 1], []
    return [function.args[0]], []


def reduce_gammas(parts: list[Power], known: Known) -> list[Power]:
    """The same product, with gammas an integer apart cancelled, and the rest regrouped."""
    sides: dict[int, list[Expr]] = {1: [], -1: []}
    rest: list[Power] = []
    spelled: dict[type, list[Expr]] = defaultdict(list)
    for base, power in parts:
        if isinstance(base, GAMMAS) and power.is_Integer and abs(power) <= 4 and _is_gammas(base, known):
            above, below = arguments(base)
            side = 1 if power > 0 else -1
            sides[side] += above * abs(power.p)
            sides[-side] += below * abs(power.p)
            spelled[type(base)] += above + below
        else:
            rest.append((base, power))
    rest += _cancel(sides[1], sides[-1])
    if any(z in spelled[binomial] and known.sign(z) != 1 for z in sides[1] + sides[-1]):
        return parts  # the binomial may be zero, where the gamma has a pole
    for side, zs in sides.items():
        _absorb(zs, side, rest)
    for side in sides:
        rest += [(function, side * power) for function, power in _regroup(sides[side], sides[-side], known)]
    for side, zs in sides.items():
        for z in zs:
            counts = z in spelled[factorial] or (z.as_coeff_Add()[0] >= 1 and known.is_integer(z))
            rest.append((evaluate(factorial(z - 1, evaluate=False) if counts else gamma(z, evaluate=False)), S(side)))
    return rest


def _is_gammas(function: Expr, known: Known) -> bool:
    """A binomial is a ratio of gammas unless its top is a negative integer. With a whole bottom, that cancels."""
    if not isinstance(function, binomial):
        return True
    n, k = function.args
    return bool(k.is_Integer and 0 <= k <= _LONGEST_RUN) or known.sign(n + 1) == 1


def _cancel(above: list[Expr], below: list[Expr]) -> Iterator[Power]:
    """Γ(z + k)/Γ(z) = z (z + 1) ... (z + k - 1), nearest pairs first."""
    gaps = [(a - b, a, b) for a in above for b in below if not a.is_number or (a.is_positive and b.is_positive)]
    for gap, a, b in sorted((pair for pair in gaps if pair[0].is_Integer), key=lambda pair: abs(pair[0])):
        if abs(gap) <= _LONGEST_RUN and a in above and b in below:
            above.remove(a)
            below.remove(b)
            yield from (((b if gap > 0 else a) + step, S(1 if gap > 0 else -1)) for step in range(abs(gap)))


def _absorb(zs: list[Expr], side: int, rest: list[Power]) -> None:
    """z Γ(z) = Γ(z + 1), and Γ(z + 1)/z = Γ(z). Below the line the second could make a pole of a zero."""
    for at, z in enumerate(zs):
        while not z.is_number:
            if (z, side) in rest:
                rest.remove((z, S(side)))
                z += 1
            elif side == 1 and (z - 1, -1) in rest:
                rest.remove((z - 1, S.NegativeOne))
                z -= 1
            else:
                break
        zs[at] = z


def _regroup(pairs: list[Expr], singles: list[Expr], known: Known) -> Iterator[Power]:
    """Γ(a) Γ(b)/Γ(a + b) is a beta, and a! b!/(a + b)! is one over a binomial."""
    for a, b in combinations(list(pairs), 2):
        if a.is_number or b.is_number or a not in pairs or pairs.count(b) <= (a == b):
            continue
        counts = sorted((z - 1 for z in (a, b) if known.is_integer(z)), key=lambda z: len(z.args))
        if counts and a + b - 1 in singles:
            singles.remove(a + b - 1)
            yield binomial(a + b - 2, counts[0]), S.NegativeOne
        elif a + b in singles and known.sign(a) == known.sign(b) == 1:
            singles.remove(a + b)
            yield beta(a, b), S.One
        else:
            continue
        pairs.remove(a)
        pairs.remove(b)
