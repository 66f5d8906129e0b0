"""Variables whose laws depend on others: through a parameter, or case by case."""

from dataclasses import replace

from generated.draft import Draft, Quantity
from generated.laws import (
    BERNOULLI,
    PRIORS,
    by_cases,
    category,
    class_laws,
    declare,
    filled,
    form_with_slot,
    kind_of,
    prior,
    slots,
    whole,
)
from generated.operators import finished
from generated.problem import Problem
from generated.quantities import applied, observation
from generated.questions import inference, question

# Functions of a parameter that are still fit for its slot.
LINKS = {"probability": ["1 - {}", "{}/2", "{}^2"], "positive": ["2*{}", "1/{}", "{} + 1"], "real": ["2*{} + 1", "-{}"]}


def linked(draft: Draft, parameter: object, slot: str) -> str:
    """As a rule the parameter itself, and else a function of it, which a let may name."""
    if kind_of(slot) not in LINKS or not draft.chance(18):
        return str(parameter)
    link = draft.pick(LINKS[kind_of(slot)]).format(parameter)
    return draft.let(link, "eta psi") if draft.chance(40) else link


def hierarchy(draft: Draft) -> Problem:
    form, slot = form_with_slot(draft)
    causes = _causes(draft, slot)
    law = filled(draft, form, {slot: linked(draft, causes[0], slot)})
    effects = [declare(draft, law) for _ in range(draft.pick([1, 1, 2]))]
    return finished(draft, inference(draft, causes, effects))


def _causes(draft: Draft, slot: str) -> list[Quantity]:
    """A parameter, and then whatever its own law depends on."""
    form = draft.pick(PRIORS[kind_of(slot)])
    if draft.chance(12):
        model = category(draft)
        laws = [filled(draft, draft.pick(PRIORS[kind_of(slot)])) for _ in model.values]
        return [by_cases(draft, draft.name("theta"), model, laws), model]
    if slots(form) and draft.chance(10):
        upper = draft.pick(slots(form))
        hyperparameter = prior(draft, upper)
        return [declare(draft, filled(draft, form, {upper: hyperparameter.text}), "psi"), hyperparameter]
    return [prior(draft, slot)]


def mixture(draft: Draft) -> Problem:
    """Classes with a law each. One may be a point mass beside the others' densities."""
    if draft.chance(15):
        return _spike_and_slab(draft)
    cause = category(draft)
    laws = class_laws(draft, cause)
    if draft.chance(35):
        atom = draft.word("0 1 0 1/2")
        laws[0] = replace(laws[0], text=f"{{{atom}: 1}}", values=[atom], within="any")
    effects = [by_cases(draft, draft.name(), cause, laws) for _ in range(draft.pick([1, 1, 2]))]
    if draft.chance(15):  # a reading that is censored or rounded
        effects[0] = applied(draft, draft.pick(["min({x}, 1)", "max({x}, 1)", "floor({x})"]), effects[0])
    return finished(draft, inference(draft, [cause], effects))


def _spike_and_slab(draft: Draft) -> Problem:
    """A reading that is exactly 0 when a switch is off, and else depends on a parameter."""
    switch = declare(draft, filled(draft, BERNOULLI))
    form, slot = form_with_slot(draft)
    size = prior(draft, slot)
    laws = [filled(draft, form, {slot: size.text}), whole("{0: 1}", "0", is_finite=True)]
    reading = by_cases(draft, draft.name(), switch, laws)
    effect = applied(draft, draft.pick(["{x}*{y}", "{x} + {y}"]), switch, size)
    given = f"{reading} = 0" if draft.chance(50) else observation(draft, reading)
    return finished(draft, question(draft, [effect, draft.pick([switch, size])], given))
