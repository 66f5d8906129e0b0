"""What can be asked of any random quantities."""

from collections.abc import Sequence
from typing import NamedTuple

from generated.draft import Draft, Quantity
from generated.problem import bracketed
from generated.quantities import event, evidence, expression, numeric, observation, value_of


class Question(NamedTuple):
    text: str
    is_number: bool = True  # and so fit for arithmetic and calculus


def asking(name: str, subject: object, given: str = "", options: str = "") -> str:
    return f"{name}({subject}{f' | {given}' if given else ''}{f'; {options}' if options else ''})"


def probability(draft, quantities, given):
    return Question(asking("odds" if draft.chance(8) else "P", event(draft, quantities), given))


def distribution(draft, quantities, given):
    if len(quantities) > 1 and draft.chance(10):
        return Question(asking("P", ", ".join(map(str, draft.some(quantities, 2))), given), is_number=False)
    subject = (
        expression(draft, quantities, plain=0) if draft.chance(40 if not given else 15) else draft.pick(quantities)
    )
    return Question(asking("P", subject, given), is_number=False)


def density(draft, quantities, given):
    x = expression(draft, quantities, plain=65)
    return Question(
        asking("density" if x.kind == "real" else "P", f"{bracketed(x.text)} = {value_of(draft, x)}", given)
    )


def mean(draft, quantities, given):
    return Question(asking("E", expression(draft, quantities, plain=30), given))


def spread(draft, quantities, given):
    return Question(asking(draft.word("Var Var Var SD"), expression(draft, quantities, plain=55), given))


def covariance(draft, quantities, given):
    subjects = f"{expression(draft, quantities, plain=75)}, {expression(draft, quantities, plain=50)}"
    return Question(asking(draft.word("Cov Cov Cor"), subjects, given))


def quantile(draft, quantities, given):
    level = f"level = {draft.number('probability')}"
    return Question(asking("quantile", expression(draft, quantities, plain=75), given, level))


def independence(draft, quantities, given):
    if len(quantities) > 1 and draft.chance(50):
        subjects = draft.some(quantities, 2)
    else:
        subjects = [event(draft, quantities, joined=5), event(draft, quantities, joined=5)]
    return Question(asking("independent", ", ".join(map(str, subjects)), given), is_number=False)


def about_the_mean(draft, quantities, given):
    """A question inside a question, often by way of a let."""
    x = expression(draft, quantities, plain=85)
    centre = draft.let(f"E({x})", "m_X m_Y") if draft.chance(60) else f"E({x})"
    name, subject = draft.pick([("P", "{} > {}"), ("E", "({} - {})^2"), ("E", "abs({} - {})"), ("E", "({} - {})^3")])
    return Question(asking(name, subject.format(bracketed(x.text), centre), given))


def generating_function(draft, quantities, given):
    x, t = bracketed(expression(draft, quantities, plain=85).text), draft.name("t s")
    draft.varied.add(t)
    draft.allow(t, ["-1/2", "1/10", "0", "-1"])
    moments = asking("E", f"exp({t}*{x})", given)
    moments = draft.let(moments, "M_X M_Y") if draft.chance(30) else moments
    if draft.chance(25):
        return Question(moments)
    slope = draft.pick(["diff({0}, {1})", "diff(diff({0}, {1}), {1})", "diff(log({0}), {1})"]).format(moments, t)
    if draft.chance(30):
        return Question(f"limit({slope}, {t} -> 0)")
    draft.at[t] = "0"
    return Question(slope)


def over_the_values(draft, quantities, given):
    """A question with a bound variable in it: a tail sum, an entropy, the slope of a distribution function."""
    x, t = expression(draft, quantities, plain=85), draft.name("t s")
    draft.varied.add(t)
    operand = bracketed(x.text)
    tail, mass = asking("P", f"{operand} > {t}", given), asking("density", f"{operand} = {t}", given)
    if x.kind == "whole":
        mass = asking("P", f"{operand} = {t}", given)
        item = draft.pick([mass, f"{t}*{mass}", tail])
        return Question(f"sum({item} for {t} in {draft.word('0..3 1..2 0..inf -1..4')})")
    if draft.chance(30):
        draft.allow(t, ["0.7", "1.3", "0.15", "2.2"])
        return Question(f"diff({tail}, {t})")
    if draft.chance(25):
        return Question(draft.pick([f"solve({tail} = 1/4, {t})", f"limit({t}*{tail}, {t} -> inf)"]), is_number=False)
    item = draft.pick([tail, mass, f"{t}*{mass}", f"{mass}^2", f"-{mass}*log({mass})"])
    return Question(f"integral({item}, {t} in {draft.pick(['(0, 1)', '(0, inf)', '(1/2, 2)', '(-inf, inf)'])})")


QUESTIONS = {
    probability: 9,
    mean: 7,
    distribution: 6,
    spread: 4,
    density: 2,
    covariance: 2,
    quantile: 2,
    independence: 1,
    about_the_mean: 1,
    generating_function: 1,
    over_the_values: 2,
}
OF_LABELS = {probability: 6, distribution: 4, independence: 1, mean: 1}


def question(draft: Draft, quantities: Sequence[Quantity], given: str = "") -> Question:
    return draft.weighted(QUESTIONS if numeric(quantities) else OF_LABELS)(draft, quantities, given)


def any_question(draft: Draft, quantities: Sequence[Quantity]) -> Question:
    """A question, with or without evidence on the same quantities."""
    if len(quantities) > 1 and draft.chance(12):
        return given_a_variable(draft, *draft.some(quantities, 2))
    return question(draft, quantities, evidence(draft, quantities) if draft.chance(35) else "")


def given_a_variable(draft: Draft, x: Quantity, y: Quantity) -> Question:
    """E(X | Y) and its like, as a function of Y or as a random variable."""
    if x.kind == "label" or draft.chance(20):
        inner = asking("P", event(draft, [x], joined=0), str(y))
    else:
        inner = asking(draft.word("E E Var"), expression(draft, [x, x, y], plain=70), str(y))
    if y.text.isidentifier() and draft.chance(50):
        draft.allow(y.text, y.values)
        return Question(inner, is_number=False)
    return Question(asking(draft.word("E Var"), draft.let(inner, "G R") if draft.chance(40) else inner))


def inference(draft: Draft, causes: Sequence[Quantity], effects: Sequence[Quantity]) -> Question:
    """A question on causes and their effects: backward, forward, from one effect to another, or any."""
    match draft.word("backward backward backward marginal forward predictive update any"):
        case "backward":
            observed = draft.some(effects, draft.pick([1, 2]))
            return question(draft, causes, ", ".join(observation(draft, effect) for effect in observed))
        case "marginal":
            return question(draft, effects)
        case "forward":
            return question(draft, effects, observation(draft, draft.pick(causes)))
        case "predictive" if len(effects) > 1:
            return question(draft, effects[-1:], observation(draft, effects[0]))
        case "update":
            observations = ", ".join(observation(draft, effect) for effect in effects)
            return Question(asking("update", draft.pick(causes), observations), is_number=False)
    return any_question(draft, [*causes, *effects])
