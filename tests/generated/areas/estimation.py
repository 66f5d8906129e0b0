"""Likelihoods, estimates, estimators and information."""

from generated.areas.hierarchies import linked
from generated.areas.lists import Sample, any_length, data, declare_list, sample_with
from generated.draft import KINDS, Draft, Quantity
from generated.laws import declare, filled, form_with_slot, kind_of, prior, slots
from generated.operators import finished
from generated.problem import Problem
from generated.quantities import comparison, element, observation
from generated.questions import Question, asking

RESTRICTIONS = {
    "probability": ["1/4 <= {} <= 2/3", "{} >= 1/2"],
    "positive": ["{} >= 1", "1/2 <= {} <= 2"],
    "real": ["{} >= 0", "-1 <= {} <= 1", "{} in -3..3"],
}


def estimation(draft: Draft) -> Problem:
    form, slot = form_with_slot(draft)
    if len(slots(form)) == 2 and draft.chance(20):
        return finished(draft, _two_parameters(draft, form))
    is_bayesian = draft.chance(30)
    theta = prior(draft, slot).text if is_bayesian else _unknown(draft, slot)
    if draft.chance(25):
        one = declare(draft, filled(draft, form, {slot: linked(draft, theta, slot)}))
        observed, seen = one, observation(draft, one)
    else:
        observed = sample_with(draft, form, slot, theta)
        one, seen = element(observed.items, 1), data(draft, observed)
    estimate = "MAP" if is_bayesian else "MLE"
    match draft.word("estimate estimate estimate estimate function likelihood information estimator"):
        case "estimate":
            _allow_parameter(draft, theta, slot)
            question = Question(asking(estimate, theta, seen), is_number=False)
        case "function":
            _allow_parameter(draft, theta, slot)
            question = Question(asking(estimate, _function_of(draft, theta, one), seen), is_number=False)
        case "likelihood":
            question = _likelihood(draft, theta, slot, seen)
        case "information":
            _allow_parameter(draft, theta, slot)
            subject = _function_of(draft, theta, one) if draft.chance(15) else theta
            question = Question(asking("Fisher", subject, str(draft.pick([observed, one]))))
        case _:
            question = _estimator(draft, asking(estimate, theta, str(observed)), theta, observed)
    return finished(draft, question)


def _unknown(draft: Draft, slot: str) -> str:
    theta = draft.symbol(kind_of(slot))
    draft.varied.add(theta)
    if kind_of(slot) in RESTRICTIONS and draft.chance(15):
        draft.say(f"assume {draft.pick(RESTRICTIONS[kind_of(slot)]).format(theta)}")
    return theta


def _allow_parameter(draft: Draft, theta: str, slot: str) -> None:
    """The information is a function of the parameter, and an interval of maximisers is a condition on it."""
    draft.allow(theta, KINDS[kind_of(slot)].usual.split())


def _function_of(draft: Draft, theta: str, one: Quantity) -> str:
    if draft.chance(45):
        function = f"P({comparison(draft, one)})" if draft.chance(60) else f"{draft.word('E Var')}({one})"
    else:
        function = draft.pick(["1/{0}", "{0}^2", "exp(-{0})", "2*{0} + 1", "log({0})", "{0}/(1 + {0})"]).format(theta)
    return draft.let(function, "g") if draft.chance(30) else function


def _likelihood(draft: Draft, theta: str, slot: str, seen: str) -> Question:
    values = KINDS[kind_of(slot)].usual.split()
    draft.allow(theta, values)
    function = asking(draft.word("likelihood loglikelihood"), theta, seen)
    function = draft.let(function, "L") if draft.chance(20) else function
    if theta in draft.symbols and draft.chance(25):
        draft.at[theta] = draft.pick(values)
        return Question(function)
    text = draft.pick(["{0}", "{0}", "diff({0}, {1})", "argmax({0}, {1})", "solve(diff({0}, {1}) = 0, {1})"])
    return Question(text.format(function, theta), is_number=False)


def _estimator(draft: Draft, estimator: str, theta: str, observed: Sample | Quantity) -> Question:
    """The estimate as a random variable: itself, its mean, its variance or its squared error."""
    if draft.chance(30):
        is_list = isinstance(observed, Sample)
        draft.allow(str(observed), (observed.items if is_list else observed).values, observed.length if is_list else "")
        return Question(estimator, is_number=False)
    estimator = draft.let(estimator, "T") if draft.chance(50) else estimator
    return Question(draft.pick(["E({0})", "Var({0})", "E(({0} - {1})^2)", "P({0} > 1/2)"]).format(estimator, theta))


def _two_parameters(draft: Draft, form: Quantity) -> Question:
    unknowns = {slot: _unknown(draft, slot) for slot in slots(form)}
    sample = declare_list(draft, filled(draft, form, unknowns), any_length(draft))
    if draft.chance(30):
        return Question(asking("Fisher", ", ".join(unknowns.values()), str(sample)), is_number=False)
    return Question(asking("MLE", ", ".join(unknowns.values()), data(draft, sample)), is_number=False)
