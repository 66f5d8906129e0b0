"""Questions with no model: integrals, sums, derivatives, limits, equations and optima of composed formulas."""

from generated.draft import Draft
from generated.operators import finished
from generated.problem import Problem, bracketed, listed
from generated.questions import Question

# In each, t is the variable, a is a positive number and b is any number.
EVERYWHERE = [
    *["{t}", "{t}^2", "{a}*{t} + {b}", "({t} - {b})^2", "{t}*({a} - {t})", "exp(-{a}*{t})", "exp(-{t}^2/2)", "{t}^3"],
    *["1/(1 + {t}^2)", "abs({t} - {b})", "max({t}, {b})", "min({t}, {a})", "sin({t})", "Phi({t})", "atan({t})"],
    "1 - exp(-{t}) if {t} > 0 else 0",
    "{t}^2 if {t} < {a} else {b}",
]
ABOVE_ZERO = [
    *["log({t})", "log({a}*{t})", "log({t} + {a})", "sqrt({t})", "1/{t}", "{t}^{a}", "{t}/({t} + {a})", "{t}*log({t})"],
    *["log(2 - {t}/2)", "(1 + {b}/{t})^{t}", "sqrt({t}^2 + {a}*{t})", "1/({t} - 1)", "floor({t})", "log({t} - 1)"],
]
OF_COUNTS = [
    *[
        "{t}",
        "{t}^2",
        "(1/2)^{t}",
        "{t}*(1/3)^{t}",
        "{a}^{t}/{t}!",
        "1/({t}*({t} + 1))",
        "(-1)^{t}",
        "1/{t}^2",
        "1/{t}",
    ],
    *["binomial(5, {t})", "abs({t} - 2)", "{t} mod 2", "log(1 + 1/{t})", "binomial(2*{t}, {t})/4^{t}", "{t} + {b}"],
    *["1/({t} - 2)", "sqrt({t})", "log(binomial(2*{t}, {t}))/{t}", "{t}!/{t}^{t}"],
]
STATISTICS = ["sum(({x} - {c})^2)", "sum(abs({x} - {c}))", "mean(({x}*{c} - 1)^2)", "sum({x}^2) + ({c} - {x}[1])^2"]
JOINS = ["{} + {}", "{}*{}", "{} - {}", "{}*{}", "{}/{}"]


def formula(draft: Draft, t: str, parts: list[str], joined: int = 50) -> str:
    """A formula in t. A let may name it or a part, and then mentions a variable that something else binds."""
    if draft.chance(joined):
        operands = [bracketed(formula(draft, t, parts, joined // 4)) for _ in range(2)]
        text = draft.pick(JOINS).format(*operands)
    else:
        text = draft.formula(draft.pick(parts), t=t)
    return draft.let(text, "f g h") if draft.chance(15) else text


def _variable(draft: Draft, wanted: str = "x y") -> str:
    name = draft.name(wanted)
    draft.varied.add(name)
    return name


def integral(draft: Draft) -> Question:
    t = _variable(draft)
    if draft.chance(20):
        s = _variable(draft)
        body = f"{bracketed(formula(draft, t, EVERYWHERE, 0))}*{bracketed(formula(draft, s, EVERYWHERE, 0))}"
        inner = f"{s} in {draft.pick(['(0, 1)', f'(0, {t})', f'({t}, 2)'])}"
        nested = f"integral(integral({body}, {inner}), {t} in (0, 2))"
        return Question(nested if draft.chance(60) else f"integral({body}, {t} in (0, 2), {inner})")
    if draft.chance(30):
        ends = draft.pick(["(-1, 1)", "(-inf, inf)", "(-2, 3)", "(2, 0)"])
        weight = f"*exp(-{t}^2/2)" if "inf" in ends else ""
        return Question(f"integral({bracketed(formula(draft, t, EVERYWHERE))}{weight}, {t} in {ends})")
    high = draft.word("1 inf 2") if draft.chance(60) else draft.number("high")
    if draft.chance(5):  # the end is outside the binding, so it is another t
        high = t
        draft.allow(t, ["1.3", "2.2", "3.1"])
    weight = f"*exp(-{t})" if high == "inf" and draft.chance(70) else ""
    body = bracketed(formula(draft, t, EVERYWHERE + ABOVE_ZERO, 35))
    return Question(f"integral({body}{weight}, {t} in ({'0' if high == '1' else draft.word('0 1')}, {high}))")


def series(draft: Draft) -> Question:
    k = _variable(draft, "k")
    high = "inf" if draft.chance(30) else draft.number("trials")
    name = "sum" if high == "inf" else draft.word("sum sum sum prod max mean")
    return Question(f"{name}({formula(draft, k, OF_COUNTS, 30)} for {k} in {draft.word('1 1 0 3')}..{high})")


def derivative(draft: Draft) -> Question:
    t = _variable(draft)
    draft.allow(t, ["0.7", "1.3", "2.2", "3.1"])
    body = formula(draft, t, EVERYWHERE + ABOVE_ZERO, 70)
    if draft.chance(15):
        s = _variable(draft)
        body = f"integral({bracketed(formula(draft, s, EVERYWHERE, 0))}*{draft.pick(['1', t])}, {s} in (0, {t}))"
    if draft.chance(50):
        draft.at[t] = draft.word("1 2 0 1/2")
    return Question(f"diff(diff({body}, {t}), {t})" if draft.chance(20) else f"diff({body}, {t})")


def limit(draft: Draft) -> Question:
    if draft.chance(25):
        n = _variable(draft, "n")
        draft.say(f"assume {n} in 1..inf")
        return Question(f"limit({formula(draft, n, OF_COUNTS, 70)}, {n} -> inf)")
    t = _variable(draft)
    return Question(f"limit({formula(draft, t, EVERYWHERE + ABOVE_ZERO, 80)}, {t} -> {draft.word('inf inf 0 1')})")


def equation(draft: Draft) -> Question:
    t = _variable(draft)
    left = bracketed(formula(draft, t, EVERYWHERE + ABOVE_ZERO, 35))
    right = bracketed(formula(draft, t, EVERYWHERE + ABOVE_ZERO, 0) if draft.chance(25) else draft.number("positive"))
    if draft.chance(20):  # laws of logs and powers hold on only a part of the line
        function, shift = draft.word("log sqrt"), bracketed(draft.number("real"))
        left = f"{function}({t}) {draft.word('+ - *')} {function}({t} - {shift})"
    if draft.chance(15):
        return Question(f"root({left} - {right}, {t} in (0, {draft.word('2 5 10')}))")
    if draft.chance(30):
        draft.say(f"assume {t} > 0")
    draft.allow(t, ["0.7", "1.3", "2.2", "6.1", "0.1"])
    return Question(f"solve({left} {draft.word('= = = < >=')} {right}, {t})", is_number=False)


def system(draft: Draft) -> Question:
    t, s = _variable(draft), _variable(draft)
    first, second = draft.some([f"{t} + {s}", f"{t} - 2*{s}", f"{t}*{s}", f"{t}/({t} + {s})", f"{t}/{s}^2"], 2)
    for name in (t, s):
        draft.allow(name, ["1", "2"])
    equations = f"{first} = {draft.number('positive')} and {second} = {draft.number('probability')}"
    return Question(f"solve({equations}, {t}, {s})", is_number=False)


def optimum(draft: Draft) -> Question:
    t = _variable(draft)
    draft.allow(t, ["0.7", "1.3", "2.2", "0.1"])
    draft.say("assume " + draft.pick(["0 <= {} <= 3", "1/2 <= {} <= 4", "{} in 1..6", "{} > 0"]).format(t))
    body = formula(draft, t, EVERYWHERE + ABOVE_ZERO, 60)
    return Question(f"{draft.word('argmax argmin')}({body}, {t})", is_number=False)


def of_a_list(draft: Draft) -> Question:
    """A statistic as a function of a constant, or of one of the list's own elements."""
    x = draft.name("x")
    if is_numeric := draft.chance(40):
        draft.say(f"let {x} = {listed(draft.word('1 2 4 -1 1/2') for _ in range(draft.pick([3, 2, 4])))}")
    else:
        draft.allow(x, ["1", "2", "4", "1/2"], length="3")
    if not is_numeric and draft.chance(30):
        t, centre = f"{x}[1]", draft.literal("real")  # a symbol inside the sum would be a second list
    else:
        t = centre = _variable(draft, "c")
        draft.allow(t, ["0.7", "1.3", "2.2"])
    statistic = draft.formula(draft.pick(STATISTICS), x=x, c=centre)
    return Question(f"{draft.word('diff argmin')}({statistic}, {t})", is_number=False)


def calculus(draft: Draft) -> Problem:
    kinds = {integral: 5, series: 3, derivative: 2, limit: 3, equation: 4, system: 1, optimum: 2, of_a_list: 1}
    return finished(draft, draft.weighted(kinds)(draft))
