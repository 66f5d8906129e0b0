"""Small networks of finite variables, with labels, tables and cases."""

from itertools import product

from generated.draft import Draft, Quantity
from generated.laws import BERNOULLI, by_cases, category, declare, filled, over
from generated.operators import finished
from generated.problem import Problem, table
from generated.quantities import event, observation
from generated.questions import Question, any_question, asking, inference


def network(draft: Draft) -> Problem:
    draft.symbolic //= 3  # there are many numbers
    nodes = [category(draft)]
    for _ in range(draft.pick([1, 2, 2, 3])):
        nodes.append(draft.pick([_child, _child, _switch, _common_effect, _root, _other_than])(draft, nodes))
    if len(nodes) > 2 and draft.chance(12):
        first, second, third = draft.some(nodes, 3)
        given = observation(draft, third) if draft.chance(50) else str(third)
        return finished(draft, Question(asking("independent", f"{first}, {second}", given), is_number=False))
    return finished(draft, inference(draft, nodes[:1], nodes[1:]) if draft.chance(50) else any_question(draft, nodes))


def _root(draft: Draft, nodes: list[Quantity]) -> Quantity:
    return category(draft) if draft.chance(50) else declare(draft, filled(draft, BERNOULLI))


def _child(draft: Draft, nodes: list[Quantity]) -> Quantity:
    parent = draft.pick(nodes)
    values, kind = (["0", "1", "2"], "whole") if draft.chance(40) else (draft.new_labels(2), "label")
    return by_cases(draft, draft.name(), parent, [over(draft, values, kind) for _ in parent.values])


def _switch(draft: Draft, nodes: list[Quantity]) -> Quantity:
    """A 0/1 variable whose chance is read from a table, or chosen by a condition."""
    if draft.chance(50):
        parent = draft.pick(nodes)
        chances = draft.let(table(parent.values, [draft.number("probability") for _ in parent.values]), "chance")
        chance = f"{chances}[{parent}]"
    else:
        chance = f"{draft.number('probability')} if {event(draft, nodes)} else {draft.number('probability')}"
    return declare(draft, filled(draft, BERNOULLI, {"probability": chance}))


def _common_effect(draft: Draft, nodes: list[Quantity]) -> Quantity:
    parents, name = draft.some(nodes, 2), draft.name()
    for values in product(*(parent.values for parent in parents)):
        case = ", ".join(f"{parent} = {value}" for parent, value in zip(parents, values, strict=True))
        draft.say(f"{name} | {case} ~ {filled(draft, BERNOULLI)}")
    return Quantity(name, "whole", ["1", "0"], "natural", is_finite=True)


def _other_than(draft: Draft, nodes: list[Quantity]) -> Quantity:
    """A choice of any value but the parent's, as of a door to open."""
    parent = draft.pick(nodes)
    law = f"Choice({{{', '.join(parent.values)}}} - {{{parent}}})"
    return declare(draft, Quantity(law, parent.kind, parent.values, is_finite=True))
