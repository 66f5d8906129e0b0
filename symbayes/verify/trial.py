"""One evaluation of a question, with random numbers of its own.

Nothing here carries an error bar. The whole evaluation is repeated in several trials, and their spread is the error.
So each approximation is made to differ between trials: a grid is shifted, a step is scaled, a known bias is added in
one trial and taken away in the next.
"""

from __future__ import annotations

from dataclasses import dataclass, field
from enum import IntEnum
from functools import cache
from typing import Any

import numpy as np
from numpy.typing import NDArray
from scipy.stats import qmc

SOBOL_DIMENSIONS = 24
GOLDEN = (5**0.5 - 1) / 2


class CannotTell(Exception):
    """This evaluator has no way to work the question out."""


class Method(IntEnum):
    """How a value was had, from the most exact to the least."""

    ARITHMETIC = 0
    ENUMERATION = 1
    QUADRATURE = 2
    SIMULATION = 3


@dataclass
class Trial:
    number: int = 0
    points: int = 1024  # of a grid or a simulation; a power of two
    hints: list[float] = field(default_factory=list)  # the numbers in the answer under test, for searches to try
    method: Method = Method.ARITHMETIC
    tools: set[str] = field(default_factory=set)  # what else was used: "search", "differences", "extrapolation"
    is_random: bool = False  # whether another trial would use other points
    is_doubtful: bool = False  # whether the spread of trials may understate the error
    is_rough: bool = False  # whether a value has come from a search, and so may just miss one that it equals
    met_undefined: bool = False  # whether an operation was outside its domain, as in log(-1)
    met_out_of_range: bool = False  # whether a law was no law, as in Binomial(3, 1.2)
    memo: dict[Any, Any] = field(default_factory=dict)

    @property
    def sign(self) -> int:
        return 1 if self.number % 2 else -1

    def uses(self, method: Method) -> None:
        self.method = max(self.method, method)

    def generator(self, stream: int) -> np.random.Generator:
        self.is_random = True
        return np.random.default_rng([self.number, self.points, stream])

    def wobble(self, key: object) -> float:
        """The multiple of a possible bias to add. It differs by key and in size, so that no sum or square hides it."""
        known = self.memo.setdefault("wobbles", {})
        return self.sign * (1 + self.number / 4) * known.setdefault(key, 1 + len(known) * GOLDEN % 1)

    def lattice(self, dimension: int, count: int) -> NDArray[np.float64]:
        """One coordinate of a randomly shifted lattice in the unit square: the trapezoid rule, without its bias."""
        step = 1 if dimension % 2 == 0 else round(count * GOLDEN) | 1
        return (np.arange(count) * step / count + self.generator(dimension).random()) % 1

    def uniforms(self, dimension: int, count: int) -> NDArray[np.float64]:
        """One coordinate of points that fill the unit cube more evenly than independent ones."""
        generator = self.generator(dimension)
        if dimension < SOBOL_DIMENSIONS:
            return _sobol(self.number, count)[:, dimension] + generator.random(count) * 2.0**-30
        return (generator.permutation(count) + generator.random(count)) / count


@cache
def _sobol(seed: int, count: int) -> NDArray[np.float64]:
    return qmc.Sobol(SOBOL_DIMENSIONS, seed=seed).random(count)
