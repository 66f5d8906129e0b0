"""Text to tokens. Every spelling of a sign or a letter becomes one token here."""

import re
import unicodedata
from collections.abc import Iterator
from typing import NamedTuple

from symbayes.errors import BadInput, Place
from symbayes.notation.spellings import (
    CALLS,
    CIRCUMFLEX,
    COMMAND_NAMES,
    ESCAPES,
    GREEK,
    KEYWORDS,
    LETTERS,
    MACRON,
    SIGNS,
    SUBSCRIPTS,
    SUPERSCRIPTS,
)


class Token(NamedTuple):
    """A sign's or keyword's kind is its plain spelling. The other kinds are `number`, `line`, `end`, and four of name:
    `name`, `letter` (θ or \\theta), `quoted` and `text` (\\text{...})."""

    kind: str
    text: str
    place: Place
    spaced: bool


NAMES = frozenset({"name", "letter", "quoted", "text"})
DIFFERENTIAL = re.compile(r"d[a-zA-Z](_\w+)?")
OPENERS, CLOSERS = frozenset("([{"), frozenset(")]}")

_CLEAN = (
    {code: code - 0xFEE0 for code in range(0xFF01, 0xFF5F)}  # full-width ASCII
    | dict.fromkeys(map(ord, "\ufeff\u200b\u2060\u00ad"))
    | str.maketrans("“”„‘’‐‑‒–—−µϑϕϵϱ∆〜", '"""\'\'------μθφερΔ~')
)
_SIZED_BARS = {r"\left": "⟨|", r"\middle": "∣"}
_RAISED_LETTERS = "ᵃᵇᶜᵈᵉʲᵏᵐⁿᵖʳˢᵗˣʸᶻ"
_UNESCAPES = {escape: char for char, escape in ESCAPES.items()}
_ESCAPE = re.compile("|".join(map(re.escape, _UNESCAPES)))

_GREEK = "".join(LETTERS)
_LETTER = rf"[^\W\d_{_GREEK}{SUPERSCRIPTS}{SUBSCRIPTS}{_RAISED_LETTERS}ᵢℓ𝔼ℙ¼-¾⅐-⅞]"
_MARK = "[\u0300-\u036f\u0591-\u05c7\u064b-\u065f\u0900-\u0eff]"  # accents and vowel signs, which `\w` leaves out
_TOKEN = re.compile(
    rf"""(?P<space>(?:[^\S\n]|\#.*|\$|\\[,;:!\ ()\[\]]|\\(?:q?quad|displaystyle|limits)(?![a-zA-Z]))*+)
    (?:(?P<sign>[-=<>!*]=?(?<![-*]=)(?![>*])|[(),|+/^\[\]])
    |(?P<number>(?:[0-9]+(?:\.[0-9]+)?|\.[0-9]+)(?:[eE][-+]?[0-9]+)?)
    |(?P<greek>(?=[α-ωΑ-Ω]{{0,3}}[ά-ΰϊ-ώςοΆ-Ώ])[Ά-ώ]+)
    |(?P<name>{_LETTER}(?:{_LETTER}|[0-9]|{_MARK}|_(?![{{(\\{_GREEK}]))*+)
    |(?P<line>\n)
    |(?P<letter>[{_GREEK}][0-9]*[{MACRON}{CIRCUMFLEX}]?)
    |"(?P<quoted>(?:[^"\n]|"")++)"
    |(?P<raised>[{SUPERSCRIPTS}{_RAISED_LETTERS}⁻⁺]*[{SUPERSCRIPTS}{_RAISED_LETTERS}]|[{SUBSCRIPTS}]+)
    |\\(?:text(?:rm|it|bf)?|math(?:rm|it|bf|bb|cal|sf)|operatorname\*?)\s*\{{(?P<text>(?:\\.|\{{\}}|[^{{}}\\\n])++)\}}
    |(?P<sized>\\(?:left|right|middle|[bB]igg?[lrm]?)(?![a-zA-Z]))
    |(?P<other>\\(?:begin|end)\{{\w+\*?\}}|\\[a-zA-Z]+|\\.|\.\.\.?|->|\*\*|.)
    |(?P<end>\Z))""",
    re.VERBOSE,
)


def clean(text: str) -> str:
    """Undo what editors and word processors do to text."""
    text = text.replace("\r\n", "\n").replace("\r", "\n")
    return text if text.isascii() else unicodedata.normalize("NFC", text).translate(_CLEAN)


def tokens(text: str, lines: bool = False) -> list[Token]:
    """The tokens of a text, then `end`. With `lines`, each line break outside brackets is a token too."""
    found: list[Token] = []
    line, line_start, depth, broken, sized = 1, -1, 0, False, ""
    for match in _TOKEN.finditer(clean(text)):
        kind, start = match.lastgroup or "", match.end(1)
        word, place = match[kind], Place(line, start - line_start)
        spaced, broken = broken or start > match.start(), False
        if kind == "line":
            if lines and depth <= 0:
                found.append(Token(kind, "", place, True))
            line, line_start, broken = line + 1, start, True
        elif kind == "end":
            found.append(Token(kind, "", place, True))
            break
        elif kind == "number" or (kind == "name" and word.isascii()):
            found.append(Token(word if word in KEYWORDS else kind, word, place, spaced))
        elif kind == "sized":
            broken = spaced
        elif word in SIGNS and kind not in ("quoted", "text"):
            sign = _SIZED_BARS.get(sized, "|") if word == "|" else SIGNS[word]
            depth += (sign in OPENERS) - (sign in CLOSERS)
            found.append(Token(sign, word, place, spaced))
        else:
            found.extend(Token(*part, place, spaced and not at) for at, part in enumerate(_respell(kind, word, place)))
        sized = word if kind == "sized" else ""
    return found


def _respell(kind: str, word: str, place: Place) -> Iterator[tuple[str, str]]:
    """The kinds and texts that anything but a plain word, number or sign stands for."""
    if kind == "quoted":
        yield kind, word.replace('""', '"')
    elif kind == "text":
        yield _text(_ESCAPE.sub(lambda match: _UNESCAPES[match[0]], word))
    elif kind == "raised":
        level = unicodedata.normalize("NFKC", word).replace("−", "-")
        parts = ["_" if word[0] in SUBSCRIPTS else "^", "{", *re.findall(r"\d+|.", level), "}"]
        yield from (("number" if part.isdigit() else "name" if part.isalpha() else part, part) for part in parts)
    elif kind in ("name", "letter", "greek"):
        yield from _accented(word)
    elif word in COMMAND_NAMES:
        yield "name", COMMAND_NAMES[word]
    elif (letter := word[1:].removeprefix("var")) in GREEK:
        yield "letter", letter
    elif unicodedata.decomposition(word[0]).startswith("<fraction>"):
        top, bottom = unicodedata.normalize("NFKD", word).split("⁄")
        yield r"\frac", word
        yield from (("number" if part.isdigit() else part, part) for part in ("{", top, "}", "{", bottom, "}"))
    elif word == '"':
        raise BadInput("reader.open-quote", place)
    elif word.startswith("\\"):
        raise BadInput("reader.unknown-command", place, command=word)
    else:
        raise BadInput("reader.unknown-sign", place, sign=word if word.isprintable() else f"U+{ord(word[0]):04X}")


def _text(text: str) -> tuple[str, str]:
    word = text.strip()
    if word in KEYWORDS:
        return word, word
    if len(word) > 2 and word[0] == word[-1] == '"':
        return "quoted", word[1:-1]
    return "name" if word in CALLS or (len(word) == 1 and word.isalpha()) else "text", word or text


def _accented(word: str) -> Iterator[tuple[str, str]]:
    """x̄ is `\\bar x`, and θ̂_MAP is `\\hat θ _ MAP`."""
    parts = re.fullmatch(rf"(.[0-9]*)([{MACRON}{CIRCUMFLEX}]?)(?:_(.+))?", unicodedata.normalize("NFD", word))
    if not parts or not (parts[2] or parts[1][0] in LETTERS):
        yield "name", word
        return
    base, accent, subscript = parts.groups()
    if accent:
        yield r"\bar" if accent == MACRON else r"\hat", accent
    yield ("letter", LETTERS[base[0]] + base[1:]) if base[0] in LETTERS else ("name", base)
    if subscript:
        yield "_", "_"
        yield "number" if subscript.isdigit() else "name", unicodedata.normalize("NFC", subscript)


def is_bare(name: str) -> bool:
    """Whether a name reads as itself without quotes."""
    if name.isascii():
        return name.isidentifier() and name[0] != "_" and name not in KEYWORDS
    try:
        return tokens(name)[0][:2] == ("name", name)
    except BadInput:
        return False
