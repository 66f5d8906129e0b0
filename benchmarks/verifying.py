"""The numerical check: its verdicts on the engine's answers and on spoiled ones, and its time."""

import time
from collections import Counter
from collections.abc import Iterable
from dataclasses import replace
from fractions import Fraction
from functools import partial
from random import Random

from benchmarks.general import EXAMPLES
from benchmarks.harness import PATHS, Race
from symbayes.derive.question import derive
from symbayes.notation.term import Number, Term, walk
from symbayes.readers.files import read_model
from symbayes.verified import verified


def spoiled(answer: Term, random: Random) -> Term | None:
    """With one of its numbers k made 5k/4 + 1/4. It may still be right, if that is only the end of a range."""
    numbers = [part for part in walk(answer) if isinstance(part, Number)]
    if not numbers:
        return None
    chosen = random.choice(numbers)

    def changed(part: Term) -> Term:
        return Number(chosen.value * Fraction(5, 4) + Fraction(1, 4)) if part is chosen else part.map(changed)

    return changed(answer)


def races() -> Iterable[Race]:
    paths = [path for folder in PATHS["cases"] or [EXAMPLES] for path in sorted(folder.glob("*.bayes"))]
    models = [read_model(path.read_text("utf-8")) for path in paths]
    answers = [(model, found) for model in models for find in model.finds if (found := derive(model, find)).answer]
    random = Random(0)
    wrong = [(model, replace(one, answer=term)) for model, one in answers if (term := spoiled(one.answer, random))]
    for kind, cases in (("answers", answers), ("spoiled answers", wrong)):
        verdicts, times = Counter(), []
        for model, derivation in cases:
            start = time.perf_counter()
            verdicts[verified(model, derivation).verified] += 1
            times.append(time.perf_counter() - start)
        counts = ", ".join(f"{verdicts[verdict]} {verdict}" for verdict in ("agrees", "unknown", "disagrees"))
        typical = cases[sorted(range(len(cases)), key=times.__getitem__)[len(cases) // 2]]
        name = f"Median check of {len(cases)} {kind}: {counts}; {sum(each > 1 for each in times)} took over 1 s"
        yield Race(name, partial(verified, *typical), target="1,000 ms")
