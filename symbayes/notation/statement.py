"""The statements of a problem, as written."""

from dataclasses import dataclass, field

from symbayes.errors import Place
from symbayes.notation.term import Call, Term


@dataclass(frozen=True)
class Statement:
    place: Place | None = field(default=None, compare=False, kw_only=True)


@dataclass(frozen=True)
class Distributed(Statement):
    """`target | case ~ law for loop[0] in loop[1]`. The target is a name, an element, or a tuple of these."""

    target: Term
    law: Term
    case: Term | None = None  # several conditions are joined by `and`; `otherwise` is that name
    loop: tuple[str, Term] | None = None


@dataclass(frozen=True)
class Let(Statement):
    name: str
    value: Term


@dataclass(frozen=True)
class Assume(Statement):
    conditions: tuple[Term, ...]


@dataclass(frozen=True)
class Fact(Statement):
    """`P(A | B) = value`."""

    probability: Call
    value: Term


@dataclass(frozen=True)
class Independent(Statement):
    events: tuple[Term, ...]
    given: tuple[Term, ...] = ()


@dataclass(frozen=True)
class Loss(Statement):
    """`loss name(action | state) = cost`."""

    name: str
    action: Term
    state: Term
    cost: Term


@dataclass(frozen=True)
class Find(Statement):
    """`find label: question at name = value, ...`."""

    question: Term
    label: str | None = None
    at: tuple[tuple[str, Term], ...] = ()
