"""Symbolic Gaussian boundaries, steps included, beside SymPy with the logs taken by hand."""

from collections.abc import Iterable, Sequence
from functools import partial

import sympy

from benchmarks.harness import Race
from symbayes.derivation import Step
from symbayes.derive.question import derive
from symbayes.readers.files import read_model

PROBLEM = """assume mu_0 < mu_1, 0 < p < 1{}
C ~ {{0: 1 - p, 1: p}}
X | C = 0 ~ Normal(mu_0, sd = {})
X | C = 1 ~ Normal(mu_1, sd = {})
find threshold(C | X)"""


def _lines(steps: Sequence[Step]) -> int:
    return sum(len(step.math) + _lines(step.steps) for step in steps)


def _ours(text: str) -> int:
    model = read_model(text)
    derivation = derive(model, model.finds[0])
    if derivation.error:
        raise derivation.error
    return _lines(derivation.steps)


def _by_hand(*deviations: str) -> object:
    x, mu_0, mu_1 = sympy.symbols("x mu_0 mu_1", real=True)
    p, sd_0, sd_1 = sympy.symbols(["p", *deviations], positive=True)
    left = sympy.log(1 - p) - sympy.log(sd_0) - (x - mu_0) ** 2 / (2 * sd_0**2)
    right = sympy.log(p) - sympy.log(sd_1) - (x - mu_1) ** 2 / (2 * sd_1**2)
    return sympy.solve(left - right, x)


def races() -> Iterable[Race]:
    for name, assumed, deviations in [
        ("equal variances", "", ("sigma", "sigma")),
        ("unequal variances", ", sigma_0 < sigma_1", ("sigma_0", "sigma_1")),
    ]:
        yield Race(
            f"Gaussian boundary, {name}",
            partial(_ours, PROBLEM.format(assumed, *deviations)),
            partial(_by_hand, *deviations),
            "SymPy solve, logs by hand",
            "2×",
        )
