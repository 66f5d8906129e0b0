"""A sum of pieces in one variable as points to plot, and the stretch of the axis that is worth showing."""

from bisect import bisect
from collections.abc import Iterable, Sequence
from functools import cached_property
from itertools import accumulate, pairwise
from math import ceil, exp, floor, inf, isnan

from sympy import Expr, Rational, Symbol

from symbayes import limits
from symbayes.algebra.numbers.balls import ball
from symbayes.algebra.relation import TESTS, Piece, Region, Relation, whole_value
from symbayes.errors import BadInput
from symbayes.figure import Point, Span
from symbayes.notation.term import Name

BITS, STEPS = 128, 160
FAR = 1e12  # what has not died away by here never does
PROBES = [0.0, *(sign * 10.0**power for power in range(-9, 14) for sign in (-1, 1))]


class HasSymbols(BadInput):
    def __init__(self, symbols: Iterable[Symbol]) -> None:
        super().__init__("figures.symbols", names=sorted(map(Name, {symbol.name for symbol in symbols}), key=str))


def real(value: Expr) -> float:
    return float(ball(value, BITS))


class Function:
    """Heights are kept as logarithms, since the likelihood of much data is smaller than any float."""

    def __init__(self, pieces: Sequence[Piece], t: Symbol, within: Region = ()) -> None:
        if others := set().union(*(piece.symbols for piece in pieces)) - {t}:
            raise HasSymbols(others)
        within = tuple(relation for relation in within if relation.expr.free_symbols == {t})
        self.t, self.pieces = t, [piece * Piece(Rational(1), within) for piece in pieces]
        self.table: dict[float, Expr] = {}
        for piece in pieces:
            if t in piece.point:
                self.table[real(piece.point[t])] = piece.weight
        relations = {relation for piece in self.pieces for relation in piece.region}
        self.whole = any(t in piece.counted for piece in pieces) or t in map(whole_value, relations)
        slopes = {relation.expr: relation.expr.diff(t) for relation in relations if whole_value(relation) is None}
        self.breaks = sorted(
            {
                real(-f.xreplace({t: Rational(0)}) / slope)
                for f, slope in slopes.items()
                if slope.is_number and slope != 0
            }
        )
        self.logs: dict[float, float] = {}

    @property
    def is_discrete(self) -> bool:
        return self.whole or bool(self.table)

    def log(self, x: float) -> float:
        """Minus infinity wherever there is nothing to draw: at a zero, at a pole, or outside the support."""
        if x not in self.logs:
            limits.tick()
            point = {self.t: Rational(x)}
            weights = [
                piece.weight for piece in self.pieces if not self.table and all(_holds(r, point) for r in piece.region)
            ]
            weights = [self.table[x]] if x in self.table else weights
            value = float(sum(ball(weight, BITS, point) for weight in weights).log()) if weights else -inf
            self.logs[x] = -inf if isnan(value) else value
        return self.logs[x]

    def near(self, xs: Iterable[float]) -> list[float]:
        """These places and both sides of each break, or for a discrete variable the values that they stand for."""
        if self.table:
            return sorted(self.table)
        if self.whole:
            return sorted({float(side(x)) for x in (*xs, *self.breaks) for side in (floor, ceil)})
        return sorted({*xs, *(x + side * (abs(x) or 1e-3) * 1e-9 for x in self.breaks for side in (-1, 1))})

    @cached_property
    def bulk(self) -> Span | None:
        """Where most of the area lies, found by halving whichever intervals may hold much of it."""
        xs = self.near([*PROBES, *(sum(pair) / 2 for pair in pairwise(self.breaks))])
        for _ in range(60):
            top = max(map(self.log, xs))
            if top == -inf:
                return None
            areas = [exp(max(self.log(a), self.log(b)) - top) * (b - a) for a, b in pairwise(xs)]
            much = sum(areas) / 30
            finer = self.near(
                [*xs, *((a + b) / 2 for (a, b), area in zip(pairwise(xs), areas, strict=True) if area > much)]
            )
            if len(finer) == len(xs) or len(finer) > 1000:
                break
            xs = finer
        support = [x for x in xs if self.log(x) > -inf]
        if (
            len(support) <= 30
            and self.is_discrete
            and support[-1] - support[0] < FAR
            and (self.table or support[-1] - support[0] < 30)
        ):
            return support[0], support[-1]
        totals = list(accumulate(areas))
        low, high = xs[bisect(totals, totals[-1] / 4)], xs[bisect(totals, totals[-1] * 3 / 4) + 1]
        if max(-low, high) > FAR / 1e3:  # a likelihood need not have a finite area
            tall = [x for x in xs if self.log(x) >= top - 1.2]
            low, high = tall[0], tall[-1]
        first, last, reach = support[0], support[-1], 2.1 * (high - low)
        if last - first < 3 * (high - low + 2 * reach):
            return first, last
        return (max(first, low - reach), min(last, high + reach)) if 0 < reach < FAR / 1e3 else None

    def points(self, span: Span, unit: float = 0.0, also: Iterable[float] = ()) -> list[Point]:
        """The heights across a span, as multiples of exp(unit)."""
        spans = [span, *filter(None, [self.bulk])]
        xs = self.near(
            [*also, *(low + (high - low) * step / STEPS for low, high in spans for step in range(STEPS + 1))]
        )
        return [(x, exp(min(self.log(x) - unit, 700))) for x in xs if span[0] <= x <= span[1]]

    def peak(self, span: Span) -> float:
        """The logarithm of the greatest height, but for a pole, which runs off the top of the plot."""
        low, high = max(span[0], (self.bulk or span)[0]), min(span[1], (self.bulk or span)[1])
        margin = 0 if self.is_discrete else (high - low) / 50
        xs = [x for x, _ in self.points((low, high))]
        inner, whole = (max((self.log(x) for x in xs if low + m <= x <= high - m), default=-inf) for m in (margin, 0))
        return whole if whole < inner + 1 else inner


def _holds(relation: Relation, point: dict[Symbol, Expr]) -> bool:
    return bool(TESTS[relation.op](ball(relation.expr, BITS, point).mid(), 0))


def window(functions: Sequence[Function], marks: Sequence[float] = ()) -> Span | None:
    """What shows all the curves and the marks. A curve far wider than another is left to run off the sides."""
    spans = [function.bulk for function in functions if function.bulk]
    narrowest = min((high - low for low, high in spans if high > low), default=0)
    ends = [end for span in spans if span[1] - span[0] <= 12 * narrowest for end in span]
    if not ends:
        return None
    margin = (max([*ends, *marks]) - min([*ends, *marks])) / 10
    ends += [
        x + side * margin for x in marks for side in (-1, 1) if any(f.log(x + side * margin) > -inf for f in functions)
    ]
    return min([*ends, *marks]), max([*ends, *marks])


def thinned(points: Sequence[Point], height: float) -> list[Point]:
    """The points that the line needs, cut off at the top of the plot."""
    points = [(x, min(y, height)) for x, y in points]
    kept, start = points[:1], 0
    for at in range(2, len(points)):
        (x0, y0), (x1, y1) = points[start], points[at]
        if any(
            abs((y - y0) * (x1 - x0) - (y1 - y0) * (x - x0)) > height / 1000 * (x1 - x0)
            for x, y in points[start + 1 : at]
        ):
            kept.append(points[start := at - 1])
    return kept + points[-1:]
