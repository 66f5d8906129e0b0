"""Columns of a CSV file as lists of exact numbers or of labels."""

import re
from collections.abc import Collection

from sympy import Expr, Rational

from symbayes import limits
from symbayes.algebra.values import Value
from symbayes.errors import BadInput, Place
from symbayes.notation.reader import spelled
from symbayes.readers.sheet import Sheet, cleaned, read_sheet

NUMBER = re.compile(r"([-+]?)(\d*)(?:[.,](\d*))?(?:[eE]([-+]?\d{1,4}))? ?(%?)(?:/([1-9]\d*))?", re.ASCII)
GROUPED = re.compile(r"[-+]?[1-9]\d{0,2}([,. '])\d{3}(?:\1\d{3})*(?:(?!\1)[.,]\d+)?", re.ASCII)


def read_data(text: str, wanted: Collection[str]) -> dict[str, list[Value]]:
    """The columns that have one of these names. A column may end early, but may have no gap."""
    sheet = read_sheet(text, wanted)
    sheet.rows[sheet.header][:] = [spelled(cleaned(title)) for title in sheet.rows[sheet.header]]
    body = [at for at in range(sheet.header + 1, len(sheet.rows)) if any(map(str.strip, sheet.rows[at]))]
    limits.within("list-length", len(body))
    width = len(sheet.rows[sheet.header])
    for at in body:
        if len(sheet.rows[at]) > width and any(map(str.strip, sheet.rows[at][width:])):
            raise BadInput("files.wide-row", Place(sheet.lines[at], 1), count=len(sheet.rows[at]), width=width)
    exact = set(sheet.rows[sheet.header])
    places = {name: place for name in wanted if (place := sheet.column(name)) is not None}
    places = {n: at for n, at in places.items() if n in exact or sheet.rows[sheet.header][at] not in wanted}
    return {name: _column(name, at, body, sheet) for name, at in places.items()}


def _column(name: str, at: int, body: list[int], sheet: Sheet) -> list[Value]:
    cells = [row[at] if at < len(row) else "" for row in map(sheet.rows.__getitem__, body)]
    while cells and not cells[-1].strip():
        cells.pop()
    texts = {cell: cell.strip() if cell.isascii() else cleaned(cell).replace("−", "-") for cell in dict.fromkeys(cells)}

    def fault(key: str, cell: str) -> BadInput:
        return BadInput(key, Place(sheet.lines[body[cells.index(cell)]], 1), name=name, cell=cell)

    if not cells:
        raise BadInput("files.empty-column", Place(sheet.lines[sheet.header], 1), name=name)
    point = _decimal_mark(texts.values(), sheet.delimiter if len(sheet.rows[sheet.header]) > 1 else ",")
    values: dict[str, Value] = {}
    for cell, text in texts.items():
        if not text:
            raise fault("files.gap", cell)
        if grouped := GROUPED.fullmatch(text):
            if point is None and grouped[1] in ",.":
                raise fault("files.two-readings", cell)
            text = text if grouped[1] == point else text.replace(grouped[1], "")
        values[cell] = _number(text, point) if any(map(str.isdigit, text[:3])) else None
    numbers = [cell for cell, value in values.items() if value is not None]
    if 2 * len(numbers) < len(values) or not numbers:
        return [texts[cell] if values[cell] is None else values[cell] for cell in cells]
    if len(numbers) < len(values):
        raise fault("files.not-a-number", next(cell for cell, value in values.items() if value is None))
    return list(map(values.__getitem__, cells))


def _decimal_mark(texts: Collection[str], delimiter: str) -> str | None:
    """`.` or `,`, as some cell shows beyond doubt. Failing that, 1.234 is in doubt between semicolons."""
    marked = [text for text in texts if "," in text] or (
        [text for text in texts if "." in text] if delimiter == ";" else []
    )
    if not marked:
        return "."
    for text in texts:
        marks = re.findall("[.,]", text)
        if marks and (not GROUPED.fullmatch(text) or marks[0] != marks[-1]) and text[-1].isdigit():
            return marks[-1]
        if len(marks) > 1 and GROUPED.fullmatch(text):
            return {".": ",", ",": "."}[marks[0]]
    return "," if delimiter == ";" and "," in marked[0] else None


def _number(text: str, point: str | None) -> Expr | None:
    match = NUMBER.fullmatch(text)
    if not match or not (match[2] or match[3]) or (match[3] is not None and (point or ".") not in text):
        return None
    sign, whole, fraction, exponent, percent, divisor = match.groups("")
    limits.within("written-digits", 3 * len(text))
    shift = int(exponent or 0) - len(fraction) - 2 * len(percent)
    top = int(sign + whole + fraction)
    return Rational(top * 10 ** max(shift, 0), int(divisor or 1) * 10 ** max(-shift, 0))
