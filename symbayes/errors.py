"""The two ways to fail: the input is at fault, or the engine cannot derive the answer."""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import NamedTuple

from symbayes.wording import Message


class Place(NamedTuple):
    """A line and a column, each counted from 1."""

    line: int
    column: int


class Error(Exception):
    status = 2

    def __init__(self, key: str, place: Place | None = None, /, **values: object) -> None:
        super().__init__(key)
        self.message = Message(key, **values)
        self.place = place

    def __str__(self) -> str:
        return str(self.message)


class BadInput(Error):
    """The problem or the question is wrong, has no answer, or is past a stated limit."""


class CannotDerive(Error):
    """The question is sound, but no rule answers it."""

    status = 3


@contextmanager
def located(place: Place | None) -> Iterator[None]:
    """Give this place to an error that knows no nearer one."""
    try:
        yield
    except Error as error:
        error.place = error.place or place
        raise
