"""Names mean what a reader takes them to mean: np is a product, A^c is a complement, and thta is a slip of the pen.

Rewriting never fails. The checks come after it, so that a fault in a question can fail that question alone.
"""

from collections.abc import Mapping, Sequence
from typing import cast

from symbayes.algebra.values import Value
from symbayes.errors import located
from symbayes.model.model import Model
from symbayes.model.names.conditions import check_conditions, with_complements
from symbayes.model.names.glossary import Glossary
from symbayes.model.names.labels import check_labels
from symbayes.model.names.misspelling import check_spelling
from symbayes.model.names.runs import Runs
from symbayes.model.names.words import check_words
from symbayes.model.network import Network
from symbayes.notation.statement import Find, Statement


def as_meant(statements: Sequence[Statement], data: Mapping[str, Value], network: Network) -> Sequence[Statement]:
    """The statements with runs of letters split and complements written out, once they pass the checks."""
    glossary = _rewritten(Glossary(statements, data, network), start=0)
    for statement in glossary.stated:
        _check(statement, glossary)
    return glossary.statements


def question_as_meant(find: Find, model: Model) -> Find:
    """The same for a question, which need not be one of the model's own."""
    if "glossary" not in model.memo:
        model.memo["glossary"] = Glossary(model.statements, model.data, model.network)
    glossary = model.memo["glossary"]
    if not any(find is statement for statement in glossary.statements):
        others = [statement for statement in glossary.statements if statement != find]
        glossary = _rewritten(glossary.revised([*others, find]), start=len(others))
        find = cast(Find, glossary.statements[-1])
    _check(find, glossary)
    return find


def _rewritten(glossary: Glossary, start: int) -> Glossary:
    """Runs come apart first, since the complement in AB^c is of B alone."""
    settled, runs = glossary.statements[:start], Runs(glossary)
    glossary = glossary.revised([*settled, *map(runs.split, glossary.statements[start:])])
    return glossary.revised([*settled, *(with_complements(one, glossary) for one in glossary.statements[start:])])


def _check(statement: Statement, glossary: Glossary) -> None:
    with located(statement.place):
        check_words(statement, glossary)
        check_conditions(statement, glossary)
        check_labels(statement, glossary)
        check_spelling(statement, glossary)
