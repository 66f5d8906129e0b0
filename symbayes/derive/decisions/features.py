"""A question about bare features, answered at a symbolic value of each and then put in the features' own names."""

from dataclasses import replace

from sympy import Symbol

from symbayes.algebra.forms.write import write
from symbayes.algebra.relation import Region, Relation, compare
from symbayes.algebra.values import Value, symbol
from symbayes.derive.asked import components
from symbayes.derive.context import Answer, Context
from symbayes.derive.decisions.losses import Problem
from symbayes.derive.solve import by_cases
from symbayes.derive.unseen import Unseen, is_whole_list
from symbayes.model.vocabulary import outcomes
from symbayes.notation.term import Term, chain


def is_sample(term: Term, context: Context) -> bool:
    return is_whole_list(term, context) and not context.scope.length(str(term)).is_Integer


def singles(problem: Problem, context: Context) -> list[Term]:
    """The features one by one, but for lists of symbolic length."""
    return [
        x for term in problem.features for x in ([term] if is_sample(term, context) else components([term], context))
    ]


def equals(x: Symbol, value: Value) -> Relation:
    """In a relation, a label stands as the symbol of its name."""
    return compare(x, "=", symbol(str(write(value))) if isinstance(value, str) else value)


def at_each_value(problem: Problem, context: Context) -> list[tuple[Region, Answer]]:
    """The decision in each case of the features."""
    features = singles(problem, context)
    for feature in features:
        if not is_sample(feature, context) and (labels := dict.fromkeys(outcomes(feature, context.model))):
            rest = tuple(other for other in features if other != feature)
            return [
                ((equals(symbol(str(feature)), label), *region), answer)
                for label in labels
                for given in [(*problem.given, chain(feature, "=", write(label)))]
                for region, answer in at_each_value(replace(problem, features=rest, given=given), context)
            ]
    unseen = Unseen(replace(problem.question, name="decide", given=problem.given), features, context)
    cases = by_cases(lambda inner: inner.ask(unseen.question), list(unseen.back), unseen.context)
    context.known = unseen.context.known
    context.conditions += unseen.context.conditions
    return [
        (tuple(r.at(unseen.back) for r in case.region), Answer(unseen.random(case.result.value), case.result.steps))
        for case in cases
    ]
