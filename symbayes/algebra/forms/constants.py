"""Cancelling the long constants that were left as formulas, without working them out."""

from __future__ import annotations

import math

import sympy
from flint import fmpq
from sympy import Add, Expr, Mul, Rational

from symbayes.algebra.forms.gammas import arguments
from symbayes.algebra.forms.products import merge_bases, multiply, powers
from symbayes.algebra.forms.size import GAMMAS, shortest
from symbayes.algebra.numbers.exact import (
    LONGEST,
    Held,
    HeldProduct,
    digits,
    factorial_digits,
    gamma,
    released,
    worked_out,
)
from symbayes.algebra.polynomials import primes

MOST_TRIED = 100_000  # digits that are worked out in the hope of a short result


def cancelled(expr: Expr) -> Expr:
    """C(n, k) B(k + 1, n - k + 1) is 1/(n + 1), however large n and k are."""
    return _cancelled(released(expr)) if expr.has(Held) else expr


def _cancelled(expr: Expr) -> Expr:
    if expr.is_Atom or not expr.has(Held) or expr.func in GAMMAS or (expr.is_Pow and expr.base.is_Rational):
        return expr
    if expr.is_Mul and not expr.is_number:
        numbers, others = sympy.sift(expr.args, lambda part: part.is_number, binary=True)
        return Mul(_cancelled(Mul(*numbers)), *map(_cancelled, others))
    if isinstance(expr, sympy.Mod | sympy.floor | sympy.ceiling):
        return worked_out(expr)
    found = released(expr.func(*map(_cancelled, expr.args)))
    if found.is_Mul:
        found = _product(found)
    elif found.is_Add and found.is_number:
        found = _one_term(found)
    return shortest([found, worked_out(found)]) if found.is_number and _length(found) <= MOST_TRIED else found


def _product(product: Expr) -> Expr:
    """With the powers of each base merged, or of each prime if that is shorter."""
    parts = powers(product)
    by_primes = [
        (prime, times * exponent)
        for base, exponent in parts
        for prime, times in (primes(base) if base.is_Rational and exponent.has(Held) else [(base, 1)])
    ]
    return _gammas_in_pairs(shortest(released(multiply(merge_bases(each))) for each in (parts, by_primes)))


def _one_term(total: Expr) -> Expr:
    """Neighbouring terms of a distribution are short multiples of each other."""
    first, ratios = total.args[0], []
    for term in total.args:
        ratios.append(_product(term / first))
        if ratios[-1].has(Held):
            return total
    return first * Add(*ratios)


def _length(expr: Expr) -> float:
    """Roughly, the digits that would have to be worked out."""
    if not expr.has(Held):
        return 0
    if isinstance(expr, HeldProduct):
        return math.inf
    if expr.func in GAMMAS:
        return max(factorial_digits(abs(z)) if z.is_Rational else math.inf for z in map(released, expr.args))
    if expr.is_Pow and (times := released(expr.exp)).is_Rational:
        return float(abs(times)) * (digits(expr.base) if expr.base.is_Rational else _length(expr.base))
    return sum(map(_length, expr.args))


def _gammas_in_pairs(product: Expr) -> Expr:
    """Γ(z + k)/Γ(z) = z (z + 1) ... (z + k - 1), for a k that leaves this short."""
    above, below, rest = list[Expr](), list[Expr](), list[Expr]()
    for base, times in powers(product):
        if base.func in GAMMAS and base.has(Held) and base.is_number and times.is_Integer and abs(times) <= 100:
            tops, bottoms = arguments(base)[:: 1 if times > 0 else -1]
            above += list(map(released, tops)) * abs(times.p)
            below += list(map(released, bottoms)) * abs(times.p)
        else:
            rest.append(base**times)
    pairs = [(a, b) for a in above for b in below if a.is_Rational and (a - b).is_Integer and min(a, b) > 0]
    for a, b in sorted(pairs, key=lambda pair: abs(pair[0] - pair[1])):
        if a in above and b in below and abs(a - b) * digits(a) <= LONGEST:
            above.remove(a)
            below.remove(b)
            run = fmpq(1)
            for step in range(abs(a - b)):
                run *= fmpq(min(a, b).p, a.q) + step
            rest.append(Rational(int(run.p), int(run.q)) ** (1 if a > b else -1))
    return shortest([product, Mul(*rest, *map(gamma, above)) / Mul(*map(gamma, below))]) if pairs else product
