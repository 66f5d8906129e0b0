"""Dependence that runs through given facts, through X̄, and through a let that holds a question."""

from itertools import permutations
from math import sqrt

import pytest
from scipy.stats import norm

import symbayes as sb
from symbayes.errors import BadInput

FACTS = "P(A) = 0.3\nP(B | A) = 0.8\nP(B | not A) = 0.2\nX | A ~ Normal(2, 1)\nX | not A ~ Normal(0, 1)"
SAMPLE = "m ~ Normal(0, 1)\nX[i] ~ Normal(m, 1) for i in 1..3\nZ ~ Normal(Xbar, 1)"
ESTIMATE = "S ~ Normal(0, 1)\nR ~ Normal(S, 1)\nlet guess = E(S | R)"
HANDS = list(permutations(range(1, 7), 3))


@pytest.mark.parametrize(
    ("problem", "question", "expected"),
    [
        (FACTS, "P(X > 1 | B)", (0.24 * norm.sf(-1) + 0.14 * norm.sf(1)) / 0.38),
        (FACTS, "P(B | X = 0)", (0.24 * norm.pdf(2) + 0.14 * norm.pdf(0)) / (0.3 * norm.pdf(2) + 0.7 * norm.pdf(0))),
        (SAMPLE, "E(m | Xbar = 2)", 3 / 2),
        (SAMPLE, "P(Z > 0 | m = 1)", norm.sf(0, 1, sqrt(4 / 3))),
        (ESTIMATE, "P(S > 0 | guess = 1/2)", norm.sf(0, 1 / 2, sqrt(1 / 2))),
        (
            "X ~ Draw(1..6, 3)",
            "P(count(X > 4) = 1 and Xbar > 3 or all(X < 4))",
            sum((sum(k > 4 for k in x) == 1 and sum(x) > 9) or max(x) < 4 for x in HANDS) / len(HANDS),
        ),
    ],
)
def test_evidence_is_not_taken_to_be_irrelevant(problem, question, expected):
    assert float(sb.Space(problem).find(question).value) == pytest.approx(expected)


@pytest.mark.parametrize("question", ["E(X | C = 3)", "E(X^3 | C = 3)", "Var(abs(X) | C = 3)"])
def test_a_value_that_the_parent_never_has_is_impossible_evidence(question):
    with pytest.raises(BadInput, match="impossible"):
        sb.Space("C ~ Choice(1..2)\nX | C = 1 ~ Normal(0, 1)\nX | C = 2 ~ Normal(1, 1)").find(question)
