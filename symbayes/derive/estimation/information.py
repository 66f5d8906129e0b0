"""The Fisher information."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from itertools import combinations_with_replacement

from sympy import Abs, Expr, Matrix, Symbol, log, sign

from symbayes.algebra.cases import narrow
from symbayes.algebra.forms.products import expand_log
from symbayes.algebra.forms.write import write, write_region
from symbayes.algebra.relation import Piece
from symbayes.derivation import Step
from symbayes.derive.asked import arguments, components, evidence
from symbayes.derive.context import Answer, Context
from symbayes.derive.estimation.estimator import is_variable
from symbayes.derive.estimation.questions import likelihood_of, parameters
from symbayes.derive.unseen import Unseen, is_whole_list
from symbayes.errors import BadInput
from symbayes.model.graph import Graph
from symbayes.model.plate import Plate
from symbayes.model.vocabulary import base
from symbayes.notation.term import Call, Term, call, chain, equation, joined, names, number, op
from symbayes.wording import Message


def transformed(question: Call, context: Context) -> Answer | None:
    """The information on g(θ) is I(θ)/g'(θ)²."""
    subjects, given = arguments(question, "Fisher(theta | X)", None), evidence(question)
    if not given or not all(is_variable(term, context) for term in given):
        raise BadInput("values.usage", usage="Fisher(theta | X)")
    if (own := parameters(subjects, given, context)) == list(subjects):
        return None
    if len(own) != len(subjects):
        raise BadInput("values.usage", usage="Fisher(theta | X)")
    found = context.ask(replace(question, args=tuple(own)))
    back = Matrix(list(map(context.value, subjects))).jacobian(list(map(context.value, own))).inv()
    matrix = context.tidy((back.T * Matrix(found.value if len(own) > 1 else [found.value]) * back).tolist())
    value = matrix if len(own) > 1 else matrix[0][0]
    last = Step(Message("estimation.chain-rule"), lambda: [equation(question, context.show(value))])
    return Answer(value, [*found.steps, last])


def alike(question: Call, context: Context) -> Answer | None:
    """n independent observations of one kind hold n times the information in one."""
    subjects, given = question.args, evidence(question)
    plate = _plate(given[0], context) if len(given) == 1 else None
    if not plate or not plate.is_alike or plate.urn or not set(plate.parents) <= set(map(str, subjects)):
        return None
    one = replace(question, given=(op("index", given[0], number(1)),))
    size, each = context.scope.length(base(given[0])), context.value(one)
    value = context.tidy([[size * entry for entry in row] for row in each] if isinstance(each, list) else size * each)
    reason, product = Message("estimation.information-adds"), op("*", write(size), one)
    last = Step(reason, lambda: [equation(question, product, context.show(value))])
    return Answer(value, [*context.ask(one).steps, last])


def _plate(variable: Term, context: Context) -> Plate | None:
    if not is_whole_list(variable, context):
        return None
    graph = Graph(context.scope)
    graph.node(key := graph.variables(graph.ground(call("sum", variable)))[0])
    return graph.plates[key]


def fisher(question: Call, context: Context) -> Answer:
    """I(θ) = -E[ℓ''(θ)]; where ℓ has a kink, E[ℓ'(θ)²]. Several parameters give a matrix."""
    variables, pieces = _density(question, context)
    moves = any(relation.expr.has(*variables) for piece in pieces for relation in piece.region)
    if moves or any(context.known.is_integer(t) or t in pieces[0].point for t in variables):
        raise BadInput("estimation.irregular", variable=list(question.args))
    logs = [expand_log(piece.weight, narrow(context.known, piece.region)) for piece in pieces]
    logs = [each.replace(log, lambda x: log(x.args[0] ** 2) / 2 if isinstance(x, Abs) else log(x)) for each in logs]
    signs = [sign(kink.args[0]) for each in logs for kink in each.atoms(Abs) if kink.has(*variables)]
    title = replace(question, name="loglikelihood")

    def by_cases(change: Callable[[Expr], Expr]) -> Term:
        term, *terms = (write(context.tidy(change(each))) for each in reversed(logs))
        for own, piece in zip(terms, pieces[-2::-1], strict=False):
            where = [*(chain(write(x), "=", write(at)) for x, at in piece.point.items()), *write_region(piece.region)]
            term = op("if", own, joined("and", where), term)
        return term

    def entry(a: Symbol, b: Symbol) -> Expr:
        if signs:
            named = op("*", *(call("diff", title, write(t)) for t in (a, b)))
            term = by_cases(lambda each: (each.diff(a) * each.diff(b)).expand().xreplace({s**2: 1 for s in signs}))
        else:
            named = op("neg", call("diff", call("diff", title, write(a)), write(b)))
            term = by_cases(lambda each: -each.diff(a).diff(b))
        if given := [t for t in question.args if context.model.random.intersection(names(t))]:
            found = Answer(context.tidy(context.joint(weight=term, parameters=question.args).total))
        else:
            found = context.ask(call("E", term))
        mean = equation(call("E", term, given=given), context.show(found.value))
        reason = Message("estimation.score-variance" if signs else "estimation.information")
        steps.append(Step(reason, [equation(named, term), mean], found.steps))
        return found.value

    steps = [Step(Message("estimation.log-density"), lambda: [equation(title, by_cases(lambda each: each))])]
    upper = {pair: entry(*pair) for pair in combinations_with_replacement(variables, 2)}
    matrix = [[upper.get((a, b), upper.get((b, a))) for b in variables] for a in variables]
    return Answer(matrix if len(variables) > 1 else matrix[0][0], steps)


def _density(question: Call, context: Context) -> tuple[Sequence[Symbol], Sequence[Piece]]:
    """The parameters, and the density of the observations in pieces."""
    given = list(evidence(question))
    if not any(_plate(term, context) for term in given):
        measure = context.joint(observed := components(given, context), parameters=question.args)
        return measure.variables[len(observed) :], measure.pieces
    unseen = Unseen(question, given, context)
    measure = likelihood_of(question.args, evidence(unseen.question), unseen.context)
    context.known = context.known.given(*(r for r in measure.known.relations if not unseen.has_data(r.expr)))
    return measure.variables, [moved for piece in measure.pieces for moved in piece.at(unseen.back)]
