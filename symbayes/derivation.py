"""What the engine hands to a page: an answer and the steps that reached it."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from functools import cached_property

from symbayes.algebra.values import Value
from symbayes.errors import Error
from symbayes.notation.term import Term
from symbayes.wording import Message


@dataclass(frozen=True)
class Grid:
    """A table in a step. A row of `...` terms stands for rows left out."""

    header: Sequence[Term | Message]
    rows: Sequence[Sequence[Term | Message]]


Line = Term | Grid


@dataclass(frozen=True)
class Step:
    """One reason and the lines that it justifies. Lines given as a function become terms only when shown."""

    reason: Message
    lines: Sequence[Line] | Callable[[], Iterable[Line]] = ()
    steps: Sequence[Step] = ()  # the working behind this step, which a brief page folds away

    @property
    def rule(self) -> str:
        return self.reason.key.partition(".")[2]

    @cached_property
    def math(self) -> tuple[Line, ...]:
        return tuple(self.lines() if callable(self.lines) else self.lines)


@dataclass(frozen=True)
class Derivation:
    """A question's outcome. One that failed has an `error` in place of an answer, and the steps so far."""

    label: str
    question: Term
    at: tuple[tuple[str, Term], ...] = ()
    value: Value = None
    answer: Term | None = None
    conditions: tuple[Term, ...] = ()
    steps: tuple[Step, ...] = ()
    error: Error | None = None
    verified: str | None = None  # what a numerical check said, if one was made: agrees, disagrees or unknown
