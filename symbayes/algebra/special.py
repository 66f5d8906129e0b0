"""Functions that a textbook keeps whole, where SymPy has none or would rewrite them."""

from typing import Any

import sympy
from sympy import Dummy, Expr, Function, S, Symbol, exp, oo, pi, sqrt

from symbayes.errors import CannotDerive


def sort_key(expr: Expr) -> Any:
    """SymPy's own order, which would work out every integral, sum and root in a sum to break ties."""
    kept = expr.atoms(sympy.Integral, sympy.Sum, Root)
    return sympy.default_sort_key(expr.xreplace({part: Symbol(type(part).__name__) for part in kept}) if kept else expr)


class Phi(Function):
    """The standard normal distribution function."""

    is_real = True

    @classmethod
    def eval(cls, z: Expr) -> Expr | None:
        if isinstance(z, Phiinv):
            return z.args[0]
        return {oo: S.One, -oo: S.Zero, S.Zero: S.Half}.get(z)

    def fdiff(self, argindex: int = 1) -> Expr:
        return exp(-(self.args[0] ** 2) / 2) / sqrt(2 * pi)

    def _eval_rewrite_as_erf(self, z: Expr, **hints: object) -> Expr:
        return (1 + sympy.erf(z / sqrt(2))) / 2

    def _eval_evalf(self, precision: int) -> Expr:
        return (sympy.erfc(-self.args[0] / sqrt(2)) / 2)._eval_evalf(precision)


class Phiinv(Function):
    """The standard normal quantile."""

    @classmethod
    def eval(cls, p: Expr) -> Expr | None:
        if isinstance(p, Phi):
            return p.args[0]
        return {S.One: oo, S.Zero: -oo, S.Half: S.Zero}.get(p)

    def fdiff(self, argindex: int = 1) -> Expr:
        return sqrt(2 * pi) * exp(self**2 / 2)

    def _eval_rewrite_as_erf(self, p: Expr, **hints: object) -> Expr:
        return sqrt(2) * sympy.erfinv(2 * p - 1)

    def _eval_evalf(self, precision: int) -> Expr:
        return self._eval_rewrite_as_erf(self.args[0])._eval_evalf(precision)


class Equals(Function):
    """1 if two numbers are equal, else 0. Its total over a list is a count."""

    is_real = True

    @classmethod
    def eval(cls, value: Expr, wanted: Expr) -> Expr | None:
        return S(int(value == wanted)) if value == wanted or (value.is_Rational and wanted.is_Rational) else None


class Area(sympy.Integral):
    """An integral with no closed form. Any test of its sign would start SymPy's quadrature, which has no deadline."""

    is_real = True  # it is made only once it is shown to converge

    def _eval_evalf(self, precision: int) -> Expr | None:
        from symbayes.algebra.numbers.balls import approximate

        try:
            return approximate(self, precision) if self.is_number else None
        except CannotDerive:
            return None


class Root(Expr):
    """`Root(f, t, low, high)`: the one zero of f(t) between two finite ends."""

    is_real = True
    is_commutative = True

    def __new__(cls, function: Expr, variable: Symbol, low: Expr, high: Expr) -> "Root":
        return Expr.__new__(cls, function, variable, low, high)

    @property
    def free_symbols(self) -> set[Symbol]:
        function, variable, low, high = self.args
        return (function.free_symbols - {variable}) | low.free_symbols | high.free_symbols

    @property
    def is_number(self) -> bool:
        return not self.free_symbols

    def _eval_derivative(self, other: Symbol) -> Expr:
        function, variable = self.args[:2]
        return (-function.diff(other) / function.diff(variable)).xreplace({variable: self})

    def _eval_subs(self, old: Expr, new: Expr) -> Expr | None:
        return self if old == self.args[1] and not isinstance(new, Dummy) else None

    def _eval_evalf(self, precision: int) -> Expr | None:
        from symbayes.algebra.numbers.balls import approximate

        return approximate(self, precision) if self.is_number else None
