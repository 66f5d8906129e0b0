"""`symbayes solve`."""

from pathlib import Path
from typing import Annotated

import typer
from typer import Argument, Option

from symbayes import limits
from symbayes.cli.faults import Source, fatal
from symbayes.cli.options import (
    Detail,
    DetailOption,
    EncodingOption,
    Format,
    LangOption,
    Language,
    OutputOption,
    TimeoutOption,
)
from symbayes.cli.output import protect
from symbayes.errors import BadInput

SUFFIXES = {".txt": "text", ".tex": "latex", ".pdf": "latex", ".md": "markdown", ".qmd": "markdown"}
SUFFIXES |= {".html": "html", ".htm": "html", ".json": "json", ".jsonl": "json"}


def solve(
    files: Annotated[list[str], Argument(metavar="FILE...", help="Problems, or networks in BIF; - is standard input.")],
    find: Annotated[
        list[str] | None, Option(metavar="QUESTION", help="Ask this in place of the file's questions. Repeatable.")
    ] = None,
    settings: Annotated[
        list[str] | None, Option("--set", metavar="NAME=VALUE", help="Give a symbol or a let a value. Repeatable.")
    ] = None,
    data: Annotated[str | None, Option(metavar="FILE.csv", help="Bind each column to the list of its name.")] = None,
    format: Annotated[Format | None, Option(help="By default, what OUT's suffix says, or text.")] = None,
    output: OutputOption = None,
    detail: DetailOption = Detail.brief,
    lang: LangOption = Language.en,
    figures: Annotated[bool, Option("--figures", help="Add trees, networks and plots.")] = False,
    verify: Annotated[bool, Option("--verify", help="Check each answer numerically, by another method.")] = False,
    timeout: TimeoutOption = limits.SECONDS,
    encoding: EncodingOption = "utf-8",
) -> None:
    """Answer a problem's questions, step by step.

    \b
    symbayes solve test.bayes
    symbayes solve coin.bayes --set n=10 --set x=9 -o coin.pdf
    symbayes solve asia.bif --find "P(lung = yes | smoke = yes)"
    """
    from symbayes.cli.solving import Run
    from symbayes.readers.files import read_text

    suffix = output.suffix.lower() if output else ""
    with fatal(lang):
        protect(output, [*files, data or ""])
        if suffix == ".pdf" and format not in (None, "latex"):
            raise BadInput("cli.pdf-format")
        options = [Source("--find", text, role="find") for text in find or ()]
        options += [Source("--set", text, role="set") for text in settings or ()]
        options += [Source(data, read_text(data, encoding), role="data")] if data else []
        run = Run(
            format or SUFFIXES.get(suffix, "text"), lang, detail, timeout, output, figures, verify, len(files) > 1
        )
        for name in files:
            run.solve(name, encoding, options)
        run.finish(Path(files[0]).stem)
    raise typer.Exit(min(run.failures, default=0))
