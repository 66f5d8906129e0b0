"""Reductions of alike elements that take finitely many values."""

from __future__ import annotations

from collections.abc import Sequence
from itertools import combinations
from math import lcm

import flint
from sympy import Add, Expr, Integer, Rational, S

from symbayes import limits
from symbayes.algebra.forms.tidy import tidy
from symbayes.algebra.forms.write import write
from symbayes.algebra.functions import binomial, power
from symbayes.algebra.values import Value
from symbayes.errors import CannotDerive
from symbayes.families.catalogue import FAMILIES
from symbayes.families.family import Named
from symbayes.families.law import Finite, Law
from symbayes.families.vectors import Multinomial, MultivariateHypergeometric, falling
from symbayes.measure.plate_rule import DoesNotApply, is_alike, plate_rule, rule_rows, stated
from symbayes.measure.plates import Rest
from symbayes.model.graph import Row
from symbayes.model.scope import ModelScope
from symbayes.notation.term import Name, Term, call, chain, joined, number, op

MOST_CELLS = 6


def _cells(rest: Rest, law: Law) -> dict[tuple[Value, ...], Expr]:
    """The probability of each combination of the items' values, with one place for each reduction."""
    items = list(dict.fromkeys(reduction.item for reduction in rest.reductions))
    if isinstance(law, Finite):
        outcomes = law.outcomes()
    elif (values := law.values()) is not None and law.size is None:
        outcomes = [((value,), piece.weight) for value in values for piece in law.pieces(value)]
    else:
        raise DoesNotApply
    return {
        tuple(point[items.index(reduction.item)] for reduction in rest.reductions): mass for point, mass in outcomes
    }


def _population(rest: Rest, scope: ModelScope) -> Expr:
    """How many are left in the urn once the singled-out draws are made."""
    assert rest.plate.urn
    node = rest.graph.node(rest.plate.urn)
    drawn = [key for key in rest.parents if rest.graph.elements.get(key, ("",))[0] == rest.plate.urn]
    law = next(law for case, law in node.cases if not case or case == Name("otherwise") or scope.holds(case))
    return scope.value(law).population - len(drawn)


def _all_in(rest: Rest, probability: Expr, scope: ModelScope) -> Expr:
    """The probability that every element falls where one does with this probability."""
    size = rest.size(scope)
    if not rest.plate.urn:
        return scope.power(tidy(probability, scope.known), size)
    population = _population(rest, scope)
    return binomial(tidy(probability * population, scope.known), size) / binomial(population, size)


@plate_rule("all", "any", several=True, urn=True)
def every_one(rest: Rest, law: Law, scope: ModelScope) -> Law:
    """P(all hold) = p^m, and `any` is its complement; several together follow by inclusion and exclusion."""
    cells, places = _cells(rest, law), range(len(rest.keys))
    usual = [Integer(reduction.kind == "all") for reduction in rest.reductions]
    if any(value not in (0, 1) for cell in cells for value in cell):
        raise DoesNotApply
    subsets = [frozenset(some) for count in range(len(places) + 1) for some in combinations(places, count)]
    unbroken = {
        some: _all_in(rest, Add(*(p for cell, p in cells.items() if all(cell[at] == usual[at] for at in some))), scope)
        for some in subsets
    }
    table = {
        tuple(usual[at] if at in some else 1 - usual[at] for at in places): Add(
            *((-1) ** len(more - some) * unbroken[more] for more in subsets if more >= some)
        )
        for some in subsets
    }
    return Finite({key if len(key) > 1 else key[0]: mass for key, mass in table.items()})


@plate_rule("count", "sum", urn=True)
def successes(rest: Rest, law: Law, scope: ModelScope) -> Law:
    """A count of independent successes is binomial, and of draws without replacement hypergeometric."""
    cells = _cells(rest, law)
    if not set(cells) <= {(0,), (1,)}:
        raise DoesNotApply
    p = tidy(cells.get((S.One,), S.Zero), scope.known)
    if not rest.plate.urn:
        return FAMILIES["Binomial"].law(rest.size(scope), p)
    population = _population(rest, scope)
    return FAMILIES["Hypergeometric"].law(population, tidy(p * population, scope.known), rest.size(scope))


@plate_rule("sum")
def polynomial_power(rest: Rest, law: Law, scope: ModelScope) -> Law:
    """The generating function of a sum is the product of its terms'."""
    cells, size = _cells(rest, law), rest.size(scope)
    if not size.is_Integer or not all(
        isinstance(v, Expr) and v.is_Rational and p.is_Rational for (v,), p in cells.items()
    ):
        raise DoesNotApply
    low, step, denominator = (
        min(v for (v,) in cells),
        lcm(*(v.q for (v,) in cells)),
        lcm(*(p.q for p in cells.values())),
    )
    ways = {int((v - low) * step): int(p * denominator) for (v,), p in cells.items()}
    limits.within("enumerated-rows", max(ways) * size + 1)
    limits.within("table-rows", max(ways) * size * size * len(str(denominator)) // 100)
    counts = flint.fmpz_poly([ways.get(at, 0) for at in range(max(ways) + 1)]) ** int(size)
    whole = flint.fmpz(denominator) ** int(size)
    masses = ((at, flint.fmpq(count, whole)) for at, count in enumerate(counts.coeffs()) if count)
    return Finite(
        {low * size + Rational(at, step): Rational.from_coprime_ints(int(mass.p), int(mass.q)) for at, mass in masses}
    )


@plate_rule("distinct")
def different_values(rest: Rest, law: Law, scope: ModelScope) -> Law:
    """Of N equally likely values, m elements take exactly d in S(m, d) N (N - 1) ... (N - d + 1) ways."""
    size = rest.size(scope)
    if isinstance(law, Named) and law.family.name == "Choice":
        choices = law.support.high - law.support.low + 1
    elif len(set((cells := _cells(rest, law)).values())) == 1:
        choices = Integer(len(cells))
    else:
        raise DoesNotApply
    if not size.is_Integer:
        raise DoesNotApply
    limits.within("degree", size)
    ways = {d: int(flint.fmpz.stirling_s2(int(size), d)) * falling(choices, d) for d in range(int(size) + 1)}
    return Finite({Integer(d): count / power(choices, size) for d, count in ways.items() if count != 0})


@plate_rule("max", "min", urn=True)
def finite_extreme(rest: Rest, law: Law, scope: ModelScope) -> Law:
    """The largest is at most v when all are."""
    cells = _cells(rest, law)
    if not all(isinstance(value, Expr) and value.is_number for (value,) in cells):
        raise DoesNotApply
    table, reached, before = {}, S.Zero, S.Zero
    for (value,) in sorted(cells, reverse=rest.reductions[0].kind == "min"):
        reached += cells[value,]
        table[value], before = (now := _all_in(rest, reached, scope)) - before, now
    return Finite(table)


def cell_counts(rest: Rest) -> list[Term] | None:
    """How many elements fall in each cell is multinomial, or hypergeometric, and settles every reduction."""
    if not is_alike(rest) or any(reduction.kind in ("median", "prod") for reduction in rest.reductions):
        return None
    try:
        rows = rule_rows(
            rest,
            lambda rest, law, scope: (
                _cells(rest, law),
                rest.size(scope),
                rest.plate.urn and _population(rest, scope),
                scope.known,
            ),
        )
    except (DoesNotApply, CannotDerive):
        return None
    cells = list(dict.fromkeys(cell for row in rows for cell in row.result[0]))
    if len(cells) > MOST_CELLS and not all(reduction.kind == "count" for reduction in rest.reductions):
        return None
    laws: list[Row[Law]] = []
    for row in rows:
        table, size, population, known = row.result
        shares = [tidy(table.get(cell, S.Zero) * (population or 1), known) for cell in cells]
        laws.append(
            Row(row.point, row.region, (MultivariateHypergeometric if population else Multinomial)(size, shares))
        )
    counts = stated(rest, "cell-counts", [_cell_name(rest, cell, cells) for cell in cells], laws)
    return [
        _from_counts(reduction.kind, [(cell[at], count) for cell, count in zip(cells, counts, strict=True)])
        for at, reduction in enumerate(rest.reductions)
    ]


def _cell_name(rest: Rest, cell: tuple[Value, ...], cells: Sequence[tuple[Value, ...]]) -> Term:
    """A cell's count is named by the reduction that counts it alone, if there is one."""
    for at, reduction in enumerate(rest.reductions):
        if reduction.kind == "count" and [other for other in cells if other[at] == 1] == [cell]:
            return rest.name(at)
    index, first = Name("i"), rest.reductions[0]
    tests = [
        chain(reduction.at(index), "=", write(value))
        if reduction.kind not in ("count", "all", "any")
        else reduction.at(index)
        if value == 1
        else op("not", reduction.at(index))
        for reduction, value in zip(rest.reductions, cell, strict=True)
    ]
    return call("count", op("for", joined("and", dict.fromkeys(tests)), index, op("..", first.low, first.high)))


def _from_counts(kind: str, cells: Sequence[tuple[Value, Term]]) -> Term:
    values = list(dict.fromkeys(value for value, _ in cells))
    count = {value: joined("+", (n for other, n in cells if other == value)) for value in values}
    occurs = {value: chain(n, ">", number(0)) for value, n in count.items()}
    if kind in ("sum", "count"):
        return joined("+", (n if value == 1 else op("*", write(value), n) for value, n in count.items() if value != 0))
    if kind == "distinct":
        return joined("+", occurs.values())
    if kind in ("all", "any"):
        return op("not", occurs.get(0, Name("false"))) if kind == "all" else occurs.get(1, Name("false"))
    term, *others = sorted(values, reverse=kind == "min")
    result = write(term)
    for value in others:
        result = op("if", write(value), occurs[value], result)
    return result
