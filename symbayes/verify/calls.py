"""Every question and operator that can be worked out numerically, by name."""

from collections.abc import Callable
from dataclasses import replace

from symbayes.notation.term import Call, conjuncts
from symbayes.verify import calculus, decisions, estimates, solving
from symbayes.verify.problem import is_condition
from symbayes.verify.questions import QUESTIONS
from symbayes.verify.scope import Scope, is_constant
from symbayes.verify.search import Solutions
from symbayes.verify.values import Value, flattened

Evaluator = Callable[[Call, Scope], Value]

SEARCHES: dict[str, Callable[[Call, Scope], Solutions]] = {
    "MLE": estimates.estimate,
    "MAP": estimates.estimate,
    "argmax": estimates.optimum,
    "argmin": estimates.optimum,
    "solve": solving.solve,
    "decide": decisions.decide,
    "threshold": decisions.threshold,
}


def _found(term: Call, scope: Scope) -> Value:
    return SEARCHES[term.name](term, scope).value


def _once(evaluator: Evaluator) -> Evaluator:
    """A question that is the same on every row, as E(X) is in E((X - E(X))^2), is answered once."""

    def evaluate(term: Call, scope: Scope) -> Value:
        values = {name: scope.values[name] for name in sorted(scope.problem.reach(term)) if name in scope.values}
        if not is_constant(list(values.values())) or (scope.is_in_question and _has_bare_evidence(term)):
            return evaluator(term, scope)
        key = (term, scope.is_in_question, tuple(values), tuple(flattened(list(values.values()))))
        if key not in scope.trial.memo:
            scope.trial.memo[key] = evaluator(term, replace(scope, values=values, drawn={}, size=1))
        return scope.trial.memo[key]

    return evaluate


def _has_bare_evidence(term: Call) -> bool:
    return not all(map(is_condition, conjuncts(*term.given))) or term.name.endswith("likelihood")


_ASKED: dict[str, Evaluator] = {
    **QUESTIONS,
    **dict.fromkeys(SEARCHES, _found),
    "likelihood": estimates.likelihood,
    "loglikelihood": estimates.likelihood,
    "Fisher": estimates.fisher,
    "risk": decisions.risk,
    "least expected loss": decisions.least_expected_loss,
}
CALLS: dict[str, Evaluator] = {
    **{name: _once(evaluator) for name, evaluator in _ASKED.items()},
    "integral": calculus.integral,
    "sum": calculus.sum_of,
    "diff": calculus.diff,
    "limit": calculus.limit,
    "root": solving.root,
}
