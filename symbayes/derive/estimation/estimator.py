"""An estimator as a random variable: the estimate from data x, with X in their place."""

from dataclasses import replace

from symbayes.algebra.cases import Cases
from symbayes.algebra.forms.write import write
from symbayes.algebra.relation import Condition, Relation
from symbayes.derivation import Step
from symbayes.derive.asked import evidence, is_event
from symbayes.derive.context import Answer, Context
from symbayes.derive.estimation.questions import in_cases, likelihood_of, parameters
from symbayes.derive.estimation.search import at_worst
from symbayes.derive.unseen import Unseen, is_whole_list
from symbayes.errors import BadInput, CannotDerive
from symbayes.notation.term import Call, Name, Op, Term, equation
from symbayes.wording import Message


def is_variable(term: Term, context: Context) -> bool:
    name = term.args[0] if isinstance(term, Op) and term.head == "index" else term
    return isinstance(name, Name) and name.name in context.model.random - context.model.events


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

    cases, steps = [], list[Step]()
    for region, (inner, found) in in_cases(unseen.question, unseen.context, unseen.has_data):
        if isinstance(found, BadInput):
            insist(~region[-1])
            continue
        if isinstance(found.value, Condition):
            raise CannotDerive("estimation.no-estimator", condition=write(found.value))
        for relation in inner.conditions:
            insist(relation)
        cases.append((tuple(r.at(unseen.back) for r in support.essential(region)), unseen.random(found.value)))
        steps = steps or list(found.steps)
    value = cases[0][1] if len(cases) == 1 else Cases(tuple(cases))
    last = Step(Message("estimation.estimator", variables=variables), lambda: [equation(question, context.show(value))])
    return Answer(value, [*steps, last])
