"""The `bayes` blocks and the references to answers in a Markdown or LaTeX file, and putting text in their place."""

import re
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from itertools import accumulate

from markdown_it import MarkdownIt

from symbayes.errors import BadInput, Place
from symbayes.render.latex import packages

OPTIONS = ("continue", "hide")
_BREAK = re.compile(r"\r\n|\r|\n")
_CODE = re.compile(r"\\.|<!--.*?-->|(?<!`)(`+)(?!`)(.+?)(?<!`)\1(?!`)", re.DOTALL)
_MATH = re.compile(rf"{_CODE.pattern}|(?P<math>\$\$.+?\$\$|\$(?!\s)[^$]+?(?<!\s)\$(?!\d))", re.DOTALL)
_TEX = re.compile(
    r"""\\begin\{(?P<verbatim>[vV]erbatim\*?|lstlisting|minted|comment|filecontents\*?)\} .*? \\end\{(?P=verbatim)\}
    | \\(?:verb\*?|lstinline) (?P<mark>[^a-zA-Z\s{\[]) [^\n]*? (?P=mark)
    | \\(?:url|href|lstinline)\{[^}]*\} | \\iffalse\b .*? \\(?:fi|else)\b | \\end\{document\} .*
    | \\begin\{bayes\} (?:\[(?P<options>[^]\n]*)\])? (?P<problem>.*?) (?P<end>\\end\{bayes\}|(?=\\begin\{bayes\})|\Z)
    | \\bayesref (?:\[(?P<digits>[^]\n]*)\])? \{(?P<label>[^}\n]*)\}
    | (?P<document>\\begin\{document\})
    | \\. | %[^\r\n]*""",
    re.DOTALL | re.VERBOSE,
)


@dataclass(frozen=True)
class Slot:
    """A stretch of the notes to be replaced. Each new line in it starts with the `margin`."""

    start: int
    end: int
    margin: str = ""


@dataclass(frozen=True, kw_only=True)
class Block(Slot):
    place: Place
    problem: str  # after enough blank lines and spaces that its places are the notes' own
    options: frozenset[str]


@dataclass(frozen=True, kw_only=True)
class Reference(Slot):
    label: str
    digits: str  # none for the exact answer, `3` for a decimal, `3%` for a percentage
    place: Place
    in_math: bool = False


def slots(text: str, format: str) -> list[Slot]:
    """In the order of the file. In LaTeX, a plain `Slot` is the end of the preamble."""
    return list(_in_latex(text) if format == "latex" else _in_markdown(text))


def filled(text: str, contents: Mapping[Slot, str], format: str) -> str:
    """New lines end as the file's own do. All that is outside the slots stays as it is."""
    line_end, parts, at = next(iter(_BREAK.findall(text)), "\n"), [], 0
    for slot in sorted(contents, key=lambda slot: slot.start):
        is_apart = isinstance(slot, Block) and format == "markdown"
        first, *others = (_apart(text, slot, contents[slot]) if is_apart else contents[slot]).split("\n")
        lines = [first, *(slot.margin + line if line else slot.margin.rstrip() for line in others)]
        parts += [text[at : slot.start], line_end.join(lines)]
        at = slot.end
    return "".join([*parts, text[at:]])


def _apart(text: str, block: Slot, content: str) -> str:
    """A fence may touch the lines around it, but a paragraph would run into them."""
    *_, above, start = ["", *_BREAK.split(text[: block.start])]
    _, below, *_ = [*_BREAK.split(text[block.end :], 2), ""]
    opens_item = start.strip("> \t\ufeff")
    return "\n" * bool(above.strip("> \t") and not opens_item) + content + "\n" * bool(below.strip("> \t"))


def missing_packages(preamble: str, body: str) -> list[str]:
    uncommented = re.sub(r"\\.|%.*", lambda found: "" if found[0][0] == "%" else found[0], preamble)
    loaded = " ".join(re.findall(r"\\(?:usepackage|documentclass)\s*(?:\[[^]]*\])?\s*\{([^}]*)", uncommented))
    loaded = re.sub(r"xetexko|luatexko|oblivoir", "kotex", loaded)
    return [name for name in packages(body) if body and not re.search(rf"\b{name}\b", loaded)]


def _in_markdown(text: str) -> Iterator[Slot]:
    lines = re.split(r"(?<=\n)|(?<=\r)(?!\n)", text)
    starts = [0, *accumulate(map(len, lines))]
    for token in MarkdownIt().disable("inline").parse(text.removeprefix("\ufeff")):
        first, after = token.map or (0, 0)
        if token.type == "inline":
            yield from _references(text, starts[first], starts[after])
        elif token.type == "fence" and (words := re.findall(r"[^\s{},.]+", token.info))[:1] == ["bayes"]:
            before = lines[first][: lines[first].index(token.markup)]
            start, own = starts[first] + len(before), [line.rstrip("\r\n") for line in lines[first:after]]
            body = token.content.removesuffix("\n").split("\n") if token.content else []
            place = _place(text, start)
            if len(own) < len(body) + 2:
                raise BadInput("notes.unclosed", place, end=token.markup)
            problem = "\n" * (first + 1) + "\n".join(
                line.rjust(len(raw)) for line, raw in zip(body, own[1:], strict=False)
            )
            margin, end = re.sub(r"[^>\t]", " ", before.lstrip("\ufeff")), starts[after - 1] + len(own[-1])
            yield Block(start, end, margin, place=place, problem=problem, options=_options(words[1:], place))


def _references(text: str, start: int, end: int, in_math: bool = False) -> Iterator[Reference]:
    for found in (_CODE if in_math else _MATH).finditer(text, start, end):
        if not in_math and found["math"]:
            yield from _references(text, *found.span(), in_math=True)
        elif found[1] == "`" and (words := re.fullmatch(r"bayes:\s*(\S+)\s*(.*)", found[2], re.DOTALL)):
            place = _place(text, found.start())
            yield Reference(*found.span(), label=words[1], digits=words[2], place=place, in_math=in_math)


def _in_latex(text: str) -> Iterator[Slot]:
    for found in _TEX.finditer(text):
        if found["document"]:
            yield Slot(found.start(), found.start())
        elif found["label"] is not None:
            digits, place = (found["digits"] or "").replace("\\%", "%"), _place(text, found.start())
            yield Reference(*found.span(), label=found["label"].strip(), digits=digits, place=place)
        elif found["problem"] is not None:
            place, (line, column) = _place(text, found.start()), _place(text, found.start("problem"))
            if not found["end"]:
                raise BadInput("notes.unclosed", place, end=r"\end{bayes}")
            options = _options(re.findall(r"[^\s,]+", found["options"] or ""), place)
            yield Block(
                *found.span(),
                place=place,
                problem="\n" * (line - 1) + " " * (column - 1) + found["problem"],
                options=options,
            )


def _options(words: list[str], place: Place) -> frozenset[str]:
    if unknown := [word for word in words if word not in OPTIONS]:
        raise BadInput("notes.unknown-option", place, option=unknown[0], options=OPTIONS)
    return frozenset(words)


def _place(text: str, offset: int) -> Place:
    lines = _BREAK.split(text[:offset])
    return Place(len(lines), len(lines[-1]) + 1)
