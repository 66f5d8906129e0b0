"""Events as formulas, and the facts about them that are shaped like a network.

An event whose only facts are rows of its conditional table is a leaf: whatever the other events do, it can be drawn
afterwards. So a leaf that a question does not mention is dropped, and one that it does is summed out through its
table. Only the core that is left needs a weight for each of its outcomes.
"""

from collections.abc import Iterable, Iterator, Sequence
from itertools import product
from typing import Any, NamedTuple, TypeAlias

from sympy import Expr, S

from symbayes import limits
from symbayes.errors import BadInput
from symbayes.notation.term import Chain, Name, Number, Op, Term

Formula: TypeAlias = Any  # a truth value, a name, ("not", formula), ("and", *formulas) or ("or", *formulas)
Literals: TypeAlias = frozenset[tuple[str, bool]]
Mixture: TypeAlias = dict[tuple[Formula, Literals], Expr]  # Σ weight · P(formula and literals)


def formula(term: Term) -> Formula:
    match term:
        case Name(name):
            return {"true": True, "false": False}.get(name, name)
        case Op("and" | "or" | "not" as head, args):
            return connect(head, map(formula, args))
        case Chain((event, Number(value)) | (Number(value), event), ("=" | "!=" as link,)) if value in (0, 1):
            return formula(event) if (link == "=") == (value == 1) else connect("not", [formula(event)])
    raise BadInput("facts.not-an-event", term.place, term=term)


def connect(head: str, parts: Iterable[Formula]) -> Formula:
    """The formula with this connective, less its truth values and double negations."""
    if head == "not":
        [part] = parts
        return not part if isinstance(part, bool) else part[1] if _has(part, "not") else ("not", part)
    flat = dict.fromkeys(inner for part in parts for inner in (part[1:] if _has(part, head) else [part]))
    settling = head == "or"
    if settling in flat:
        return settling
    flat.pop(not settling, None)
    return (head, *flat) if len(flat) > 1 else next(iter(flat), not settling)


def _has(event: Formula, head: str) -> bool:
    return isinstance(event, tuple) and event[0] == head


def mentioned(*events: Formula) -> Iterator[str]:
    for event in events:
        if isinstance(event, tuple):
            yield from mentioned(*event[1:])
        elif isinstance(event, str):
            yield event


def conjunction(literals: Literals) -> Formula:
    return connect("and", (name if holds else ("not", name) for name, holds in literals))


def _literal(event: Formula) -> tuple[str, bool] | None:
    name = event[1] if _has(event, "not") else event
    return (name, name is event) if isinstance(name, str) else None


def _literals(event: Formula) -> Literals | None:
    """The event as a conjunction of distinct events or their complements, if it is one."""
    parts = () if event is True else event[1:] if _has(event, "and") else [event]
    literals = dict(filter(None, map(_literal, parts)))
    return frozenset(literals.items()) if len(literals) == len(parts) else None


def _at(event: Formula, name: str, holds: bool) -> Formula:
    if isinstance(event, tuple):
        return connect(event[0], [_at(part, name, holds) for part in event[1:]])
    return holds if event == name else event


class Probability(NamedTuple):
    event: Formula
    given: Formula
    value: Expr

    @property
    def names(self) -> list[str]:
        return list(mentioned(self.event, self.given))

    @property
    def is_row(self) -> bool:
        """Whether it could be a row of one event's conditional table."""
        return _literal(self.event) is not None and _literals(self.given) is not None


class Independence(NamedTuple):
    events: tuple[Formula, ...]
    each: tuple[str, ...]  # it holds at each value of these
    given: Formula  # and where this is true

    @property
    def names(self) -> list[str]:
        return list(mentioned(*self.events, *self.each, self.given))


class Possible(NamedTuple):
    """What a leaf leaves behind: it was conditioned on this, which so has a positive probability."""

    literals: Literals

    @property
    def names(self) -> list[str]:
        return sorted(name for name, _ in self.literals)


Constraint: TypeAlias = Probability | Independence | Possible


class Leaf(NamedTuple):
    name: str
    parents: tuple[str, ...]
    chances: dict[Literals, Expr]  # that it holds, at values of its parents

    def entries(self) -> list[Expr]:
        """Row-major, over the parents and then the event."""
        return [entry for row in outcomes(self.parents) for entry in (1 - self.chances[row], self.chances[row])]

    def summed_out(self, mixture: Mixture) -> Mixture:
        limits.tick()
        limits.within("enumerated-rows", len(mixture) * len(self.chances))
        result: Mixture = {}
        for (event, fixed), weight in mixture.items():
            for rest, literals, chance in self._branches(event, fixed):
                result[rest, literals] = result.get((rest, literals), S.Zero) + weight * chance
        return result

    def _branches(self, event: Formula, fixed: Literals) -> Iterator[tuple[Formula, Literals, Expr]]:
        """P(event and fixed) as a sum of probabilities without this leaf, each with its factor."""
        if self.name not in dict(fixed) and self.name not in mentioned(event):
            yield event, fixed, S.One
            return
        for holds in (True, False):
            if (self.name, not holds) not in fixed and (rest := _at(event, self.name, holds)) is not False:
                for row, chance in self.chances.items():
                    if not any((name, not value) in fixed for name, value in row):
                        yield rest, fixed - {(self.name, holds)} | row, chance if holds else S.One - chance


def outcomes(names: Sequence[str]) -> Iterator[Literals]:
    return (frozenset(zip(names, values, strict=True)) for values in product((False, True), repeat=len(names)))


def peel(constraints: Sequence[Constraint], asked: Iterable[str]) -> tuple[list[Leaf], list[Constraint], list[str]]:
    """The leaves to sum out, in order; the constraints that are left; and the events still asked about."""
    leaves, needed = [], dict.fromkeys(asked)
    left = dict(enumerate(constraints))
    holders: dict[str, set[int]] = {}
    for at, constraint in left.items():
        for name in constraint.names:
            holders.setdefault(name, set()).add(at)
    count = None
    while count != (count := len(holders)):
        # Dropping goes first, since it never brings more events into the question.
        for name in [*(n for n in reversed(holders) if n not in needed), *(n for n in needed if n in holders)]:
            limits.tick()
            about = {at: left[at] for at in holders[name] if at in left}
            if not (leaf := _leaf(name, about.values())):
                continue
            if name in needed:
                if not _screens(leaf, about.values(), needed):
                    continue
                leaves.append(leaf)
                del needed[name]
                needed |= dict.fromkeys(leaf.parents)
            del holders[name]
            for at, constraint in about.items():
                if rest := _without(constraint, name):
                    left[at] = rest
                else:
                    del left[at]
    return leaves, list(dict.fromkeys(left.values())), list(needed)


def _leaf(name: str, about: Iterable[Constraint]) -> Leaf | None:
    """The event's table, perhaps with rows missing, if drawing it by that table satisfies all that mentions it."""
    chances: dict[Literals, Expr] = {}
    for fact in about:
        if isinstance(fact, Probability):
            literal, row = _literal(fact.event), _literals(fact.given)
            if not literal or literal[0] != name or row is None:
                return None
            chance = fact.value if literal[1] else S.One - fact.value
            if chances.setdefault(row, chance) != chance:
                return None
    parents = {parent for row in chances for parent, _ in row}
    if name in parents or any(len(row) != len(parents) for row in chances):
        return None
    for fact in about:
        if isinstance(fact, Possible) and any(chance is S.Zero or chance is S.One for chance in chances.values()):
            return None
        if isinstance(fact, Independence):
            alone = fact.names.count(name) == 1 and (name in fact.events or ("not", name) in fact.events)
            if not alone or not parents.issubset(fact.each):
                return None
    return Leaf(name, tuple(sorted(parents)), chances)


def _screens(leaf: Leaf, about: Iterable[Constraint], needed: Iterable[str]) -> bool:
    """Whether the leaf's table is whole, and holds whatever the other needed events do."""
    others = set(needed).difference(leaf.parents, [leaf.name])
    stated = (fact for fact in about if isinstance(fact, Independence) and fact.given is True)
    apart = (dict(filter(None, map(_literal, fact.events))) for fact in stated if set(fact.each) == set(leaf.parents))
    return len(leaf.chances) == 2 ** len(leaf.parents) and (not others or any(map(others.issubset, apart)))


def _without(constraint: Constraint, leaf: str) -> Constraint | None:
    if isinstance(constraint, Independence):
        events = tuple(event for event in constraint.events if event not in (leaf, ("not", leaf)))
        return constraint._replace(events=events) if len(events) > 1 else None
    literals = constraint.literals if isinstance(constraint, Possible) else _literals(constraint.given)
    rest = (literals or frozenset()) - {(leaf, False), (leaf, True)}
    return Possible(rest) if rest else None
