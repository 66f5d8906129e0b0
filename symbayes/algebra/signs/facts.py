"""Turning what is assumed into linear rows: factors of known sign are divided out, and outer functions undone."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from contextlib import suppress
from dataclasses import dataclass, field, replace
from typing import TYPE_CHECKING

from sympy import Expr, Mod, Mul, S

from symbayes.algebra.polynomials import TooLarge, expand, factors
from symbayes.algebra.signs import atoms, inverses, signset
from symbayes.algebra.signs.linear import Row, linear, rational
from symbayes.algebra.signs.signset import ANY, NEGATIVE, NONNEGATIVE, NONZERO, POSITIVE, ZERO, Claim, Signs

if TYPE_CHECKING:
    from symbayes.algebra.signs.prover import Prover

DEEPEST = 4


@dataclass(frozen=True)
class Facts:
    rows: dict[Expr, tuple[Row, ...]] = field(default_factory=dict)  # under each of their atoms; S.One if none
    nonzero: tuple[Expr, ...] = ()
    integers: tuple[Expr, ...] = ()
    waiting: tuple[Claim, ...] = ()  # claims that may say more once more is known

    def plus(self, claims: Iterable[Claim]) -> Facts:
        rows, nonzero = dict(self.rows), self.nonzero
        for expr, signs in claims:
            if signs == NONZERO and expr not in nonzero:
                nonzero += (expr,)
            for row in rows_of(expr, signs):
                for atom in atoms_in([row]) or [S.One]:
                    if row not in rows.get(atom, ()):
                        rows[atom] = (*rows.get(atom, ()), row)
        return replace(self, rows=rows, nonzero=nonzero)

    def touching(self, start: Iterable[Expr]) -> list[Row]:
        """The rows that a chain of shared atoms links to these."""
        reached = list(start)
        seen, found = set(reached), dict[int, Row]()
        for atom in reached:
            for row in self.rows.get(atom, ()):
                if id(row) not in found:
                    found[id(row)] = row
                    reached += (new := [other for other in atoms_in([row]) if other not in seen])
                    seen.update(new)
        return list(found.values())


def atoms_in(rows: Iterable[Row]) -> list[Expr]:
    return list(dict.fromkeys(atom for row in rows for term in row.terms for atom in atoms.atoms_of(term)))


def rows_of(expr: Expr, signs: Signs) -> list[Row]:
    if signs & NONZERO == NONZERO:
        return []
    row = linear(expr, strict=not signs & ZERO)
    return [row] * (not signs & NEGATIVE) + ([] if signs & POSITIVE else [row.times(-1)])


def is_infinite(expr: Expr) -> bool:
    """Whether an infinite or undefined number is in it, other than as the end of a sum or an integral."""
    if expr.is_Atom:
        return expr in (S.Infinity, S.NegativeInfinity, S.ComplexInfinity, S.NaN, S.ImaginaryUnit)
    return any(is_infinite(part) for part in expr.args if isinstance(part, Expr))


def learn(prover: Prover, claims: Iterable[Claim], integers: Iterable[Expr]) -> Prover:
    """A prover that knows these too. Linear claims go first, since they give the signs that the others need."""
    claims, integers, facts = list(claims), tuple(integers), prover.facts
    easy = [(expr, signs) for expr, signs in claims if signs != NONZERO and linear(expr).is_plain]
    again: list[Claim] = []
    if facts.waiting:
        symbols = set().union(*(expr.free_symbols for expr in (*integers, *(expr for expr, _ in claims))))
        again = [claim for claim in facts.waiting if claim[0].free_symbols & symbols]
    waiting = tuple(claim for claim in facts.waiting if claim not in again)
    prover = prover.knowing(replace(facts.plus(easy), integers=facts.integers + integers, waiting=waiting))
    for expr, signs in [claim for claim in claims if claim not in easy] + again:
        if not is_infinite(expr):
            with suppress(TooLarge, ZeroDivisionError):  # a fact that is not learnt only proves less
                prover = _learn_product(prover, expr, signs, DEEPEST)
        elif not prover.signs(expr) & signs:
            prover = _with(prover, [(S.Zero, POSITIVE)])
    return prover


def _with(prover: Prover, claims: Iterable[Claim], waiting: Iterable[Claim] = ()) -> Prover:
    facts = prover.facts.plus(claims)
    return prover.knowing(replace(facts, waiting=tuple(dict.fromkeys([*facts.waiting, *waiting]))))


def _learn_product(prover: Prover, expr: Expr, signs: Signs, depth: int) -> Prover:
    if expr.is_number:
        return prover if prover.signs(expr) & signs else _with(prover, [(S.Zero, POSITIVE)])
    if all(term.is_Symbol or term.is_number for term in linear(expr).terms):
        return _learn_factor(prover, expr, signs, depth)
    number, parts = factors(expr)
    if len(parts) > 1 or any(times != 1 for _, times in parts):
        for factor, times in parts:
            if (times < 0 or not signs & ZERO) and prover.signs(factor) & ZERO:
                prover = _learn_factor(prover, factor, NONZERO, depth)
    settled, unsettled = [prover.signs(number)], []
    for factor, times in parts:
        found = signset.of_power(prover.signs(factor), times) if len(parts) > 1 else ANY
        if found in (POSITIVE, NEGATIVE):
            settled.append(found)
        else:
            unsettled.append((factor, times))
    left = signset.of_product([signs, *settled]) if number else ANY * bool(signs & ZERO)
    if len(unsettled) == 1:
        ((factor, times),) = unsettled
        possible = signset.members(NONZERO if times < 0 else ANY)
        allowed = signset.of_union(sign for sign in possible if signset.of_power(sign, times) & left)
        prover = _learn_factor(prover, factor, allowed, depth)
        return _with(prover, [(expr, signs), *_lemmas(prover, expr)])
    rest = cleared(unsettled)
    claims = [(expr, signs), (rest, left), *_lemmas(prover, rest), *_hull(prover, rest, left)]
    return _with(prover, claims, [(expr, signs)] if unsettled else [])


def cleared(powers: list[tuple[Expr, int]]) -> Expr:
    """A polynomial with the sign of this product of powers."""
    product = Mul(*(factor ** (2 - times % 2) for factor, times in powers))
    return expand(product) if len(powers) <= DEEPEST else product


def _learn_factor(prover: Prover, expr: Expr, signs: Signs, depth: int) -> Prover:
    if signs == NONZERO:
        signs &= prover.signs(expr)
    claims = [(expr, signs), *_lemmas(prover, expr), *_hull(prover, expr, signs)]
    # Which side of a corner or of a root applies may be told later.
    prover = _with(prover, claims, [(expr, signs)] if signs == NONZERO or _has_sides(expr) else [])
    if signs == ZERO:
        prover = prover.knowing(replace(prover.facts, integers=(*prover.facts.integers, *_quotients(expr))))
    if depth and signs != ANY and not linear(expr).is_plain:
        for simpler, outcomes in inverses.simpler(expr, prover):
            allowed = signset.of_union(sign for sign, outcome in outcomes.items() if outcome & signs)
            prover = _learn_product(prover, simpler, allowed, depth - 1) if allowed != ANY else prover
    return prover


def _has_sides(expr: Expr) -> bool:
    terms = linear(expr).terms
    return len(expr.free_symbols) == 1 and any(not term.is_Symbol and not term.is_number for term in terms)


def _lemmas(prover: Prover, expr: Expr) -> list[Claim]:
    return prover.lemmas(linear(expr))


def _hull(prover: Prover, expr: Expr, signs: Signs) -> Iterator[Claim]:
    """The bounds that a polynomial condition on one atom puts on it."""
    if found := prover.cells(expr):
        atom, cells = found
        kept = [span for span, there in cells if there & signs]
        if not kept:
            yield S.Zero, POSITIVE
            return
        for end, side in ((kept[0][0], 1), (kept[-1][1], -1)):
            if end:
                yield side * (atom - rational(end.value)), POSITIVE if end.strict else NONNEGATIVE


def _quotients(zero: Expr) -> Iterator[Expr]:
    """n mod 2 = 1 makes (n - 1)/2 an integer."""
    row = linear(zero)
    for term, coefficient in row.terms.items():
        if isinstance(term, Mod) and len(row.terms) == 1:
            yield (term.args[0] + rational(row.constant / coefficient)) / term.args[1]
