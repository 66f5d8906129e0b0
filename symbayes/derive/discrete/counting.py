"""Counting: equally likely outcomes, draws from an urn, and values that all differ."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import islice, product
from math import prod

from sympy import Add, Expr, S

from symbayes.algebra.evaluate import as_key
from symbayes.algebra.forms.write import write
from symbayes.algebra.lists import REDUCERS
from symbayes.algebra.values import Range, Value
from symbayes.derivation import Step
from symbayes.derive.context import Answer
from symbayes.derive.discrete.query import Query, folded
from symbayes.derive.discrete.stated import case_that_holds
from symbayes.derive.discrete.structure import SHORT
from symbayes.families.family import Named
from symbayes.families.law import LISTED, Finite
from symbayes.families.reading import as_law
from symbayes.families.vectors import Draw
from symbayes.model.ground import INDEX
from symbayes.model.plate import plate_of
from symbayes.notation.term import (
    Call,
    Chain,
    Name,
    Term,
    call,
    chain,
    equation,
    joined,
    minus,
    names,
    number,
    op,
    substitute,
)
from symbayes.wording import Message

MOST_OUTCOMES = 400  # that are tried one by one


def equally_likely(query: Query) -> Answer | None:
    keys = [key for key in query.graph.keys(*query.event) if key not in query.dependence.stated]
    return (
        outcomes(query)
        if all(key not in query.graph.reductions and _equally_likely(query, key) for key in keys)
        else None
    )


def outcomes(query: Query) -> Answer | None:
    """Favourable outcomes over all, if those are equally likely; or else the sum of the few that are favourable."""
    graph = query.graph
    keys = [key for key in graph.keys(*query.event) if key not in query.dependence.stated]
    if not graph.reductions.keys().isdisjoint(keys) or query.dependence.ancestors(*query.event) - set(keys):
        return None
    sides = [_equally_likely(query, key) for key in keys]
    domains = [side or graph.values(key) or () for side, key in zip(sides, keys, strict=True)]
    if not 0 < prod(map(len, domains)) <= MOST_OUTCOMES:
        return None
    event = joined("and", map(graph.condition, query.event))
    points = list(product(*domains))
    inside = [point for point in points if query.scope.binding(dict(zip(keys, point, strict=True))).holds(event)]
    if all(sides):
        subject, listed = _together([graph.terms[key] for key in keys]), [_together([*map(write, p)]) for p in inside]
        reason = Message(
            "discrete.equally-likely", count=len(points), variables=subject, favourable=folded(op("set", *listed))
        )
        reason = reason if inside else Message("discrete.no-outcome")
        return query.by(reason, op("/", number(len(inside)), number(len(points))))
    cells = [replace(query.term, args=tuple(map(graph.statement, keys, point))) for point in inside]
    if len(inside) > 6 or (len(inside) == 1 and all(map(graph.stated, query.event))):
        return None
    return query.by(Message("discrete.add-outcomes" if inside else "discrete.no-outcome"), joined("+", cells))


def _equally_likely(query: Query, key: str) -> Sequence[Value] | None:
    """The values of a variable that is uniform, whatever the others are."""
    node = query.graph.node(key)
    if node.is_vector or len(node.keys) > 1 or not (written := case_that_holds(query, key)):
        return None
    law = as_law(query.scope.value(written), written, query.scope.known)
    if not isinstance(law, Finite | Named) or not (values := law.values()) or len(values) > MOST_OUTCOMES:
        return None
    return values if len({Add(*(piece.weight for piece in law.pieces(value))) for value in values}) == 1 else None


def _together(terms: Sequence[Term]) -> Term:
    return terms[0] if len(terms) == 1 else op("tuple", *terms)


def _urn(query: Query, name: str) -> Draw | None:
    """The law of a list, if it is drawn from an urn that the evidence settles."""
    lines = query.context.model.clauses.get(name, ())
    if not lines or lines[0].target != Name(name) or not query.graph.whole("all", Name(name)):
        return None
    written = case_that_holds(query, query.graph.element(name, S.One).name)
    law = written and query.scope.value(written)
    return law if isinstance(law, Draw) else None


def _contents(law: Draw) -> dict[Value, Expr] | None:
    if isinstance(law.urn, Range):
        return dict.fromkeys(law.urn, S.One) if law.urn.is_finite and law.population <= LISTED else None
    return {value: count for value, count in law.urn.items() if count != 0}


def next_draw(query: Query) -> Answer | None:
    """One draw is equally likely to be anything that the stated draws have left."""
    graph, dependence = query.graph, query.dependence
    keys = graph.keys(*query.event)
    if len(keys) != 1 or keys[0] not in graph.elements or not (law := _urn(query, name := graph.elements[keys[0]][0])):
        return None
    drawn = [graph.stated(part) for part in dependence.informative(query.event)]
    if not (urn := _contents(law)) or not all(one and graph.elements.get(one[0], ("",))[0] == name for one in drawn):
        return None
    taken, event = Counter(one[1] for one in drawn if one), joined("and", map(graph.condition, query.event))
    if not taken.keys() <= urn.keys() or graph.model.symbols.intersection(names(event)):
        return None
    left = Add(
        *(count - taken[value] for value, count in urn.items() if query.scope.binding({keys[0]: value}).holds(event))
    )
    reason = Message("discrete.next-draw" if drawn else "discrete.one-draw")
    share = op("/", write(left), write(law.population - len(drawn)))
    return replace(query.by(reason, share), term=share)


def hands(query: Query) -> Answer | None:
    """An event that the order of the draws does not affect: the hands in it, over all hands."""
    graph, items = query.graph, []
    lists = [name for name in names(_unfolded(joined("and", query.event), query)) if graph.is_random(Name(name))]
    lists = [name for name in lists if name not in query.dependence.stated]
    if len(lists) != 1 or not (law := _urn(query, lists[0])) or not (urn := _contents(law)) or not law.draws.is_Integer:
        return None
    (name,), event = lists, _unfolded(joined("and", query.event), query)
    if any(graph.elements.get(key, ("",))[0] == name for key in query.dependence.stated):
        return None
    if not _is_symmetric(event, name, query, items) or graph.model.symbols.intersection(names(event)):
        return None
    kinds: dict[tuple[Value, ...], list[Value]] = {}
    for value in urn:
        scope = query.scope.binding({name: [value], INDEX.name: S.One})
        kinds.setdefault(tuple(as_key(scope.value(item)) for item in items), []).append(value)
    sizes = [Add(*(urn[value] for value in values)) for values in kinds.values()]
    splits = list(islice(_splits(int(law.draws), sizes), MOST_OUTCOMES + 1))
    if len(splits) > MOST_OUTCOMES or len(kinds) > SHORT:
        return None
    sides: dict[bool, list[Term]] = {True: [], False: []}
    for counts in splits:
        hand = [values[0] for values, count in zip(kinds.values(), counts, strict=True) for _ in range(count)]
        ways = [
            call("binomial", write(size), number(count)) for size, count in zip(sizes, counts, strict=True) if count
        ]
        sides[query.scope.binding({name: hand}).holds(event)].append(joined("*", ways))
    is_complement = 0 < len(sides[False]) < len(sides[True]) - 1
    favourable, whole = joined("+", sides[not is_complement]), call("binomial", write(law.population), write(law.draws))
    counted = op("/", *(write(query.scope.number(part)) for part in (favourable, whole)))
    forms = [op("/", favourable, whole), *([counted] if law.population.is_Integer else [])]
    forms = [minus(number(1), form) for form in forms] if is_complement else forms
    stock = [
        Message("discrete.kind", count=write(size), kind=_kind(values))
        for size, values in zip(sizes, kinds.values(), strict=True)
    ]
    key = "discrete.hands-complement" if is_complement else "discrete.hands"
    value = query.context.tidy(query.scope.number(forms[0]))
    line = lambda: [equation(query.term, *map(folded, forms), query.context.show(value))]  # noqa: E731
    return Answer(value, [Step(Message(key, draws=write(law.draws), stock=stock), line)])


def _kind(values: Sequence[Value]) -> Term:
    return write(values[0]) if len(values) == 1 else folded(op("set", *map(write, values)), 4)


def _unfolded(term: Term, query: Query) -> Term:
    """A term with each random let replaced by its definition."""
    model = query.context.model
    lets = {
        name: _unfolded(model.lets[name], query) for name in names(term) if name in model.lets and name in model.random
    }
    return substitute(term, lets)


def _is_symmetric(term: Term, name: str, query: Query, items: list[Term]) -> bool:
    """Whether a term sees the list only whole, and with no regard to order. What it sees of an element is added."""
    if isinstance(term, Call) and term.name in REDUCERS and len(term.args) == 1 and name in names(term):
        reduction, graph = query.graph.whole(term.name, term.args[0]), query.graph
        plate = reduction and plate_of(reduction, graph)
        if not reduction or not plate or plate.urn != name or INDEX.name in names(graph.ground(reduction.item)):
            return False
        items.append(reduction.item)
        return bool(
            query.scope.value(op("..", reduction.low, reduction.high)) == Range(S.One, graph.scope.length(name))
        )
    return term != Name(name) and all(_is_symmetric(part, name, query, items) for part in term.children)


def _splits(draws: int, sizes: Sequence[Expr]) -> Iterator[tuple[int, ...]]:
    """The numbers of each kind that a hand can hold."""
    if not sizes:
        yield ()
        return
    most, others = (int(size) if size.is_Integer else draws for size in (sizes[0], Add(*sizes[1:])))
    for count in range(min(draws, most), max(0, draws - others) - 1, -1):
        yield from ((count, *rest) for rest in _splits(draws - count, sizes[1:]))


def all_different(query: Query) -> Answer | None:
    """The birthday problem: of N^n equally likely lists, N (N - 1) ... (N - n + 1) repeat no value."""
    match query.event:
        case (Chain((Call("distinct", (Name(name) as items,)) as subject, bound), ("=" | "!=" | "<" | ">=" as link,)),):
            reduction = query.graph.whole("distinct", items)
        case _:
            return None
    graph, plate = query.graph, reduction and plate_of(reduction, query.graph)
    if not reduction or not plate or plate.urn or not plate.is_alike or plate.parents or name not in plate.lists:
        return None
    if query.given or len(plate.lists) > 1 or graph.is_random(op("list", bound, reduction.high)):
        return None
    size, law = (
        query.scope.number(reduction.high),
        query.scope.value(case_that_holds(query, graph.element(name, S.One).name) or bound),
    )
    if size != query.scope.number(bound):
        return None
    if isinstance(law, Named) and law.family.name == "Choice":
        choices = law.support.high - law.support.low + 1
    elif values := _equally_likely(query, graph.element(name, S.One).name):
        choices = S(len(values))
    else:
        return None
    if link in ("!=", "<"):
        return query.by(Message("discrete.some-repeat"), minus(number(1), query.about(chain(subject, "=", bound))))
    ways: Term = op("*", call("factorial", write(size)), call("binomial", write(choices), write(size)))
    if size.is_Integer and size <= LISTED:
        ways = joined("*", (write(choices - used) for used in range(int(size))))
    reason = Message("discrete.all-different", choices=write(choices))
    return query.by(reason, op("/", ways, op("^", write(choices), write(size))))
