"""The laws of probability, each as a formula in simpler probabilities."""

from __future__ import annotations

from dataclasses import replace
from itertools import combinations

from symbayes.algebra.forms.write import write
from symbayes.derivation import Step
from symbayes.derive.asked import probability_of
from symbayes.derive.context import Answer, impossible
from symbayes.derive.discrete.query import Query
from symbayes.derive.discrete.structure import negation
from symbayes.model.ground import INDEX
from symbayes.model.plate import plate_of
from symbayes.notation.term import (
    Call,
    Chain,
    Name,
    Op,
    Term,
    call,
    chain,
    conjuncts,
    equation,
    joined,
    minus,
    names,
    number,
    op,
)
from symbayes.wording import Message


def same_as(query: Query, reason: Message, other: Call) -> Answer:
    """The question is another one, whose working follows."""
    answer = query.ask(other)
    steps = [step for step in answer.steps if step.rule != "given"]
    line = lambda: [equation(query.term, other, *([] if steps else [query.context.written(answer)]))]  # noqa: E731
    return replace(answer, steps=[Step(reason, line), *steps])


def irrelevant_evidence(query: Query) -> Answer | None:
    """P(A | B, C) = P(A | B), where A is independent of C given B."""
    relevant = query.dependence.relevant(query.event)
    if not (dropped := [part for part in query.given if part not in relevant]):
        return None
    reason = Message(
        "discrete.irrelevant-given" if relevant else "discrete.irrelevant", evidence=dropped, rest=relevant
    )
    return same_as(query, reason, probability_of(*query.event, given=relevant))


def settled(query: Query) -> Answer | None:
    """What the evidence decides is sure or impossible."""
    decided = [part for part in query.event if part in query.given or not query.dependence.groups(part)]
    if not decided:
        return None
    reason, rest = Message("discrete.settled", event=decided), [part for part in query.event if part not in decided]
    holds = all(part in query.given or query.scope.holds(query.graph.condition(part)) for part in decided)
    return same_as(query, reason, query.about(*rest)) if holds and rest else query.by(reason, number(int(holds)))


def restated(query: Query) -> Answer | None:
    """The same event in plainer words: a name by its definition, and a largest value by all the values."""
    event = conjuncts(*(_plainer(part, query) for part in query.event))
    if event == query.event:
        return None
    return same_as(query, Message("discrete.restate"), probability_of(*event, given=query.given))


def _plainer(event: Term, query: Query) -> Term:
    lets, graph = query.context.model.lets, query.graph
    match event:
        case Name(name) if name in lets:
            return lets[name]
        case Chain((Name(name), bound), links) if isinstance(total := lets.get(name), Call) and graph.is_random(total):
            return Chain((total, bound), links)
        case Op("not", (Name(name),)) if name in lets:
            return op("not", lets[name])
        case Op("not", (Op("not" | "or") as inner,)):
            return joined("and", negation(inner))
        case Chain((Call("max" | "min" as end, (items,)), bound), ("<" | "<=" | ">" | ">=" as link,)):
            if graph.whole(end, items) and not graph.is_random(bound):
                return call("all" if (end == "max") == ("<" in link) else "any", chain(items, link, bound))
    return call("all", event) if graph.whole("all", event) else event


def written_out(query: Query) -> Answer | None:
    """All of a short list, or none of it, as one condition for each element."""
    event = tuple(condition for part in query.event for condition in elements(part, query))
    if event == query.event:
        return None
    return same_as(query, Message("discrete.restate"), probability_of(*event, given=query.given))


def elements(condition: Term, query: Query) -> tuple[Term, ...]:
    graph = query.graph
    match condition:
        case Call("all", (items,)) | Op("not", (Call("any", (items,)),)):
            if (reduction := graph.whole("all", items)) and not graph.reduction("all", items):
                span = graph.scope.value(op("..", reduction.low, reduction.high))
                each = [_at_element(reduction.at(write(at)), query) for at in span]
                return conjuncts(*each) if isinstance(condition, Call) else negation(op("or", *each))
    return (condition,)


def _at_element(term: Term, query: Query) -> Term:
    """An item of a list with its indices worked out, so that X[2 + 1] = x[2] reads X[3] = 5."""
    graph = query.graph
    if isinstance(term, Op) and term.head == "index":
        return graph.written(graph.ground(term)) if graph.is_random(term) else write(graph.scope.value(term))
    return term.map(lambda part: _at_element(part, query))


def alike(query: Query) -> Answer | None:
    """P(all of n independent and alike events) = P(one of them)^n."""
    match query.event:
        case (Call("all", (items,)) | Op("not", (Call("any", (items,)),)),):
            reduction = query.graph.whole("all", items)
        case _:
            return None
    plate, stated = reduction and plate_of(reduction, query.graph), query.dependence.stated
    if (
        not reduction
        or not plate
        or plate.urn
        or not plate.is_alike
        or INDEX.name in names(query.graph.ground(reduction.item))
    ):
        return None
    ends = [query.graph.ground(end) for end in (reduction.low, reduction.high)]
    if not stated.keys() >= {*plate.parents, *query.graph.variables(*ends)}:
        return None
    low, high = map(query.scope.number, ends)
    if not low.is_Integer or any(query.graph.elements.get(key, ("",))[0] in plate.lists for key in stated):
        return None
    if not query.scope.holds(chain(write(high), ">=", write(low))):
        return None
    first = _at_element(reduction.at(write(low)), query)
    one = query.about(*(conjuncts(first) if isinstance(query.event[0], Call) else negation(first)))
    return query.by(Message("discrete.alike", count=write(high - low + 1)), op("^", one, write(high - low + 1)))


def complement(query: Query) -> Answer | None:
    """P(A) = 1 - P(not A): for "not all", and for "at least one" of several."""
    match query.event:
        case (Op("not", (Op("and") | Call("all") as inner,)),):
            return query.by(Message("discrete.complement"), minus(number(1), query.about(inner)))
        case (Op("or", parts) as event,) if len(parts) > 3 or len(query.dependence.apart(parts)) > 2:
            return query.by(Message("discrete.at-least-one"), minus(number(1), query.about(*negation(event))))
        case (Call("any", (items,)) as event,) if query.graph.whole("any", items):
            return query.by(Message("discrete.at-least-one"), minus(number(1), query.about(*negation(event))))
    return None


def addition(query: Query) -> Answer | None:
    """P(A or B) = P(A) + P(B) - P(A, B), and likewise for three."""
    match query.event:
        case (Op("or", parts),) if len(parts) <= 3:
            subsets = [some for count in range(1, len(parts) + 1) for some in combinations(parts, count)]
            terms = {query.about(*dict.fromkeys(conjuncts(*some))): some for some in subsets}
        case _:
            return None
    if len(terms) < len(subsets):
        return None
    if all(query.ask(term).value == 0 for term, some in terms.items() if len(some) == 2):
        return query.by(Message("discrete.disjoint"), joined("+", list(terms)[: len(parts)]))
    signed = [term if len(some) % 2 else op("neg", term) for term, some in terms.items()]
    return query.by(
        Message("discrete.addition" if len(parts) == 2 else "discrete.inclusion-exclusion"), op("+", *signed)
    )


def independence(query: Query) -> Answer | None:
    """P(A, B) = P(A) P(B), where the model makes them independent."""
    groups = query.dependence.apart(query.event)
    if len(groups) < 2:
        return None
    factors = [probability_of(*group, given=query.dependence.relevant(group)) for group in groups]
    reason = Message("discrete.independent-given" if query.given else "discrete.independent")
    return query.by(reason, joined("*", factors))


def multiplication(query: Query) -> Answer | None:
    """P(A, B) = P(A) P(B | A), causes first."""
    graph, dependence = query.graph, query.dependence
    rest, given, factors = list(query.event), list(query.given), []

    def leads(part: Term) -> bool:
        others = [other for other in rest if other != part]
        stated = graph.stated(part)
        if not stated or not others or dependence.ancestors(part) & set(graph.keys(*others)):
            return False
        below = stated[0] in {*dependence.ancestors(*others), *graph.keys(*others)}
        return below or (not dependence.ancestors(part) and (bool(factors) or graph.node(stated[0]).is_vector))

    while first := next(filter(leads, rest), None):
        factors.append(query.about(first, given=given))
        if query.is_zero(query.ask(factors[-1]).value):
            return query.by(
                Message("discrete.impossible-part", event=first),
                factors[-1] if len(factors) == 1 else joined("*", factors),
            )
        rest.remove(first)
        given.append(first)
    if not factors:
        return None
    return query.by(Message("discrete.multiplication"), joined("*", [*factors, query.about(*rest, given=given)]))


def definition(query: Query) -> Answer:
    """P(A | B) = P(A, B)/P(B)."""
    top, bottom = probability_of(*dict.fromkeys((*query.event, *query.given))), probability_of(*query.given)
    if query.is_zero(query.ask(bottom).value):
        raise impossible(query.given)
    query.ask(top)
    formula = op("/", top, bottom)
    first = Step(Message("probability.definition"), [equation(query.term, formula)])
    working = [step for part in (bottom, top) for step in query.working([part], fold=False)]
    last = query.by(Message("derive.substitute"), formula, is_told=True)
    return replace(last, steps=[first, *working, *last.steps])
