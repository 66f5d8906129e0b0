"""Mass where a term has no value, or is a label, is never dropped."""

from math import exp, log, sqrt

import pytest
from scipy import integrate, stats

import symbayes as sb
from symbayes.errors import BadInput

STRADDLING = "X ~ Uniform(-2, 6)"
COUNT = "N ~ Poisson(3)"
SAMPLE = "X[i] ~ Normal(m, 4) for i in 1..n\nlet L = log(X)"
SPIKE = "Z ~ Bernoulli(1/4)\nY | Z = 0 ~ {0: 1}\nY | Z = 1 ~ Uniform(1, 2)"


@pytest.mark.parametrize(
    ("problem", "question", "cause"),
    [
        (STRADDLING, "P(sqrt(X))", "sqrt(X)"),
        (STRADDLING, "E(exp(log(X)))", "log(X)"),
        (STRADDLING, "Var(X^(1/3))", "X^(1/3)"),
        (STRADDLING, "P(log(X) < 1, sqrt(X) < 2)", "log(X)"),
        (STRADDLING, "E(X | log(X) > 0)", "log(X)"),
        (STRADDLING, "E(1/floor(X))", "1/floor(X)"),
        (STRADDLING, "E(log(X) if X > -1 else 0)", "log(X)"),
        (STRADDLING + "\nY ~ Normal(sqrt(X), 1)", "P(Y > 0)", "sqrt(X)"),
        (COUNT, "E(N/N)", "N/N"),
        (COUNT, "P(1/N < 1)", "1/N"),
        (COUNT, "E(1/factorial(N - 2))", "factorial(N - 2)"),
        (SAMPLE, "E(sum(L))", "log(X)"),
        (SAMPLE, "MLE(m | sum(log(X)) = 2)", "log(X)"),
        (SPIKE, "E(1/Y)", "1/Y"),
    ],
)
def test_undefined_mass_is_an_error_that_names_the_operation(problem, question, cause):
    with pytest.raises(BadInput) as raised:
        sb.Space(problem).find(question)
    assert str(raised.value).startswith(f"{cause} is undefined where")


@pytest.mark.parametrize(
    ("problem", "question", "expected"),
    [
        (STRADDLING, "E(sqrt(X) | X > 0)", integrate.quad(sqrt, 0, 6)[0] / 6),
        (STRADDLING, "E(log(X) if X > 1 else 0)", integrate.quad(log, 1, 6)[0] / 8),
        (STRADDLING, "P(log(X) < 1, X > 0)", exp(1) / 8),
        (STRADDLING, "P(X <= 0 or log(X) < 0)", 3 / 8),
        (STRADDLING, "P(1/X > 1)", 1 / 8),
        (COUNT, "E((-1)^N)", stats.poisson(3).expect(lambda k: (-1.0) ** k)),
        (SPIKE, "E(1/Y | Z = 1)", log(2)),
    ],
)
def test_what_is_ruled_out_or_has_no_mass_does_no_harm(problem, question, expected):
    assert float(sb.Space(problem).find(question).value) == pytest.approx(expected)


def test_a_symbol_that_decides_it_becomes_a_condition():
    assert "c >= 2" in str(sb.Space(STRADDLING).find("E(sqrt(X + c))").derivation.conditions[0])


@pytest.mark.parametrize("question", ["E(X)", "P(X > 0)", "P(X)", "Var(X)"])
def test_a_label_among_numbers_is_refused(question):
    with pytest.raises(BadInput, match="label"):
        sb.Space("U ~ Uniform(0, 1)\nX ~ {none: 1/2, U: 1/2}").find(question)


def test_a_chain_of_any_length_may_divide_by_its_state():
    problem = "W[1] ~ Bernoulli(1/2)\nW[t] ~ Bernoulli(1/(2 + W[t - 1])) for t in 2..n"
    assert float(sb.Space(problem).find("P(W[2] = 1)").value) == pytest.approx((1 / 2 + 1 / 3) / 2)


def test_the_mean_of_one_over_a_sample_variance():
    problem = "X[i] ~ Normal(0, 1) for i in 1..n\nlet V = sum((X - mean(X))^2)/(n - 1)"
    value = sb.Space(problem).find("E(1/V) at n = 8").value
    assert float(value) == pytest.approx(stats.chi2(7).expect(lambda q: 7 / q))


def test_a_root_of_a_product_of_any_length():
    value = sb.Space("U[i] ~ Uniform(0, 1) for i in 1..n").find("E(prod(U)^(1/n))").value
    each = integrate.quad(lambda u: u ** (1 / 3), 0, 1)[0]
    assert float(value.subs(value.free_symbols.pop(), 3)) == pytest.approx(each**3)
