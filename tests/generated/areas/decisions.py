"""Decisions, thresholds and risks: among classes, with losses or a reject option, and of a parameter's value."""

from dataclasses import replace

from generated.areas.lists import Sample, any_length, data
from generated.draft import Draft, Quantity
from generated.laws import by_cases, category, class_laws, declare, filled, form_with_slot, prior
from generated.operators import finished
from generated.problem import Problem
from generated.quantities import observation
from generated.questions import Question, asking

ESTIMATION_LOSSES = [
    "({a} - {t})^2",
    "abs({a} - {t})",
    "2*({a} - {t}) if {a} > {t} else {t} - {a}",
    "{t}^2*({a} - {t})^2",
]


def decision(draft: Draft) -> Problem:
    draft.symbolic //= 2
    draft.labels.add("reject")
    return finished(draft, _estimate(draft) if draft.chance(20) else _classify(draft))


def _classify(draft: Draft) -> Question:
    state, name = category(draft), draft.name()
    laws, options = class_laws(draft, state), _options(draft, state)
    if draft.chance(12):
        length = any_length(draft)
        items = by_cases(draft, f"{name}[i]", state, laws, f" for i in 1..{length}")
        seen = data(draft, Sample(replace(items, text=name), length))
        return Question(asking(draft.word("decide risk"), state, seen, options), is_number=False)
    features = [by_cases(draft, name, state, laws)]
    if draft.chance(12):
        features.append(by_cases(draft, draft.name(), state, class_laws(draft, state, laws[0].kind)))
    match draft.word("observed observed rule rule rule prior"):
        case "observed":
            question, given = draft.word("decide risk"), ", ".join(observation(draft, x) for x in features)
        case "rule":
            question, given = draft.word("decide threshold risk"), ", ".join(map(str, features))
            for x in features:
                draft.allow(x.text, x.values)
        case _:
            if len(state.values) == 2 and draft.chance(50):
                return Question(asking("threshold", f"{state} = {state.values[0]}", "", options), is_number=False)
            question, given = draft.word("decide risk"), ""
    return Question(asking(question, state, given, options), is_number=question == "risk")


def _options(draft: Draft, state: Quantity) -> str:
    options = [f"loss = {_loss(draft, state)}"] if draft.chance(45) else []
    if draft.chance(20):
        options.append(draft.pick(["reject_cost = 1/4", "reject_cost = 0.1", "reject_below = 0.8", "reject_cost = 1"]))
    return ", ".join(options)


def _loss(draft: Draft, state: Quantity) -> str:
    """The actions are the states, or have names of their own. Each is free in one state."""
    name = draft.name("L")
    actions = draft.new_labels(draft.pick([2, 3])) if draft.chance(40) else state.values
    for place, action in enumerate(actions):
        for other, value in enumerate(state.values):
            if other != place:
                draft.say(f"loss {name}({action} | {state} = {value}) = {draft.number('positive')}")
    return name


def _estimate(draft: Draft) -> Question:
    form, slot = form_with_slot(draft)
    theta = prior(draft, slot)
    x = declare(draft, filled(draft, form, {slot: theta.text}))
    loss = draft.word("squared absolute")
    if draft.chance(35):
        loss, action = draft.name("L"), draft.name("act")
        draft.allow(action, theta.values)
        draft.say(f"loss {loss}({action} | {theta}) = {draft.pick(ESTIMATION_LOSSES).format(a=action, t=theta)}")
    draft.allow(theta.text, theta.values)  # an interval of best actions is a condition
    draft.allow(x.text, x.values)
    given = x.text if draft.chance(25) else observation(draft, x)
    question = draft.word("decide decide risk")
    return Question(asking(question, theta, given, f"loss = {loss}"), is_number=question == "risk")
