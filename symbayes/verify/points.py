"""Values for a problem's symbols at which an answer can be tested. Data are drawn from the model itself."""

from collections.abc import Collection, Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import replace
from itertools import pairwise
from random import Random

import numpy as np

from symbayes import limits
from symbayes.notation.term import Call, Chain, Name, Op, Term, conjuncts, minus, names, op, walk
from symbayes.verify.evidence import constant
from symbayes.verify.families import VECTORS
from symbayes.verify.numbers import Number, floats, mp
from symbayes.verify.problem import free_names, targets
from symbayes.verify.questions import is_event
from symbayes.verify.reductions import REDUCTIONS
from symbayes.verify.scope import Scope, Undrawn
from symbayes.verify.trial import CannotTell, Method, Trial
from symbayes.verify.unknowns import is_whole, is_whole_symbol, requirements
from symbayes.verify.values import Value, elementwise, flattened, is_number, items, take, whole
from symbayes.verify.worlds import Worlds

ATTEMPTS = 12
REDRAWS = 150
POSITION = "i"  # an answer writes Σ i xᵢ as sum(i*x)


class Points:
    def __init__(self, question: Term, claim: Term, conditions: Sequence[Term], scope: Scope) -> None:
        self.scope, self.problem = scope, scope.problem
        self.claim, self.conditions = claim, conditions
        reach = self.problem.reach(op("list", question, claim, *conditions))
        self.asked = list(
            walk(op("list", question, *(self.problem.lets[name] for name in sorted(reach & self.problem.lets.keys()))))
        )
        self.lengths = self._lengths()
        self.required = self._linked([*requirements(self.problem), *conditions], set(reach))
        self.required += [condition for condition in conditions if condition not in self.required]
        mentioned = self.problem.reach(op("list", question, claim, *self.required))
        mentioned |= self.problem.reach(op("list", *(self.lengths[name] for name in mentioned & self.lengths.keys())))
        self.symbols = sorted(name for name in mentioned if self._is_free(name))
        self.data = self._data()
        self.random = self._random()

    def lists(self) -> set[str]:
        """The symbols that are lists."""
        observed = (
            str(value)
            for quantity, value in self._equations()
            if any(
                clause.loop or (clause.law.children and getattr(clause.law, "name", "") in VECTORS)
                for name in self.problem.reach(quantity)
                for clause in self.problem.clauses.get(name, ())
            )
            and not (
                isinstance(quantity, Call)
                or (getattr(quantity, "head", "") == "index" and getattr(quantity.children[1], "head", "") != "..")
            )
        )
        return {*self.lengths, *observed}

    def _is_free(self, name: str) -> bool:
        stem = name.removesuffix("bar")
        is_mean = stem != name and (stem in self.lengths or self.problem.defines(stem) or self._is_observed(stem))
        return self.problem.is_symbol(name) and name not in self.scope.values and not is_mean

    def _is_observed(self, name: str) -> bool:
        return any(isinstance(part, Chain) and Name(name) in part.terms for part in self.asked)

    def _linked(self, terms: list[Term], names_so_far: set[str]) -> list[Term]:
        """The requirements that bear on these names, or on those that they bring in."""
        found: list[Term] = []
        while linked := [term for term in terms if term not in found and self._symbols_of(term) & names_so_far]:
            found += linked
            names_so_far |= {name for term in linked for name in self._symbols_of(term)}
        return list(dict.fromkeys(found))

    def _symbols_of(self, term: Term) -> set[str]:
        return set(filter(self.problem.is_symbol, self.problem.reach(term)))

    def _lengths(self) -> dict[str, Term]:
        """The symbols that are lists, each with its length: that of the loop that reads it, or else n."""
        found: dict[str, Term] = {}
        loops = [
            (op("list", c.law, *filter(None, [c.case])), *c.loop)
            for cs in self.problem.clauses.values()
            for c in cs
            if c.loop
        ]
        loops += [
            (part.children[0], str(part.children[1]), part.children[2])
            for part in self.problem.parts
            if getattr(part, "head", "") == "for"
        ]
        for body, index, span in loops:
            for part in walk(body):
                match part, span:
                    case Op("index", (Name(name), position)), Op("..", (_, high)) if index in names(position):
                        found.setdefault(name, high)
        for part in self.problem.parts:
            match part:
                case Op("index", (Name(name), _)) | Name(name, element=True):
                    found.setdefault(name, Name("n"))
                case Call(name, (argument,)) if name in REDUCTIONS and len(free := self._symbols_in(argument)) == 1:
                    found.setdefault(free.pop(), Name("n"))
        return {name: length for name, length in found.items() if self.problem.is_symbol(name)}

    def _symbols_in(self, argument: Term) -> set[str]:
        """The symbols in a reduction's argument, unless something else there is the list."""
        has_list = any(isinstance(part, Op) and part.head in ("list", "for", "..", "set") for part in walk(argument))
        free = {name.removesuffix("bar") for name in free_names(argument)} - {"e", "pi"}
        return set() if has_list or not all(map(self.problem.is_symbol, free)) else free

    def _equations(self) -> Iterator[tuple[Term, Term]]:
        """Each `quantity = value` that a question has for its evidence or its event."""
        for question in (part for part in self.asked if isinstance(part, Call)):
            events = question.args if question.name in ("P", "density", "odds") else ()
            for condition in conjuncts(*question.given, *events):
                match self.problem.expanded(condition):
                    case Chain((left, right), ("=",)):
                        sides = sorted((left, right), key=self._is_random)
                        if self._is_random(sides[1]) and not self._is_random(sides[0]):
                            yield sides[1], sides[0]

    def _is_random(self, term: Term) -> bool:
        return any(map(self.problem.is_random, names(term)))

    def _data(self) -> dict[Term, Term]:
        """Each value that holds symbols, and the quantity that it is the value of."""
        found: dict[Term, Term] = {}
        for quantity, value in self._equations():
            is_list = isinstance(value, Op) and value.head == "list" and isinstance(quantity, Name)
            for at, part in enumerate(value.children if is_list else [value], 1):
                if self._symbols_of(part) & set(self.symbols):
                    found.setdefault(part, op("index", quantity, Name(str(at), quoted=True)) if is_list else quantity)
        return found

    def _random(self) -> list[Term]:
        """The random names that the answer is a function of."""
        found = list(free_names(op("list", self.claim, *self.conditions)))
        for part in self.asked:
            match part:
                case Call("likelihood" | "loglikelihood" | "Fisher", parameters):
                    found += names(*parameters)
            if isinstance(part, Call) and part.name not in ("risk", "threshold", "Fisher", "independent"):
                quantities = [term for term in conjuncts(*part.given) if not is_event(term, self.problem)]
                found += names(*quantities)
        return [
            Name(name) for name in sorted(set(found)) if self.problem.is_random(name) and name not in self.scope.values
        ]

    def __iter__(self) -> Iterator[Mapping[str, Value]]:
        if not self.symbols and not self.random:
            yield {}
            return
        for attempt in range(ATTEMPTS):
            with suppress(CannotTell):
                yield self._point(Random(attempt), attempt)

    def _point(self, random: Random, attempt: int) -> Mapping[str, Value]:
        drawn = {name: self._fresh(name, random, is_first=attempt == 0) for name in self.symbols}
        settled = self._implied_lengths()
        simulated = {str(value) for value in self.data if isinstance(value, Name) and self._can_simulate(value)}
        early = [term for term in self.required if not self.problem.reach(term) & {*simulated, *map(str, self.random)}]
        values = self._satisfying(drawn | settled, early, settled.keys(), random)
        if not self.data and not self.random:
            return values
        for world in self._worlds(values, random):
            wholes = [
                is_whole(value) for value in self.data if _is_integral(world[value]) and str(value) not in simulated
            ]
            observed = {str(term): world[term] for term in world if str(term) in simulated or term in self.random}
            with suppress(CannotTell):
                fixed = self._fixed(observed, settled)
                return self._satisfying(values | observed, [*self.required, *wholes], fixed, random, redraws=10)
        raise CannotTell

    def _fixed(self, observed: Mapping[str, Value], settled: Mapping[str, Value]) -> set[str]:
        """What may not be drawn again once data have been."""
        sources = [*(quantity for value, quantity in self.data.items() if str(value) in observed), *self.random]
        return {*observed, *settled, *self.problem.reach(op("list", *sources))}

    def _can_simulate(self, value: Name) -> bool:
        return value.name in self.symbols and value.name not in self.problem.reach(self.data[value])

    def _implied_lengths(self) -> dict[str, Value]:
        """`X = [2, 5, 3]` says that n is 3."""
        found = {}
        for quantity, value in self._equations():
            for clause in self.problem.clauses.get(str(quantity), ()):
                match clause.loop, targets(clause):
                    case (_, Op("..", (_, Name(length)))), _ if length in self.symbols:
                        with suppress(CannotTell):
                            listed = (
                                value.children if getattr(value, "head", "") == "list" else constant(value, self.scope)
                            )
                            found[length] = mp.mpf(len(items(list(listed) if isinstance(listed, tuple) else listed)))
        return found

    def _fresh(self, name: str, random: Random, is_first: bool = False) -> Value:
        if is_whole_symbol(name, self.problem) or any(name in names(length) for length in self.lengths.values()):
            return mp.mpf(random.choice([2, 3, 3, 4, 4, 5] if is_first else [1, 2, 3, 3, 4, 5, 6, 7]))
        low, high = random.choice(
            [(10, 90), (110, 400)] if is_first else [(5, 95), (5, 95), (105, 500), (105, 500), (-300, -10)]
        )
        step = 100 if not is_first and high > 100 and random.random() < 0.3 else 1
        numbers = [mp.mpf(max(low, random.randint(low, high) // step * step)) / 100 for _ in range(200)]
        return numbers if name in self.lengths else numbers[0]

    def _cut(self, values: Mapping[str, Value]) -> Scope:
        """The scope at these values, with each list that was drawn cut to its length."""
        scope = self.scope.binding(values)
        cut = {}
        for name in self.lengths.keys() & values.keys():
            if isinstance(values[name], list) and len(values[name]) == 200:
                length = whole(scope.number(self.lengths[name]))
                cut[name] = values[name][:length] if name != POSITION else [mp.mpf(k + 1) for k in range(length)]
        return scope.binding(cut)

    def _satisfying(
        self,
        values: dict[str, Value],
        required: list[Term],
        fixed: Collection[str],
        random: Random,
        redraws: int = REDRAWS,
    ) -> dict[str, Value]:
        """Draw again one symbol of a requirement that fails, until none does."""
        for _ in range(redraws):
            limits.tick()
            scope = self._cut(values)
            failed = next((term for term in required if not self._holds(term, scope)), None)
            if failed is None:
                return {name: scope.values[name] for name in values}
            movable = sorted(self._symbols_of(failed) & values.keys() - set(fixed))
            if not movable:
                break
            name = random.choice(movable)
            values = values | {name: self._mended(name, failed, scope, random)}
        raise CannotTell

    def _holds(self, term: Term, scope: Scope) -> bool:
        """A requirement that cannot be worked out is about another question's names, unless it is the answer's own."""
        try:
            return bool(scope.truth(term) == 1)
        except (CannotTell, Undrawn):
            return term not in self.conditions and term not in conjuncts(*self.problem.assumptions)

    def _mended(self, name: str, failed: Term, scope: Scope, random: Random) -> Value:
        """A value that has a fair chance to meet the requirement."""
        fresh = self._fresh(name, random)
        if isinstance(fresh, list):
            return fresh
        with suppress(CannotTell):
            match failed:
                case Op("in", (Name(own), Op("set") as members)) if own == name:
                    return random.choice(items(scope.value(members)))
                case Op("in", (_, Op(".."))) if random.random() < 0.5:
                    return mp.mpf(random.randint(0, 12)) / random.choice([1, 1, 1, 2, 4])
                case Chain(sides, links) if "=" in links or random.random() < 0.6:
                    edge = _crossing(minus(*random.choice(list(pairwise(sides)))), name, scope)
                    if "=" in links or not mp.isfinite(edge):
                        return edge if mp.isfinite(edge) else fresh
                    if is_whole_symbol(name, self.problem):
                        return mp.nint(edge) + random.randint(-3, 3)
                    return _rounded(edge + random.choice([-1, 1]) * random.choice([1, 0.1, 0.02]) * abs(fresh))
        return fresh

    def _worlds(self, values: Mapping[str, Value], random: Random) -> Iterator[dict[Term, Value]]:
        """Some draws from the model: of each datum, and of each random name."""
        terms = {**self.data, **{name: name for name in self.random}}
        scope = replace(self.scope.binding(values), trial=Trial(random.randrange(200, 10**6), points=16))
        worlds = Worlds(scope, Method.SIMULATION, {}, {})
        drawn = worlds.value(op("list", *terms.values()))
        sizes = np.max([np.abs(floats(number)) * np.ones(worlds.size) for number in flattened(drawn)], axis=0)
        weights = np.nan_to_num(worlds.weights() * np.where((sizes < 1e3) | (sizes > 1e8), 1, 1e-9))
        if worlds.has_no_law.any() or not weights.any():
            raise CannotTell
        for row in random.choices(range(worlds.size), list(weights), k=20):
            at_row = (elementwise(_rounded, take(value, np.array([row]))) for value in drawn)
            yield dict(zip(terms, at_row, strict=True))


def _crossing(gap: Term, name: str, scope: Scope) -> Number:
    """Where the gap would be 0 if it were a line in this symbol."""
    start = scope.values[name]
    here, there = (flattened(scope.binding({name: start + step}).value(gap))[0] for step in (0, 1))
    return start - here / (there - here) if there != here else mp.nan


def _rounded(number: Number) -> Number:
    """To four digits, which read well. Whole numbers, labels and simple fractions stay as they are."""
    value = float(np.ravel(floats(number))[0])
    is_exact = abs(value) > 1e8 or abs(value * 5040 - round(value * 5040)) < 1e-9
    return mp.mpf(value) if is_exact else mp.mpf(f"{value:.4g}")


def _is_integral(value: Value) -> bool:
    return is_number(value) and value == mp.nint(value)
