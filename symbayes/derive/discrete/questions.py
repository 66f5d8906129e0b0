"""The questions that are made of probabilities: update, odds and independent."""

from __future__ import annotations

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import replace
from itertools import combinations, product

from sympy import Expr, Mul, S

from symbayes import limits
from symbayes.algebra.forms.write import write
from symbayes.algebra.relation import compare
from symbayes.algebra.values import Between
from symbayes.derivation import Step
from symbayes.derive.asked import arguments, evidence, is_event, probability_of
from symbayes.derive.context import Answer, Context
from symbayes.derive.discrete import bayes
from symbayes.derive.discrete.probability import check_possible, confine, is_discrete, studying
from symbayes.derive.discrete.query import Query
from symbayes.derive.discrete.structure import Dependence, Structure, negation
from symbayes.errors import BadInput, CannotDerive
from symbayes.model.scope import NeedsAnswer
from symbayes.notation.term import Call, Name, Op, Term, call, chain, conjuncts, equation, joined, minus, number, op
from symbayes.wording import Message


def update(question: Call, context: Context) -> Answer:
    """The answer after each piece of evidence, each posterior serving as the next prior."""
    (subject,) = arguments(question, "update(H | e1, e2, e3)")
    if not question.given:
        raise BadInput("values.usage", usage="update(H | e1, e2, e3)")
    values, steps = [], []
    with studying(context) as study:
        for count, piece in enumerate(question.given, 1):
            query = Query(study, (subject,), conjuncts(*question.given[:count]))
            answer = _updated(query, conjuncts(piece)) or context.ask(query.term)
            reason = Message("discrete.update-next" if count > 1 else "discrete.update", evidence=piece)
            values.append(answer.value)
            steps.append(replace(context.step(query.term, answer), reason=reason))
    return Answer(values, steps)


def _updated(query: Query, latest: Sequence[Term]) -> Answer | None:
    """One Bayes table, for a hypothesis variable with few values."""
    graph, (subject,) = query.graph, query.event
    if not is_discrete(query.term, query.context):
        return None
    with suppress(CannotDerive, NeedsAnswer):
        stated = graph.stated(subject) if is_event(subject, query.context) else None
        ground = Name(stated[0]) if stated else graph.ground(subject)
        if (
            not isinstance(ground, Name)
            or not graph.values(ground.name)
            or (not stated and is_event(subject, query.context))
        ):
            return None
        confine(Query(query.study, (), query.given))
        if set(latest) & set(query.given[: -len(latest)]) or not (
            found := bayes.posteriors(query, ground.name, latest)
        ):
            return None
        check_possible(query)
        table = {value: answer.value for value, answer in found[0].items() if answer.value != 0}
        return Answer(table.get(stated[1], S.Zero) if stated else table, found[1])
    limits.tick()
    return None


def odds(question: Call, context: Context) -> Answer:
    """P(A)/P(not A)."""
    event, given = conjuncts(*arguments(question, "odds(event | evidence)", None)), evidence(question)
    chance = probability_of(*event, given=given)
    answer = context.ask(chance)

    def of(p: Expr) -> Expr:
        return S.Infinity if context.known.decide(compare(p, "=", 1)) else context.tidy(p / (1 - p))

    if isinstance(answer.value, Between):
        value = Between(of(answer.value.low), of(answer.value.high))
        line = chain(write(value.low), "<=", question, "<=", write(value.high))
        return Answer(value, [*answer.steps, Step(Message("discrete.odds"), [line])])
    if not isinstance(answer.value, Expr):
        raise BadInput("values.usage", usage="odds(event | evidence)")
    context.require(
        compare(answer.value, "<", 1), BadInput("discrete.sure", question=chance)
    ) if answer.value != 1 else None
    value, written = of(answer.value), context.written(answer)
    forms = [op("/", p, minus(number(1), p)) for p in (chance, written) if value is not S.Infinity]
    return Answer(
        value, [*answer.steps, Step(Message("discrete.odds"), [equation(question, *forms, context.show(value))])]
    )


def independent(question: Call, context: Context) -> Answer:
    """Whether the joint probabilities are products. A bare variable among the evidence means each of its values."""
    subjects, given = arguments(question, "independent(A, B | evidence)", range(2, 21)), evidence(question)
    graph = Structure(context.scope)
    each = [part for part in given if _is_bare(part, context)]
    plain = [part for part in given if part not in each]
    if plain and isinstance(mass := context.ask(probability_of(*plain)).value, Expr) and is_discrete(question, context):
        context.possible(mass, plain)
    if _are_separate(graph, subjects, each, plain):
        return Answer(True, [Step(Message("discrete.separate", variables=subjects), [equation(question, write(True))])])
    if not is_discrete(question, context) or not all(_cases(part, context) for part in (*subjects, *each)):
        return _by_covariance(question, subjects, given, context, bool(each))
    shown = []
    for case in product(*(_cases(part, context) for part in each)):
        condition = conjuncts(*case, *plain)
        if case and context.ask(probability_of(*condition)).value == 0:
            continue
        for some in (some for count in range(2, len(subjects) + 1) for some in combinations(subjects, count)):
            for events in product(*(_cases(part, context)[:-1] for part in some)):
                holds, step = _compare(events, condition, context)
                if not holds:
                    return Answer(
                        False, [*step.steps, replace(step, reason=Message("discrete.product-fails"), steps=())]
                    )
                shown.append(step)
    lines = lambda: [line for step in shown[:8] for line in step.math]  # noqa: E731
    working = [step for one in shown[:1] for step in one.steps if len(shown) == 1]
    return Answer(True, [*working, Step(Message("discrete.product-holds", count=len(shown)), lines)])


def _is_bare(term: Term, context: Context) -> bool:
    is_variable = isinstance(term, Name) or (isinstance(term, Op) and term.head == "index")
    return is_variable or not is_event(term, context)


def _are_separate(graph: Structure, subjects: Sequence[Term], each: Sequence[Term], plain: Sequence[Term]) -> bool:
    """Whether the graph alone shows it. Any value serves for a variable that stands for all of its values."""
    stated = graph.model.facts.independences if graph.model.facts else ()
    if any(
        set(subjects) <= set(one.events) and len(set(subjects)) == len(subjects) and set(one.given) == {*each, *plain}
        for one in stated
    ):
        return True
    with suppress(CannotDerive, NeedsAnswer):
        if all(isinstance(graph.ground(part), Name) for part in each):
            given = [*(chain(part, "=", number(0)) for part in each), *plain]
            terms = [op("list", subject) for subject in subjects]
            return len(Dependence(graph, terms, given).apart(terms)) == len(subjects)
    return False


def _cases(subject: Term, context: Context) -> list[Term]:
    """The events that a subject tells apart, if they are finitely many."""
    if is_event(subject, context):
        return [subject, joined("and", negation(subject))]
    law = context.ask(probability_of(subject)).value
    values = list(law) if isinstance(law, dict) else law.values()
    return [chain(subject, "=", write(value)) for value in values or ()]


def _compare(events: Sequence[Term], given: Sequence[Term], context: Context) -> tuple[bool, Step]:
    whole = probability_of(*conjuncts(*events), given=given)
    parts = [probability_of(*conjuncts(event), given=given) for event in events]
    joint, *own = answers = [context.ask(part) for part in (whole, *parts)]
    if any(isinstance(answer.value, Between) for answer in own):
        raise CannotDerive("discrete.undetermined", question=whole)
    expected = context.tidy(Mul(*(answer.value for answer in own)))
    factors = joined("*", map(context.written, own))
    working = [
        context.step(q, a)
        for q, a in zip((whole, *parts), answers, strict=True)
        if [s.rule for s in a.steps] != ["given"]
    ]
    lines = [equation(joined("*", parts), factors, context.show(expected))]
    if isinstance(bounds := joint.value, Between):
        if bounds.low <= expected <= bounds.high:
            raise CannotDerive("discrete.undetermined", question=whole)
        return False, Step(Message("discrete.product-fails"), lines, working)
    holds = context.known.decide(compare(context.tidy(joint.value - expected), "=", 0))
    lines.append(chain(whole, "=", context.written(joint), "=" if holds else "!=", joined("*", parts)))
    return holds, Step(Message("discrete.product-fails"), lines, working)


def _by_covariance(
    question: Call, subjects: Sequence[Term], given: Sequence[Term], context: Context, at_each: bool
) -> Answer:
    """Variables with endless values: a covariance, of them or of their squares, shows dependence."""
    for first, second in () if at_each else combinations(subjects, 2):
        for powers in ((1, 1), (2, 1), (1, 2), (2, 2)):
            pair = (
                x if power == 1 else op("^", x, number(power)) for x, power in zip((first, second), powers, strict=True)
            )
            covariance = call("Cov", *pair, given=given)
            with suppress(BadInput):
                if context.known.sign(value := context.value(covariance)):
                    line = chain(covariance, "=", context.show(value), "!=", number(0))
                    return Answer(False, [context.step(covariance), Step(Message("discrete.correlated"), [line])])
    raise CannotDerive("derive.no-rule", question=question)
