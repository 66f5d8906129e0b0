"""Timing symbayes beside a peer."""

import gc
import statistics
import time
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

from sympy.core.cache import clear_cache

# Set from the command line. A race that needs one of these and finds None yields nothing.
PATHS: dict[str, Any] = {"networks": None, "cases": None}


@dataclass(frozen=True)
class Race:
    """`ours` starts from the problem's text, unless the name says otherwise. Races in one `group` share a row."""

    name: str
    ours: Callable[[], object]
    peer: Callable[[], object] | None = None
    peer_name: str = ""
    target: str = ""
    group: str = ""


def seconds(work: Callable[[], object], budget: float = 1.0) -> float:
    """The median time of up to seven runs, after one that loads the code. SymPy's cache is cleared before each."""
    times: list[float] = []
    while len(times) < 2 or (len(times) < 8 and sum(times) < budget):
        clear_cache()
        gc.collect()
        start = time.perf_counter()
        work()
        times.append(time.perf_counter() - start)
    return statistics.median(times[1:])
