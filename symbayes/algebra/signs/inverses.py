"""Undoing the outer function of a comparison: taking logs, squaring, inverting Φ."""

from __future__ import annotations

from collections.abc import Iterator
from itertools import product
from math import lcm
from typing import TYPE_CHECKING

import sympy
from sympy import Add, Expr, Mul, S, exp, log

from symbayes.algebra.polynomials import SMALL, expand
from symbayes.algebra.signs import signset
from symbayes.algebra.signs.atoms import INCREASING
from symbayes.algebra.signs.signset import NEGATIVE, POSITIVE, ZERO, Signs
from symbayes.algebra.special import Phi, Phiinv

if TYPE_CHECKING:
    from symbayes.algebra.signs.prover import Prover

# A simpler expression, and for each of its signs those that the original can then have.
Simpler = tuple[Expr, dict[Signs, Signs]]
SAME = {NEGATIVE: NEGATIVE, ZERO: ZERO, POSITIVE: POSITIVE}
INVERSES = {Phi: Phiinv, Phiinv: Phi, sympy.erf: sympy.erfinv, sympy.atan: sympy.tan, sympy.tanh: sympy.atanh}
MOST_SQUARED = 12  # terms
MOST_ROOTS = 3  # each squaring doubles the degree


def simpler(expr: Expr, prover: Prover) -> Iterator[Simpler]:
    """The expression has its products multiplied out."""
    terms = Add.make_args(expr)
    varying = [term for term in terms if not term.is_number]
    constant = Add(*(term for term in terms if term.is_number))
    if not varying:
        return
    if expr.is_Pow and prover.signs(expr.exp) == POSITIVE and not prover.signs(expr.base) & NEGATIVE:
        yield expr.base, SAME
    yield from _divided(varying, constant, prover)
    yield from _exponentiated(varying, constant)
    yield from _inverted(varying, constant, prover)
    yield from _logged(expr, varying, prover)
    yield from _squared(expr, prover)


def _scaled(signs: Signs) -> dict[Signs, Signs]:
    return {sign: signset.of_product([sign, signs]) for sign in SAME}


def _divided(varying: list[Expr], constant: Expr, prover: Prover) -> Iterator[Simpler]:
    """a x + b, for an irrational a, has the sign of a (x + b/a)."""
    slopes, parts = zip(*(term.as_independent(*term.free_symbols, as_Add=False) for term in varying), strict=True)
    slope = Add(*slopes)
    if len(set(parts)) == 1 and slope.is_number and not slope.is_Rational and prover.is_strict(slope):
        yield parts[0] + constant / slope, _scaled(prover.signs(slope))


def _exponentiated(varying: list[Expr], constant: Expr) -> Iterator[Simpler]:
    """a log u - b log v + c has the sign of uᵃ eᶜ - vᵇ."""
    multiples = [term.as_coeff_Mul(rational=True) for term in varying]
    if all(isinstance(function, log) for _, function in multiples):
        scale = 1 / abs(multiples[0][0])
        scale *= lcm(*((scale * multiple).q for multiple, _ in multiples))
        powers = [(function.args[0], multiple * scale) for multiple, function in multiples]
        sizes = (abs(term.as_coeff_Mul()[0]) for term in Add.make_args(constant * scale))
        if all(abs(times) <= SMALL for _, times in powers) and max(sizes) < 1000:
            above, below = (Mul(*(u ** abs(k) for u, k in powers if k * side > 0)) for side in (1, -1))
            yield above * exp(constant * scale) - below, SAME


def _inverted(varying: list[Expr], constant: Expr, prover: Prover) -> Iterator[Simpler]:
    """f(u) - c has the sign of u - f⁻¹(c), and f(u) - f(v) that of u - v."""
    multiple, function = varying[0].as_coeff_Mul(rational=True)
    if type(function) not in INVERSES or len(varying) > 2:
        return
    level = -(Add(*varying[1:]) + constant) / multiple
    low, high, _ = INCREASING[type(function)]
    if type(level) is type(function):
        yield function.args[0] - level.args[0], _scaled(prover.signs(multiple))
    elif level.is_number and prover.signs(level - low) == prover.signs(high - level) == POSITIVE:
        yield function.args[0] - INVERSES[type(function)](level), _scaled(prover.signs(multiple))


def _is_exponential(factor: Expr) -> bool:
    return not factor.is_number and (isinstance(factor, exp) or (factor.is_Pow and not factor.exp.is_Rational))


def _logged(expr: Expr, varying: list[Expr], prover: Prover) -> Iterator[Simpler]:
    """a - b, both positive, has the sign of log a - log b."""
    powers = [term for term in varying if any(map(_is_exponential, Mul.make_args(term)))]
    if len(powers) == 1 or len(powers) == len(Add.make_args(expr)) == 2:
        first, second = powers[0], powers[0] - expr
        if prover.is_strict(first) and (side := prover.signs(first)) == prover.signs(second):
            turn = 1 if side == POSITIVE else -1
            yield _logarithm(turn * first, prover) - _logarithm(turn * second, prover), _scaled(side)


def _logarithm(positive: Expr, prover: Prover) -> Expr:
    if positive.is_Mul and all(prover.signs(factor) == POSITIVE for factor in positive.args):
        return Add(*(_logarithm(factor, prover) for factor in positive.args))
    if isinstance(positive, exp) or (positive.is_Pow and prover.signs(positive.base) == POSITIVE):
        return positive.exp * log(positive.base)
    return log(positive)


def _radicands(term: Expr) -> list[Expr]:
    roots = (factor for factor in Mul.make_args(term) if factor.is_Pow and factor.exp.is_Rational)
    return [root.base for root in roots if root.exp.q == 2 and not root.is_number]


def _squared(expr: Expr, prover: Prover) -> Iterator[Simpler]:
    """a + b √u has the sign of whichever of its two parts has the larger square."""
    terms = Add.make_args(expr)
    radicands = list(dict.fromkeys(radicand for term in terms for radicand in _radicands(term)))
    if not 1 < len(terms) <= MOST_SQUARED or not 0 < len(radicands) <= MOST_ROOTS:
        return
    radicand = max(radicands, key=sympy.count_ops)
    root = radicand**S.Half
    if not (root.is_Pow and root.base == radicand):
        return
    plain = Add(*(term for term in terms if radicand not in _radicands(term)))
    multiple = Add(*(term / root for term in terms if radicand in _radicands(term)))
    if any(power.base == radicand and not power.exp.is_Integer for power in (plain + multiple).atoms(sympy.Pow)):
        return  # squaring would leave another root of it
    outcomes = dict.fromkeys(SAME, 0)
    sides = (signset.members(prover.signs(part)) for part in (plain, multiple * root))
    for first, second in product(*sides):
        squares = [signset.of_power(first, 2), signset.negated(signset.of_power(second, 2))]
        for excess in signset.members(signset.of_sum(squares)):
            outcomes[excess] |= {POSITIVE: first, NEGATIVE: second, ZERO: first if first == second else ZERO}[excess]
    yield expand(plain**2 - multiple**2 * radicand), outcomes
