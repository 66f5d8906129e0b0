"""Which elements of a list a question reads, and data for a list that is derived from another."""

from itertools import product
from math import exp, prod

import pytest
from scipy import integrate, special, stats

import symbayes as sb
from symbayes.errors import BadInput

TOSSES = "p ~ Beta(2, 3)\nX[i] ~ Bernoulli(p) for i in 1..4"


def find(problem, question):
    return float(sb.Space(problem).find(question).value)


def chance(holds):
    return sum(special.beta(2 + sum(x), 7 - sum(x)) for x in product((0, 1), repeat=4) if holds(x))


@pytest.mark.parametrize(
    ("question", "event", "given"),
    [
        ("P(sum(X[1..2]*X[3..4]) = 1 | X[4] = 0)", lambda x: x[0] * x[2] + x[1] * x[3] == 1, lambda x: x[3] == 0),
        ("P(X[4] = 1 | sum(X[1..2]*X[4]) = 0)", lambda x: x[3] == 1, lambda x: (x[0] + x[1]) * x[3] == 0),
        ("P(X[4] = 1 | sum(X[1..2] - mean(X)) > 0)", lambda x: x[3] == 1, lambda x: x[0] + x[1] > sum(x) / 2),
    ],
)
def test_a_prediction_that_shares_elements_with_its_evidence(question, event, given):
    assert find(TOSSES, question) == pytest.approx(chance(lambda x: event(x) and given(x)) / chance(given))


@pytest.mark.parametrize(
    "question",
    [
        "E(sum(X[1..5])) at n = 4",
        "P(all(X[2..5] = 0)) at n = 4",
        "E(sum(X[i]*X[i + 1] for i in 1..n))",
        "Var(sum(X[i - 1] for i in 1..n))",
    ],
)
def test_a_stretch_beyond_the_list_is_refused(question):
    with pytest.raises(BadInput, match="has no element"):
        find("X[i] ~ Poisson(3) for i in 1..n", question)


def test_an_element_defined_at_a_symbolic_place():
    problem = "X[i] ~ Poisson(3) for i in 1..n\nX[n + 1] ~ Poisson(7)"
    assert [find(problem, f"E(X[3]) at n = {n}") for n in (2, 3)] == [7, 3]


@pytest.mark.parametrize("data", [[1, 2], [0, 2], [3, 1]])
def test_symbolic_data_keep_each_class_s_support(data):
    problem = """
        C ~ Bernoulli(1/2)
        X[i] | C = 1 ~ Choice(1..3) for i in 1..n
        X[i] | C = 0 ~ {0: 1/2, 1: 1/3, 2: 1/6} for i in 1..n
    """
    one, zero = prod((k > 0) / 3 for k in data), prod([1 / 2, 1 / 3, 1 / 6, 0][k] for k in data)
    assert find(problem, f"P(C | X = x) at x = {data}") == pytest.approx(one / (one + zero))


@pytest.mark.parametrize(
    ("derived", "data", "each"),
    [
        ("3*X + 1", [2, 5], stats.gamma(2, loc=1, scale=3 / 2).pdf),
        ("log(X)", [0, 1], lambda y: stats.gamma(2, scale=1 / 2).pdf(exp(y)) * exp(y)),
        ("X < 1", [1, 0, 1], lambda y: integrate.quad(stats.gamma(2, scale=1 / 2).pdf, *[(1, 50), (0, 1)][y])[0]),
    ],
)
def test_the_likelihood_of_a_derived_list(derived, data, each):
    problem = f"X[i] ~ Gamma(2, b) for i in 1..n\nlet Y = {derived}"
    assert find(problem, f"likelihood(b | Y = y) at y = {data}, b = 2") == pytest.approx(prod(map(each, data)))


def test_a_joint_density_that_is_negative_somewhere_is_refused():
    with pytest.raises(BadInput, match="is negative"):
        find("(X, Y) ~ pdf(4*x - 2*y, x in (0, 1), y in (0, 1))", "P(X > 1/2)")


def test_a_fact_about_neither_of_two_events():
    assert find("P(not (A or B)) = 0.3\nP(A) = 0.6\nP(B) = 0.3", "P(A and B)") == pytest.approx(0.6 + 0.3 - 0.7)


def test_the_mean_of_arithmetic_on_a_list_is_a_list():
    assert sb.Space("X[i] ~ Poisson(i) for i in 1..3").find("E(2*X + 1)").value == [3, 5, 7]
    with pytest.raises(BadInput, match="a number is needed"):
        find("X[i] ~ Poisson(i) for i in 1..3", "Cor(X, X[1])")


@pytest.mark.parametrize("c", [0, 2, 5])
def test_the_least_of_values_that_a_symbol_orders(c):
    value = sb.Space("X[i] ~ {1: 1/3, 2*c - 1: 1/3, 4: 1/3} for i in 1..3").find(f"E(min(X)) at c = {c}").value
    assert float(value) == pytest.approx(sum(map(min, product((1, 2 * c - 1, 4), repeat=3))) / 27)
