"""The likelihood, the estimates that maximise it or the posterior, and the optimum of any expression."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace

from sympy import Add, Expr, S, Symbol

from symbayes.algebra.cases import decide, narrow, split
from symbayes.algebra.forms.products import expand_log, merge_bases, multiply, powers
from symbayes.algebra.forms.write import write, write_region
from symbayes.algebra.relation import Piece, Relation
from symbayes.algebra.signs.known import Known
from symbayes.algebra.values import Value, symbol
from symbayes.derivation import Step
from symbayes.derive.asked import arguments, components, evidence
from symbayes.derive.context import Answer, Context, impossible
from symbayes.derive.estimation.maximise import maximise
from symbayes.errors import BadInput, CannotDerive
from symbayes.measure.joint import Measure
from symbayes.notation.term import Call, Name, Term, call, chain, equation, joined, op
from symbayes.wording import Message


def likelihood(question: Call, context: Context) -> Answer:
    """The probability or density of the data, as a function of the parameters."""
    subjects = arguments(question, "likelihood(theta | data)", None)
    measure = context.joint(evidence=evidence(question), parameters=subjects)
    value: Value
    if measure.pieces and measure.pieces[0].point and len(measure.variables) == 1 and _has_labels(measure):
        value = {piece.point[measure.variables[0]]: context.tidy(piece.weight) for piece in measure.pieces}
    else:
        at = lambda piece: (*(Relation(t - v, "=") for t, v in piece.point.items()), *piece.region)  # noqa: E731
        value = context.tidy(Add(*(piece.weight for piece in measure.pieces if decide(at(piece), context.known))))
    line = lambda: [equation(replace(question, name="likelihood"), context.show(value))]  # noqa: E731
    return Answer(value, [*measure.steps, Step(Message("estimation.likelihood", variables=list(subjects)), line)])


def _has_labels(measure: Measure) -> bool:
    return any(isinstance(value, str) for piece in measure.pieces for value in piece.point.values())


def loglikelihood(question: Call, context: Context) -> Answer:
    arguments(question, "loglikelihood(theta | data)", None)
    found = context.ask(replace(question, name="likelihood"))

    def logarithm(weight: Expr) -> Expr:
        return (
            S.NegativeInfinity
            if weight == 0
            else Add(*map(context.tidy, Add.make_args(expand_log(weight, context.known))))
        )

    value = (
        {key: logarithm(w) for key, w in found.value.items()}
        if isinstance(found.value, dict)
        else logarithm(found.value)
    )
    return Answer(
        value, [*found.steps, Step(Message("estimation.take-log"), lambda: [equation(question, context.show(value))])]
    )


def most_likely(question: Call, context: Context) -> Answer:
    subjects, given = arguments(question, "MLE(theta | data)", None), evidence(question)
    if not given:
        raise BadInput("values.usage", usage="MLE(theta | data)")
    measure = context.joint(evidence=given, parameters=subjects)
    name = replace(question, name="likelihood")
    _check_bearing(measure, given)

    def lines() -> list[Term]:
        return [_stated(name, "=", piece, measure, context) for piece in measure.pieces[:6]]

    is_finite = all(t in measure.pieces[0].point for t in measure.variables)
    first = Step(Message("estimation.likelihood", variables=list(subjects)), () if is_finite else lines)
    answer = maximise(measure.pieces, measure.variables, context, name, kind="likelihood")
    return _finished(question, answer, [*measure.steps, first], context)


def _check_bearing(measure: Measure, given: Sequence[Term]) -> None:
    if not measure.pieces:
        raise impossible(given)
    for t in measure.variables:
        if not any(t in piece.symbols or t in piece.point for piece in measure.pieces):
            raise BadInput("estimation.no-bearing", variable=write(t), evidence=joined("and", given))


def _stated(name: Term, link: str, piece: Piece, measure: Measure, context: Context) -> Term:
    """One piece, and where it holds."""
    inside = context.knowing(narrow(context.known, piece.region))
    shown = inside.show(inside.tidy(piece.weight))
    where = [chain(write(t), "=", write(value)) for t, value in piece.point.items()]
    where += write_region(piece.region, measure.variables[0])
    if where and len(measure.pieces) == 1:
        shown = op("if", shown, joined("and", where), write(0))
    return (
        chain(name, link, shown)
        if len(measure.pieces) == 1
        else op("if", chain(name, link, shown), joined("and", where), Name("true"))
    )


def most_probable(question: Call, context: Context) -> Answer:
    subjects, given = components(arguments(question, "MAP(theta | data)", None), context), evidence(question)
    for subject in subjects:
        if not any(name in context.model.random for name in _names(subject)):
            raise BadInput("estimation.no-prior", variable=subject)
    measure = context.joint(subjects, given)
    if not measure.pieces:
        raise impossible(given)
    if len({piece.order for piece in measure.pieces}) > 1:
        raise CannotDerive("estimation.mixed-mode", variable=list(subjects))
    is_finite = all(t in measure.pieces[0].point for t in measure.variables)
    name = call("P" if is_finite or measure.pieces[0].counted else "density", *subjects, given=given)

    def lines() -> list[Term]:
        if len(measure.pieces) > 1 or is_finite:
            return []
        kernel = [(b, p) for b, p in powers(measure.pieces[0].weight) if (b**p).has(*measure.variables)]
        return [chain(name, "∝", context.show(context.tidy(multiply(merge_bases(kernel)))))]

    answer = maximise(_closed(measure), measure.variables, context, name, kind="density")
    return _finished(
        question,
        answer,
        [*measure.steps, Step(Message("estimation.posterior", variables=list(subjects)), lines)],
        context,
    )


def _names(term: Term) -> list[str]:
    from symbayes.notation.term import names

    return names(term)


def _closed(measure: Measure) -> list[Piece]:
    """A named family's density may have its mode at an end of its support. A `pdf`'s brackets are as written."""
    named = {
        relation
        for factor in measure.factors
        if any(symbol(key) in measure.variables for key in factor.keys)
        and all(row.result.family for row in measure.graph.node(factor.keys[0]).rows or ())
        for piece in factor.pieces
        for relation in piece.region
        if relation.op == ">"
    }
    return [
        replace(piece, region=tuple(Relation(r.expr, ">=") if r in named else r for r in piece.region))
        for piece in measure.pieces
    ]


def _finished(question: Call, answer: Answer, first: Sequence[Step], context: Context) -> Answer:
    steps = [*first, *answer.steps]
    if isinstance(answer.value, list) and answer.steps[-1].rule not in ("compare", "tie"):
        steps.append(Step(Message("estimation.together"), lambda: [equation(question, context.show(answer.value))]))
    return replace(answer, steps=steps)


def optimum(question: Call, context: Context) -> Answer:
    """argmax(f, t), over the range of t. The expression may hold questions, and may come in pieces."""
    usage = f"{question.name}(f, t)"
    if len(question.args) < 2:
        raise BadInput("values.usage", usage=usage)
    function, *subjects = arguments(question, usage, None)
    variables = [context.scope.value(subject) for subject in subjects]
    if not all(isinstance(t, Symbol) for t in variables):
        raise BadInput("values.usage", usage=usage)

    def piece(known: Known) -> tuple[Context, Answer | BadInput]:
        inner = replace(context.knowing(known), conditions=[])
        try:
            return inner, inner.ask(function)
        except BadInput as error:
            return inner, error

    cases = split(piece, context.known, lambda expr: expr.has(*variables))
    pieces, steps = [], []
    for region, (inner, found) in cases:
        if isinstance(found, Answer):
            if not isinstance(found.value, Expr):
                raise BadInput("estimation.not-a-number", term=function)
            learnt = [r for r in inner.known.relations if r not in context.known.relations and r not in region]
            context.known = context.known.given(*(r for r in learnt if not r.expr.has(*variables) and len(cases) == 1))
            for condition in inner.conditions:
                if not condition.expr.has(*variables) and condition not in context.conditions:
                    context.conditions.append(condition)
            pieces.append(Piece(found.value, (*region, *(r for r in learnt if r.expr.has(*variables)))))
            step = inner.step(function, found)
            if region:
                step = replace(
                    step, reason=Message("derive.case", condition=joined("and", write_region(region, variables[0])))
                )
            steps += [step] if inner.written(found) != function else []
    if not pieces:
        raise next(found for _, (_, found) in cases if isinstance(found, BadInput))
    answer = maximise(pieces, variables, context, function, least=question.name == "argmin")
    return _finished(question, answer, steps, context)
