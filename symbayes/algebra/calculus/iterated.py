"""Integrals and sums over regions, one variable at a time."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import combinations
from typing import TypeVar

import sympy
from sympy import Abs, Add, Expr, Max, Min, S, Symbol

from symbayes import limits
from symbayes.algebra.calculus.integrals import Worked, integrate
from symbayes.algebra.calculus.polar import RADIUS, polar
from symbayes.algebra.calculus.sums import summate
from symbayes.algebra.cases import narrow, split, unsettled
from symbayes.algebra.forms.write import write
from symbayes.algebra.functions import is_undefined
from symbayes.algebra.polynomials import coefficients
from symbayes.algebra.relation import Piece, Region, Relation, compare, expressions, whole, whole_value
from symbayes.algebra.signs.known import Known
from symbayes.algebra.solving import inequalities
from symbayes.algebra.solving.roots import roots
from symbayes.algebra.special import Phi
from symbayes.algebra.values import Interval, Range, Statistic
from symbayes.errors import CannotDerive


@dataclass(frozen=True)
class Integration:
    """One integral or sum of `weight`, as it was done. `worked` leaves out the factors without the variable."""

    weight: Expr
    variable: Symbol
    ends: Interval | Range
    worked: Worked
    known: Known

    @cached_property
    def value(self) -> Expr:
        return _times(self.weight.as_independent(self.variable, as_Add=False)[0], self.worked.value, self.known)


@dataclass(frozen=True)
class Solution:
    """An equation solved for a variable, which then takes that value; `slope` is the Jacobian's."""

    equation: Relation
    variable: Symbol
    value: Expr
    slope: Expr


@dataclass(frozen=True)
class Shift:
    """From here on, the variable stands for its old self plus `offset`."""

    variable: Symbol
    offset: Expr


@dataclass(frozen=True)
class Polar:
    """Two variables give way to the radius, and the angle is integrated out."""

    pair: tuple[Symbol, Symbol]
    angle: Expr
    variable: Symbol = RADIUS


Move = Integration | Solution | Shift | Polar


@dataclass(frozen=True)
class Path:
    """One term of the result, and the moves that led to it, innermost first."""

    moves: tuple[Move, ...]
    result: Piece


Record = list[Path]
T = TypeVar("T")


def sum_out(
    pieces: Iterable[Piece], variables: Sequence[Symbol], known: Known, record: Record | None = None
) -> list[Piece]:
    """Integrate or sum over the variables, the last one first where nothing speaks for another order."""
    waiting, done = [(Path((), piece), list(variables)) for piece in pieces][::-1], []
    most = len(waiting)
    while waiting:
        limits.tick()
        limits.within("cases", len(waiting) - most)
        path, left = waiting.pop()
        around = narrow(known, map(whole, path.result.counted))
        region = unsettled(path.result.region, around)
        if region is None or path.result.weight == 0 or (len(region) > 1 and narrow(around, region).is_empty()):
            continue
        piece = replace(path.result, region=region)
        if not left:
            done.append(Path(path.moves, piece))
        elif (opened := kinks(piece, left) or _open(piece, left, around)) is not None:
            waiting += [(Path(path.moves, part), left) for part in reversed(opened)]
        elif RADIUS not in piece.symbols and (turned := _polar(piece, left, around)):
            waiting.append(
                (Path((*path.moves, turned[0]), turned[1]), [*(t for t in left if t not in turned[0].pair), RADIUS])
            )
        elif not _equations(piece, left) and (sheared := _sheared(piece, left, path)):
            waiting.append((sheared, left))
        else:
            for move, part in reversed((_point_mass if _equations(piece, left) else _integral)(piece, left, around)):
                part = replace(part, counted=part.counted - {move.variable})
                waiting.append((Path((*path.moves, move), part), [t for t in left if t != move.variable]))
    if record is not None:
        record += done
    return [path.result for path in done]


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


def off_lattice(piece: Piece) -> Piece:
    """For a counted k, s - k is whole just when s is."""
    region = list(piece.region)
    for at, relation in enumerate(region):
        if (value := whole_value(relation)) is not None and value.has(*piece.counted):
            rest = value.xreplace(dict.fromkeys(piece.counted, S.Zero))
            terms = (term.as_coeff_Mul() for term in Add.make_args(value - rest))
            if all(times.is_Integer and k in piece.counted for times, k in terms):
                region[at] = whole(rest)
    return replace(piece, region=tuple(region))


def _inside_statistic(part: Expr, expr: Expr) -> bool:
    return any(statistic.has(part) for statistic in expr.atoms(Statistic))


def _without(piece: Piece, relation: Relation, *instead: Relation) -> Piece:
    return replace(piece, region=(*(other for other in piece.region if other != relation), *instead))


def _open(piece: Piece, left: Sequence[Symbol], known: Known) -> list[Piece] | None:
    """Simpler pieces with the same mass: no equation whose slope may vanish, and no `!=`."""
    continuous = set(left) - piece.counted
    if (simpler := off_lattice(piece)) != piece:
        return [simpler]
    if _equations(piece, left):
        equation, variable = _next_equation(piece, left)
        slope = _slope(equation.expr, variable)
        if slope is None or slope.free_symbols & continuous or narrow(known, piece.region).sign(slope):
            return None
        flat = _without(piece, equation, equation.at({variable: S.Zero}), Relation(slope, "="))
        return [flat, *(piece * Piece(S.One, (Relation(sign * slope, ">"),)) for sign in (-1, 1))]
    for relation in piece.region:
        if relation.op == "!=" and relation.expr.free_symbols & continuous and not _is_stepped(relation, left):
            return [_without(piece, relation)]
        if relation.op == "!=" and relation.expr.has(*left):
            return [_without(piece, relation, Relation(sign * relation.expr, ">")) for sign in (-1, 1)]
    return None


def _is_stepped(relation: Relation, variables: Sequence[Symbol]) -> bool:
    return any(part.has(*variables) for part in relation.expr.atoms(sympy.Mod, sympy.floor, sympy.ceiling))


def _slope(expr: Expr, variable: Symbol) -> Expr | None:
    terms = coefficients(expr, variable)
    return terms[1] if terms is not None and len(terms) == 2 else None


def _equations(piece: Piece, left: Sequence[Symbol]) -> list[Relation]:
    return [relation for relation in piece.region if relation.op == "=" and relation.expr.has(*left)]


def _next_equation(piece: Piece, left: Sequence[Symbol]) -> tuple[Relation, Symbol]:
    def awkwardness(choice: tuple[Relation, Symbol]) -> tuple[bool, bool, bool]:
        slope = _slope(choice[0].expr, choice[1])
        return choice[1] in piece.counted, slope is None, slope not in (1, -1)

    equations = _equations(piece, left)
    return min(((eq, t) for t in reversed(left) for eq in equations if eq.expr.has(t)), key=awkwardness)


def _point_mass(piece: Piece, left: Sequence[Symbol], known: Known) -> list[tuple[Move, Piece]]:
    """∫ f(t) δ(g(t)) dt = Σ f(r)/|g'(r)| over the roots r of g; for a counted t, Σ f(r) over the whole ones."""
    equation, variable = _next_equation(piece, left)
    if _is_stepped(equation, [variable]):
        raise CannotDerive("values.cannot-eliminate", condition=write(equation))
    piece = _without(piece, equation)
    counted, linear = variable in piece.counted, _slope(equation.expr, variable)
    bounds = [_interior(relation, piece, left) for relation in piece.region if relation.op != "="]

    def solutions(known: Known) -> list[Solution]:
        if linear is None:
            values = roots(equation.expr, variable, known)
        else:
            values = (
                [-equation.expr.xreplace({variable: S.Zero}) / linear] if known.decide(Relation(linear, "!=")) else []
            )
        slopes = [S.One if counted else equation.expr.diff(variable).xreplace({variable: value}) for value in values]
        sizes = [slope if known.decide(compare(slope, ">", 0)) else -slope for slope in slopes]
        return [Solution(equation, variable, value, size) for value, size in zip(values, sizes, strict=True)]

    parts: list[tuple[Move, Piece]] = []
    for region, found in _generic(split(solutions, narrow(known, bounds)), piece, left):
        for solution in found:
            extra = Piece(1 / solution.slope, (*region, whole(variable)) if counted else region, order=int(not counted))
            parts += [(solution, part) for part in (piece * extra).at({variable: solution.value})]
    return parts


def _interior(bound: Relation, piece: Piece, left: Sequence[Symbol]) -> Relation:
    """The boundary of a continuous variable's range has no mass."""
    is_edge = bound.op == ">=" and bound.expr.free_symbols & (set(left) - piece.counted)
    return Relation(bound.expr, ">") if is_edge else bound


def _generic(cases: list[tuple[Region, list[T]]], piece: Piece, left: Sequence[Symbol]) -> list[tuple[Region, list[T]]]:
    """The cases, less those that pin a continuous variable down and so have no mass."""
    continuous = set(left) - piece.counted
    return [
        (region, found)
        for region, found in cases
        if not any(relation.op == "=" and relation.expr.free_symbols & continuous for relation in region)
    ]


def _integral(piece: Piece, left: Sequence[Symbol], known: Known) -> list[tuple[Move, Piece]]:
    def awkwardness(t: Symbol) -> tuple[bool, bool, bool]:
        bounds = [expr for expr in expressions(piece.region) if expr.has(t)]
        slopes = [_slope(expr, t) for expr in bounds]
        rounded = t in piece.counted and any(
            slope not in (1, -1) or expr.free_symbols & set(left) - piece.counted
            for expr, slope in zip(bounds, slopes, strict=True)
        )
        return rounded, None in slopes, bool(bounds)

    failure = None
    for variable in sorted(left, key=lambda t: (awkwardness(t), -left.index(t))):
        try:
            return list(_over(piece, variable, left, known))
        except CannotDerive as error:
            limits.tick()
            failure = failure or error
    assert failure
    raise failure


def _polar(piece: Piece, left: Sequence[Symbol], known: Known) -> tuple[Polar, Piece] | None:
    pairs = combinations(left, 2) if len(left) < 4 else ()
    return next(((Polar(pair, found[0]), found[1]) for pair in pairs if (found := polar(piece, *pair, known))), None)


def _sheared(piece: Piece, left: Sequence[Symbol], path: Path) -> Path | None:
    """Where the only bounds on a variable are on t + (others), let that sum take its place, as with Y - X."""
    if piece.weight.has(Phi) or (path.moves and isinstance(path.moves[-1], Shift)):
        return None
    for t in reversed(left):
        bounds = [expr for expr in expressions(piece.region) if expr.has(t)]
        slopes = [_slope(expr, t) for expr in bounds]
        if t in piece.counted or not bounds or any(slope is None or slope.has(*left) for slope in slopes):
            continue
        others = [other for other in left if other != t]
        lines = [(expr / slope).expand() for expr, slope in zip(bounds, slopes, strict=True)]
        shifts = {line.as_independent(*others, as_Add=True)[1] if others else S.Zero for line in lines}
        if len(shifts) == 1 and (shift := shifts.pop()) != 0:
            (moved,) = piece.at({t: t - shift})
            region = tuple(Relation(relation.expr.expand(), relation.op) for relation in moved.region)
            if any(
                not any(expr.has(other) for expr in expressions(region)) for other in shift.free_symbols & set(left)
            ):
                return Path((*path.moves, Shift(t, shift)), replace(moved, region=region))
    return None


def _over(piece: Piece, t: Symbol, left: Sequence[Symbol], known: Known) -> Iterator[tuple[Move, Piece]]:
    bounds = tuple(relation for relation in piece.region if relation.expr.has(t))
    outer = tuple(relation for relation in piece.region if relation not in bounds)
    weight = piece.weight.as_independent(t, as_Add=False)[1]
    others = [other for other in left if other != t]

    def work(known: Known) -> list[Integration]:
        intervals = inequalities.solve(bounds, t, known)
        spans: Sequence[Interval | Range] = [span for span in intervals if span.low != span.high]
        if t in piece.counted:
            spans = inequalities.integers(intervals, known)
        operation = summate if t in piece.counted else integrate
        return [Integration(piece.weight, t, s, operation(weight, t, s.low, s.high, known), known) for s in spans]

    for region, integrations in _generic(split(work, narrow(known, outer)), piece, left):
        for integration in integrations:
            value = integration.worked.value
            if integration.worked.rule == "unevaluated" and others and value.has(*others):
                raise CannotDerive("values.no-closed-form", term=write(value))
            yield integration, replace(piece, weight=integration.value, region=outer + region)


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
