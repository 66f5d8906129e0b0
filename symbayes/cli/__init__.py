"""The `symbayes` command. Nothing here loads SymPy until a command runs, so that `--help` is quick."""

import gc
import os
import sys

import typer

from symbayes.cli.checking import check, grade
from symbayes.cli.notes import notes
from symbayes.cli.solve import solve

app = typer.Typer(add_completion=False, no_args_is_help=True, pretty_exceptions_enable=False, rich_markup_mode=None)
app.command()(solve)
app.command()(check)
app.command()(grade)
app.command()(notes)


@app.callback()
def symbayes() -> None:
    """Exact, step-by-step derivations for probability: posteriors, estimates and decisions.

    Exit status: 0 all is well, 1 a mistake was found, 2 bad input, 3 a question could not be derived.
    """


def main() -> None:
    for stream in filter(None, (sys.stdout, sys.stderr)):
        stream.reconfigure(encoding="utf-8", errors="replace")  # type: ignore[union-attr]
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")  # matplotlib loads NumPy, whose threads only cost memory
    gc.set_threshold(700_000)  # loading SymPy makes many objects and no garbage
    try:
        app(prog_name="symbayes")
    finally:
        gc.freeze()  # and none needs collecting at exit
