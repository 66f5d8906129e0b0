"""Checking: typed answers beside Math-Verify, and a whole class's sheet."""

import csv
import io
from collections.abc import Iterator
from functools import partial
from random import Random

from benchmarks.harness import Race
from symbayes.check import Problem
from symbayes.check.answers import check_text
from symbayes.check.sheet import grade
from symbayes.readers.files import read_model

RANGES = "assume n in 1..inf, 0 < p < 1, alpha > 0, beta > 0"
# The true value in the problem language and in LaTeX, and a model-written answer to check against it.
ANSWERS = [
    ("49/58", r"\frac{49}{58}", r"\frac{0.49}{0.49 + 0.09}"),
    ("49/58", r"\frac{49}{58}", r"84.5\%"),
    ("49/58", r"\frac{49}{58}", r"0.98"),
    ("5/16", r"\frac{5}{16}", r"\binom{5}{2} \cdot 2^{-5}"),
    ("5/16", r"\frac{5}{16}", r"\boxed{\frac{3}{8}}"),
    ("2*exp(-2)", r"2e^{-2}", r"\frac{2^2 e^{-2}}{2!}"),
    ("n*p*(1 - p)", r"n p (1 - p)", r"np - np^2"),
    ("n*p*(1 - p)", r"n p (1 - p)", r"np^2"),
    ("alpha/(alpha + beta)", r"\frac{\alpha}{\alpha + \beta}", r"1 - \frac{\beta}{\alpha + \beta}"),
]
EXAM = """P(D) = 2%\nP(T | D) = 90%\nP(T | not D) = 5%\nX ~ Binomial(n, p)
find a: P(T)\nfind b: P(D | T)\nfind c: P(D | not T)\nfind d: Var(X)\nfind e: MLE(p | X = k)"""


def math_verify(true: str, typed: str) -> object:
    from math_verify import parse, parser, verify

    for cached in (parser.parse_latex_cached, parser.parse_expr_cached, parser.extract_latex):  # each answer is new
        cached.cache_clear()
    return verify(parse(f"${true}$"), parse(f"${typed}$"))


def check(problem: Problem, typed: str) -> object:
    for cached in (problem._value, problem._free):  # each answer is new to us too
        cached.cache_clear()
    return check_text(problem, problem.finds["a"], typed, problem.seconds)


def sheet(students: int) -> str:
    """The hardest class to grade: nearly every answer is wrong, and in a way of its own."""
    random, out = Random(0), io.StringIO()
    csv.writer(out).writerow(["student", *"abcde"])
    for student in range(students):
        a, b, c, d = (random.randint(2, 200) for _ in range(4))
        numbers = [f"{random.random():.6f}", f"{a}/{b + 200}", f"{100 * random.random():.3f}%"]
        csv.writer(out).writerow([student, *numbers, f"np({a}-p)/{c}", rf"\frac{{k+{b}}}{{n+{d}}}"])
    return out.getvalue()


def grading(text: str) -> object:
    return grade(Problem(read_model(EXAM)), text)


def races() -> Iterator[Race]:
    for true, latex, typed in ANSWERS:
        problem = Problem(read_model(f"{RANGES}\nfind a: {true}"))
        ours, peer = partial(check, problem, typed), partial(math_verify, latex, typed)
        yield Race(typed, ours, peer, "Math-Verify", "5×", "A typed answer, once its question is derived")
    for students, target in ((1_000, ""), (10_000, "30 s")):
        yield Race(f"Grading {students:,} students × 5 answers", partial(grading, sheet(students)), target=target)
