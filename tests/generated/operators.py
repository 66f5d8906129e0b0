"""What may be done to any question: arithmetic, calculus over a symbol of the model, and `at`."""

from generated.draft import KINDS, Draft
from generated.problem import NAME, Problem, bracketed
from generated.questions import Question

# For each kind of symbol: ranges to integrate or sum over, and where a limit may go.
RANGES = {
    "real": ["(0, 1)", "(-1, 2)"],
    "positive": ["(1, 2)", "(0, 1)", "(0, inf)"],
    "shape": ["(1, 2)"],
    "probability": ["(0, 1)", "(0, 1/2)"],
    "low": ["(-2, 0)"],
    "high": ["(2, 3)"],
    "trials": ["2..4"],
    "length": ["2..4"],
}
ENDS = {"real": "inf 0 1 -inf", "positive": "inf 0 1", "shape": "inf 1", "probability": "0 1 1/2", "low": "0 -inf"}
ARITHMETIC = ["1 - {}", "2*{} + 1", "{}^2", "1/{}", "log({})", "sqrt({})", "max({}, 1/2)", "1 if {} > 1/2 else 0"]


def finished(draft: Draft, question: Question, calculus: int = 25) -> Problem:
    """`calculus` is the chance of an operator over a symbol, where there is one."""
    text = question.text
    if question.is_number and draft.chance(8):
        text = draft.pick(ARITHMETIC).format(draft.let(text, "answer") if draft.chance(50) else bracketed(text))
    free = [name for name in _symbols(draft, text) if name not in draft.lengths and name not in draft.varied]
    free = [name for name in free if name not in draft.lengths.values()]
    if question.is_number and free and draft.chance(calculus):
        text = over_symbol(draft, draft.let(text, "f g") if draft.chance(30) else text, draft.pick(free))
    if draft.chance(30):
        _put_values_in(draft, text)
    return draft.problem(text)


def over_symbol(draft: Draft, text: str, t: str) -> str:
    kind = draft.symbols[t]
    draft.varied.add(t)
    limit = f"limit({text}, {t} -> {draft.word(ENDS.get(kind, 'inf'))})"
    solve = f"solve({bracketed(text)} {draft.word('= = > <=')} {draft.word('1/2 1/4 1 0.9 2')}, {t})"
    optimum = f"{draft.word('argmax argmin')}({text}, {t})"
    if kind in ("trials", "length"):
        return draft.pick([limit, f"sum({text} for {t} in {RANGES[kind][0]})", limit, solve, optimum])
    slope, area = f"diff({text}, {t})", f"integral({text}, {t} in {draft.pick(RANGES[kind])})"
    return draft.pick([slope, slope, area, area, limit, limit, solve, solve, optimum])


def _symbols(draft: Draft, question: str) -> list[str]:
    mentioned = NAME.findall("\n".join([*draft.statements, question]))
    return [name for name in draft.symbols if name in mentioned]


def _put_values_in(draft: Draft, question: str) -> None:
    """Give values to some symbols or all, and at times one at an edge."""
    names = [name for name in _symbols(draft, question) if name not in draft.varied or question.startswith("diff")]
    point = draft.point(0)
    for name in draft.some(names, draft.pick([len(names), len(names), 1])):
        can_be_edge = name not in draft.lengths and name not in draft.lengths.values()
        is_edge = can_be_edge and draft.chance(15)
        draft.at.setdefault(name, draft.word(KINDS[draft.symbols[name]].edges) if is_edge else point[name])
