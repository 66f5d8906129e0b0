"""Names mean what a reader takes them to mean: np is a product, A^c is a complement, and thta is a slip of the pen.

Rewriting never fails. The checks come after it, so that a fault in a question can fail that question alone.
"""

from collections.abc import Mapping, Sequence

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


def as_meant(statements: Sequence[Statement], data: Mapping[str, Value], network: Network) -> list[Statement]:
    """The statements with runs of letters split and complements written out, once they pass the checks."""
    glossary = Glossary(statements, data, network)
    runs = Runs(glossary)
    apart = [runs.split(statement) for statement in statements]
    if apart != list(statements):
        glossary = Glossary(apart, data, network)
    meant = [with_complements(statement, glossary) for statement in apart]
    if meant != apart:
        glossary = Glossary(meant, data, network)
    for statement in glossary.stated:
        _check(statement, glossary)
    return meant


def question_as_meant(find: Find, model: Model) -> Find:
    """The same for a question, which need not be one of the model's own."""
    glossary = _glossary(find, model)
    meant = with_complements(Runs(glossary).split(find), glossary)
    assert isinstance(meant, Find)
    _check(meant, glossary)
    return meant


def _glossary(find: Find, model: Model) -> Glossary:
    if "glossary" not in model.memo:
        model.memo["glossary"] = Glossary(model.statements, model.data, model.network)
    return model.memo["glossary"].asking(find)


def _check(statement: Statement, glossary: Glossary) -> None:
    with located(statement.place):
        check_words(statement, glossary)
        check_conditions(statement, glossary)
        check_labels(statement, glossary)
        check_spelling(statement, glossary)
