"""Data not yet seen: an estimator as a random variable, and the information that a sample will hold."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from dataclasses import replace
from itertools import combinations_with_replacement

from sympy import Abs, Expr, S, Symbol, sign

from symbayes.algebra.cases import Cases, split
from symbayes.algebra.forms.products import expand_log
from symbayes.algebra.forms.write import write
from symbayes.algebra.relation import Condition, Relation
from symbayes.algebra.signs.known import Known
from symbayes.algebra.values import Value, element, symbol
from symbayes.derivation import Step
from symbayes.derive.asked import arguments, evidence, is_event
from symbayes.derive.context import Answer, Context
from symbayes.errors import BadInput, CannotDerive
from symbayes.model.graph import Graph
from symbayes.model.scope import is_list, length
from symbayes.model.vocabulary import base, terms_of
from symbayes.notation.statement import Find
from symbayes.notation.term import Call, Name, Op, Term, call, chain, equation, names, number, op
from symbayes.wording import Message


class Unseen:
    """Bare variables after the bar, observed as fresh symbols: X as x."""

    def __init__(self, question: Call, context: Context, events: bool = False) -> None:
        model = context.model
        self.variables = [
            t
            for t in evidence(question)
            if _is_variable(t, context) and (events or not is_event(t, context) or _is_whole_list(t, context))
        ]
        stated = [term for s in model.statements if not isinstance(s, Find) for term in terms_of(s)]
        taken = {*names(question, *stated), *model.lets, *model.data} if self.variables else set()
        self.letters: dict[Term, str] = {}
        lists, symbols = dict(model.lists), set(model.symbols)
        for variable in self.variables:
            letter = base(variable).lower()
            while letter in taken:
                letter += "_obs" if "_" not in letter else "0"
            taken.add(letter)
            self.letters[variable] = letter
            lists.pop(letter, None)
            if _is_whole_list(variable, context):
                lists[letter] = length(base(variable), model)
            else:
                symbols.add(letter)
        given = [chain(t, "=", Name(self.letters[t])) if t in self.letters else t for t in evidence(question)]
        self.question = replace(question, given=tuple(given))
        self.context = Context(
            replace(model, lists=lists, symbols=frozenset(symbols), memo={}), context.known, context.override
        )
        self.back = {
            (element(x) if x in lists else symbol(x)): (element(str(v)) if x in lists else symbol(str(v)))
            for v, x in self.letters.items()
        }

    def has_data(self, expr: Expr) -> bool:
        return expr.has(*self.back)

    def random(self, value: Value) -> Value:
        """The same formula, in the variables."""
        if isinstance(value, list):
            return [self.random(item) for item in value]
        if isinstance(value, Condition):
            raise CannotDerive("estimation.no-estimator", condition=write(value))
        return value.xreplace(self.back) if isinstance(value, Expr) else value


def _is_variable(term: Term, context: Context) -> bool:
    name = term.args[0] if isinstance(term, Op) and term.head == "index" else term
    return isinstance(name, Name) and name.name in context.model.random


def _is_whole_list(term: Term, context: Context) -> bool:
    return isinstance(term, Name) and is_list(term.name, context.model)


def estimator(question: Call, context: Context) -> Answer | None:
    """MLE(θ | X) is the estimate from data x, with X in their place. It must hold for almost all data."""
    if not any(_is_variable(term, context) for term in evidence(question)):
        return None
    unseen = Unseen(question, context, events=question.name == "MLE")
    if not unseen.variables:
        return None

    def estimate(known: Known) -> tuple[Context, Answer | None]:
        inner = replace(unseen.context.knowing(known), conditions=[])
        try:
            return inner, inner.ask(unseen.question)
        except BadInput:
            if known is context.known:
                raise
            return inner, None

    cases, steps = [], []
    for region, (inner, found) in split(estimate, context.known, unseen.has_data):
        if found is None:
            if not any(_is_boundary(relation, inner, unseen) for relation in region):
                raise CannotDerive("estimation.no-estimator", condition=write(Condition(tuple((~r,) for r in region))))
            continue
        for condition in inner.conditions:
            if not unseen.has_data(condition.expr):
                context.require(condition, CannotDerive("estimation.no-estimator", condition=write(condition)))
            elif not _is_boundary(~condition, inner, unseen):
                raise CannotDerive("estimation.no-estimator", condition=write(condition))
        cases.append((tuple(relation.at(unseen.back) for relation in region), unseen.random(found.value)))
        steps += found.steps
    value = cases[0][1] if len(cases) == 1 else Cases(tuple(cases))
    last = Step(
        Message("estimation.estimator", variables=unseen.variables), lambda: [equation(question, context.show(value))]
    )
    return Answer(value, [*steps, last])


def _is_boundary(relation: Relation, inner: Context, unseen: Unseen) -> bool:
    """Whether data can meet a relation only with equality, as Σx ≤ 0 for counts. The formula carries on to there."""
    measure = replace(unseen.context, conditions=[]).joint(
        evidence=evidence(unseen.question), parameters=unseen.question.args
    )
    supports = measure.known.given(*(measure.pieces[0].region if len(measure.pieces) == 1 else ()))
    return (
        relation.op == "=" or bool(supports.holds(Relation(-relation.expr, ">="))) or supports.holds(relation) is False
    )


def fisher(question: Call, context: Context) -> Answer:
    """I(θ) = -E[ℓ''(θ)], which adds up over independent observations."""
    subjects, given = arguments(question, "Fisher(theta | X)", None), evidence(question)
    if not given or not all(_is_variable(term, context) for term in given):
        raise BadInput("values.usage", usage="Fisher(theta | X)")
    if len(given) == 1 and _is_alike(given[0], subjects, context):
        one = replace(question, given=(op("index", given[0], number(1)),))
        size, each = context.scope.length(base(given[0])), context.value(one)
        value = context.tidy([[size * e for e in row] for row in each] if isinstance(each, list) else size * each)
        line = lambda: [equation(question, op("*", write(size), one), context.show(value))]  # noqa: E731
        return Answer(value, [*context.ask(one).steps, Step(Message("estimation.information-adds"), line)])
    unseen = Unseen(question, context, events=True)

    def curvatures(known: Known) -> tuple[Sequence[Symbol], Expr] | None:
        inner = unseen.context.knowing(known)
        measure = inner.joint(evidence=evidence(unseen.question), parameters=subjects)
        variables = measure.variables
        is_bounded = any(r.expr.has(*variables) for piece in measure.pieces for r in piece.region)
        if is_bounded or any(piece.point for piece in measure.pieces) or any(map(inner.known.is_integer, variables)):
            raise BadInput("estimation.irregular", variable=list(subjects))
        return (variables, expand_log(measure.total, inner.known), inner.known) if measure.pieces else None

    cases = [(region, found) for region, found in split(curvatures, context.known, unseen.has_data) if found]
    variables, logarithm, known = cases[0][1]
    context.known = context.known.given(*(r for r in known.relations if not unseen.has_data(r.expr)))
    is_kinked = any(kink.has(*variables) for _, (_, one, _) in cases for kink in one.atoms(Abs))

    def in_variables(change: Callable[[Expr], Expr]) -> Term:
        values = [
            (tuple(r.at(unseen.back) for r in region), context.tidy(unseen.random(change(one))))
            for region, (_, one, _) in cases
        ]
        return write(Cases(tuple(values)))

    title = replace(question, name="loglikelihood")
    steps = [Step(Message("estimation.log-density"), lambda: [equation(title, in_variables(lambda one: one))])]

    def entry(a: Symbol, b: Symbol) -> Expr:
        if is_kinked:
            slopes = [call("diff", title, write(t)) for t in (a, b)]
            named, term = (
                op("*", *slopes),
                in_variables(
                    lambda one: (one.diff(a) * one.diff(b)).replace(
                        lambda e: e.is_Pow and isinstance(e.base, sign) and e.exp == 2, lambda e: S.One
                    )
                ),
            )
        else:
            named, term = (
                op("neg", call("diff", call("diff", title, write(a)), write(b))),
                in_variables(lambda one: -one.diff(a, b)),
            )
        mean = call("E", term)
        if any(name in context.model.random for name in names(*subjects)):
            found = Answer(context.tidy(context.joint(weight=term, parameters=subjects).total))
        else:
            found = context.ask(mean)
        lines = lambda: [equation(named, term), equation(mean, context.show(found.value))]  # noqa: E731
        steps.append(
            Step(Message("estimation.score-variance" if is_kinked else "estimation.information"), lines, found.steps)
        )
        return found.value

    upper = {pair: entry(*pair) for pair in combinations_with_replacement(variables, 2)}
    matrix = [[upper.get((a, b), upper.get((b, a))) for b in variables] for a in variables]
    return Answer(matrix if len(variables) > 1 else matrix[0][0], steps)


def _is_alike(variable: Term, subjects: Sequence[Term], context: Context) -> bool:
    """Whether this is a list of observations that are independent and alike, given the parameters."""
    if not _is_whole_list(variable, context):
        return False
    graph = Graph(context.scope)
    (key,) = graph.variables(graph.ground(call("sum", variable)))
    graph.node(key)
    plate = graph.plates[key]
    held = graph.variables(*map(graph.ground, subjects))
    return bool(plate and plate.is_alike and not plate.urn and set(plate.parents) <= set(held))
