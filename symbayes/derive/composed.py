"""A question that is an expression in others: answer those, and put their values in."""

from __future__ import annotations

from dataclasses import dataclass, field, replace

from sympy import Expr, Symbol

from symbayes.algebra.cases import Undecided, narrow, unsettled
from symbayes.algebra.forms.write import write
from symbayes.algebra.functions import is_undefined
from symbayes.algebra.operators import defined
from symbayes.algebra.relation import Relation, compare, whole, whole_value
from symbayes.algebra.signs.known import Known
from symbayes.algebra.values import Value, Vector, symbol
from symbayes.derivation import Step
from symbayes.derive.context import Answer, Context
from symbayes.errors import CannotDerive
from symbayes.model.scope import ModelScope
from symbayes.model.vocabulary import QUESTIONS
from symbayes.notation.term import Call, Name, Op, Term, equation, walk
from symbayes.wording import Message

LARGE = 10**6


def composed(question: Term, context: Context) -> Answer:
    model = context.model
    if isinstance(question, Name) and question.name in model.asking:
        return context.ask(model.lets[question.name])
    scope = _Asking(context.known, {}, model=model, context=context)
    value = context.tidy(scope.value(question))

    def filled(term: Term) -> Term:
        if isinstance(term, Name) and term.name in model.asking:
            return filled(model.lets[term.name])
        return context.written(found[0]) if len(found := scope.parts.get(term, [])) == 1 else term.map(filled)

    steps = [context.step(part, found[0]) for part, found in scope.parts.items() if len(found) == 1]
    reason = Message("derive.substitute" if steps else "derive.evaluate")
    return Answer(value, [*steps, Step(reason, lambda: [equation(question, filled(question), context.show(value))])])


@dataclass(kw_only=True)
class _Asking(ModelScope):
    """A question may mention the variable of a sum, an integral or a limit, and is then asked in each of its cases."""

    context: Context
    parts: dict[Term, list[Answer]] = field(default_factory=dict)
    moving: frozenset[Symbol] = frozenset()

    def answer(self, question: Term) -> Value:
        inner = self.context.knowing(self.known) if self.moving else self.context
        inner.conditions = [] if self.moving else inner.conditions
        answer = inner.ask(question)
        if self.moving:
            self._adopt(inner)
        found = self.parts.setdefault(question, [])
        found += [] if any(other.value == answer.value for other in found) else [answer]
        has_element = isinstance(answer.value, Expr) and any("[" in part.name for part in answer.value.free_symbols)
        return self.value(write(answer.value)) if self.moving and has_element else answer.value

    def index(self, collection: Value, index: Value, term: Term) -> Value:
        """x[j] is one symbol, which would hide a moving j."""
        is_moving = isinstance(index, Expr) and index != self.position and bool(index.free_symbols & self.moving)
        if isinstance(collection, Vector) and is_moving:
            raise CannotDerive("values.symbolic-list", term=term)
        return super().index(collection, index, term)

    def _adopt(self, inner: Context) -> None:
        """What the question took for granted of a moving variable has to be shown."""
        taken = [
            *inner.known.relations[len(self.known.relations) :],
            *map(whole, inner.known.integers - self.known.integers),
        ]
        if doubts := unsettled(tuple(r for r in taken if r.expr.has(*self.moving)), self.known):
            raise Undecided(doubts[0])
        self.context.conditions += [relation for relation in inner.conditions if not relation.expr.has(*self.moving)]

    def _asks(self, body: Term) -> bool:
        calls = (part.name for part in walk(body) if isinstance(part, Call))
        return any(name in QUESTIONS for name in calls) or any(Name(name) in walk(body) for name in self.model.asking)

    def local(self, name: str, body: Term) -> tuple[Symbol, _Asking]:
        if not self._asks(body):
            return super().local(name, body)
        model = self.model
        while name in model.symbols or model.defines(name) or symbol(name) in self.moving:
            name += "_"
        return symbol(name), replace(self, moving=self.moving | {symbol(name)})

    def call(self, term: Call) -> Value:
        match term:
            case Call("limit", (body, Op("->", (name, to)))) if self._asks(body) and (t := self.number(name)).is_Symbol:
                return self._limit(term, body, t, self.number(to))
        return super().call(term)

    def _limit(self, term: Term, body: Term, t: Symbol, to: Expr) -> Expr:
        """The limit of the formula for the case that holds in the end."""
        from symbayes.algebra.calculus.heuristics import limit

        def in_the_end(relation: Relation) -> bool:
            nearby = known.given(compare(t, ">", LARGE)) if to.is_infinite and to > 0 else known
            if (holds := nearby.holds(relation)) is not None:
                return holds
            end = limit(relation.expr, t, to, known)
            if end == 0 or is_undefined(end):
                raise CannotDerive("derive.no-rule", question=term)
            if not end.is_number:
                self.context.require(compare(end, "!=", 0), CannotDerive("derive.no-rule", question=term))
            return relation.op == "!=" or (relation.op != "=" and self.context.known.decide(compare(end, ">", 0)))

        known: Known = self.known
        scope = replace(self, moving=self.moving | {t})
        while True:
            try:
                return defined(limit(scope.knowing(known).number(body), t, to, known), term)
            except Undecided as undecided:
                relation = undecided.relation
                if not relation.expr.has(t):
                    raise
                known = narrow(
                    known, [relation if whole_value(relation) is not None or in_the_end(relation) else ~relation]
                )
