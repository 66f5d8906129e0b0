"""I(condition) is an indicator and g(X + 1) an unknown function, unless the problem has such a symbol of its own."""

import pytest
from sympy import Rational

import symbayes as sb


@pytest.mark.parametrize(
    ("problem", "question", "expected"),
    [
        ("D ~ Choice(1..6)", "E(I(D > 4))", Rational(2, 6)),
        ("D ~ Choice(1..6)", "E(D I(2 < D <= 4))", Rational(3 + 4, 6)),
        ("X ~ pdf(2x I(0 < x < 1), x in (-inf, inf))", "P(X < 1/2)", Rational(1, 4)),
        ("D ~ Choice(1..6) \n let I = 3", "E(I(D > 4))", 1),
    ],
)
def test_an_indicator(problem, question, expected):
    assert sb.Space(problem).find(question).value == expected


@pytest.mark.parametrize("question", ["E(g(2D))", "E(f(D^2))", "Var(h(D + 1))"])
def test_a_function_letter_on_something_random_is_no_factor(question):
    with pytest.raises(sb.BadInput, match="no function"):
        sb.Space("D ~ Choice(1..6)").find(question)


def test_a_function_letter_that_is_also_a_symbol_is_a_factor():
    assert sb.Space("D ~ Choice(1..6) \n assume h > 0").find("E(h(D + 1))", h=2).value == 9
