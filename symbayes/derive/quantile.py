"""`quantile`: the least value at which the distribution function reaches a level."""

from collections.abc import Sequence
from itertools import count

from sympy import Expr, S

from symbayes.algebra.evaluate import as_number
from symbayes.algebra.forms.write import write
from symbayes.algebra.lists import ascending
from symbayes.algebra.relation import compare
from symbayes.algebra.solving.intervals import ask
from symbayes.algebra.values import symbol
from symbayes.derivation import Grid, Step
from symbayes.derive.asked import arguments, evidence, probability_of
from symbayes.derive.context import Answer, Context
from symbayes.derive.solve import rounded, solutions
from symbayes.errors import BadInput
from symbayes.model.vocabulary import terms_of
from symbayes.notation.term import Call, Name, Term, chain, equation, names
from symbayes.wording import Message

USAGE = "quantile(X | evidence; level = 1/2)"


def quantile(question: Call, context: Context) -> Answer:
    (variable,) = arguments(question, USAGE, options=["level"])
    if not question.options:
        raise BadInput("values.usage", usage=USAGE)
    given, level = evidence(question), question.options[0][1]
    for bound in (compare(context.scope.number(level), ">", 0), compare(context.scope.number(level), "<", 1)):
        context.require(bound, BadInput("solve.level", level.place, level=level))
    measure = context.joint([variable], given)
    (x,), q = measure.variables, unused(("q", "t", "u"), question, context)
    reached = probability_of(chain(variable, "<=", q), given=given)
    if all(x in piece.point for piece in measure.pieces):
        masses: dict[Expr, Expr] = {}
        for piece in measure.pieces:
            value = as_number(piece.point[x], variable)
            masses[value] = masses.get(value, S.Zero) + piece.weight
        return _accumulated(question, masses, q, reached, context)
    is_counted = all(x in piece.counted for piece in measure.pieces)
    has_atoms = any(x in p.counted or x in p.point or any(r.op == "=" for r in p.region) for p in measure.pieces)
    condition = chain(reached, ">=" if has_atoms else "=", level)
    context.known = context.known.given(integers=[symbol(q.name)] * is_counted)
    spans, steps = solutions(condition, symbol(q.name), context)
    value = context.tidy((rounded(spans, context.known) if is_counted else spans)[0].low)
    definition = Step(Message("solve.quantile", q=q), [condition])
    return Answer(value, [definition, *steps, Step(Message("solve.least", q=q), [equation(question, write(value))])])


def _accumulated(question: Call, masses: dict[Expr, Expr], q: Name, reached: Term, context: Context) -> Answer:
    level, total = context.scope.number(question.options[0][1]), context.tidy(sum(masses.values(), S.Zero))
    context.possible(total, evidence(question))
    rows, so_far = [], S.Zero
    for value in ascending(list(masses), context.known):
        so_far += masses[value]
        rows.append((value, context.tidy(so_far / total)))
        if ask(rows[-1][1], ">=", level, context.known):
            break
    table = lambda: [Grid([q, reached], [list(map(write, row)) for row in rows[-8:]])]  # noqa: E731
    least = Step(Message("solve.least", q=q), [equation(question, write(value))])
    return Answer(value, [Step(Message("solve.accumulate", level=question.options[0][1]), table), least])


def unused(wanted: Sequence[str], question: Term, context: Context) -> Name:
    """A letter that neither the problem nor the question has."""
    model = context.model
    taken = {*names(question, *(term for statement in model.statements for term in terms_of(statement))), *model.data}
    taken |= {*model.random, *model.labels, "e", "pi"}
    letters = (name for at in count() for name in ([f"{wanted[0]}_{at}"] if at else wanted))
    return Name(next(name for name in letters if name not in taken))
