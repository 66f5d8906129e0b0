"""Limits and convergence, from the leading term of an expression."""

from __future__ import annotations

from contextlib import suppress
from dataclasses import dataclass
from functools import cached_property, reduce

import sympy
from sympy import Abs, Add, Dummy, Expr, Mul, Pow, S, Symbol, atan, cos, exp, gamma, log, oo, pi, sin, sqrt, tan

from symbayes import limits
from symbayes.algebra.calculus.kernel import log_of, shape
from symbayes.algebra.numbers.exact import substituted
from symbayes.algebra.polynomials import expand, is_zero
from symbayes.algebra.relation import Relation
from symbayes.algebra.signs.known import Known
from symbayes.algebra.solving.domain import domain
from symbayes.algebra.solving.shapes import terms
from symbayes.algebra.special import Phi, Phiinv

MOST_CANCELLATIONS = 25

s = Dummy("s", positive=True)  # tends to infinity


class Unclear(Exception):
    """The leading terms do not settle the matter."""


class Wave(Dummy):
    """A factor that is bounded and has no limit."""


@dataclass(frozen=True)
class Growth:
    """coefficient × exp(exponent) × s^power × log(s)^logs. The exponent is 0, or outgrows log s."""

    coefficient: Expr
    exponent: Expr = S.Zero
    power: Expr = S.Zero
    logs: Expr = S.Zero


def sign_of(constant: Expr, known: Known) -> int:
    """The sign of a constant, decided by cases if need be."""
    if constant.is_Rational:
        return (constant.p > 0) - (constant.p < 0)
    if constant.has(Wave):
        raise Unclear
    if known.decide(Relation(constant, ">")):
        return 1
    return -1 if known.decide(Relation(-constant, ">")) else 0


def is_nonzero(constant: Expr, known: Known) -> bool:
    if constant.has(Wave):
        raise Unclear
    return bool(constant != 0) if constant.is_Rational else known.decide(Relation(constant, "!="))


def infinite(constant: Expr, known: Known) -> Expr:
    """constant × ∞, where 0 × ∞ is 0."""
    return (S.Zero, oo, -oo)[sign_of(constant, known)]


def singular(expr: Expr, t: Symbol, known: Known) -> list[Expr]:
    """Functions of t. Away from their zeros, the expression is continuous."""
    if t not in expr.free_symbols or expr == t:
        return []
    found = [inner for part in expr.args for inner in singular(part, t, known)]
    if expr.is_Pow:
        if t in expr.base.free_symbols and not (expr.exp.is_positive or known.holds(Relation(expr.exp, ">="))):
            found.append(expr.base)
    elif isinstance(expr, log) or (isinstance(expr, gamma) and known.sign(expr.args[0]) == 1):
        found.append(expr.args[0])
    elif isinstance(expr, tan):
        found.append(cos(expr.args[0]))
    elif isinstance(expr, Phiinv):
        found += [expr.args[0], 1 - expr.args[0]]
    elif not isinstance(expr, Add | Mul | exp | Abs | Phi | atan | sin | cos):
        raise Unclear
    return list(dict.fromkeys(found))


def without_zero_powers(value: Expr, known: Known) -> Expr:
    """0^a is 0 for a positive a, which SymPy cannot see from what is known."""
    powers = (power for power in value.atoms(Pow) if not power.exp.is_Integer and is_zero(power.base))
    zeros = {power: S.Zero for power in powers if known.sign(power.exp) == 1}
    return value.xreplace(zeros) if zeros else value


class Approach:
    """t tends to `to`: from above if `side` is 1, from below if it is -1."""

    def __init__(self, t: Symbol, to: Expr, side: int, known: Known) -> None:
        self.t, self.to, self.side, self.known = t, to, side, known
        self._cancellations = 0

    @cached_property
    def _path(self) -> dict[Symbol, Expr]:
        return {self.t: -self.side * s if self.to.is_infinite else self.to + self.side / s}

    def limit(self, expr: Expr) -> Expr:
        if not self.to.is_infinite and self._is_continuous(expr):
            return self._at(expr)
        value = self._limit(expr.xreplace(self._path))
        if value.has(Wave):
            raise Unclear
        return value

    def is_real(self, expr: Expr) -> bool:
        """False if, near the end, something under a log or a root is negative."""
        for required in (relation for relation in domain(expr, self.t, self.known) if relation.op != "!="):
            with suppress(Unclear):
                lead = self._leading(required.expr.xreplace(self._path))
                if sign_of(lead.coefficient, self.known) < 0:
                    return False
        return True

    def _at(self, expr: Expr) -> Expr:
        return without_zero_powers(substituted(expr, {self.t: self.to}), self.known)

    def _is_continuous(self, expr: Expr) -> bool:
        bases = singular(expr, self.t, self.known)
        return all(is_nonzero(self._at(base), self.known) for base in bases)

    def divergence(self, weight: Expr) -> Expr:
        """0 if the integral of the weight converges at this end; else oo or -oo."""
        try:
            return self._divergence(weight)
        except Unclear:
            brackets = [part for part in Mul.make_args(weight) if part.is_Add]
            if not brackets:
                raise
        # Terms that cancel too finely may be settled one by one, unless they diverge both ways.
        parts = [term * (weight / brackets[0]) for term in brackets[0].args]
        total = Add(*(Approach(self.t, self.to, self.side, self.known).divergence(part) for part in parts))
        if total is S.NaN:
            raise Unclear
        return total

    def _divergence(self, weight: Expr) -> Expr:
        lead = self._leading(weight.xreplace(self._path))
        power = lead.power + (1 if self.to.is_infinite else -1)
        if lead.coefficient == 0 or self._falls(Growth(S.One, lead.exponent, power, lead.logs + 1)):
            return S.Zero
        return self._infinite(lead.coefficient)

    def _infinite(self, coefficient: Expr) -> Expr:
        """Where it is 0, the case must say which factor is: that may be the top of a sum whose other terms remain."""
        value = infinite(coefficient, self.known)
        if value == 0 and all(is_nonzero(part.as_base_exp()[0], self.known) for part in Mul.make_args(coefficient)):
            return S.NaN
        return value

    def _falls(self, growth: Growth) -> bool:
        if growth.exponent == 0 and growth.logs.is_nonnegative:  # two cases, where the trend has three
            return self.known.decide(Relation(-growth.power, ">"))
        return self._trend(growth) < 0

    def _trend(self, growth: Growth) -> int:
        """1 if it grows, -1 if it tends to 0, and 0 if it tends to its coefficient."""
        if growth.exponent != 0 and (sign := sign_of(self._leading(growth.exponent).coefficient, self.known)):
            return sign
        return -sign_of(-growth.power, self.known) or sign_of(growth.logs, self.known)

    def _limit(self, expr: Expr) -> Expr:
        if s not in expr.free_symbols:
            return expr
        constant, varying = expr.as_independent(s, as_Add=False)
        if varying.is_Add and (value := self._termwise(varying)) is not None:
            return constant * value
        lead = self._leading(expr)
        trend = self._trend(lead) if lead.coefficient != 0 else -1
        if trend > 0:
            return self._infinite(lead.coefficient)
        return lead.coefficient if trend == 0 else S.Zero

    def _termwise(self, expr: Expr) -> Expr | None:
        """The sum of the terms' limits, if finite. Logs that cancel are allowed: log(c s^p) = log c + p log s."""
        total = logs = S.Zero
        for varying, scale in terms(expr, s).items():
            inside = self._leading(varying.args[0]) if isinstance(varying, log) else None
            if inside and inside.exponent == inside.logs == 0:
                total, logs = total + scale * log(inside.coefficient), logs + scale * inside.power
            elif (value := self._limit(scale * varying)) in (oo, -oo):
                return None
            else:
                total += value
        return total if is_zero(logs) else None

    def _leading(self, expr: Expr) -> Growth:
        limits.tick()
        if s not in expr.free_symbols:
            return Growth(expr)
        if expr == s:
            return Growth(S.One, power=S.One)
        if expr.is_Add:
            return self._sum(expr)
        if expr.is_Mul:
            return reduce(self._times, map(self._leading, expr.args))
        if expr.is_Pow and s not in expr.exp.free_symbols:
            return self._raised(self._leading(expr.base), expr.exp)
        if expr.is_Pow or isinstance(expr, exp):
            return self._exponential(expr.base, expr.exp)
        if isinstance(expr, log):
            return self._log(expr.args[0])
        if isinstance(expr, sympy.factorial | sympy.binomial | sympy.beta):
            return self._leading(expr.rewrite(gamma))
        return self._gamma(expr.args[0]) if isinstance(expr, gamma) else self._function(expr)

    def _times(self, a: Growth, b: Growth) -> Growth:
        product = Growth(a.coefficient * b.coefficient, a.exponent + b.exponent, a.power + b.power, a.logs + b.logs)
        if a.exponent == 0 or b.exponent == 0:
            return product
        plain = Growth(product.coefficient, S.Zero, product.power, product.logs)
        return self._times(plain, self._exp(product.exponent))

    def _raised(self, base: Growth, power: Expr) -> Growth:
        if base.coefficient.has(Wave) and not (power.is_Integer and power > 0):
            raise Unclear
        if self.known.sign(power) != 1 and not is_nonzero(base.coefficient, self.known):
            raise Unclear
        plain = Growth(base.coefficient**power, S.Zero, base.power * power, base.logs * power)
        return self._times(plain, self._exp(base.exponent * power)) if base.exponent != 0 else plain

    def _sum(self, expr: Expr) -> Growth:
        """The largest terms. Where they cancel: factor, multiply out, open logs, or use l'Hôpital's rule."""
        top: Growth | None = None
        for term in map(self._leading, expr.args):
            if self._is_nil(term.coefficient):
                continue
            order = self._trend(self._times(term, _inverse(top))) if top else 1
            if top and order == 0:
                scale = self._times(term, _inverse(top)).coefficient
                top = Growth(top.coefficient + scale, top.exponent, top.power, top.logs)
            elif order > 0:
                top = term
        if top is None or not (is_zero(top.coefficient) or self._is_nil(top.coefficient)):
            return top or Growth(S.Zero)
        self._cancellations += 1
        if self._cancellations > MOST_CANCELLATIONS:
            raise Unclear
        factored = shape(expr, s, self.known)
        if not factored.kernel.is_Add:
            return self._leading(factored.constant * factored.kernel)
        if (opened := expand(expr)) != expr:
            return self._leading(opened)
        if (opened := expr.xreplace({part: self._opened_log(part) for part in expr.atoms(log)})) != expr:
            return self._leading(expand(opened))
        slope = self._leading(expr.diff(s))
        if slope.exponent != 0:
            return self._integrated(slope, self._leading(slope.exponent.diff(s)), top)
        return self._integrated(slope, Growth(slope.power + 1, power=S.NegativeOne), top)

    def _opened_log(self, logarithm: Expr) -> Expr:
        """log g = log c + p log s + log(g/(c s^p)), where g ~ c s^p. The last of these tends to 0."""
        inside = logarithm.args[0]
        lead = self._leading(inside)
        c, p = lead.coefficient, lead.power
        if s not in inside.free_symbols or lead.exponent != 0 or lead.logs != 0 or self.known.sign(c) != 1:
            return logarithm
        return log(c) + p * log(s) + log(expand(inside / (c * s**p)))

    def _is_nil(self, constant: Expr) -> bool:
        """Whether it is zero in the case at hand, in either of the ways that a split can say so."""
        if constant.is_Rational or constant.has(Wave):
            return bool(constant == 0)
        refuted = [self.known.holds(Relation(side, ">")) is False for side in (constant, -constant)]
        return all(refuted) or self.known.holds(Relation(constant, "!=")) is False

    def _gamma(self, x: Expr) -> Growth:
        """Stirling's formula at infinity, and a simple pole at 0."""
        to = self._limit(x)
        if to is oo:
            shift, y = x.as_independent(s, as_Add=True)  # Γ(y + c) ~ y^c Γ(y)
            return self._times(self._leading(sqrt(2 * pi) * y ** (shift - S.Half)), self._exp(y * log(y) - y))
        if to != 0 and self.known.sign(to) != 1:
            raise Unclear
        return self._leading(1 / x) if to == 0 else Growth(gamma(to))

    def _integrated(self, slope: Growth, rate: Growth, cancelled: Growth) -> Growth:
        """f ~ f' / (f'/f), where f tends to 0 or to infinity. A constant leaves no trace in f'."""
        found = self._times(slope, self._raised(rate, S.NegativeOne))
        tends_to_zero = self._trend(cancelled) <= 0
        if not tends_to_zero and not (self._trend(found) > 0 and is_nonzero(found.coefficient, self.known)):
            raise Unclear
        return found

    def _exponential(self, base: Expr, exponent: Expr) -> Growth:
        sign = 1 if s in base.free_symbols else sign_of(base, self.known)
        if sign == 0:
            if self._limit(exponent) is not oo:
                raise Unclear
            return Growth(S.Zero)
        size = self._exp(exponent * log_of(sign * base, self.known))
        return size if sign > 0 else self._times(Growth(Wave(real=True)), size)

    def _exp(self, exponent: Expr) -> Growth:
        lead = self._leading(exponent)
        if lead.coefficient == 0 or self._falls(lead) or self._is_nil(lead.coefficient):
            return Growth(S.One)
        if self._trend(lead) == 0:
            return Growth(exp(lead.coefficient))
        # Where c s^p is the whole exponent, the sign of c can wait until it matters.
        if not is_zero(exponent - lead.coefficient * s**lead.power) and not is_nonzero(lead.coefficient, self.known):
            raise Unclear
        beyond_log = self._trend(Growth(S.One, lead.exponent, lead.power, lead.logs - 1))
        if beyond_log < 0:
            raise Unclear
        if beyond_log > 0:
            return Growth(S.One, exponent)
        rest = self._limit(exponent - lead.coefficient * log(s))
        if rest in (oo, -oo):
            raise Unclear
        return Growth(exp(rest), power=lead.coefficient)

    def _log(self, inside: Expr) -> Growth:
        lead = self._leading(inside)
        if lead.coefficient.has(Wave) or not is_nonzero(lead.coefficient, self.known):
            raise Unclear
        if self._trend(Growth(S.One, lead.exponent)):
            return self._leading(lead.exponent)
        if is_nonzero(lead.power, self.known):
            return Growth(lead.power, logs=S.One)
        if lead.logs != 0:
            raise Unclear
        if is_zero(lead.coefficient - 1) or self._is_nil(lead.coefficient - 1) or self._is_nil(log(lead.coefficient)):
            return self._leading(inside / lead.coefficient - 1)
        return Growth(log(lead.coefficient))

    def _function(self, expr: Expr) -> Growth:
        if not isinstance(expr, Abs | Phi | atan | sin | cos | tan):
            raise Unclear
        inside = expr.args[0]
        if isinstance(expr, Abs):
            return self._leading(sign_of(self._leading(inside).coefficient, self.known) * inside)
        to = self._limit(inside)
        if isinstance(expr, Phi) and to is -oo:
            return self._leading(exp(-(inside**2) / 2) / (-inside * sqrt(2 * pi)))
        if isinstance(expr, sin | cos) and to.is_infinite:
            return Growth(Wave(real=True))
        value = expr.func(to)
        if self._is_nil(value):
            return self._leading(expr.fdiff().xreplace({inside: to}) * (inside - to))
        if to.has(Wave) or (isinstance(expr, tan) and not value.is_finite):
            raise Unclear
        return Growth(value)


def _inverse(growth: Growth) -> Growth:
    """The reciprocal of the part that varies."""
    return Growth(S.One, -growth.exponent, -growth.power, -growth.logs)
