"""Operations that have no value at some numbers, such as log, and where a term applies one to something random."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace

from symbayes.model.graph import OTHERWISE
from symbayes.model.ground import is_random, span_of
from symbayes.model.model import Model
from symbayes.model.vocabulary import QUESTIONS
from symbayes.notation.reader import read
from symbayes.notation.term import Call, Chain, Name, Number, Op, Term, bound, call, joined, names, op, substitute, walk

# The ways in which each operation is undefined, in its operands a and b.
UNDEFINED = {
    "log": ("a <= 0",),
    "sqrt": ("a < 0",),
    "/": ("b = 0",),
    "mod": ("b = 0",),
    "^": ("a < 0 and not b in -inf..inf", "a = 0 and b < 0"),
    "factorial": ("a < 0 and a in -inf..inf",),
    "gamma": ("a <= 0 and a in -inf..inf",),
    "digamma": ("a <= 0 and a in -inf..inf",),
    "trigamma": ("a <= 0 and a in -inf..inf",),
    "Phiinv": ("a < 0", "a > 1"),
}
UNDEFINED_WITH_BASE = ("a <= 0", "b <= 0", "b = 1")  # log(a, b)
_CONDITIONS = {text: read(text) for texts in (*UNDEFINED.values(), UNDEFINED_WITH_BASE) for text in texts}


@dataclass(frozen=True)
class Gap:
    """`operation` is undefined where `condition` holds. It is reached only where the `guards` hold."""

    operation: Term
    condition: Term
    guards: tuple[Term, ...] = ()
    loops: tuple[tuple[Term, Term], ...] = ()  # each index and its range, innermost first

    def event(self, model: Model) -> Term:
        """That the operation is reached and is undefined, at any element."""
        event = joined("and", [*self.guards, self.condition])
        if span_of(event, model):
            event = call("any", event)
        for index, ends in self.loops:
            event = call("any", op("for", event, index, ends))
        return event


def gaps(term: Term, model: Model) -> list[Gap]:
    """The gaps of a term and of the lets that it uses, innermost first. A question within it has its own."""
    match term:
        case Name(name) if name in model.lets and name in model.random:
            if ("gaps", name) not in model.memo:
                model.memo["gaps", name] = gaps(model.lets[name], model)
            return model.memo["gaps", name]
        case Name() | Number():
            return []
        case Call(name) if name in QUESTIONS:
            return []
        case Op("if", (then, condition, otherwise)):
            found = [
                *gaps(condition, model),
                *_guarded(gaps(then, model), [condition]),
                *_guarded(gaps(otherwise, model), [op("not", condition)]),
            ]
        case Op("and" | "or" | "*"):
            found = list(_among(term, model))
        case Op("for", (body, index, ends)):
            looped = [replace(gap, loops=(*gap.loops, (index, ends))) for gap in gaps(body, model)]
            found = [*gaps(ends, model), *looped]
        case _:
            inner = [gap for child in term.children for gap in gaps(child, model)]
            local = set(bound(term))  # the variable of a density or an integral means nothing outside it
            found = [gap for gap in inner if local.isdisjoint(names(gap.condition, *gap.guards))]
            found += _own(term, model)
    return list(dict.fromkeys(found))


def law_gaps(name: str, model: Model) -> list[Gap]:
    """The gaps in the arguments of a variable's distribution."""
    if ("gaps", name) not in model.memo:
        lines, found = model.clauses.get(name, ()), list[Gap]()
        cases = [line.case for line in lines if line.case and line.case != OTHERWISE]
        for line in lines:
            case = op("not", joined("or", cases)) if line.case == OTHERWISE else line.case
            own = [*gaps(case, model), *_guarded(gaps(line.law, model), [case])] if case else gaps(line.law, model)
            loops = ((Name(line.loop[0]), line.loop[1]),) if line.loop else ()
            found += [replace(gap, loops=(*gap.loops, *loops)) for gap in own]
        model.memo["gaps", name] = found
    return model.memo["gaps", name]


def _own(term: Term, model: Model) -> list[Gap]:
    match term:
        case Op("^", (_, Number(exponent))) if exponent.denominator == 1:
            return []
    name = term.name if isinstance(term, Call) else term.head if isinstance(term, Op) else ""
    ways = UNDEFINED_WITH_BASE if name == "log" and len(term.children) == 2 else UNDEFINED.get(name, ())
    operands = dict(zip("ab", term.children, strict=False))
    conditions = [substitute(_CONDITIONS[way], operands) for way in ways if operands]
    return [Gap(term, each) for each in conditions if is_random(each, model) and not _asks(each, model)]


def _asks(term: Term, model: Model) -> bool:
    is_asked = any(isinstance(part, Call) and part.name in QUESTIONS for part in walk(term))
    return is_asked or not model.asking.isdisjoint(names(term))


def _among(term: Op, model: Model) -> Iterator[Gap]:
    """In `X > 0 and log(X) < 1` and in `(X > 0)*log(X)`, the condition keeps log from the rest."""
    found = [gaps(part, model) for part in term.args]
    for at, own in enumerate(found):
        # Two operands with gaps must not excuse each other, so only the earlier one counts.
        others = [part for place, part in enumerate(term.args) if own and (place < at or not found[place])]
        if term.head == "*":
            others = [part for part in others if is_condition(part, model)]
        yield from _guarded(own, [op("not", part) for part in others] if term.head == "or" else others)


def is_condition(term: Term, model: Model) -> bool:
    if isinstance(term, Name) and term.name in model.lets:
        return is_condition(model.lets[term.name], model)
    return isinstance(term, Chain) or (isinstance(term, Op) and term.head in ("and", "or", "not", "in"))


def _guarded(found: Sequence[Gap], guards: Sequence[Term]) -> list[Gap]:
    return [replace(gap, guards=(*guards, *gap.guards)) for gap in found]
