"""The figures that go with a derivation. Each maker takes the question and a `Context`, and returns one or None."""

from symbayes import limits
from symbayes.algebra.cases import Undecided
from symbayes.derivation import Derivation
from symbayes.derive.context import Context
from symbayes.derive.figures.classes import classes
from symbayes.derive.figures.network import network
from symbayes.derive.figures.parameter import likelihood, posterior
from symbayes.derive.figures.sampling import HasSymbols
from symbayes.derive.figures.tree import tree
from symbayes.errors import BadInput, Error
from symbayes.figure import Figure
from symbayes.model.build import bind, implied_lengths, including
from symbayes.model.model import Model
from symbayes.notation.statement import Find
from symbayes.notation.term import Call, Name

SECONDS = 10  # for each figure
MAKERS = {
    **dict.fromkeys(("P", "odds", "update", "MAP"), (network, tree, posterior)),
    **dict.fromkeys(("density", "E", "Var", "SD", "quantile", "Cov", "Cor"), (network, posterior)),
    **dict.fromkeys(("MLE", "likelihood", "loglikelihood"), (network, tree, likelihood)),
    **dict.fromkeys(("decide", "risk", "threshold"), (network, tree, posterior, classes)),
    "independent": (network,),
}


def figures(model: Model, derivation: Derivation, required: bool = False) -> list[Figure]:
    """Every figure that the question has. If one is `required` and there is none, the error says why."""
    question, found = derivation.question, []
    reason = derivation.error or BadInput("figures.none", question=question)
    while isinstance(question, Name) and question.name in model.asking:
        question = model.lets[question.name]
    for make in MAKERS.get(question.name, ()) if isinstance(question, Call) and not derivation.error else ():
        try:
            with limits.deadline(SECONDS):
                found.append(make(question, _context(model, derivation)))
        except HasSymbols as error:
            reason = error
        except Undecided as open_question:
            reason = HasSymbols(open_question.relation.expr.free_symbols)
        except Error:  # the answer stands without its figure
            continue
    if required and not any(found):
        raise reason
    return [figure for figure in found if figure]


def _context(model: Model, derivation: Derivation) -> Context:
    """With the values that follow `at` put in, but for those that sweep a symbol or pick a point of a curve."""
    model = including(model, Find(derivation.question, at=derivation.at))
    values = {name: Context(model, model.known).scope.value(term) for name, term in derivation.at}
    values = {
        name: value
        for name, value in values.items()
        if name not in model.random and not (isinstance(value, list) and name in model.symbols - model.lists.keys())
    }
    values |= implied_lengths(model, [derivation.question], values)
    model = bind(model, values) if values else model
    return Context(model, model.known)
