"""A student's shorthand in the problem's own terms: P(1 | white), D^c, p(θ | x) and ℓ'(θ)."""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import suppress
from dataclasses import replace

from symbayes.algebra.evaluate import as_key, unknown
from symbayes.algebra.forms.write import write
from symbayes.check.problem import Problem, is_question
from symbayes.check.reading import LIKELIHOODS
from symbayes.errors import BadInput, Error
from symbayes.notation.term import Call, Chain, Name, Number, Op, Term, call, chain, conjuncts, joined, names, op, walk


def meant(term: Term, problem: Problem, pointwise: bool = False) -> Term:
    """With `pointwise`, P(X) is the probability of each value of X, and not X's distribution."""
    known = problem.vocabulary.names
    match term:
        case Name(name) if name in LIKELIHOODS and name not in known and (found := parameters(problem)):
            return meant(call(LIKELIHOODS[name], *found), problem)
        case Name(name) if name not in known and (twin := _twin(name, problem)):
            return replace(term, name=twin)
        case Op("prime", (inner,)):
            return _derivative(inner, problem, 1)
        case Call("likelihood" | "loglikelihood"):
            return _derivative(term, problem, 0)
        case Call("P" | "density" | "odds"):
            return _probability(term, problem, pointwise or term.name == "density")
        case Call() if is_question(term):
            given = tuple(_event(part, problem) for part in term.given)
            question = replace(term, args=tuple(meant(arg, problem) for arg in term.args), given=given)
            takes_values = term.name in ("E", "Var", "SD", "Cov", "Cor", "quantile")
            return _at_each(question, problem, False) if takes_values else question
    return term.map(lambda child: meant(child, problem, pointwise))


def _twin(name: str, problem: Problem) -> str | None:
    """x for the variable X, where the problem has no x."""
    base = name.removesuffix("bar")
    is_twin = base not in problem.vocabulary.names and base.upper() in problem.lengths
    return base.upper() + name[len(base) :] if is_twin else None


def parameters(problem: Problem) -> tuple[Term, ...]:
    estimates = (q for q in problem.questions if q.name in ("MLE", "MAP", "likelihood", "loglikelihood", "Fisher"))
    return next((question.args for question in estimates), ())


def _derivative(term: Term, problem: Problem, order: int) -> Term:
    """The likelihood or its log, differentiated so many times, at the values that stand in its brackets."""
    match term:
        case Op("prime", (inner,)):
            return _derivative(inner, problem, order + 1)
        case Name(name) if name in LIKELIHOODS and parameters(problem):
            return _derivative(call(LIKELIHOODS[name], *parameters(problem)), problem, order)
        case Call("likelihood" | "loglikelihood", args, given):
            about = [q for q in problem.questions if q.given and set(q.args) & set(args)]
            is_own = about or (given and all(isinstance(arg, Name) or problem.is_variable(arg) for arg in args))
            own = args if is_own else parameters(problem)
            about = about or [question for question in problem.questions if question.args == own]
            if len(own) == len(args) and (given or about) and (len(own) == 1 or not order):
                found: Term = call(term.name, *own, given=[_event(part, problem) for part in given] or about[0].given)
                for _ in range(order):
                    found = call("diff", found, *own)
                for name, value in zip(own, args, strict=True):
                    found = found if name == value else op("at", found, name, meant(value, problem))
                return found
    raise BadInput("check.unknown-function", term=term)


def _probability(term: Call, problem: Problem, pointwise: bool) -> Term:
    args, given = ([_event(part, problem) for part in parts] for parts in (term.args, term.given))
    return _at_each(call(term.name, *args, given=given), problem, pointwise)


def _at_each(question: Call, problem: Problem, pointwise: bool) -> Term:
    """A bare variable stands for its own value, so the question becomes a function of that value."""
    parts = conjuncts(*(question.args if pointwise else ()), *question.given)
    for variable in (part for part in parts if isinstance(part, Name) and part.name not in problem.model.labels):
        if not problem.is_variable(variable):  # P(X = k | p) only shows that it depends on p
            given = tuple(part for part in conjuncts(*question.given) if part != variable)
            if variable not in question.args:
                return _at_each(replace(question, given=given), problem, pointwise)
        elif not problem.is_event(variable):
            return _as_function(question, variable, problem, pointwise)
    is_point = all(isinstance(part, Chain) and part.links == ("=",) for part in conjuncts(*question.args))
    return replace(question, name="P") if question.name == "density" and not is_point else question


def _as_function(question: Call, variable: Name, problem: Problem, pointwise: bool) -> Term:
    def at(value: Term) -> Term:
        def put(parts: tuple[Term, ...]) -> tuple[Term, ...]:
            return tuple(chain(part, "=", value) if part == variable else part for part in conjuncts(*parts))

        args = put(question.args) if pointwise else question.args
        return _at_each(replace(question, args=args, given=put(question.given)), problem, pointwise)

    values = None if variable.name in problem.lengths else problem.values(variable)
    if values is None or len(values) > 30:
        stand_in = Name(f"{variable.name}_")
        return op("at", _as_density(at(stand_in), stand_in), stand_in, variable)
    term = at(write(values[-1]))
    for value in map(write, reversed(values[:-1])):
        term = op("if", at(value), chain(variable, "=", value), term)
    return term


def _as_density(term: Term, stand_in: Name) -> Term:
    """Students write P(θ) for a density too."""
    if isinstance(term, Call) and term.name == "P" and stand_in.name in names(*term.args):
        return replace(term, name="density")
    return term if is_question(term) else term.map(lambda child: _as_density(child, stand_in))


def _event(term: Term, problem: Problem) -> Term:
    match term:
        case Op("^", (inner, Name("c" | "C"))) | Op("prime" | "not", (inner,)):
            inner = _event(inner, problem)
            return inner.args[0] if isinstance(inner, Op) and inner.head == "not" else op("not", inner)
        case Op("and" | "or" as head, parts):
            return joined(head, (_event(part, problem) for part in parts))
        case Op("*", parts) if set(names(term)) - {"c"} <= problem.model.events:
            return joined("and", (_event(part, problem) for part in parts))
        case Name(name) if name.removesuffix("bar") in problem.model.events - {name}:
            return op("not", Name(name.removesuffix("bar")))
        case Name() | Number() if not problem.is_variable(term):
            found = list(dict.fromkeys(_stated_by(term, problem)))
            if len(found) > 1:
                raise BadInput("check.whose-value", value=term, choices=found[:4])
            if found:
                return found[0]
            if not isinstance(term, Name) or term.name not in problem.vocabulary.names:
                raise unknown("check.unknown-name", str(term), sorted(problem.vocabulary.names))
    return meant(term, problem)


def _stated_by(value: Term, problem: Problem) -> Iterator[Term]:
    """The events that a bare value may stand for: that the problem's own observation, or a variable, has it."""
    model = problem.model
    evidence = [part for question in problem.questions for part in conjuncts(*question.given)]
    if isinstance(value, Number) or value in map(Name, model.labels):
        wanted, found = as_key(problem.scope.value(value)), []
        for name in sorted({*model.clauses, *model.network.variables} - problem.lengths.keys()):
            with suppress(Error):
                found += [chain(Name(name), "=", value)] * (wanted in (problem.values(Name(name)) or ()))
        if found:
            yield from found
            return
    parts = [part for question in problem.questions for part in walk(question)]
    if stated := [p for p in parts if isinstance(p, Chain) and p.links == ("=",) and p.terms[1] == value]:
        yield from (part for part in stated if problem.model.random.intersection(names(part.terms[0])))
        return
    assert isinstance(value, Name | Number)
    name = value.name if isinstance(value, Name) else ""
    findings = {part.args[0] if isinstance(part, Op) and part.head == "not" else part for part in evidence}
    if name in ("+", "-"):
        labels = [
            label
            for label in model.labels
            if label.lower().startswith(("pos", "양성") if name == "+" else ("neg", "음성"))
        ]
        yield from (event for label in labels for event in _stated_by(Name(label), problem))
        yield from (part if name == "+" else op("not", part) for part in findings if isinstance(part, Name))
    elif name.upper() in model.random and name not in model.labels:
        yield Name(name.upper()) if name.upper() in problem.lengths else chain(Name(name.upper()), "=", value)
    elif name in ("data", "D", "자료", "데이터") and name not in problem.vocabulary.names:
        yield from (joined("and", question.given) for question in problem.questions if question.given)
