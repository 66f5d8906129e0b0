"""One probability to be found, and how a rule turns a formula in simpler ones into an answer with its steps."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, field, replace
from fractions import Fraction
from functools import cached_property

from sympy import Expr

from symbayes.algebra.relation import compare
from symbayes.derivation import Line, Step
from symbayes.derive.asked import probability_of
from symbayes.derive.context import Answer, Context
from symbayes.derive.discrete.structure import Dependence, Structure
from symbayes.errors import CannotDerive
from symbayes.model.scope import ModelScope
from symbayes.notation.term import Call, Number, Term, conjuncts, equation, op, walk
from symbayes.wording import Message

Rule = Callable[["Query"], Answer | None]
DECIMALS = 8  # a problem written in decimals is worked in decimals, while they end this soon


@dataclass
class Study:
    """What the sub-questions of one question share."""

    context: Context
    asked: dict[Call, Rule | None] = field(default_factory=dict)  # each with the rule chosen for it, if one was
    open: set[Call] = field(default_factory=set)  # those being worked on, which no rule may ask again
    told: set[Call] = field(default_factory=set)  # those whose working is already among the steps

    @cached_property
    def graph(self) -> Structure:
        return Structure(self.context.scope)


@dataclass
class Query:
    """P(event | given). Only the outermost query need check that its evidence is possible."""

    study: Study
    event: tuple[Term, ...]
    given: tuple[Term, ...]

    @property
    def context(self) -> Context:
        return self.study.context

    @property
    def graph(self) -> Structure:
        return self.study.graph

    @property
    def term(self) -> Call:
        return probability_of(*self.event, given=self.given)

    @cached_property
    def dependence(self) -> Dependence:
        return Dependence(self.graph, self.event, self.given)

    @cached_property
    def scope(self) -> ModelScope:
        """Where the variables that the evidence states have their values."""
        return self.graph.scope.knowing(self.context.known).binding(self.dependence.stated)

    def about(self, *event: Term, given: Sequence[Term] | None = None) -> Call:
        """A sub-question, on this evidence unless other is named, less whatever of it is irrelevant."""
        event, given = conjuncts(*event), self.given if given is None else given
        return probability_of(*event, given=given and Dependence(self.graph, event, given).relevant(event))

    def ask(self, question: Call, rule: Rule | None = None) -> Answer:
        self.study.asked[question] = rule
        answer = self.context.ask(question)
        if not isinstance(answer.value, Expr):
            raise CannotDerive("derive.no-rule", question=question)
        return answer

    def is_zero(self, value: Expr) -> bool:
        return value == 0 if value.is_Rational else bool(self.context.known.holds(compare(value, "=", 0)))

    def by(self, reason: Message, formula: Term, is_told: bool = False) -> Answer:
        """The formula, unless an earlier step has told it; the formula with the numbers in; and the value."""
        parts = {part: self.ask(part) for part in dict.fromkeys(_probabilities(formula))}
        scope = replace(self.context.scope, ask=lambda part: parts[part].value)
        value = self.context.tidy(scope.number(formula))
        answer = self.like(value, [answer.term for answer in parts.values()] or [formula])

        def filled(term: Term) -> Term:
            return self.context.written(parts[term]) if term in parts else term.map(filled)

        def line() -> list[Line]:
            forms = [formula, filled(formula)][is_told:]
            return [equation(self.term, *map(folded, forms), self.context.written(answer))]

        return replace(answer, steps=[*self.working(parts), Step(reason, line)])

    def like(self, value: Expr, terms: Iterable[Term | None]) -> Answer:
        """A value, written as a decimal if what it came from was."""
        if value.is_Rational and value >= 0 and value.q > 1 and 10**DECIMALS % value.q == 0:
            parts = (part for term in terms if term for part in walk(term))
            if any(isinstance(part, Number) and part.value.denominator > 1 for part in parts):
                return Answer(value, term=Number(Fraction(int(value.p), int(value.q))))
        return Answer(value)

    def working(self, questions: Iterable[Call], fold: bool = True) -> list[Step]:
        """The steps behind sub-questions. Long working is folded, and steps with one reason become one step."""
        levels: dict[int, list[list[Step]]] = {}
        for question in questions:
            if question in self.study.told:
                continue
            self.study.told.add(question)
            steps = [step for step in self.context.ask(question).steps if step.rule != "given"]
            steps = [self.context.step(question)] if fold and len(steps) > 3 else steps
            for level, step in enumerate(reversed(steps)):
                alike = next((some for some in levels.setdefault(level, []) if _alike(some[0], step)), None)
                alike.append(step) if alike else levels[level].append([step])
        return [_merged(steps) for level in sorted(levels, reverse=True) for steps in levels[level]]


def folded(term: Term, most: int = 8) -> Term:
    """A long sum or product with its middle left out."""
    if getattr(term, "head", "") in ("+", "*", "list", "set") and len(parts := term.children) > most:
        term = replace(term, args=(*parts[:3], op("..."), parts[-1]))  # type: ignore[call-arg]
    return term.map(lambda part: folded(part, most))


def _probabilities(term: Term) -> list[Call]:
    if isinstance(term, Call) and term.name == "P":
        return [term]
    return [part for child in term.children for part in _probabilities(child)]


def _alike(one: Step, other: Step) -> bool:
    same = one.reason.key == other.reason.key and one.reason.values == other.reason.values
    return same and not one.steps and not other.steps


def _merged(steps: Sequence[Step]) -> Step:
    return Step(steps[0].reason, lambda: [line for step in steps for line in step.math], steps[0].steps)
