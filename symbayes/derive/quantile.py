"""`quantile`: the least value at which the distribution function reaches a level."""

from collections import defaultdict

from sympy import Add, Expr, S

from symbayes.algebra.evaluate import as_number
from symbayes.algebra.forms.write import write
from symbayes.algebra.lists import ascending
from symbayes.algebra.relation import compare
from symbayes.algebra.solving.intervals import ask
from symbayes.algebra.values import symbol
from symbayes.derivation import Grid, Step
from symbayes.derive.asked import arguments, evidence, probability_of
from symbayes.derive.context import Answer, Context, impossible
from symbayes.derive.solve import rounded, solutions
from symbayes.derive.unseen import unused
from symbayes.errors import BadInput
from symbayes.notation.term import Call, Term, chain, equation
from symbayes.wording import Message

USAGE = "quantile(X | evidence; level = 1/2)"
SHOWN = 8  # rows of a cumulative table


def quantile(question: Call, context: Context) -> Answer:
    (variable,) = arguments(question, USAGE, options=["level"])
    if not question.options:
        raise BadInput("values.usage", usage=USAGE)
    given, level = evidence(question), question.options[0][1]
    for bound in (compare(context.scope.number(level), ">", 0), compare(context.scope.number(level), "<", 1)):
        context.require(bound, BadInput("solve.level", level.place, level=level))
    measure = context.joint([variable], given)
    (x,), pieces, q = measure.variables, measure.pieces, unused("qtu", context, question)
    if not pieces:
        raise impossible(given)
    reached = probability_of(chain(variable, "<=", q), given=given)
    if all(x in piece.point for piece in pieces):
        masses: dict[Expr, Expr] = defaultdict(Add)
        for piece in pieces:
            masses[as_number(piece.point[x], variable)] += piece.weight
        context.possible(context.tidy(measure.total), given)
        value, steps = _accumulated(masses, level, [q, reached], context)
    else:
        is_counted = all(x in piece.counted for piece in pieces)
        has_atoms = any(x in p.counted or x in p.point or any(r.op == "=" for r in p.region) for p in pieces)
        condition = chain(reached, ">=" if has_atoms else "=", level)
        context.known = context.known.given(integers=[symbol(q.name)] * is_counted)
        groups, working = solutions(condition, symbol(q.name), context)
        if not (spans := [span for spans in groups.values() for span in spans]):
            raise BadInput("solve.no-solution", symbols=q, condition=condition)
        value = context.tidy((rounded(spans, context.known) if is_counted else spans)[0].low)
        steps = [Step(Message("solve.quantile", q=q), [condition]), *working]
    return Answer(value, [*steps, Step(Message("solve.least", q=q), [equation(question, write(value))])])


def _accumulated(
    masses: dict[Expr, Expr], level: Term, header: list[Term], context: Context
) -> tuple[Expr, list[Step]]:
    rows, so_far, total = [], S.Zero, Add(*masses.values())
    for value in ascending(list(masses), context.known):
        so_far += masses[value]
        rows.append((value, context.tidy(so_far / total)))
        if ask(rows[-1][1], ">=", context.scope.number(level), context.known):
            break
    grid = lambda: [Grid(header, [list(map(write, row)) for row in rows[-SHOWN:]])]  # noqa: E731
    return rows[-1][0], [Step(Message("solve.accumulate", level=level), grid)]
