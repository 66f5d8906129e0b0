"""P(event | evidence) and P(X | evidence) for discrete variables: which rule is tried when."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from contextvars import ContextVar
from dataclasses import replace

from sympy import Expr

from symbayes import limits
from symbayes.algebra.forms.write import write
from symbayes.algebra.values import Value
from symbayes.derivation import Step
from symbayes.derive.asked import arguments, components, evidence, is_event, probability_of
from symbayes.derive.context import Answer, Context
from symbayes.derive.discrete import bayes, chains, counting, facts, laws, stated
from symbayes.derive.discrete.elimination import by_elimination, masses_of
from symbayes.derive.discrete.query import Query, Rule, Study
from symbayes.derive.discrete.structure import sources
from symbayes.errors import CannotDerive
from symbayes.families.catalogue import FAMILIES
from symbayes.families.family import Named
from symbayes.model.scope import NeedsAnswer
from symbayes.notation.term import Call, Chain, Term, chain, conjuncts, equation, names, op
from symbayes.wording import Message

CONTINUOUS = {name for name, family in FAMILIES.items() if family.density.startswith("pdf")}
CONTINUOUS |= {"pdf", "cdf", "kernel", "Dirichlet", "MultivariateNormal"}
MOST_QUESTIONS = 2_000  # sub-questions of one question, after which the core answers the rest

_study: ContextVar[Study | None] = ContextVar("study", default=None)

PLAIN: Sequence[Rule] = (laws.irrelevant_evidence, laws.settled, stated.read_off, counting.next_draw, laws.restated)
# Where the evidence is only of causes, the model's own laws apply.
FORWARD: Sequence[Rule] = (
    *(counting.hands, counting.all_different, stated.successes, laws.alike, laws.complement, laws.written_out),
    *(laws.independence, counting.equally_likely, laws.addition, chains.running_table, laws.multiplication),
    *(bayes.total_probability, counting.outcomes),
)
BACKWARD: Sequence[Rule] = (chains.filtered, bayes.bayes_rule, bayes.prediction)


def probability(question: Call, context: Context) -> Answer | None:
    event, given = conjuncts(*arguments(question, "P(event | evidence)", None)), evidence(question)
    if (study := _study.get()) and study.context is context and question in study.asked:
        return _by_rules(Query(study, event, given))
    if not is_discrete(question, context):
        return None
    with studying(context) as study:
        query = Query(study, event, given)
        confine(query)
        answer = _by_rules(query) if any(is_event(term, context) for term in event) else _distribution(query)
        if answer and given and not facts.given_fact(query):
            check_possible(query)
    is_as_written = answer and [step.rule for step in answer.steps] == ["given"]
    return answer if not answer or is_as_written else replace(answer, term=None)


def is_discrete(question: Term, context: Context) -> bool:
    return CONTINUOUS.isdisjoint(sources(question, context.model)[1])


@contextmanager
def studying(context: Context) -> Iterator[Study]:
    token = _study.set(study := Study(context))
    try:
        yield study
    finally:
        _study.reset(token)


def confine(query: Query) -> None:
    """A symbolic value, as in X = k, is within the support: the core says what that asks of it."""
    symbols = query.context.model.symbols | query.context.model.lists.keys()
    event, given = (
        [part for part in parts if isinstance(part, Chain) and part.links == ("=",)]
        for parts in (query.event, query.given)
    )
    if not symbols.isdisjoint(names(*(part.terms[1] for part in (*event, *given)))):
        with suppress(CannotDerive):
            query.context.joint(evidence=query.given, event=event)


def check_possible(query: Query) -> None:
    question = probability_of(*query.given)
    query.study.asked.setdefault(question, None)
    if facts.is_about_facts(query):
        with suppress(CannotDerive):
            query.context.possible(query.ask(question).value, query.given)
    else:
        query.context.possible(query.ask(question).value, query.given)


def _by_rules(query: Query) -> Answer:
    if (chosen := query.study.asked.get(query.term)) and (answer := chosen(query)):
        return answer
    if answer := facts.given_fact(query):
        return answer
    if query.term not in query.study.open and len(query.study.asked) < MOST_QUESTIONS:
        query.study.open.add(query.term)
        try:
            for rule in _rules(query):
                if answer := rule(query):
                    return answer
        except (CannotDerive, NeedsAnswer):
            limits.tick()
        finally:
            query.study.open.remove(query.term)
    return facts.from_facts(query) or by_elimination(query)


def _rules(query: Query) -> Iterator[Rule]:
    """A network from a file goes straight to elimination, and a chain is met before its graph is walked."""
    if query.context.model.network.variables.keys().isdisjoint(names(query.term)):
        yield chains.two_states
        yield from PLAIN
        yield from BACKWARD if query.dependence.informative(query.event) else FORWARD


def _distribution(query: Query) -> Answer | None:
    """A table of the probability of each value, or the family that the model names."""
    context, graph = query.context, query.graph
    variables = components(query.event, context)
    with suppress(CannotDerive, NeedsAnswer):
        if len(variables) == 1 and (answer := _value_by_value(query, variables[0])):
            return answer
    limits.tick()
    if context.joint(variables, query.given).own_law is not None and isinstance(
        context.joint(variables, query.given).own_law, Named
    ):
        return None
    masses, steps = masses_of(query, variables)
    if masses is None:
        return None
    total = query.ask(probability_of(*query.given)).value if query.given else 1
    table = {point if len(point) > 1 else point[0]: context.tidy(mass / total) for point, mass in masses.items()}
    last = Step(Message("discrete.normalise"), lambda: [equation(query.term, _written(table, context))])
    return Answer(table, [*steps, last] if query.given else steps)


def _value_by_value(query: Query, variable: Term) -> Answer | None:
    graph = query.graph
    if not query.context.model.network.variables.keys().isdisjoint(names(query.term)):
        return None
    ground = graph.ground(variable)
    key = graph.define(ground).name
    if key in graph.reductions or not (values := graph.values(key)):
        return None
    is_single = graph.variables(ground) == [key]
    cases = [graph.statement(key, value) if is_single else chain(variable, "=", write(value)) for value in values]
    first = Query(query.study, tuple(cases[:1]), query.given)
    if (
        is_single
        and (written := stated.law_as_written(first, key))
        and isinstance(law := first.scope.value(written), Named)
    ):
        return None if law.family.name != "Choice" else None
    if is_single and not chains.states_in_order(first) and (found := bayes.posteriors(query, key)):
        answers, steps = found
    else:
        questions = [probability_of(case, given=query.given) for case in cases]
        answers = dict(zip(values, map(query.ask, questions), strict=True))
        steps = query.working(questions)
    table = {value: answer.value for value, answer in answers.items() if answer.value != 0}
    return Answer(table, steps or [Step(Message("discrete.given"), [equation(query.term, write(table))])])


def _written(table: dict[Value, Expr], context: Context) -> Term:
    entries = [op(":", write(value), context.show(mass)) for value, mass in list(table.items())[:12]]
    return op("table", *entries, *([op("...")] if len(table) > 12 else []))
