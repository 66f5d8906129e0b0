"""Facts about a few events, as equations in the weights of their 2ⁿ outcomes.

A probability is a linear equation. Independence is not, until the probability of one of its events is settled; where
none is, the values that one can take come from a polynomial, and each gives its own solution.
"""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from copy import copy
from functools import reduce
from typing import NamedTuple, TypeAlias

from sympy import Dummy, Expr, S

from symbayes import limits
from symbayes.algebra.numbers.balls import constant_sign
from symbayes.algebra.programme import Cone, Form
from symbayes.algebra.relation import compare
from symbayes.algebra.signs.known import Known
from symbayes.algebra.values import Between
from symbayes.errors import CannotDerive
from symbayes.model import events
from symbayes.model.events import Constraint, Formula, Independence, Mixture, Possible, Probability

Event: TypeAlias = frozenset[int]  # its outcomes


class Unused(NamedTuple):
    """Events independent given another, which is not yet among the equations."""

    events: tuple[Event, ...]
    given: Event


def solve(names: Sequence[str], constraints: Sequence[Constraint]) -> list[Solution]:
    """Families that together hold every distribution that satisfies the constraints; no family if they clash."""
    limits.within("events", len(names))
    start = Solution(names)
    return list(start.completed()) if start.impose(constraints) else []


def is_false(equation: Expr) -> bool:
    """Whether this, which should be zero, is a number proved not to be."""
    return not equation.free_symbols and bool(constant_sign(equation))


class Solution:
    def __init__(self, names: Sequence[str]) -> None:
        self.everything = frozenset(range(2 ** len(names)))
        self.named = {name: frozenset(o for o in self.everything if o >> bit & 1) for bit, name in enumerate(names)}
        self.cone = Cone()
        self.positive = {self.everything: None}  # events that must be possible
        self.spoken_of: list[Event] = []
        self.unused: list[Unused] = []
        self.equations: list[Expr] = []  # what the facts ask of their own symbols: each is zero

    def event(self, formula: Formula) -> Event:
        if isinstance(formula, tuple):
            parts = map(self.event, formula[1:])
            if formula[0] == "not":
                return self.everything - next(parts)
            return reduce(frozenset.intersection if formula[0] == "and" else frozenset.union, parts)
        return self.named[formula] if isinstance(formula, str) else self.everything if formula else frozenset()

    def form(self, mixture: Mixture) -> Form:
        form: dict[int, Expr] = {}
        for (formula, literals), weight in mixture.items():
            for outcome in self.event(("and", formula, events.conjunction(literals))):
                form[outcome] = form.get(outcome, S.Zero) + weight
        return form

    def impose(self, constraints: Sequence[Constraint]) -> bool:
        """Take in the constraints, and say whether the linear ones can hold."""
        facts = []
        for constraint in constraints:
            match constraint:
                case Probability(event, given, value):
                    facts.append((self.event(("and", event, given)), self.event(given), value))
                    self.positive[self.event(given)] = None
                    self.spoken_of += facts[-1][:2]
                case Possible(literals):
                    self.positive[self.event(events.conjunction(literals))] = None
                case Independence(members, each, given):
                    cells = _cells([self.named[name] for name in each], self.event(given))
                    self.unused += [Unused(tuple(map(self.event, members)), cell) for cell in cells]
        # Numbers go first: signs can be checked only until a symbol comes in.
        for symbolic in (False, True):
            batch = [fact for fact in facts if bool(fact[2].free_symbols) == symbolic]
            for fact in batch:
                self._require(*fact)
            if (batch or not symbolic) and not self._is_feasible():
                return False
        return True

    def completed(self) -> Iterator[Solution]:
        """The solutions once independence is used, as far as it can be."""
        while settled := next(self._settled(), None):
            self._use(*settled)
            if not self._is_feasible():
                return
        for statement in self.unused:
            for event in statement.events:
                if (values := self._candidates(event, statement.given)) is not None:
                    for value in values:
                        yield from self._branch(statement, event, value)
                    return
        yield self

    def probability(self, top: Form, bottom: Form) -> Expr | Between | None:
        """top/bottom, or its bounds by the linear equations alone; None if symbols stand in the way."""
        cone = self.cone if all(value.is_Rational for value in (*top.values(), *bottom.values())) else self.cone.copy()
        if (value := cone.ratio(top, bottom)) is not None:
            return value
        bounds = cone.bounds(top, bottom)
        return bounds and (bounds[0] if bounds[0] == bounds[1] else Between(*bounds))

    def allows(self, form: Form) -> bool:
        return self.cone.allows(_sum(frozenset(outcome for outcome in form if form[outcome] != 0)))

    def _require(self, part: Event, whole: Event, value: Expr) -> None:
        """P(part) = value · P(whole), where the part is within the whole."""
        if value in (0, 1):
            forms = [{outcome: S.One} for outcome in (whole - part if value else part)]
        else:
            forms = [dict.fromkeys(whole, -value) | dict.fromkeys(part, 1 - value)]
        for form in forms:
            symbolic = value.free_symbols or not self.cone.is_constant
            ratios = (self.cone.ratio(form, _sum(event)) for event in self.positive if symbolic)
            if (ratio := next((ratio for ratio in ratios if ratio is not None), None)) is None:
                self.cone.require(form)
            elif ratio != 0:
                self.equations.append(ratio)

    def _is_feasible(self) -> bool:
        # The solutions are convex, so events that are each possible are possible together.
        return not any(map(is_false, self.equations)) and all(self.cone.allows(_sum(event)) for event in self.positive)

    def _chance(self, event: Event, given: Event) -> Expr | Between | None:
        return self.probability(_sum(event & given), _sum(given))

    def _settled(self) -> Iterator[tuple[Unused, Event, Expr]]:
        """Events of an unused independence whose probability is known, the cheapest to find first."""
        self.unused = [statement for statement in self.unused if self.cone.allows(_sum(statement.given))]
        members = [(statement, event) for statement in self.unused for event in statement.events]
        for statement, event in members:
            if (ratio := self.cone.ratio(_sum(event & statement.given), _sum(statement.given))) is not None:
                yield statement, event, ratio
        for statement, event in members:
            for given in self._irrelevant(statement, event):
                value = self._chance(event, given)
                if isinstance(value, Expr) and (given == statement.given or self._is_positive(given)):
                    yield statement, event, value

    def _irrelevant(self, statement: Unused, event: Event) -> Iterator[Event]:
        """Conditions that, by this independence, do not change the event's probability."""
        others = _others(statement, event)
        cells = _cells(others, statement.given)
        sides = [side for other in (*others, *self.spoken_of) for side in (other, self.everything - other)]
        for given in dict.fromkeys(side & statement.given for side in (self.everything, *sides)):
            if all(cell <= given or cell.isdisjoint(given) for cell in cells) and self.cone.allows(_sum(given)):
                yield given

    def _is_positive(self, event: Event) -> bool:
        if any(possible <= event for possible in self.positive):
            return True
        chance = self._chance(event, self.everything)
        return (chance.low if isinstance(chance, Between) else chance) not in (None, 0)

    def _use(self, statement: Unused, event: Event, value: Expr) -> None:
        others = _others(statement, event)
        for cell in _cells(others, statement.given):
            self._require(event & cell, cell, value)
        self.unused.remove(statement)
        if len(others) > 1:
            self.unused.append(Unused(others, statement.given))

    def _candidates(self, event: Event, given: Event) -> list[Expr] | None:
        """The values that P(event | given) can take under all the unused independence, if they are few."""
        from symbayes.algebra.solving.roots import roots

        unknown = Dummy(real=True)
        products = (
            [_sum(part) for part in (member & cell, condition, member & condition, cell)]
            for members, condition in self.unused
            for at, member in enumerate(members[1:], 1)
            for cell in _cells(members[:at], condition)
        )
        polynomial = self.cone.eliminant(_sum(event & given), _sum(given), products, _sum(self.everything), unknown)
        if polynomial is None or polynomial.is_number:
            return None if polynomial is None else []
        try:
            values = roots(polynomial, unknown, Known().given(compare(unknown, ">=", 0), compare(unknown, "<=", 1)))
        except CannotDerive:
            return None
        return values if all(value.is_algebraic for value in values) else None

    def _branch(self, statement: Unused, event: Event, value: Expr) -> Iterator[Solution]:
        branch = copy(self)
        branch.cone, branch.unused, branch.equations = self.cone.copy(), list(self.unused), list(self.equations)
        branch._use(statement, event, value)
        if branch._is_feasible():
            yield from branch.completed()


def _sum(event: Event) -> Form:
    return dict.fromkeys(event, S.One)


def _others(statement: Unused, event: Event) -> tuple[Event, ...]:
    at = statement.events.index(event)
    return statement.events[:at] + statement.events[at + 1 :]


def _cells(cuts: Sequence[Event], whole: Event) -> list[Event]:
    """The pieces that these events cut the whole into."""
    cells = [whole]
    for cut in cuts:
        cells = [part for cell in cells for part in (cell & cut, cell - cut) if part]
    return cells
