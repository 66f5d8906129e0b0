"""`find ... at n = 10`: the formula in symbols, and then the numbers put in."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from dataclasses import replace
from itertools import product, takewhile
from math import prod

from sympy import Expr

from symbayes import limits
from symbayes.algebra.cases import decide, narrow, verdict
from symbayes.algebra.evaluate import unknown
from symbayes.algebra.forms.write import write
from symbayes.algebra.relation import Relation, settled, whole
from symbayes.algebra.values import Value, Vector
from symbayes.derivation import Grid, Step
from symbayes.derive.branches import Branch, Gathered, branches, gather
from symbayes.derive.context import Answer, Context
from symbayes.errors import BadInput, Error
from symbayes.families.family import Named
from symbayes.model.build import bind
from symbayes.model.scope import ModelScope
from symbayes.model.vocabulary import free_names, terms_of
from symbayes.notation.term import Chain, Name, Term, chain, equation, op, substitute
from symbayes.wording import Message

FORMULA_SECONDS = 3  # how long a formula is sought before the numbers are put in first


def answer_at(question: Term, values: Mapping[str, Value], context: Context) -> Gathered:
    model = context.model
    stated = [term for statement in model.statements for term in terms_of(statement)]
    for name in values.keys() - {name.name for term in (question, *stated) for name in free_names(term)}:
        raise unknown("derive.unknown-symbol", name, sorted(model.symbols))
    constants = {*model.lets, *model.data}
    formulas = [] if values.keys() & constants else _formulas(question, context)
    lists = {name: value for name, value in values.items() if isinstance(value, list)}
    swept = {name: value for name, value in lists.items() if name not in model.lists and name not in constants}
    limits.within("cases", prod(map(len, swept.values())))
    points = [dict(zip(swept, row, strict=True)) for row in product(*swept.values())]
    for name in (name for name, value in swept.items() if not value):
        raise BadInput("values.empty-list", term=Name(name))
    results = [_at_point(question, {**values, **point}, formulas, context) for point in points]
    return _tabulated(question, points, results) if swept else results[0]


def _tabulated(question: Term, points: Sequence[Mapping[str, Value]], results: Sequence[Gathered]) -> Gathered:
    rows = [[*map(write, point.values()), result.term] for point, result in zip(points, results, strict=True)]
    table = Step(Message("derive.tabulate"), [Grid([*map(Name, points[0]), question], rows)])
    formula = takewhile(lambda step: step.rule not in ("put-in", "put-in-first"), results[0].steps)
    conditions = list(dict.fromkeys(condition for result in results for condition in result.conditions))
    term = op("list", *(result.term for result in results))
    return Gathered([result.value for result in results], term, conditions, [*formula, table])


def _formulas(question: Term, context: Context) -> list[Branch]:
    try:
        with limits.deadline(FORMULA_SECONDS):
            found = branches(lambda fresh: fresh.ask(question), context)
    except Error:
        limits.tick()
        return []
    return [branch for branch in found if isinstance(branch.outcome, Answer) and _is_formula(branch.outcome.value)]


def _is_formula(value: Value) -> bool:
    items = value.values() if isinstance(value, dict) else value if isinstance(value, list) else [value]
    return all(isinstance(item, Expr | Named | str | bool) for item in items)


def _at_point(question: Term, values: Mapping[str, Value], formulas: Sequence[Branch], context: Context) -> Gathered:
    variables = {name: value for name, value in values.items() if name in context.model.random}
    model = bind(context.model, {name: value for name, value in values.items() if name not in variables})
    settings = [chain(Name(name), "=", write(value)) for name, value in values.items()]

    def work(fresh: Context) -> Answer:
        for branch in formulas:
            if answer := _put_in(branch, fresh, variables, settings):
                return answer
        answer = fresh.ask(question)
        value = fresh.tidy(fresh.scope.binding(variables).value(write(answer.value))) if variables else answer.value
        return Answer(value, [Step(Message("derive.put-in-first", values=settings)), *answer.steps], edge=answer.edge)

    return gather(question, branches(work, replace(context, model=model, known=model.known)), model.known)


def _put_in(branch: Branch, context: Context, variables: Mapping[str, Value], settings: list[Chain]) -> Answer | None:
    """The branch's formula at the values, if all that it took for granted holds there."""
    scope, before, after = context.scope.binding(variables), branch.context.model.known, branch.context.known
    taken = [*(r for r in after.relations if r not in before.relations), *map(whole, after.integers - before.integers)]
    formula = branch.context.written(branch.answer)
    try:
        region = _relations(branch.region, scope)
        granted = _relations([r for r in taken if r not in branch.region], scope)
        if region is None or granted is None or any(verdict(relation, context.known) is False for relation in granted):
            return None
        known = narrow(context.known, granted)
        if not decide(region, known):
            return None
        value = scope.knowing(known).value(formula)
    except BadInput:
        return None
    context.known = known
    context.conditions += [r for r in _relations(branch.context.conditions, scope) or () if not verdict(r, scope.known)]
    value = context.tidy(value)
    scalars = {
        str(name): term for name, term in (one.terms for one in settings) if str(name) not in branch.context.model.lists
    }
    step = Step(
        Message("derive.put-in", values=settings),
        lambda: [equation(formula, substitute(formula, scalars), context.show(value))],
    )
    return Answer(value, [*branch.answer.steps, step], edge=branch.answer.edge)


def _relations(relations: Sequence[Relation], scope: ModelScope) -> tuple[Relation, ...] | None:
    """These relations at the scope's values; one on a list's typical element becomes one on each."""
    found = []
    for relation in relations:
        value = scope.value(write(relation.expr))
        items = value if isinstance(value, list) else [value.item if isinstance(value, Vector) else value]
        found += [Relation(item, relation.op) for item in items]
    return settled(found)
