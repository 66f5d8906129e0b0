"""A page in LaTeX, for pdflatex."""

import re
from collections.abc import Iterator, Sequence
from itertools import zip_longest

from symbayes.notation.latex import Latex, escape
from symbayes.notation.spellings import SIGNS, SUBSCRIPTS, SUPERSCRIPTS
from symbayes.notation.term import Op, Term, walk
from symbayes.render.columns import width
from symbayes.render.format import Format, Number, Row
from symbayes.render.page import Page, Phrase, Steps, Table

HANGUL = "[\u3131-\u318e\uac00-\ud7a3\u4e00-\u9fff]"
TABLE_ROWS = 25  # a longer table is set in parts, so that a page can end between them

BOXED_ROWS = r"\\[ \\boxed{\\begin{aligned}\1\\end{aligned}} \\]"

_SIGNS = {sign: command for command, sign in SIGNS.items() if command[1:].isalpha() and sign in "∝∫∂"}
_SIGNS |= {"−": "-", "→": r"\to", "∈": r"\in", "√": r"\surd", "ℓ": r"\ell", "±": r"\pm", "ᵢ": "{}_i"}
_SIGNS |= {sign: f"{{}}^{n}" for n, sign in enumerate(SUPERSCRIPTS)}
_SIGNS |= {sign: f"{{}}_{n}" for n, sign in enumerate(SUBSCRIPTS)}
_FOREIGN = re.compile(f"(?!{HANGUL})[^\n -~À-ž·°‘’“”–—…]")
_TOKEN = re.compile(r"\\(?:begin|end)\{cases\}|\\[a-zA-Z]+|\\.|\S")
_WIDTHS = {  # in ems, in Computer Modern; the rest are letters
    token: size
    for size, tokens in {
        0.0: r"\text \mathrm \hat \widehat \bar \displaystyle \allowbreak",
        0.2: r"\, \thinspace \operatorname",
        0.3: r". ! ' i l t j",
        0.4: r"( ) [ ] \left \right \lvert \rvert",
        0.5: r"0 1 2 3 4 5 6 7 8 9 , ; / e s c r",
        0.85: r"\cdot \mid \% \sqrt \colon m w",
        1.25: r"+ - \cap \cup \times \in \quad \infty \int",
        1.35: r"= < > \lt \gt \le \ge \ne \approx \propto \sim \dots \ldots",
        1.7: r"\sum \prod \log \exp \sin \cos \tan \lim \to",
        2.4: r"\max \min \bmod \arctan",
    }.items()
    for token in tokens.split()
}


def _extent(tokens: Iterator[str]) -> float:
    """The width of what comes before the end of a group, or of `cases`."""
    rows = [[0.0]]
    for token in tokens:
        if token in ("}", r"\end{cases}"):
            break
        if token == "&":
            rows[-1].append(1.0)
        elif token in (r"\\", r"\cr"):
            rows.append([0.0])
        else:
            rows[-1][-1] += _atom(token, tokens)
    return sum(map(max, zip_longest(*rows, fillvalue=0.0)))


def _atom(token: str, tokens: Iterator[str]) -> float:
    match token:
        case "{" | r"\begin{cases}":
            return _extent(tokens) + 2 * (token != "{")
        case r"\frac" | r"\dfrac" | r"\binom":
            return max(_atom(next(tokens), tokens) for _ in "ab") + (1.5 if token == r"\binom" else 0.3)
        case "^" | "_":
            return 0.72 * _atom(next(tokens, ""), tokens)
    return _WIDTHS.get(token, 0.8 if token.lstrip("\\")[:1].isupper() else 0.56 * width(token[-1:]))


class Typeset(Format):
    """A format whose mathematics is LaTeX."""

    quad = r"\quad "

    def printer(self, term: Term, inline: bool = False) -> Latex:
        return Latex(term, inline)

    def measure(self, math: str) -> float:
        return _extent(iter(_TOKEN.findall(math)))

    def aligned(self, lines: Sequence[Sequence[Row]], room: float) -> list[list[Row]]:
        """The lines as one aligned display if they fit so, and else as one each."""
        rows = [row for line in lines for row in line]
        fits = sum(max(map(self.measure, side)) for side in zip(*rows, strict=True)) <= room
        return [rows] if fits and all(line[0].left for line in lines) else list(map(list, lines))

    def cell(self, phrase: Phrase) -> str | None:
        """A cell's formula, stacked, if it has a fraction of more than two numbers."""
        match phrase:
            case (Term() as term,) if any(
                isinstance(part, Op) and part.head in ("/", "if") and any(side.children for side in part.args)
                for part in walk(term)
            ):
                return r"\displaystyle " + self.printer(term).show(term).text
        return None


class Tex(Typeset):
    room, indent = 34.0, 2.5  # a fragment fits the standard article

    def destine(self, whole: bool, coloured: bool) -> None:
        super().destine(whole, coloured)
        self.room = 44.5 if whole else self.room

    def escape(self, text: str) -> str:
        return escape(text).replace("[", "{[}")

    def phrase(self, phrase: Phrase) -> str:
        return _known(super().phrase(phrase))

    def inline(self, term: Term) -> str:
        return "$" + r"\allowbreak ".join(self.broken(self.printer(term, True).show(term).text, self.room / 2)) + "$"

    def display(self, lines: Sequence[Sequence[Row]], room: float) -> str:
        return _known("\n".join(self.environment(rows, room) for rows in self.aligned(lines, room)))

    def environment(self, rows: list[Row], room: float) -> str:
        lines = [f"  {left} &{right}" for left, right in rows]
        if sum(max(map(self.measure, side)) for side in zip(*rows, strict=True)) > room + 0.4:
            body = " \\\\\n".join(lines)
            return "\\[" + _shrunk(f"$\\begin{{aligned}}\n{body}\n\\end{{aligned}}$") + "\\]"
        if len(rows) == 1:
            return rf"\[ {' '.join(rows[0]).strip()} \]"
        return "\n".join([r"\begin{align*}", " \\\\\n".join(lines), r"\end{align*}"])

    def table(self, table: Table, room: float) -> str:
        cells = [
            [_known(f"${stacked}$") if (stacked := self.cell(cell)) else self.phrase(cell) for cell in row]
            for row in (table.header, *table.rows)
        ]
        size = sum(max(map(self.measure, column)) + 0.2 for column in zip(*cells, strict=True))
        header, *rows = ("  " + " & ".join(row) + r" \\" for row in cells)
        between = "\n  \\addlinespace\n" if any(r"\displaystyle" in row for row in rows) else "\n"
        parts = []
        for start in range(0, len(rows), TABLE_ROWS):
            body = [r"  \toprule", header, r"  \midrule", between.join(rows[start : start + TABLE_ROWS])]
            text = "\n".join([rf"\begin{{tabular}}{{{'l' * len(table.header)}}}", *body, r"  \bottomrule"])
            text += "\n\\end{tabular}"
            parts.append(f"\\[\n{_shrunk(text) if size > room else text}\n\\]")  # so it stays with its reason
        return "\n".join(parts)

    def steps(self, steps: Steps, within: Number) -> str:
        items = []
        for count, item in enumerate(steps.items, 1):
            mark = f"[{'.'.join(map(str, (*within, count)))}]" if within else ""
            items += [rf"\item{mark} {self.phrase(item.reason)}", *self.blocks(item.body, (*within, count))]
        is_deep = len(within) >= 3  # LaTeX nests only so far, and the page may itself be in a list
        return "\n".join(items if is_deep else [r"\begin{enumerate}", *items, r"\end{enumerate}"])

    def paragraph(self, phrase: Phrase, room: float) -> str:
        return r"\par " + self.phrase(phrase)

    def page(self, page: Page) -> str:
        label = rf"\textbf{{({self.phrase((page.label,))})}}\enspace " if page.label else ""
        lines = [r"\begin{flushleft}\allowdisplaybreaks", label + self.phrase(page.question) + "."]
        answer = list(map(_boxed, self.blocks(page.answer, (0,))))
        if len(answer) == 1 and isinstance(words := page.answer[0], tuple):
            answer = [rf"\[ \fbox{{\parbox{{0.8\linewidth}}{{\centering {self.phrase(words)}}}}} \]"]
        lines += [*answer, *[self.phrase(page.note) + "."] * bool(page.note)]
        return "\n".join([*lines, *[self.steps(page.steps, ())] * bool(page.steps.items), r"\end{flushleft}"])

    def problem(self, title: str, paragraphs: Sequence[Phrase], statements: Sequence[Phrase]) -> str:
        parts = [rf"\section*{{\raggedright {self.phrase((title,))}}}"] * bool(title)
        for environment, phrases in (("flushleft", paragraphs), ("quote", statements)):
            body = "\n\n".join(map(self.phrase, phrases))
            parts += [f"\\begin{{{environment}}}\\raggedright\n{body}\n\\end{{{environment}}}"] * bool(body)
        return "\n".join(parts)

    def document(self, title: str, body: str) -> str:
        lines = [r"\documentclass[a4paper]{article}", r"\usepackage[T1]{fontenc}", r"\usepackage{lmodern,exscale}"]
        lines += [r"\usepackage[textwidth=45em,vmargin=25mm]{geometry}"]
        lines += [rf"\usepackage{{{name}}}" for name in packages(body)]
        return "\n".join([*lines, r"\begin{document}", "", body, "", r"\end{document}"])


def packages(body: str) -> list[str]:
    """The packages that this fragment needs."""
    signs = {"amsmath": "", "booktabs": r"\\toprule", "graphicx": r"\\resizebox", "kotex": HANGUL}
    return [name for name, sign in (signs | {"pgfplots": r"\\begin\{tikzpicture"}).items() if re.search(sign, body)]


def _boxed(block: str) -> str:
    if block.count("\n") > 10:  # a page cannot end inside a box
        return block
    block = re.sub(r"(?m)^\\\[ (.*) \\\]$", r"\\[ \\boxed{\1} \\]", block)
    return re.sub(r"(?s)\\begin\{align\*\}(.*?)\\end\{align\*\}", BOXED_ROWS, block)


def _shrunk(box: str) -> str:
    return rf"\resizebox{{\ifdim\width>\linewidth\linewidth\else\width\fi}}{{!}}{{{box}}}"


def _known(text: str) -> str:
    """pdflatex stops at a character that it has no glyph for, so such a one is named by its code point."""
    text = re.sub("([a-zA-Z])\u0304", r"\\ensuremath{\\bar \1}", re.sub("-(?=-)", "-{}", text))
    return _FOREIGN.sub(
        lambda char: rf"\ensuremath{{{_SIGNS[char[0]]}}}" if char[0] in _SIGNS else f"(U+{ord(char[0]):04X})", text
    )
