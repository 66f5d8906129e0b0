"""Finite factors, and exact variable elimination over them.

A table keeps only its non-zero rows, as weights over one denominator. The weights are integers; or expressions,
which keep a textbook's shape but cannot be nested for long; or polynomials. One product serves all three.
"""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from functools import cached_property
from itertools import compress, product
from math import lcm, prod
from operator import itemgetter
from typing import Any, NamedTuple, TypeAlias

from sympy import Expr, Rational, S, Symbol

from symbayes import limits
from symbayes.algebra.polynomials import MOST_TERMS, Ring, TooLarge
from symbayes.algebra.values import Value
from symbayes.measure.order import Planned, Shape, plan, product_shape

Key: TypeAlias = tuple[int, ...]  # a position in each variable's domain
Scope: TypeAlias = tuple[str, ...]
Domains: TypeAlias = tuple[tuple[Value, ...], ...]
Weight: TypeAlias = Any

FEW_ROWS = 1_000
LONGEST_UNEXPANDED = 64  # entries of the given tables in one entry of a result


class Table:
    """A function of finite variables. Entries are row-major: the last variable changes fastest."""

    scope: Scope
    domains: Domains
    origin: Scope = ()  # the scope before any values were put in
    _weights: dict[Key, Weight]
    _denominator: Weight
    _kind: type[int] | type[Expr] | _Polynomials

    def __init__(self, scope: Scope, domains: Domains, entries: Sequence[Expr]) -> None:
        self.scope, self.domains = scope, domains
        self._fill(zip(_keys(domains), entries, strict=True))

    def _fill(self, entries: Iterable[tuple[Key, Expr]]) -> None:
        weights = {key: entry for key, entry in entries if entry is not S.Zero}
        if all(entry.is_Rational for entry in weights.values()):
            self._kind, self._denominator = int, lcm(*{entry.q for entry in weights.values()})
            self._weights = {key: entry.p * (self._denominator // entry.q) for key, entry in weights.items()}
        else:
            self._kind, self._denominator, self._weights = Expr, 1, weights

    @classmethod
    def _of(cls, scope: Scope, domains: Domains, weights: dict[Key, Weight], denominator: Weight, kind: Any) -> Table:
        table = cls.__new__(cls)
        table.scope, table.domains = scope, domains
        table._weights, table._denominator, table._kind = weights, denominator, kind
        return table

    @classmethod
    def of_integers(cls, scope: Scope, domains: Domains, numerators: Sequence[int], denominator: int) -> Table:
        weights = dict(compress(zip(_keys(domains), numerators, strict=True), numerators))
        return cls._of(scope, domains, weights, denominator, int)

    @classmethod
    def of_rows(cls, scope: Scope, domains: Domains, rows: Iterable[tuple[Sequence[Value], Expr]]) -> Table:
        """From distinct rows, as `rows` gives them. The rest are zero and cost nothing."""
        positions = [{value: at for at, value in enumerate(domain)} for domain in domains]
        table = cls._of(scope, domains, {}, 1, int)
        table._fill((tuple(map(dict.__getitem__, positions, values)), entry) for values, entry in rows)
        return table

    @property
    def size(self) -> int:
        """The number of rows, zeros included."""
        return prod(map(len, self.domains))

    @cached_property
    def symbols(self) -> set[Symbol]:
        if isinstance(self._kind, _Polynomials):
            return self._kind.symbols([self._denominator, *self._weights.values()])
        return {symbol for entry in self._formulas() for symbol in entry.free_symbols}

    def rows(self) -> Iterator[tuple[tuple[Value, ...], Expr]]:
        """The non-zero rows, in order."""
        for key in sorted(self._weights):
            if (entry := self._entry(self._weights[key])) is not S.Zero:
                yield tuple(domain[at] for domain, at in zip(self.domains, key, strict=True)), entry

    def points(self) -> list[Key]:
        return sorted(self._weights)

    def row(self, point: Key) -> list[Value]:
        """The variables' values at one of the points, and then the entry."""
        return [*map(tuple.__getitem__, self.domains, point), self._entry(self._weights[point])]

    def restrict(self, values: Mapping[str, Value]) -> Table:
        """The rows at these values, without their variables. A value outside its domain leaves no row."""
        if values.keys().isdisjoint(self.scope):
            return self
        fixed = [at for at, name in enumerate(self.scope) if name in values]
        observed, kept = _picker(fixed), _picker([at for at in range(len(self.scope)) if at not in fixed])
        wanted = tuple(
            domain.index(values[name]) if values[name] in domain else -1
            for name, domain in zip(observed(self.scope), observed(self.domains), strict=True)
        )
        weights = {kept(key): weight for key, weight in self._weights.items() if observed(key) == wanted}
        table = Table._of(kept(self.scope), kept(self.domains), weights, self._denominator, self._kind)
        table.origin = self.origin or self.scope
        return table

    def _entry(self, weight: Weight) -> Expr:
        if isinstance(self._kind, _Polynomials):
            return self._kind.expr(weight, self._denominator)
        return Rational(weight, self._denominator) if self._kind is int else weight

    def _formulas(self) -> Iterator[Expr]:
        return iter(()) if self._kind is int else map(self._entry, self._weights.values())

    def _as(self, kind: Any) -> Table:
        """This table, ready to be multiplied in that arithmetic. Polynomials take integers as they are."""
        if self._kind is kind or (self._kind is int and kind is not Expr):
            return self
        entries = {key: self._entry(weight) for key, weight in self._weights.items()}
        weights, denominator = (entries, 1) if kind is Expr else kind.over_one_denominator(entries)
        return Table._of(self.scope, self.domains, weights, denominator, kind)

    def _shape(self) -> Shape:
        return dict(zip(self.scope, map(len, self.domains), strict=True)), len(self._weights)


_ONE = Table._of((), (), {(): 1}, 1, int)
_NOTHING = itemgetter(slice(0))


class Elimination(NamedTuple):
    """`result` is the product of `tables`, summed over `variable`."""

    variable: str
    tables: tuple[Table, ...]
    result: Table


def eliminate(tables: Sequence[Table], names: Iterable[str]) -> tuple[list[Table], list[Elimination]]:
    """Sum these variables out of the product. What is left comes unmultiplied; a name in no table is passed over."""
    tables = _less_certain(tables, names := list(names))
    steps = plan([table._shape() for table in tables], names)
    limits.within("table-rows", steps[-1].rows if steps else 0)
    kind = _arithmetic(tables, steps)
    waiting, record = dict(enumerate(tables)), []
    for at, step in enumerate(steps, len(tables)):
        taken = tuple(map(waiting.pop, step.tables))
        waiting[at] = _product(taken, kind, step.variable)
        record.append(Elimination(step.variable, taken, waiting[at]))
    return list(waiting.values()), record


def _less_certain(tables: Sequence[Table], names: Sequence[str]) -> Sequence[Table]:
    """A variable that a table of its own leaves one value has that value put in, which needs no product."""
    while certain := {
        table.scope[0]: table.domains[0][next(iter(table._weights))[0]]
        for table in tables
        if len(table._weights) == 1 == len(table.scope) and table.scope[0] in names
    }:
        limits.tick()
        tables = [table.restrict(certain) for table in tables]
    return tables


def multiply(tables: Sequence[Table]) -> Table:
    """The product, over the variables in the order in which they first appear."""
    sizes, rows = product_shape([table._shape() for table in tables])
    limits.within("table-rows", rows)
    table = tables[0] if len(tables) == 1 else _product(tables, _arithmetic(tables))
    if table.scope == tuple(sizes):
        return table
    arrange = _picker([table.scope.index(name) for name in sizes])
    weights = {arrange(key): weight for key, weight in table._weights.items()}
    return Table._of(arrange(table.scope), arrange(table.domains), weights, table._denominator, table._kind)


def _arithmetic(tables: Sequence[Table], steps: Sequence[Planned] = ()) -> Any:
    """What the weights are multiplied as. Once they are polynomials they stay so."""
    kinds = [table._kind for table in tables if table._kind is not int]
    if not kinds:
        return int
    lengths = [1] * len(tables)
    for step in steps:
        lengths.append(step.values * sum(lengths[at] for at in step.tables))
    rings = [kind for kind in kinds if isinstance(kind, _Polynomials)]
    if not rings and max(lengths) <= LONGEST_UNEXPANDED:
        return Expr
    if rings and all(rings[0].holds(table) for table in tables):
        return rings[0]
    return _Polynomials(entry for table in tables for entry in table._formulas())


def _product(tables: Sequence[Table], kind: Any, summed: str | None = None) -> Table:
    """The smallest tables are multiplied first, and the variable is summed out as the last comes in."""
    limits.tick()
    if kind is not int and any(table._kind is not int for table in tables):
        tables = [table._as(kind) for table in tables]
    ordered = sorted(tables, key=_row_count) or [_ONE]
    if prod(map(_row_count, ordered[:-1])) > FEW_ROWS and _bound(ordered[:-1]) > _bound(ordered):
        # With the sparsest first, no partial product has more rows than the plan allowed for the whole.
        ordered.sort(key=lambda table: _row_count(table) / (table.size or 1))
    *others, last = ordered
    rest = others[0] if others else _ONE
    for table in others[1:]:
        rest = _join(table, rest)
    return _join(last, rest, summed)


def _join(left: Table, right: Table, summed: str | None = None) -> Table:
    """The product of two tables, summed over a variable of the left one if it is named."""
    kind = right._kind if left._kind is int else left._kind
    in_right = [at for at, name in enumerate(right.scope) if name in left.scope]
    in_left = [left.scope.index(right.scope[at]) for at in in_right]
    left_shared, right_shared = (itemgetter(*in_left), itemgetter(*in_right)) if in_left else (_NOTHING, _NOTHING)
    left_kept = _picker([at for at, name in enumerate(left.scope) if name != summed])
    right_kept = _picker([at for at in range(len(right.scope)) if at not in in_right])
    matches = defaultdict(list)
    for key, weight in right._weights.items():
        matches[right_shared(key)].append((right_kept(key), weight))
    weights: dict[Key, Weight] = {}
    so_far = weights.get
    for key, weight in left._weights.items() if kind is int else _watched(left, right):
        start = left_kept(key)
        for end, other in matches[left_shared(key)]:
            row = start + end
            weights[row] = so_far(row, 0) + weight * other
    scope = left_kept(left.scope) + right_kept(right.scope)
    domains = left_kept(left.domains) + right_kept(right.domains)
    return Table._of(scope, domains, weights, left._denominator * right._denominator, kind)


def _watched(left: Table, right: Table) -> Iterator[tuple[Key, Weight]]:
    """The left table's rows, within the limits that symbolic weights can pass."""
    expanded = [table for table in (left, right) if isinstance(table._kind, _Polynomials)]
    terms = [max(map(len, table._weights.values()), default=0) for table in expanded]
    if max(terms, default=0) > MOST_TERMS or prod(terms) > 50 * MOST_TERMS:  # before like terms are gathered
        raise TooLarge("forms.too-many-terms", limit=f"{MOST_TERMS:,}")
    for row in left._weights.items():
        limits.tick()
        yield row


def _bound(tables: Sequence[Table]) -> int:
    return product_shape([table._shape() for table in tables])[1]


def _row_count(table: Table) -> int:
    return len(table._weights)


def _keys(domains: Domains) -> Iterator[Key]:
    return product(*(range(len(domain)) for domain in domains))


def _picker(positions: Sequence[int]) -> Callable[[tuple[Any, ...]], tuple[Any, ...]]:
    """Takes these positions of a tuple, as a tuple however few they are."""
    if len(positions) > 1:
        return itemgetter(*positions)
    return itemgetter(slice(positions[0], positions[0] + 1)) if positions else _NOTHING


class _Polynomials:
    """Entries as fractions of polynomials in one ring."""

    def __init__(self, entries: Iterable[Expr]) -> None:
        distinct = dict.fromkeys(entries)
        self.ring = Ring(distinct)
        self.fractions = {entry: self.ring.fraction(entry) for entry in distinct}
        self.one = self.ring.context.constant(1)

    def holds(self, table: Table) -> bool:
        return table._kind is self or all(entry in self.fractions for entry in table._formulas())

    def over_one_denominator(self, entries: Mapping[Key, Expr]) -> tuple[dict[Key, Weight], Weight]:
        fractions = {key: self.fractions[entry] for key, entry in entries.items()}
        common = self.one
        for _, bottom in fractions.values():
            common *= bottom / common.gcd(bottom)
        return {key: top * (common / bottom) for key, (top, bottom) in fractions.items()}, common

    def expr(self, top: Weight, bottom: Weight) -> Expr:
        top, bottom = self.one * top, self.one * bottom
        common = top.gcd(bottom) * bottom.leading_coefficient()
        return self.ring.expr(top / common) / self.ring.expr(bottom / common)

    def symbols(self, weights: Iterable[Weight]) -> set[Symbol]:
        used = {at for weight in weights for at, degree in enumerate((self.one * weight).degrees()) if degree > 0}
        return {symbol for at in used for symbol in self.ring.atoms[at].free_symbols}
