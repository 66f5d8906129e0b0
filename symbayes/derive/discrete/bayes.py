"""Total probability and Bayes' rule, with the table of priors, likelihoods and their products."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace
from functools import partial
from itertools import product
from math import prod

from sympy import Add

from symbayes.algebra.values import Value
from symbayes.derivation import Grid, Line, Step
from symbayes.derive.asked import probability_of
from symbayes.derive.context import Answer, impossible
from symbayes.derive.discrete.query import Query, folded
from symbayes.derive.discrete.structure import SHORT, Dependence
from symbayes.notation.term import Call, Chain, Op, Term, equation, joined, op
from symbayes.wording import Message

MOST_HIDDEN = 3  # variables summed out one inside another, beyond which elimination is shorter
MOST_TERMS = 3  # of a total that is written as a formula and not as a table


def total_probability(query: Query) -> Answer | None:
    """P(A) = Σ P(A | h) P(h), over the values of the parents of A's variables, or else of the first of these."""
    graph, dependence = query.graph, query.dependence
    own, above = (
        [key for key in graph.keys(*query.event) if key not in dependence.stated],
        dependence.ancestors(*query.event),
    )
    if len(above - set(own)) > MOST_HIDDEN:
        return None
    parents = [key for key in dict.fromkeys(k for key in own for k in dependence.parents[key]) if key in above]
    keys = [key for key in parents if key not in own] or parents or (own[:1] if len(own) == 2 else [])
    keys = [
        key
        for key in keys
        if graph.values(key) and not any(graph.keys(part) == [key] and graph.stated(part) for part in query.event)
    ]
    keys = keys if prod(len(graph.values(key) or ()) for key in keys) <= 8 else keys[:1]
    return total_over(keys, query) if keys else None


def prediction(query: Query) -> Answer | None:
    """P(A | e) = Σ P(A | h) P(h | e), where the evidence bears on A only through one hypothesis."""
    graph, dependence = query.graph, query.dependence
    for key in reversed(dependence.hidden(query.event)):
        if (
            key in dependence.ancestors(*query.event)
            and key not in graph.keys(*query.event)
            and (values := graph.values(key))
        ):
            supposed = Dependence(graph, query.event, (graph.statement(key, values[0]), *query.given))
            if not supposed.informative(query.event) and (found := posteriors(query, key)):
                total = total_over([key], query)
                return replace(total, steps=[*found[1], *total.steps])
    return None


def total_over(keys: Sequence[str], query: Query, as_table: bool = False) -> Answer:
    graph, rows = query.graph, {}
    for values in product(*(graph.values(key) or () for key in keys)):
        case = tuple(map(graph.statement, keys, values))
        if not query.is_zero(query.ask(prior := query.about(*case)).value):
            given = (*case, *query.given)
            rows[case] = (
                prior,
                query.about(*query.event, given=given) if len(given) > 1 else probability_of(*query.event, given=case),
            )
    reason = Message("discrete.total", variables=[graph.terms[key] for key in keys])
    if len(rows) <= MOST_TERMS and not as_table:
        return query.by(reason, joined("+", (op("*", likelihood, prior) for prior, likelihood in rows.values())))
    cells = {case: [query.ask(part) for part in row] for case, row in rows.items()}
    for row in cells.values():
        row.append(query.like(query.context.tidy(row[0].value * row[1].value), [row[0].term, row[1].term]))
    products = [row[2] for row in cells.values()]
    total = query.like(query.context.tidy(Add(*(one.value for one in products))), [one.term for one in products])

    def lines() -> list[Line]:
        written = query.context.written
        are_values = all(isinstance(part, Chain) for case in cells for part in case)
        header = [graph.terms[key] for key in keys] if are_values else [Message("discrete.case")]
        body = [
            [*([part.children[1] for part in case] if are_values else [joined("and", case)]), *map(written, row)]
            for case, row in cells.items()
        ]
        columns = [Message("discrete.prior"), Message("discrete.likelihood"), Message("discrete.product")]
        terms = folded(joined("+", (written(one) for one in products)))
        return [Grid([*header, *columns], body), equation(query.term, terms, written(total))]

    working = query.working([*(prior for prior, _ in rows.values()), *(likelihood for _, likelihood in rows.values())])
    return replace(total, steps=[*working, Step(reason, lines)])


def bayes_rule(query: Query) -> Answer | None:
    """P(h | e) = P(e | h) P(h)/P(e), where the evidence is an effect of one hypothesis variable."""
    stated = query.graph.stated(query.event[0]) if len(query.event) == 1 else None
    if (
        not stated
        or not (effects := effects_of(stated[0], query))
        or stated[1] not in (query.graph.values(stated[0]) or ())
    ):
        return None
    (answer,), steps = invert(query, stated[0], effects, query.event)
    return replace(answer, steps=steps)


def effects_of(key: str, query: Query) -> list[Term]:
    """The evidence that depends on a variable, if few other variables stand between."""
    dependence = query.dependence
    effects = [part for part in query.given if key in dependence.ancestors(part)]
    between = dependence.ancestors(*query.given) - set(query.graph.keys(*query.given))
    return effects if len(between - {key}) <= MOST_HIDDEN and query.graph.values(key, SHORT) else []


def posteriors(query: Query, key: str, effects: Sequence[Term] = ()) -> tuple[dict[Value, Answer], list[Step]] | None:
    """The posterior probability of each value of a hypothesis variable, from one table."""
    graph = query.graph
    if not (values := graph.values(key)):
        return None
    cases = [graph.statement(key, value) for value in values]
    query = Query(query.study, tuple(cases[:1]), query.given)
    if not (effects := effects or effects_of(key, query)):
        return None
    answers, steps = invert(query, key, effects, cases)
    return dict(zip(values, answers, strict=True)), steps


def invert(query: Query, key: str, effects: Sequence[Term], cases: Sequence[Term]) -> tuple[list[Answer], list[Step]]:
    """Bayes' rule for these values of a hypothesis. Evidence other than the effects is already in the prior."""
    graph, context = query.graph, query.context
    rest = tuple(part for part in query.given if part not in effects)
    evidence, before = probability_of(*effects, given=rest), Query(query.study, (), rest)
    total = query.ask(evidence, partial(total_over, [key], as_table=True))
    if query.is_zero(total.value):
        raise impossible(query.given)
    formulas: dict[Call, Term] = {}
    for case in cases:
        stated = graph.stated(case)
        same = graph.statement(*stated) if stated else case
        prior = before.about(same)
        likelihood = before.about(*effects, given=(same, *rest)) if rest else probability_of(*effects, given=[same])
        top = prior if query.is_zero(query.ask(prior).value) else Op("*", (likelihood, prior), dotted=False)
        formulas[probability_of(case, given=query.given)] = op("/", top, evidence)
    working = query.working([evidence], fold=False)
    substitute = Message("derive.substitute" if len(cases) == 1 else "discrete.normalise")
    found = {
        question: Query(query.study, question.args, query.given).by(substitute, formula, is_told=True)
        for question, formula in formulas.items()
    }
    if len(cases) > 1:
        found = {
            q: replace(query.ask(q, lambda _, known=known: known), steps=known.steps) for q, known in found.items()
        }
        query.study.told |= set(found)
    question, formula = next(iter(formulas.items()))
    return list(found.values()), [
        Step(Message("discrete.bayes"), [equation(question, formula)]),
        *working,
        *(step for answer in found.values() for step in answer.steps[:-1]),
        Step(substitute, lambda: [line for answer in found.values() for line in answer.steps[-1].math]),
    ]
