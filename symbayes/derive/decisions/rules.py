"""The whole decision rule, the thresholds at which it changes, and its risk."""

from __future__ import annotations

from collections.abc import Callable, Collection, Sequence
from dataclasses import dataclass, replace
from itertools import groupby, pairwise

from sympy import Add, Expr, S, Symbol, log, oo

from symbayes.algebra.forms.write import write
from symbayes.algebra.relation import Condition, Region, Relation, inside
from symbayes.algebra.solving.intervals import bounds
from symbayes.algebra.values import Interval, Value, symbol
from symbayes.derivation import Grid, Step
from symbayes.derive.asked import is_event, probability_of
from symbayes.derive.context import Answer, Context
from symbayes.derive.decisions.cells import Cell, Weighing, weigh
from symbayes.derive.decisions.choice import average, expected_losses
from symbayes.derive.decisions.losses import ONE, ZERO, Problem, State, Table, times
from symbayes.derive.decisions.regions import Comparer, Run
from symbayes.derive.quantile import unused
from symbayes.derive.solve import rounded
from symbayes.errors import BadInput, CannotDerive
from symbayes.notation.term import Term, call, equation, joined, minus, op
from symbayes.wording import Message


@dataclass(frozen=True)
class Rule:
    """`where` gives the condition on which any of some actions is taken. A rule on a line has `runs`."""

    weighing: Weighing
    actions: Sequence[Value]
    where: Callable[[Collection[Value]], Condition]
    runs: Sequence[Run]
    steps: Sequence[Step]

    @property
    def value(self) -> dict[Value, Condition]:
        return {action: self.where([action]) for action in self.actions}


def decide(problem: Problem, table: Table, context: Context) -> Answer:
    rule = _rule(problem, table, context)
    return Answer(rule.value, [*rule.steps, _stated(problem, rule)])


def _stated(problem: Problem, rule: Rule) -> Step:
    rows = lambda: [[write(action), write(where)] for action, where in rule.value.items()]  # noqa: E731
    return Step(
        Message("decisions.rule"), lambda: [Grid([Message("decisions.action"), Message("decisions.region")], rows())]
    )


def _rule(problem: Problem, table: Table, context: Context) -> Rule:
    weighing = weigh(problem, table, context)
    comparer = Comparer(table, weighing, context)
    features = {x: symbol(str(feature)) for x, feature in weighing.letters.items()}
    subject = None if len(features) > 1 else next(iter(features.values()))
    opening = [*table.steps, Step(Message("decisions.by-posterior" if table.is_zero_one else "decisions.by-loss"))]
    if subject is None or any(isinstance(value, str) for cell in weighing.cells for value in cell.point.values()):
        regions = {
            action: [tuple(r.at(features) for r in part) for part in parts]
            for action, parts in comparer.regions().items()
            if parts
        }
        steps = [*opening, *weighing.steps, *comparer.steps]
        return Rule(
            weighing,
            list(regions),
            lambda some: Condition(tuple(part for a in some for part in regions[a]), subject),
            [],
            steps,
        )
    (x,) = features
    runs = _covering(comparer.runs(x), x, weighing)

    def where(actions: Collection[Value]) -> Condition:
        groups = [list(group) for is_in, group in groupby(runs, key=lambda run: run[1] in actions) if is_in]
        spans = [replace(g[0][0], high=g[-1][0].high, high_closed=g[-1][0].high_closed) for g in groups]
        return Condition(tuple(bounds(span, subject) for span in spans), subject)

    actions = list(dict.fromkeys(action for _, action in runs))
    return Rule(weighing, actions, where, runs, [*opening, *weighing.steps, *comparer.steps])


def _covering(runs: list[Run], x: Symbol, weighing: Weighing) -> list[Run]:
    """The runs as a rule states them: the outer ones have no outer end, and a continuous feature's leave no gap."""
    spans, known = [span for span, _ in runs], weighing.known
    if known.is_integer(x):
        spans = [
            span
            if (span.high - span.low).free_symbols or span.low.free_symbols or span.high.free_symbols
            else rounded([span], known)[0]
            for span in spans
        ]
    elif not weighing.cells[0].point:
        spans[1:] = [replace(span, low=last.high, low_closed=not last.high_closed) for last, span in pairwise(spans)]
    if spans[0].low != spans[0].high or not spans[1:]:
        spans[0] = replace(spans[0], low=-oo, low_closed=False)
    if spans[-1].low != spans[-1].high:
        spans[-1] = replace(spans[-1], high=oo, high_closed=False)
    return [(span, action) for span, (_, action) in zip(spans, runs, strict=True)]


def threshold(problem: Problem, table: Table, context: Context) -> Answer:
    """On a discrete feature, a threshold is the first value at which the new action is taken."""
    rule = _rule(problem, table, context)
    if not rule.runs:
        return _boundary(problem, rule)
    spans = [span for span, _ in rule.runs[1:]]
    if rule.weighing.known.is_integer(*rule.weighing.letters):
        spans = [rounded([replace(span, high=oo, high_closed=False)], context.known)[0] for span in spans]
    return _thresholds(problem, spans, [*rule.steps, _stated(problem, rule)])


def _thresholds(problem: Problem, spans: Sequence[Interval], steps: Sequence[Step]) -> Answer:
    ends = list(dict.fromkeys(span.low for span in spans))
    value = ends[0] if len(ends) == 1 else ends
    reason = Message("decisions.changes" if ends else "decisions.no-change")
    return Answer(value, [*steps, Step(reason, lambda: [equation(problem.question, write(value))])])


def _boundary(problem: Problem, rule: Rule) -> Answer:
    """With several features and two actions, the threshold is a curve."""
    match [where.regions for where in rule.value.values()]:
        case [_]:
            return _thresholds(problem, [], rule.steps)
        case [((one,),), ((other,),)] if one == ~other:
            curve = Condition(((Relation(one.expr, "="),),))
            return Answer(curve, [*rule.steps, Step(Message("decisions.changes"), [write(curve)])])
    raise CannotDerive("decisions.no-curve")


def threshold_probability(problem: Problem, table: Table, context: Context) -> Answer:
    """The rule as a function of the event's probability. Within each side of it, the model says how likely a state is."""
    event = problem.subject
    if not is_event(event, context):
        raise BadInput("values.usage", usage="threshold(C | X), threshold(C = c; loss = L)")
    letter = unused(("p", "q", "t"), problem.question, context)
    q, sides = symbol(letter.name), [[event, *problem.given], [op("not", event), *problem.given]]
    shares = list(zip(*(_shares(table, side, context) for side in sides), strict=True))
    weights = [inner * q + outer * (1 - q) for inner, outer in shares]
    written = [
        joined(
            "+",
            (
                times(write(share), part)
                for share, part in zip(pair, (letter, minus(ONE, letter)), strict=True)
                if share != 0
            ),
        )
        for pair in shares
    ]
    cell = Cell({}, inside(q, Interval(S.Zero, S.One)), weights, written)
    comparer = Comparer(table, Weighing({q: letter}, written, [cell], context.known), context)
    runs = comparer.runs(q)
    rows = [[write(action), table.expected(action, written)] for action in table.actions]
    reason = Message("decisions.in-probability", q=letter, event=event)
    expected = Step(reason, [Grid([Message("decisions.action"), Message("decisions.expected-loss")], rows)])
    return _thresholds(problem, [span for span, _ in runs[1:]], [*table.steps, expected, *comparer.steps])


def _shares(table: Table, given: Sequence[Term], context: Context) -> list[Expr]:
    """The states' probabilities. Where the evidence leaves only one state, the model's prior plays no part."""
    possible = [bool(context.joint(event=[*state.event, *given]).pieces) for state in table.states]
    if table.is_partition and sum(possible) == 1:
        return [S(int(is_possible)) for is_possible in possible]
    return [context.value(average(state, given)) for state in table.states]


def risk(problem: Problem, table: Table, context: Context) -> Answer:
    rule = _rule(problem, table, context)
    steps, cells = [*rule.steps, _stated(problem, rule)], rule.weighing.cells
    if len(cells[0].point) == len(rule.weighing.letters):
        parts = [_least(expected_losses(table, cell.weights, context), context) for cell in cells]
        value = context.tidy(Add(*parts))
        line = lambda: [equation(problem.question, joined("+", map(write, parts)), write(value))]  # noqa: E731
        return Answer(value, [*steps, Step(Message("decisions.add-least"), line)])
    total = joined("+", (part for state in table.states for part in _costs(state, table, rule, problem.given)))
    answer = context.ask(total)
    reason = Message(
        "decisions.error" if table.is_zero_one and len(table.actions) == len(table.states) else "decisions.risk"
    )
    return Answer(answer.value, [*steps, Step(reason, [equation(problem.question, total)]), *answer.steps])


def _least(risks, context):
    from symbayes.derive.decisions.choice import least

    return context.tidy(risks[least(risks, context.known)])


def _costs(state: State, table: Table, rule: Rule, given: Sequence[Term]) -> list[Term]:
    """For each cost in this state: the cost, the chance of an action that incurs it, and the chance of the state."""
    alike: dict[Term, list[Value]] = {}
    for action in rule.actions:
        alike.setdefault(table.cost(action, state), []).append(action)
    parts = []
    for cost, actions in alike.items():
        taken = () if len(actions) == len(rule.actions) else (write(rule.where(actions)),)
        if state.factor or not taken:
            chance = [average(replace(state, event=(*state.event, *taken)), given)]
        else:
            chance = [probability_of(*taken, given=[*state.event, *given]), average(state, given)]
        parts += [times(cost, *chance)] if cost != ZERO else []
    return parts
