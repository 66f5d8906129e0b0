"""A Bayesian network of finite variables, with exact tables."""

from collections.abc import Sequence
from dataclasses import dataclass

from symbayes.algebra.values import Value


@dataclass(frozen=True)
class Conditional:
    """P(name | parents), as numerators that are row-major over the parents and then the variable itself."""

    name: str
    parents: tuple[str, ...]
    states: tuple[Value, ...]
    numerators: Sequence[int]
    denominator: int


@dataclass(frozen=True)
class Network:
    variables: dict[str, Conditional]  # parents come before their children
    rescaled: tuple[str, ...] = ()  # the variables with a row that nearly summed to 1, and was divided by its sum
