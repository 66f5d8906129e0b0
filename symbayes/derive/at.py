"""`find ... at n = 10`: the formula in symbols, and then the numbers put in."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from dataclasses import replace
from itertools import product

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
from symbayes.notation.statement import Find
from symbayes.notation.term import Name, Term, chain, equation, op, substitute
from symbayes.wording import Message

FORMULA_SECONDS = 3  # how long a formula is sought before the numbers are put in first


def answer_at(question: Term, values: Mapping[str, Value], context: Context) -> Gathered:
    model = context.model
    mentioned = {
        name.name
        for s in (*model.statements, Find(question))
        for term in terms_of(replace(s, at=()) if isinstance(s, Find) else s)
        for name in free_names(term)
    }
    for name in values.keys() - mentioned:
        raise unknown("derive.unknown-symbol", name, sorted(model.symbols))
    formulas = [] if values.keys() & {*model.lets, *model.data} else _formulas(question, context)
    is_list = {*model.lists, *model.lets, *model.data}
    swept = {name: value for name, value in values.items() if isinstance(value, list) and name not in is_list}
    points = [dict(zip(swept, row, strict=True)) for row in product(*swept.values())]
    limits.within("cases", len(points))
    results = [_at_point(question, {**values, **point}, formulas, context) for point in points]
    if not swept:
        return results[0]
    rows = [[*map(write, point.values()), result.term] for point, result in zip(points, results, strict=True)]
    shared = [step for step in results[0].steps if step.rule not in ("put-in", "put-in-first")]
    conditions = list(dict.fromkeys(condition for result in results for condition in result.conditions))
    return Gathered(
        [r.value for r in results],
        op("list", *(r.term for r in results)),
        conditions,
        [*shared, Step(Message("derive.tabulate"), [Grid([*map(Name, swept), question], rows)])],
    )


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
    written = {name: write(value) for name, value in values.items()}
    settings = [chain(Name(name), "=", term) for name, term in written.items()]

    def work(fresh: Context) -> Answer:
        for branch in formulas:
            if answer := _put_in(question, branch, fresh, variables, written, settings):
                return answer
        answer = fresh.ask(question)
        value = fresh.tidy(fresh.scope.binding(variables).value(write(answer.value))) if variables else answer.value
        return Answer(value, [Step(Message("derive.put-in-first", values=settings)), *answer.steps], edge=answer.edge)

    return gather(question, branches(work, replace(context, model=model, known=model.known)), model.known)


def _put_in(
    question: Term,
    branch: Branch,
    context: Context,
    variables: Mapping[str, Value],
    written: Mapping[str, Term],
    settings: Sequence[Term],
) -> Answer | None:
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
    numbers = substitute(
        formula, {name: term for name, term in written.items() if name not in branch.context.model.lists}
    )
    line = lambda: [equation(formula, numbers, context.show(value))]  # noqa: E731
    return Answer(
        value,
        [*branch.answer.steps, Step(Message("derive.put-in", values=list(settings)), line)],
        edge=branch.answer.edge,
    )


def _relations(relations: Sequence[Relation], scope: ModelScope) -> tuple[Relation, ...] | None:
    """These relations at the scope's values; one on a list's typical element becomes one on each."""
    found = []
    for relation in relations:
        value = scope.value(write(relation.expr))
        items = value if isinstance(value, list) else [value.item if isinstance(value, Vector) else value]
        found += [Relation(item, relation.op) for item in items]
    return settled(found)
