"""The probability space: what each name means, and what is known of the symbols."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Any

from symbayes.algebra.signs.known import Known
from symbayes.algebra.values import Value
from symbayes.model.network import Network
from symbayes.notation.statement import Distributed, Find, Loss, Statement
from symbayes.notation.term import Term

if TYPE_CHECKING:
    from symbayes.model.facts import Facts


@dataclass(frozen=True, eq=False)
class Model:
    statements: tuple[Statement, ...]
    clauses: Mapping[str, Sequence[Distributed]]  # the `~` lines of each random variable or list of them
    lets: Mapping[str, Term]
    data: Mapping[str, Value]  # names bound from outside the problem's text
    network: Network
    events: frozenset[str]
    random: frozenset[str]  # variables, events, and the lets that depend on them
    asking: frozenset[str]  # the lets that hold a question
    labels: frozenset[str] = frozenset()
    lists: Mapping[str, Term] = field(default_factory=dict)  # each symbolic list, and its length
    symbols: frozenset[str] = frozenset()
    known: Known = field(default_factory=Known)
    facts: Facts | None = None
    memo: dict[Any, Any] = field(default_factory=dict, repr=False)  # what has been worked out from the fields above

    @property
    def finds(self) -> list[Find]:
        return [statement for statement in self.statements if isinstance(statement, Find)]

    def losses(self, name: str) -> list[Loss]:
        return [statement for statement in self.statements if isinstance(statement, Loss) and statement.name == name]

    def defines(self, name: str) -> bool:
        return name in self.random or name in self.lets or name in self.data
