"""Work that may never end, done in a process that can be stopped."""

from __future__ import annotations

import signal
import time
from collections.abc import Callable, Iterator
from concurrent.futures import TimeoutError as Late
from contextlib import contextmanager
from typing import Any

from symbayes import limits

SLACK = 5  # how much longer than its processor time the work may take on a busy machine


class _Spent(BaseException):
    """Not an `Exception`, since SymPy catches those."""


def attempt(seconds: float, function: Callable[..., Any], *args: object) -> Any:
    """function(*args), or None if it fails. The failures of one question share these seconds of processor time."""
    from loky import get_reusable_executor

    limits.tick()
    if (left := seconds - sum(limits.wasted())) <= 0:
        return None
    worker = get_reusable_executor(max_workers=1, timeout=60)
    result, taken = None, left
    try:
        # Starting the worker is not counted against the function.
        worker.submit(int).result(max(min(limits.remaining(), limits.SECONDS), 0))
        wait = max(min(limits.remaining(), SLACK * left), 0)
        result, taken = worker.submit(_timed, left, function, *args).result(wait)
    except Late:
        worker.shutdown(kill_workers=True)
        limits.tick()
    except RuntimeError:  # the worker died, or another thread stopped it
        pass
    if result is None:
        limits.wasted().append(taken)
    return result


def _timed(seconds: float, function: Callable[..., Any], *args: object) -> tuple[Any, float]:
    start = time.process_time()
    try:
        with _alarm(seconds):
            result = function(*args)
    except _Spent:
        return None, seconds
    except Exception:  # SymPy gives up with errors of every kind
        result = None
    return result, time.process_time() - start


@contextmanager
def _alarm(seconds: float) -> Iterator[None]:
    """By processor time, so that a busy machine gives the same answer. Windows has no such timer."""

    def stop(*_: object) -> None:
        raise _Spent

    if not hasattr(signal, "setitimer"):
        yield
        return
    signal.signal(signal.SIGPROF, stop)
    signal.setitimer(signal.ITIMER_PROF, seconds)
    try:
        yield
    finally:
        signal.setitimer(signal.ITIMER_PROF, 0)
