"""The global maximiser of a function in pieces, and the argument that it is one."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import replace

from sympy import Add, Expr, Mod, Pow, S, Symbol, ceiling, exp, floor, sign

from symbayes import limits
from symbayes.algebra.cases import Undecided, decide, split
from symbayes.algebra.forms.products import expand_log
from symbayes.algebra.forms.write import write
from symbayes.algebra.lists import ascending
from symbayes.algebra.polynomials import coefficients, is_zero
from symbayes.algebra.relation import Condition, Piece, Region, Relation, compare
from symbayes.algebra.signs.known import Known
from symbayes.algebra.solving.inequalities import isolate
from symbayes.algebra.solving.intervals import ask, bounds, integers
from symbayes.algebra.values import Interval, Value
from symbayes.derivation import Grid, Step
from symbayes.derive.context import Answer, Context
from symbayes.derive.estimation.integers import successive
from symbayes.derive.estimation.kinks import at_median, has_kinks, stretches
from symbayes.derive.estimation.objective import MOST_SHOWN, Kind, Objective, Peak, written_sum
from symbayes.derive.estimation.search import Search, without
from symbayes.derive.estimation.slope import Slope
from symbayes.errors import BadInput, CannotDerive
from symbayes.notation.term import Term, chain, op
from symbayes.wording import Message

MOST_ORDERS = 6  # of several variables, that are tried
FEW = 12  # integers that are simply listed


def maximise(
    pieces: Sequence[Piece],
    variables: Sequence[Symbol],
    context: Context,
    name: Term,
    *,
    least: bool = False,
    kind: Kind = "function",
) -> Answer:
    """The best place within the pieces, and within what the context knows of the variables."""
    free = [t for t in variables if not any(t in piece.point for piece in pieces)]
    ranges = tuple(r for r in context.known.relations if free and r.expr.has(*free))
    counted = {t for t in free if context.known.is_integer(t) or any(t in piece.counted for piece in pieces)}
    known = without(context.known, free) if free else context.known
    cells = list(_cells(pieces, free, known.given(*ranges, integers=counted)))
    peaks: list[Peak] = []
    steps: list[Step] = []
    for cell in cells:
        objective = Objective(name, kind, -1 if least else 1, place=cell.point).of(cell.weight)
        if not free:
            peaks.append(Peak(objective, variables[0], cell.point[variables[0]]))
            continue
        search = Search(context, known, free[0], free[1:], counted, is_alone=len(cells) == 1)
        region = (*ranges, *cell.region)
        found = _profiled(_with_logs(objective, region, search), region, search)
        peaks += found
        steps += search.steps if len(cells) == 1 or not found else [_on_piece(cell, found, search)]
    if not peaks:
        raise BadInput("estimation.no-range", variable=[write(t) for t in variables])
    known = without(context.known, free) if free else context.known
    best = _compared(_local(peaks, known), variables, context.knowing(known), steps)
    return Answer(_value(best, variables, context.knowing(known)), steps, edge=all(peak.is_edge for peak in best))


def _cells(pieces: Sequence[Piece], free: Sequence[Symbol], known: Known) -> Iterator[Piece]:
    """The same function on regions that do not overlap."""
    groups: dict[frozenset[tuple[Symbol, Value]], list[Piece]] = {}
    for piece in pieces:
        groups.setdefault(frozenset(piece.point.items()), []).append(piece)
    for group in groups.values():
        if len(group) == 1 and free:
            yield group[0]
            continue
        cases = split(
            lambda case, group=group: [piece.weight for piece in group if decide(piece.region, case)],  # type: ignore[misc]
            known,
            lambda expr: bool(free) and expr.has(*free),
        )
        yield from (Piece(Add(*weights), region, group[0].point) for region, weights in cases if weights)


def _on_piece(cell: Piece, peaks: Sequence[Peak], search: Search) -> Step:
    settings = [chain(write(t), "=", write(value)) for t, value in cell.point.items()]
    spans = dict.fromkeys(search.written(peak.span) for peak in peaks if peak.span and not settings)
    return Step(Message("estimation.on-piece", where=[*settings, *spans]), _places(peaks, search.context), search.steps)


def _places(peaks: Sequence[Peak], context: Context) -> list[Term]:
    return [
        chain(write(peak.t), "=", context.show(peak.value))
        for peak in peaks
        if peak.is_inside and isinstance(peak.value, Expr)
    ]


def _with_logs(objective: Objective, region: Region, search: Search) -> Objective:
    """A product is easier to differentiate as a log, if it is positive."""
    variables, weight = [search.t, *search.others], objective.weight
    if weight.has(*variables) and set(variables) - search.counted:
        strict = [Relation(r.expr, ">") if r.op == ">=" else r for r in region]
        inside = search.context.knowing(search.known.given(*strict))
        has_powers = any(power.has(*variables) and not power.exp.is_Rational for power in weight.atoms(exp, Pow))
        if objective.kind != "function" or (has_powers and not weight.is_Add and inside.known.sign(weight) == 1):
            logged = objective.logged(variables, inside.known)

            def line() -> list[Term]:
                is_whole = objective.kind != "density" and is_zero(
                    expand_log(weight, inside.known) - Add(*logged.terms)
                )
                return [chain(logged.title, "=", written_sum(logged.terms, inside, not is_whole))]

            search.steps.append(
                Step(Message("estimation.log" if objective.sense > 0 else "estimation.log-least"), line)
            )
            return logged
    return objective


def _profiled(objective: Objective, region: Region, search: Search) -> list[Peak]:
    """Maximise over one variable at any values of the others, put that in, and go on with the rest."""
    variables = [search.t, *search.others]
    if len(variables) == 1:
        return _along(objective, region, search)
    if peak := _on_simplex(objective, region, search):
        return [peak]
    context, score = search.context, Add(*objective.terms)

    def ease(t: Symbol) -> tuple[bool, bool, bool]:
        is_bounded = any(r.expr.has(t) and r.expr.free_symbols - set(variables) for r in region)
        return not is_bounded, coefficients(score, t) is None and not has_kinks(objective, t), t in search.counted

    for t in sorted(variables, key=ease):
        others = [other for other in variables if other != t]
        own, rest = (tuple(r for r in region if r.expr.has(t) is wanted) for wanted in (True, False))
        trial = replace(context, conditions=[])
        inner = replace(search, context=trial, known=search.known.given(*rest), t=t, others=others, steps=[])
        try:
            peaks = _along(objective, own, inner)
        except (Undecided, CannotDerive) as error:
            limits.tick()
            if isinstance(error, Undecided) and not error.relation.expr.has(*others):
                raise
            continue
        if len(peaks) > 1 or (peaks and not peaks[0].is_inside):
            if len(peaks) == 1 and search.is_alone:
                raise _not_attained(peaks[0], inner.known)
            continue
        context.known, context.conditions = trial.known, context.conditions + trial.conditions
        if not peaks:
            return []
        profile = peaks[0].objective.profile(t, peaks[0].value)
        left = tuple(r for r in inner.known.relations if r.expr.has(*others))
        outer = replace(search, known=without(inner.known, others), t=others[0], others=others[1:])
        shown = context.knowing(inner.known)
        line = lambda: [
            chain(profile.title, "=", written_sum((e for e in profile.terms if e.has(*others)), shown, True))
        ]  # noqa: E731
        reason = Message("estimation.profile", variable=write(t), others=[write(other) for other in others])
        search.steps += [*inner.steps, Step(reason, line)]
        return _profiled(profile, left, outer)
    equations = [chain(write(context.tidy(score.diff(t))), "=", write(0)) for t in variables]
    raise CannotDerive("estimation.unsolved", equation=equations, extreme=objective.extreme)


def _on_simplex(objective: Objective, region: Region, search: Search) -> Peak | None:
    """Σ c log p, where the p add up to 1, is greatest at p = c/Σc."""
    variables = [search.t, *search.others]
    total = Add(*variables) - 1
    if not any(r.op == "=" and r.expr in (total, -total) for r in region):
        return None
    context = search.context
    counts = [context.tidy(Add(*objective.terms).diff(p) * p) for p in variables]
    simplex = search.known.given(Relation(total, "="), *(compare(p, ">", 0) for p in variables))
    if objective.sense < 0 or any(count.has(*variables) for count in counts) or not all(map(simplex.holds, region)):
        return None
    closed = [compare(p, ">", 0) not in region for p in variables]
    fits = (
        (c and search.known.holds(compare(n, ">=", 0))) or search.suppose(n)
        for n, c in zip(counts, closed, strict=True)
    )
    if not all(fits) or not search.suppose(size := Add(*counts)):
        return None
    multiplier = write(Symbol("lambda" if "lambda" not in context.model.symbols else "eta"))
    pairs = [(write(p), context.show(count)) for p, count in zip(variables, counts, strict=True)]
    slopes = [chain(op("/", count, p), "=", multiplier) for p, count in pairs]
    constraint = chain(write(total + 1), "=", write(1))
    values = [context.tidy(count / size) for count in counts]
    solved = [chain(p, "=", context.show(value)) for (p, _), value in zip(pairs, values, strict=True)]
    search.steps += [
        Step(Message("estimation.lagrange", multiplier=multiplier, constraint=constraint), slopes),
        Step(Message("estimation.multiplier"), [chain(multiplier, "=", context.show(size)), *solved]),
        Step(Message("estimation.simplex-concave")),
    ]
    return Peak(
        replace(objective, place={**objective.place, **dict(zip(variables, values, strict=True))}), search.t, values[0]
    )


def _along(objective: Objective, region: Region, search: Search) -> list[Peak]:
    """The peaks in one variable."""
    t, spans = search.t, search.spans(region)
    if any(jump.has(t) for jump in objective.weight.atoms(floor, ceiling, sign, Mod)) and t not in search.counted:
        raise CannotDerive("estimation.jumps", variable=write(t))
    if objective.kind == "function" and not objective.is_log:
        total = Add(*objective.terms)
        spans = [part for span in spans for part in _defined(total, span, search)]
    if t in search.counted:
        return _on_integers(objective, spans, search)
    smooth = [(objective, span) for span in spans]
    if has_kinks(objective, t):
        if len(spans) == 1 and (peak := at_median(objective, spans[0], search)):
            return [peak]
        apart = replace(search, is_alone=False)
        smooth = [
            (part, s)
            for span in spans
            for where, part in stretches(objective, span, search)
            for s in apart.spans(where)
        ]
    search.is_alone &= len(smooth) == 1
    peaks = []
    for part, span in smooth:
        if span.low == span.high:
            peaks.append(Peak(part, t, span.low, span))
            reason = Message("estimation.one-value", variable=write(t))
            search.steps += [Step(reason, [search.written(span)])] * search.is_alone
            continue
        own = search if len(smooth) == 1 else replace(search, steps=[])
        peaks += (found := Slope(part, span, own).peaks())
        search.steps += (
            [] if own is search else own.steps if len(own.steps) == 1 else [_on_piece(Piece(S.One), found, own)]
        )
    return _local(peaks, search.known)


def _defined(function: Expr, span: Interval, search: Search) -> list[Interval]:
    if coefficients(function, search.t) is not None:
        return [span]
    return isolate(function, "=", function, search.t, search.known.given(*bounds(span, search.t))).intervals


def _on_integers(objective: Objective, spans: list[Interval], search: Search) -> list[Peak]:
    ranges = integers(spans, search.known)
    search.is_alone &= len(ranges) == 1
    peaks: list[Peak] = []
    for part in ranges:
        if not part.is_finite or part.high - part.low >= FEW:
            try:
                peaks += successive(objective, part, search)
                continue
            except CannotDerive:
                limits.tick()
                if not part.is_finite:
                    raise
        limits.within("cases", part.high - part.low)
        peaks += [Peak(objective, search.t, value) for value in part]
    return peaks


def _local(peaks: list[Peak], known: Known) -> list[Peak]:
    """An end of one piece is no peak if the next piece goes on from the same height, and gets better."""

    def is_passed(peak: Peak) -> bool:
        for other in peaks if peak.side and not peak.value.is_infinite else ():
            span = other.span
            if span and span.low != span.high and other.t == peak.t and other.objective.place == peak.objective.place:
                is_next = (span.high if peak.side > 0 else span.low) == peak.value
                has_peak = any(p.span == span and (p.value in (peak.value, span)) for p in peaks)
                if (
                    is_next
                    and not has_peak
                    and replace(other, value=peak.value, side=-peak.side).height(known) == peak.height(known)
                ):
                    return True
        return False

    kept = [peak for peak in peaks if not is_passed(peak)]
    reached = [(peak.place, peak.objective.weight) for peak in kept if peak.side and peak.is_inside]
    return [peak for peak in kept if peak.is_inside or (peak.place, peak.objective.weight) not in reached]


def _compared(peaks: list[Peak], variables: Sequence[Symbol], context: Context, steps: list[Step]) -> list[Peak]:
    """The highest of the peaks. If the top is only approached, there is no answer."""
    known, objective, best = context.known, peaks[0].objective, peaks
    if len(peaks) > 1 or not steps:
        heights = [peak.height(known) for peak in peaks]
        best, top = peaks[:1], heights[0]
        for peak, height in zip(peaks[1:], heights[1:], strict=True):
            limits.tick()
            order = objective.sense * order_of(height, top, known)
            best, top = ([peak], height) if order > 0 else (best + [peak] * (order == 0), top)

        def table() -> list[Grid]:
            shown = [at for at, peak in enumerate(peaks) if len(peaks) <= 2 * MOST_SHOWN or peak in best or at < 3]
            rows = [[*(context.show(peaks[at].place[t]) for t in variables), context.show(heights[at])] for at in shown]
            rows += [[op("...")] * (len(variables) + 1)] * (len(shown) < len(peaks))
            return [
                Grid(
                    [
                        *map(write, variables),
                        Message("estimation.weight") if objective.kind == "density" else objective.name,
                    ],
                    rows,
                )
            ]

        steps.append(
            Step(
                Message("estimation.compare" if len(best) == 1 else "estimation.tie", extreme=objective.extreme), table
            )
        )
    if attained := [peak for peak in best if peak.is_attained(known)]:
        return attained
    raise _not_attained(best[0], known)


def order_of(one: Expr, other: Expr, known: Known) -> int:
    """1, 0 or -1 as one is greater, equal or less. Products of symbolic powers are compared by their logs."""
    one, other = (S.Infinity if value is S.ComplexInfinity else value for value in (one, other))
    if one == other:
        return 0
    if one.is_infinite or other.is_infinite:
        return 1 if one is S.Infinity or other is S.NegativeInfinity else -1
    gap = one - other
    if (
        any(not power.exp.is_number for power in (one / other if other else one).atoms(exp, Pow))
        and known.sign(one) == known.sign(other) == 1
    ):
        from symbayes.algebra.forms.tidy import tidy

        gap = tidy(expand_log(tidy(one / other, known), known), known)
    return 1 if ask(gap, ">", 0, known) else -1 if ask(gap, "<", 0, known) else 0


def _not_attained(peak: Peak, known: Known) -> BadInput:
    approach = op("->", write(peak.t), write(peak.value))
    objective = peak.objective
    key = "estimation.not-attained" if peak.value.is_infinite else "estimation.open-end"
    return BadInput(key, name=objective.name, extreme=objective.extreme, approach=approach, end=write(peak.value))


def _value(best: Sequence[Peak], variables: Sequence[Symbol], context: Context) -> Value:
    """One place stands alone, ties make an ascending list, and an interval or an equation makes a condition."""
    places = list(dict.fromkeys(tuple(context.tidy(peak.place[t]) for t in variables) for peak in best))
    if any(isinstance(value, Interval | Condition) for place in places for value in place):
        regions = [
            tuple(r for t, value in zip(variables, place, strict=True) for r in _holding(t, value)) for place in places
        ]
        return Condition(tuple(regions), variables[0] if len(variables) == 1 else None)
    found = [place[0] if len(variables) == 1 else list(place) for place in places]
    if len(found) > 1 and len(variables) == 1 and all(isinstance(value, Expr) for value in found):
        found = ascending(found, context.known)
    return found[0] if len(found) == 1 else found


def _holding(t: Symbol, value: Value) -> Region:
    if isinstance(value, Condition):
        return value.regions[0]
    return bounds(value, t) if isinstance(value, Interval) else (compare(t, "=", value),)
