"""Curves: prior to posterior, a likelihood with its estimates, and class densities with their decision regions."""

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import replace
from itertools import groupby, pairwise
from math import ceil, exp, inf, log10

from sympy import Expr, S

from symbayes.algebra.forms.write import write
from symbayes.algebra.relation import Condition, Piece, whole
from symbayes.algebra.values import Value
from symbayes.derive.asked import evidence, is_event, probability_of
from symbayes.derive.context import Context
from symbayes.derive.figures.network import ancestry, variables
from symbayes.derive.figures.sampling import Function, real, thinned, window
from symbayes.derive.figures.tree import MOST_BRANCHES, finite_values, rounded
from symbayes.errors import Error
from symbayes.figure import COLOURS, PLOT_SIZE, Area, Curve, Figure, Marks, Node, Part, Span, Text, width
from symbayes.measure.joint import Measure
from symbayes.model.scope import is_list
from symbayes.notation.term import Call, Chain, Name, Term, call, chain, op
from symbayes.wording import Message

ABOUT_A_POSTERIOR = ("P", "density", "E", "Var", "SD", "quantile", "MAP", "decide", "risk", "update")
HEADROOM, MOST_MARKS = 1.18, 40


def posterior(question: Call, context: Context) -> Figure | None:
    given, subjects = evidence(question), variables(question.args, context)
    if question.name not in ABOUT_A_POSTERIOR or len(subjects) != 1 or not _is_quantity(theta := subjects[0], context):
        return None
    seen = variables(given, context)
    if theta in seen or theta not in ancestry(seen, context) or not all(is_event(term, context) for term in given):
        return None
    total, prior = context.joint(evidence=given).total, context.joint([theta])
    before, data = _function(prior), _likelihood(theta, given, context)
    after = _function(context.joint([theta], given), total)
    estimates = _estimates(theta, given, context) if question.name == "MAP" else {}
    is_possible = all(before.log(end) > -inf for end in data.bulk or ())
    framed = [after] if prior.improper else [after, before, *[data] * is_possible]
    if not (span := window(framed, [*map(real, estimates.values())])):
        return None
    unit = data.peak(span) - after.peak(span) + 0.2  # a little lower, so that a flat prior does not hide it
    height = HEADROOM * exp(max(after.peak(span), before.peak(span)))
    parts: list[Part] = []
    if question.name == "P" and all(is_event(term, context) for term in question.args) and not after.is_discrete:
        inside = _function(context.joint([theta], given, event=question.args), total)
        parts.append(Area(_closed(thinned(inside.points(span), height)), call("P", *question.args, given=given), 0.15))
    parts += _drawn(before, span, height, Message("figures.prior"), 1)
    parts += _drawn(data, span, height, Message("figures.scaled-likelihood"), 2, unit)
    parts += _drawn(after, span, height, Message("figures.posterior"), 0)
    for name, value in estimates.items():
        parts += _estimate(
            name, theta, value, exp(data.log(real(value)) - unit if name == "MLE" else after.log(real(value)))
        )
    return _plot(Message("figures.update", variable=theta), parts, span, height, theta, after)


def likelihood(question: Call, context: Context) -> Figure | None:
    given, theta = evidence(question), question.args[0]
    if question.name not in ("MLE", "likelihood", "loglikelihood") or len(question.args) > 1:
        return None
    if not _is_quantity(theta, context) or not all(is_event(term, context) for term in given):
        return None
    data, estimates = _likelihood(theta, given, context), _estimates(theta, given, context)
    if not (span := window([data], [real(value) for value in estimates.values()])):
        return None
    unit = data.peak(span)
    parts = _drawn(data, span, HEADROOM, Message("figures.likelihood"), 0, unit)
    for name, value in estimates.items():
        parts += _estimate(name, theta, value, exp(data.log(real(value)) - unit))
    figure = _plot(Message("figures.likelihood-of", variable=theta), parts, span, HEADROOM, theta, data)
    return replace(figure, axes=(theta, Message("figures.relative")))


def classes(question: Call, context: Context) -> Figure | None:
    given, features = evidence(question), variables(evidence(question), context)
    if question.name not in ("decide", "threshold", "risk") or len(features) != 1 or len(given) != 1:
        return None
    state, (x,) = question.args[0], features
    if not 2 <= len(states := finite_values(state, context)) <= len(COLOURS) or not _is_quantity(x, context, few=2):
        return None
    curves = {c: _function(context.joint([x], event=[chain(state, "=", write(c))])) for c in states}
    first = curves[states[0]]
    rule = context.value(replace(question, name="decide", given=(x,)))
    if not isinstance(rule, dict):
        return None
    actions = {action: _indicator(condition, first) for action, condition in rule.items()}
    seen = [
        context.scope.value(side)
        for term in given
        if isinstance(term, Chain) and term.links == ("=",)
        for side in term.terms
        if side != x
    ]
    seen = [value for value in seen if value.is_number]
    breaks = sorted({at for action in actions.values() for at in action.breaks})
    if not (span := window(list(curves.values()), [*map(real, seen)])):
        return None
    regions = _regions(actions, breaks, span, first)
    height = HEADROOM * exp(max(curve.peak(span) for curve in curves.values()))
    parts: list[Part] = []
    for c, curve in curves.items():
        weighted = op(
            "*",
            probability_of(chain(state, "=", write(c))),
            call("P" if curve.is_discrete else "density", x, given=[chain(state, "=", write(c))]),
        )
        parts += _drawn(curve, span, height, weighted, states.index(c))
    parts += _decisions(regions, curves, x, span, height)
    parts += [Marks([(real(value), 0)], Message("figures.observed", value=given[0]), 2) for value in seen]
    return _plot(Message("figures.classes", variable=state), parts, span, height, x, first)


def _indicator(condition: Condition | bool, like: Function) -> Function:
    regions = condition.regions if isinstance(condition, Condition) else [()]
    return Function([Piece(S.One, region) for region in regions], like.t)


def _regions(
    actions: dict[Value, Function], breaks: Sequence[float], span: Span, like: Function
) -> list[tuple[Value, Span]]:
    """The stretches of the axis on which the rule takes one action. A discrete variable's meet between its values."""
    if like.is_discrete:
        tests = [x for x, _ in like.points(span)]
        ends = [span[0], *(sum(pair) / 2 for pair in pairwise(tests)), span[1]]
    else:
        ends = [span[0], *(at for at in breaks if span[0] < at < span[1]), span[1]]
        tests = [sum(pair) / 2 for pair in pairwise(ends)]
    taken = [next((action for action, where in actions.items() if where.log(x) > -inf), None) for x in tests]
    runs = [(action, list(run)) for action, run in groupby(range(len(tests)), taken.__getitem__)]
    return [(action, (ends[run[0]], ends[run[-1] + 1])) for action, run in runs if action is not None]


def _decisions(
    regions: Sequence[tuple[Value, Span]], curves: dict[Value, Function], x: Term, span: Span, height: float
) -> list[Part]:
    errors, bands, names = [], [], []
    for action, (low, high) in regions:
        if action == "reject":
            bands.append(Area([(low, 0), (low, height), (high, height), (high, 0)], shade=0.08))
        elif action in curves:
            wrong = [curve for c, curve in curves.items() if c != action and not curve.is_discrete]
            errors += [Area(_closed(thinned(curve.points((low, high)), height))) for curve in wrong]
        texts: list[Text] = (
            [Message("figures.reject")]
            if action == "reject"
            else [Message("figures.decide", action=write(action)), write(action)]
        )
        room = PLOT_SIZE[0] * (high - low) / (span[1] - span[0]) - 0.1
        names += [Node(((low + high) / 2, 0.94 * height), text) for text in texts if width(text) < room][:1]
    cuts = [left[1] for (_, left), (_, right) in pairwise(regions) if left[1] == right[0]]
    lines = [Curve([(at, 0), (at, height)], thin=True) for at in cuts]
    threshold = Message("figures.threshold", values=[f"{at:.4g}" for at in cuts])
    parts: list[Part] = [*names]
    for some, label in ((lines, threshold), (errors, Message("figures.error")), (bands, Message("figures.reject"))):
        parts += [replace(part, label=None if at else label) for at, part in enumerate(some)]
    return parts


def _is_quantity(term: Term, context: Context, few: int = MOST_BRANCHES) -> bool:
    """Whether the term is one number with enough values to make a curve of."""
    if isinstance(term, Name) and is_list(term.name, context.model):
        return False
    values = finite_values(term, context) if variables([term], context) else []
    return not 0 < len(values) <= few and all(isinstance(value, Expr) for value in values)


def _function(measure: Measure, total: Expr = S.One) -> Function:
    return Function([replace(piece, weight=piece.weight / total) for piece in measure.pieces], measure.variables[0])


def _likelihood(theta: Term, given: Sequence[Term], context: Context) -> Function:
    """Within the parameter's range, which for a symbol is what is known of it."""
    measure = context.joint(evidence=given, parameters=[theta])
    t, known = measure.variables[0], measure.known
    return Function(measure.pieces, t, (*known.relations, *[whole(t)] * known.is_integer(t)))


def _estimates(theta: Term, given: Sequence[Term], context: Context) -> dict[str, Expr]:
    found = {}
    for name in ("MLE", "MAP")[: 1 + len(variables([theta], context))]:
        with suppress(Error):
            found[name] = context.value(call(name, theta, given=given))
    return {name: value for name, value in found.items() if isinstance(value, Expr) and value.is_number}


def _estimate(name: str, theta: Term, value: Expr, height: float) -> list[Part]:
    x, style = real(value), int(name == "MAP")
    label = chain(op("hat", theta, Name(name)), "=", rounded(write(value), value))
    return [Curve([(x, 0), (x, height)], thin=True), Marks([(x, height)], label, style)]


def _drawn(function: Function, span: Span, height: float, label: Text, style: int, unit: float = 0.0) -> list[Part]:
    points = function.points(span, unit)
    if function.is_discrete and len(points) <= MOST_MARKS:
        return [Curve(points, style=style, thin=True), Marks(points, label, style)]
    return [Curve(thinned(points, 1.1 * height), label, style)]


def _closed(points: Sequence[tuple[float, float]]) -> list[tuple[float, float]]:
    return [(points[0][0], 0), *points, (points[-1][0], 0)]


def _plot(caption: Message, parts: Sequence[Part], span: Span, height: float, x: Term, like: Function) -> Figure:
    quantity = Message("figures.probability" if like.is_discrete else "figures.density")
    margin = (span[1] - span[0]) / 30 * like.is_discrete
    places = ceil(5 - log10(span[1] - span[0]))  # so that an open end still gets its tick
    is_whole = like.is_discrete and all(value % 1 == 0 for value in like.table)
    return Figure(
        caption,
        parts,
        (round(span[0] - margin, places), round(span[1] + margin, places)),
        (0, height),
        (x, quantity),
        is_whole,
    )
