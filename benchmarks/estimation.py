"""Estimates with their steps and proof, beside SymPy's `solve` on a log-likelihood whose sums are rewritten by hand."""

from collections.abc import Callable, Iterable, Sequence
from functools import partial

import sympy
from sympy import Expr, Symbol, log, symbols

from benchmarks.harness import Race
from symbayes.derivation import Step
from symbayes.derive.question import derive
from symbayes.readers.files import read_model

n, x, s, q, a, b, t, v, sigma, tau = symbols("n x s q a b t v sigma tau", positive=True)
mu, m = symbols("mu m", real=True)


def _squares() -> Expr:
    return q - 2 * mu * s + n * mu**2


PROBLEMS: dict[str, tuple[str, Callable[[], Expr], list[Symbol]]] = {
    "coin MLE": (
        "X ~ Binomial(n, t) \n find MLE(t | X = x)",
        lambda: x * log(t) + (n - x) * log(1 - t),
        [t],
    ),
    "coin MAP": (
        "t ~ Beta(a, b) \n X ~ Binomial(n, t) \n find MAP(t | X = x)",
        lambda: (x + a - 1) * log(t) + (n - x + b - 1) * log(1 - t),
        [t],
    ),
    "Poisson MLE": (
        "X[i] ~ Poisson(t) for i in 1..n \n find MLE(t | X = x)",
        lambda: s * log(t) - n * t,
        [t],
    ),
    "normal MAP": (
        "mu ~ Normal(m, sd = tau) \n X[i] ~ Normal(mu, sd = sigma) for i in 1..n \n find MAP(mu | X = x)",
        lambda: -_squares() / (2 * sigma**2) - (mu - m) ** 2 / (2 * tau**2),
        [mu],
    ),
    "normal mean and variance": (
        "X[i] ~ Normal(mu, v) for i in 1..n \n find MLE(mu, v | X = x)",
        lambda: -n * log(v) / 2 - _squares() / (2 * v),
        [mu, v],
    ),
}


def _lines(steps: Sequence[Step]) -> int:
    return sum(len(step.math) + _lines(step.steps) for step in steps)


def _ours(text: str) -> int:
    model = read_model(text)
    return _lines(derive(model, model.finds[0]).steps)


def _by_hand(logarithm: Callable[[], Expr], unknowns: list[Symbol]) -> list[Expr]:
    """The recipe: solve the score equations, and simplify the root and the second derivatives there."""
    function = logarithm()
    (root,) = sympy.solve([function.diff(unknown) for unknown in unknowns], unknowns, dict=True)
    bends = sympy.hessian(function, unknowns).subs(root)
    return [sympy.simplify(part) for part in (*root.values(), *bends)]


def races() -> Iterable[Race]:
    for name, (text, logarithm, unknowns) in PROBLEMS.items():
        peer = partial(_by_hand, logarithm, unknowns)
        yield Race(name, partial(_ours, text), peer, "SymPy solve and second derivative, sums by hand", "4×")
