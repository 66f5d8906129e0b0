"""A comparison with zero, and regions made of such comparisons."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass, field

from sympy import Expr, S, Symbol

from symbayes.algebra.values import Value


@dataclass(frozen=True)
class Relation:
    """`expr op 0`, where op is one of `>`, `>=`, `=` and `!=`.

    An equation is never rescaled: as evidence on a continuous expression, its scale is the density's.
    """

    expr: Expr
    op: str

    def __invert__(self) -> Relation:
        opposite = {">": ">=", ">=": ">", "=": "!=", "!=": "="}[self.op]
        return Relation(-self.expr if ">" in self.op else self.expr, opposite)

    def at(self, values: Mapping[Symbol, Expr]) -> Relation:
        return Relation(self.expr.xreplace(values), self.op)


Region = tuple[Relation, ...]  # all of them hold


def compare(left: Expr | int, op: str, right: Expr | int) -> Relation:
    if "<" in op:
        left, op, right = right, op.replace("<", ">"), left
    return Relation(S.Zero + left - right, op)


@dataclass(frozen=True)
class Condition:
    """A condition as an answer: any one of the regions holds. It is written as bounds on `subject`, if given."""

    regions: tuple[Region, ...]
    subject: Symbol | None = None


@dataclass(frozen=True)
class Piece:
    """A weight on a region. Finite variables sit at a `point`; of the others, some are `counted`, not integrated."""

    weight: Expr
    region: Region = ()
    point: Mapping[Symbol, Value] = field(default_factory=dict)
    counted: frozenset[Symbol] = frozenset()

    def __mul__(self, other: Piece) -> Piece:
        region = tuple(dict.fromkeys(self.region + other.region))
        return Piece(self.weight * other.weight, region, {**self.point, **other.point}, self.counted | other.counted)
