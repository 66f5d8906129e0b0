"""Sums and order statistics of alike elements, from one element's law."""

from __future__ import annotations

from collections.abc import Sequence
from itertools import product

from sympy import Dummy, Expr, S

from symbayes.algebra.cases import narrow, split
from symbayes.algebra.forms.tidy import tidy
from symbayes.algebra.functions import factorial
from symbayes.algebra.operators import total
from symbayes.algebra.relation import Piece, compare
from symbayes.families.density import Density
from symbayes.families.family import Named
from symbayes.families.law import Finite, Law
from symbayes.measure.plate_rule import DoesNotApply, plate_rule
from symbayes.measure.plates import Rest
from symbayes.model.scope import ModelScope


@plate_rule("sum")
def closed_sum(rest: Rest, law: Law, scope: ModelScope) -> Law:
    """Some families are closed under independent sums."""
    if not isinstance(law, Named) or "total" not in law.family.terms:
        raise DoesNotApply
    size = rest.size(scope)
    if scope.decide(compare(size, "=", 0)):
        return Finite({S.Zero: S.One})
    return scope.binding({**law.scope.values, "m": size}).value(law.family.terms["total"])


@plate_rule("max", "min", "median", several=True)
def order_statistics(rest: Rest, law: Law, scope: ModelScope) -> Law:
    """With F the distribution function, so many elements lie below each order statistic, one at it, and the rest above."""
    size, kinds = rest.size(scope), [reduction.kind for reduction in rest.reductions]
    ranks = [{"min": S.One, "max": size, "median": (size + 1) / 2}[kind] for kind in kinds]
    if (
        law.size
        or isinstance(law, Finite)
        or len(set(ranks)) < len(ranks)
        or not all(map(scope.known.is_integer, ranks))
    ):
        raise DoesNotApply
    if law.discrete and kinds not in (["max"], ["min"]):
        raise DoesNotApply
    if len(kinds) > 1 and not scope.decide(compare(size, ">=", len(kinds))):
        raise DoesNotApply
    points, u = [Dummy("t", real=True) for _ in kinds], Dummy("u", real=True)
    order = sorted(range(len(kinds)), key=lambda at: ["min", "median", "max"].index(kinds[at]))
    ascending = tuple(compare(points[a], "<", points[b]) for a, b in zip(order, order[1:], strict=False))
    counted = frozenset([u] if law.discrete else [])

    def density(inner: ModelScope, heights: Sequence[Piece]) -> Expr:
        def below(t: Expr) -> Expr:
            return tidy(
                total([p * Piece(S.One, (compare(u, "<=", t),), counted=counted) for p in law.pieces(u)], [u], inner),
                inner.known,
            )

        if law.discrete:
            ends = [below(points[0] - 1), below(points[0])]
            return (
                ends[1] ** size - ends[0] ** size if kinds == ["max"] else (1 - ends[0]) ** size - (1 - ends[1]) ** size
            )
        levels, places = (
            [S.Zero, *(below(points[at]) for at in order), S.One],
            [S.Zero, *(ranks[at] for at in order), size + 1],
        )
        weight = factorial(size)
        for at in range(len(levels) - 1):
            gap = places[at + 1] - places[at] - 1
            weight *= tidy(levels[at + 1] - levels[at], inner.known) ** gap / factorial(gap)
        for height in heights:
            weight *= height.weight
        return tidy(weight, inner.known)

    parts = []
    for heights in product(*(law.pieces(t) for t in points)):
        region = (*(relation for height in heights for relation in height.region), *ascending)
        cases = split(
            lambda known: density(scope.knowing(known), heights),
            narrow(scope.known, region),
            lambda expr: expr.has(*points),
        )
        parts += [Piece(weight, region + case) for case, weight in cases]
    return Density(dict.fromkeys(points, law.support), parts)
