"""I(condition) is the textbook's indicator, unless the problem has an I of its own."""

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
