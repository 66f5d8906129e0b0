"""Statistics of numeric data, in one pass over whole numbers."""

from collections import Counter
from collections.abc import Mapping, Sequence
from math import lcm, prod
from operator import mul

import flint
import sympy
from sympy import Expr, Integer, Mul, Rational

from symbayes import limits
from symbayes.algebra.functions import power
from symbayes.algebra.values import Element, Largest, Median, Product, Smallest, Statistic, Total, symbol

Columns = Mapping[Element, Sequence[Expr]]


def statistics_of(expr: Expr, columns: Columns) -> dict[Expr, Expr]:
    """The value of each statistic of these lists of rationals that is in the expression."""
    found = [part for part in expr.atoms(Statistic) if part.args[0].atoms(Element) & set(columns)] if columns else []
    return {part: _statistic(part, columns) for part in sympy.ordered(found)}


def _statistic(statistic: Statistic, columns: Columns) -> Expr:
    item = statistic.args[0]
    letters = list(item.atoms(Element))
    if not set(letters) <= set(columns):
        rows = [
            item.xreplace({x: columns[x][at] if x in columns else _nth(x, at) for x in letters})
            for at in range(int(statistic.args[1]))
        ]
        return _reduce(statistic, Counter(rows))
    if (
        isinstance(statistic, Total)
        and (powers := item.as_powers_dict()).keys() <= set(letters)
        and all(k.is_Integer and k > 0 for k in powers.values())
    ):
        scaled = [(*_over_one_denominator(columns[x]), int(k)) for x, k in powers.items()]
        terms = (
            scaled[0][0]
            if len(scaled) == 1 and scaled[0][2] == 1
            else [prod(row) for row in zip(*([n**k for n in ns] for ns, _, k in scaled), strict=True)]
        )
        return Rational(sum(terms), prod(denominator**k for _, denominator, k in scaled))
    if item in letters and isinstance(statistic, Largest | Smallest):
        numerators, denominator = _over_one_denominator(columns[item])
        return Rational((max if isinstance(statistic, Largest) else min)(numerators), denominator)
    if isinstance(statistic, Total) and isinstance(item, sympy.log) and item.args[0] in letters:
        return sympy.log(
            _product([flint.fmpq(value.p, value.q) for value in columns[item.args[0]]]),
            evaluate=len(columns[item.args[0]]) < 50,
        )
    counts: Counter[Expr] = Counter()
    for row, times in Counter(zip(*(columns[x] for x in letters), strict=True)).items():
        limits.tick()
        counts[item.xreplace(dict(zip(letters, row, strict=True)))] += times
    return _reduce(statistic, counts)


def _nth(x: Element, at: int) -> Expr:
    return symbol(f"{x.name}[{at + 1}]")


def _reduce(statistic: Statistic, counts: Counter[Expr]) -> Expr:
    if isinstance(statistic, Total):
        return sympy.Add(*(times * value for value, times in counts.items()))
    if isinstance(statistic, Product):
        rationals = [flint.fmpq(value.p, value.q) ** times for value, times in counts.items() if value.is_Rational]
        return _product(rationals) * Mul(
            *(power(v, Integer(times)) for v, times in counts.items() if not v.is_Rational)
        )
    if isinstance(statistic, Median):
        ordered = sorted(counts.elements())
        return (ordered[(len(ordered) - 1) // 2] + ordered[len(ordered) // 2]) / 2
    extreme = (max, sympy.Max) if isinstance(statistic, Largest) else (min, sympy.Min)
    return extreme[0](counts) if all(value.is_Rational for value in counts) else extreme[1](*counts)


def _over_one_denominator(values: Sequence[Expr]) -> tuple[list[int], int]:
    denominator = lcm(*{value.q for value in values})
    return [value.p * (denominator // value.q) for value in values], denominator


def _product(factors: list[flint.fmpq]) -> Expr:
    """In pairs, so that the work grows with the result's length and not with its square."""
    while len(factors) > 1:
        factors = [*map(mul, factors[::2], factors[1::2]), *factors[len(factors) // 2 * 2 :]]
    return Rational.from_coprime_ints(int(factors[0].p), int(factors[0].q)) if factors else sympy.S.One
