"""Integrals and sums over regions, one variable at a time."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from typing import TypeVar

import sympy
from sympy import Abs, Expr, Max, Min, S, Symbol

from symbayes import limits
from symbayes.algebra import inequalities
from symbayes.algebra.cases import narrow, split, unsettled
from symbayes.algebra.functions import is_undefined
from symbayes.algebra.integrals import Worked, integrate
from symbayes.algebra.polynomials import coefficients
from symbayes.algebra.relation import Piece, Region, Relation, compare, expressions, whole, whole_value
from symbayes.algebra.roots import roots
from symbayes.algebra.signs import Known
from symbayes.algebra.sums import summate
from symbayes.algebra.values import Interval, Range, Statistic
from symbayes.algebra.write import write
from symbayes.errors import CannotDerive


@dataclass(frozen=True)
class Integration:
    """One integral or sum as it was done. It holds on `region`, a condition on the other variables."""

    weight: Expr
    variable: Symbol
    ends: Interval | Range
    worked: Worked
    region: Region
    known: Known


@dataclass(frozen=True)
class Solution:
    """An equation solved for a variable, which then takes that value; `slope` is the Jacobian's."""

    equation: Relation
    variable: Symbol
    value: Expr
    slope: Expr


Record = list[Integration | Solution]
T = TypeVar("T")


def sum_out(
    pieces: Iterable[Piece], variables: Sequence[Symbol], known: Known, record: Record | None = None
) -> list[Piece]:
    """Integrate or sum over the variables, the last one first where nothing speaks for another order."""
    record = [] if record is None else record
    waiting, done = [(piece, list(variables)) for piece in pieces][::-1], []
    while waiting:
        limits.tick()
        limits.within("cases", len(waiting))
        piece, left = waiting.pop()
        around = narrow(known, map(whole, piece.counted))
        region = unsettled(piece.region, around)
        if region is None or piece.weight == 0 or (len(region) > 1 and narrow(around, region).is_empty()):
            continue
        piece = replace(piece, region=region)
        if not left:
            done.append(piece)
        elif (opened := _open(piece, left)) is not None:
            waiting += [(part, left) for part in reversed(opened)]
        else:
            variable, parts = _point_mass(piece, left, around, record) or _integral(piece, left, around, record)
            rest = [other for other in left if other != variable]
            waiting += [(replace(part, counted=part.counted - {variable}), rest) for part in reversed(parts)]
    return done


def kinks(piece: Piece, variables: Sequence[Symbol]) -> list[Piece] | None:
    """The two sides of the first |.|, max or min that moves with the variables."""
    for expr in (piece.weight, *expressions(piece.region)):
        for kink in sympy.postorder_traversal(expr) if expr.has(Abs, Max, Min) else ():
            if isinstance(kink, Abs | Max | Min) and kink.has(*variables) and not _inside_statistic(kink, expr):
                first, *rest = kink.args
                other = -first if isinstance(kink, Abs) else kink.func(*rest)
                wins = compare(first, "<=" if isinstance(kink, Min) else ">=", other)
                sides = [(wins, first), (~wins, other)]
                return [p for side, value in sides for p in (piece * Piece(S.One, (side,))).at({kink: value})]
    return None


def _inside_statistic(part: Expr, expr: Expr) -> bool:
    return any(statistic.has(part) for statistic in expr.atoms(Statistic))


def _open(piece: Piece, left: Sequence[Symbol]) -> list[Piece] | None:
    """Simpler pieces with the same mass: no kinks, and no `!=`."""
    for relation in piece.region:
        if relation.op == "!=" and (moving := relation.expr.free_symbols & set(left)):
            others = tuple(other for other in piece.region if other != relation)
            if moving - piece.counted:
                return [replace(piece, region=others)]
            return [replace(piece, region=(*others, Relation(sign * relation.expr, ">"))) for sign in (-1, 1)]
    return kinks(piece, left)


def _slope(expr: Expr, variable: Symbol) -> Expr | None:
    terms = coefficients(expr, variable)
    return terms[1] if terms is not None and len(terms) == 2 else None


def _point_mass(
    piece: Piece, left: Sequence[Symbol], known: Known, record: Record
) -> tuple[Symbol, list[Piece]] | None:
    """∫ f(t) δ(g(t)) dt = Σ f(r)/|g'(r)| over the roots r of g; for a counted t, Σ f(r) over the whole ones."""
    equations = [relation for relation in piece.region if relation.op == "=" and relation.expr.has(*left)]
    if not equations:
        return None
    equation = min(equations, key=lambda relation: whole_value(relation) is not None)
    if equation.expr.has(sympy.Mod, sympy.floor, sympy.ceiling):
        raise CannotDerive("values.cannot-eliminate", condition=write(equation))

    def awkwardness(t: Symbol) -> tuple[bool, bool, bool]:
        slope = _slope(equation.expr, t)
        return t in piece.counted, slope is None, slope not in (1, -1)

    variable = min((t for t in reversed(left) if equation.expr.has(t)), key=awkwardness)
    piece = replace(piece, region=tuple(relation for relation in piece.region if relation != equation))
    counted, linear = variable in piece.counted, _slope(equation.expr, variable)
    bounds = [relation for relation in piece.region if relation.op != "="]

    def solutions(known: Known) -> list[Solution]:
        if linear is not None and known.decide(compare(linear, "!=", 0)):
            values = [-equation.expr.xreplace({variable: 0}) / linear]
        else:
            values = [] if linear is not None else roots(equation.expr, variable, known)
        slopes = [S.One if counted else equation.expr.diff(variable).xreplace({variable: value}) for value in values]
        sizes = [slope if known.decide(compare(slope, ">", 0)) else -slope for slope in slopes]
        return [Solution(equation, variable, value, size) for value, size in zip(values, sizes, strict=True)]

    parts = []
    for region, found in _generic(split(solutions, narrow(known, bounds)), piece, left):
        for solution in found:
            record.append(solution)
            extra = (*region, whole(variable)) if counted else region
            parts += (piece * Piece(1 / solution.slope, extra, order=int(not counted))).at({variable: solution.value})
    return variable, parts


def _generic(cases: list[tuple[Region, list[T]]], piece: Piece, left: Sequence[Symbol]) -> list[tuple[Region, list[T]]]:
    """The cases, less those that pin a continuous variable down and so have no mass."""
    continuous = set(left) - piece.counted
    return [
        (region, found)
        for region, found in cases
        if not any(relation.op == "=" and relation.expr.free_symbols & continuous for relation in region)
    ]


def _integral(piece: Piece, left: Sequence[Symbol], known: Known, record: Record) -> tuple[Symbol, list[Piece]]:
    piece = _sheared(piece, left) or piece

    def awkwardness(t: Symbol) -> tuple[bool, bool, bool]:
        bounds = [expr for expr in expressions(piece.region) if expr.has(t)]
        slopes = [_slope(expr, t) for expr in bounds]
        rounded = t in piece.counted and any(
            slope not in (1, -1) or expr.free_symbols & set(left) - piece.counted
            for expr, slope in zip(bounds, slopes, strict=True)
        )
        return rounded, None in slopes, bool(bounds)

    failure = None
    for variable in sorted(reversed(left), key=awkwardness):
        try:
            return variable, list(_over(piece, variable, left, known, record))
        except CannotDerive as error:
            limits.tick()
            failure = failure or error
    assert failure
    raise failure


def _sheared(piece: Piece, left: Sequence[Symbol]) -> Piece | None:
    """Where the only bounds on a variable are on t + (others), let that sum take its place, as with Y - X."""
    for t in reversed(left):
        bounds = [expr for expr in expressions(piece.region) if expr.has(t)]
        slopes = [_slope(expr, t) for expr in bounds]
        if t in piece.counted or not bounds or any(slope is None or slope.has(*left) for slope in slopes):
            continue
        others = [other for other in left if other != t]
        shifts = {(expr / slope).expand().as_independent(*others, as_Add=True)[1] for expr, slope in zip(bounds, slopes, strict=True)} if others else {0}
        if len(shifts) == 1 and (shift := shifts.pop()) != 0:
            (moved,) = piece.at({t: t - shift})
            region = tuple(Relation(relation.expr.expand(), relation.op) for relation in moved.region)
            if any(not any(expr.has(other) for expr in expressions(region)) for other in shift.free_symbols & set(left)):
                return replace(moved, region=region)
    return None


def _over(piece: Piece, t: Symbol, left: Sequence[Symbol], known: Known, record: Record) -> Iterator[Piece]:
    bounds = tuple(relation for relation in piece.region if relation.expr.has(t))
    outer = tuple(relation for relation in piece.region if relation not in bounds)
    constant, weight = piece.weight.as_independent(t, as_Add=False)
    others = [other for other in left if other != t]

    def work(known: Known) -> list[Integration]:
        intervals = inequalities.solve(bounds, t, known)
        spans: Sequence[Interval | Range] = [span for span in intervals if span.low != span.high]
        if t in piece.counted:
            spans = inequalities.integers(intervals, known)
        operation = summate if t in piece.counted else integrate
        return [Integration(weight, t, s, operation(weight, t, s.low, s.high, known), (), known) for s in spans]

    cases = _generic(split(work, narrow(known, outer)), piece, left)
    for _, integrations in cases:
        for integration in integrations:
            value = integration.worked.value
            if integration.worked.rule == "unevaluated" and others and value.has(*others):
                raise CannotDerive("values.no-closed-form", term=write(value))
    for region, integrations in cases:
        record.extend(replace(integration, region=region) for integration in integrations)
        value = sympy.Add(*(integration.worked.value for integration in integrations))
        if integrations:
            yield replace(piece, weight=_times(constant, value, integrations[0].known), region=outer + region)


def _times(constant: Expr, value: Expr, known: Known) -> Expr:
    """An infinite weight keeps only its sign, so that later integrals have nothing left to do with it."""
    if is_undefined(value) or is_undefined(constant):
        return S.NaN
    if not {value, constant} & {S.Infinity, S.NegativeInfinity}:
        return constant * value
    finite, infinite = (constant, value) if value.is_infinite else (value, constant)
    sign = 1 if known.holds(compare(finite, ">=", 0)) else -1 if known.holds(compare(finite, "<=", 0)) else None
    if sign is None:
        raise CannotDerive("values.no-closed-form", term=write(finite * infinite))
    return sign * infinite
