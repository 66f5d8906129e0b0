"""Whole problems, from Hypothesis or from a seed."""

from random import Random

from hypothesis import strategies as st

from generated.areas import AREAS
from generated.draft import Draft
from generated.problem import Problem


@st.composite
def problems(draw: st.DrawFn, area: str) -> Problem:
    """A failing problem shrinks towards the plainest choices."""
    return AREAS[area](Draft(lambda count: draw(st.integers(0, count - 1))))


def seeded_problem(area: str, seed: object) -> Problem:
    """Hypothesis likes to vary the examples that it has made. A campaign covers more ground with unrelated ones."""
    return AREAS[area](Draft(Random(f"{area} {seed}").randrange))
