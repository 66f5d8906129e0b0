"""P(event | evidence) and P(X | evidence) for discrete variables: which rule is tried when."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from contextvars import ContextVar
from dataclasses import replace
from functools import partial
from math import prod

from sympy import Add

from symbayes import limits
from symbayes.algebra.forms.write import write
from symbayes.algebra.values import Value
from symbayes.derivation import Step
from symbayes.derive.asked import arguments, components, is_event, probability_of
from symbayes.derive.context import Answer, Context
from symbayes.derive.discrete import bayes, chains, counting, facts, laws, stated
from symbayes.derive.discrete.elimination import by_elimination, tabulated
from symbayes.derive.discrete.query import Query, Rule, Study, folded
from symbayes.derive.discrete.structure import sources
from symbayes.errors import CannotDerive, Error
from symbayes.families.catalogue import FAMILIES
from symbayes.model.scope import NeedsAnswer
from symbayes.notation.term import Call, Chain, Name, Term, chain, conjuncts, equation, names
from symbayes.wording import Message

CONTINUOUS = {name for name, family in FAMILIES.items() if family.density.startswith("pdf")}
CONTINUOUS |= {"pdf", "cdf", "kernel", "Dirichlet", "MultivariateNormal"}
MOST_QUESTIONS = 2_000  # sub-questions of one question, after which the core answers the rest
MOST_VARIABLES = 4  # for the definition of conditional probability to be shorter than one elimination

FIRST: Sequence[Rule] = (chains.long_chain, stated.read_off, laws.irrelevant_evidence, laws.settled, counting.next_draw)
# Where the evidence is only of causes, the model's own laws apply.
FORWARD: Sequence[Rule] = (
    *(laws.waiting, laws.extreme, counting.hands, counting.all_different, laws.alike, laws.complement),
    *(laws.independence, partial(stated.of_reduction, only_named=True), partial(counting.outcomes, only_equal=True)),
    *(stated.of_reduction, laws.addition, chains.running_table, laws.multiplication, bayes.total_probability),
    counting.outcomes,
)
BACKWARD: Sequence[Rule] = (chains.filtered, bayes.bayes_rule, bayes.prediction)

_study: ContextVar[Study | None] = ContextVar("study", default=None)


def probability(question: Call, context: Context) -> Answer | None:
    if (study := _study.get()) and study.context is context and question in study.chosen:
        return _by_rules(Query(study, question))
    subjects = conjuncts(*arguments(question, "P(event | evidence)", None))
    if not is_discrete(question, context):
        return None
    with studying(context) as study:
        confine(query := Query(study, question))
        if _far_states(query) or not any(is_event(term, context) for term in subjects):
            answer = _distribution(query)
        else:
            answer = _by_rules(query)
        if answer is None:
            return None
        steps = study.tell(query.needs, answer.steps)
        if not facts.given_fact(query):
            check_possible(query)
        return replace(answer, steps=steps, term=answer.term if steps[-1].rule == "given" else None)


def is_discrete(question: Term, context: Context) -> bool:
    return CONTINUOUS.isdisjoint(sources(question, context.model))


@contextmanager
def studying(context: Context) -> Iterator[Study]:
    token = _study.set(study := Study(context))
    try:
        yield study
    finally:
        _study.reset(token)


def confine(query: Query) -> None:
    """A symbolic value, as in X = k, is within the support: the core says what that asks of it."""
    model, event = query.context.model, conjuncts(*query.term.args)
    equations = [part for part in (*event, *query.given) if isinstance(part, Chain) and part.links == ("=",)]
    if (model.symbols | model.lists.keys()).intersection(names(*(part.terms[1] for part in equations))):
        with suppress(CannotDerive):
            query.context.joint(evidence=query.given, event=[part for part in equations if part in event])


def check_possible(query: Query) -> None:
    """The rules take the evidence to be possible. Facts that only bound its probability have checked it themselves."""
    if query.given:
        with suppress(*[CannotDerive] if facts.of(query) else []):
            query.context.possible(query.ask(probability_of(*query.given)).value, query.given)


def _by_rules(query: Query) -> Answer:
    """A rule that fails, or that comes back to its own question, leaves the question to the core."""
    study, term = query.study, query.term
    is_new, study.needs[term] = term not in study.needs, query.needs
    try:
        for rule in _rules(query) if is_new and len(study.chosen) < MOST_QUESTIONS else ():
            if answer := rule(query):
                return answer
            query.needs.clear()
    except (Error, NeedsAnswer):
        limits.tick()
        query.needs.clear()
    if not is_new:
        raise CannotDerive("derive.no-rule", question=term)
    return facts.from_facts(query) or by_elimination(query)


def _rules(query: Query) -> Iterator[Rule]:
    yield from filter(None, [query.study.chosen.get(query.term), facts.given_fact])
    if not _is_network(query):
        yield from FIRST
        if not query.dependence.informative(query.event):
            yield from FORWARD
            return
        yield from BACKWARD
        if len(query.dependence.hidden(query.event)) <= MOST_VARIABLES or query.graph.list_of(query.keys[0]):
            yield laws.definition


def _is_network(query: Query) -> bool:
    """A network from a file goes straight to elimination."""
    return not query.context.model.network.variables.keys().isdisjoint(names(query.term))


def _distribution(query: Query) -> Answer | None:
    """A table of the probability of each value. A family that the model names is left as it is."""
    context, variables = query.context, components(conjuncts(*query.term.args), query.context)
    if cases := cases_of(query, variables[0]) if len(variables) == 1 else None:
        table = {value: query.ask(replace(query.term, args=(case,))).value for value, case in cases.items()}
        reason = Message("discrete.given")
    else:
        measure = context.joint(variables, query.given)
        if getattr(measure.own_law, "family", None) or (masses := tabulated(query, variables, measure)) is None:
            return None
        total = Add(*masses.values())
        table = {value: context.tidy(mass / total) for value, mass in masses.items()}
        reason = Message("discrete.normalise")
    table = {value: mass for value, mass in table.items() if mass != 0}
    is_told = any(
        step.rule not in ("given", "failure", "settled") for q in query.needs for step in context.ask(q).steps
    )
    last = Step(reason, lambda: [equation(query.term, folded(context.show(table)))])
    return Answer(table, [] if is_told and (cases or not query.given) else [last])


def _far_states(query: Query) -> tuple[Value, ...]:
    """The values of a chain's element at a symbolic time, which no walk back to the start could find."""
    graph, (subject, *others) = query.graph, query.term.args
    ground = graph.ground(subject) if getattr(subject, "head", "") == "index" and not others else None
    if isinstance(ground, Name) and graph.is_far(ground.name):
        found = chains.two_states(graph, ground.name)
        return found[1] if found and set(found[1]) != {0, 1} else ()
    return ()


def cases_of(query: Query, variable: Term) -> dict[Value, Term] | None:
    """A condition for each of a variable's few values, unless its law is a family's."""
    graph = query.graph
    if states := _far_states(query):
        return {value: chain(variable, "=", write(value)) for value in states}
    with suppress(Error, NeedsAnswer):
        keys = graph.variables(ground := graph.ground(variable))
        if _is_network(query) or not keys or not 0 < prod(len(graph.values(key)) for key in keys) <= 36:
            return None
        if isinstance(ground, Name):
            law = (
                stated.stated_law(query, keys[0])
                if query.stated.keys() == set(graph.node(keys[0]).parents) and len(query.given) == len(query.stated)
                else None
            )
            return None if law and law[0].family else {v: graph.statement(keys[0], v) for v in graph.values(keys[0])}
        if getattr(ground, "name", "") not in ("count", "sum"):
            return {value: chain(variable, "=", write(value)) for value in graph.values(graph.define(ground).name)}
    limits.tick()
    return None
