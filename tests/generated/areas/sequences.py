"""Lists whose elements depend on one another: chains, and draws from an urn."""

from dataclasses import replace

from generated.areas.lists import Sample, about, data
from generated.draft import Draft, Quantity
from generated.laws import by_cases, class_laws, declare, filled, over, prior, real, whole
from generated.operators import finished
from generated.problem import Problem, listed, table
from generated.quantities import element, observation
from generated.questions import Question, any_question, asking, question

# The law of the first element, and of each later one, in which LAST is the one before.
PROCESSES = [
    (whole("{0: 1}", "0"), whole("{LAST + 1: $probability, LAST - 1: 1 - $probability}", "0 1 2 -1", "any", True)),
    (real("Normal($real, $positive)", "any"), real("Normal($real*LAST, $positive)", "any")),
    (whole("Binomial(3, $probability)", "1"), whole("Binomial(LAST, $probability)", "1 0 2", is_finite=True)),
    (real("Uniform(0, 1)", "unit"), real("Uniform(0, LAST)", "unit")),
    (whole("Poisson($positive)", "1"), whole("Binomial(LAST, $probability)", "1 0 2")),
    (whole("Choice(1..4)", "1"), whole("Choice(1..LAST)", "1 2", "positive", is_finite=True)),
]


def chain(draft: Draft) -> Problem:
    draft.symbolic //= 2
    name, length = draft.name("W"), draft.word("3 2 4 5")
    if draft.chance(35):
        first, later = (filled(draft, form) for form in draft.pick(PROCESSES))
        draft.say(f"{name}[1] ~ {first}")
        draft.say(f"{name}[i] ~ {later.text.replace('LAST', f'{name}[i - 1]')} for i in 2..{length}")
        return finished(draft, _about_elements(draft, Sample(replace(later, text=name), length)))
    if is_endless := draft.chance(15):
        length = draft.symbol("length")
    values, kind = (["0", "1"], "whole") if draft.chance(35) else (draft.new_labels(draft.pick([2, 2, 3])), "label")
    states = replace(over(draft, values, kind), text=name)
    draft.say(f"{name}[1] ~ {over(draft, values, kind)}")
    moves = [over(draft, values, kind) for _ in values]
    by_cases(draft, f"{name}[i]", element(states, "i - 1"), moves, f" for i in 2..{length}")
    if is_endless:
        given = observation(draft, element(states, 1)) if draft.chance(40) else ""
        return finished(draft, question(draft, [element(states, length)], given), calculus=50)
    if draft.chance(40):
        return finished(draft, _hidden(draft, Sample(states, length)))
    return finished(draft, _about_elements(draft, Sample(states, length)))


def _hidden(draft: Draft, states: Sample) -> Question:
    """The states are seen only through a signal."""
    name, state = draft.name("Y"), element(states.items, "i")
    laws = class_laws(draft, state, draft.word("whole whole real"))
    signal = by_cases(draft, f"{name}[i]", state, laws, f" for i in 1..{states.length}")
    seen = f"{name} = {listed(draft.pick(signal.values) for _ in range(int(states.length)))}"
    if draft.chance(30):
        return Question(asking("MAP", states, seen), is_number=False)
    return question(draft, [element(states.items, 1 + draft.below(int(states.length)))], seen)


def _about_elements(draft: Draft, sample: Sample) -> Question:
    if sample.items.is_finite and draft.chance(35):
        return about(draft, sample)
    places = draft.some(range(1, int(sample.length) + 1), draft.pick([2, 2, 3]))
    return any_question(draft, [element(sample.items, place) for place in places])


def draws(draft: Draft) -> Problem:
    count = draft.word("2 3 2 4")
    match draft.word("urn urn numbers unknown counts"):
        case "urn":
            colours = draft.new_labels(draft.pick([2, 3]))
            urn = table(colours, [draft.number("trials") for _ in colours])
            law = Quantity(f"Draw({urn}, {count})", "label", colours, is_finite=True)
        case "numbers":
            law = whole(f"Draw(1..{draft.word('5 4 6 8')}, {count})", "2 1 3 4", "positive", is_finite=True)
        case "unknown":
            return _unknown_urn(draft, count)
        case _:
            return _counts(draft)
    return finished(draft, _about_elements(draft, Sample(declare(draft, law), count)))


def _unknown_urn(draft: Draft, count: str) -> Problem:
    size = declare(draft, whole("Choice(4..7)", "5 4 6", "positive", is_finite=True), "N")
    colours = draft.new_labels(2)
    numbered = whole(f"Draw(1..{size}, {count})", "2 1 3 4 5", "positive", is_finite=True)
    coloured = Quantity(f"Draw({table(colours, [size, f'9 - {size}'])}, {count})", "label", colours, is_finite=True)
    drawn = Sample(declare(draft, draft.pick([coloured, numbered])), count)
    return finished(draft, question(draft, [size], data(draft, drawn)))


def _counts(draft: Draft) -> Problem:
    """Draws with replacement, counted by kind. The kinds' shares may be unknown."""
    trials = draft.word("3 4 5")
    seen = listed([1, int(trials) - 1, 0] if draft.chance(30) else [1, int(trials) - 2, 1])
    if draft.chance(50):
        counts = declare(draft, whole(f"Multinomial({trials}, {listed(draft.masses(3))})", "1 0 2", is_finite=True))
        return finished(draft, _about_elements(draft, Sample(counts, "3")))
    if draft.chance(30):
        p = prior(draft, "probability")
        counts = declare(draft, whole(f"Multinomial({trials}, [{p}^2, 2*{p}*(1 - {p}), (1 - {p})^2])", "1"))
        return finished(draft, question(draft, [p], f"{counts} = {seen}"))
    shares = declare(draft, filled(draft, real("Dirichlet([$shape, $shape2, 1])", "unit")), "theta")
    counts = declare(draft, whole(f"Multinomial({trials}, {shares})", "1"))
    return finished(draft, question(draft, [element(shares, 1), element(shares, 2)], f"{counts} = {seen}"))
