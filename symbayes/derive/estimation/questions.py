"""The likelihood, the estimates that maximise it or the posterior, and the optimum of any expression."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import partial

from sympy import Add, Expr, Mul, S, Symbol, fraction

from symbayes.algebra.cases import Undecided, decide, narrow, split
from symbayes.algebra.forms.products import expand_log
from symbayes.algebra.forms.write import write, write_region
from symbayes.algebra.functions import is_undefined
from symbayes.algebra.relation import Piece, Region, Relation, compare
from symbayes.algebra.signs.known import Known
from symbayes.algebra.values import Value, symbol
from symbayes.derivation import Grid, Step
from symbayes.derive.asked import arguments, components, evidence
from symbayes.derive.context import Answer, Context, impossible
from symbayes.derive.estimation.maximise import MOST_ROWS, maximise
from symbayes.derive.posterior.kernel import proportional
from symbayes.derive.probability import check_proper, mass_of_evidence
from symbayes.derive.working.laws import laws
from symbayes.derive.working.page import Page
from symbayes.errors import BadInput, CannotDerive
from symbayes.measure.factors import Factor
from symbayes.measure.joint import Measure
from symbayes.model.scope import is_list
from symbayes.notation.term import Call, Chain, Name, Op, Term, call, chain, equation, joined, names, number, op, walk
from symbayes.wording import Message

Rule = Callable[[Call, Context], Answer]
OWN_LAWS = ("pdf", "cdf", "kernel")


def likelihood_of(subjects: Sequence[Term], given: Sequence[Term], context: Context) -> Measure:
    """The measure of the data. A variable, once its prior is gone, ranges wherever an observation's law is legal."""
    model = context.model
    if model.events.intersection(names(*subjects)):  # the facts hold no likelihood apart from its prior
        measure, prior = (context.joint(subjects, data) for data in (given, ()))
        masses = {frozenset(piece.point.items()): piece.weight for piece in prior.pieces}
        pieces = [replace(p, weight=p.weight / masses[frozenset(p.point.items())]) for p in measure.pieces]
        return replace(measure, pieces=pieces)
    if model.random.intersection(names(*subjects)):
        for name in names(*given):
            if is_list(name, model) and model.clauses[name][0].loop:
                context.joint([op("index", Name(name), number(1))], parameters=subjects)
    return context.joint(evidence=given, parameters=subjects)


def _page(measure: Measure, context: Context) -> Page:
    """The parameters keep their own names."""
    return Page(measure, context, {t: t for t in measure.variables})


def likelihood(question: Call, context: Context) -> Answer:
    """The probability or density of the data, as a function of the parameters. For labels it is a table."""
    subjects = arguments(question, "likelihood(theta | data)", None)
    measure = likelihood_of(subjects, evidence(question), context)
    value: Value
    if any(isinstance(label, str) for piece in measure.pieces for label in piece.point.values()):
        rows = ((tuple(p.point[t] for t in measure.variables if t in p.point), p) for p in measure.pieces)
        value = {key if key[1:] else key[0]: p.weight for key, p in rows if decide(p.region, context.known)}
    else:
        places = (([compare(t, "=", at) for t, at in p.point.items()], p) for p in measure.pieces)
        value = Add(*(p.weight for place, p in places if decide((*place, *p.region), context.known)))
    value = context.tidy(value)
    reason = Message("estimation.likelihood", variables=list(subjects))
    last = Step(reason, lambda: [equation(question, context.show(value))])
    return Answer(value, [*laws(_page(measure, context)), last])


def loglikelihood(question: Call, context: Context) -> Answer:
    arguments(question, "loglikelihood(theta | data)", None)
    found = context.ask(replace(question, name="likelihood"))

    def logarithm(weight: Value) -> Value:
        if isinstance(weight, dict):
            return {key: logarithm(each) for key, each in weight.items()}
        return Add(*map(context.tidy, Add.make_args(expand_log(weight, context.known)))) if weight != 0 else -S.Infinity

    value = logarithm(found.value)
    last = Step(Message("estimation.take-log"), lambda: [equation(question, context.show(value))])
    return Answer(value, [*found.steps, last])


def parameters(subjects: Sequence[Term], given: Sequence[Term], context: Context) -> list[Term]:
    """What must be estimated to know these: p, for n p (1 - p). Counts and the data's own symbols are held fixed."""
    found: list[Term] = []
    for subject in subjects:
        name = subject.args[0] if isinstance(subject, Op) and subject.head == "index" else subject
        if isinstance(name, Name) and name.name not in context.model.lets:
            found.append(subject)
            continue
        if not isinstance(value := context.value(subject), Expr):
            raise BadInput("values.usage", usage="MLE(theta | data)")
        inside = [t for t in sorted(value.free_symbols, key=str) if t.name not in names(*given)]
        found += map(write, [t for t in inside if not context.known.is_integer(t)] or inside)
    if not found or not given:
        raise BadInput("values.usage", usage="MLE(theta | data)")
    return list(dict.fromkeys(found))


def invariance(question: Call, context: Context) -> Answer | None:
    """The MLE of g(θ) is g at the MLE of θ."""
    subjects = arguments(question, "MLE(theta | data)", None)
    own = parameters(subjects, evidence(question), context)
    if own == list(subjects):
        return None
    found = context.ask(inner := replace(question, args=tuple(own)))
    is_tie = isinstance(found.value, list) and (len(own) == 1 or isinstance(found.value[0], list))
    places = [place if len(own) > 1 else [place] for place in (found.value if is_tie else [found.value])]
    if not all(isinstance(each, Expr) for place in places for each in place):
        raise CannotDerive("estimation.no-invariance", estimate=equation(inner, context.written(found)))
    variables, functions = [context.scope.number(t) for t in own], [context.value(subject) for subject in subjects]
    rows = ([f.xreplace(dict(zip(variables, place, strict=True))) for f in functions] for place in places)
    values = [list(row) if row[1:] else row[0] for row in dict.fromkeys(tuple(context.tidy(row)) for row in rows)]
    for each in (each for row in values for each in (row if isinstance(row, list) else [row])):
        undefined = BadInput("values.undefined", term=question)
        context.require(compare(0 if is_undefined(each) else fraction(each)[1], "!=", 0), undefined)
    value = values[0] if len(values) == 1 else values
    asked = [context.step(term) for term in subjects if isinstance(term, Call) and term.name[0].isupper()]
    last = Step(Message("estimation.invariance"), lambda: [equation(question, context.show(value))])
    return Answer(value, [*found.steps, *asked, last], edge=found.edge)


def _over_whole_range(rule: Rule) -> Rule:
    """A case that the question around this one puts on the parameter, as in P(MLE(θ | X) < s), is no bound on it."""

    def afresh(question: Call, context: Context) -> Answer:
        own, stated = set(names(*question.args)), context.model.known.relations
        kept = [r for r in context.known.relations if r in stated or own.isdisjoint(names(write(r.expr)))]
        is_whole = len(kept) == len(context.known.relations)
        inner = context.knowing(context.known if is_whole else Known().given(*kept, integers=context.known.integers))
        answer = rule(question, inner)
        context.known = context.known.given(*inner.known.relations, integers=inner.known.integers)
        return answer

    return afresh


@_over_whole_range
def most_likely(question: Call, context: Context) -> Answer:
    subjects, given = question.args, evidence(question)
    measure, name = likelihood_of(subjects, given, context), replace(question, name="likelihood")
    if not measure.pieces:
        raise impossible(given)
    tied = (r.expr for r in measure.known.relations if len(r.expr.free_symbols.intersection(measure.variables)) > 1)
    felt = set().union(*(p.symbols.union(p.point) for p in measure.pieces), *(expr.free_symbols for expr in tied))
    for t in measure.variables:
        if t not in felt:
            raise BadInput("estimation.no-bearing", variable=write(t), evidence=joined("and", given))
    page = _page(measure, context)
    first = Step(
        Message("estimation.likelihood", variables=list(subjects)),
        () if measure.pieces[0].point else lambda: [chain(name, "=", page.cases(measure.pieces, measure.known))],
    )
    answer = maximise(measure.pieces, measure.variables, context, name, kind="likelihood")
    return _finished(question, [*laws(page), first], answer, context)


@_over_whole_range
def most_probable(question: Call, context: Context) -> Answer:
    subjects, given = components(question.args, context), evidence(question)
    for subject in subjects:
        if context.model.random.isdisjoint(names(subject)):
            raise BadInput("estimation.no-prior", variable=subject)
    measure = context.joint(subjects, given)
    if not measure.pieces:
        raise impossible(given)
    if len({piece.order for piece in measure.pieces}) > 1:
        raise CannotDerive("estimation.mixed-mode", variable=subjects)
    variables, pieces = measure.variables, _closed(measure)
    is_discrete = pieces[0].counted.union(pieces[0].point) >= set(variables)
    name = call("P" if is_discrete else "density", *question.args, given=given)
    steps = laws(page := _page(measure, context))
    if len(pieces) == 1 and not pieces[0].point:
        parts = [part.as_independent(*variables, as_Add=False)[1] for part in _apart(pieces[0], measure)]
        weight = Mul(*(factor for part in parts for factor in Mul.make_args(part)), evaluate=False)  # in this order
        pieces, inside = [replace(pieces[0], weight=weight)], narrow(measure.known, pieces[0].region)
        reason = Message("estimation.posterior" if given else "estimation.mode", variables=list(question.args))
        steps.append(Step(reason, lambda: [proportional(Chain((name,), ()), parts, inside, page)]))
    elif given:
        steps.append(Step(Message("estimation.weights"), partial(_weights, measure, context)))
    answer = maximise(pieces, variables, context, name, kind="density")
    if answer.edge and measure.improper:  # the pole may be one that no constant can normalise
        check_proper(measure, mass_of_evidence(given, context), given)
    return _finished(question, steps, answer, context)


def _priors(measure: Measure) -> list[Factor]:
    return [factor for factor in measure.factors if any(symbol(key) in measure.variables for key in factor.keys)]


def _apart(piece: Piece, measure: Measure) -> tuple[Expr, Expr]:
    """A piece's likelihood and its prior, as far as the model states the prior outright."""
    prior = S.One
    for factor in _priors(measure):
        own = [each for each in factor.pieces if each.point.items() <= piece.point.items()]
        prior *= own[0].weight if len(own) == 1 and {*map(symbol, factor.parents)} <= {*measure.variables} else 1
    return piece.weight / prior, prior


def _weights(measure: Measure, context: Context) -> list[Grid]:
    pieces, header = measure.pieces, [Message("estimation.prior"), Message("estimation.likelihood-column")]
    rows = [[*map(piece.point.get, measure.variables), *_apart(piece, measure)[::-1]] for piece in pieces[:MOST_ROWS]]
    if len(pieces) > MOST_ROWS or any(None in row or row[-2] == 1 for row in rows):
        return []
    cells = [list(map(context.show, context.tidy(row))) for row in rows]
    return [Grid([*map(write, measure.variables), *header], cells)]


def _closed(measure: Measure) -> list[Piece]:
    """A named family's density may have its mode at an end of its support. A `pdf`'s brackets are as written."""
    ends: set[Relation] = set()
    for factor in _priors(measure):
        parts = (part for _, law in measure.graph.node(factor.keys[0]).cases for part in walk(law))
        if factor.pieces and not any(isinstance(part, Call) and part.name in OWN_LAWS for part in parts):
            ends |= set.intersection(*(set(piece.region) for piece in factor.pieces))
    closed = {relation: Relation(relation.expr, ">=") for relation in ends if relation.op == ">"}
    return [replace(piece, region=tuple(closed.get(r, r) for r in piece.region)) for piece in measure.pieces]


def _finished(question: Call, first: Sequence[Step], answer: Answer, context: Context) -> Answer:
    """The answer is stated last, unless the steps have just reached it."""
    rules = [step.rule for step in answer.steps]
    is_direct = {"compare", "on-piece"}.isdisjoint(rules) and rules.count("monotone") < 2
    last = Step(Message("estimation.so"), lambda: [equation(question, context.written(answer))])
    return replace(
        answer, steps=[*first, *answer.steps, *[last] * (not (is_direct and isinstance(answer.value, Expr)))]
    )


def in_cases(
    term: Term, context: Context, about: Callable[[Expr], bool]
) -> list[tuple[Region, tuple[Context, Answer | BadInput]]]:
    """The term in each case that it calls for of what it is `about`. At least one of them has an answer."""

    def attempt(known: Known) -> tuple[Context, Answer | BadInput]:
        inner = replace(context.knowing(known), conditions=[])
        try:
            return inner, inner.ask(term)
        except BadInput as error:
            return inner, error
        except Undecided as undecided:
            if not is_undefined(undecided.relation.expr):
                raise
            return inner, BadInput("values.undefined", term=term)

    cases = split(attempt, context.known, about)
    if len(errors := [found for _, (_, found) in cases if isinstance(found, BadInput)]) == len(cases):
        raise errors[0]
    return cases


def optimum(question: Call, context: Context) -> Answer:
    """argmax(f, t), over the range of t. The expression may hold questions, and may come in pieces."""
    function, *subjects = arguments(question, usage := f"{question.name}(f, t)", None)
    variables = [context.scope.value(subject) for subject in subjects]
    if not variables or not all(isinstance(t, Symbol) for t in variables):
        raise BadInput("values.usage", usage=usage)

    before, cases = context.known, in_cases(function, context, lambda expr: expr.has(*variables))
    pieces, steps = [], []
    for region, (inner, found) in cases:
        if isinstance(found, BadInput):
            continue
        if not isinstance(found.value, Expr):
            raise BadInput("estimation.not-a-number", term=function)
        learnt = [relation for relation in inner.known.relations if relation not in before.relations]
        pieces.append(Piece(found.value, tuple(relation for relation in learnt if relation.expr.has(*variables))))
        context.known = context.known.given(*(relation for relation in learnt if not relation.expr.has(*variables)))
        context.conditions += [relation for relation in inner.conditions if not relation.expr.has(*variables)]
        if region:
            reason = Message("derive.case", condition=joined("and", write_region(region, variables[0])))
            steps.append(replace(inner.step(function, found), reason=reason))
        elif len(found.steps) > 1 or found.steps[0].rule != "evaluate":
            steps.append(inner.step(function, found))
    answer = maximise(pieces, variables, context, function, least=question.name == "argmin")
    return _finished(question, steps, answer, context)
