"""The language's functions of numbers, kept exact, real and of a bounded size."""

import math
from collections.abc import Callable, Sequence

import flint
import sympy
from sympy import Expr, Integer, Rational, S

from symbayes import limits
from symbayes.algebra.numbers.balls import ball
from symbayes.algebra.special import Phi, Phiinv


def digits(value: Rational) -> float:
    return max(value.p.bit_length(), value.q.bit_length()) * math.log10(2)


def power(base: Expr, exponent: Expr) -> Expr:
    for factor in sympy.Mul.make_args(base) if exponent.is_Rational else ():
        root, degree = factor.as_base_exp()
        if root.is_Rational and degree.is_Rational and (size := max(abs(root.p), root.q)) > 1:
            limits.within("digits", min(abs(int(exponent * degree)), 10**18) * math.log10(size))
            limits.within("root-digits", 0 if exponent.is_Integer else digits(root))  # SymPy looks for its factors
    return base**exponent


def in_pairs(combine: Callable[[flint.fmpq, flint.fmpq], flint.fmpq], numbers: Sequence[Expr]) -> Expr:
    """The sum or product of many rationals, with work that grows with the result's length and not its square."""
    left = [flint.fmpq(number.p, number.q) for number in numbers]
    while len(left) > 1:
        limits.tick()
        left = [*map(combine, left[::2], left[1::2]), *left[len(left) // 2 * 2 :]]
        limits.within("digits", max(number.height_bits() for number in left) * math.log10(2))
    return Rational.from_coprime_ints(int(left[0].p), int(left[0].q))


def rounded(value: Expr) -> Expr:
    """A value that is about to be rounded, once it is known to have few enough digits."""
    if value.is_number and not value.is_Atom:
        limits.within("written-digits", min(float(abs(ball(value, 53)).upper().log()) / math.log(10), 10**18))
    return value


def factorial(n: Expr) -> Expr:
    if not n.is_Integer or n < 0:
        return gamma(n + 1) if n.is_Rational else sympy.factorial(n)
    limits.within("digits", math.lgamma(min(int(n), 10**18) + 1) / math.log(10))
    return Integer(int(flint.fmpz.fac_ui(int(n))))


def gamma(a: Expr) -> Expr:
    if a.is_Integer and a > 0:
        return factorial(a - 1)
    if a.is_Rational and a.q == 2 and a > 0:
        return factorial(2 * a - 1) / (factorial(a - S.Half) * power(Integer(2), 2 * a - 1)) * sympy.sqrt(sympy.pi)
    return sympy.gamma(a, evaluate=not a.is_Rational or abs(a) < 1000)


def binomial(n: Expr, k: Expr) -> Expr:
    if n == k:
        return S.One
    if n.is_Integer and k.is_Integer and 0 <= k <= n:
        top, bottom = int(n), int(min(k, n - k))
        limits.within("digits", min(bottom, 10**18) * (math.log10(top) - math.log10(bottom or 1) + 0.44))
        return Integer(int(flint.fmpz.bin_uiui(top, bottom)) if top < 2**63 else math.comb(top, bottom))
    if k.is_Integer and n.is_number:
        limits.within("degree", int(k))
    return sympy.binomial(n, k)


def beta(a: Expr, b: Expr) -> Expr:
    if 1 in (a, b):
        return 1 / (a * b)
    if a.is_Integer and b.is_Integer and a > 0 and b > 0:
        return 1 / ((a + b - 1) * binomial(a + b - 2, a - 1))
    if (2 * a).is_Integer and (2 * b).is_Integer:
        return gamma(a) * gamma(b) / gamma(a + b)
    return sympy.beta(a, b)


def log(value: Expr, base: Expr = S.Exp1) -> Expr:
    return sympy.log(value) if base is S.Exp1 else sympy.log(value, base)


def digamma(a: Expr) -> Expr:
    return sympy.polygamma(0, a, evaluate=not a.is_Rational or (a.is_Integer and a <= 0))


FUNCTIONS: dict[str, Callable[..., Expr]] = {
    "sqrt": lambda value: power(value, Rational(1, 2)),
    "exp": lambda value: sympy.exp(value),
    "log": log,
    "abs": lambda value: sympy.Abs(value),
    "floor": lambda value: sympy.floor(rounded(value)),
    "ceil": lambda value: sympy.ceiling(rounded(value)),
    "factorial": factorial,
    "binomial": binomial,
    "gamma": gamma,
    "digamma": digamma,
    "trigamma": lambda a: sympy.polygamma(1, a, evaluate=not a.is_Rational),
    "B": beta,
    "erf": lambda value: 2 * Phi(value * sympy.sqrt(2)) - 1,
    "Phi": lambda z: Phi(z),
    "Phiinv": lambda p: S.NaN if p.is_Number and not 0 <= p <= 1 else Phiinv(p),
    "sin": lambda angle: sympy.sin(angle),
    "cos": lambda angle: sympy.cos(angle),
    "tan": lambda angle: sympy.tan(angle),
    "atan": lambda slope: sympy.atan(slope),
}
ARGUMENTS = {"log": (1, 2), "binomial": (2,), "B": (2,)}  # the others take one


def is_undefined(value: Expr) -> bool:
    """Whether SymPy has made something that is no real number of it: 1/0, inf - inf, the root of a negative."""
    if value.is_Atom:
        return value in (S.NaN, S.ComplexInfinity, S.ImaginaryUnit)
    if value.is_Pow and value.base.is_Rational and value.base < 0 and value.exp.is_Rational:
        return True
    return isinstance(value, sympy.AccumBounds) or any(map(is_undefined, value.args))
