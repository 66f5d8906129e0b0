from symbayes.derivation import Step
from symbayes.derive.asked import evidence
from symbayes.derive.context import Answer
from symbayes.derive.probability import mass_of_evidence
from symbayes.notation.term import *
from symbayes.wording import Message


def expectation(question, context):
    bottom = mass_of_evidence(evidence(question), context)
    top = context.joint(evidence=evidence(question), weight=question.args[0])
    return Answer(context.tidy(top.total / (bottom.total if bottom else 1)), [Step(Message("derive.evaluate"))])


def variance(question, context):
    x = question.args[0]
    return context.ask(
        minus(
            call("E", op("^", x, number(2)), given=question.given),
            op("^", call("E", x, given=question.given), number(2)),
        )
    )
