"""One variable or a few, independent or with a joint law."""

from generated.draft import Draft
from generated.laws import any_form, declare, filled, form_with_slot, kind_of, pair, variable
from generated.operators import finished
from generated.problem import Problem
from generated.questions import any_question, mean, probability, spread


def one_variable(draft: Draft) -> Problem:
    return finished(draft, any_question(draft, [variable(draft)]))


def several_variables(draft: Draft) -> Problem:
    match draft.word("alike alike unlike joint joint"):
        case "alike":
            form = any_form(draft)
            law = filled(draft, form)
            quantities = [declare(draft, law), declare(draft, law if draft.chance(50) else filled(draft, form))]
        case "unlike":
            quantities = [variable(draft), variable(draft)]
        case _:
            quantities = pair(draft)
    if draft.chance(12):
        quantities.append(variable(draft, "whole"))
    return finished(draft, any_question(draft, quantities))


def with_a_parameter(draft: Draft) -> Problem:
    """A probability or a moment as a function of a symbol, to differentiate, integrate, maximise or solve."""
    form, slot = form_with_slot(draft)
    x = declare(draft, filled(draft, form, {slot: draft.symbol(kind_of(slot))}))
    question = draft.pick([probability, probability, mean, spread])(draft, [x], "")
    return finished(draft, question, calculus=100)
