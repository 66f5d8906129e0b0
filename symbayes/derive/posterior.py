from symbayes.derivation import Step
from symbayes.derive.asked import arguments, components, evidence, is_event
from symbayes.derive.context import Answer, Context, impossible
from symbayes.families.law import Finite
from symbayes.measure.distribution import NoMass, normalise
from symbayes.notation.term import Call, conjuncts
from symbayes.wording import Message


def distribution(question: Call, context: Context) -> Answer | None:
    subjects = conjuncts(*arguments(question, "P(X | evidence)", None))
    if any(is_event(term, context) for term in subjects):
        return None
    measure = context.joint(components(subjects, context), evidence(question))
    try:
        law = normalise(measure).law
    except NoMass:
        raise impossible(evidence(question)) from None
    return Answer(dict(law.table) if isinstance(law, Finite) else law, [Step(Message("derive.evaluate"))])
