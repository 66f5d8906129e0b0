"""A run of letters that nothing defines, such as np, XY or cx^2, is the product of the names in it."""

import re
from collections.abc import Callable, Collection, Iterator, Set
from dataclasses import replace
from functools import cached_property

from symbayes.model.names.glossary import Glossary, is_letter
from symbayes.model.vocabulary import base, targets, terms_of
from symbayes.notation.statement import Assume, Distributed, Fact, Find, Statement, changed
from symbayes.notation.term import Call, Chain, Name, Op, Term, bound, number, walk

LONGEST = 16
DENSITIES = ("pdf", "pmf", "cdf", "kernel", "integral")
_ELEMENT = re.compile(r"([A-Z])_?([1-9][0-9]*)")


class Runs:
    """A run is split only if it splits wherever it stands. Otherwise it is a name of its own."""

    def __init__(self, glossary: Glossary) -> None:
        self.glossary = glossary

    def split(self, statement: Statement) -> Statement:
        runs = {name.name for name in self.glossary.names_in(statement) if self.is_run(name)}
        if not runs or not (runs := runs - self.whole):
            return statement
        return _Splitter(statement, self.glossary, runs).result()

    def is_run(self, name: Name) -> bool:
        first = _ELEMENT.match(name.name)  # X_1X_2 looks like one letter with a long subscript
        has_element = first is not None and first[1] in self.glossary.lists
        return (has_element or not is_letter(name.name)) and self.glossary.is_new(name)

    @cached_property
    def whole(self) -> set[str]:
        glossary = self.glossary
        found = set(glossary.given_values)
        for statement in glossary.statements:
            if runs := {name.name for name in glossary.names_in(statement) if self.is_run(name)}:
                splitter = _Splitter(statement, glossary, runs)
                splitter.result()
                found |= splitter.failed | subscripted(statement, glossary)
        return found


def subscripted(statement: Statement, glossary: Glossary) -> set[str]:
    """Names such as pA, whose last letter is a variable that cannot be a factor here, and so is a subscript."""
    parts = [part for term in terms_of(statement) for part in walk(term)]
    match statement:
        case Assume() | Fact():
            subscripts = set(glossary.random)
        case Distributed():
            own = {base(target) for target in targets(statement)}
            local = {name for part in parts for name in bound(part)}
            tests = [statement.case, *(part.args[1] for part in parts if isinstance(part, Op) and part.head == "if")]
            subscripts = {*own, *(name.lower() for name in own), *_fixed_by(tests, glossary)} - local
        case _:
            return set()
    indexed = {part.args[0] for part in parts if isinstance(part, Op) and part.head == "index"}
    found = (name for name in glossary.names_in(statement) if name not in indexed)
    return {name.name for name in found if name.name.endswith(tuple(subscripts))}


def _fixed_by(tests: list[Term | None], glossary: Glossary) -> Iterator[str]:
    for test in tests:
        match test:
            case Name(name) | Chain((Name(name), _), ("=",)) if name in glossary.random:
                yield name
            case Op("and" | "not", parts):
                yield from _fixed_by(list(parts), glossary)


def _element(text: str, glossary: Glossary) -> Term | None:
    """X1 and X_1 are X[1], where X is a list of random variables."""
    parts = _ELEMENT.fullmatch(text)
    if not parts or parts[1] not in glossary.lists or text in glossary.defined:
        return None
    return Op("index", (Name(parts[1]), number(int(parts[2]))))


class _Splitter:
    def __init__(self, statement: Statement, glossary: Glossary, runs: Set[str]) -> None:
        self.statement, self.glossary, self.runs = statement, glossary, runs
        self.failed: set[str] = set()
        # A question's own letters do not change what a statement means.
        seen = glossary.statements if isinstance(statement, Find) else glossary.stated
        mentioned = {name.name for name in glossary.names_in(*seen)} - glossary.labels - runs
        self.known = set(filter(is_letter, {*mentioned, *glossary.defined, *glossary.given_values, *glossary.events}))

    def result(self) -> Statement:
        loop = self.statement.loop if isinstance(self.statement, Distributed) else None

        def split(term: Term) -> Term:
            return self.term(term, {loop[0]} if loop else set(), set())

        return changed(self.statement, split, split)

    def term(self, term: Term, local: set[str], variables: set[str]) -> Term:
        """`local` are the bound names, and `variables` those of them that a density runs over."""
        if variables_here := bound(term):
            local = local | set(variables_here)
            variables = variables | set(variables_here if isinstance(term, Call) and term.name in DENSITIES else ())
        run = _leading(term)
        if isinstance(run, Name) and run.name in self.runs - local:
            *first, last = self.factors(run, local, variables, is_raised=run is not term)
            whole = _with_leading(term, last, lambda part: self.term(part, local, variables))
            return Op("*", (*first, whole), place=term.place) if first else whole
        return _flat(term, term.map(lambda part: self.term(part, local, variables)))

    def factors(self, run: Name, local: set[str], variables: set[str], is_raised: bool) -> list[Term]:
        pieces = self.pieces(run.name, self.known | local, variables, is_raised) if run.stands else None
        if pieces is None:
            self.failed.add(run.name)
            return [run]
        found = [
            replace(_element(piece, self.glossary) or Name(piece, stands="beside"), place=run.place) for piece in pieces
        ]
        return [Op("*", tuple(found), place=run.place)] if run.stands == "bracketed" and found[1:] else found

    def pieces(self, run: str, known: set[str], variables: set[str], is_raised: bool) -> list[str] | None:
        constants = {"pi", "e"} if is_raised else {"pi"}  # xe^(-x)
        for pieces in self.partitions(run, known | constants) if len(run) <= LONGEST else ():
            new = [piece for piece in pieces if piece not in known | constants and not _element(piece, self.glossary)]
            if "e" in pieces[:-1] and "e" not in known:
                continue
            if new and (new != pieces[:1] or new == ["d"] or variables.isdisjoint(pieces)):
                continue  # only a density may bring one new constant, at the front, and dx is none
            if len({piece in self.glossary.events for piece in pieces}) == 1:
                return pieces
        return None

    def partitions(self, run: str, known: Collection[str], is_start: bool = True) -> Iterator[list[str]]:
        """Each way to cut a run into known letters, the longest first. The first may be any letter."""
        if not run:
            yield []
        for end in range(len(run), 0, -1):
            piece = run[:end]
            if piece in known or _element(piece, self.glossary) or (is_start and is_letter(piece)):
                yield from ([piece, *rest] for rest in self.partitions(run[end:], known, False))


def _leading(term: Term) -> Term:
    """What a power, an index or a prime is written on: the XY of XY[1]^2."""
    return _leading(term.args[0]) if isinstance(term, Op) and term.head in ("^", "index", "prime") else term


def _with_leading(term: Term, leading: Term, change: Callable[[Term], Term]) -> Term:
    if not isinstance(term, Op):
        return leading
    first, *rest = term.args
    return replace(term, args=(_with_leading(first, leading, change), *map(change, rest)))


def _flat(before: Term, after: Term) -> Term:
    """In 2np, the split run's factors join the others."""
    if not (isinstance(after, Op) and after.head == "*"):
        return after
    factors: list[Term] = []
    for old, new in zip(before.children, after.args, strict=True):
        was_run = isinstance(_leading(old), Name) and isinstance(new, Op) and new.head == "*"
        factors += new.children if was_run else [new]
    return replace(after, args=tuple(factors))
