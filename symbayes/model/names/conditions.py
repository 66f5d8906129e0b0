"""What stands where a condition should: A^c is a complement, AB is both events, and a bare number is a mistake."""

from collections.abc import Iterator
from itertools import pairwise

from symbayes.errors import BadInput
from symbayes.model.names.glossary import Glossary, complemented
from symbayes.model.vocabulary import ARITHMETIC, QUESTIONS
from symbayes.notation.statement import Let, Statement, changed
from symbayes.notation.term import Call, Chain, Name, Number, Op, Term, chain, names, number, op, walk

TRUTHS = (Name("true"), Name("false"))
OF_EVENTS = ("P", "odds", "update", "independent", "all", "any", "count")


def _children(term: Term, is_condition: bool) -> Iterator[tuple[Term, bool]]:
    """Each child, and whether a condition is what stands there."""
    match term:
        case Op("and" | "or" | "not", conditions):
            pass
        case Op("if", (_, test, _)):
            conditions = (test,)
        case Op("for", (body, *_)) if is_condition:
            conditions = (body,)
        case Call(name, args, given):
            conditions = (*args, *given) if name in OF_EVENTS else given
        case _:
            conditions = ()
    places = set(map(id, conditions))
    return ((child, id(child) in places) for child in term.children)


class _Kinds:
    """What a term is, as far as the statements' form shows."""

    def __init__(self, glossary: Glossary) -> None:
        self.glossary = glossary
        self.found: dict[tuple[str, bool], bool] = {}

    def is_event(self, term: Term) -> bool:
        return self._is(term, or_binary=False)

    def is_binary(self, term: Term) -> bool:
        """Whether it is an event or a 0/1 variable, and so can stand as a condition."""
        return not isinstance(term, Number) and self._is(term, or_binary=True)

    def _is(self, term: Term, or_binary: bool) -> bool:
        if isinstance(term, Name) and term.name in self.glossary.defined:
            if (key := (term.name, or_binary)) not in self.found:
                self.found[key] = False  # a definition may go round in a circle
                self.found[key] = self._is_defined_as(term.name, or_binary)
            return self.found[key]
        if (inner := complemented(term)) and self._is(inner, or_binary=False):
            return True
        match term:
            case Chain() | Op("and" | "or" | "not" | "in") | Call("all" | "any"):
                return True
            case Name(name) if name in self.glossary.events:
                return True
            case Op("*", factors):
                return all(self._is(complemented(factor) or factor, or_binary) for factor in factors)
            case Op("index" | "for", (first, *_)):
                return self._is(first, or_binary)
        return or_binary and self._has_binary_values(term)

    def _is_defined_as(self, name: str, or_binary: bool) -> bool:
        glossary = self.glossary
        if name in glossary.lets:
            value = glossary.lets[name]
            return not isinstance(value, Number) and self._is(complemented(value) or value, or_binary)
        if name in glossary.laws:
            return or_binary and all(self._is(law, or_binary) for law in glossary.laws[name])
        return or_binary and name in glossary.network.variables

    def _has_binary_values(self, term: Term) -> bool:
        """Of a number, a law, or what a law chooses from."""
        match term:
            case Call("Bernoulli"):
                return True
            case Call("Binomial", (trials, *_)):
                return trials == number(1)
            case Op("if", (then, _, otherwise)):
                parts: tuple[Term, ...] = (then, otherwise)
            case Op("+", (Number(1), Op("neg", parts))):
                pass
            case Op(":", (key, _)):
                parts = (key,)
            case Op("table" | "set" | "tuple" | "..", parts) | Call("Choice" | "Weights" | "max" | "min", parts):
                pass
            case _:
                return term in (number(0), number(1), *TRUTHS)
        return all(self._is(part, or_binary=True) for part in parts)


def with_complements(statement: Statement, glossary: Glossary) -> Statement:
    """The statement with its events joined by `not` and `and`, however a book would have joined them."""
    if next(glossary.names_in(statement), None) is None:
        return statement
    kinds = _Kinds(glossary)

    def meant(term: Term, is_condition: bool) -> Term:
        term = _in_words(term, is_condition, kinds) or term
        children = iter([meant(*child) for child in _children(term, is_condition)])
        return term.map(lambda _: next(children))

    may_be_event = isinstance(statement, Let) and _may_be_complement(statement.value, glossary)
    return changed(statement, lambda term: meant(term, may_be_event), lambda term: meant(term, True))


def _may_be_complement(value: Term, glossary: Glossary) -> bool:
    """`let G = X^c` names an event, unless the problem has a number c."""
    numbers = {*glossary.lets, *glossary.data, *glossary.deliberate}
    return complemented(value) is not None and numbers.isdisjoint(names(*value.children[1:]))


def _in_words(term: Term, is_condition: bool, kinds: _Kinds) -> Term | None:
    """A^c, A' and Ā are `not A`, AB is `A and B`, and A - B is `A and not B`. A 0/1 variable is also a number."""
    glossary = kinds.glossary
    if inner := complemented(term):
        is_own_name = isinstance(term, Name) and (term.name in glossary.defined or str(inner) in glossary.lists)
        is_complement = kinds.is_event(inner) or (is_condition and kinds.is_binary(inner))
        return Op("not", (inner,), place=term.place) if is_complement and not is_own_name else None
    match term:
        case Op("*", factors):
            is_unsigned = any(complemented(part) or getattr(part, "stands", "") == "beside" for part in factors)
            is_named = any(isinstance(part, Name) and part.name in glossary.events for part in factors)
            if kinds.is_binary(term) if is_condition and is_unsigned else is_named and kinds.is_event(term):
                return Op("and", factors, place=term.place)
        case Op("+", (first, Op("neg", (second,)))) if is_condition and all(map(kinds.is_event, (first, second))):
            return Op("and", (first, op("not", second)), place=term.place)
    return None


def check_conditions(statement: Statement, glossary: Glossary) -> None:
    kinds = _Kinds(glossary)
    symbols = {name for name in glossary.names_in(statement) if glossary.is_new(name)}

    def checked(term: Term, is_condition: bool) -> Term:
        if is_condition and _is_number(term):
            raise BadInput("names.bare-number", term.place, term=term)
        match term:
            case Op("or", alternatives) | Call(_, _, alternatives):
                _check_alternatives(alternatives, glossary, is_choice=isinstance(term, Op))
            case Op("^", (_, exponent)) if unknown := symbols.intersection(map(Name, names(exponent))):
                _check_power(term, is_condition, kinds, all(name.name in glossary.deliberate for name in unknown))
        for child in _children(term, is_condition):
            checked(*child)
        return term

    changed(statement, lambda term: checked(term, False), lambda term: checked(term, True))


def _check_power(power: Op, is_condition: bool, kinds: _Kinds, is_deliberate: bool) -> None:
    """An event to a symbolic power would be the event itself. As a number, an indicator has its moments."""
    event = power.args[0]
    if is_condition:
        is_slip = kinds.is_binary(event)
    elif complemented(power):
        is_slip = not is_deliberate and kinds.is_binary(event)
    else:
        is_indicator = isinstance(event, Name) and event.name in kinds.glossary.lets
        is_slip = not is_deliberate and not is_indicator and kinds.is_event(event)
    if is_slip:
        raise BadInput("names.power-of-event", power.place, term=power, complement=op("not", event))


def _is_number(term: Term) -> bool:
    is_arithmetic = isinstance(term, Op) and term.head in ARITHMETIC
    return isinstance(term, Number) or (is_arithmetic and all(map(_is_number, term.children)))


def _check_alternatives(terms: tuple[Term, ...], glossary: Glossary, is_choice: bool) -> None:
    """In `X = 0 or k`, and in `| X = 0, 1`, the value was meant for X."""
    for before, term in pairwise(terms):
        is_after_equation = isinstance(before, Chain) and before.links == ("=",)
        if is_after_equation and (_is_number(term) or (is_choice and _is_value(term, glossary))):
            meant = op("or", before, chain(before.children[0], "=", term))
            raise BadInput("names.bare-value", term.place, term=term, meant=meant)


def _is_value(term: Term, glossary: Glossary) -> bool:
    """Whether a term is a label or a formula in constants, and so no condition."""
    if isinstance(term, Name) and term.name in glossary.lets:
        return _is_number(glossary.lets[term.name])
    if isinstance(term, Name):
        is_symbol = term.name in glossary.given_values or term.name in glossary.data
        return is_symbol or term.name in glossary.labels - {"true", "false"} - glossary.defined
    is_arithmetic = isinstance(term, Op) and term.head in ARITHMETIC
    has_condition = any(isinstance(part, Chain) or getattr(part, "name", "") in QUESTIONS for part in walk(term))
    return is_arithmetic and not has_condition and {*glossary.random, *glossary.events}.isdisjoint(names(term))
