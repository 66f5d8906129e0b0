"""The sign oracle: what follows from the relations that are known.

It claims only what it proves. A claim about an expression holds wherever that expression is a real number, and one
about an `Element` holds of every element.
"""

from __future__ import annotations

from collections.abc import Iterable
from functools import cached_property

import sympy
from sympy import Expr, S, oo

from symbayes.algebra import linear, signset
from symbayes.algebra.cases import Undecided
from symbayes.algebra.linear import Row
from symbayes.algebra.polynomials import factors
from symbayes.algebra.relation import Region, Relation
from symbayes.algebra.signset import ALLOWED, ANY, NEGATIVE, NONNEGATIVE, POSITIVE, ZERO, Signs
from symbayes.algebra.values import Interval


class Known:
    def __init__(self, relations: Region = (), integers: frozenset[Expr] = frozenset()) -> None:
        self.relations, self.integers = relations, integers

    def given(self, *relations: Relation, integers: Iterable[Expr] = ()) -> Known:
        return Known(tuple(dict.fromkeys(self.relations + relations)), self.integers | frozenset(integers))

    def holds(self, relation: Relation) -> bool | None:
        if relation in self.relations or ~relation in self.relations:
            return relation in self.relations
        signs, allowed = self.signs(relation.expr), ALLOWED[relation.op]
        return True if not signs & ~allowed else None if signs & allowed else False

    def decide(self, relation: Relation) -> bool:
        if (answer := self.holds(relation)) is None:
            raise Undecided(relation)
        return answer

    def sign(self, expr: Expr) -> int | None:
        return {POSITIVE: 1, NEGATIVE: -1, ZERO: 0}.get(self.signs(expr))

    def is_integer(self, expr: Expr) -> bool:
        if expr.is_Add or expr.is_Mul:
            return all(map(self.is_integer, expr.args))
        return bool(expr.is_Integer) or expr in self.integers or isinstance(expr, sympy.floor | sympy.ceiling)

    def is_empty(self) -> bool:
        return linear.project(self._rows, self.is_integer) is None

    def bounds(self, expr: Expr) -> Interval:
        low, high = linear.span(linear.linear(expr), self._rows, self.is_integer) or (None, None)
        ends = linear.rational(low.value) if low else -oo, linear.rational(high.value) if high else oo
        return Interval(*ends, bool(low and not low.strict), bool(high and not high.strict))

    def essential(self, region: Region) -> Region:
        kept = list(dict.fromkeys(region))
        for relation in kept[::-1]:
            if self.given(*(other for other in kept if other != relation)).holds(relation):
                kept.remove(relation)
        return tuple(kept)

    @cached_property
    def _rows(self) -> list[Row]:
        rows = [linear.linear(r.expr, r.op == ">") for r in self.relations if r.op != "!=" and not r.expr.has(oo, -oo)]
        rows += [linear.linear(-r.expr) for r in self.relations if r.op == "="]
        return [linear.tightened(row, self.is_integer) for row in rows]

    def signs(self, expr: Expr, factored: bool = False) -> Signs:
        if expr.is_number:
            return (
                POSITIVE
                if expr.is_extended_positive
                else NEGATIVE
                if expr.is_extended_negative
                else ZERO
                if expr is S.Zero
                else ANY
            )
        signs = signset.of_span(linear.span(linear.linear(expr), self._rows, self.is_integer))
        if expr.is_Add:
            signs &= signset.of_sum(map(self.signs, expr.args))
            if not factored and not signset.is_settled(signs):
                number, parts = factors(expr)
                signs &= signset.of_product(
                    [self.signs(number), *(signset.of_power(self.signs(f, True), k) for f, k in parts)]
                )
        elif expr.is_Mul:
            signs &= signset.of_product(map(self.signs, expr.args))
        elif expr.is_Pow and expr.exp.is_Integer:
            signs &= signset.of_power(self.signs(expr.base), int(expr.exp))
        elif isinstance(expr, sympy.exp) or (expr.is_Pow and self.signs(expr.base) == POSITIVE):
            signs &= POSITIVE
        elif isinstance(expr, sympy.Abs):
            signs &= NONNEGATIVE
        return signs
