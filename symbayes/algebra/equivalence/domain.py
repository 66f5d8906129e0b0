"""The values that some names may take, and sampled points among them."""

from collections.abc import Iterable, Mapping, Sequence
from contextlib import suppress
from functools import cache, cached_property
from itertools import islice, product
from random import Random

from sympy import Expr

from symbayes.algebra.cases import Undecided, narrow
from symbayes.algebra.equivalence.boundaries import reach
from symbayes.algebra.evaluate import Scope
from symbayes.algebra.forms.write import write, write_region
from symbayes.algebra.relation import Relation, compare
from symbayes.algebra.signs.known import Known
from symbayes.algebra.signs.sample import sample
from symbayes.algebra.values import Element, Largest, Smallest, Statistic, Value, Vector, element, symbol
from symbayes.errors import BadInput, CannotDerive
from symbayes.notation.term import Name, Op, Term, names, op

Point = dict[str, Value]
INTEGERS = op("..", op("neg", Name("inf")), Name("inf"))
POINTS = 8
FEWEST_POINTS = 3
PORTIONS = (slice(None), slice(None), slice(-3, None))  # of the items, since some conditions want them all large
MOST_POINTS = 64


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
        self.names = self.scalars | self.lengths.keys()
        wholes = (op("in", write(each), INTEGERS) for each in known.integers)
        tests = (*conditions, *write_region(known.relations), *wholes)
        self.tests = [test for test in dict.fromkeys(tests) if not isinstance(test, Name)]
        self._own_tests = [test for test in self.tests if not self.names.isdisjoint(names(test))]
        self._closed = known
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
        random, points, outside = Random(0), list[Point](), list[Point]()
        rows = [dict(zip(choices, row, strict=True)) for row in islice(product(*choices.values()), MOST_POINTS + 1)]
        if len(rows) > MOST_POINTS:
            rows = [{name: random.choice(values) for name, values in choices.items()} for _ in range(MOST_POINTS)]
        if not symbols and not self.lengths:
            return [row for row in rows if self.admits(row)]
        wanted, known = max(POINTS, len(rows)), self._knowing(r for r in self.known.relations if not _on_lists(r))
        for count in (POINTS, 8 * POINTS):
            drawn = sample(known, symbols, count, seed=count) if symbols else [{}]
            if not drawn and any(relation.op == "=" for relation in known.relations):  # it may have no rational point
                drawn = sample(self._knowing(r for r in known.relations if r.op != "="), symbols, count, seed=count)
            for at in range(max(count * (1 + bool(self.lengths)), len(rows)) if drawn else 0):
                scale = 1 if count == POINTS or self.lengths else 30 ** (at % 3)  # a condition may hold only far out
                row = drawn[at % len(drawn)].items()
                point = {t.name: v if known.is_integer(t) else v * scale for t, v in row} | rows[at % len(rows)]
                point |= self._lists(point, random)
                if len(points) < wanted and point not in points and [] not in point.values():
                    (points if self.admits(point) else outside).append(point)
            if len(points) >= wanted - 2 or (len(drawn) < count and not self.lengths):
                break
        for start in outside[:POINTS] if len(points) < FEWEST_POINTS else ():  # as where x̄ > 100, or Σx = 7
            if (reached := reach(self, start)) is not None and reached not in points:
                points.append(reached)
        return points

    @cached_property
    def symbolic(self) -> Scope:
        """The scope in which every name is a symbol. What it knows holds at every point, the ends included."""
        known = self._closed
        for name, values in self.choices.items():
            if values and all(isinstance(value, Expr) and value.is_Rational for value in values):
                own = element(name) if name in self.lengths else symbol(name)
                ends = compare(own, ">=", min(values)), compare(own, "<=", max(values))
                known = known.given(*ends, integers=[own] if all(value.is_Integer for value in values) else [])
        lists = {name: Vector(element(name), self.scope.number(length)) for name, length in self.lengths.items()}
        return self.scope.knowing(known).binding(lists)

    def is_whole(self, name: str) -> bool:
        return self.known.is_integer(element(name) if name in self.lengths else symbol(name))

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

    def moved(self, point: Point, name: str, value: Value) -> Point:
        """The point with one value changed. If that is a length, the lists are drawn again."""
        point = point | {name: value}
        return point | self._lists(point, Random(0)) if name in names(*self.lengths.values()) else point

    def admits(self, point: Point) -> bool:
        return all(self._holds(test, point) for test in self._own_tests) and [] not in point.values()

    def unmet(self, point: Point, goals: Sequence[Term] = ()) -> list[Term]:
        """The domain's conditions, and the goals, that fail at a point."""
        if [] in point.values():
            return [Name("false"), *self._own_tests, *goals]
        return [test for test in (*self._own_tests, *goals) if not self._holds(test, point)]

    def _holds(self, test: Term, point: Point) -> bool:
        with suppress(BadInput, Undecided):
            return self.scope.binding(point).holds(test)
        return False


def _on_lists(relation: Relation) -> bool:
    expr = relation.expr
    return expr.has(Element, Statistic) or not all(each.name.isidentifier() for each in expr.free_symbols)
