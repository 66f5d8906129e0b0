"""Enclosures of definite integrals.

Arb integrates between ends where the integrand is analytic. A singular or infinite end is moved to x = 0, the range
is taken in ever smaller slices of log x, and what is left, on (0, ε], is bounded by comparison with a power of x.
"""

import math
from collections.abc import Callable, Mapping
from contextlib import suppress
from typing import Any, NamedTuple

import sympy
from flint import acb, arb, ctx, fmpq
from sympy import Dummy, Expr, S, Symbol, oo

from symbayes import limits
from symbayes.algebra.polynomials import expand
from symbayes.algebra.special import Phi

Enclose = Callable[[Expr, Mapping[Symbol, Any]], Any]
BOUNDED = (Phi, sympy.erf, sympy.erfc, sympy.atan, sympy.tanh, sympy.sin, sympy.cos)  # by 2
MOST_EVALUATIONS = 10_000  # a slice
SLICES = 14
LOG_POWER = fmpq(1, 32)  # |log x| is at most x^-δ / δ


class Growth(NamedTuple):
    """For every x in (0, ε], the function is x^power times a number in the ball."""

    power: fmpq
    ball: arb


def integral(function: Expr, t: Symbol, low: Expr, high: Expr, enclose: Enclose) -> arb:
    if low == high:
        return arb(0)
    if low is oo or high is -oo:
        return -integral(function, t, high, low, enclose)
    ends = [enclose(end, {}) for end in (low, high)]
    if all(end.is_finite() and enclose(function, {t: acb(end)}).is_finite() for end in ends):
        return _between(lambda at: enclose(function, {t: at}), ends[0], ends[1], arb(0))
    middle = (S.Zero if high is oo else high - 1) if low is -oo else low + 1 if high is oo else (low + high) / 2
    x, total = Dummy(real=True), arb(0)
    for end, side in ((low, -1), (high, 1)):
        path = middle + side * (1 / x - 1) if end in (oo, -oo) else end + (middle - end) * x
        moved = function.xreplace({t: path}) * -side * path.diff(x)
        if end not in (oo, -oo):  # so that 1 - (1 - x) is x, however small x is
            moved = moved.replace(lambda part: part.is_Add, expand)
        total += _from_zero(moved, x, enclose)
    return total


def _goal() -> arb:
    return arb(2) ** -(ctx.prec * 3 // 4)


def _between(function: Callable[[Any], Any], low: arb, high: arb, scale: arb) -> arb:
    """Accurate next to the scale, or next to the function's own size if that is more."""

    def at(z: acb, must_be_analytic: bool) -> acb:
        with suppress(limits.OutOfTime):  # an exception cannot pass through Arb
            limits.tick()
            return acb(function(z if must_be_analytic else z.real))
        return acb(arb.nan())

    for k in range(1, 17):
        if (size := abs(function(low + (high - low) * k / 17) * (high - low))).is_finite():
            scale = scale.max(size.upper())
    value = acb.integral(at, low, high, rel_tol=_goal(), abs_tol=_goal() * scale, eval_limit=MOST_EVALUATIONS)
    limits.tick()
    return value.real


def _from_zero(function: Expr, x: Symbol, enclose: Enclose) -> arb:
    """The integral over (0, 1], with x = exp(-u)."""
    total, rest, start = arb(0), arb.nan(), arb(0)
    if not _left_over(function, x, arb(-(2**SLICES)).exp(), enclose).is_finite():
        return rest
    for k in range(SLICES + 1):
        stop = arb(2**k)
        total += _between(lambda u: enclose(function, {x: (-u).exp()}) * (-u).exp(), start, stop, total.abs_lower())
        rest, start = _left_over(function, x, (-stop).exp(), enclose), stop
        if not total.is_finite() or rest.abs_upper() <= total.abs_lower() * _goal():
            break
    return total + rest


def _left_over(function: Expr, x: Symbol, epsilon: arb, enclose: Enclose) -> arb:
    power, ball = _growth(function, x, epsilon, enclose)
    return ball * epsilon ** arb(power + 1) / arb(power + 1) if power > -1 else arb.nan()


def _growth(expr: Expr, x: Symbol, epsilon: arb, enclose: Enclose) -> Growth:
    def of(part: Expr) -> Growth:
        return _growth(part, x, epsilon, enclose)

    def over(growth: Growth, power: fmpq | int) -> arb:
        """The function divided by a power of x; the NaN ball if that is not bounded."""
        gap = growth.power - power
        return arb.nan() if gap < 0 else growth.ball * (arb(0).union(epsilon ** arb(gap)) if gap else 1)

    if expr == x or x not in expr.free_symbols:
        return Growth(fmpq(1), arb(1)) if expr == x else Growth(fmpq(0), enclose(expr, {}))
    if not (expr.is_Add or expr.is_Mul or expr.is_Pow or expr.is_Function):
        return Growth(fmpq(0), arb.nan())
    if expr.is_Pow and not expr.exp.is_Rational:
        return of(sympy.exp(expr.exp * sympy.log(expr.base), evaluate=False))
    parts = [of(part) for part in expr.args]
    power, ball = parts[0]
    if not all(part.ball.is_finite() for part in parts):
        return Growth(fmpq(0), arb.nan())
    if expr.is_Add:
        lowest = min(part.power for part in parts)
        return Growth(lowest, sum(over(part, lowest) for part in parts))
    if expr.is_Mul:
        return Growth(sum(part.power for part in parts), math.prod(part.ball for part in parts))
    if expr.is_Pow:
        return Growth(power * fmpq(expr.exp.p, expr.exp.q), enclose(x**expr.exp, {x: ball}))
    if isinstance(expr, sympy.Abs):
        return Growth(power, abs(ball))
    if isinstance(expr, sympy.exp) and power < 0 and ball < 0:
        # exp(-y) ≤ m!/y^m, which is closest near m = y.
        m = int((ball.abs_lower() * epsilon ** arb(power)).min(100_000).mid().floor().unique_fmpz()) + 1
        return Growth(-power * m, arb(0).union(arb.fac_ui(m) / ball.abs_lower() ** m))
    if isinstance(expr, sympy.log) and power:
        return Growth(-LOG_POWER, arb(0).union(arb(-power / LOG_POWER)) + over(Growth(fmpq(0), ball.log()), -LOG_POWER))
    if isinstance(expr, BOUNDED) and power < 0:
        return Growth(fmpq(0), arb(0, 2))
    ranges = {Dummy(real=True): over(part, 0) for part in parts}
    return Growth(fmpq(0), enclose(expr.func(*ranges), ranges))
