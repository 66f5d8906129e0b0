"""`symbayes notes`."""

from pathlib import Path
from typing import Annotated

from typer import Argument, Option

from symbayes import limits
from symbayes.cli import options
from symbayes.cli.faults import Source, fatal
from symbayes.cli.output import protect
from symbayes.cli.solve import SUFFIXES
from symbayes.errors import BadInput


def notes(
    file: Annotated[Path, Argument(metavar="NOTES", help="A Markdown or LaTeX file with bayes blocks.")],
    output: Annotated[Path, Option("-o", "--output", metavar="OUT", help="Write to this file.")],
    detail: options.DetailOption = options.Detail.brief,
    lang: options.LangOption = options.Language.en,
    figures: Annotated[bool, Option("--figures", help="Add trees, networks and plots.")] = False,
    timeout: options.TimeoutOption = limits.SECONDS,
    encoding: options.EncodingOption = "utf-8",
) -> None:
    r"""Copy notes, with each bayes block replaced by its derivations and each reference by its answer.

    A reference to `find b: ...` is `bayes: b` in Markdown, with the backticks, and \bayesref{b} in LaTeX.
    """
    from symbayes.cli.filling import Filling
    from symbayes.readers.files import read_text

    with fatal(lang):
        protect(output, [file])
        format = SUFFIXES.get(file.suffix.lower())
        if format not in ("markdown", "latex") or SUFFIXES.get(output.suffix.lower(), format) != format:
            raise BadInput("notes.format")
        source = Source(str(file), read_text(file, encoding))
    with fatal(lang, source):
        Filling(source, output, format, lang, detail, figures, timeout).write(encoding)
