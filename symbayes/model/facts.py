"""Given facts about events: whether they can all hold, and what they say of any other probability."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass
from itertools import combinations, islice
from operator import attrgetter

from sympy import Add, Dummy, Expr, S, Symbol

from symbayes import limits
from symbayes.algebra.cases import Undecided
from symbayes.algebra.forms.write import write
from symbayes.algebra.numbers.balls import constant_sign
from symbayes.algebra.polynomials import is_zero
from symbayes.algebra.signs.known import Known
from symbayes.algebra.values import Between
from symbayes.errors import BadInput, CannotDerive
from symbayes.model import events
from symbayes.model.events import Constraint, Formula, Independence, Leaf, Mixture, Probability, connect, formula
from symbayes.model.groups import groups
from symbayes.model.outcomes import Solution, is_false, solve
from symbayes.notation.statement import Fact, Independent
from symbayes.notation.term import Call, Name, Op, Term, call, chain, conjuncts, joined, names, op
from symbayes.wording import Message

MOST_SUGGESTIONS = 16
SECONDS_TO_SUGGEST = 2.0
_mentions = attrgetter("names")


@dataclass(frozen=True)
class Given:
    """P(event | given) = value, which also says that `given` is possible."""

    event: Term
    given: tuple[Term, ...]
    value: Expr
    statement: Fact


class Facts:
    """`solved` holds the symbols that the facts fix, as P(A) = p and P(not A) = 3p do. Answers have them put in."""

    def __init__(self, givens: Sequence[Given], independences: Sequence[Independent], known: Known) -> None:
        self.givens, self.independences = tuple(givens), tuple(independences)
        stated: list[Given | Independent] = [*givens, *independences]
        constraints = [_constraint(statement) for statement in stated]
        self.events = tuple(_names(constraints))
        self.linked = [own for own, _ in groups(constraints, _mentions)]  # the events that facts tie together
        solved = _solve_symbols(constraints, known)
        if solved is None:
            raise _contradiction([stated[at] for at in _clash(constraints, known)])
        self.solved: dict[Symbol, Expr] = solved
        self._knowledge = _Knowledge(_less_checks(_at(constraints, solved))[0])

    def probability(self, event: Term, given: Sequence[Term] = ()) -> Expr | Between:
        """The probability, or its tight bounds."""
        answers = self._knowledge.answers(formula(event), _all(given))
        if not answers:
            raise BadInput("facts.impossible", evidence=joined("and", given))
        question = call("P", event, given=given)
        if len(answers) == 1 and (answer := answers[0]) is not None:
            if isinstance(answer, Expr) and not _is_in_range(answer):  # signs go unchecked among symbols
                raise BadInput("facts.out-of-range", question=question, value=write(answer))
            return answer
        if all(isinstance(answer, Expr) for answer in answers):
            raise CannotDerive("facts.several", question=question, values=[write(answer) for answer in answers])
        missing = self.missing(event, given)
        key = "facts.unsettled" if missing == [question] else "facts.unsettled-without"
        raise CannotDerive(key, question=question, missing=missing)

    def conditionals(self, names: Iterable[str]) -> list[tuple[tuple[str, ...], list[Expr]]]:
        """Factors over (0, 1), parents first, whose product summed over any other events is the joint of these."""
        asked = tuple(dict.fromkeys(names))
        leaves, _, core = self._knowledge.reduced(asked)
        factors = [((*leaf.parents, leaf.name), leaf.entries()) for leaf in reversed(leaves)]
        if not core:
            return factors
        entries = []
        for outcome in events.outcomes(core):
            if (entry := self._knowledge.value(events.conjunction(outcome), True)) is None:
                cell = joined("and", (Name(e) if (e, True) in outcome else op("not", Name(e)) for e in core))
                raise CannotDerive("facts.no-joint", events=[*map(Name, asked)], missing=self.missing(cell))
            entries.append(entry)
        return [(tuple(core), entries), *factors]

    def network(self, names: Iterable[str]) -> dict[str, tuple[str, ...]]:
        """The parents of these events and of their ancestors, parents first, if the facts give each one's table."""
        leaves, _, core = self._knowledge.reduced(tuple(dict.fromkeys(names)))
        if core:
            raise CannotDerive("facts.no-tables", events=[*map(Name, core)])
        return {leaf.name: leaf.parents for leaf in reversed(leaves)}

    def missing(self, event: Term, given: Sequence[Term] = ()) -> list[Term]:
        """A few probabilities that would settle this one: at worst, itself."""

        def value(question: Call, extra: Iterable[Call]) -> Expr | None:
            supposed = [Probability(formula(more.args[0]), _all(more.given), Dummy()) for more in extra]
            knowledge = _Knowledge([*self._knowledge.constraints, *supposed])
            with suppress(BadInput):  # past the limit on events
                return knowledge.value(formula(question.args[0]), _all(question.given))
            return None

        question = call("P", event, given=given)
        if value(question, []) is not None:
            return []
        with suppress(limits.OutOfTime), limits.deadline(SECONDS_TO_SUGGEST):
            offers = [more for more in dict.fromkeys(self._suggestions(event, given)) if more != question]
            offers = list(islice((more for more in offers if value(more, []) is None), MOST_SUGGESTIONS))
            for count in (1, 2, 3):
                for extra in islice(combinations(offers, count), MOST_SUGGESTIONS):
                    if value(question, extra) is not None:
                        return list(extra)
        return [question]

    def _suggestions(self, event: Term, given: Sequence[Term]) -> Iterator[Call]:
        """What a problem usually leaves out: a row of a table, a prior, an intersection."""
        asked = names(event, *given)[:4]
        for fact in self.givens:
            if set(asked) & set(names(fact.event)):
                conditions = conjuncts(*fact.given)
                for at, part in enumerate(conditions):
                    yield call("P", fact.event, given=(*conditions[:at], _opposite(part), *conditions[at + 1 :]))
                yield from (call("P", Name(name)) for name in names(*conditions))
        for count in range(1, len(asked) + 1):
            yield from (call("P", joined("and", map(Name, some))) for some in combinations(asked, count))
        if given:
            yield from (call("P", joined("and", parts)) for parts in (given, (event, *given)))
        elif len(parts := conjuncts(event)) > 1:
            yield call("P", parts[-1], given=parts[:-1])


class _Knowledge:
    """What some constraints, taken to be consistent, say of a probability."""

    def __init__(self, constraints: Sequence[Constraint]) -> None:
        self.constraints = constraints
        self._reduced: dict[frozenset[str], tuple[list[Leaf], list[Solution], list[str]]] = {}

    def reduced(self, asked: Sequence[str]) -> tuple[list[Leaf], list[Solution], list[str]]:
        """The leaves to sum out, the solutions for the core, and the core's events that are asked about."""
        if (key := frozenset(asked)) not in self._reduced:
            leaves, left, needed = events.peel(self.constraints, asked)
            core = [part for own, group in groups(left, _mentions) if own & set(needed) for part in group]
            self._reduced[key] = leaves, solve(_names(core, needed), core) if needed else [], needed
        return self._reduced[key]

    def answers(self, event: Formula, given: Formula) -> list[Expr | Between | None]:
        """The distinct answers of the solutions that allow the evidence. None is for bounds that are not known."""
        leaves, solutions, needed = self.reduced(list(events.mentioned(event, given)))
        if not needed:
            return [] if (value := _by_tables(event, given, leaves)) is None else [value]
        top, bottom = _summed_out(connect("and", [event, given]), leaves), _summed_out(given, leaves)
        answers = []
        for solution in solutions:
            if solution.allows(evidence := solution.form(bottom)):
                answer = solution.probability(solution.form(top), evidence)
                answers.append(None if solution.unused and isinstance(answer, Between) else answer)
        return list(dict.fromkeys(answers))

    def value(self, event: Formula, given: Formula) -> Expr | None:
        answers = self.answers(event, given)
        return answers[0] if len(answers) == 1 and isinstance(answers[0], Expr) else None


def _by_tables(event: Formula, given: Formula, leaves: Sequence[Leaf]) -> Expr | None:
    """The probability where every event is a leaf; None if the evidence is impossible."""
    top, bottom = (Add(*_summed_out(part, leaves).values()) for part in (connect("and", [event, given]), given))
    return top / bottom if bottom != 0 else None


def _summed_out(event: Formula, leaves: Sequence[Leaf]) -> Mixture:
    mixture: Mixture = {} if event is False else {(event, frozenset()): S.One}
    for leaf in leaves:
        mixture = leaf.summed_out(mixture)
    return mixture


def _all(conditions: Iterable[Term]) -> Formula:
    return connect("and", map(formula, conditions))


def _opposite(event: Term) -> Term:
    return event.args[0] if isinstance(event, Op) and event.head == "not" else op("not", event)


def _names(constraints: Sequence[Constraint], more: Sequence[str] = ()) -> list[str]:
    return list(dict.fromkeys([*more, *(name for constraint in constraints for name in constraint.names)]))


def _constraint(stated: Given | Independent) -> Constraint:
    if isinstance(stated, Given):
        return Probability(formula(stated.event), _all(stated.given), stated.value)
    each = tuple(part.name for part in stated.given if isinstance(part, Name))
    rest = _all(part for part in stated.given if not isinstance(part, Name))
    return Independence(tuple(map(formula, stated.events)), each, rest)


def _at(constraints: Sequence[Constraint], values: Mapping[Symbol, Expr]) -> list[Constraint]:
    return [
        part._replace(value=part.value.xreplace(values).expand())
        if isinstance(part, Probability) and values and part.value.has(*values)
        else part
        for part in constraints
    ]


def _less_checks(constraints: Sequence[Constraint]) -> tuple[list[Constraint], list[Expr]]:
    """A fact that the tables already settle only checks them. The other constraints, and what the checks make zero."""
    tables = [part for part in constraints if not isinstance(part, Probability) or part.is_row]
    informative, equations = [], []
    for part in constraints:
        if isinstance(part, Probability) and not part.is_row:
            leaves, _, needed = events.peel(tables, part.names)
            if not needed and (value := _by_tables(part.event, part.given, leaves)) is not None:
                equations.append(value - part.value)
                continue
        informative.append(part)
    return informative, [equation for equation in equations if not is_zero(equation)]


def _solve_symbols(constraints: Sequence[Constraint], known: Known) -> dict[Symbol, Expr] | None:
    """The symbols that the constraints leave one value for; None if the constraints cannot hold."""
    informative, equations = _less_checks(constraints)
    if any(map(is_false, equations)):
        return None
    for _, group in groups(events.peel(informative, [])[1], _mentions):
        if not (solutions := solve(_names(group), group)):
            return None
        equations += solutions[0].equations if len(solutions) == 1 else []
    for candidates in _candidates(equations, known):
        found = []
        for values in candidates:
            narrowed = _at(constraints, values)
            in_range = all(_is_in_range(part.value) for part in narrowed if isinstance(part, Probability))
            if in_range and (more := _solve_symbols(narrowed, known)) is not None:
                found.append(values | more)
        if len(found) < 2:
            return found[0] if found else None
    return {}


def _candidates(equations: Sequence[Expr], known: Known) -> Iterator[list[dict[Symbol, Expr]]]:
    """Symbols with all the numbers that they can be: by each equation alone, and then by all together."""
    for system in [*([equation] for equation in equations), *([equations] if len(equations) > 1 else [])]:
        from symbayes.algebra.solving.roots import solve_system

        unknowns = sorted({symbol for equation in system for symbol in equation.free_symbols}, key=str)
        if 0 < len(unknowns) <= len(system):
            with suppress(CannotDerive, Undecided):
                found = solve_system([equation.as_numer_denom()[0] for equation in system], unknowns, known)
                if all(value.is_number for values in found for value in values):
                    yield [dict(zip(unknowns, values, strict=True)) for values in found]


def _is_in_range(value: Expr) -> bool:
    return bool(value.free_symbols) or constant_sign(value * (1 - value)) != -1


def _clash(constraints: Sequence[Constraint], known: Known) -> list[int]:
    """The positions of constraints that cannot hold together, though any fewer can."""
    kept = list(range(len(constraints)))
    for at in reversed(range(len(constraints))):
        fewer = [other for other in kept if other != at]
        with suppress(BadInput):  # past the limit on events
            kept = fewer if _solve_symbols([constraints[other] for other in fewer], known) is None else kept
    return kept


def _contradiction(clashing: Sequence[Given | Independent]) -> BadInput:
    statements = [part.statement if isinstance(part, Given) else part for part in clashing]
    statements.sort(key=lambda statement: statement.place or (0, 0))
    written = [_written(statement) for statement in statements]
    conditions = [*{joined("and", part.given): None for part in clashing if isinstance(part, Given) and part.given}]
    key = "facts.contradiction-given" if conditions else "facts.contradiction"
    return BadInput(key, statements[-1].place, facts=written, conditions=conditions)


def _written(statement: Fact | Independent) -> Term | Message:
    if isinstance(statement, Fact):
        return chain(statement.probability, "=", statement.value)
    key = "facts.independent-given" if statement.given else "facts.independent"
    return Message(key, events=statement.events, given=statement.given)
