"""The probability of an event about one quantity, from that quantity's distribution."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace

from sympy import Add, Expr, S, Symbol, sqrt

from symbayes.algebra.calculus.iterated import sum_out
from symbayes.algebra.cases import decide, split
from symbayes.algebra.forms.write import write
from symbayes.algebra.relation import Piece, inside
from symbayes.algebra.special import Phi
from symbayes.algebra.values import Interval, Range
from symbayes.derivation import Step
from symbayes.derive.asked import evidence, is_event, probability_of
from symbayes.derive.context import Answer, Context
from symbayes.derive.posterior.structure import domain, lineage, measure_of, mentioned, stated
from symbayes.derive.probability import event_of
from symbayes.derive.working.integrals import integrals
from symbayes.derive.working.page import SHOWN, Page
from symbayes.errors import CannotDerive
from symbayes.families.catalogue import FAMILIES
from symbayes.families.density import Density
from symbayes.families.family import Named
from symbayes.families.law import Law
from symbayes.measure.joint import Measure
from symbayes.measure.segments import segments
from symbayes.model.graph import Graph
from symbayes.model.scope import is_list
from symbayes.notation.term import Call, Chain, Name, Op, Term, call, chain, equation, joined, minus, number, op, walk
from symbayes.wording import Message

NORMAL = {"Normal", "MultivariateNormal"}
CLOSED = {name for name, family in FAMILIES.items() if family.total} | NORMAL


def _families(terms: Sequence[Term], given: Sequence[Term], context: Context) -> set[str]:
    """The names of the laws behind these terms."""
    model = context.model
    held = stated(given, model)
    above = [name for name in lineage(mentioned(terms, model), model, held) if name not in held]
    return {getattr(line.law, "name", "") for name in above for line in model.clauses.get(name, ())}


def normal(question: Call, context: Context) -> Answer | None:
    """Where all is normal, the law comes first, and then one standardisation."""
    is_normal = _families(event_of(question), evidence(question), context) <= NORMAL
    return by_law(question, context) if is_normal else None


def by_law(question: Call, context: Context) -> Answer | None:
    given = evidence(question)
    if not (found := _quantity(event_of(question), given, context)):
        return None
    quantity, event, is_single = found
    law = _law(asked := probability_of(quantity, given=given), context)
    if not law or not (is_single or isinstance(law, Named)):
        return None
    blank = measure_of(quantity, context)
    page = Page(replace(blank, pieces=_where(event, quantity, blank.variables[0], law, context)), context)
    is_normal = isinstance(law, Named) and law.family.name == "Normal"
    value, steps = (_standardised if is_normal else _added)(question, law, page)
    return Answer(value, [*_found(asked, context), *steps])


def at_point(question: Call, context: Context) -> Answer | None:
    """density(θ = t | data): find the distribution, and put the point in."""
    given, model = evidence(question), context.model
    match event_of(question):
        case [Chain((Name(name) as quantity, point), ("=",))] if given and name in model.clauses:
            if mentioned([point], model) or is_list(name, model) or name in stated(given, model):
                return None
        case _:
            return None
    law = _law(asked := probability_of(quantity, given=given), context)
    if not law or law.discrete:
        return None
    at, ends = context.scope.number(point), law.support
    if not decide(inside(at, Interval(ends.low, ends.high)), context.known):  # a name says nothing of the ends
        return None
    value = context.tidy(Add(*(piece.weight for piece in law.pieces(at) if decide(piece.region, context.known))))
    formula = [Page(measure_of(quantity, context), context).formula(law, point)]
    last = Step(Message("derive.substitute"), lambda: [equation(question, *filter(None, formula), context.show(value))])
    return Answer(value, [*_found(asked, context), last])


def _law(asked: Call, context: Context) -> Named | Density | None:
    try:
        law = context.value(asked)
    except CannotDerive:
        return None
    return law if isinstance(law, Named | Density) else None


def _found(asked: Call, context: Context) -> Sequence[Step]:
    """A law that the model states is just read."""
    steps = context.ask(asked).steps
    return steps[:1] if len(steps) == 2 else [context.step(asked)]


def _quantity(
    event: Sequence[Term], given: Sequence[Term], context: Context
) -> tuple[Term, Sequence[Term], bool] | None:
    """The quantity whose distribution is the way to go, the event in terms of it, and whether it is one variable."""
    graph, kinds = Graph(context.scope), _families(event, given, context)
    keys = graph.variables(*map(graph.condition, event))
    sides = list(dict.fromkeys(side for term in event for side in _sides(term) if graph.is_random(side)))
    limited = graph.variables(*(graph.condition(term) for term in given if getattr(term, "links", ()) != ("=",)))
    if not sides or set(keys) & set(limited) or any(is_event(side, context) for side in sides):
        return None
    if any(_is_stepped(part) for term in event for part in walk(graph.condition(term))):
        return None
    if any(reduction.kind in ("all", "any") for key, reduction in graph.reductions.items() if key in keys):
        return None
    if len(keys) == 1 and not (len(sides) == 1 and isinstance(sides[0], Call) and sides[0].name == "mean"):
        quantity = graph.terms[keys[0]]
        return (
            (quantity, [graph.written(graph.ground(t)) for t in event], True)
            if domain(quantity, context) is None
            else None
        )
    if any(reduction.kind != "sum" for reduction in graph.reductions.values()):
        return None
    if len(sides) == 1 and kinds <= CLOSED:
        return sides[0], event, False
    match event:
        case [Chain((left, right), (link,))] if kinds <= NORMAL:
            return minus(left, right), [chain(minus(left, right), link, number(0))], False
    return None


def _is_stepped(term: Term) -> bool:
    """The core makes a count of ⌊X⌋."""
    return (isinstance(term, Call) and term.name in ("floor", "ceil")) or (isinstance(term, Op) and term.head == "mod")


def _sides(term: Term) -> list[Term]:
    match term:
        case Chain(terms) | Op("in", terms):
            return list(terms)
        case Op("and" | "or" | "not", parts):
            return [side for part in parts for side in _sides(part)]
    return [term]


def _where(event: Sequence[Term], quantity: Term, t: Symbol, law: Named | Density, context: Context) -> list[Piece]:
    """The event, as pieces of weight 1."""

    def named(term: Term) -> Term:
        return Name("#t") if term == quantity else term.map(named)

    counted = frozenset([t] if law.discrete else [])
    scope, condition = context.scope.binding({"#t": t}), named(joined("and", event))
    known = context.known.given(*inside(t, law.support), integers=counted)
    cases = split(lambda known: scope.knowing(known).holds(condition), known, lambda expr: expr.has(t))
    return [Piece(S.One, (*inside(t, law.support), *region), counted=counted) for region, holds in cases if holds]


def _standardised(question: Call, law: Law, page: Page) -> tuple[Expr, list[Step]]:
    """P(a < T < b) = Φ((b - μ)/σ) - Φ((a - μ)/σ)"""
    context, (mean, variance) = page.context, law.parameters
    spans = [
        part.span
        for part in segments(page.measure.pieces, page.measure.variables[0], context.known)
        if not part.is_point
    ]
    sd = context.tidy(sqrt(variance))

    def below(end: Expr) -> Expr:
        return Phi(end if end.is_infinite else (end - mean) / sd)

    def written(end: Expr) -> Term:
        offset = minus(context.show(end), context.show(mean)) if mean != 0 else context.show(end)
        return (
            write(below(end))
            if end.is_infinite
            else call("Phi", op("/", offset, context.show(sd)) if sd != 1 else offset)
        )

    value = context.tidy(Add(*(below(span.high) - below(span.low) for span in spans)))
    parts = [written(s.high) if s.low.is_infinite else minus(written(s.high), written(s.low)) for s in spans]
    reason = Message("probability.standardise", mean=context.show(mean), sd=context.show(sd))
    return value, [Step(reason, lambda: [equation(question, joined("+", parts), context.show(value))])]


def _added(question: Call, law: Law, page: Page) -> tuple[Expr, list[Step]]:
    """The density's integral over the event; for a count, its few terms or 1 less the others, where they are few."""
    context, measure, (t,) = page.context, page.measure, page.measure.variables
    if isinstance(law, Named) and law.discrete and (listed := _listed(law, measure)):
        values, is_complement = listed
        total = Add(*(piece.weight for k in values for piece in law.pieces(k)))
        value = context.tidy(1 - total if is_complement else total)
        masses = joined(
            "+",
            [probability_of(chain(measure.graph.terms[t.name], "=", write(k)), given=question.given) for k in values],
        )
        numbers = joined("+", [law.formula("density", at=write(k)) or write(0) for k in values])
        forms = [minus(number(1), form) if is_complement else form for form in (masses, numbers)]
        reason = Message("probability.complement" if is_complement else "probability.terms")
        return value, [Step(reason, lambda: [equation(question, *forms, context.show(value))])]
    pieces = sum_out([a * b for a in measure.pieces for b in law.pieces(t)], [t], context.known, measure.record)
    value = context.tidy(Add(*(p.weight for p in pieces if p.order == 0 and decide(p.region, context.known))))
    formula = page.formula(law, page.show(t))
    apart = {law.pieces(t)[0].weight: formula} if formula else {}
    return value, integrals(Page(replace(measure, pieces=pieces), context, apart=apart), question, value)


def _listed(law: Named, measure: Measure) -> tuple[list[Expr], bool] | None:
    """The few values that make up the event, or else the few that it leaves out."""
    (t,), support = measure.variables, law.support
    if any(relation.expr.free_symbols != {t} for piece in measure.pieces for relation in piece.region):
        return None
    try:
        spans = [Range(part.span.low, part.span.high) for part in segments(measure.pieces, t, measure.known)]
    except CannotDerive:
        return None
    ends = [support.low - 1, *(end for span in spans for end in (span.low, span.high)), support.high + 1]
    gaps = [Range(low + 1, high - 1) for low, high in zip(ends[::2], ends[1::2], strict=True) if low != high]
    for some, is_complement in ((spans, False), (gaps, True)):
        if all(span.is_finite for span in some) and 0 < sum(span.high - span.low + 1 for span in some) <= SHOWN:
            return [k for span in some for k in span], is_complement
    return None
