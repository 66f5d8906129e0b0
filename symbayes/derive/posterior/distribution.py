"""The distribution of a quantity: a posterior by its kernel, a mixture, a predictive, or a marginal."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace

from sympy import S

from symbayes.algebra.cases import narrow
from symbayes.algebra.forms.write import write
from symbayes.algebra.relation import Piece
from symbayes.derivation import Step
from symbayes.derive.asked import arguments, components, evidence, is_event, probability_of
from symbayes.derive.context import Answer, Context, impossible
from symbayes.derive.posterior.causes import causes
from symbayes.derive.posterior.kernel import completed_square, product, proportional
from symbayes.derive.posterior.predictive import averaged
from symbayes.derive.probability import check_proper, settings
from symbayes.derive.working import SHOWN, Working
from symbayes.families.family import Named
from symbayes.families.law import Finite, Law
from symbayes.measure.distribution import NoMass, Normalised, normalise
from symbayes.notation.term import Call, Term, call, chain, conjuncts, equation, joined, op
from symbayes.wording import Message


def distribution(question: Call, context: Context) -> Answer | None:
    subjects = conjuncts(*arguments(question, "P(X | evidence)", None))
    if any(is_event(term, context) for term in subjects):
        return None
    variables = components(subjects, context)
    try:
        law, steps = next(filter(None, (way(question, variables, context) for way in WAYS)))
    except NoMass:
        raise impossible(evidence(question)) from None
    return Answer(dict(law.table) if isinstance(law, Finite) else law, steps)


Found = tuple[Law, list[Step]]


def _mixture(question: Call, variables: Sequence[Term], context: Context) -> Found | None:
    """p(θ | data) = Σ P(M = m | data) p(θ | M = m, data)"""
    given = evidence(question)
    if len(variables) > 1 or not (cause := next(iter(causes(variables, given, context)), None)):
        return None
    shares = context.ask(probability_of(cause, given=given)).value
    if not isinstance(shares, dict):  # a 0/1 variable is asked for as an event
        shares = {S.Zero: 1 - shares, S.One: shares}
    cases = {chain(cause, "=", write(value)): share for value, share in shares.items() if share != 0}
    asked = [probability_of(*variables, given=[case, *given]) for case in cases]
    laws = [context.ask(each).value for each in asked]
    if not all(isinstance(law, Law) and law.discrete == laws[0].discrete for law in laws):
        return None
    measure = context.joint(variables, [next(iter(cases))])
    counted = frozenset(measure.variables if laws[0].discrete else ())
    parts = [
        [Piece(share, counted=counted) * piece for piece in law.pieces(*measure.variables)]
        for share, law in zip(cases.values(), laws, strict=True)
    ]
    page = Working(replace(measure, pieces=[piece for part in parts for piece in part], factors=()), context)
    name, points = "P" if counted else "density", page.points(variables)
    terms = [op("*", probability_of(case, given=given), call(name, *points, given=[case, *given])) for case in cases]
    formula = Step(
        Message("posterior.mixture", cause=cause), [equation(call(name, *points, given=given), joined("+", terms))]
    )
    law, last = _concluded(question, page, normalise(page.measure, is_whole=True))
    return law, [formula, context.step(probability_of(cause, given=given)), *map(context.step, asked), *last]


def _by_kernel(question: Call, variables: Sequence[Term], context: Context) -> Found | None:
    """p(θ | data) ∝ p(data | θ) p(θ)"""
    subjects, given = conjuncts(*question.args), evidence(question)
    if not (found := product(subjects, variables, given, context)):
        return None
    page, normalised = Working(found.measure, context), normalise(found.measure)
    points, own = page.points(subjects), found.measure.variables
    subject = call(found.names[1].name, *points, given=given)
    rule = chain(subject, "∝", op("*", *found.names))
    reason = Message("posterior.product", theta=[page.show(t) for t in own] if len(own) <= SHOWN else list(subjects))
    steps, square = [], []
    if len(found.measure.pieces) == 1:
        factors = [found.likelihood.total, found.prior.total]
        known = narrow(found.known, found.measure.pieces[0].region)
        steps = [Step(reason, lambda: [rule, page.lettered(proportional(subject, factors, own, known, context)[1])])]
        if isinstance(law := normalised.law, Named) and law.family.name == "Normal":
            square = completed_square(question, subject, factors, law, known, page)
        if bounds := found.known.essential(found.likelihood.pieces[0].region):
            where = found.measure.known.essential(normalised.pieces[0].region) if normalised.pieces else bounds
            square = [Step(Message("posterior.support", where=page.where(where)))]
    else:
        steps = [
            Step(
                reason,
                lambda: (
                    [rule, chain(subject, "∝", page.cases(normalised.pieces, found.known))]
                    if normalised.pieces
                    else [rule]
                ),
            )
        ]
    law, last = _concluded(question, page, normalised)
    return law, [*found.steps, *steps, *square, *last]


def _predictive(question: Call, variables: Sequence[Term], context: Context) -> Found | None:
    """p(new | data) = ∫ p(new | θ) p(θ | data) dθ"""
    if not (found := averaged(question, context, variables=variables)):
        return None
    page, subject, steps = found
    steps += [] if any(piece.point for piece in page.measure.pieces) else page.density(subject)
    law, last = _concluded(question, page, normalise(page.measure, is_whole=True))
    return law, [*steps, *last]


def _from_joint(question: Call, variables: Sequence[Term], context: Context) -> Found:
    """The joint distribution with the evidence, once every other variable is summed out."""
    given = evidence(question)
    fixed = settings(variables, given, context)
    given = given if fixed is None else ()
    measure = context.joint(variables, given, fixed=fixed)
    if not given:
        check_proper(measure, None, given)
    page, normalised = Working(measure, context), normalise(measure, is_whole=not given)
    steps = page.laws()
    if normalised.pieces and not measure.own_law:
        name, points = "P" if normalised.law.discrete else "density", page.points(conjuncts(*question.args))
        whole, subject = (
            call("density" if measure.order else name, *points, *given),
            call(name, *points, given=question.given),
        )
        steps += page.density(whole if given else subject)
        if given and len(normalised.pieces) == 1:
            known, factors = narrow(measure.known, normalised.pieces[0].region), [normalised.pieces[0].weight]
            line = lambda: [
                chain(subject, "∝", whole),
                page.lettered(proportional(subject, factors, measure.variables, known, context)[1]),
            ]
            steps.append(Step(Message("posterior.conditional"), line))
    law, last = _concluded(question, page, normalised)
    return law, [*steps, *last]


WAYS = (_mixture, _by_kernel, _predictive, _from_joint)


def _concluded(question: Call, page: Working, normalised: Normalised) -> Found:
    """Name the family, or else divide by the total."""
    law, context = normalised.law, page.context
    line = lambda: [equation(question, context.show(law))]  # noqa: E731
    if isinstance(law, Finite):
        return law, [*_tabulated(question, page, normalised), Step(Message("working.so"), line)]
    if normalised.record:
        whole = Working(replace(page.measure, factors=(), record=normalised.record), context)
        steps = whole.integrals(None, normalised.total)
        return law, [*steps, Step(Message("posterior.divide", total=whole.show(normalised.total)), line)]
    if not normalised.pieces or not (isinstance(law, Named) or (law.size and not hasattr(law, "parts"))):
        return law, [Step(Message("working.so"), line)]
    term = context.show(law)
    assert isinstance(term, Call)
    if isinstance(law, Named) and law.family.name != "Choice":
        return law, [Step(Message("posterior.family", name=term.name, reading=law.family.reading(term.args)), line)]
    return law, [Step(Message("posterior.kernel", name=term.name), line)]


def _tabulated(question: Call, page: Working, normalised: Normalised) -> list[Step]:
    """Each value's weight, by the integrals behind it, and their total."""
    measure, given, total = page.measure, evidence(question), normalised.total
    if not all(piece.point for piece in measure.pieces):
        return []
    steps = []
    for piece in measure.pieces[:SHOWN] if measure.record else ():
        values = [chain(measure.graph.terms[t.name], "=", write(piece.point[t])) for t in measure.variables]
        paths = [
            path for path in measure.record if all(piece.point.get(t, v) == v for t, v in path.result.point.items())
        ]
        subject = call("density" if measure.order else "P", *values, *given * (total != 1), given=given * (total == 1))
        own = Working(replace(measure, record=paths), page.context).integrals(subject, piece.weight)
        steps.append(Step(Message("working.for", where=joined("and", values)), own[-1].lines, own[:-1]))
    return steps + [Step(Message("posterior.divide-table", total=page.show(total)))] * (total != 1)
