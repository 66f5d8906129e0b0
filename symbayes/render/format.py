"""What the formats share: the walk over a page, and the breaking of long lines."""

import re
from abc import ABC, abstractmethod
from collections.abc import Iterator, Sequence
from itertools import groupby, pairwise
from typing import ClassVar, NamedTuple

from symbayes.notation.printer import Printer, alternatives
from symbayes.notation.spellings import Level
from symbayes.notation.term import Chain, Term
from symbayes.render.page import Block, Page, Phrase, Steps, Table
from symbayes.wording import Message

# Where a line may break, best first, in the Unicode and the LaTeX spelling.
BREAKS = (
    r"(?<= )(?=(?:\\text\{ )?(?:if|else) )",
    r"(?<= )(?=(?:\\text\{ )?(?:and|or|\\cap|\\cup) )",
    r"(?<=[,;] )",
    r"(?<= )(?=(?:[=<>≤≥|]|\\le|\\ge|\\mid) )",
    r"(?<= )(?=[-−+] )",
    r"(?<=[) ])(?=/)",
    r"(?<= )(?=(?:·|\\cdot) )",
    r"(?<=[^\\] )|(?=\\,)",
)
_BREAKS = re.compile("|".join(f"({pattern})" for pattern in BREAKS))
_NESTING = re.compile(r"\\(?:left|right|begin|end|[lr]brace)\b|\\.|[][(){}]")
_GROUPING = ("{", "}", r"\left", r"\right", r"\begin", r"\end")
_OPENING = ("(", "[", r"\{", r"\lbrace", *_GROUPING[::2])
_CLOSING = (")", "]", r"\}", r"\rbrace", *_GROUPING[1::2])

Number = tuple[int, ...]  # of a step: (2, 1) is the first inside the second


class Row(NamedTuple):
    """One row of a display, cut where the rows align."""

    left: str
    right: str


class Format(ABC):
    room: float  # the width of a line, in the units of `measure`
    indent: ClassVar[float]  # the room that each level of steps takes
    quad: ClassVar[str]  # what a continued row begins with
    stacks: ClassVar[bool] = True  # whether fractions and cases stand in two dimensions

    def __init__(self, lang: str = "en") -> None:
        self.lang, self.whole, self.coloured = lang, False, False

    def destine(self, whole: bool, coloured: bool) -> None:
        """Say where the pages go: into a whole document and not a fragment, or to a terminal that shows colour."""
        self.whole, self.coloured = whole, coloured

    @abstractmethod
    def printer(self, term: Term, inline: bool = False) -> Printer: ...

    @abstractmethod
    def measure(self, math: str) -> float: ...

    @abstractmethod
    def escape(self, text: str) -> str: ...

    @abstractmethod
    def inline(self, term: Term) -> str: ...

    @abstractmethod
    def display(self, lines: Sequence[Sequence[Row]], room: float) -> str: ...

    @abstractmethod
    def table(self, table: Table, room: float) -> str: ...

    @abstractmethod
    def steps(self, steps: Steps, within: Number) -> str: ...

    @abstractmethod
    def page(self, page: Page) -> str: ...

    @abstractmethod
    def problem(self, title: str, paragraphs: Sequence[Phrase], statements: Sequence[Phrase]) -> str: ...

    def document(self, title: str, body: str) -> str:
        return body

    def paragraph(self, phrase: Phrase, room: float) -> str:
        return self.phrase(phrase)

    def phrase(self, phrase: Phrase) -> str:
        return "".join(self.escape(part) if isinstance(part, str) else self.inline(part) for part in phrase)

    def words(self, key: str) -> str:
        return Message(key).text(self.lang)

    def blocks(self, blocks: Sequence[Block], within: Number = ()) -> Iterator[str]:
        room = self.room - self.indent * min(len(within), 4)
        for is_math, run in groupby(blocks, lambda block: isinstance(block, Term)):
            lines = []
            for block in run:
                if isinstance(block, Term):
                    lines.append(self.rows(block, room))
                elif isinstance(block, Steps):
                    yield self.steps(block, within)
                else:
                    yield self.table(block, room) if isinstance(block, Table) else self.paragraph(block, room)
            if is_math:
                yield self.display(lines, room)

    def rows(self, line: Term, room: float) -> list[Row]:
        """A chain stays on one row if it fits. Else each link starts a row, but a short one trails the row before."""
        if not isinstance(line, Chain):
            return [Row("", piece) for piece in self.pieces(line, "", room)]
        printer = self.printer(line)
        left = printer.at(Level.RANGE, line.terms[0])
        is_long = any(self.measure(left + printer.show(side).text) > 1.5 * room for side in line.terms[1:])
        is_wide = self.measure(left) > (0.25 if is_long else 0.4) * room
        rest = room - self.measure(self.quad if is_wide else left + " ")
        links = zip(line.links, line.terms[1:], strict=True)
        sides = [self.pieces(side, printer.sign(link) + " ", rest) for link, side in links]
        joined = " ".join(piece for side in sides for piece in side)
        if all(len(side) == 1 for side in sides) and self.measure(f"{left} {joined}") <= room:
            return [Row(left, joined)]
        rights = sides[0]
        for before, side in pairwise(sides):
            is_short = len(side) == len(before) == 1 and self.measure(side[0]) < room / 5
            if is_short and self.measure(longer := f"{rights[-1]} {side[0]}") <= rest:
                rights[-1] = longer
            else:
                rights = rights + side
        if is_wide:
            return [
                *(Row("", piece) for piece in self.pieces(line.terms[0], "", room)),
                *(Row("", self.quad + right) for right in rights),
            ]
        return [Row("" if at else left, right) for at, right in enumerate(rights)]

    def pieces(self, term: Term, link: str, room: float) -> list[str]:
        """One side of a chain, in pieces that fit. What cannot be broken as it is stacked is set with slashes."""
        cases, other = alternatives(term)
        for inline in (False, True):
            printer = self.printer(term, inline)
            if cases and (inline or not self.stacks):
                return self.cases(printer, cases, other, link, room)
            text = link + printer.at(Level.RANGE if link and not cases else Level.IF, term)
            first, *rest = self.broken(text, room)
            found = [first, *(self.quad + piece for piece in rest)]
            if not self.stacks or max(map(self.measure, found)) <= room:
                break
        return found

    def cases(self, printer: Printer, cases: list[tuple[Term, Term]], other: Term, link: str, room: float) -> list[str]:
        """A row for each case, where there is no brace to gather them."""
        values = [printer.at(Level.OR, value) for value in (*(value for value, _ in cases), other)]
        tests = [f"{printer.sign('if')} {printer.show(test).text}" for _, test in cases]
        tests.append(printer.sign("otherwise"))
        widest = max(map(self.measure, values)) if not self.stacks and max(map(len, values)) < room / 2 else 0
        found: list[str] = []
        for value, test in zip(values, tests, strict=True):
            gap = " " * int(max(widest - self.measure(value), 0) + 2)
            first, *rest = self.broken(f"{link if not found else self.quad}{value},{gap}{test}", room)
            found += [first, *(2 * self.quad + piece for piece in rest)]
        return found

    def broken(self, text: str, room: float) -> list[str]:
        """The text cut at its best breaks, outermost first. In LaTeX, nothing is cut inside a group."""
        if self.measure(text) <= room:
            return [text]
        room -= 2 * self.measure(self.quad)
        costs, depth, grouped, start = {}, 0, 0, 0
        for found in _BREAKS.finditer(text, min(len(text), 3)):
            for sign in _NESTING.findall(text, start, found.start()):
                step = (sign in _OPENING) - (sign in _CLOSING)
                depth, grouped = depth + step, grouped + step * (self.stacks and sign in _GROUPING)
            start = found.start()
            if not grouped and start < len(text):
                costs[start] = depth, found.lastindex
        return self.cut(text, 0, len(text), costs, room)

    def cut(self, text: str, start: int, end: int, costs: dict[int, tuple[int, int | None]], room: float) -> list[str]:
        if not costs or self.measure(text[start:end]) <= room:
            return [text[start:end]]
        best = min(costs.values())
        pieces: list[str] = []
        inner: dict[int, tuple[int, int | None]] = {}
        for at, cost in [*costs.items(), (end, best)]:
            if cost != best:
                inner[at] = cost
                continue
            if pieces and self.measure(pieces[-1]) < room / 4 and self.measure(text[start:at]) > room:
                start -= len(pieces.pop())  # a scrap gets no row to itself
            first, *rest = self.cut(text, start, at, inner, room)
            joins = pieces and not rest and self.measure(pieces[-1] + first) <= room
            pieces += [pieces.pop() + first] if joins else [first, *rest]
            start, inner = at, {}
        return pieces
