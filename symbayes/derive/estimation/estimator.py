"""An estimator as a random variable: the estimate from data x, with X in their place."""

from dataclasses import replace

from sympy import Expr

from symbayes.algebra.cases import Cases
from symbayes.algebra.forms.write import write
from symbayes.algebra.relation import Condition, Relation
from symbayes.algebra.values import symbol
from symbayes.derivation import Step
from symbayes.derive.asked import evidence, is_event
from symbayes.derive.context import Answer, Context
from symbayes.derive.estimation.functions import in_cases
from symbayes.derive.estimation.parameters import estimated, parameters
from symbayes.derive.estimation.questions import likelihood_of
from symbayes.derive.estimation.search import at_worst
from symbayes.derive.unseen import Unseen, is_whole_list
from symbayes.errors import BadInput, CannotDerive
from symbayes.measure.joint import Measure
from symbayes.notation.term import Call, Name, Op, Term, equation, op
from symbayes.wording import Message


def is_variable(term: Term, context: Context) -> bool:
    name = term.args[0] if isinstance(term, Op) and term.head == "index" else term
    return isinstance(name, Name) and name.name in context.model.random - context.model.events


def single_elements(measure: Measure, question: Call, unseen: Unseen, context: Context) -> dict[Expr, Expr]:
    """The variable X[2] for the letter x[2], where the likelihood has that, or a parameter m[2] brings it out."""
    own = parameters(question.args, evidence(unseen.question), context)
    indices = [t.args[1] for t in own if isinstance(t, Op) and t.head == "index"]
    shown = (write(x) for piece in measure.pieces for x in piece.symbols)
    indices += [x.args[1] for x in shown if isinstance(x, Op) and x.head == "index"]
    return {
        symbol(str(op("index", letter, index))): symbol(str(op("index", variable, index)))
        for variable, letter in unseen.letters.items()
        for index in indices
        if is_whole_list(variable, context)
    }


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
    measure = likelihood_of(estimated(question.args, given, context), given, replace(unseen.context, conditions=[]))
    unseen.back |= single_elements(measure, question, unseen, context)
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
