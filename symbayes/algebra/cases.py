"""Splitting into cases: code asks for a sign as if it were known, and is run again each way if it is not."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass
from typing import TYPE_CHECKING, TypeVar

from sympy import Expr

from symbayes import limits
from symbayes.algebra.relation import Region, Relation
from symbayes.algebra.values import Value

if TYPE_CHECKING:
    from symbayes.algebra.signs import Known

T = TypeVar("T")


class Undecided(Exception):
    """What `Known.decide` raises when a relation may go either way."""

    def __init__(self, relation: Relation) -> None:
        super().__init__(relation)
        self.relation = relation


@dataclass(frozen=True)
class Cases:
    """An answer that splits. The first case whose region holds applies; the last one's is not written."""

    cases: tuple[tuple[Region, Value], ...]


def split(
    work: Callable[[Known], T], known: Known, about: Callable[[Expr], bool] | None = None
) -> list[tuple[Region, T]]:
    """The result in each case that the work needs to tell apart. The regions are disjoint and cover `known`.

    With `about`, only the relations whose expression it accepts are split here; others go to an enclosing split.
    """
    results: list[tuple[Region, T]] = []
    waiting: list[tuple[Region, Known]] = [((), known)]
    while waiting:
        limits.tick()
        region, narrowed = waiting.pop()
        try:
            results.append((region, work(narrowed)))
        except Undecided as undecided:
            relation = undecided.relation
            if about and not about(relation.expr):
                raise
            limits.within("cases", len(results) + len(waiting) + len(region))
            waiting += [((*region, side), narrowed.given(side)) for side in (~relation, relation)]
    return results
