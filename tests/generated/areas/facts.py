"""Events known only by given facts. The facts are read off a hidden joint table, so that they are consistent."""

from fractions import Fraction
from itertools import product
from math import prod

from generated.draft import Draft
from generated.operators import finished
from generated.problem import Problem
from generated.questions import Question, asking

# Each is also Python, which is how its probability is found.
OF_TWO = ["{0} and {1}", "{0} or {1}", "{0} and not {1}", "not {0} and not {1}", "not ({0} and {1})"]
OF_THREE = ["{0} and {1} and {2}", "{0} or {1} or {2}", "{0} and ({1} or {2})", "({0} or {1}) and not {2}"]


def facts(draft: Draft) -> Problem:
    events = [draft.name(name) for name in draft.pick(["A B", "A B C", "D T", "Rain Late Bus"]).split()]
    first, *rest = events
    structure = draft.word("free free independent diagnosis diagnosis")
    joint = _hidden_table(draft, len(events), structure)
    if structure == "independent":
        draft.say(f"independent {', '.join(events)}")
        stated = [(first if draft.chance(70) else f"{first} or {rest[0]}", ""), *((name, "") for name in rest)]
    elif structure == "diagnosis":
        if len(rest) > 1:
            draft.say(f"independent {', '.join(rest)} | {first}")
        stated = [(first, ""), *product(rest, [first, f"not {first}"])]
    else:
        stated = [(name, "") for name in events]
        stated += [(_formula(draft, events), "") if draft.chance(60) else tuple(draft.some(events, 2)) for _ in rest]
    if len(stated) > len(events) and draft.chance(15):
        stated.pop()  # so the answer may be only bounded
    for event, given in dict.fromkeys(stated):
        value = str(_chance(f"({event}) and ({given or True})", events, joint) / _chance(given, events, joint))
        if draft.chance(draft.symbolic // 2):
            symbol = draft.symbol("probability")
            draft.allow(symbol, [value])
            value = symbol
        draft.say(f"{asking('P', event, given)} = {value}")
    return finished(draft, _question(draft, events))


def _hidden_table(draft: Draft, count: int, structure: str) -> dict[tuple[bool, ...], Fraction]:
    rows = list(product([False, True], repeat=count))
    if structure == "free":
        weights = [1 + draft.below(4) for _ in rows]
        return {row: Fraction(weight, sum(weights)) for row, weight in zip(rows, weights, strict=True)}
    chances = [[Fraction(1 + draft.below(9), 10) for _ in range(2)] for _ in range(count)]

    def mass(row: tuple[bool, ...], place: int) -> Fraction:
        chance = chances[place][row[0] if place and structure == "diagnosis" else 0]
        return chance if row[place] else 1 - chance

    return {row: prod(mass(row, place) for place in range(count)) for row in rows}


def _chance(event: str, events: list[str], joint: dict[tuple[bool, ...], Fraction]) -> Fraction:
    return sum(mass for row, mass in joint.items() if eval(event or "True", dict(zip(events, row, strict=True))))


def _formula(draft: Draft, events: list[str]) -> str:
    return draft.pick(OF_TWO + OF_THREE if len(events) > 2 else OF_TWO).format(*draft.some(events, 3))


def _event(draft: Draft, events: list[str]) -> str:
    if draft.chance(50):
        return draft.let(_formula(draft, events), "F G") if draft.chance(25) else _formula(draft, events)
    return draft.pick(["{}", "{}", "not {}", "{}^c"]).format(draft.pick(events))


def _question(draft: Draft, events: list[str]) -> Question:
    given = _event(draft, events) if draft.chance(55) else ""
    match draft.word("P P P P P odds independent update count decide"):
        case "independent":
            return Question(asking("independent", ", ".join(draft.some(events, 2)), given), is_number=False)
        case "update":
            return Question(asking("update", events[0], ", ".join(events[1:])), is_number=False)
        case "count":
            name = draft.word("E Var P")
            return Question(asking(name, " + ".join(events), given), is_number=name != "P")
        case "decide":
            for name in events:
                draft.allow(name, ["1", "0"])
            return Question(asking(draft.word("decide risk"), events[0], draft.pick(events[1:])), is_number=False)
        case name:
            return Question(asking(name, _event(draft, events), given))
