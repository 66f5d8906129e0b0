"""The operators that bind a variable: `diff`, `integral`, `limit`, `root` and sums over a symbolic range."""

from __future__ import annotations

from collections.abc import Callable, Collection, Sequence
from typing import TYPE_CHECKING

import sympy
from sympy import Expr, S, Symbol

from symbayes.algebra.cases import decide, split
from symbayes.algebra.functions import is_undefined
from symbayes.algebra.relation import Piece, compare, inside
from symbayes.algebra.signs.known import Known
from symbayes.algebra.special import Root
from symbayes.algebra.values import Interval, Range, dummy
from symbayes.errors import BadInput, CannotDerive
from symbayes.notation.term import Call, Name, Op, Term

if TYPE_CHECKING:
    from symbayes.algebra.evaluate import Scope


def local_function(
    body: Term, ranges: Sequence[Term], scope: Scope
) -> tuple[dict[Symbol, Interval | Range], list[Piece]]:
    """`f, x in (0, 1), y in (0, x)` as its local variables with their ranges, and the pieces of f."""
    ends: dict[str, Term] = {}
    for part in ranges:
        match part:
            case Op("in", (Name(name), span)) if name not in ends:
                ends[name] = span
            case _:
                raise BadInput("values.expected-range", part.place, term=part)
    variables = {name: dummy(name) for name in ends}
    supports: dict[Symbol, Interval | Range] = {}
    for name, span in ends.items():
        others = {other: variable for other, variable in variables.items() if other != name}
        supports[variables[name]] = support = scope.binding(others).value(span)
        if not isinstance(support, Interval | Range):
            raise BadInput("values.expected-range", span.place, term=span)
    region = tuple(bound for variable, support in supports.items() for bound in inside(variable, support))
    counted = frozenset(variable for variable, support in supports.items() if isinstance(support, Range))

    def weight(known: Known) -> Expr:
        try:
            return scope.binding(variables).knowing(known).number(body)
        except BadInput:
            if _is_negligible(known, supports.keys() - counted):
                return S.Zero
            raise

    cases = split(weight, scope.known.given(*region, integers=counted), lambda expr: expr.has(*supports))
    return supports, [Piece(value, region + case, counted=counted) for case, value in cases if value != 0]


def _is_negligible(case: Known, continuous: Collection[Symbol]) -> bool:
    """Whether a case holds a continuous variable to a point, where an integrand need have no value."""
    bounds = (relation for relation in case.relations if not relation.expr.free_symbols.isdisjoint(continuous))
    return any(bound.op == "=" or (bound.op == ">=" and case.sign(bound.expr) == 0) for bound in bounds)


def total(pieces: Sequence[Piece], variables: Sequence[Symbol], scope: Scope) -> Expr:
    """The integral or sum of pieces over these variables."""
    from symbayes.algebra.calculus.iterated import sum_out

    left = sum_out(pieces, variables, scope.known)
    return sympy.Add(*(piece.weight for piece in left if piece.order == 0 and decide(piece.region, scope.known)))


def defined(value: Expr, term: Term) -> Expr:
    if is_undefined(value):
        raise BadInput("values.undefined", term=term)
    return value


def integral(term: Call, scope: Scope) -> Expr:
    match term.args:
        case (body, Op("in", (name, Op(head, (low, high))))) if head != ".." and scope.decide(
            compare(scope.number(low), ">", scope.number(high))
        ):
            return -integral(Call(term.name, (body, Op("in", (name, Op(head, (high, low)))))), scope)
        case (body, _, *_):
            supports, pieces = local_function(body, term.args[1:], scope)
            return defined(total(pieces, list(supports), scope), term)
    raise BadInput("values.usage", usage="integral(f, t in (a, b))")


def series(term: Call, scope: Scope) -> Expr | None:
    """`sum(f for k in a..b)` where the range is symbolic or endless and f reads no list."""
    match term.args:
        case (Op("for", (body, name, ends)),) if isinstance(span := scope.value(ends), Range) and not span.is_finite:
            scope = scope.knowing(
                scope.known.given(integers=[end for end in (span.low, span.high) if end.free_symbols])
            )
            try:
                supports, pieces = local_function(body, [Op("in", (name, ends))], scope)
            except CannotDerive as error:
                if error.message.key == "values.symbolic-list":
                    return None
                raise
            return defined(total(pieces, list(supports), scope), term)
    return None


def root(term: Call, scope: Scope) -> Expr:
    from symbayes.algebra.solving.roots import roots

    if len(term.args) != 2:
        raise BadInput("values.usage", usage="root(f, t in (a, b))")
    supports, pieces = local_function(term.args[0], term.args[1:], scope)
    ((variable, ends),) = supports.items()
    if len(pieces) == 1 and pieces[0].weight.free_symbols - {variable}:
        return Root(pieces[0].weight, variable, ends.low, ends.high)
    found = [zero for piece in pieces for zero in roots(piece.weight, variable, scope.known.given(*piece.region))]
    if len(found) != 1:
        raise BadInput("values.not-one-root", term=term, count=len(found))
    return found[0]


def limit(term: Call, scope: Scope) -> Expr:
    from symbayes.algebra import differential

    return differential.limit(term, scope)


def diff(term: Call, scope: Scope) -> Expr:
    from symbayes.algebra import differential

    return differential.diff(term, scope)


OPERATORS: dict[str, Callable[[Call, Scope], Expr]] = {"integral": integral, "diff": diff, "limit": limit, "root": root}
