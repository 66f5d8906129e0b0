"""Expressions, events and evidence, built from any random quantities."""

from collections.abc import Sequence
from dataclasses import replace

from generated.draft import Draft, Quantity
from generated.problem import bracketed

# In each, x and y are quantities, a is a positive number and b is any number.
LINEAR = ["{a}*{x} + {b}", "{x} - {b}", "{b} - {x}", "{x}/{a}", "-{x}"]
CURVED = ["{x}^2", "({x} - {b})^2", "{x}*({x} - 1)", "{x}^3", "exp({x})", "exp(-{a}*{x})"]
KINKED = ["abs({x} - {b})", "max({x}, {b})", "min({x}, {a})", "{x}*({x} > {b})", "{x} if {x} < {a} else {b}"]
OF_KIND = {
    "whole": ["{x} mod 2", "(-1)^{x}", "{a}^{x}", "floor({x}/2)", "0^{x}"],
    "real": ["floor({x})", "ceil({x})", "cos({x})", "log(abs({x}))", "exp(-{x}^2)"],
}
WITHIN = {
    "unit": ["log({x})", "log((1 - {x})/{a})", "{x}/(1 - {x})", "sqrt({x})", "{x}^{a}", "-log(1 - {x}/2)"],
    "positive": ["log({x})", "1/{x}", "sqrt({x})", "log({a}*{x})", "{x}/(1 + {x})", "{x}^{a}"],
    "natural": ["1/({x} + 1)", "sqrt({x})", "binomial({x}, 2)", "1/{x}"],
    "any": ["abs({x})", "{x}^2", "1/{x}", "log({x})"],  # the last two may well be undefined
}
COMBINED = [
    *["{x} + {y}", "{x} + {y}", "{x} - {y}", "{x}*{y}", "{a}*{x} + {b}*{y}", "max({x}, {y})", "min({x}, {y})"],
    *["abs({x} - {y})", "({x} + {y})^2", "{x}/{y}", "{x}/({x} + {y})", "{x} if {x} > {y} else 0"],
]


def numeric(quantities: Sequence[Quantity]) -> list[Quantity]:
    return [quantity for quantity in quantities if quantity.kind != "label"]


def applied(draft: Draft, formula: str, *operands: Quantity) -> Quantity:
    """The formula in these quantities, perhaps under a name of its own."""
    text = draft.formula(formula, **dict(zip("xy", operands, strict=False)))
    is_whole = all(operand.kind == "whole" for operand in operands)
    return Quantity(
        draft.let(text, "S D Q") if draft.chance(25) else text,
        kind="whole" if is_whole else "real",
        values=["1", "2", "0"] if is_whole else ["1", "1/2", "2"],
        is_finite=all(operand.is_finite for operand in operands),
    )


def expression(draft: Draft, quantities: Sequence[Quantity], plain: int = 45) -> Quantity:
    """A number that depends on the quantities. `plain` is the chance that it is just one of them."""
    numbers = numeric(quantities)
    if not numbers:
        return Quantity(bracketed(event(draft, quantities)), "whole", ["1", "0"], "natural", is_finite=True)
    if not draft.chance(100 - plain):
        return draft.pick(numbers)
    if len(numbers) > 1 and draft.chance(60):
        return applied(draft, draft.pick(COMBINED), *draft.some(numbers, 2))
    x = expression(draft, quantities, plain=88)
    formulas = draft.pick([LINEAR, CURVED, KINKED, WITHIN[x.within], LINEAR + OF_KIND[x.kind]])
    return applied(draft, draft.pick(formulas), x)


def value_of(draft: Draft, x: Quantity) -> str:
    """A value to compare the quantity with: a usual one, a symbol, or one that may be out of its range."""
    parameters = [name for name in draft.symbols if name not in draft.lengths]
    if x.kind != "label" and parameters and draft.chance(10):
        return draft.pick(parameters)
    if x.kind != "label" and draft.chance(draft.symbolic):
        name = draft.name("j d o" if x.kind == "whole" else "u z w")
        draft.symbols[name] = "real"
        draft.allow(name, x.values)
        return name
    return draft.word("0 1 -1 7 5/2") if x.kind != "label" and draft.chance(6) else draft.pick(x.values)


def comparison(draft: Draft, x: Quantity) -> str:
    if x.kind == "label":
        return f"{x} {draft.word('= = = !=')} {draft.pick(x.values)}"
    operand = bracketed(x.text) if " if " in x.text else x.text
    if draft.chance(15):
        low, high = draft.word("0 1/2 -1 1"), draft.word("2 3/2 3")
        ranges = [f"{low} < {operand} <= {high}", f"{operand} in [{low}, {high})", f"{operand} in ({low}, inf)"]
        return draft.pick([*ranges, f"{operand} in {{0, 2}}", f"{operand} in 1..3"] if x.kind == "whole" else ranges)
    return f"{operand} {draft.word('= > <= = >= < !=' if x.kind == 'whole' else '> < <= >=')} {value_of(draft, x)}"


def event(draft: Draft, quantities: Sequence[Quantity], joined: int = 20) -> str:
    """A condition, or a let's name for one."""
    text = condition(draft, quantities, joined)
    return draft.let(text, "A F J") if draft.chance(8) else text


def condition(draft: Draft, quantities: Sequence[Quantity], joined: int) -> str:
    """`joined` is the chance that it is made of other conditions."""
    numbers = numeric(quantities)
    if draft.chance(joined):
        first, second = event(draft, quantities, joined // 3), event(draft, quantities, joined // 3)
        text = draft.pick(["({}) and ({})", "({}) or ({})", "({}) and not ({})", "not ({} or {})"]).format(
            first, second
        )
    elif len(numbers) > 1 and draft.chance(15):
        x, y = draft.some(numbers, 2)
        text = f"{x} {draft.word('< >= =' if x.kind == y.kind == 'whole' else '< >=')} {y}"
    else:
        text = comparison(
            draft, expression(draft, numbers, plain=0) if numbers and draft.chance(25) else draft.pick(quantities)
        )
    return text


def observation(draft: Draft, x: Quantity) -> str:
    """As a rule the quantity's value, and else an event about it."""
    return condition(draft, [x], joined=8) if draft.chance(25) else f"{bracketed(x.text)} = {value_of(draft, x)}"


def evidence(draft: Draft, quantities: Sequence[Quantity]) -> str:
    if len(quantities) == 1 or draft.chance(30):
        return event(draft, quantities, joined=10)
    if draft.chance(15):
        return observation(draft, expression(draft, quantities, plain=0))
    observed = draft.some(quantities, 2 if len(quantities) > 2 and draft.chance(30) else 1)
    return ", ".join(observation(draft, x) for x in observed)


def element(items: Quantity, index: object) -> Quantity:
    return replace(items, text=f"{items}[{index}]")
