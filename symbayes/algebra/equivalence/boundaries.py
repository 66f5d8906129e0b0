"""Points that the sampled ones would miss: across the boundaries of formulas, and beyond the numbers in them."""

from __future__ import annotations

from collections import Counter
from collections.abc import Collection, Iterator, Sequence
from fractions import Fraction
from typing import TYPE_CHECKING

from sympy import Rational, nextprime

from symbayes import limits
from symbayes.algebra.equivalence.corners import corners, heights, nearby, sides
from symbayes.algebra.equivalence.paths import lines, mixtures
from symbayes.algebra.values import Value
from symbayes.notation.term import Call, Name, Number, Op, Term, names, walk

if TYPE_CHECKING:
    from symbayes.algebra.equivalence.domain import Domain, Point

FARTHEST = 301  # of a whole number, which may be the length of a sum
LONG = 100  # items, enough to tell one proportion from another
MOST_STARTS = 8
MOST_TRADES = 6
IN_A_CELL = 3  # points, of those that are on the same side of every corner
NUDGE = Rational(1, 10**40)


def across(domain: Domain, terms: Sequence[Term], exactly: bool) -> Iterator[Point]:
    """Points on both sides of every place where these terms change their formula, and `exactly` on it.

    A point in a new cell is a new start, so `x̄ > 100 and n > 30` is reached in two moves.
    """
    if not (found := corners(terms)):
        return
    labelled = sorted(domain.choices.keys() & set(names(*found)) - domain.lengths.keys())
    starts = domain.points[: 1 if len(domain.names) == 1 else 3]
    starts += _with_long_lists(domain, found, _far(terms))
    cells = {_cell(domain, found, start) for start in starts}
    met, tried = Counter[object](), list(domain.points)
    sought: set[object] = set()  # most cells outside the domain cannot be reached at all, so each is tried once
    for start in starts:
        for name, point in _neighbours(domain, found, start, exactly):
            if point in tried:
                continue
            tried.append(point)
            cell = _cell(domain, found, point)
            place = (cell, *(point[each] for each in labelled))
            if met[place] >= IN_A_CELL:
                continue
            if domain.admits(point):
                met[place] += 1
            elif cell in cells or (cell, name) in sought:
                continue
            else:
                sought.add((cell, name))
                if (mended := reach(domain, point, keeping=[name])) is None:
                    continue
                point, cell = mended, _cell(domain, found, mended)
            yield point
            if cell not in cells and len(starts) < MOST_STARTS:
                starts.append(point)
            cells.add(cell)


def reach(domain: Domain, point: Point, goals: Sequence[Term] = (), keeping: Collection[str] = ()) -> Point | None:
    """A point of the domain at which the goals hold too, found by moves from this one that each leave fewer unmet."""
    if not (unmet := domain.unmet(point, goals)):
        return point
    if any(domain.names.intersection(names(test)).issubset(keeping) for test in unmet):
        return None
    best, fewest = point, len(unmet)
    trades: list[tuple[str, Point]] = []
    for name, other in _neighbours(domain, corners(unmet), point, exactly=True, keeping=keeping):
        if not (failed := domain.unmet(other, goals)):
            return other
        if len(failed) < fewest:
            best, fewest = other, len(failed)
        elif len(failed) == len(unmet) and failed != unmet:
            trades.append((name, other))
    if best is not point:
        return reach(domain, best, goals, keeping)
    # With p + q = 1, a move of p meets one condition and breaks another, which q must then mend.
    mended = (reach(domain, other, goals, [name]) for name, other in trades[:MOST_TRADES] if not keeping)
    return next((each for each in mended if each is not None), None)


def far_out(domain: Domain, terms: Sequence[Term]) -> Iterator[Point]:
    """Points past every number in these terms, at fractions that none of those numbers can clear."""
    far, prime = _far(terms), 17
    while any(value and value.numerator * value.denominator % prime == 0 for value in _numbers(terms)):
        prime = nextprime(prime)
    for start in domain.points[:1]:
        for name in sorted(domain.names - domain.choices.keys()):
            is_whole = domain.is_whole(name)
            end = Rational(min(far, FARTHEST)) if is_whole else far + Rational(1, prime)
            line = next(lines(start[name], is_whole))
            values = [line.at(end), line.at(-end), *([] if is_whole else [_shifted(start[name], Rational(1, prime))])]
            yield from filter(domain.admits, (domain.moved(start, name, value) for value in values))


def is_on_boundary(domain: Domain, terms: Sequence[Term], point: Point) -> bool:
    """Whether these terms change their formula just here, so that the least move of a real value leaves the place."""

    def zeros(corner: Term, at: Point) -> int:
        return sides(corner, domain.scope.binding(at))[1]

    def is_left(corner: Term, name: str) -> bool:
        value = point[name]
        moves = [[_shifted(value, step) for step in (NUDGE, -NUDGE)]]
        if isinstance(value, list):  # a shift leaves the spread as it is
            moves.append([[item + step * at for at, item in enumerate(value)] for step in (NUDGE, -NUDGE)])
        here = zeros(corner, point)
        return any(all(zeros(corner, point | {name: moved}) < here for moved in pair) for pair in moves)

    real = {name for name in domain.names - domain.choices.keys() if not domain.is_whole(name)}
    touched = (corner for corner in corners(terms) if zeros(corner, point))
    return any(is_left(corner, name) for corner in touched for name in real.intersection(names(corner)))


def _shifted(value: Value, step: Rational) -> Value:
    return [item + step for item in value] if isinstance(value, list) else value + step


def _neighbours(
    domain: Domain, found: Sequence[Term], start: Point, exactly: bool, keeping: Collection[str] = ()
) -> Iterator[tuple[str, Point]]:
    """Each name that these corners mention, with the points that moving it alone across them gives."""
    local = [nearby(corner, domain.scope.binding(start)) for corner in found]
    for name in sorted(domain.names.intersection(names(*found)).difference(keeping)):
        for value in _values(domain, found, local, start, name, exactly):
            limits.tick()
            yield name, domain.moved(start, name, value)


def _values(
    domain: Domain, found: Sequence[Term], local: Sequence[Term], start: Point, name: str, exactly: bool
) -> Iterator[Value]:
    if name in domain.choices and name in domain.lengths:
        yield from mixtures(domain.choices[name], len(start[name]), lambda v: _cell(domain, found, start | {name: v}))
    elif name in domain.choices:
        yield from domain.choices[name][:FARTHEST]
    else:
        own = [corner for corner in local if name in names(corner)]
        for line in lines(start[name], domain.is_whole(name), _indices(found, name, domain, start)):
            scope = domain.scope.binding(start | {name: line.value})
            yield from line.stops([height for corner in own for height in heights(corner, scope)], exactly)


def _indices(found: Sequence[Term], name: str, domain: Domain, point: Point) -> list[int]:
    """The places, from 0, of the items of a list that these corners single out."""
    items = (part for corner in found for part in walk(corner) if isinstance(part, Op) and part.head == "index")
    places = (item.args[1] for item in items if item.args[0] == Name(name))
    values = (value for place in places for value in heights(place, domain.scope.binding(point)))
    return [int(value) - 1 for value in values if value.is_Integer and value > 0]


def _cell(domain: Domain, found: Sequence[Term], point: Point) -> tuple[object, ...]:
    """Which side of each corner a point is on. Along a list, only whether any item is on a side matters."""
    scope = domain.scope.binding(point)
    return tuple(tuple(map(bool, sides(corner, scope))) for corner in found)


def _with_long_lists(domain: Domain, found: Sequence[Term], far: int) -> list[Point]:
    """A count or a total of bounded items passes a large number only in a long list."""
    parts = (part for corner in found for part in walk(corner))
    totalled = names(*(part for part in parts if isinstance(part, Call) and part.name in ("sum", "count")))
    lists = domain.lengths.keys() & {*totalled, *(domain.choices.keys() & set(names(*found)))}
    length = Rational(min(max(far, LONG) if lists & domain.choices.keys() else far, FARTHEST))
    sizes = sorted(domain.names.intersection(names(*(domain.lengths[name] for name in lists))))
    longer = (
        reach(domain, domain.moved(at, size, length), keeping=[size]) for at in domain.points[:1] for size in sizes
    )
    return [point for point in longer if point is not None]


def _numbers(terms: Sequence[Term]) -> list[Fraction]:
    return [part.value for term in terms for part in walk(term) if isinstance(part, Number)]


def _far(terms: Sequence[Term]) -> int:
    return 2 * int(max(_numbers(terms), default=0)) + 11
