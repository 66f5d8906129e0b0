"""A cold start, and every question in a folder of problems."""

import statistics
import subprocess
import sys
from collections.abc import Iterable
from functools import partial
from pathlib import Path

from benchmarks.harness import PATHS, Race, seconds
from symbayes.derive.question import derive
from symbayes.notation.problem import read_problem
from symbayes.notation.statement import Find
from symbayes.readers.files import read_model
from symbayes.render import render_derivation

EXAMPLES = Path(__file__).parent.parent / "examples"


def python(*arguments: str) -> None:
    subprocess.run([sys.executable, *arguments], check=True, stdout=subprocess.DEVNULL)


def answer(text: str, find: Find) -> None:
    render_derivation(derive(read_model(text), find), "text", "en", "brief")


def races() -> Iterable[Race]:
    solve = partial(python, "-m", "symbayes", "solve", str(EXAMPLES / "disease_test.bayes"))
    yield Race(
        "Cold `symbayes solve`, disease test", solve, partial(python, "-c", "import sympy"), "`import sympy`", "0.77×"
    )
    texts = [
        path.read_text("utf-8") for folder in PATHS["cases"] or [EXAMPLES] for path in sorted(folder.glob("*.bayes"))
    ]
    questions = [partial(answer, text, find) for text in texts for find in read_problem(text) if isinstance(find, Find)]
    times = {question: seconds(question, budget=0) for question in questions}
    median = statistics.median_high(times.values())
    typical = next(question for question, time in times.items() if time == median)
    yield Race(f"Median of {len(times)} questions, from text to page", typical, target="20 ms")
    yield Race("Slowest of them", max(times, key=times.__getitem__), target="2,000 ms")
