"""Objectives with absolute values in them."""

from __future__ import annotations

from itertools import accumulate

from sympy import Abs, Add, Expr, Max, Min, Mod, Symbol

from symbayes.algebra.cases import split
from symbayes.algebra.forms.write import write
from symbayes.algebra.polynomials import coefficients, expand
from symbayes.algebra.relation import Region, compare
from symbayes.algebra.signs.known import Known
from symbayes.algebra.solving.intervals import bounds, meet, point
from symbayes.algebra.statistics import elements, median
from symbayes.algebra.values import Interval, Statistic, Total
from symbayes.derivation import Step
from symbayes.derive.estimation.objective import Objective, Peak
from symbayes.derive.estimation.search import Search, extreme
from symbayes.errors import CannotDerive
from symbayes.wording import Message


def has_kinks(objective: Objective, t: Symbol) -> bool:
    return any(kink.has(t) for term in objective.terms for kink in term.atoms(Abs, Max, Min))


def smooth(expr: Expr, t: Symbol, known: Known) -> Expr:
    """The expression with each kink in t resolved, by cases."""
    if not expr.has(t) or expr.is_Atom:
        return expr
    if isinstance(expr, Statistic) and expr.has(Abs, Max, Min):
        raise CannotDerive("estimation.kinked-data", term=write(expr))
    first, *rest = args = [smooth(arg, t, known) for arg in expr.args]
    if isinstance(expr, Abs):
        return first if known.decide(compare(first, ">=", 0)) else -first
    if isinstance(expr, Max | Min):
        for other in rest:
            first = first if known.decide(compare(first, ">=", other)) == isinstance(expr, Max) else other
        return first
    return expr.func(*args)


def stretches(objective: Objective, span: Interval, search: Search) -> list[tuple[Region, Objective]]:
    """The parts of the span between kinks, and the smooth function on each."""
    from dataclasses import replace

    t = search.t
    cases = split(
        lambda known: tuple(smooth(term, t, known) for term in objective.terms),
        search.known.given(*bounds(span, t)),
        lambda expr: expr.has(t),
    )
    return [((*bounds(span, t), *region), replace(objective, terms=terms)) for region, terms in cases]


def at_median(objective: Objective, span: Interval, search: Search) -> Peak | None:
    """Σ w |a - t| falls while more weight lies above t than below it, and rises after: it is least at a median."""
    t, known = search.t, search.known
    parts = [
        part.as_independent(t, as_Add=False) for part in Add.make_args(expand(Add(*objective.terms))) if part.has(t)
    ]
    unit = -objective.sense * parts[0][0]
    kinks = [_kink(distance, t) for _, distance in parts]
    weighed = [(kink[0], kink[1] * scale / parts[0][0]) for kink, (scale, _) in zip(kinks, parts, strict=True) if kink]
    if len(weighed) < len(parts) or known.sign(unit) != 1:
        return None
    if isinstance(total := parts[0][1], Total):
        if len(parts) > 1 or elements(weighed[0][1]):
            return None
        if not search.suppose(Mod(total.args[1], 2) - 1, "="):
            raise CannotDerive("estimation.even-median", variable=write(t))
        best = point(median(weighed[0][0], total.args[1], known))
    elif all(at.is_Rational and weight.is_Rational and weight > 0 for at, weight in weighed):
        weighed.sort()
        below = list(accumulate(weight for _, weight in weighed))
        low = next(at for (at, _), mass in zip(weighed, below, strict=True) if 2 * mass >= below[-1])
        high = next(at for (at, _), mass in zip(weighed, below, strict=True) if 2 * mass > below[-1])
        best = Interval(low, high, True, True)
    else:
        return None
    if isinstance(total, Total) and all(
        end.is_infinite or closed for end, closed in ((span.low, span.low_closed), (span.high, span.high_closed))
    ):
        value = best.low
        for end, side in ((span.low, 1), (span.high, -1)):
            value = value if end.is_infinite else extreme([value, end], side)
        best = point(value)
    elif found := meet(span, best, known):
        best = found[0]
    else:
        return None
    reason = Message("estimation.median", variable=write(t), extreme=objective.extreme)
    search.steps.append(Step(reason, [search.written(best)]))
    return Peak(objective, t, best.low if best.low == best.high else best)


def _kink(distance: Expr, t: Symbol) -> tuple[Expr, Expr] | None:
    """(a, w) for w |a - t|, or for the typical term of a total."""
    inner = distance.args[0] if isinstance(distance, Total) else distance
    line = coefficients(inner.args[0], t) if isinstance(inner, Abs) else None
    return (-line[0] / line[1], abs(line[1])) if line and len(line) == 2 else None
