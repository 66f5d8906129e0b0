"""The options that the commands share."""

from enum import StrEnum
from pathlib import Path
from typing import Annotated

from typer import Option


class Format(StrEnum):
    text = "text"
    latex = "latex"
    markdown = "markdown"
    html = "html"
    json = "json"


class Language(StrEnum):
    en = "en"
    ko = "ko"


class Detail(StrEnum):
    answer = "answer"
    brief = "brief"
    full = "full"


LangOption = Annotated[Language, Option("--lang", help="The language of reasons and messages.")]
DetailOption = Annotated[Detail, Option("--detail", help="The answer alone, the main steps, or every step.")]
TimeoutOption = Annotated[float, Option("--timeout", min=0, metavar="SECONDS", help="The time limit for a question.")]
EncodingOption = Annotated[str, Option("--encoding", metavar="NAME", help="The input's encoding, such as cp949.")]
OutputOption = Annotated[Path | None, Option("-o", "--output", metavar="OUT", help="Write to this file.")]
