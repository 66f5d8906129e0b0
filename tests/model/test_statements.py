"""Statements that make no probability space get a clear error, and one question does not change another."""

from fractions import Fraction

import pytest

import symbayes as sb


@pytest.mark.parametrize(
    ("problem", "said"),
    [
        ("X[i] ~ Poisson(2)", "for i in 1..n"),
        ("X[1] ~ Normal(0, 1)\nX[t] ~ Normal(X[t - 1], 1)", "for t in 1..n"),
        ("K ~ Choice(1..2)\nX[K] ~ Poisson(2)", "must be a fixed number"),
        ("X[a = 1] ~ Poisson(2)", "must be a fixed number"),
        ("X[i] ~ Poisson(2) for i in n", "a list, a set or a table is needed"),
        ("X[i] ~ Poisson(2) for i in 5", "a list, a set or a table is needed"),
        ("X[i] ~ Bernoulli(i/80) for i in 1..100", "Bernoulli(5/4) is not a distribution"),
        ("N ~ Poisson(3)\nX ~ Binomial(N/2, 1/2)", "is not a distribution"),
        ("X ~ Exponential(r)\nB ~ Bernoulli(X^2/r)", "no values of the symbols"),
        ("Z[i] ~ Bernoulli(1/2) for i in 1..2\nK[1] ~ Poisson(1)\nK[i] ~ Poisson(1) for i in Z", "must be a fixed"),
        ("P(A; level = 2) = 1/2", "a given fact"),
        ("X ~ pdf(1, [])", "its range"),
    ],
)
def test_a_malformed_statement_is_explained(problem, said):
    with pytest.raises(sb.BadInput) as caught:
        sb.Space(problem)
    assert said in str(caught.value) and caught.value.message.text("ko")


def test_an_element_may_follow_a_loop():
    space = sb.Space("X[i] ~ Poisson(2) for i in 1..n\nX[n + 1] ~ Poisson(5)")
    assert space.find("E(X[n + 1])").value == 5


@pytest.mark.parametrize(
    ("problem", "question", "said"),
    [
        ("P(A) = a if a < 1 else 1", "P(A)", "whether a < 1"),
        ("U ~ Uniform(0, 1)", "P(U < p) at p = a if a > 0 else 1", "whether a > 0"),
        ("U ~ Uniform(0, 1)", "P(U < p) at p = U", "U is random"),
    ],
)
def test_a_value_that_is_not_settled_is_explained(problem, question, said):
    with pytest.raises(sb.Error) as caught:
        sb.Space(problem).find(question)
    assert said in str(caught.value)


def test_a_loop_reaches_its_index_inside_a_let():
    space = sb.Space("let m = a + x[i]\nY[i] ~ Normal(m, 1) for i in 1..N")
    assert space.find("MLE(a | Y = y) at x = [1, 2], y = [4, 9]").value == 5
    assert str(space.model.lists["x"]) == "N"


def test_a_let_that_mentions_a_mean_is_random():
    space = sb.Space("let T = 2*Ybar\nlet Y = X + 1\nX[i] ~ Bernoulli(1/2) for i in 1..2")
    assert space.find("P(T > 2)").value == Fraction(3, 4)


def test_a_curved_parameter_bounds_its_symbol():
    space = sb.Space("U ~ Uniform(0, 2)\nB ~ Bernoulli(a*U^2)")
    assert space.find("P(B) at a = 1/4").value == Fraction(1, 3)
    with pytest.raises(sb.BadInput):
        space.find("solve(P(B) = 1/2, a)")  # a = 3/8 would make a probability of 3/2 at U = 2


def test_one_name_may_be_the_data_of_two_lists():
    lists = "X[i] ~ Poisson(r) for i in 1..n\nY[i] ~ Poisson(2r) for i in 1..m"
    space = sb.Space(f"{lists}\nfind MLE(r | X = x) - sum(x)/n\nfind MLE(r | Y = x) - sum(x)/(2m)")
    assert [result.value for result in space.solve()] == [0, 0]


def test_data_are_as_long_as_their_list():
    space = sb.Space("X[i] ~ Poisson(r) for i in 1..N")
    assert space.find("MLE(r | mean(X) = mean(x)) - sum(x)/N").value == 0


def test_data_in_a_let_settle_a_length():
    space = sb.Space("X[i] ~ Bernoulli(p) for i in 1..n\nlet seen = X = [1, 0, 1]")
    assert space.find("P(seen) at p = 1/3").value == Fraction(2, 27)


def test_chosen_words_are_labels_in_a_set():
    space = sb.Space("U ~ Uniform(0, 4)\nlet c = red if U < 1 else blue if U < 2 else green")
    assert space.find("P(c in {red, green})").value == Fraction(3, 4)


@pytest.mark.parametrize("evidence", ["2*X = [2, 6])", "2*X = x) at x = [2, 6]", "x = X + 1) at x = [2, 4]"])
def test_data_for_a_list_that_is_derived_in_place(evidence):
    space = sb.Space("X[i] ~ Exponential(r) for i in 1..n")
    assert space.find(f"MLE(r | {evidence}").value == Fraction(2, 1 + 3)


def test_a_whole_multiple_of_a_count_is_a_count():
    assert sb.Space("N ~ Poisson(3)\nX ~ Binomial(2N + 1, 1/2)").find("E(X)").value == Fraction(7, 2)


def test_the_loop_of_one_question_does_not_bound_a_symbol_in_another():
    space = sb.Space("U ~ Uniform(0, 4)\nfind P(U < x) at x = 1/2\nfind sum(k for k in 1..x) at x = 4")
    assert [result.value for result in space.solve()] == [Fraction(1, 8), 10]
