"""Point masses beside densities: in evidence, and in a distribution function."""

from math import exp

import pytest
from scipy import integrate, stats

import symbayes as sb
from symbayes.errors import BadInput, CannotDerive

CLAIM = "C ~ Bernoulli(1/3)\ns ~ Gamma(2, 1)\nY | C = 0 ~ {0: 1}\nY | C = 1 ~ Exponential(s)"
CENSORED = "T ~ Exponential(1)\nlet Y = min(T, 3)"
MIXED = "X ~ cdf(x/4 if x < 1 else 1/2 + (x - 1)/4 if x < 2 else 1, x in [0, 2])"


def find(problem, question):
    return float(sb.Space(problem).find(question).value)


@pytest.mark.parametrize(
    ("problem", "question", "expected"),
    [
        (CLAIM, "E(C*s | Y = 0)", 0),
        (CLAIM, "Var(C*s | Y = 0)", 0),
        (CLAIM, "Cov(C*s, s | Y = 0)", 0),
        (CLAIM, "density(C = 1 | Y = 0)", 0),
        (CLAIM, "density(C*s = 1 | Y = 0)", 0),
        (CLAIM, "density(s + C = 2 | Y = 0)", stats.gamma(2).pdf(2)),
        (CLAIM, "E(C*s | Y = 1)", stats.gamma(3, scale=1 / 2).mean()),
        (CENSORED, "E((T <= 3)*T | Y = 3)", 0),
        (CENSORED, "density(T = 4 | Y = 3)", exp(-1)),
    ],
)
def test_a_density_counts_for_nothing_beside_a_mass(problem, question, expected):
    assert find(problem, question) == pytest.approx(expected)


@pytest.mark.parametrize(
    ("formula", "end", "function"),
    [
        ("floor(x)/4, x in (0, 4)", 4, lambda x: x // 1 / 4),
        ("(x + floor(x))/6, x in (0, 3)", 3, lambda x: (x + x // 1) / 6),
        ("1 - exp(-x)/3, x in [0, inf)", 40, lambda x: 1 - exp(-x) / 3),
        ("1 - (1/3)^floor(x), x in (0, inf)", 40, lambda x: 1 - (1 / 3) ** (x // 1)),
        ("min(x/2, 1), x in (0, 5)", 5, lambda x: min(x / 2, 1)),
    ],
)
def test_the_mean_is_the_area_above_the_distribution_function(formula, end, function):
    area = sum(integrate.quad(lambda x: 1 - function(x), k, k + 1)[0] for k in range(end))
    assert find(f"X ~ cdf({formula})", "E(X)") == pytest.approx(area)


@pytest.mark.parametrize(
    ("question", "expected"), [("P(X = 1)", 1 / 4), ("P(X < 1)", 1 / 4), ("P(X <= 1)", 1 / 2), ("P(X != 2)", 3 / 4)]
)
def test_a_jump_is_a_point_mass(question, expected):
    assert find(MIXED, question) == expected


@pytest.mark.parametrize(
    ("formula", "fault"),
    [
        ("x/2, x in (0, 1)", "rises by 1/2"),
        ("x + 1, x in (0, 1)", "starts at 1"),
        ("x if x < 1/2 else x - 1/4, x in (0, 5/4)", "falls at 1/2"),
        ("1 - 1/ceil(x), x in (0, inf)", "cannot list the jumps"),
    ],
)
def test_what_is_no_distribution_function_is_refused(formula, fault):
    with pytest.raises((BadInput, CannotDerive), match=fault):
        find(f"X ~ cdf({formula})", "E(X)")


def test_a_parameter_that_is_also_a_value_is_said_to_be_whole():
    assert sb.Space("X ~ Poisson(m)").find("P(X = m)", m=2.5).value == 0
    assert "m in" in str(sb.Space("X ~ Poisson(m)").find("P(X = m)").derivation.conditions[0])


def test_a_point_mass_outweighs_even_an_infinite_density():
    problem = "C ~ Bernoulli(p)\ns ~ Uniform(0, b)\nY ~ Exponential(mean = s) if C else {0: 1}"
    found = sb.Space(problem).find("E(C + s | Y = 0)")
    assert str(found.term) == "b/2"
    assert "epsilon" not in found.text()
