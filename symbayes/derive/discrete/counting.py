"""Counting: equally likely outcomes, draws from an urn, and values that all differ."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from itertools import islice, product
from math import prod

from sympy import Add, Expr, Rational, S, flatten

from symbayes.algebra.evaluate import as_key
from symbayes.algebra.forms.write import write
from symbayes.algebra.lists import REDUCERS
from symbayes.algebra.values import Range, Value
from symbayes.derivation import Step
from symbayes.derive.context import Answer
from symbayes.derive.discrete.query import LONGEST, Query, folded, table
from symbayes.derive.discrete.stated import MOST_OUTCOMES, plate_in, stated_law, together
from symbayes.families.law import LISTED, Law, is_plain
from symbayes.families.vectors import Draw
from symbayes.model.ground import INDEX
from symbayes.notation.term import Call, Chain, Name, Term, bound, call, chain, joined, minus, names, number, op
from symbayes.wording import Message


def outcomes(query: Query, only_equal: bool = False) -> Answer | None:
    """Favourable outcomes over all, if those are equally likely; or else the sum of the few that are favourable."""
    graph, keys = query.graph, query.graph.in_order(query.keys)
    if graph.reductions.keys() & keys or query.causes - set(keys) or query.is_symbolic:
        return None
    uniform = [found and _if_uniform(found[0]) for found in (stated_law(query, key) for key in keys)]
    if only_equal and not all(uniform):
        return None
    domains = [values or graph.values(key) for values, key in zip(uniform, keys, strict=True)]
    if not 0 < (count := prod(map(len, domains))) <= MOST_OUTCOMES:
        return None
    inside = [point for point in product(*domains) if query.holds(query.event, dict(zip(keys, point, strict=True)))]
    if not inside:
        return query.by(Message("discrete.no-outcome"), number(0))
    if all(uniform):
        subject = together([graph.terms[key] for key in keys])
        listed = folded(op("set", *(together([*map(write, point)]) for point in inside)))
        reason = Message("discrete.equally-likely", count=count, variables=subject, favourable=listed)
        return query.by(reason, op("/", number(len(inside)), number(count)))
    if len(inside) > LONGEST or (len(inside) == 1 and all(map(graph.stated, query.parts))):
        return None
    cells = [query.about(*map(graph.statement, keys, point)) for point in inside]
    return query.by(Message("discrete.add-outcomes"), joined("+", cells))


def each_value(query: Query, variables: Sequence[Term]) -> Answer | None:
    """The distribution of a function of equally likely outcomes, by sorting those that agree with the evidence."""
    graph, ground = query.graph, query.graph.ground(together(variables))
    keys = graph.in_order(graph.variables(ground, *map(graph.condition, query.given)))
    free = Query(query.study, call("P", *variables))
    laws = [key not in graph.reductions and stated_law(free, key) for key in keys]
    domains = [(found and _if_uniform(found[0])) or () for found in laws]
    if not 0 < prod(map(len, domains)) <= MOST_OUTCOMES:
        return None
    groups: dict[Value, list[Term]] = {}
    for point in product(*domains):
        if free.holds(query.given, values := dict(zip(keys, point, strict=True))):
            groups.setdefault(as_key(free.scope.binding(values).value(ground)), []).append(
                together([*map(write, point)])
            )
    if not groups or not all(map(is_plain, flatten(groups))):
        return None
    count, order = (
        sum(map(len, groups.values())),
        sorted(groups) if all(isinstance(v, Expr) for v in groups) else [*groups],
    )

    def row(value: Value) -> list[Term]:
        return [write(value), folded(op("set", *groups[value]), 6), op("/", number(len(groups[value])), number(count))]

    subject, key = (
        together([graph.terms[key] for key in keys]),
        "discrete.sort-given" if query.given else "discrete.sort",
    )
    header: list[Term | Message] = [together(variables), subject, Message("discrete.probability")]
    step = Step(Message(key, count=count, variables=subject), lambda: [table(header, order, row)])
    return Answer({value: Rational(len(groups[value]), count) for value in order}, [step])


def _if_uniform(law: Law) -> Sequence[Value] | None:
    values = law.values() if law.size is None else None
    if values and getattr(law.family, "name", "") != "Choice":
        return values if len({Add(*(piece.weight for piece in law.pieces(v))) for v in values}) == 1 else None
    return values


def _urn(query: Query) -> tuple[str, Draw, dict[Value, Expr]] | None:
    """The one list that the event is about, its law, and what is in its urn."""
    graph = query.graph
    lists = {
        graph.list_of(key) or getattr(graph.plates.get(key), "urn", None)
        for key in query.dependence.hidden(query.event)
    }
    if len(lists) != 1 or not (name := lists.pop()) or query.is_symbolic:
        return None
    if graph.model.clauses[name][0].target != Name(name) or not (
        found := stated_law(query, graph.element(name, S.One).name)
    ):
        return None
    if not isinstance(law := found[0], Draw) or not (values := law.values()):
        return None
    return name, law, {value: S.One if isinstance(law.urn, Range) else law.urn[value] for value in values}


def next_draw(query: Query) -> Answer | None:
    """One draw, where it is known of some others whether they took items of the kind that is asked about."""
    graph, earlier = query.graph, query.dependence.informative(query.event)
    if len(query.keys) != 1 or query.keys[0] in graph.reductions or not (found := _urn(query)):
        return None
    (name, law, urn), drawn = found, [key for part in earlier for key in graph.keys(part)]
    if (
        len({*drawn, *query.keys}) != len(earlier) + 1
        or len(drawn) != len(earlier)
        or any(graph.list_of(key) != name for key in drawn)
    ):
        return None
    wanted = {value for value in urn if query.holds(query.event, {query.keys[0]: value})}
    taken = [
        {value in wanted for value in urn if query.holds([part], {key: value})}
        for part, key in zip(earlier, drawn, strict=True)
    ]
    if any(len(sides) != 1 for sides in taken):
        return None
    share = op("/", write(Add(*map(urn.get, wanted)) - taken.count({True})), write(law.population - len(drawn)))
    answer = Answer(query.context.tidy(query.scope.number(share)), term=share)
    return query.conclude(Message("discrete.next-draw"), answer, list)


def hands(query: Query) -> Answer | None:
    """An event that the order of the draws does not affect: the hands in it, over all hands."""
    if not (found := _urn(query)) or not found[1].draws.is_Integer:
        return None
    (name, law, urn), items = found, list[Term]()
    event = query.graph.unfolded(joined("and", query.event))
    if not _is_symmetric(event, name, query, items):
        return None
    kinds: dict[tuple[Value, ...], list[Value]] = {}
    for value in urn:
        scope = query.scope.binding({name: [value], INDEX.name: S.One})
        kinds.setdefault(tuple(as_key(scope.value(item)) for item in items), []).append(value)
    sizes = [Add(*map(urn.get, values)) for values in kinds.values()]
    splits = list(islice(_splits(int(law.draws), sizes), MOST_OUTCOMES + 1)) if len(kinds) <= LONGEST else []
    if not 0 < len(splits) <= MOST_OUTCOMES:
        return None
    sides: dict[bool, list[Term]] = {True: [], False: []}
    for counts in splits:
        hand = [values[0] for values, count in zip(kinds.values(), counts, strict=True) for _ in range(count)]
        ways = [call("binomial", write(size), number(k)) for size, k in zip(sizes, counts, strict=True) if k]
        sides[query.scope.binding({name: hand}).holds(event)].append(joined("*", ways))
    is_complement = 0 < len(sides[False]) < len(sides[True]) - 1
    counted = joined("+", sides[not is_complement]), call("binomial", write(law.population), write(law.draws))
    forms = [op("/", *counted), op("/", *(write(query.scope.number(part)) for part in counted))]
    forms = [minus(number(1), form) for form in forms] if is_complement else forms
    labels = [
        together([folded(op("set", *map(write, some)), 4)] if some[1:] else [write(some[0])]) for some in kinds.values()
    ]
    stock = [Message("discrete.kind", count=write(size), kind=kind) for size, kind in zip(sizes, labels, strict=True)]
    key = "discrete.hands-complement" if is_complement else "discrete.hands"
    return query.by(Message(key, draws=write(law.draws), stock=stock), forms[1], forms[0])


def _is_symmetric(term: Term, name: str, query: Query, items: list[Term]) -> bool:
    """Whether a term sees the list only whole, and with no regard to order. What it sees of an element is added."""
    if (
        isinstance(term, Call)
        and term.name in REDUCERS
        and len(term.args) == 1
        and (found := plate_in(query, term.name, term.args[0]))
    ):
        (reduction, plate), graph = found, query.graph
        items.append(reduction.item)
        is_whole = query.scope.value(op("..", reduction.low, reduction.high)) == Range(S.One, graph.scope.length(name))
        return is_whole and plate.urn == name and INDEX.name not in names(graph.ground(reduction.item))
    is_open = isinstance(term, Name) and term.name in query.graph.model.random and term.name not in query.stated
    return not is_open and not bound(term) and all(_is_symmetric(part, name, query, items) for part in term.children)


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
        case (Chain((Call("distinct", (Name(name) as items,)) as subject, count), ("=" | "!=" | "<" as link,)),):
            found = plate_in(query, "distinct", items)
        case _:
            return None
    if not found or found[1].urn or not found[1].is_alike or found[1].lists != {name} or query.graph.is_random(count):
        return None
    size, first = query.scope.number(count), stated_law(query, query.graph.element(name, S.One).name)
    if not first or size != query.scope.number(query.graph.ground(found[0].high)):
        return None
    if getattr(first[0].family, "name", "") == "Choice":
        choices = first[0].parameters[1] - first[0].parameters[0] + 1
    elif not (choices := S(len(_if_uniform(first[0]) or ()))):
        return None
    if link != "=":
        return query.by(Message("discrete.some-repeat"), minus(number(1), query.about(chain(subject, "=", count))))
    ways: Term = op("*", call("factorial", write(size)), call("binomial", write(choices), write(size)))
    if size.is_Integer and size <= LISTED:
        ways = joined("*", (write(choices - used) for used in range(int(size))))
    reason = Message("discrete.all-different", choices=write(choices))
    return query.by(reason, op("/", ways, op("^", write(choices), write(size))))
