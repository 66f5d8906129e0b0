"""`quantile`: the least value at which the distribution function reaches a level."""

from collections import defaultdict
from contextlib import suppress
from functools import partial

from sympy import Add, Expr, Integral, S, count_ops

from symbayes.algebra.evaluate import as_number
from symbayes.algebra.forms.write import write
from symbayes.algebra.lists import ascending
from symbayes.algebra.relation import compare, inside
from symbayes.algebra.solving.intervals import ask
from symbayes.algebra.solving.roots import roots
from symbayes.algebra.special import Root
from symbayes.algebra.values import Interval, symbol
from symbayes.derivation import Grid, Step
from symbayes.derive.asked import arguments, evidence, probability_of
from symbayes.derive.context import Answer, Context, impossible
from symbayes.derive.solve import by_cases, rounded, solutions
from symbayes.derive.unseen import unused
from symbayes.errors import BadInput, CannotDerive
from symbayes.families.family import Named
from symbayes.measure.joint import Measure
from symbayes.notation.term import Call, Name, Term, call, chain, equation, minus, op
from symbayes.wording import Message

USAGE = "quantile(X | evidence; level = 1/2)"
SHOWN = 8  # rows of a cumulative table
LONGEST = 30  # operations in a distribution function that is easier to read than its integral


def quantile(question: Call, context: Context) -> Answer:
    (variable,) = arguments(question, USAGE, options=["level"])
    if not question.options:
        raise BadInput("values.usage", usage=USAGE)
    given, level = evidence(question), question.options[0][1]
    for bound in (compare(context.scope.number(level), ">", 0), compare(context.scope.number(level), "<", 1)):
        context.require(bound, BadInput("solve.level", level.place, level=level))
    measure, q = context.joint([variable], given), unused("qtu", context, question)
    if not measure.pieces:
        raise impossible(given)
    reached = probability_of(chain(variable, "<=", q), given=given)
    if all(measure.variables[0] in piece.point for piece in measure.pieces):
        context.possible(context.tidy(measure.total), given)
        found = _accumulated(measure, variable, level, [q, reached], context)
    else:
        work = partial(_solved, measure, probability_of(variable, given=given), reached, level, q)
        found = by_cases(work, [symbol(q.name)], context)[0].result  # what is supposed of q stays inside
    last = Step(Message("solve.least", q=q), [equation(question, context.written(found))])
    return Answer(found.value, [*found.steps, last], found.term)


def _accumulated(measure: Measure, variable: Term, level: Term, header: list[Term], context: Context) -> Answer:
    masses: dict[Expr, Expr] = defaultdict(Add)
    for piece in measure.pieces:
        masses[as_number(piece.point[measure.variables[0]], variable)] += piece.weight
    rows, so_far, total = [], S.Zero, Add(*masses.values())
    for value in ascending(list(masses), context.known):
        so_far += masses[value]
        rows.append([value, so_far / total])
        if ask(context.tidy(so_far / total), ">=", context.scope.number(level), context.known):
            break
    grid = Grid(header, [list(map(write, context.tidy(row))) for row in rows[-SHOWN:]])
    return Answer(rows[-1][0], [Step(Message("solve.accumulate", level=level), [grid])])


def _solved(measure: Measure, distribution: Call, reached: Call, level: Term, q: Name, context: Context) -> Answer:
    (x,), pieces, t = measure.variables, measure.pieces, symbol(q.name)
    is_counted = all(x in piece.counted for piece in pieces)
    has_atoms = any(x in p.counted or x in p.point or any(r.op == "=" for r in p.region) for p in pieces)
    condition = chain(reached, ">=" if has_atoms else "=", level)
    opening = Step(Message("solve.quantile", q=q), [condition])
    context.known = context.known.given(integers=[t] * is_counted)
    if not has_atoms and isinstance(law := context.value(distribution), Named):
        context.known = context.known.given(*inside(t, Interval(law.support.low, law.support.high)))
        with suppress(CannotDerive):
            if found := _by_integral(law, reached, level, q, context):
                return Answer(found.value, [opening, context.step(distribution), *found.steps], found.term)
    groups, working = solutions(condition, t, context)
    if not (spans := [span for spans in groups.values() for span in spans]):
        raise BadInput("solve.no-solution", symbols=q, condition=condition)
    return Answer(context.tidy((rounded(spans, context.known) if is_counted else spans)[0].low), [opening, *working])


def _by_integral(law: Named, reached: Call, level: Term, q: Name, context: Context) -> Answer | None:
    """A distribution function that would fill a page is solved as the integral that it is."""
    u, t, height = unused("uvw", context, reached), symbol(q.name), context.scope.number(level)
    (piece, *others), density = law.pieces(symbol(u.name)), law.formula("density", at=u)
    if others or not density or not all(value.is_number for value in (*law.parameters, height)):
        return None
    with suppress(CannotDerive):
        if count_ops(context.value(reached)) <= LONGEST:
            return None
    (root,) = roots(Integral(piece.weight, (symbol(u.name), law.support.low, t)) - height, t, context.known)
    area = call("integral", density, op("in", u, write(Interval(law.support.low, t))))
    term = call("root", minus(area, level), op("in", q, write(Interval(*root.args[2:])))) if root.func is Root else None
    return Answer(root, [Step(Message("solve.area"), [equation(reached, area)])], term)
