"""Total probability and Bayes' rule over a finite cause, such as a choice between two priors."""

from __future__ import annotations

from collections.abc import Sequence

from sympy import Add, Expr, S

from symbayes.algebra.forms.write import write
from symbayes.algebra.values import Value
from symbayes.derivation import Grid, Line, Step
from symbayes.derive.asked import evidence, is_event, probability_of
from symbayes.derive.context import Answer, Context
from symbayes.derive.posterior.structure import domain, lineage, mentioned, parents, stated
from symbayes.derive.probability import event_of, mass_of_evidence, mass_term
from symbayes.derive.working.page import SHOWN
from symbayes.model.scope import is_list
from symbayes.notation.term import Call, Name, Term, call, chain, equation, joined, op
from symbayes.wording import Message


def causes(asked: Sequence[Term], given: Sequence[Term], context: Context) -> dict[Name, Sequence[Value]]:
    """The variables with no parents and a few values that lie above what is asked, unless they are stated."""
    model, own, held = context.model, mentioned(asked, context.model), stated(given, context.model)
    above = [name for name in lineage(own, model, held) if name not in (*own, *held) and name in model.clauses]
    roots = [Name(name) for name in above if not is_list(name, model) and not parents(name, model)]
    return {root: values for root in roots if 1 < len(values := domain(root, context) or ()) <= SHOWN}


def total_probability(question: Call, context: Context) -> Answer | None:
    """P(A | e) = Σ P(A | h, e) P(h | e)"""
    event, given = event_of(question), evidence(question)
    found = causes(event, given, context)
    if not found or not set(mentioned(event, context.model)).isdisjoint(mentioned(given, context.model)):
        return None
    if question.name == "density":  # where some cases give the point a mass, the others' densities count for nothing
        return None if given else _over(question, *next(iter(found.items())), context, only_lowest=True)[0]
    return _over(question, *next(iter(found.items())), context)[0]


def _over(
    question: Call, cause: Name, values: Sequence[Value], context: Context, only_lowest: bool = False
) -> tuple[Answer, dict[Value, Expr]]:
    """The total, and each value's share of it, from a table of priors, likelihoods and their products."""
    given, rows = evidence(question), {}
    if only_lowest:
        measure = context.joint([cause], event=question.args)
        values = [
            value for value in values if any(piece.point[measure.variables[0]] == value for piece in measure.pieces)
        ]
    for value in values:
        case = chain(cause, "=", write(value))
        if context.value(prior := probability_of(case, given=given)) != 0:
            rows[value] = prior, call(question.name, *question.args, given=[case, *given])
    products = {value: context.tidy(context.value(a) * context.value(b)) for value, (a, b) in rows.items()}
    total = context.tidy(Add(*products.values()))

    def lines() -> list[Line]:
        header: list[Term | Message] = [
            cause,
            Message("discrete.prior"),
            Message("discrete.likelihood"),
            Message("discrete.product"),
        ]
        cells = {value: [context.written(context.ask(part)) for part in row] for value, row in rows.items()}
        body = [[write(value), *cells[value], context.show(products[value])] for value in rows]
        return [
            Grid(header, body),
            equation(question, joined("+", map(context.show, products.values())), context.show(total)),
        ]

    parts = [context.step(part) for row in rows.values() for part in row[not given :]]
    return Answer(total, [*parts, Step(Message("discrete.total", variables=[cause]), lines)]), products


def bayes_rule(question: Call, context: Context) -> Answer | None:
    """P(h | e) = P(e | h) P(h)/P(e), where e may be the value of something continuous."""
    event, given, model = event_of(question), evidence(question), context.model
    found = [
        (cause, values)
        for cause, values in causes(given, (), context).items()
        if [cause.name] == mentioned(event, model)
    ]
    if not found or not (is_event(event[0], context) or event == (found[0][0],)):
        return None
    (cause, values), measure = found[0], mass_of_evidence(given, context)
    assert measure
    whole = mass_term(measure, given)
    if measure.improper:
        return None
    total, products = _over(whole, cause, values, context, only_lowest=True)
    if is_event(event[0], context):
        wanted = [
            v for v in products if context.value(probability_of(*event, given=[chain(cause, "=", write(v))])) == 1
        ]
        shares = {question: wanted}
    else:
        shares = {probability_of(chain(cause, "=", write(value)), given=given): [value] for value in products}
    answers = {asked: context.tidy(Add(*map(products.get, some)) / total.value) for asked, some in shares.items()}

    def numbers() -> list[Line]:
        tops = {asked: joined("+", [context.show(products[value]) for value in some]) for asked, some in shares.items()}
        return [equation(a, op("/", tops[a], context.show(total.value)), context.show(answers[a])) for a in answers]

    first = next(iter(shares)).args
    formula = op("/", op("*", call(whole.name, *given, given=first), probability_of(*first)), whole)
    rule = Step(Message("discrete.bayes"), [equation(next(iter(shares)), formula)])
    value = answers.get(question, {v: p for v, p in zip(products, answers.values(), strict=False) if p != S.Zero})
    return Answer(value, [rule, *total.steps, Step(Message("derive.substitute"), numbers)])
