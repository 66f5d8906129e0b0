"""Sums over a list of any length, and products of such sums."""

from collections import Counter
from collections.abc import Callable, Sequence
from dataclasses import replace
from math import factorial
from typing import TypeVar

from sympy import Expr, Mul, S
from sympy.utilities.iterables import multiset_partitions

from symbayes.algebra.forms.write import write
from symbayes.algebra.lists import ascending
from symbayes.algebra.relation import compare
from symbayes.algebra.values import POSITION, Range
from symbayes.derive.context import Answer
from symbayes.derive.moments.laws import own_law
from symbayes.derive.moments.moment import FEW, Moment
from symbayes.model.ground import INDEX, Reduction
from symbayes.model.plate import Plate, plate_of
from symbayes.notation.term import Call, Name, Op, Term, call, chain, joined, names, number, op

T = TypeVar("T")
MOST_FACTORS = 8


def mean(m: Moment) -> Answer | None:
    """E(Σ Xᵢ) = Σ E(Xᵢ), whether or not the items are independent."""
    if not (total := m.sums.get(m.form)) or m.variables(total.low, total.high):
        return None
    reason = "moments.count" if write(m.form).name == "count" else "moments.sum"  # type: ignore[attr-defined]
    if _has_typical_item(m, total):
        return m.by(reason, _summed(m, [total], m.E), is_total=m.is_alike(total))
    span = _common(m, [total])
    if not span.is_finite or (span.high - span.low >= FEW and not m.is_unseen(m.x)):
        return None
    return m.by(reason, joined("+", [m.E(total.at(write(at))) for at in span]))


def distinct(m: Moment) -> Answer | None:
    """The number of different values is a sum of indicators, one for each value."""
    match m.graph.written(m.graph.ground(m.x)):
        case Call("distinct", (items,)) if (total := m.graph.reduction("sum", items)) and m.is_alike(total):
            law = own_law(m, total.at(total.low)) if m.is_unseen(m.x) else None
        case _:
            return None
    if law and law.family and law.family.name == "Choice":
        counts = {law.parameters[0]: law.parameters[1] - law.parameters[0] + 1}
    else:
        counts = dict.fromkeys((law and law.values()) or (), S.One)
    formula = [_times(count, m.P(call("any", chain(items, "=", write(value))))) for value, count in counts.items()]
    return m.by("moments.distinct", joined("+", formula)) if formula else None


def covariance(m: Moment) -> Answer | None:
    """Cov(Σ Xᵢ, Σ Yⱼ) = Σ Σ Cov(Xᵢ, Yⱼ). Only i = j counts on a plate, but every pair does among draws."""
    sums, plate = _on_plate(m, [m.form, m.polynomial(m.question.args[-1])])
    if not plate:
        return None
    alone = _summed(m, sums, m.Cov)
    if not plate.urn:
        key = "moments.independent-items" if m.question.name == "Var" else "moments.matching-items"
        return m.by(key, alone, is_total=m.question.name == "Var" and m.is_alike(sums[0]))
    first, second = sums
    sizes = [_size(_common(m, some)) for some in ([first], [second], sums)]
    pairs = m.context.tidy(sizes[0] * sizes[1] - sizes[2])
    if not m.context.known.decide(compare(sizes[0] - 1 if sizes[0] == sizes[1] == sizes[2] else pairs, ">", 0)):
        return m.by("moments.draws", alone)
    if all(map(m.is_alike, sums)):
        return m.by("moments.draws", op("+", alone, _times(pairs, m.Cov(first.at(number(1)), second.at(number(2))))))
    if first != second:
        return None
    j, k = m.fresh("jklm", names(m.question)), m.fresh("mlkj", names(m.question))
    earlier = call("sum", op("for", m.Cov(first.at(k), first.at(j)), k, op("..", first.low, op("+", j, number(-1)))))
    later = op("..", write(_common(m, sums).low + 1), first.high)
    return m.by("moments.draws", op("+", alone, op("*", number(2), call("sum", op("for", earlier, j, later)))))


def product(m: Moment) -> Answer | None:
    """A moment is a sum over partitions of products of cumulants, and cumulants of independent items add."""
    factors = [
        part
        for factor in Mul.make_args(m.form)
        for inner, power in [factor.as_base_exp()]
        for part in ([inner] * power if inner in m.sums and power.is_Integer and power > 0 else [factor])
    ]
    sums, plate = _on_plate(m, factors) if 1 < len(factors) <= MOST_FACTORS else ([], None)
    if not plate or plate.urn:
        return None

    def cumulant(*items: Term) -> Term:
        if len(items) == 2:
            return m.Cov(*items)
        return _partitioned(items, lambda block: m.E(_multiplied(block)), lambda k: (-1) ** (k - 1) * factorial(k - 1))

    return m.by("moments.cumulants", _partitioned(sums, lambda block: _summed(m, block, cumulant), lambda _: 1))


def _partitioned(items: Sequence[T], block: Callable[[Sequence[T]], Term], weight: Callable[[int], int]) -> Term:
    """Σ over the partitions of the items of weight(number of blocks) Π block(...), with like terms gathered."""
    kinds = [items.index(item) for item in items]
    shapes = Counter(
        tuple(sorted(tuple(sorted(kinds[at] for at in part)) for part in partition))
        for partition in multiset_partitions(len(items))
    )
    terms = [
        _times(S(count * weight(len(shape))), _multiplied([block([items[at] for at in part]) for part in shape]))
        for shape, count in shapes.items()
    ]
    return joined("+", terms)


def _multiplied(factors: Sequence[Term]) -> Term:
    return joined("*", (each if k == 1 else op("^", each, number(k)) for each, k in Counter(factors).items()))


def _times(count: Expr, term: Term) -> Term:
    if count.is_negative:
        return op("neg", _times(-count, term))
    return term if count == 1 else op("*", write(count), term)


def _summed(m: Moment, sums: Sequence[Reduction], each: Callable[..., Term]) -> Term:
    """Σ each(items), over the indices that these sums share."""
    span = _common(m, sums)
    if _size(span) == 0:
        return number(0)
    if span.low == span.high or all(map(m.is_alike, sums)):
        return _times(_size(span), each(*(total.at(write(span.low)) for total in sums)))
    index = m.fresh("jklm", ())
    return call("sum", op("for", each(*(total.at(index) for total in sums)), index, write(span)))


def _common(m: Moment, sums: Sequence[Reduction]) -> Range:
    scope, known = m.context.scope.binding(m.held), m.context.known
    low = ascending([scope.number(total.low) for total in sums], known)[-1]
    high = ascending([scope.number(total.high) for total in sums], known)[0]
    is_empty = len({(total.low, total.high) for total in sums}) > 1 and known.decide(compare(high + 1, "<", low))
    return Range(low, low - 1 if is_empty else high)


def _size(span: Range) -> Expr:
    return span.high - span.low + 1


def _has_typical_item(m: Moment, total: Reduction) -> bool:
    """Whether the item reads only plain lists, at a fixed distance from its index, that the evidence leaves alone."""
    graph = m.graph
    for key in m.variables(total.item):
        name, at = graph.elements.get(key, (None, None))
        plate = name and plate_of(replace(total, item=op("index", Name(name), INDEX)), graph)
        if key in graph.reductions or (name and not (plate and (at - POSITION).is_Integer)):
            return False
        if plate and plate.lists & m.evidence.keys():
            return False
    return True


def _on_plate(m: Moment, factors: Sequence[Expr]) -> tuple[list[Reduction], Plate | None]:
    """The factors as sums over one plate that depends on nothing random. One element is a sum of one item."""
    sums = [found for factor in factors if (found := m.sums.get(factor) or _single(m, write(factor)))]
    if len(sums) < len(factors) or m.sums.keys().isdisjoint(factors):
        return sums, None
    plate = plate_of(replace(sums[0], item=op("list", *(total.item for total in sums))), m.graph)
    ends = (end for total in sums for end in (total.low, total.high))
    is_free = plate and set(plate.parents) <= m.held.keys() and not plate.lists & m.evidence.keys()
    return sums, plate if is_free and not m.variables(*ends) else None


def _single(m: Moment, term: Term) -> Reduction | None:
    term = m.graph.written(m.graph.ground(term))
    elements = {m.graph.terms[key] for key in m.variables(term)}
    indices = {part.args[1] if isinstance(part, Op) and part.head == "index" else None for part in elements}
    if len(indices) != 1 or (at := indices.pop()) is None:
        return None

    def typical(part: Term) -> Term:
        return op("index", part.children[0], INDEX) if part in elements else part.map(typical)

    return Reduction("sum", typical(term), at, at)
