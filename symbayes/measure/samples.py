"""Observing a whole list: the product of its elements' densities, reduced to statistics of the data."""

from __future__ import annotations

from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field

from sympy import Expr, Integer, S, Tuple

from symbayes.algebra import statistics
from symbayes.algebra.cases import Undecided, narrow
from symbayes.algebra.columns import statistics_of
from symbayes.algebra.forms.write import write
from symbayes.algebra.functions import power
from symbayes.algebra.relation import Piece, Relation, settled, whole_value
from symbayes.algebra.signs.known import Known
from symbayes.algebra.values import POSITION, Element, Value, Vector, element
from symbayes.errors import BadInput, CannotDerive
from symbayes.families.law import Law
from symbayes.measure.plates import Rest
from symbayes.model.ground import INDEX
from symbayes.model.scope import ModelScope
from symbayes.notation.term import Chain, Name, Op, Term, chain, names

MANY = 10**9  # the order of a sample of symbolic length: above that of any that is written out


@dataclass(frozen=True, repr=False)
class Sample(Law):
    """The event that the data were seen. Its one piece is their probability or density.

    That is the product of `each` over the data, which is `formula` in their statistics, whose values are `found`.
    """

    parts: Sequence[Piece]
    each: Expr | None = None
    formula: Expr = S.One
    length: Expr = S.One
    columns: Mapping[Element, Sequence[Expr]] = field(default_factory=dict)
    found: Mapping[Expr, Expr] = field(default_factory=dict)
    discrete = True

    def values(self, component: int = 0) -> tuple[Value, ...]:
        return (S.One,)

    def pieces(self, *point: Value) -> list[Piece]:
        return list(self.parts)

    @property
    def term(self) -> Term:
        return write(self.parts[0].weight if self.parts else S.Zero)


def observed(rest: Rest) -> list[Term] | None:
    """p(X = x) = Π p(X[i] = x[i])."""
    pairs = [_observation(rest, reduction.item) for reduction in rest.reductions if reduction.kind == "all"]
    if not rest.is_stated or rest.plate.urn or len(pairs) < len(rest.keys) or None in pairs:
        return None
    data = {variable: values for pair in pairs if pair for variable, values in [pair]}
    if len(data) < len(pairs):
        return None
    try:
        rows = rest.tabulate(lambda scope: _by_statistics(rest, data, scope))
    except _NoFormula:
        if not rest.plate.is_alike or not all(isinstance(values, list) for values in data.values()):
            return None
        rows = rest.tabulate(lambda scope: Sample(_by_counts(rest, data, scope)))
    (first,) = rest.node([rest.name(0)], rows)
    rest.graph.observed[first.name] = S.One  # type: ignore[attr-defined]
    return [first, *[Name("true")] * (len(rest.keys) - 1)]


class _NoFormula(Exception):
    """The typical element's density is in several pieces, or the data are not numbers."""


def _observation(rest: Rest, item: Term) -> tuple[Term, list[Value] | Vector] | None:
    """The typical element that `X[i] = x[i]` observes, and its data less those of the singled-out elements."""
    scope, first = rest.graph.scope, rest.reductions[0]
    for variable, source in (item.terms, item.terms[::-1]) if isinstance(item, Chain) and item.links == ("=",) else ():
        if not (isinstance(variable, Op) and variable.args[1:] == (INDEX,) and rest.graph.is_random(variable)):
            continue
        if rest.graph.is_random(source) or not isinstance(source, Op) or source.head != "index":
            return None
        values, low, high = scope.value(source.args[0]), scope.number(first.low), scope.number(first.high)
        shift = scope.number(source.args[1]) - POSITION
        if isinstance(values, Vector):
            return (
                (variable, values) if not rest.singles and shift == 0 and low == 1 and values.length == high else None
            )
        if not (
            isinstance(values, list)
            and shift.is_Integer
            and low.is_Integer
            and high.is_Integer
            and low + shift - 1 >= 0
            and high + shift <= len(values)
        ):
            return None
        left_out = {int(at - low) for at in rest.singles}
        return variable, [
            value for at, value in enumerate(values[int(low + shift - 1) : int(high + shift)]) if at not in left_out
        ]
    return None


def _by_statistics(rest: Rest, data: Mapping[Term, list[Value] | Vector], scope: ModelScope) -> Sample:
    size = rest.size(scope)
    items = {
        v: values.item if isinstance(values, Vector) else element(_letter(rest, v, values, scope))
        for v, values in data.items()
    }
    columns = {items[variable]: values for variable, values in data.items() if isinstance(values, list)}
    if not all(isinstance(value, Expr) and value.is_Rational for values in columns.values() for value in values):
        raise _NoFormula
    local = {f"#{at}": item for at, item in enumerate(items.values())}
    letters = [x for item in items.values() for x in item.atoms(Element)]
    local |= {f"#x{at}": x for at, x in enumerate(letters)}
    conditions = [chain(variable, "=", Name(f"#{at}")) for at, variable in enumerate(items)]
    try:
        each = rest.each(
            scope.binding(local), event=conditions, parameters=[Name(name) for name in local if name[1] == "x"]
        )
    except Undecided as undecided:
        raise _NoFormula if undecided.relation.expr.has(Element) else undecided from None
    except CannotDerive as error:
        raise _NoFormula if error.message.key == "signs.each-element" else error from None
    if len(each.pieces) != 1:
        raise _NoFormula
    (piece,) = each.pieces
    for x in piece.symbols - set(letters):
        if isinstance(x, Element) and (
            (x == POSITION and size.is_Integer) or x.name in scope.model.lets or x.name in scope.model.data
        ):
            whole = (
                list(map(Integer, range(1, int(scope.number(rest.reductions[0].high)) + 1)))
                if x == POSITION
                else scope.value(Name(x.name))
            )
            if (
                rest.singles
                or len(whole) != size
                or not all(isinstance(value, Expr) and value.is_Rational for value in whole)
            ):
                raise _NoFormula
            columns[x] = whole
    known = narrow(each.known, piece.region)
    weight = _product(piece.weight, size, known)
    needed = [r for r in each.graph.requirements if r.expr.has(*columns)] if columns else []
    found = statistics_of(weight, columns)
    region = [_for_all(relation, size, columns, each.known) for relation in (*piece.region, *needed)]
    extremes = statistics_of(Tuple(*(r.expr for r in region if r)), columns)
    region = [relation and relation.at(extremes) for relation in region]
    if None in region:
        raise _NoFormula
    if settled(r for r in region[len(piece.region) :] if r) is None:
        raise BadInput("measure.illegal-data", condition=[write(relation) for relation in needed])
    if (held := settled(relation for relation in region if relation)) is None:
        return Sample([])
    found |= extremes if held else {}
    order = each.order * (int(size) if size.is_Integer else MANY)
    return Sample([Piece(weight.xreplace(found), held, order=order)], piece.weight, weight, size, columns, found)


def _product(each: Expr, size: Expr, known: Known) -> Expr:
    """SymPy holds 1/√8 as √2/4, and high powers of those take seconds to cancel. The square has no such parts."""
    constant, rest = each.as_independent(*each.free_symbols, as_Add=False)
    if size.is_Integer and constant.is_positive and not constant.is_Rational:
        return power(constant**2, size // 2) * constant ** (size % 2) * statistics.product(rest, size, known)
    return statistics.product(each, size, known)


def _letter(rest: Rest, variable: Term, values: Sequence[Value], scope: ModelScope) -> str:
    """The data's own name; else x for the data of X, unless the problem has another use for it."""
    model, name = scope.model, names(variable)[0]
    sources = (other for reduction in rest.reductions for other in names(reduction.item) if other not in model.random)
    own = (other for other in sources if model.defines(other) and scope.value(Name(other)) == values)
    taken = model.defines(name.lower()) or name.lower() in {*model.symbols, *model.lists}
    return next(own, name if taken else name.lower())


def _for_all(
    relation: Relation, size: Expr, columns: Mapping[Element, Sequence[Expr]], known: Value
) -> Relation | None:
    """A bound on every element is one on the largest or the smallest."""
    elements = relation.expr.atoms(Element)
    if relation.expr.free_symbols <= elements and not elements & set(columns):
        return relation
    if whole_value(relation) is not None or relation.op == "=" or relation.op == "!=":
        if not relation.expr.free_symbols <= set(columns):
            return None
        rows = set(zip(*(columns[x] for x in elements), strict=True))
        holds = all(settled([relation.at(dict(zip(elements, row, strict=True)))]) is not None for row in rows)
        return Relation(Integer(holds), ">")
    return statistics.for_all(relation, size, known)


def _by_counts(rest: Rest, data: Mapping[Term, Value], scope: ModelScope) -> list[Piece]:
    """Each different observation's probability, to the power of how often it was seen."""
    weight, order = S.One, 0
    for values, times in Counter(zip(*data.values(), strict=True)).items():
        each = rest.each(
            scope, event=[chain(variable, "=", write(value)) for variable, value in zip(data, values, strict=True)]
        )
        weight, order = weight * power(each.total, Integer(times)), order + each.order * times
    return [Piece(weight, order=order)] if weight != 0 else []
