"""What a term can be worth.

A number or formula is a SymPy expression, a truth value a `bool`, a label a `str`, a list a `list`, a key with
several parts a `tuple`, and a table a `dict`. The rest are below. Anything else that is a value, such as a
distribution, has a `term` that writes it.
"""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cache
from typing import Any, TypeAlias

import sympy
from sympy import Dummy, Expr, Function, Symbol

from symbayes import limits

Value: TypeAlias = Any


@cache
def symbol(name: str) -> Symbol:
    """Symbols are only ever real. What else is known of them is in a `Known`.

    The name is the symbol's plain spelling, so it may be `X[3]` or `max(X)`.
    """
    return Symbol(name, real=True)


def dummy(name: str) -> Dummy:
    """The value of a bound name while it varies. It is no other symbol, whatever that is called."""
    return Dummy(name, real=True)


class Set(tuple[Value, ...]):
    """Distinct members, in the order written."""


@dataclass(frozen=True)
class Range:
    """The integers from low to high."""

    low: Expr
    high: Expr

    @property
    def is_finite(self) -> bool:
        return bool(self.low.is_Integer and self.high.is_Integer)

    def __iter__(self) -> Iterator[Expr]:
        limits.within("list-length", int(self.high - self.low + 1))
        return map(sympy.Integer, range(int(self.low), int(self.high) + 1))


@dataclass(frozen=True)
class Interval:
    low: Expr
    high: Expr
    low_closed: bool = False
    high_closed: bool = False


@dataclass(frozen=True)
class Between:
    """A probability that the given facts only bound."""

    low: Expr
    high: Expr


class Undefined(Dummy):
    """The weight of an outcome at which a term has no value. It is an error only if the evidence leaves it in."""

    error: Exception

    @classmethod
    def because(cls, error: Exception) -> Undefined:
        weight = cls("undefined", positive=True)
        weight.error = error
        return weight


def check_defined(weight: Expr) -> None:
    for undefined in () if weight.is_Rational else weight.atoms(Undefined):
        raise undefined.error


class Element(Symbol):
    """xᵢ, any one element of the symbolic list x. What is known of it is known of every element."""


@cache
def element(name: str) -> Element:
    return Element(name, real=True)


POSITION = element("i")  # the index itself, as in Σ i xᵢ


@dataclass(frozen=True)
class Vector:
    """A symbolic list: its typical item, an expression in elements, and its length."""

    item: Expr
    length: Expr


class Statistic(Function):
    """A number computed from a symbolic list. The arguments are the list's typical item and its length."""

    is_real = True

    @property
    def is_number(self) -> bool:
        return False


class Total(Statistic):
    def _eval_derivative(self, variable: Symbol) -> Expr:
        slope = self.args[0].diff(variable)
        return Total(slope, self.args[1]) if slope != 0 else sympy.S.Zero


class Mean(Statistic):
    """Only in a finished answer. While working, a mean is a `Total` over the length."""


class Product(Statistic):
    def _eval_derivative(self, variable: Symbol) -> Expr:
        item, length = self.args
        slope = item.diff(variable)
        return self * Total(slope / item, length) if slope != 0 else sympy.S.Zero


class Largest(Statistic):
    pass


class Smallest(Statistic):
    pass


class Median(Statistic):
    pass
