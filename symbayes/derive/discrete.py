from symbayes.derivation import Step
from symbayes.derive.context import Answer
from symbayes.notation.term import joined, names
from symbayes.wording import Message


def probability(question, context):
    if set(names(question)) <= context.model.events:
        return Answer(
            context.model.facts.probability(joined("and", question.args), question.given),
            [Step(Message("derive.evaluate"))],
        )
    return None
