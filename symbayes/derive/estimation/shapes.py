"""The shapes of a Beta or a Dirichlet, none of which has a formula in the others."""

from collections.abc import Sequence
from dataclasses import replace

from sympy import Add, Dummy, Expr, S, Symbol, ceiling, digamma, exp, trigamma

from symbayes.algebra.forms.write import write
from symbayes.algebra.numbers.balls import ball
from symbayes.algebra.polynomials import expand
from symbayes.algebra.relation import Condition, Region, Relation
from symbayes.algebra.special import Root
from symbayes.derive.estimation.objective import Objective, Peak
from symbayes.derive.estimation.search import Search
from symbayes.notation.term import call, chain, number
from symbayes.wording import Message

MOST_DOUBLINGS = 40


def together(objective: Objective, region: Region, search: Search) -> Peak | None:
    """Anything linear less n log B(a, b) is strictly concave, so its maximiser solves the score equations."""
    variables, context = [search.t, *search.others], search.context
    if not search.is_alone or search.counted or {r.expr if ">" in r.op else None for r in region} != {*variables}:
        return None
    whole, scores = Add(*variables), [objective.sense * Add(*objective.terms).diff(t) for t in variables]
    n = scores[0].diff(variables[1]) / trigamma(whole)
    if n.has(*variables) or search.known.sign(n) != 1:
        return None
    means = [expand(score / n + digamma(t) - digamma(whole)) for t, score in zip(variables, scores, strict=True)]
    if any(mean.has(*variables) for mean in means):
        return None
    means = [ends.low if (ends := search.known.bounds(mean)).low == ends.high else mean for mean in means]  # if given
    scores = [digamma(whole) - digamma(t) + context.tidy(mean) for t, mean in zip(variables, means, strict=True)]
    values = [Condition(((Relation(score, "="),),)) for score in scores]
    if len(variables) == 2 and all(mean.is_number for mean in means):
        if not (box := _box(scores, variables, (1 + exp(means[0]) - exp(means[1])) / 2)):
            return None
        sides = list(zip(scores, variables, *box, strict=True))
        pairs = (sides, sides[::-1])  # each score, with the other shape at its best
        values = [_root(score.xreplace({other[1]: _root(*other)}), *own) for (score, *own), other in pairs]
    search.say(Message("estimation.each-partial"), [chain(context.show(score), "=", number(0)) for score in scores])
    log_beta = call("log", call("B", *map(write, variables)))
    search.say(Message("estimation.log-beta", term=log_beta, extreme=objective.extreme))
    place = dict(zip(variables, values, strict=True))
    return Peak(replace(objective, place={**objective.place, **place}), search.t, values[0])


def _box(scores: Sequence[Expr], variables: Sequence[Symbol], share: Expr) -> list[Sequence[Expr]] | None:
    """Each score falls in its own shape and rises in the other, so the solution is above a corner where both are
    positive, and below one where both are negative. Far enough out, a/(a + b) = share gives the second."""
    sizes = [S(2) ** k for k in range(MOST_DOUBLINGS)]
    lows, highs = ((1 / s, 1 / s) for s in sizes), ((ceiling(s * share), ceiling(s - s * share)) for s in sizes)

    def has_sign(corner: Sequence[Expr], side: int) -> bool:
        point = dict(zip(variables, corner, strict=True))
        return all(side * ball(score, 256, point) > 0 for score in scores)

    low, high = (next((c for c in corners if has_sign(c, side)), None) for corners, side in ((lows, 1), (highs, -1)))
    return [low, high] if low and high else None


def _root(score: Expr, t: Symbol, low: Expr, high: Expr) -> Expr:
    return Root(score.xreplace({t: (own := Dummy(t.name, real=True))}), own, low, high)
