"""`symbayes solve`."""

import json
from typing import Annotated

import typer
from typer import Argument, Option

from symbayes import limits
from symbayes.cli.faults import Source, guarded, locate, report
from symbayes.cli.options import Detail, DetailOption, Format, LangOption, Language, TimeoutOption
from symbayes.errors import Error


def solve(
    files: Annotated[list[str], Argument()],
    find: Annotated[list[str] | None, Option()] = None,
    format: Format = Format.text,
    lang: LangOption = Language.en,
    detail: DetailOption = Detail.brief,
    timeout: TimeoutOption = limits.SECONDS,
) -> None:
    """Answer a problem's questions."""
    from symbayes.derive.question import derive
    from symbayes.notation.problem import read_find
    from symbayes.readers.files import read_model, read_text
    from symbayes.render import render_derivation
    from symbayes.render.record import record

    status = 0

    def failed(error: Error) -> dict[str, object]:
        nonlocal status
        status = max(status, error.status)
        if format != "json":
            report(error, lang, source)
        line, column = locate(error, source)[1] or (None, None)
        return {"error": error.message.text(lang), "line": line, "column": column}

    for name in files:
        source = Source(name)
        out: dict[str, object] = {"file": name}
        try:
            with guarded():
                source = Source(name, read_text(name))
                finds = [read_find(text) for text in find or ()]
                with limits.deadline(timeout):
                    model = read_model(source.text, finds)
            out["answers"] = answers = []
            for number, question in enumerate(finds or model.finds, 1):
                try:
                    with guarded():
                        derivation = derive(model, question, str(number), timeout)
                        if derivation.error:
                            raise derivation.error
                        if format == "json":
                            answers.append(record(derivation, lang))
                        else:
                            print(render_derivation(derivation, format, lang, detail))
                except Error as error:
                    answers.append({"label": question.label or str(number), **failed(error)})
        except Error as error:
            out |= failed(error)
        if format == "json":
            print(json.dumps(out, ensure_ascii=False), flush=True)
    raise typer.Exit(status)
