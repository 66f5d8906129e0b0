"""The plainest spelling: ASCII signs, `*` always written, Greek spelled out."""

from symbayes.notation.printer import Printer
from symbayes.notation.term import Term


def plain(term: Term) -> str:
    return Printer().show(term).text
