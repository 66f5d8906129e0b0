"""From a measure to the distribution that it is proportional to."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass, replace
from itertools import pairwise

from sympy import Add, Dummy, Expr, S, Symbol

from symbayes.algebra.calculus.iterated import Record, sum_out
from symbayes.algebra.calculus.kernel import shape
from symbayes.algebra.cases import decide
from symbayes.algebra.forms.tidy import tidy
from symbayes.algebra.forms.write import write
from symbayes.algebra.functions import is_undefined
from symbayes.algebra.lists import ascending
from symbayes.algebra.relation import Piece, compare, inside, whole_value
from symbayes.algebra.signs.known import Known
from symbayes.algebra.solving import inequalities
from symbayes.algebra.values import Interval, Range, Value
from symbayes.errors import BadInput, CannotDerive
from symbayes.families.density import Density
from symbayes.families.law import Finite, Law
from symbayes.families.recognise import recognise
from symbayes.families.vectors import Dirichlet
from symbayes.measure.joint import Measure


class NoMass(Exception):
    """The measure is zero: its evidence cannot happen."""


@dataclass(frozen=True)
class Segment:
    span: Interval | Range
    weight: Expr


@dataclass(frozen=True)
class Normalised:
    """A law, with the segments of the measure that it came from and their total, where those were needed."""

    law: Law
    segments: Sequence[Segment] = ()
    total: Expr | None = None
    record: Record | None = None


def normalise(measure: Measure) -> Normalised:
    known, variables = measure.known, measure.variables
    if not measure.pieces:
        raise NoMass
    if (law := measure.own_law) and not law.improper:
        return Normalised(law)
    if all(variable in piece.point for piece in measure.pieces for variable in variables):
        keys = [tuple(piece.point[variable] for variable in variables) for piece in measure.pieces]
        return _table(
            [(key if len(key) > 1 else key[0], p.weight) for key, p in zip(keys, measure.pieces, strict=True)], measure
        )
    if len(variables) > 1:
        return _several(measure)
    (t,) = variables
    parts = segments(measure.pieces, t, known)
    if not parts:
        raise NoMass
    if atoms := [part for part in parts if isinstance(part.span, Interval) and part.span.low == part.span.high]:
        if len(atoms) < len(parts):
            raise CannotDerive("measure.mixed", variable=write(t))
        return _table([(part.span.low, part.weight) for part in parts], measure)
    if len(parts) == 1 and (law := recognise(parts[0].weight, t, parts[0].span, known)):
        return Normalised(law, parts)
    counted = frozenset([t] if isinstance(parts[0].span, Range) else [])
    whole = replace(parts[0].span, high=parts[-1].span.high)
    pieces = [Piece(part.weight, inside(t, part.span), counted=counted) for part in parts]
    if len(parts) == 1:
        parts = [Segment(whole, shape(parts[0].weight, t, known.given(*inside(t, whole))).kernel)]
        pieces = [replace(pieces[0], weight=parts[0].weight)]
    return replace(_density(pieces, {t: whole}, measure), segments=parts)


def _proper(total: Expr, measure: Measure) -> Expr:
    if total == 0:
        raise NoMass
    if (total.has(S.Infinity) and total.is_infinite) or is_undefined(total):
        raise BadInput("measure.improper", variables=list(map(write, measure.variables)))
    return tidy(total, measure.known)


def _table(rows: Sequence[tuple[Value, Expr]], measure: Measure) -> Normalised:
    total = _proper(Add(*(weight for _, weight in rows)), measure)
    return Normalised(Finite({value: tidy(weight / total, measure.known) for value, weight in rows}), total=total)


def _density(pieces: Sequence[Piece], supports: dict[Symbol, Interval | Range], measure: Measure) -> Normalised:
    known, record = measure.known, Record()
    masses = sum_out(pieces, list(supports), known, record)
    total = _proper(Add(*(piece.weight for piece in masses if decide(piece.region, known))), measure)
    local = {t: Dummy(local_name(t, pieces), real=True) for t in supports}
    parts = [
        part
        for piece in pieces
        for part in replace(
            piece, weight=tidy(piece.weight / total, known.given(*piece.region)), counted=frozenset()
        ).at(local)
    ]
    ends = {
        local[t]: replace(span, low=span.low.xreplace(local), high=span.high.xreplace(local))
        for t, span in supports.items()
    }
    return Normalised(Density(ends, parts), total=total, record=record)


def local_name(variable: Symbol, pieces: Sequence[Piece]) -> str:
    """The letter for a value of a variable: x for X, and one that the formulas do not use already."""
    taken = {other.name for piece in pieces for other in piece.symbols if other != variable}
    own = variable.name.partition("[")[0].lower() if variable.name.partition("[")[0].isidentifier() else "t"
    return next(name for name in (own, "t", "u", "z", "w", f"{own}_0") if name not in taken and name not in ("e", "pi"))


def _several(measure: Measure) -> Normalised:
    """A joint law: Dirichlet on the simplex, or a density whose range for each variable depends on those before."""
    variables, known, (piece, *others) = measure.variables, measure.known, measure.pieces
    if not others and compare(1 - Add(*variables), "=", 0) in piece.region:
        shapes = [
            shape(piece.weight, t, known.given(*(compare(u, ">", 0) for u in variables))).statistics for t in variables
        ]
        from sympy import log

        powers = [found.get(log(t), S.Zero) for found, t in zip(shapes, variables, strict=True)]
        if (
            all(
                set(found) <= {log(t)} and not power.has(*variables)
                for found, t, power in zip(shapes, variables, powers, strict=True)
            )
            and len(piece.region) == len(variables) + 1
        ):
            return Normalised(Dirichlet([tidy(power + 1, known) for power in powers]))
    supports: dict[Symbol, Interval | Range] = {}
    for at, t in enumerate(variables):
        region = [r for r in piece.region if r.expr.has(t) and not r.expr.has(*variables[at + 1 :] or [S.NaN])]
        parts = segments(
            [replace(piece, region=tuple(region), weight=S.One)],
            t,
            known.given(*(b for u, s in supports.items() for b in inside(u, s))),
        )
        if others or piece.point or len(parts) != 1 or any(r.op == "=" and whole_value(r) is None for r in region):
            raise CannotDerive("measure.joint", variables=list(map(write, variables)))
        supports[t] = parts[0].span
    region = tuple(bound for t, span in supports.items() for bound in inside(t, span))
    return _density([replace(piece, region=region)], supports, measure)


def segments(pieces: Sequence[Piece], t: Symbol, known: Known) -> list[Segment]:
    """A sum of pieces in one variable, as disjoint ascending segments. A point mass is a segment of no length."""
    spans: list[Segment] = []
    for piece in pieces:
        is_counted = t in piece.counted
        region = [
            r
            for r in piece.region
            if r.expr.has(t) and not (is_counted and known.given(integers=[t]).is_integer(whole_value(r) or S.Half))
        ]
        if any(whole_value(relation) is not None for relation in region):
            raise CannotDerive("measure.lattice", variable=write(t))
        if not decide([relation for relation in piece.region if not relation.expr.has(t)], known):
            continue
        is_atom = any(relation.op == "=" for relation in region)
        found: Sequence[Interval | Range] = inequalities.solve(
            tuple(r for r in region if is_counted or r.op != "!="), t, known
        )
        if is_counted:
            found = inequalities.integers(found, known)
        for span in found:
            if span.low == span.high and (is_atom or is_counted):
                spans.append(Segment(span, piece.weight.xreplace({t: span.low})))
            elif span.low != span.high:
                spans.append(Segment(span, piece.weight))
    if all(part.span.low == part.span.high for part in spans):
        spans = [Segment(Interval(part.span.low, part.span.low, True, True), part.weight) for part in spans]
    elif len({type(part.span) for part in spans}) > 1:
        raise CannotDerive("measure.mixed", variable=write(t))
    return _disjoint(spans, t, known) if len(spans) > 1 else spans


def _disjoint(spans: Sequence[Segment], t: Symbol, known: Known) -> list[Segment]:
    is_counted = isinstance(spans[0].span, Range)
    atoms = [part for part in spans if not is_counted and part.span.low == part.span.high]
    wide = [(part.span.low, part.span.high + is_counted * S.One, part.weight) for part in spans if part not in atoms]
    finite = dict.fromkeys(end for low, high, _ in wide for end in (low, high))
    ends = ascending(list(finite), known)
    parts: list[Segment] = []
    for at, (low, high) in enumerate(pairwise(ends)):
        covering = [weight for a, b, weight in wide if ends.index(a) <= at < ends.index(b)]
        if not covering or known.holds(compare(low, "=", high)):
            continue
        span = Range(low, high - 1) if is_counted else Interval(low, high, bool(parts), False)
        weight = tidy(Add(*covering), known.given(*inside(t, span))) if len(covering) > 1 else covering[0]
        if parts and parts[-1].span.high + is_counted * S.One == low and _agree(parts[-1], weight, t):
            span = replace(parts.pop().span, high=span.high)
        elif (
            parts
            and is_counted
            and low == high - 1
            and parts[-1].span.high + 1 == low
            and _agree(Segment(span, weight), parts[-1].weight, t)
        ):
            weight = parts[-1].weight
            span = replace(parts.pop().span, high=span.high)
        parts.append(Segment(span, weight))
    masses = {part.span: Add(*(other.weight for other in atoms if other.span == part.span)) for part in atoms}
    return [*parts, *(Segment(span, mass) for span, mass in masses.items())]


def _agree(part: Segment, weight: Expr, t: Symbol) -> bool:
    """Whether this formula would serve for the segment too."""
    from symbayes.algebra.polynomials import is_zero

    at = {t: part.span.low} if part.span.low == part.span.high else {}
    difference = (part.weight - weight).xreplace(at)
    return not is_undefined(difference) and is_zero(difference)
