"""The named families, as SciPy has them. None of this comes from the engine's own declarations."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any

import numpy as np
from scipy import stats

from symbayes.notation.reader import read
from symbayes.notation.term import Call, Term, conjuncts, substitute
from symbayes.verify.trial import CannotTell


@dataclass(frozen=True)
class Family:
    scipy: Any
    parameters: str
    requires: str
    arguments: Callable[..., tuple[Any, ...]] = lambda *values: values  # SciPy's, from ours
    options: Mapping[str, tuple[str, str]] = field(default_factory=dict)  # a keyword: its parameter, and the formula

    @cached_property
    def _requirements(self) -> tuple[Term, ...]:
        return conjuncts(read(self.requires))

    def terms(self, law: Call) -> dict[str, Term]:
        """Each parameter as the law states it."""
        order = self.parameters.split()
        found = {}
        for keyword, value in law.options:
            parameter, formula = self.options.get(keyword, (keyword, keyword))
            found[parameter] = substitute(read(formula), {keyword: value})
        left = [parameter for parameter in order if parameter not in found]
        if len(left) != len(law.args) or len(left) + len(found) != len(order):
            raise CannotTell
        found |= dict(zip(left, law.args, strict=True))
        return {parameter: found[parameter] for parameter in order}

    def requirements(self, law: Call) -> list[Term]:
        """The conditions under which the law is one."""
        terms = self.terms(law)
        positive = [substitute(_POSITIVE, {"x": value}) for keyword, value in law.options if keyword in self.options]
        return [*(substitute(requirement, terms) for requirement in self._requirements), *positive]


_POSITIVE = read("x > 0")
_SD = {"sd": ("variance", "sd^2")}

FAMILIES = {
    "Bernoulli": Family(stats.bernoulli, "p", "0 <= p <= 1"),
    "Binomial": Family(stats.binom, "n p", "n in 0..inf and 0 <= p <= 1"),
    "Poisson": Family(stats.poisson, "rate", "rate >= 0", options={"mean": ("rate", "mean")}),
    "Geometric": Family(stats.geom, "p", "0 < p <= 1"),
    "NegativeBinomial": Family(stats.nbinom, "r p", "r > 0 and 0 < p <= 1"),
    "Hypergeometric": Family(
        stats.hypergeom,
        "population successes draws",
        "population in 1..inf and successes in 0..population and draws in 0..population",
    ),
    "BetaBinomial": Family(stats.betabinom, "n a b", "n in 0..inf and a > 0 and b > 0"),
    "Uniform": Family(stats.uniform, "low high", "low < high", lambda low, high: (low, high - low)),
    "Normal": Family(
        stats.norm,
        "mean variance",
        "variance > 0",
        lambda mean, variance: (mean, np.sqrt(variance)),
        _SD | {"precision": ("variance", "1/precision")},
    ),
    "Exponential": Family(
        stats.expon,
        "rate",
        "rate > 0",
        lambda rate: (0, 1 / rate),
        {"mean": ("rate", "1/mean"), "scale": ("rate", "1/scale")},
    ),
    "Gamma": Family(
        stats.gamma,
        "shape rate",
        "shape > 0 and rate > 0",
        lambda shape, rate: (shape, 0, 1 / rate),
        {"scale": ("rate", "1/scale")},
    ),
    "InverseGamma": Family(stats.invgamma, "shape scale", "shape > 0 and scale > 0", lambda a, scale: (a, 0, scale)),
    "Beta": Family(stats.beta, "a b", "a > 0 and b > 0"),
    "Laplace": Family(stats.laplace, "location scale", "scale > 0"),
    "Cauchy": Family(stats.cauchy, "location scale", "scale > 0"),
    "StudentT": Family(stats.t, "df location scale", "df > 0 and scale > 0"),
    "Pareto": Family(stats.pareto, "minimum shape", "minimum > 0 and shape > 0", lambda least, a: (a, 0, least)),
    "LogNormal": Family(
        stats.lognorm,
        "mean variance",
        "variance > 0",
        lambda mean, variance: (np.sqrt(variance), 0, np.exp(mean)),
        _SD,
    ),
    "Rayleigh": Family(stats.rayleigh, "scale", "scale > 0", lambda scale: (0, scale)),
    "Weibull": Family(stats.weibull_min, "shape scale", "shape > 0 and scale > 0", lambda k, scale: (k, 0, scale)),
    "Triangular": Family(
        stats.triang,
        "low mode high",
        "low <= mode <= high and low < high",
        lambda low, mode, high: ((mode - low) / (high - low), low, high - low),
    ),
}
OWN = ("pdf", "pmf", "cdf", "kernel")
VECTORS = ("Draw", "Multinomial", "Dirichlet", "MultivariateNormal")
LAWS = (*FAMILIES, *OWN, *VECTORS, "Choice", "Weights", "Categorical")
