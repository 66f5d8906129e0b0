"""Lists of independent variables, of numeric or symbolic length: their reductions, data and summaries."""

from dataclasses import dataclass, replace

from generated.areas.hierarchies import linked
from generated.draft import Draft, Quantity
from generated.laws import (
    any_form,
    by_cases,
    category,
    class_laws,
    declare,
    filled,
    form_with_slot,
    kind_of,
    prior,
    whole,
)
from generated.operators import finished
from generated.problem import Problem, listed
from generated.quantities import comparison, element, observation
from generated.questions import Question, any_question, asking, question

# Parameters that change along the list.
TRENDS = {"positive": ["{}*i", "{}/i"], "real": ["{}*i", "{} + i"], "probability": ["{}/i", "{}^i"], "high": ["{}*i"]}


@dataclass(frozen=True)
class Sample:
    items: Quantity  # the list's name, with the kind and values of an item
    length: str

    def __str__(self) -> str:
        return self.items.text


def any_length(draft: Draft) -> str:
    return draft.symbol("length") if draft.chance(draft.symbolic + 15) else draft.literal("length")


def declare_list(draft: Draft, law: Quantity, length: str) -> Sample:
    name = draft.name()
    draft.say(f"{name}[i] ~ {law} for i in 1..{length}")
    return Sample(replace(law, text=name), length)


def sample_with(draft: Draft, form: Quantity, slot: str, parameter: object) -> Sample:
    """A list whose law has the parameter in this slot, at times with a trend or a covariate."""
    length, value = any_length(draft), linked(draft, parameter, slot)
    if kind_of(slot) in TRENDS and value.isidentifier() and draft.chance(12):
        value = draft.pick(TRENDS[kind_of(slot)]).format(value)
    elif kind_of(slot) in ("real", "positive") and value.isidentifier() and draft.chance(12):
        covariate = _values(draft, whole("", "1 2 3"), length, "w")
        value = f"{value}*{covariate if covariate.isidentifier() else draft.let(covariate, 'w')}[i]"
    return declare_list(draft, filled(draft, form, {slot: value}), length)


def _values(draft: Draft, item: Quantity, length: str, wanted: str = "x y") -> str:
    """A list of numbers, or a symbolic list."""
    if length.isdigit() and (item.kind == "label" or not draft.chance(draft.symbolic + 10)):
        return listed(draft.pick(item.values) for _ in range(int(length)))
    name = draft.name(wanted)
    draft.symbols[name] = "real"
    draft.allow(name, item.values, length)
    return name


def reduction(draft: Draft, sample: Sample) -> Quantity:
    """A number made from the whole list."""
    x, n = sample.items, sample.length
    if x.kind == "label" or draft.chance(18):
        counts = [f"count({comparison(draft, x)})", *[f"distinct({x})"] * x.is_finite]
        found = whole(draft.pick(counts), "1 2", is_finite=True)
    elif draft.chance(25):
        others = [f"sum({x}^2)", f"sum(({x} - mean({x}))^2)", f"max({x}) - min({x})", f"prod({x})", f"median({x})"]
        others += [f"sum(i*{x}[i] for i in 1..{n})", f"sum({x}[1..2])", f"sum({x}[i]*{x}[i + 1] for i in 1..{n} - 1)"]
        others += [f"sum(({x} - mean({x}))^2)/({n} - 1)", f"{x}[1] - mean({x})"]
        others += [f"sum({x}[i] for i in 1..count({x} > 0))"] * x.is_finite
        found = replace(x, text=draft.pick(others), within="any")
    else:
        name = draft.word("sum sum mean max min")
        found = replace(x, text=f"{name}({x})")
        if name == "sum":
            found = replace(found, values=["2", "3"], within="positive" if x.within == "unit" else x.within)
    return replace(found, text=draft.let(found.text, "S T M")) if draft.chance(25) else found


def data(draft: Draft, sample: Sample) -> str:
    """What is seen of a list: all of it, a function of it, summaries, or a part."""
    x = sample.items
    match draft.word("all all all all all summary summary summaries part censored derived"):
        case "summary":
            return observation(draft, reduction(draft, sample))
        case "summaries" if x.kind != "label" and draft.chance(50):
            extreme = f"{draft.word('max min')}({x}) = {draft.pick(x.values)}"
            return f"sum({x}) = {draft.word('2 3 5')}, {extreme}"
        case "summaries":
            return f"{observation(draft, reduction(draft, sample))}, {observation(draft, reduction(draft, sample))}"
        case "part":
            return f"{observation(draft, element(x, 1))}, {observation(draft, element(x, 2))}"
        case "censored":
            return f"{draft.word('all any')}({comparison(draft, x)})"
        case "derived" if x.kind != "label":
            if draft.chance(50):
                derived = whole(draft.let(comparison(draft, x), "Z"), "1 0")
            else:
                derived = replace(x, text=draft.let(f"2*{x}", "Z"), values=[f"2*{value}" for value in x.values])
            return f"{derived} = {_values(draft, derived, sample.length)}"
    return f"{x} = {_values(draft, x, sample.length)}"


def about(draft: Draft, sample: Sample) -> Question:
    """A question on a list's reductions and elements."""
    x = sample.items
    if draft.chance(12):
        given = observation(draft, element(x, 1)) if draft.chance(30) else ""
        return Question(asking("P", f"{draft.word('all any')}({comparison(draft, x)})", given))
    quantities = [reduction(draft, sample)]
    if draft.chance(35):
        quantities.append(reduction(draft, sample) if draft.chance(35) else element(x, draft.word("1 2")))
    return any_question(draft, quantities)


def sample(draft: Draft) -> Problem:
    if draft.chance(10):  # a random number of terms
        count = prior(draft, "trials")
        items = declare_list(draft, filled(draft, any_form(draft)), count.text).items
        return finished(draft, question(draft, [replace(items, text=f"sum({items})", within="any")]))
    if draft.chance(25):
        form, slot = form_with_slot(draft)
        parameter = draft.let(draft.literal(kind_of(slot)), "c_0") if draft.chance(60) else draft.symbol(kind_of(slot))
        return finished(draft, about(draft, sample_with(draft, form, slot, parameter)))
    return finished(draft, about(draft, declare_list(draft, filled(draft, any_form(draft)), any_length(draft))))


def posterior(draft: Draft) -> Problem:
    """A parameter or a class, and a sample that depends on it."""
    if draft.chance(20):
        cause, length, name = category(draft), any_length(draft), draft.name()
        items = by_cases(draft, f"{name}[i]", cause, class_laws(draft, cause), f" for i in 1..{length}")
        seen = Sample(replace(items, text=name), length)
        return finished(draft, question(draft, [cause], data(draft, seen)))
    form, slot = form_with_slot(draft)
    cause = prior(draft, slot)
    seen = sample_with(draft, form, slot, cause)
    match draft.word("posterior posterior posterior predictive marginal"):
        case "posterior":
            return finished(draft, question(draft, [cause], data(draft, seen)))
        case "predictive":
            following = declare(draft, filled(draft, form, {slot: cause.text}))
            return finished(draft, question(draft, [following], data(draft, seen)))
    return finished(draft, about(draft, seen))
