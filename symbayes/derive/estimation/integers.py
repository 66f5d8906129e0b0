"""The peaks of a function of an integer, from the ratio or the difference of successive terms."""

from __future__ import annotations

from sympy import Expr, S, binomial, factorial, fraction, gamma

from symbayes.algebra.forms.write import write
from symbayes.algebra.polynomials import coefficients, factors
from symbayes.algebra.relation import Relation, whole
from symbayes.algebra.solving.inequalities import solve
from symbayes.algebra.solving.intervals import ask, bounds, floor, integers
from symbayes.algebra.values import Interval, Range
from symbayes.derivation import Step
from symbayes.derive.estimation.objective import Objective, Peak
from symbayes.derive.estimation.search import Search
from symbayes.notation.term import Term, chain, equation, joined, minus, op
from symbayes.wording import Message


def successive(objective: Objective, whole_range: Range, search: Search) -> list[Peak]:
    """Each run of steps up ends at a peak, and a level step at its end makes a tie."""
    t, low, high = search.t, whole_range.low, whole_range.high
    span = Interval(low + 1, high, not low.is_infinite, not high.is_infinite)
    inside = search.context.knowing(search.known.given(*bounds(span, t), integers=[t]))
    now = objective.settled_weight()
    before = now.xreplace({t: t - 1})
    is_ratio = objective.kind != "function" or (now.has(binomial, factorial, gamma) and inside.known.sign(now) == 1)
    change = inside.tidy(now / before if is_ratio else now - before)
    gain = objective.sense * (change - int(is_ratio))

    def line() -> list[Term]:
        terms = [inside.show(now), inside.show(before)]
        return [equation(op("/", *terms) if is_ratio else minus(*terms), inside.show(change))]

    search.steps.append(
        Step(Message("estimation.ratio" if is_ratio else "estimation.difference", variable=write(t)), line)
    )
    test = chain(inside.show(change), ">=" if objective.sense > 0 else "<=", write(int(is_ratio)))
    if peak := _symbolic(objective, gain, test, whole_range, search, inside.known):
        return [peak]
    if not solve((Relation(gain, "!="),), t, inside.known):
        search.steps.append(Step(Message("estimation.flat", span=search.written(span), variable=write(t))))
        return [Peak(objective, t, Interval(low, high, span.low_closed, span.high_closed), is_edge=True)]
    runs = integers(solve((Relation(gain, ">="),), t, inside.known), search.known)
    whole_span = Interval(low, high, span.low_closed, span.high_closed)
    peaks = [] if runs and runs[0].low == low + 1 else [Peak(objective, t, low, whole_span, int(bool(low.is_infinite)))]
    for run in runs:
        is_level = not run.high.is_infinite and ask(gain.xreplace({t: run.high}), "=", 0, search.known)
        tops = [run.high - 1, run.high] if is_level else [run.high]
        peaks += [Peak(objective, t, top, whole_span, -int(bool(top.is_infinite))) for top in tops]
    where = [search.written(Interval(run.low, run.high, True, True)) for run in runs]
    reached = [chain(write(t), "=", write(peak.value)) for peak in peaks if peak.is_inside]
    key = "estimation.runs" if runs else "estimation.no-runs"
    reason = Message(key, test=test, spans=where, extreme=objective.extreme)
    search.steps.append(Step(reason, [joined("or", reached)] if reached else []))
    return peaks


def _symbolic(objective: Objective, gain: Expr, test: Term, ends: Range, search: Search, known) -> Peak | None:
    """Where the steps go up just while t ≤ r, the answer is ⌊r⌋. The tie at a whole r is an edge."""
    t = search.t
    scale, parts = factors(gain)
    unsure = [(part, power) for part, power in parts if part.has(t) and not known.sign(part)]
    if not search.is_alone or len(unsure) != 1 or unsure[0][1] != 1 or gain.free_symbols == {t}:
        return None
    line = coefficients(unsure[0][0], t)
    if not line or len(line) != 2:
        return None
    rest = scale * S.One
    for part, power in parts:
        rest *= part**power if part != unsure[0][0] else line[1]
    if rest.has(t):
        signed = [(known.sign(part), power) for part, power in parts if part.has(t) and part != unsure[0][0]]
        rest = rest.as_independent(t, as_Add=False)[0]
        for sign, power in signed:
            rest *= sign ** abs(power)
    root = search.context.knowing(search.known).tidy(-line[0] / line[1])
    top, bottom = fraction(-rest)
    if not (search.suppose(bottom) and search.suppose(top)):
        return None
    if not all(
        end.is_infinite or search.suppose(side * (root - end), link)
        for end, side, link in ((ends.low, 1, ">="), (ends.high + 1, -1, ">"))
    ):
        return None
    if root != floor(root, search.known) and not search.suppose(whole(root).expr, "!="):
        return None
    if root == floor(root, search.known):
        return None
    best = floor(root, search.known)
    reason = Message(
        "estimation.runs", test=test, spans=[chain(write(t), "<=", write(root))], extreme=objective.extreme
    )
    search.steps.append(Step(reason, [chain(write(t), "=", write(best))]))
    search.steps.append(Step(Message("estimation.whole-tie", root=write(root), other=write(root - 1))))
    return Peak(objective, t, best)
