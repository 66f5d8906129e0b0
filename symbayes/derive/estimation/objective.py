"""What is maximised, and the places where it may be greatest."""

from __future__ import annotations

from collections.abc import Collection, Iterable, Mapping
from dataclasses import dataclass, field, replace
from typing import Literal

from sympy import Add, Expr, S, Symbol

from symbayes.algebra.calculus.heuristics import limit
from symbayes.algebra.forms.products import expand_log, merge_bases, positive_powers
from symbayes.algebra.forms.tidy import tidy
from symbayes.algebra.signs.known import Known
from symbayes.algebra.values import Interval, Statistic, Value
from symbayes.derive.context import Context
from symbayes.notation.term import Call, Name, Op, Term, call, joined, op
from symbayes.wording import Message

Kind = Literal["likelihood", "density", "function"]
MOST_SHOWN = 8  # terms of a sum, or rows of a table


@dataclass(frozen=True)
class Objective:
    """`weight` is the function, which the steps call `name`. The `terms` add up to it, or to its log less a constant."""

    name: Term
    kind: Kind
    sense: int  # 1 for a maximum, -1 for a minimum
    weight: Expr = S.One
    terms: tuple[Expr, ...] = ()
    is_log: bool = False
    place: Mapping[Symbol, Value] = field(default_factory=dict)  # the variables already settled

    def of(self, weight: Expr) -> Objective:
        return replace(self, weight=weight, terms=Add.make_args(weight))

    def logged(self, variables: Collection[Symbol], known: Known) -> Objective:
        """One term for each factor. Exponentials stay apart, the data's first, as a textbook has them."""
        found, rest = positive_powers(self.weight, known)
        plain = merge_bases(
            [(base, power) for base, power in found if base is not S.Exp1 and (base**power).has(*variables)]
        )
        logs = [power * expand_log(base, known) for base, power in sorted(plain, key=lambda part: part[0].is_Add)]
        exponents = sorted((power for base, power in found if base is S.Exp1), key=lambda e: not e.has(Statistic))
        terms = (*logs, expand_log(rest, known) if rest.has(*variables) else S.Zero, *exponents)
        return replace(self, terms=tuple(term for term in terms if term.has(*variables)), is_log=True)

    def at(self, t: Symbol, value: Value) -> Objective:
        """With one more variable settled. The others' values may have been in terms of it."""
        there = {t: representative(value)} if isinstance(value, Expr | Interval) else {}
        place = {name: own.xreplace(there) if isinstance(own, Expr) else own for name, own in self.place.items()}
        return replace(self, place={**place, t: value})

    def profile(self, t: Symbol, value: Value) -> Objective:
        terms = tuple(term.xreplace({t: representative(value)}) for term in self.terms)
        return replace(self.at(t, value), terms=terms)

    @property
    def title(self) -> Term:
        """How the sum of the terms is written."""
        if self.kind == "likelihood" and self.is_log and isinstance(self.name, Call):
            return replace(self.name, name="loglikelihood")
        return call("log", self.name) if self.is_log else self.name

    @property
    def extreme(self) -> Message:
        return Message("estimation.maximum" if self.sense > 0 else "estimation.minimum")

    def settled_weight(self) -> Expr:
        numbers = {t: representative(value) for t, value in self.place.items() if not isinstance(value, str)}
        return self.weight.xreplace(numbers)


@dataclass(frozen=True)
class Peak:
    """A local best in t, on a span. At an end of that, `side` points inward."""

    objective: Objective
    t: Symbol
    value: Value  # an interval, if all of it is as good
    span: Interval | None = None
    side: int = 0
    is_edge: bool = False  # at an end where the slope has a pole, or flat

    @property
    def place(self) -> Mapping[Symbol, Value]:
        return self.objective.at(self.t, self.value).place

    @property
    def is_inside(self) -> bool:
        return not (self.span and self.side) or (self.span.low_closed if self.side > 0 else self.span.high_closed)

    def height(self, known: Known) -> Expr:
        if self.side:
            return tidy(limit(self.objective.settled_weight(), self.t, self.value, known, self.side), known)
        return tidy(self.objective.at(self.t, self.value).settled_weight(), known)

    def is_attained(self, known: Known) -> bool:
        """A density's pole counts as its mode."""
        if self.is_inside:
            return True
        return (
            self.objective.kind == "density" and self.value.is_finite is not False and self.height(known) is S.Infinity
        )


def representative(value: Value) -> Value:
    """A member of an interval; any other value as it is."""
    if not isinstance(value, Interval):
        return value
    if value.low.is_infinite or value.high.is_infinite:
        return value.low + 1 if not value.low.is_infinite else S.Zero if value.high.is_infinite else value.high - 1
    return (value.low + value.high) / 2


def written_sum(terms: Iterable[Expr], context: Context, constant: bool = False) -> Term:
    """The terms in their order, each as a textbook writes it."""
    kept = [term for term in terms if term != 0]
    few = kept if len(kept) <= MOST_SHOWN else [*kept[:3], None, kept[-1]]
    shown = [op("...") if term is None else context.show(context.tidy(term)) for term in few]
    parts = [part for term in shown for part in (term.args if isinstance(term, Op) and term.head == "+" else [term])]
    return joined("+", [*parts, *[Name("const")] * constant])
