"""`symbayes check` and `symbayes grade`."""

from __future__ import annotations

import json
import sys
from collections.abc import Iterable, Iterator, Sequence
from enum import StrEnum
from shutil import get_terminal_size
from textwrap import wrap
from typing import TYPE_CHECKING, Annotated

import typer
from typer import Argument, Option

from symbayes import limits
from symbayes.cli.faults import Source, fatal
from symbayes.cli.options import EncodingOption, LangOption, Language, OutputOption, TimeoutOption
from symbayes.cli.output import is_coloured, protect, show, write
from symbayes.errors import BadInput, CannotDerive
from symbayes.notation.tokens import clean
from symbayes.wording import Message

if TYPE_CHECKING:
    from symbayes.check import Problem, Report, Verdict

ProblemArgument = Annotated[str, Argument(metavar="PROBLEM", help="The problem file.")]
HintsOption = Annotated[bool, Option("--hints", help="Leave the right values out of the feedback.")]
INDENT = " " * 17  # up to where a line's text starts
COLOURS = {"exact": "green", "rounded": "green", "wrong": "red"}


class Format(StrEnum):
    text = "text"
    json = "json"


def check(
    problem: ProblemArgument,
    work: Annotated[str, Argument(metavar="WORK", help="A student's answers and working, in plain text or LaTeX.")],
    format: Annotated[Format, Option("--format", help="For people, or for programs.")] = Format.text,
    hints: HintsOption = False,
    lang: LangOption = Language.en,
    timeout: TimeoutOption = limits.SECONDS,
    encoding: EncodingOption = "utf-8",
) -> None:
    """Judge a student's answers, and each line of their working."""
    from symbayes.check import check_work

    loaded, source = _load(problem, lang, timeout, encoding), _source(work, lang, encoding)
    with fatal(lang, source):
        report = check_work(loaded, source.text)
        report = report.hints() if hints else report
        lines = (
            [json.dumps(_record(report, lang), ensure_ascii=False)] if format == "json" else _page(report, source, lang)
        )
        show("\n".join(lines) + "\n")
    verdicts = {found.verdict for found in (*report.answers.values(), *report.lines.values())}
    raise typer.Exit(1 if verdicts - {"exact", "rounded", "undecided"} else 3 if "undecided" in verdicts else 0)


def grade(
    problem: ProblemArgument,
    sheet: Annotated[str, Argument(metavar="CLASS.csv", help="A row for each student, a column for each question.")],
    output: OutputOption = None,
    hints: HintsOption = False,
    lang: LangOption = Language.en,
    timeout: TimeoutOption = limits.SECONDS,
    encoding: EncodingOption = "utf-8",
) -> None:
    """Add verdicts, feedback and a score to a class's answers."""
    from symbayes.check.sheet import grade

    with fatal(lang):
        protect(output, [problem, sheet])
    loaded, source = _load(problem, lang, timeout, encoding), _source(sheet, lang, encoding)
    with fatal(lang, source):
        _verify_key(loaded)
        graded, tallies = grade(loaded, source.text, lang, hints, _progress)
        if output:
            write(output, "\ufeff" + graded)  # without this mark, Excel misreads UTF-8
        else:
            show(graded)
    for label, tally in tallies.items():
        counts = [f"{count} {verdict}" for verdict, count in tally.verdicts.most_common()]
        print(f"{label}: {', '.join(counts)}", file=sys.stderr)
        for mistake, count in tally.mistakes.most_common(3):
            print(f"    {count} × {mistake}: {Message(f'slips.{mistake}').text(lang)}", file=sys.stderr)
    raise typer.Exit(3 if any(tally.verdicts["undecided"] for tally in tallies.values()) else 0)


def _verify_key(problem: Problem) -> None:
    """A wrong key would mark a whole class wrong."""
    from symbayes.verified import verified

    for label, find in problem.finds.items():
        checked = verified(problem.model, problem.derivation(find), problem.seconds)
        if checked.error and checked.verified == "disagrees":
            raise CannotDerive("verify.key-disputed", label=label, reason=checked.error.message)


def _source(path: str, lang: str, encoding: str) -> Source:
    from symbayes.readers.files import read_text

    with fatal(lang):
        return Source(path, read_text(path, encoding))


def _load(path: str, lang: str, timeout: float, encoding: str) -> Problem:
    """A question that is at fault stops everything. One that cannot be derived only leaves its answers undecided."""
    from symbayes.check import Problem
    from symbayes.readers.files import read_model

    source = _source(path, lang, encoding)
    with fatal(lang, source):
        with limits.deadline(timeout):
            problem = Problem(read_model(source.text), timeout)
        for find in problem.model.finds:
            if isinstance(error := problem.derivation(find).error, BadInput):
                raise error
        return problem


def _progress(rows: Sequence[list[str]]) -> Iterable[list[str]]:
    if not sys.stderr.isatty():
        return rows
    from rich.console import Console
    from rich.progress import track

    return track(rows, description="", console=Console(stderr=True), transient=True)


def _record(report: Report, lang: str) -> dict[str, object]:
    def fields(found: Verdict) -> dict[str, object]:
        read = ", ".join(map(str, found.read))
        return {"verdict": found.verdict, "mistakes": found.mistakes, "feedback": found.text(lang), "read": read}

    return {
        "answers": [{"label": label, **fields(found)} for label, found in report.answers.items()],
        "lines": [{"line": line, **fields(found)} for line, found in report.lines.items()],
    }


def _page(report: Report, source: Source, lang: str) -> Iterator[str]:
    from symbayes.render.columns import styled, width

    def row(margin: str, found: Verdict, text: str) -> str:
        word = found.verdict.ljust(10)
        word = styled(word, COLOURS.get(found.verdict, "yellow")) if is_coloured() else word
        return f"{margin:>4} {word}  {text}"

    def feedback(found: Verdict) -> str:
        text = found.text(lang)
        room = (get_terminal_size((100, 0)).columns - len(INDENT)) * len(text) // width(text)  # Hangul is wide
        return f"\n{INDENT}".join(wrap(text, max(room, 20), break_long_words=False, break_on_hyphens=False))

    lines = clean(source.text).split("\n")
    for number, found in report.lines.items():
        yield row(
            f"{number} ", found, "".join(char if char.isprintable() else " " for char in lines[number - 1].strip())
        )
        yield from [INDENT + feedback(found)] * (not found.is_right)
    yield from [""] * bool(report.lines)
    for label, found in report.answers.items():
        yield row(f"{label}:", found, feedback(found))
