"""P(A | X) as a random variable, and sums whose ends are themselves totals."""

from fractions import Fraction
from itertools import product
from math import exp

import pytest
from scipy import stats

import symbayes as sb

COUNTS = "K ~ Choice(1..3)\nN ~ Poisson(K)"
SIGNAL = "S ~ Normal(0, 4)\nR ~ Normal(S, 1)"
SWITCH = "B ~ Bernoulli(1/4)\nT ~ Exponential(1 + B)"
EMPTY = [exp(-k) for k in (1, 2, 3)]


@pytest.mark.parametrize(
    ("problem", "question", "expected"),
    [
        (COUNTS, "E(P(N = 0 | K))", sum(EMPTY) / 3),
        (COUNTS, "Var(P(N = 0 | K))", stats.tvar(EMPTY, ddof=0)),
        (COUNTS, "P(P(N = 0 | K) > 0.1)", 2 / 3),
        (SIGNAL, "P(P(R > 0 | S) > 0.9)", stats.norm(0, 2).sf(stats.norm.ppf(0.9))),
        (SIGNAL, "E(P(S > 1 | R))", stats.norm(0, 2).sf(1)),
        (SWITCH, "Var(P(T > 1 | B))", 3 / 16 * (exp(-1) - exp(-2)) ** 2),
        (SWITCH, "P(P(T > 1 | B) > 0.2)", 3 / 4),
        (SWITCH, "P(T > 1 | B)", exp(-2)),
        ("U ~ Uniform(0, 1)\nV ~ Uniform(0, 1)", "Var(P(V < U | U))", stats.uniform.var()),
    ],
)
def test_a_probability_given_a_variable(problem, question, expected):
    assert float(sb.Space(problem).find(question).value) == pytest.approx(expected)


@pytest.mark.parametrize(
    ("quantity", "function"),
    [
        ("sum(D[1..max(D)])", lambda d: sum(d[: max(d)])),
        ("sum(D[i] for i in 1..count(D > 1))", lambda d: sum(d[: sum(x > 1 for x in d)])),
        ("prod(D[1..min(D)])", lambda d: d[0] * (d[1] if min(d) > 1 else 1) * (d[2] if min(d) > 2 else 1)),
        ("sum(D[D[1]..D[1] + 1])", lambda d: sum(d[d[0] - 1 : d[0] + 1])),
    ],
)
def test_a_stretch_that_the_list_itself_settles(quantity, function):
    value = sb.Space("D[i] ~ Choice(1..3) for i in 1..4").find(f"E({quantity})").value
    assert value == Fraction(sum(map(function, product((1, 2, 3), repeat=4))), 81)
