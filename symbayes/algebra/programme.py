"""Exact linear programmes over unknown non-negative weights.

Probabilities are ratios of weights, so every equation is homogeneous and the solutions form a cone. The origin is
always feasible, and the bounds of a ratio need one phase of the simplex method.
"""

from __future__ import annotations

from collections.abc import Iterable, Mapping, Sequence
from functools import cmp_to_key
from math import lcm
from typing import Any, TypeAlias

from flint import fmpq_mpoly_ctx, fmpz_mpoly_ctx, fmpz_mpoly_vec
from sympy import QQ, Add, Expr, S, Symbol, construct_domain
from sympy.polys.polyerrors import CoercionFailed

from symbayes import limits
from symbayes.algebra.numbers.balls import constant_sign
from symbayes.errors import CannotDerive

Form: TypeAlias = Mapping[int, Expr]  # a linear form: the coefficient of each weight
Row: TypeAlias = dict[int, Any]  # the same, in the cone's field and without zeros

MOST_UNKNOWNS = 12
GROEBNER_LIMITS = (50, 60, 300)  # polynomials, terms in one, bits in a coefficient: FLINT cannot be interrupted


class Cone:
    """The non-negative weights at which some linear forms are zero. Symbols stand for values in general position."""

    def __init__(self) -> None:
        self.is_constant = True
        self._field = QQ
        self._basic: dict[int, Row] = {}  # each of these weights in terms of the free ones

    def copy(self) -> Cone:
        other = Cone()
        other.is_constant, other._field = self.is_constant, self._field
        other._basic = {weight: dict(row) for weight, row in self._basic.items()}
        return other

    def require(self, form: Form) -> None:
        """Keep only the weights at which this form is zero."""
        [row] = self._reduced(form)
        if row:
            _pivot(self._basic, row, max(row))

    def ratio(self, top: Form, bottom: Form) -> Expr | None:
        """top/bottom, if the equations alone fix it."""
        above, below = self._reduced(top, bottom)
        if not below or (above and above.keys() != below.keys()):
            return None
        ratios = (above[weight] / below[weight] for weight in above)
        first = next(ratios, self._field.zero)
        return None if any(ratio - first for ratio in ratios) else self._field.to_sympy(first)

    def allows(self, form: Form) -> bool:
        """Whether this non-negative form can be positive. With symbols, whether the equations leave it non-zero."""
        [row] = self._reduced(form)
        return bool(row) and (not self.is_constant or bool(self._largest(row, row)))

    def bounds(self, top: Form, bottom: Form) -> tuple[Expr, Expr] | None:
        """The least and the greatest top/bottom, where 0 <= top <= bottom; None with symbols."""
        above, below = self._reduced(top, bottom)
        if not self.is_constant:
            return None
        rest = dict(below)
        _add(rest, above, -self._field.one)
        low, high = self._field.one - self._largest(rest, below), self._largest(above, below)
        return self._field.to_sympy(low), self._field.to_sympy(high)

    def eliminant(
        self, top: Form, bottom: Form, products: Iterable[Sequence[Form]], total: Form, unknown: Symbol
    ) -> Expr | None:
        """A polynomial that is zero at top/bottom when total = 1 and ab = cd for each of the products, if found."""
        forms = [top, bottom, total, *(form for four in products for form in four)]
        rows = self._reduced(*forms)
        free = sorted({weight for row in rows for weight in row})
        if self._field != QQ or len(free) > MOST_UNKNOWNS:
            return None
        rationals, integers = (kind.get(("x", len(free) + 1), "lex") for kind in (fmpq_mpoly_ctx, fmpz_mpoly_ctx))
        *weights, ratio = rationals.gens()
        named, zero = dict(zip(free, weights, strict=True)), rationals.constant(0)
        above, below, whole, *rest = (sum((value * named[w] for w, value in row.items()), zero) for row in rows)
        equations = [above - ratio * below, whole - 1]
        equations += [a * b - c * d for a, b, c, d in zip(*[iter(rest)] * 4, strict=True)]
        cleared = [equation * lcm(*(int(c.q) for c in equation.coeffs())) for equation in equations if equation]
        ideal = [integers.from_dict({powers: c.p for powers, c in equation.terms()}) for equation in cleared]
        basis, _ = fmpz_mpoly_vec(ideal, integers).buchberger_naive(limits=GROEBNER_LIMITS)
        alone = [poly for poly in basis if poly and not any(poly.degrees()[:-1])]
        if not alone:
            return None
        lowest = min(alone, key=lambda poly: poly.total_degree())
        return Add(*(int(c) * unknown ** int(powers[-1]) for powers, c in lowest.terms()))

    def _reduced(self, *forms: Form) -> list[Row]:
        """The forms in terms of the free weights."""
        limits.tick()
        elements = self._elements(list({value for form in forms for value in form.values()}))
        rows: list[Row] = [{} for _ in forms]
        for row, form in zip(rows, forms, strict=True):
            for weight, value in form.items():
                _add(row, self._basic.get(weight, {weight: self._field.one}), elements[value])
        return rows

    def _elements(self, values: list[Expr]) -> dict[Expr, Any]:
        """These values in the field, which is widened if it lacks one."""
        self.is_constant &= all(value.is_Rational or not value.free_symbols for value in values)
        try:
            return {value: self._field.from_sympy(value) for value in values}
        except (CoercionFailed, ValueError):
            held = [(row, weight) for row in self._basic.values() for weight in row]
            entries = [self._field.to_sympy(row[weight]) for row, weight in held]
            self._field, elements = construct_domain(entries + values, field=True, extension=True)
            for (row, weight), element in zip(held, elements, strict=False):
                row[weight] = element
            return dict(zip(values, elements[len(held) :], strict=True))

    def _largest(self, objective: Row, bounded: Row) -> Any:
        """The maximum of the objective where bounded <= 1, by the simplex method.

        Column -1 is the constant, and those below it are ever smaller perturbations that keep the method from cycling.
        """
        zero, one = self._field.zero, self._field.one
        size: Any = (lambda value: value) if self._field == QQ else cmp_to_key(self._compare)
        slack = 1 + max([*self._basic, *bounded, *objective, *(w for row in self._basic.values() for w in row)])
        rows = {weight: {**row, -2 - at: one} for at, (weight, row) in enumerate(self._basic.items()) if row}
        rows[slack] = {-1: one, **{weight: -value for weight, value in bounded.items()}}
        gain = rows[slack + 1] = dict(objective)
        while rising := [weight for weight in gain if weight >= 0 and size(gain[weight]) > size(zero)]:
            limits.tick()
            entering = max(rising, key=lambda weight: size(gain[weight]))
            tight = [weight for weight, row in rows.items() if size(row.get(entering, zero)) < size(zero)]
            column = -1
            while len(tight) > 1:
                room = [rows[weight].get(column, zero) / -rows[weight][entering] for weight in tight]
                least = min(room, key=size)
                tight, column = [w for w, own in zip(tight, room, strict=True) if not own - least], column - 1
            _pivot(rows, {**rows.pop(tight[0]), tight[0]: -one}, entering)
        return gain.get(-1, zero)

    def _compare(self, left: Any, right: Any) -> int:
        sign = constant_sign(self._field.to_sympy(left - right)) if left - right else S.Zero
        if sign is None:
            raise CannotDerive("facts.too-close")
        return int(sign)


def _add(row: Row, other: Row, times: Any) -> None:
    for weight, value in other.items():
        if total := (row[weight] + value * times if weight in row else value * times):
            row[weight] = total
        else:
            row.pop(weight, None)


def _pivot(basic: dict[int, Row], equation: Row, weight: int) -> None:
    """Solve `equation = 0` for this weight, and put that into the other rows."""
    scale = -equation.pop(weight)
    solved = {other: value / scale for other, value in equation.items()}
    for row in basic.values():
        if weight in row:
            _add(row, solved, row.pop(weight))
    basic[weight] = solved
