"""An estimator as a random variable: the estimate from data x, with X in their place."""

from __future__ import annotations

from dataclasses import replace

from sympy import Expr

from symbayes.algebra.cases import Cases, split
from symbayes.algebra.forms.write import write
from symbayes.algebra.relation import Condition, Relation
from symbayes.algebra.signs.known import Known
from symbayes.algebra.values import Value, element, symbol
from symbayes.derivation import Step
from symbayes.derive.asked import evidence, is_event
from symbayes.derive.context import Answer, Context
from symbayes.derive.estimation.questions import likelihood_of, parameters
from symbayes.derive.estimation.search import at_worst
from symbayes.errors import BadInput, CannotDerive
from symbayes.model.scope import is_list, length
from symbayes.model.vocabulary import base, terms_of
from symbayes.notation.statement import Find
from symbayes.notation.term import Call, Name, Op, Term, chain, equation, names
from symbayes.wording import Message


def is_variable(term: Term, context: Context) -> bool:
    name = term.args[0] if isinstance(term, Op) and term.head == "index" else term
    return isinstance(name, Name) and name.name in context.model.random - context.model.events


def is_whole_list(term: Term, context: Context) -> bool:
    return isinstance(term, Name) and is_list(term.name, context.model)


class Unseen:
    """The question with these variables observed as fresh symbols: X as x."""

    def __init__(self, question: Call, variables: list[Term], context: Context) -> None:
        model = context.model
        stated = [
            term for statement in model.statements if not isinstance(statement, Find) for term in terms_of(statement)
        ]
        taken, observed = {*names(question, *stated), *model.lets, *model.data}, {}
        lists, symbols = dict(model.lists), set(model.symbols)
        self.back: dict[Expr, Expr] = {}
        for variable in variables:
            letter = base(variable).lower()
            while letter in taken:
                letter += "0" if "_" in letter else "_obs"
            taken.add(letter)
            observed[variable] = chain(variable, "=", Name(letter))
            if is_whole_list(variable, context):
                lists[letter], self.back[element(letter)] = length(base(variable), model), element(base(variable))
            else:
                lists.pop(letter, None)
                symbols.add(letter)
                self.back[symbol(letter)] = symbol(str(variable))
        self.question = replace(question, given=tuple(observed.get(term, term) for term in evidence(question)))
        model = replace(model, lists=lists, symbols=frozenset(symbols), memo={})
        self.context = Context(model, context.known, context.override)

    def has_data(self, expr: Expr) -> bool:
        return bool(expr.has(*self.back))

    def random(self, value: Value) -> Value:
        """The same formula, in the variables."""
        if isinstance(value, Condition):
            raise CannotDerive("estimation.no-estimator", condition=write(value))
        if isinstance(value, list):
            return [self.random(item) for item in value]
        return value.xreplace(self.back) if isinstance(value, Expr) else value


def estimator(question: Call, context: Context) -> Answer | None:
    """The formula must serve for all data but those on a boundary, such as Σx = 0, to which it carries on."""
    variables = [
        term
        for term in evidence(question)
        if is_variable(term, context)
        and (question.name == "MLE" or is_whole_list(term, context) or not is_event(term, context))
    ]
    if not variables:
        return None
    unseen = Unseen(question, variables, context)
    given = evidence(unseen.question)
    measure = likelihood_of(parameters(question.args, given, context), given, replace(unseen.context, conditions=[]))
    support = measure.known.given(*(measure.pieces[0].region if len(measure.pieces) == 1 else ()))

    def insist(relation: Relation) -> None:
        refusal = CannotDerive("estimation.no-estimator", condition=write(relation))
        loose = Relation(relation.expr, ">=") if relation.op == ">" else relation
        if not unseen.has_data(relation.expr):
            context.require(relation, refusal)
        elif relation.op != "!=" and not support.holds(loose):
            if (enough := at_worst(loose, unseen.back, support)) is None:
                raise refusal
            context.require(enough, refusal)

    def estimate(known: Known) -> tuple[list[Relation], Answer | None]:
        inner = replace(unseen.context.knowing(known), conditions=[])
        try:
            return inner.conditions, inner.ask(unseen.question)
        except BadInput:
            if known is before:
                raise
            return [], None

    cases, steps, before = [], list[Step](), context.known
    for region, (conditions, found) in split(estimate, before, unseen.has_data):
        for relation in conditions if found else [~region[-1]]:
            insist(relation)
        if found:
            cases.append((tuple(r.at(unseen.back) for r in support.essential(region)), unseen.random(found.value)))
            steps = steps or list(found.steps)
    value = cases[0][1] if len(cases) == 1 else Cases(tuple(cases))
    last = Step(Message("estimation.estimator", variables=variables), lambda: [equation(question, context.show(value))])
    return Answer(value, [*steps, last])
