"""Expressions as FLINT polynomials over atoms: whatever is not a sum, a product or a small integer power."""

from __future__ import annotations

from collections import Counter, defaultdict
from collections.abc import Container, Iterable
from functools import lru_cache, reduce
from math import comb, prod
from operator import sub
from typing import Any, TypeAlias

from flint import fmpq, fmpq_mpoly_ctx, fmpq_poly, fmpz
from sympy import Add, Expr, Integer, Mul, Rational, S, Symbol, exp

from symbayes import limits
from symbayes.algebra.numbers.exact import Held
from symbayes.algebra.special import sort_key
from symbayes.errors import CannotDerive

Polynomial: TypeAlias = Any  # flint.fmpq_mpoly
Quotient: TypeAlias = tuple[Polynomial, Polynomial]
Powers: TypeAlias = list[tuple[Expr, int]]

SMALL = 24  # a higher power is an atom
MOST_TERMS = 200_000
MOST_FACTORED = 2_000  # terms
HIGHEST_FACTORED = 200  # degree


class TooLarge(CannotDerive):
    """A polynomial that is not worth its memory."""


class Ring:
    """The rational functions of the atoms in some expressions. Powers up to `small` are multiplied out.

    Powers of one base share atoms: θ^(a+1) is θ θ^a, exp(-2x) is exp(-x)², n is sqrt(n)², and 6^n is 2^n 3^n.
    """

    def __init__(self, exprs: Iterable[Expr], small: int = SMALL) -> None:
        self._small = small
        self._leaves: dict[Expr, Powers] = {}
        self._seen: set[Expr] = set()
        self._atoms: set[Expr] = set()
        self._exponents: dict[Expr, dict[Expr, Expr]] = defaultdict(dict)
        for expr in exprs:
            self._scan(expr)
        self._share_powers()
        self.atoms: list[Expr] = sorted(self._atoms, key=lambda atom: (not _is_root(atom), sort_key(atom)))
        self.context = fmpq_mpoly_ctx.get(("x", len(self.atoms)), "lex")
        self._one = self.context.constant(1)
        self._fractions = {atom: (gen, self._one) for atom, gen in zip(self.atoms, self.context.gens(), strict=True)}
        self._identities: list[Polynomial] = []
        for root in filter(_is_root, self.atoms):
            if root.base not in self._leaves and (inside := self.fraction(root.base))[1].is_one():
                self._identities.append(self._fractions[root][0] ** root.exp.q - inside[0])

    def fraction(self, expr: Expr) -> Quotient:
        """Numerator and denominator, in lowest terms. The denominator's leading coefficient is 1."""
        if expr not in self._fractions:
            self._fractions[expr] = self._convert(expr)
        return self._fractions[expr]

    def expr(self, polynomial: Polynomial) -> Expr:
        return Add(*(self._term(degrees, coefficient) for degrees, coefficient in polynomial.terms()))

    def collect(self, polynomial: Polynomial, atoms: Container[Expr]) -> dict[Expr, Polynomial]:
        """The coefficient of each monomial in some of the atoms."""
        chosen = [atom in atoms for atom in self.atoms]
        groups: dict[tuple[int, ...], dict[tuple[int, ...], fmpq]] = defaultdict(dict)
        for degrees, coefficient in polynomial.terms():
            monomial = tuple(degree * wanted for degree, wanted in zip(degrees, chosen, strict=True))
            groups[monomial][tuple(map(sub, degrees, monomial))] = coefficient
        collected: dict[Expr, Polynomial] = defaultdict(int)
        for monomial, terms in groups.items():  # two monomials may be one expression, as e⁶ e³² and e³⁸ are
            collected[self._term(monomial, fmpq(1))] += self.context.from_dict(terms)
        return {monomial: coefficient for monomial, coefficient in collected.items() if coefficient != 0}

    def _term(self, degrees: tuple[int, ...], coefficient: fmpq) -> Expr:
        powers = (_raised(atom, int(degree)) for atom, degree in zip(self.atoms, degrees, strict=True) if degree)
        return Mul(_rational(coefficient), *powers)

    def _scan(self, expr: Expr) -> None:
        if expr.is_Rational or expr in self._seen:
            return
        self._seen.add(expr)
        if expr.is_Add or expr.is_Mul:
            for part in expr.args:
                self._scan(part)
        elif expr.is_Pow and expr.exp.is_Integer and abs(expr.exp.p) <= self._small:
            self._scan(expr.base)
        elif expr.is_Pow or isinstance(expr, exp):
            self._exponents[expr.base][expr] = expr.exp
            if expr.exp.is_Rational and expr.base is not S.Exp1 and not expr.exp.is_Integer:
                self._scan(expr.base)
        elif expr is S.Exp1:
            self._exponents[expr][expr] = S.One
        else:
            self._atoms.add(expr)

    def _share_powers(self) -> None:
        """Spell every power in as few atoms as will do."""
        numbers = [base for base, powers in self._exponents.items() if base.is_Rational and _symbolic(powers.values())]
        numbers = [base for base in numbers if not any(power.has(Held) for power in self._exponents[base])]
        self._split_into_primes([base for base in numbers if len(numbers) > 1 or base.p == 1])
        while self._exponents:
            base, powers = self._exponents.popitem()
            spellings = _spell(base, set(powers.values()), self._small)
            for power, exponent in powers.items():
                spelling = spellings[exponent]
                if spelling == [(power, 1)]:
                    self._atoms.add(power)
                    continue
                self._leaves[power] = spelling
                for part, _ in spelling:
                    if part == base and base is not S.Exp1:
                        self._scan(base)
                    elif not part.is_Rational:
                        self._atoms.add(part)
                        if _is_root(part):
                            self._scan(part.base)
        for root in filter(_is_root, list(self._atoms)):
            if root.base.is_Symbol and root.base in self._atoms:
                self._atoms.remove(root.base)
                self._leaves[root.base] = [(root, root.exp.q)]

    def _split_into_primes(self, bases: list[Rational]) -> None:
        for base in bases:
            if (split := primes(base)) == [(base, 1)]:
                continue
            for power, exponent in list(self._exponents[base].items()):
                if not exponent.is_Rational:
                    del self._exponents[base][power]
                    self._leaves[power] = [(prime**exponent, times) for prime, times in split]
                    for part, _ in self._leaves[power]:
                        self._scan(part)

    def _convert(self, expr: Expr) -> Quotient:
        if expr.is_Rational:
            return self.context.constant(fmpq(expr.p, expr.q)), self._one
        if expr.is_Add:
            return reduce(self._add, map(self.fraction, expr.args))
        if expr.is_Mul:
            return reduce(self._multiply, map(self.fraction, expr.args))
        if expr in self._leaves:
            return reduce(self._multiply, (self._power(*power) for power in self._leaves[expr]))
        if expr.is_Pow and expr.exp.is_Integer and abs(expr.exp.p) <= self._small:
            return self._power(expr.base, expr.exp.p)
        raise KeyError(expr)

    def _add(self, left: Quotient, right: Quotient) -> Quotient:
        if left[1] == right[1]:
            return self._lowest(left[0] + right[0], left[1])
        return self._lowest(_times(left[0], right[1]) + _times(right[0], left[1]), _times(left[1], right[1]))

    def _multiply(self, left: Quotient, right: Quotient) -> Quotient:
        return self._lowest(_times(left[0], right[0]), _times(left[1], right[1]))

    def _power(self, base: Expr, times: int) -> Quotient:
        top, bottom = self.fraction(base)[:: 1 if times > 0 else -1]
        return self._lowest(_to_the(top, abs(times)), _to_the(bottom, abs(times)))

    def _lowest(self, top: Polynomial, bottom: Polynomial) -> Quotient:
        for identity in self._identities:
            top, bottom = top % identity, bottom % identity
        if bottom.is_one():
            return top, bottom
        if bottom.is_zero():
            raise ZeroDivisionError
        limits.tick()
        common = top.gcd(bottom) * bottom.leading_coefficient()
        return top / common, bottom / common


def primes(number: Rational) -> Powers:
    """The prime factors of a positive rational. Any other number, or one too long to factor, stays whole."""
    if number.p <= 0 or max(number.p, number.q).bit_length() > 64:
        return [(number, 1)]
    sides = ((number.p, 1), (number.q, -1))
    return [(Integer(int(prime)), sign * int(times)) for side, sign in sides for prime, times in fmpz(side).factor()]


def _symbolic(exponents: Iterable[Expr]) -> bool:
    return not all(exponent.is_Rational for exponent in exponents)


def _is_root(atom: Expr) -> bool:
    return bool(atom.is_Pow and atom.exp.is_Rational and atom.exp.p == 1)


def _spell(base: Expr, exponents: set[Expr], small: int) -> dict[Expr, Powers]:
    """base^exponent for each exponent, as a product of integer powers of the base and of shared atoms."""
    spellings: dict[Expr, Powers] = {}
    if base is not S.Exp1:
        large = {exponent for exponent in exponents if exponent.is_Integer}
        anchor = -small
        for size in sorted({abs(exponent.p) for exponent in large}):
            anchor = size if size - anchor > small else anchor
            for sign in (1, -1):
                spellings[Integer(sign * size)] = _nonzero([(base**anchor, sign), (base, sign * (size - anchor))])
        exponents = exponents - large
        lowest = min(exponents, key=lambda exponent: exponent.as_coeff_Add()[0], default=S.Zero)
        steps = {exponent: exponent - lowest for exponent in exponents}
        upright = not ((base.is_Integer or base.is_Add) and lowest.as_coeff_Add()[1].as_coeff_Mul()[0] < 0)
        if upright and _symbolic(exponents) and all(step.is_Integer and step.p <= small for step in steps.values()):
            return spellings | {key: _nonzero([(base**lowest, 1), (base, step.p)]) for key, step in steps.items()}
    elif len(exponents) == 1:
        return {exponent: [(base**exponent, 1)] for exponent in exponents}
    return spellings | _spell_by_terms(base, exponents, small)


def _spell_by_terms(base: Expr, exponents: set[Expr], small: int) -> dict[Expr, Powers]:
    """One atom for each unlike term of the exponents."""
    spellings: dict[Expr, Powers] = {exponent: [] for exponent in exponents}
    multiples: dict[Expr, dict[Expr, Rational]] = defaultdict(dict)
    for exponent in exponents:
        for term in Add.make_args(exponent if exponent.is_Atom else expand(exponent)):
            multiple, unit = term.as_coeff_Mul(rational=True)
            multiples[unit][exponent] = multiple
    for unit, uses in multiples.items():
        step = abs(reduce(Rational.gcd, uses.values()))
        if unit == 1 and base is not S.Exp1:
            step = Rational(1, step.q)
        elif not (base.is_Rational or base.is_Add) and all(multiple < 0 for multiple in uses.values()):
            step = -step
        for exponent, multiple in uses.items():
            if multiple and abs(times := multiple / step) <= min(2 * small, HIGHEST_FACTORED):
                spellings[exponent].append((base ** (step * unit), times.p))
            else:
                spellings[exponent].append((base ** (multiple * unit), 1))
    # SymPy may rewrite a power as it is made: 12^(1/2) is 2 sqrt(3).
    return {
        exponent: [(base**exponent, 1)] if any(part.is_Mul for part, _ in spelling) else spelling
        for exponent, spelling in spellings.items()
    }


def _nonzero(powers: Iterable[tuple[Expr, int]]) -> Powers:
    return [(base, times) for base, times in powers if times]


def _raised(atom: Expr, times: int) -> Expr:
    if times == 1:
        return atom
    if atom.is_Pow and atom.base.is_Rational and not atom.exp.is_Rational:
        return (atom.base**times) ** atom.exp
    return atom**times


def _rational(number: fmpq) -> Rational:
    return Rational.from_coprime_ints(int(number.p), int(number.q))


def _check_size(terms: int, degrees: Iterable[int]) -> None:
    if terms > MOST_TERMS and prod(int(degree) + 1 for degree in degrees) > MOST_TERMS:
        raise TooLarge("forms.too-many-terms", limit=f"{MOST_TERMS:,}")


def _times(left: Polynomial, right: Polynomial) -> Polynomial:
    _check_size(len(left) * len(right), (a + b for a, b in zip(left.degrees(), right.degrees(), strict=True)))
    return left * right


def _to_the(base: Polynomial, times: int) -> Polynomial:
    if times == 1 or base.is_one() or base.is_zero():
        return base
    _check_size(comb(len(base) + times - 1, times), (degree * times for degree in base.degrees()))
    bits = max(coefficient.height_bits() for coefficient in base.coeffs())
    if base.total_degree() * times > limits.SIZES["degree"] or bits * times > 3 * limits.SIZES["digits"]:
        raise TooLarge("forms.too-high-a-power", power=times)
    return base**times


def expand(expr: Expr) -> Expr:
    """Products of sums multiplied out. Atoms and denominators stay as they are."""
    if expr.is_Add:
        return Add(*map(expand, expr.args))
    if expr.is_Pow and expr.base.is_Add and expr.exp.is_Integer and 1 < expr.exp.p <= SMALL:
        parts = [expand(expr.base)] * expr.exp.p
    elif expr.is_Mul:
        parts = [expand(part) for part in expr.args]
    else:
        return expr
    return reduce(_distribute, parts) if any(part.is_Add for part in parts) else expr


def _distribute(left: Expr, right: Expr) -> Expr:
    limits.tick()
    lefts, rights = Add.make_args(left), Add.make_args(right)
    _check_size(len(lefts) * len(rights), [MOST_TERMS])
    return Add(*(a * b for a in lefts for b in rights))


def factors(expr: Expr) -> tuple[Rational, Powers]:
    """A rational number and irreducible factors with their powers, negative in the denominator.

    A product is factored part by part, so a high power is never multiplied out. A sum too large to factor stays whole.
    """
    constant, found = S.One, Counter[Expr]()
    for part in Mul.make_args(expr):
        base, times = (part.base, part.exp.p) if part.is_Pow and part.exp.is_Integer else (part, 1)
        number, powers = (base, []) if base.is_Rational else _factor_sum(base) if base.is_Add else (S.One, [(base, 1)])
        if (number == 0 and times < 0) or (abs(number) != 1 and abs(times) > limits.SIZES["degree"]):
            number, powers = S.One, [(base, 1)]
        constant *= number**times
        for factor, power in powers:
            found[factor] += power * times
    return constant, _nonzero(found.items()) if constant else []


@lru_cache(maxsize=4096)
def _factor_sum(expr: Expr) -> tuple[Rational, Powers]:
    try:
        ring = Ring([expr])
        top, bottom = ring.fraction(expr)
    except (TooLarge, ZeroDivisionError):
        return S.One, [(expr, 1)]
    if max(len(top), len(bottom)) > MOST_FACTORED or max(top.total_degree(), bottom.total_degree()) > HIGHEST_FACTORED:
        return S.One, [(expr, 1)]
    (above, tops), (below, bottoms) = top.factor(), bottom.factor()
    powers = [*tops, *((factor, -times) for factor, times in bottoms)]
    return _rational(above / below), [(ring.expr(factor), int(times)) for factor, times in powers]


def coefficients(expr: Expr, t: Symbol) -> list[Expr] | None:
    """The coefficients of a polynomial in t, the constant first; None for anything else."""
    linear = _linear(expr, t)
    if linear is not None:
        return linear if linear[1] != 0 and not is_zero(linear[1]) else linear[:1]
    held: dict[Expr, Expr] = {}
    skeleton = _hold_constants(expr, t, held)
    try:
        ring = Ring([skeleton], small=limits.SIZES["degree"])
        if t not in ring.atoms or any(atom != t and t in atom.free_symbols for atom in ring.atoms):
            return None
        top, bottom = ring.fraction(skeleton)
    except ZeroDivisionError:
        return None
    at = ring.atoms.index(t)
    if bottom.degrees()[at]:
        return None
    collected, below = ring.collect(top, {t}), ring.expr(bottom)
    back = {name: value for value, name in held.items()}
    found = [
        (ring.expr(collected[t**k]) / below).xreplace(back) if t**k in collected else S.Zero
        for k in range(max(top.degrees()[at], 0) + 1)
    ]
    while len(found) > 1 and is_zero(found[-1]):
        found.pop()
    return found


def _linear(expr: Expr, t: Symbol) -> list[Expr] | None:
    """[a, b] where the expression is plainly a + b t."""
    if expr == t:
        return [S.Zero, S.One]
    if t not in expr.free_symbols:
        return [expr, S.Zero]
    if expr.is_Add:
        lines = [_linear(term, t) for term in expr.args]
        return None if None in lines else [Add(*column) for column in zip(*filter(None, lines), strict=True)]
    if expr.is_Mul:
        varying = [part for part in expr.args if t in part.free_symbols]
        if len(varying) == 1 and (line := _linear(varying[0], t)):
            scale = Mul(*(part for part in expr.args if part is not varying[0]))
            return [scale * coefficient if coefficient != 0 else S.Zero for coefficient in line]
    return None


def _hold_constants(expr: Expr, t: Symbol, held: dict[Expr, Expr]) -> Expr:
    """The expression with a name for each high power that is free of t, so that it is not multiplied out."""
    if expr.is_Pow and expr.exp.is_Integer and abs(expr.exp.p) > SMALL and t not in expr.free_symbols:
        return held.setdefault(expr, Symbol(f"#{len(held)}"))
    if expr.is_Add or expr.is_Mul or (expr.is_Pow and expr.exp.is_Integer):
        parts = tuple(_hold_constants(part, t, held) for part in expr.args)
        return expr if parts == expr.args else expr.func(*parts)
    return expr


def over_rationals(expr: Expr, t: Symbol) -> Polynomial:
    """The expression as FLINT's polynomial in one variable, or None unless its coefficients are rational."""
    found = coefficients(expr, t)
    return fmpq_poly([fmpq(c.p, c.q) for c in found]) if found and all(c.is_Rational for c in found) else None


def in_powers(polynomial: fmpq_poly, t: Symbol) -> Expr:
    return Add(*(_rational(c) * t**k for k, c in enumerate(polynomial.coeffs())))


def is_zero(expr: Expr) -> bool:
    """Whether the expression is proved identically zero, as a rational function of its atoms."""
    if expr.is_Atom:
        return bool(expr == 0)
    try:
        ring = Ring([expr])
        if ring.fraction(expr)[0].is_zero():
            return True
        held = any(atom.is_Pow and atom.exp.is_Integer and atom.exp.p <= HIGHEST_FACTORED for atom in ring.atoms)
        return held and Ring([expr], small=HIGHEST_FACTORED).fraction(expr)[0].is_zero()
    except (TooLarge, ZeroDivisionError):
        return False
