"""Sums and order statistics of alike elements, from one element's law."""

from __future__ import annotations

from collections.abc import Sequence
from functools import partial, reduce
from itertools import accumulate, pairwise, product
from operator import mul

from sympy import Dummy, Expr, Mul, S, Sum, Symbol, floor

from symbayes import limits
from symbayes.algebra.cases import narrow, split
from symbayes.algebra.forms.tidy import tidy
from symbayes.algebra.functions import binomial, factorial
from symbayes.algebra.operators import total
from symbayes.algebra.relation import Piece, compare, inside
from symbayes.algebra.signs.known import Known
from symbayes.algebra.values import Interval, Range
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


@plate_rule("sum")
def uniform_sum(rest: Rest, law: Law, scope: ModelScope) -> Law:
    """n uniforms on (0, 1) have a sum with density Σ (-1)^j C(n, j) (u - j)^(n - 1)/(n - 1)!, for j from 0 to u.

    Two terms are left to a convolution, which shows more.
    """
    n = rest.size(scope)
    if (
        not isinstance(law, Named)
        or law.family.name != "Uniform"
        or not scope.known.holds(compare(n, ">=", 1))
        or n in (1, 2)
    ):
        raise DoesNotApply
    (a, b), t, j = law.parameters, Dummy("t", real=True), Dummy("j", real=True)
    u, scale = (t - n * a) / (b - a), factorial(n - 1) * (b - a)

    def term(j: Expr) -> Expr:
        return (-1) ** j * binomial(n, j) * (u - j) ** (n - 1) / scale

    if n.is_Integer:
        limits.within("cases", int(n))
        parts = [(S(k), S(k + 1), total) for k, total in enumerate(accumulate(map(term, Range(S.Zero, n - 1))))]
    else:
        parts = [(S.Zero, S.One, term(S.Zero)), (S.One, n, Sum(term(j), (j, 0, floor(u))))]
    spans = [Interval(n * a + low * (b - a), n * a + high * (b - a), low != 0) for low, high, _ in parts]
    pieces = [Piece(weight, inside(t, span)) for span, (_, _, weight) in zip(spans, parts, strict=True)]
    return Density({t: Interval(n * a, n * b)}, pieces)


@plate_rule("max", "min", "median", several=True)
def order_statistics(rest: Rest, law: Law, scope: ModelScope) -> Law:
    """So many elements lie below each order statistic, one at it, and the rest above."""
    size, kinds = rest.size(scope), [reduction.kind for reduction in rest.reductions]
    ranks = [{"min": S.One, "max": size, "median": (size + 1) / 2}[kind] for kind in kinds]
    is_plain = isinstance(law, Named | Density) and not law.size and all(map(scope.known.is_integer, ranks))
    if not is_plain or len(set(kinds)) < len(kinds) or (law.discrete and kinds not in (["max"], ["min"])):
        raise DoesNotApply
    assert isinstance(law, Named | Density)
    points = [Dummy(name, real=True) for name, _ in zip("tuv", kinds, strict=False)]
    supports = dict.fromkeys(points, law.support)
    if scope.decide(compare(size, "<", 1)):
        if not rest.singles:
            raise DoesNotApply
        ends = tuple(law.support.low if kind == "max" else law.support.high for kind in kinds)  # these never win
        return Finite({ends if len(ends) > 1 else ends[0]: S.One})
    if len(kinds) > 1 and scope.decide(compare(size, "=", 1)):
        same = Piece(S.One, tuple(compare(t, "=", points[0]) for t in points[1:]), order=1 - len(points))
        return Density(supports, [piece * same for piece in law.pieces(points[0])])
    ranked = [
        (points[at], ranks[at]) for kind in ("min", "median", "max") for at in range(len(kinds)) if kinds[at] == kind
    ]
    ascending = tuple(compare(a, "<", b) for (a, _), (b, _) in pairwise(ranked))
    parts = []
    for heights in product(*(law.pieces(t) for t in points)):
        height = reduce(mul, heights, Piece(S.One, ascending))
        work = partial(_ranked_density, law, ranked, size, height.weight, scope)
        cases = split(work, narrow(scope.known, height.region), lambda expr: expr.has(*points))
        parts += [Piece(weight, height.region + case) for case, weight in cases]
    return Density(supports, parts)


def _ranked_density(
    law: Law, ranked: Sequence[tuple[Symbol, Expr]], size: Expr, height: Expr, scope: ModelScope, known: Known
) -> Expr:
    """The joint density of the elements with these ranks. `height` is the product of one element's density at each."""
    u = Dummy("u", real=True)

    def below(t: Expr) -> Expr:
        limit = Piece(S.One, (compare(u, "<=", t),), counted=frozenset([u] if law.discrete else []))
        return tidy(total([piece * limit for piece in law.pieces(u)], [u], scope.knowing(known)), known)

    if law.discrete:
        ((t, rank),) = ranked
        low, high = below(t - 1), below(t)
        return high**size - low**size if rank == size else (1 - low) ** size - (1 - high) ** size
    levels = [(S.Zero, S.Zero), *((below(t), rank) for t, rank in ranked), (S.One, size + 1)]
    gaps = [(tidy(high - low, known), last - first - 1) for (low, first), (high, last) in pairwise(levels)]
    return tidy(factorial(size) * height * Mul(*(mass**many / factorial(many) for mass, many in gaps)), known)
