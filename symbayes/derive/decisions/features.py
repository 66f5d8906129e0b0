"""A question about bare features, answered at a symbolic value of each and then put in the features' own names."""

from dataclasses import replace

from sympy import Expr, Symbol

from symbayes.algebra.forms.write import write
from symbayes.algebra.relation import Region, Relation, compare
from symbayes.algebra.values import Value, element, symbol
from symbayes.derive.asked import components
from symbayes.derive.context import Answer, Context
from symbayes.derive.decisions.losses import Problem
from symbayes.derive.solve import by_cases, unused
from symbayes.model.scope import is_list, length
from symbayes.model.vocabulary import outcomes
from symbayes.notation.term import Name, Term, chain


def _is_symbolic_list(term: Term, context: Context) -> bool:
    return (
        isinstance(term, Name) and is_list(term.name, context.model) and not context.scope.length(term.name).is_Integer
    )


def is_sample(problem: Problem, context: Context) -> bool:
    return any(_is_symbolic_list(feature, context) for feature in problem.features)


def letters(problem: Problem, context: Context) -> dict[Name, Term]:
    """A letter for the value of each feature: x for X, and x_1 for X[1]."""
    found: dict[Name, Term] = {}
    for term in problem.features:
        for feature in [term] if _is_symbolic_list(term, context) else components([term], context):
            own = str(feature).lower().replace("[", "_").removesuffix("]")
            found[unused([*[own] * own.isidentifier(), *"xyztuv"], context, problem.question, *found)] = feature
    return found


def equals(x: Symbol, value: Value) -> Relation:
    """In a relation, a label stands as the symbol of its name."""
    return compare(x, "=", symbol(str(write(value))) if isinstance(value, str) else value)


def at_each_value(problem: Problem, context: Context) -> list[tuple[Region, Answer]]:
    """The decision in each case of the features."""
    values, model = letters(problem, context), context.model
    for feature in problem.features:
        if not _is_symbolic_list(feature, context) and (labels := dict.fromkeys(outcomes(feature, model))):
            rest = tuple(other for other in problem.features if other != feature)
            return [
                ((equals(symbol(str(feature)), label), *region), answer)
                for label in labels
                for given in [(*problem.given, chain(feature, "=", write(label)))]
                for region, answer in at_each_value(replace(problem, features=rest, given=given), context)
            ]
    lists = {x.name: length(str(term), model) for x, term in values.items() if _is_symbolic_list(term, context)}
    own = {symbol(x.name): symbol(str(term)) for x, term in values.items() if x.name not in lists}
    own |= {element(name): element(str(values[Name(name)])) for name in lists}
    observed = (*problem.given, *(chain(feature, "=", x) for x, feature in values.items()))
    question = replace(problem.question, name="decide", given=observed)
    wider = replace(context, model=replace(model, lists={**model.lists, **lists}))
    cases = by_cases(lambda inner: inner.ask(question), list(own), wider)
    context.known = wider.known

    def renamed(answer: Answer) -> Answer:
        return Answer(answer.value.xreplace(own) if isinstance(answer.value, Expr) else answer.value, answer.steps)

    return [(tuple(relation.at(own) for relation in case.region), renamed(case.result)) for case in cases]
