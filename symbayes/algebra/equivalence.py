"""Whether formulas agree: they are worked out exactly at points where all that is assumed holds."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import suppress
from functools import cache, cached_property
from itertools import combinations, islice, pairwise, product
from random import Random

import sympy
from sympy import Expr, Rational

from symbayes import limits
from symbayes.algebra.cases import Undecided, narrow
from symbayes.algebra.evaluate import Scope
from symbayes.algebra.forms.write import write, write_region
from symbayes.algebra.numbers.balls import approximate, ball
from symbayes.algebra.relation import Relation
from symbayes.algebra.signs.known import Known
from symbayes.algebra.signs.sample import sample
from symbayes.algebra.solving.roots import roots
from symbayes.algebra.special import Phi
from symbayes.algebra.values import Element, Largest, Smallest, Statistic, Value, element, symbol
from symbayes.errors import BadInput, CannotDerive, Error
from symbayes.notation.term import Call, Chain, Name, Number, Op, Term, minus, names, number, op, walk

Point = dict[str, Value]
INTEGERS = op("..", op("neg", Name("inf")), Name("inf"))
POINTS = 8
PORTIONS = (slice(None), slice(None), slice(-3, None))  # of the items, since some conditions want them all large
MOST_POINTS = 64
MOST_BITS = 20_000
FARTHEST = 301  # of a whole number, which may be the length of a sum


def same_number(left: Expr, right: Expr) -> bool:
    """Irrational numbers must agree to far more bits than any of their parts could cancel or hide."""
    if left == right or (left.is_Rational and right.is_Rational):
        return bool(left == right)
    difference = left - right
    if difference.has(sympy.oo, -sympy.oo) and not difference.has(sympy.Integral, sympy.Sum):
        return False
    rough = ball(difference, 64)
    if rough.is_zero() or rough > 0 or rough < 0:
        return bool(rough.is_zero())
    tails = {Phi(-abs(part.args[0])) for part in difference.atoms(Phi)}
    parts = [ball(part, 64) for part in difference.atoms(sympy.Function, sympy.Pow) | tails if part.is_number]
    sizes = [abs(abs(part).log_base(2)).upper().ceil() for part in parts if part != 0]
    spread = max((int(size.unique_fmpz()) for size in sizes), default=0)
    written = max((part.p.bit_length() + part.q.bit_length() for part in difference.atoms(Rational)), default=0)
    bits = 48 + 2 * spread + written if difference.has(sympy.Integral) else 128 + 2 * spread + 2 * written
    for precision in (bits + 32, 2 * bits + 64) if bits < MOST_BITS else ():
        value = ball(difference, precision)
        if value > 0 or value < 0:
            return False
        if abs(value) * 2**bits < 1:
            return True
    raise CannotDerive("signs.no-digits")


class Domain:
    """The values that some names may take. `lengths` says which names are lists."""

    def __init__(self, scope: Scope, free: Iterable[str], lengths: Mapping[str, Term], conditions: Sequence[Term]):
        self.scope, self.choices, known = scope, dict[str, Sequence[Value]](), scope.known
        for condition in conditions:
            match condition:
                case Op("in", (Name(name), Op("set") as members)) if not set(names(members)) & set(free):
                    self.choices[name] = scope.value(members)
                case _:
                    with suppress(BadInput, CannotDerive, Undecided):  # such a condition only sifts the points
                        known = narrow(known, scope.requirements(condition))
        related = {each.name for relation in known.relations for each in relation.expr.free_symbols}
        self.lengths = {name: lengths[name] for name in sorted({*free, *related} & lengths.keys())}
        self.scalars = {name for name in (*free, *related) if name.isidentifier()} - self.lengths.keys()
        wholes = (op("in", write(each), INTEGERS) for each in known.integers)
        tests = (*conditions, *write_region(known.relations), *wholes)
        self.tests = [test for test in tests if not isinstance(test, Name)]
        # A textbook's formula need not serve at the very end of an interval, as at p = 0.
        inner = (Relation(r.expr, ">") if r.op == ">=" and not known.is_integer(r.expr) else r for r in known.relations)
        self.known = Known().given(*inner, integers=known.integers)
        items = [element(name) for name in self.lengths.keys() - self.choices.keys()]
        self._items = cache(lambda relations: sample(self._knowing(relations), items, POINTS))
        self.known = known if self.known.is_empty() else self.known

    @cached_property
    def points(self) -> list[Point]:
        """Simple points first, as counterexamples to show. Every choice among labels is met where they are few."""
        choices = {name: values for name, values in self.choices.items() if name not in self.lengths}
        symbols = [symbol(name) for name in self.scalars - choices.keys()]
        random, points = Random(0), list[Point]()
        rows = [dict(zip(choices, row, strict=True)) for row in islice(product(*choices.values()), MOST_POINTS + 1)]
        if len(rows) > MOST_POINTS:
            rows = [{name: random.choice(values) for name, values in choices.items()} for _ in range(MOST_POINTS)]
        if not symbols and not self.lengths:
            return [row for row in rows if self.admits(row)]
        wanted, known = max(POINTS, len(rows)), self._knowing(r for r in self.known.relations if not _on_lists(r))
        for count in (POINTS, 8 * POINTS):
            drawn = sample(known, symbols, count, seed=count) if symbols else [{}]
            for at in range(max(count * (1 + bool(self.lengths)), len(rows)) if drawn else 0):
                scale = 1 if count == POINTS or self.lengths else 30 ** (at % 3)  # a condition may hold only far out
                row = drawn[at % len(drawn)].items()
                point = {t.name: v if known.is_integer(t) else v * scale for t, v in row} | rows[at % len(rows)]
                point |= self._lists(point, random)
                if len(points) < wanted and point not in points and self.admits(point):
                    points.append(point)
            if len(points) >= wanted - 2 or (len(drawn) < count and not self.lengths):
                break
        return points

    def _knowing(self, relations: Iterable[Relation]) -> Known:
        return Known().given(*relations, integers=self.known.integers)

    def _lists(self, point: Point, random: Random) -> Point:
        """Real lists, so that Σ, max and x[1] mean what they say. A bound on an extreme is tried on every item."""
        if not self.lengths:
            return {}
        values = {symbol(name): value for name, value in point.items() if isinstance(value, Expr)}
        extremes = {each for r in self.known.relations for each in r.expr.atoms(Largest, Smallest)}
        values |= {each: each.args[0].xreplace(values) for each in extremes if random.random() < 0.8}
        relations = [r.at(values) for r in self.known.relations if _on_lists(r)]
        rows = self._items(tuple(r for r in relations if not r.expr.has(Statistic) and r.op != "="))
        lists = {}
        for name, length in self.lengths.items():
            size = self.scope.binding(point).number(length)
            pool = self.choices.get(name) or sorted(row[element(name)] for row in rows)[random.choice(PORTIONS)]
            lists[name] = random.choices(pool, k=int(size)) if pool and size.is_Integer and size < 10_000 else []
        return lists

    def admits(self, point: Point) -> bool:
        tests = (test for test in self.tests if not point.keys().isdisjoint(names(test)))
        with suppress(BadInput, Undecided):
            return [] not in point.values() and all(map(self.scope.binding(point).holds, tests))
        return False

    def near_corners(self, terms: Sequence[Term], exactly: bool) -> Iterator[Point]:
        """Points on both sides of every place where these terms change their formula, and `exactly` on it."""
        corners = _all_corners(terms)
        movable = sorted(self.scalars.intersection(names(*corners)) - self.choices.keys())
        for base, name in product(self.points[: 1 if len(self.scalars) == 1 else 3], movable):
            zeros = sorted({zero for corner in corners for zero in self._zeros(corner, name, base)})
            if self.known.is_integer(symbol(name)):
                values = [zero.floor() + step for zero in zeros for step in (-1, 0, 1)]
            else:
                margins = [zero + (abs(zero) or 1) * Rational(sign, 100) for zero in zeros for sign in (-1, 1)]
                values = [*(_simplest(a, b) for a, b in pairwise(zeros)), *margins]
                values += [zero for zero in zeros if exactly and zero.q < 10**30]
            yield from self._moved(base, name, values)

    def far_out(self, terms: Sequence[Term]) -> Iterator[Point]:
        """Points past every number in these terms, at fractions that none of those numbers can clear."""
        written = [part.value for term in terms for part in walk(term) if isinstance(part, Number)]
        far, prime = 2 * int(max(written, default=0)) + 11, 17
        while any(value and value.numerator * value.denominator % prime == 0 for value in written):
            prime = sympy.nextprime(prime)
        for base, name in product(self.points[:1], sorted(self.scalars - self.choices.keys())):
            is_whole = self.known.is_integer(symbol(name))
            end = Rational(min(far, FARTHEST)) if is_whole else far + Rational(1, prime)
            yield from self._moved(base, name, [end, -end, *([] if is_whole else [base[name] + Rational(1, prime)])])

    def _moved(self, base: Point, name: str, values: Iterable[Rational]) -> Iterator[Point]:
        for value in values:
            point = base | {name: value}
            if name in names(*self.lengths.values()):
                point |= self._lists(point, Random(0))
            if self.admits(point):
                yield point

    def is_corner(self, terms: Sequence[Term], point: Point) -> bool:
        """Whether a name that ranges over an interval sits just where these terms change their formula."""
        real = {name for name in self.scalars - self.choices.keys() if not self.known.is_integer(symbol(name))}
        for corner in _all_corners(terms):
            with suppress(BadInput):
                if real.intersection(names(corner)) and self.scope.binding(point).value(corner) == 0:
                    return True
        return False

    def _zeros(self, corner: Term, name: str, base: Point) -> list[Rational]:
        t = symbol(name)
        try:
            value = self.scope.binding(base | {name: t}).knowing(self.known).value(corner)
            if not isinstance(value, Expr) or value.free_symbols != {t}:
                return []
            zeros = roots(value, t, Known())
        except (Error, Undecided):
            limits.tick()
            return []
        return [zero if zero.is_Rational else Rational(approximate(zero, 300)) for zero in zeros]


def _on_lists(relation: Relation) -> bool:
    expr = relation.expr
    return expr.has(Element, Statistic) or not all(each.name.isidentifier() for each in expr.free_symbols)


def _all_corners(terms: Sequence[Term]) -> list[Term]:
    return list(dict.fromkeys(corner for term in terms for part in walk(term) for corner in _corners(part)))


def _corners(term: Term) -> list[Term]:
    """What is zero where this term changes its formula."""
    match term:
        case Chain(sides):
            return [minus(*pair) for pair in pairwise(sides)]
        case Op("in", (item, Op(_, ends))):
            return [minus(item, end) for end in ends[:20]]
        case Call("abs", (inner,)) | Call("sqrt", (Op("^", (inner, _)),)) | Op("^", (Op("^", (inner, _)), _)):
            return [inner]
        case Call("floor" | "ceil", (inner,)):
            return [minus(inner, number(level)) for level in (-1, 0, 1)]
        case Op("mod", pair):
            return [minus(*pair)]
        case Call("min" | "max", args):
            return [minus(*pair) for pair in combinations(args[:6], 2)]
    return []


def _simplest(low: Rational, high: Rational) -> Rational:
    """A short decimal between two numbers."""
    scale = 1
    while (found := ((low + high) / 2 * scale).floor() / scale) <= low:
        scale *= 10
    return found
