"""A probability or a density as a ratio of two masses: the rule that serves when no shortcut does."""

from collections.abc import Sequence

from sympy import Expr, S

from symbayes.algebra.functions import is_undefined
from symbayes.algebra.values import Value
from symbayes.derivation import Step
from symbayes.derive.asked import arguments, evidence
from symbayes.derive.context import Answer, Context, impossible
from symbayes.derive.posterior.structure import lineage, mentioned, stated
from symbayes.derive.working import working
from symbayes.derive.working.integrals import integrals
from symbayes.derive.working.laws import laws
from symbayes.derive.working.page import Page
from symbayes.errors import BadInput
from symbayes.measure.joint import Measure
from symbayes.notation.term import Call, Chain, Name, Term, call, conjuncts, equation, joined, op, walk
from symbayes.wording import Message


def event_of(question: Call) -> tuple[Term, ...]:
    """What `P` or `density` asks about."""
    usage = "P(event | evidence)" if question.name == "P" else "density(X = x | evidence)"
    event = conjuncts(*arguments(question, usage, None))
    has_point = any(isinstance(part, Chain) and part.links == ("=",) for term in event for part in walk(term))
    if question.name == "density" and not has_point:
        raise BadInput("values.usage", usage=usage)
    return event


def probability(question: Call, context: Context) -> Answer:
    """P(A | B) = P(A, B)/P(B), unless B only states the values of causes."""
    event, given = event_of(question), evidence(question)
    fixed = settings(event, given, context)
    bottom = mass_of_evidence(given, context) if fixed is None else None
    top = context.joint(evidence=given if bottom else (), event=event, fixed=fixed, is_probability=question.name == "P")
    check_proper(top, bottom, given)
    if top.order > (bottom.order if bottom else 0) and question.name == "P":
        return Answer(S.Zero, [Step(Message("probability.single-point"), [equation(question, context.show(S.Zero))])])
    above = context.tidy(top.total)
    if bottom is None:
        return Answer(above, working(top, question, above, context))
    below = context.tidy(bottom.total)
    value = context.tidy(above / below)
    whole, part = mass_term(top, (*event, *given)), mass_term(bottom, given)

    def found(term: Term, measure: Measure, mass: Expr) -> Step:
        return context.step(term, Answer(mass, integrals(Page(measure, context), term, mass)))

    def numbers() -> list[Term]:
        return [equation(question, op("/", context.show(above), context.show(below)), context.show(value))]

    definition = Step(Message("probability.definition"), [equation(question, op("/", whole, part))])
    parts = found(whole, top, above), found(part, bottom, below)
    return Answer(value, [definition, *laws(Page(top, context)), *parts, Step(Message("derive.substitute"), numbers)])


def settings(asked: Sequence[Term], given: Sequence[Term], context: Context) -> dict[Term, Value] | None:
    """The stated values of the causes of what is asked, if the evidence says nothing else about it."""
    model, held = context.model, stated(given, context.model)
    own = mentioned(asked, model)
    above = lineage(own, model, held)
    is_apart = set(above) & set(lineage(mentioned(given, model), model)) <= held.keys() - set(own)
    return stated_values([name for name in above if name in held], given, context) if is_apart else None


def stated_values(names: Sequence[str], given: Sequence[Term], context: Context) -> dict[Term, Value] | None:
    """The values that the evidence, which must be possible, gives these variables."""
    measure = mass_of_evidence(given, context)
    observed = measure.graph.observed if measure else {}
    return {Name(name): observed[name] for name in names} if observed.keys() >= set(names) else None


def mass_term(measure: Measure, given: Sequence[Term]) -> Call:
    return call("density" if measure.order else "P", *given)


def mass_of_evidence(given: Sequence[Term], context: Context) -> Measure | None:
    """The measure to divide by, once it is known to be neither zero nor infinite."""
    if not given:
        return None
    measure = context.joint(evidence=given)
    if not measure.pieces:
        raise impossible(given)
    if measure.total is S.Infinity or is_undefined(measure.total):
        key = "probability.improper" if measure.improper else "probability.infinite-density"
        raise BadInput(key, evidence=joined("and", given))
    context.possible(context.tidy(measure.total), given)
    return measure


def check_proper(top: Measure, bottom: Measure | None, given: Sequence[Term]) -> None:
    if unseen := top.improper - (bottom.improper if bottom else set()):
        raise BadInput("probability.improper-prior", variable=top.graph.terms[min(unseen)])
