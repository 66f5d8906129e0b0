"""A probability or a density as a ratio of two masses: the rule that serves when no shortcut does."""

from collections.abc import Sequence

from sympy import Expr, S

from symbayes.algebra.functions import is_undefined
from symbayes.derivation import Step
from symbayes.derive.asked import arguments, evidence
from symbayes.derive.context import Answer, Context, impossible
from symbayes.derive.posterior_predictive import averaged
from symbayes.derive.probability_law import NORMAL, by_law, families
from symbayes.derive.working import working
from symbayes.errors import BadInput
from symbayes.measure.joint import Measure
from symbayes.notation.term import Call, Chain, Term, call, conjuncts, equation, joined, op
from symbayes.wording import Message


def probability(question: Call, context: Context) -> Answer:
    event = conjuncts(*arguments(question, "P(event | evidence)", None))
    is_normal = families(event, evidence(question), context) <= NORMAL
    ways = (by_law, _by_parameter) if is_normal else (_by_parameter, by_law)
    return next(filter(None, (way(question, event, context) for way in (*ways, _conditional))))


def density(question: Call, context: Context) -> Answer:
    point = conjuncts(*arguments(question, "density(X = x | evidence)", None))
    if not any(isinstance(part, Chain) and part.links == ("=",) for part in point):
        raise BadInput("values.usage", usage="density(X = x | evidence)")
    return _by_parameter(question, point, context) or _conditional(question, point, context)


def _by_parameter(question: Call, event: Sequence[Term], context: Context) -> Answer | None:
    if not (found := averaged(question, context, event=event)):
        return None
    page, _, steps = found
    value = context.tidy(page.measure.total)
    return Answer(value, [*steps, *page.integrals(question, value)])


def _conditional(question: Call, event: Sequence[Term], context: Context) -> Answer:
    """P(A | B) = P(A, B)/P(B)."""
    given = evidence(question)
    bottom = mass_of_evidence(given, context)
    top = context.joint(evidence=given, event=event)
    check_proper(top, bottom, given)
    is_point = question.name == "P" and top.order > (bottom.order if bottom else 0)
    if is_point:
        return Answer(S.Zero, [Step(Message("probability.single-point"), [equation(question, context.show(S.Zero))])])
    whole = call("density" if top.order else "P", *event, *given)
    above = context.tidy(top.total)
    if bottom is None:
        return Answer(above, working(top, question, above, context))
    below = context.tidy(bottom.total)
    value = context.tidy(above / below)
    return Answer(
        value, ratio_steps(question, (whole, top, above), (mass_term(bottom, given), bottom, below), value, context)
    )


def mass_term(measure: Measure, given: Sequence[Term]) -> Term:
    return call("density" if measure.order else "P", *given)


def mass_of_evidence(given: Sequence[Term], context: Context) -> Measure | None:
    """The measure to divide by, once it is known to be neither zero nor infinite."""
    if not given:
        return None
    measure = context.joint(evidence=given)
    if not measure.pieces:
        raise impossible(given)
    if measure.total is S.Infinity or is_undefined(measure.total):
        raise BadInput(
            "probability.improper" if measure.improper else "probability.infinite-density",
            evidence=joined("and", given),
        )
    context.possible(context.tidy(measure.total), given)
    return measure


def check_proper(top: Measure, bottom: Measure | None, given: Sequence[Term]) -> None:
    if unseen := top.improper - (bottom.improper if bottom else set()):
        raise BadInput("probability.improper-prior", variable=top.graph.terms[min(unseen)])


def ratio_steps(
    question: Term, top: tuple[Term, Measure, Expr], bottom: tuple[Term, Measure, Expr], value: Expr, context: Context
) -> list[Step]:
    def part(term: Term, measure: Measure, mass: Expr) -> Step:
        return context.step(term, Answer(mass, working(measure, term, mass, context)))

    numbers = lambda: [equation(question, op("/", context.show(top[2]), context.show(bottom[2])), context.show(value))]  # noqa: E731
    definition = Step(Message("probability.definition"), [equation(question, op("/", top[0], bottom[0]))])
    return [definition, part(*top), part(*bottom), Step(Message("derive.substitute"), numbers)]
