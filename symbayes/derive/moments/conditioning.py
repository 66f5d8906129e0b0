"""A moment as a function of other variables, and the laws of total expectation and total variance."""

from collections.abc import Sequence
from dataclasses import replace
from itertools import product

from sympy import Expr, S

from symbayes.algebra.cases import Cases, narrow, split
from symbayes.algebra.forms.write import write
from symbayes.algebra.relation import Region, compare, whole
from symbayes.algebra.signs.known import Known
from symbayes.algebra.values import symbol
from symbayes.derivation import Step
from symbayes.derive.asked import evidence, is_event
from symbayes.derive.context import Answer, Context
from symbayes.derive.moments.moment import FEW, Moment, possible, squared
from symbayes.derive.moments.quantity import Quantities
from symbayes.errors import BadInput
from symbayes.model.vocabulary import QUESTIONS
from symbayes.notation.term import Call, Name, Op, Term, bound, call, chain, equation, joined, names, op
from symbayes.wording import Message

MOMENTS = ("E", "Var", "SD", "Cov", "Cor")
DEEPEST = 24  # ancestors; a longer chain is the core's work


def mean(m: Moment) -> Answer | None:
    """E(X) = E(E(X | θ)). With both signs about, that needs E|X| to be finite, which a finite E(X²) shows."""
    if not (given := _given_parents(m, "E")):
        return None
    second = m.E(call("E", squared(m.x), given=given))
    if not m.is_nonnegative(m.x) and m.quietly(lambda: m.context.value(second)) in (None, S.Infinity):
        return None
    return m.by("moments.total-expectation", m.E(call("E", m.x, given=given)), is_total=True)


def variance(m: Moment) -> Answer | None:
    """Var(X) = E(Var(X | θ)) + Var(E(X | θ))."""
    if not (given := _given_parents(m, "E", "Var")):
        return None
    formula = op("+", m.E(call("Var", m.x, given=given)), m.Var(call("E", m.x, given=given)))
    return m.by("moments.total-variance", formula, is_total=True)


def by_cases(m: Moment) -> Answer | None:
    """E(X) = Σ P(C = c) E(X | C = c), over a parent that has a few values."""
    parents = _parents(m)
    if not parents or not m.prepared(parents):
        return None
    for key in parents:
        own = m.variables(m.x)
        if 0 < len(values := m.graph.domain(key) or ()) <= FEW and key not in own:
            if m.given and m.prepared(own) and all(map(m.graph.is_enumerated, own)):
                return None
            cases = [chain(m.graph.terms[key], "=", write(value)) for value in values]
            cases = [case for case in cases if m.context.value(m.P(case)) != 0]
            m.context.answers |= {possible((*m.given, case)): Answer(True) for case in cases}
            formula = joined("+", (op("*", m.P(case), call("E", m.x, given=(*m.given, case))) for case in cases))
            return m.by(Message("moments.by-cases", variable=m.graph.terms[key]), formula, is_total=True)
    return None


def _parents(m: Moment) -> list[str]:
    """What must be known for the quantity's last variables to follow their own laws."""
    own, ancestors = m.variables(m.x), m.ancestors(m.x)
    earlier = {parent for key in ancestors for parent in m.graph.node(key).parents}
    direct = {parent for key in own if key not in earlier for parent in m.graph.node(key).parents}
    return [key for key in ancestors if key in earlier and key in (*direct, *own)] if len(ancestors) <= DEEPEST else []


def _given_parents(m: Moment, *moments: str) -> tuple[Term, ...]:
    """The parents to condition on, if they screen the quantity from the evidence and its moments are formulas."""
    parents = [m.graph.terms[key] for key in _parents(m)]
    if not parents or any(is_event(parent, m.context) for parent in parents):
        return ()
    if not Quantities([*m.given, *_pinned(m, parents)], m.context).is_unseen(m.x):
        return ()
    given = (*parents, *m.stated)
    values = (m.quietly(lambda n=name: m.context.value(call(n, m.x, given=given)), splits=True) for name in moments)  # type: ignore[misc]
    return given if all(isinstance(value, Expr) and value.is_finite is not False for value in values) else ()


def _pinned(q: Quantities, variables: Sequence[Term], taken: Sequence[str] = ()) -> list[Term]:
    """N = n for each variable N, with a new letter."""
    pinned: list[Term] = []
    for variable in variables:
        own = [variable.name.lower()] if isinstance(variable, Name) else []
        pinned.append(chain(variable, "=", q.fresh([*own, *"tsuw"], [*taken, *names(*pinned)])))
    return pinned


def as_function(question: Call, context: Context, binary: Sequence[Term] = ()) -> Answer | None:
    """E(X | Y) is E(X | Y = y), with Y in the place of y. The `binary` variables are read so too, not as events."""
    given = evidence(question)
    variables = [term for term in given if term in binary or not is_event(term, context)]
    if not variables:
        return None
    m = Moment(replace(question, given=tuple(term for term in given if term not in variables)), context)
    m.require_possible()
    keys = [m.graph.define(m.graph.ground(variable)).name for variable in variables]
    is_prepared = m.prepared(keys)
    domains = [m.graph.domain(key) if is_prepared else None for key in keys]
    pinned = _pinned(m, variables, names(question))
    is_numeric = not any(isinstance(value, str) for values in domains for value in values or ())
    if not all(domains) or (
        is_numeric and Quantities([*m.given, *pinned], context).is_unseen(op("list", *question.args))
    ):
        letters = {symbol(key): symbol(str(each.children[1])) for key, each in zip(keys, pinned, strict=True)}
        support = tuple(relation.at(letters) for key in keys if is_prepared for relation in _support(m, key, keys))
        answer = _formula(question, m, pinned, letters, support)
        if isinstance(answer.value, Expr) or not all(domains):
            return answer
    points = [[chain(x, "=", write(v)) for x, v in zip(variables, values, strict=True)] for values in product(*domains)]
    asked = {joined("and", point): replace(question, given=(*m.given, *point)) for point in points}
    *others, (_, last) = cases = [(case, each) for case, each in asked.items() if context.value(m.P(case)) != 0]
    context.answers |= {possible(each.given): Answer(True) for _, each in cases}
    term = context.written(context.ask(last))
    for case, each in reversed(others):
        term = op("if", context.written(context.ask(each)), case, term)
    return Answer(term, [context.step(each) for _, each in cases])


def _support(m: Moment, key: str, keys: Sequence[str]) -> Region:
    """What is sure of a variable, without mention of any other but these."""
    if values := m.graph.domain(key):
        bounds = compare(symbol(key), ">=", values[0]), compare(symbol(key), "<=", values[-1])
        return (*bounds, *[whole(symbol(key))] * all(value.is_Integer for value in values))
    others = {symbol(other) for other in m.graph.terms if other not in keys}
    return tuple(relation for relation in m.graph.support(key) if relation.expr.free_symbols.isdisjoint(others))


def _formula(question: Call, m: Moment, pinned: Sequence[Term], letters: dict[Expr, Expr], support: Region) -> Answer:
    asked, back = replace(question, given=(*m.given, *pinned)), {new: old for old, new in letters.items()}

    def attempt(known: Known) -> Answer | None:
        inner = replace(m.context, known=known, conditions=[], answers={possible(asked.given): Answer(True)})
        try:
            answer = inner.ask(asked)
        except BadInput as error:
            if error.message.key != "derive.impossible":
                raise
            return None
        m.context.conditions += [relation for relation in inner.conditions if not relation.expr.has(*back)]
        return answer

    found = split(attempt, narrow(m.context.known, support), lambda expr: expr.has(*back))
    answers = [(tuple(relation.at(back) for relation in region), answer) for region, answer in found if answer]
    cases = tuple((region, answer.value.xreplace(back)) for region, answer in answers)
    value = cases[0][1] if len({value for _, value in cases}) == 1 else Cases(cases)
    last = Step(Message("moments.as-function"), lambda: [equation(question, m.context.show(value))])
    return Answer(value, [*(step for _, answer in answers for step in answer.steps), last])


def inner_questions(question: Call, context: Context) -> Answer | None:
    """A question within the quantity, such as an estimator or E(X | Y), gives way to its answer."""
    steps: dict[Term, Step] = {}

    def answered(term: Term) -> Term:
        if isinstance(term, Name) and term.name in context.model.asking:
            return answered(context.model.lets[term.name])
        if not isinstance(term, Call) or term.name not in QUESTIONS:
            return term if bound(term) else term.map(answered)
        binary = [
            part
            for part in evidence(term)
            if isinstance(part, Name | Op) and getattr(part, "head", "index") == "index" and part not in question.given
        ]
        answer = (term.name in MOMENTS and binary and as_function(term, context, binary)) or context.ask(term)
        steps[term] = context.step(term, answer)
        return context.written(answer)

    plain = replace(question, args=tuple(map(answered, question.args)))
    if not steps:
        return None
    answer = context.ask(plain)
    return Answer(
        answer.value, [*steps.values(), Step(Message("derive.substitute"), [equation(question, plain)]), *answer.steps]
    )
