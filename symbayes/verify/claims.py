"""An answer of any kind, as numbers that can be set beside those that are found for them."""

from collections.abc import Callable, Iterator
from contextlib import suppress
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from symbayes.notation.statement import Distributed
from symbayes.notation.term import Call, Chain, Name, Op, Term, names, op, walk
from symbayes.verify import averages, decisions, facts
from symbayes.verify.calculus import integrate, ranges_of
from symbayes.verify.calls import SEARCHES
from symbayes.verify.evidence import Evidence, given
from symbayes.verify.families import LAWS
from symbayes.verify.numbers import COMPARISONS, Column, Number, column, equal, mp
from symbayes.verify.problem import is_condition
from symbayes.verify.questions import evidence_of, updates
from symbayes.verify.reductions import all_of
from symbayes.verify.scope import Scope, Undrawn
from symbayes.verify.search import changes
from symbayes.verify.solving import equations_of
from symbayes.verify.trial import CannotTell, Method, Trial
from symbayes.verify.unknowns import assigned, is_in_range
from symbayes.verify.values import Value, elementwise, flattened
from symbayes.verify.worlds import Worlds

LEVELS = (0.5, 0.1, 0.9)
MOST_ENTRIES = 40
MOST_PROBES = 160


class Pair(NamedTuple):
    """`what` names the two numbers in wording/verify.toml, and `where` says at which value they were taken."""

    claimed: Number
    found: Number
    what: str = "value"
    where: Value = None


def pairs(question: Term, claim: Term, scope: Scope) -> list[Pair]:
    question, claim = scope.problem.expanded(question), _case_that_holds(claim, scope)
    match question, claim:
        case Call("update") as update, Op("list", claims):
            return [pair for one in zip(updates(update), claims, strict=True) for pair in pairs(*one, scope)]
        case Call("P") as asked, Op("table"):
            return _table(asked, claim, scope)
        case Call("P") as asked, Call(name) as law if name in LAWS:
            return _law(asked, law, scope)
        case Call("P", events, evidence), Call("between", ends):
            scope.trial.tools.add("programme")
            found = facts.bounds(events, evidence, scope)
            return [Pair(scope.number(end), value) for end, value in zip(ends, found, strict=True)]
        case Call("likelihood" | "loglikelihood", (parameter,)), Op("table"):
            table = scope.value(claim)
            values = (assigned(scope, {parameter: key}).number(question) for key in table.keys)
            return [Pair(a, b, "at", key) for key, a, b in zip(table.keys, table.entries, values, strict=True)]
        case Call("decide") as asked, Op("table") as rule:
            return _rule(asked, rule, scope)
        case Call("solve", (condition, *unknowns)), Op("list") if len(unknowns) > 1:
            return _substituted(condition, unknowns, scope.value(claim), scope)
        case Call(name) as asked, _ if name in SEARCHES and _is_region(asked, claim):
            return _region(asked, claim, scope)
    claimed = scope.value(claim)
    scope.trial.hints = [float(number) for number in flattened(claimed) if mp.isfinite(number)]
    return list(_matched(claimed, scope.value(question), scope))


def _case_that_holds(claim: Term, scope: Scope) -> Term:
    while isinstance(claim, Op) and claim.head == "if":
        then, condition, otherwise = claim.args
        claim = then if scope.truth(condition) == 1 else otherwise
    return claim


def _matched(claimed: Value, found: Value, scope: Scope) -> Iterator[Pair]:
    left, right = flattened(claimed), flattened(found)
    if len(left) != len(right):
        # Noise makes and breaks ties, and a search may miss a solution that is no crossing.
        scope.trial.is_doubtful |= scope.trial.method > Method.ENUMERATION
        yield Pair(len(left), len(right), "count")
        return
    if not left:
        yield Pair(0, 0, "count")
    if all(map(scope.problem.label_of, left)) and sorted(map(float, left)) == sorted(map(float, right)):
        right = left  # tied labels have no order of their own
    yield from (Pair(*sides) for sides in zip(left, right, strict=True))


def _table(question: Call, claim: Term, scope: Scope) -> list[Pair]:
    table = scope.value(claim)
    entries = sorted(zip(table.keys, table.entries, strict=True), key=lambda entry: -entry[1])[:MOST_ENTRIES]

    def work(worlds: Worlds) -> list[Pair]:
        value = flattened(worlds.value(op("list", *question.args)))
        found = []
        for at, (key, mass) in enumerate(entries):
            is_key = all_of(flattened(elementwise(equal, value, flattened(key))))
            found.append(Pair(mass, averages.probability(worlds, is_key, at)[0], "at", key))
        return found

    return [*given(evidence_of(question, scope), scope, work, question), Pair(sum(table.entries), 1, "total")]


def _law(question: Call, law: Call, scope: Scope) -> list[Pair]:
    """The two distribution functions, at some quantiles of the claimed law."""
    asked = op("list", *question.args)
    size = len(flattened(_first_draw(asked, scope)))
    parts = [Name(f"coordinate {at}") for at in range(size)]
    target = op("tuple", *parts) if size > 1 else parts[0]
    own = replace(scope, problem=scope.problem.with_only(Distributed(target, law)))
    coordinates = op("list", *parts)

    def corners(worlds: Worlds) -> list[list[float]]:
        numbers = worlds.value(coordinates)
        quantiles = np.array([[averages.quantile(worlds, x, mp.mpf(level))[0] for x in numbers] for level in LEVELS])
        quantiles = np.array([[_just_above(value) for value in row] for row in quantiles])
        single = [np.where(np.arange(size) == at, row, np.inf) for at in range(min(size, 4)) for row in quantiles]
        return [list(corner) for corner in (*single, *([quantiles[0]] if 1 < size < 5 else []))]

    cuts = given(Evidence(), replace(own, trial=Trial(101, 256)), corners, law)

    def levels(quantity: Term) -> Callable[[Worlds], list[Number]]:
        def work(worlds: Worlds) -> list[Number]:
            numbers = flattened(worlds.value(quantity))
            below = (
                all_of([COMPARISONS["<="](x, mp.mpf(end)) for x, end in zip(numbers, cut, strict=True)]) for cut in cuts
            )
            return [averages.probability(worlds, truth, (quantity, at))[0] for at, truth in enumerate(below)]

        return work

    claimed = given(Evidence(), own, levels(coordinates), law)
    found = given(evidence_of(question, scope), scope, levels(asked), question)
    compared = [
        Pair(a, b, "up-to", [mp.mpf(end) for end in cut]) for a, b, cut in zip(claimed, found, cuts, strict=True)
    ]
    if law.name in ("pdf", "pmf"):
        compared.append(Pair(integrate(law.args[0], ranges_of(law.args[1:]), scope), 1, "total"))
    return compared


def _first_draw(quantity: Term, scope: Scope) -> Value:
    return Worlds(replace(scope, trial=Trial(102, 4)), Method.SIMULATION, {}, {}).value(quantity)


def _just_above(value: float) -> float:
    """A short decimal, unless the value is one of a discrete law's own."""
    return (
        value
        if abs(value * 5040 - round(value * 5040)) < 1e-9
        else float(f"{value:.6g}")
        if np.isfinite(value)
        else value
    )


def _is_region(question: Call, claim: Term) -> bool:
    return is_condition(claim) or (question.name == "solve" and claim in (Name("true"), Name("false")))


def _region(question: Call, claim: Term, scope: Scope) -> list[Pair]:
    """Whether each of many points is in it, those just either side of its claimed ends among them."""
    unknown = names(question.args[1] if question.name in ("solve", "argmax", "argmin") else question.args[0])[0]
    without = replace(scope, values={name: value for name, value in scope.values.items() if name != unknown})
    for side in (side for part in walk(claim) if isinstance(part, Chain) for side in part.terms):
        with suppress(CannotTell, Undrawn):
            scope.trial.hints.append(float(without.number(side)))
    solutions = SEARCHES[question.name](question, scope)
    if solutions.grid is None or solutions.holds is None:
        raise CannotTell
    ends = np.array([hint for hint in scope.trial.hints if hint != round(hint)])
    grid = solutions.grid[~np.isclose(solutions.grid[:, None], ends, rtol=1e-7, atol=0).any(axis=1)]
    # Far out, or near 0, rounding decides a comparison such as 1 - exp(-t) < 1.
    reach = 100 * max([1, *map(abs, scope.trial.hints)])
    grid = grid[(np.abs(grid) <= reach) & ((np.abs(grid) >= 1e-3) | (grid == 0))]
    claimed = column(scope.repeated(len(grid)).binding({unknown: grid}).truth(claim), len(grid))
    found = solutions.holds(grid[None, :])[0]
    return [Pair(a, b, "holds", mp.mpf(point)) for a, b, point in zip(claimed, found, grid, strict=True)]


def _substituted(condition: Term, unknowns: list[Term], claimed: Value, scope: Scope) -> list[Pair]:
    """Both sides of each equation of a system, at each claimed solution."""
    found = []
    for solution in claimed if isinstance(claimed[0], list) else [claimed]:
        within = assigned(scope, dict(zip(unknowns, solution, strict=True)))
        for equation in equations_of(condition, scope):
            left, right = map(within.number, equation.terms)
            found.append(Pair(right, left, "sides"))
        if not is_in_range(names(*unknowns), within).all():
            found.append(Pair(1, 0, "holds", solution))
    return found


def _rule(question: Call, rule: Op, scope: Scope) -> list[Pair]:
    """The expected loss of the rule's action beside the least, across the features' range and at the rule's edges."""
    features = [Name(name) for name in names(*question.given) if name in scope.values and scope.problem.is_random(name)]
    if not features:
        raise CannotTell
    shapes = [scope.value(feature) for feature in features]
    probes = np.stack(decisions.outcomes(op("list", *features), scope), axis=1)
    probes = probes[np.abs(np.where(probes > 1e8, 0, probes)).max(axis=1) < 1e6]
    probes = probes[np.argsort(probes[:, 0], kind="stable")][:: max(1, len(probes) // MOST_PROBES)]

    def at(points: Column) -> Scope:
        numbers = iter(points.T)
        values = (elementwise(lambda _: next(numbers), shape) for shape in shapes)
        return assigned(scope.repeated(len(points)), dict(zip(features, values, strict=True)))

    def action(points: Column) -> Column:
        within, chosen = at(points), np.full(len(points), np.nan)
        for entry in rule.args:
            label, region = entry.children
            chosen[column(within.truth(region), len(points)) == 1] = float(scope.number(label))
        return chosen

    actions = action(probes)
    edges = np.flatnonzero(np.diff(actions) != 0)[:8]
    for start in edges if (probes != np.round(probes)).any(axis=0).all() else ():
        first, step = probes[start], probes[start + 1] - probes[start]
        along = lambda shares: action(first + shares.reshape(-1, 1) * step)  # noqa: B023, E731
        probes = np.concatenate(
            [probes, first + np.concatenate(changes(along, np.zeros(1), np.ones(1)))[:, None] * step]
        )
    within = at(probes)
    losses = decisions.losses(question, evidence_of(question, within), within)
    is_taken = np.isclose(losses.actions, action(probes)[:, None], rtol=1e-12, atol=0)
    taken = np.where(is_taken.any(axis=1), np.where(is_taken, losses.expected, 0).sum(axis=1), np.nan)
    found = [
        Pair(a, b, "loss", [mp.mpf(x) for x in row]) for a, b, row in zip(taken, losses.least, probes, strict=True)
    ]
    return found[::-1]
