"""Working out each node's law at every value of its parents, and checking that it is a law."""

from __future__ import annotations

from collections.abc import Mapping

from sympy import Expr, S

from symbayes import limits
from symbayes.algebra.cases import narrow, split, unsettled
from symbayes.algebra.forms.write import write
from symbayes.algebra.polynomials import coefficients
from symbayes.algebra.relation import Region, Relation, compare, settled, whole_value
from symbayes.algebra.signs.known import Known
from symbayes.algebra.signs.sample import sample
from symbayes.algebra.solving import inequalities
from symbayes.algebra.values import POSITION, Value, symbol
from symbayes.errors import BadInput
from symbayes.families.family import Named
from symbayes.families.law import Law
from symbayes.families.reading import as_law
from symbayes.model.graph import OTHERWISE, Graph, Node, Row
from symbayes.model.scope import ModelScope
from symbayes.notation.term import Term, chain, joined


def work_out(graph: Graph, node: Node) -> None:
    """Give a node its rows. Alike nodes, such as the elements of a list, share their rows."""
    known = graph.known(node.parents)
    given = tuple(graph.domain(key) if graph.is_enumerated(key) else graph.value(key) for key in node.parents)
    narrowed = graph.scope.known.relations if graph.scope.known is not graph.model.known else ()
    memo = ("rows", tuple(node.cases), given, graph.supports(node.parents), narrowed, node.is_vector or len(node.keys))
    if memo not in graph.model.memo:
        rows = graph.tabulate(node.parents, lambda scope: _law(graph, node, scope), known)
        good = [row for row in rows if not isinstance(row.result, BadInput)]
        requirements = [relation for row in rows for relation in _requirements(graph, node, row, known, bool(good))]
        graph.model.memo[memo] = good, list(dict.fromkeys(requirements))
    node.rows, requirements = graph.model.memo[memo]
    graph.requirements += requirements


def _law(graph: Graph, node: Node, scope: ModelScope) -> Law | BadInput:
    """The law in the one case that holds. An error is returned, since these parents may never occur together."""
    try:
        holding = [(case, law) for case, law in node.cases if case != OTHERWISE and (not case or scope.holds(case))]
        holding = holding or [(case, law) for case, law in node.cases if case == OTHERWISE]
        variable = graph.terms[next(iter(node.keys))]
        if not holding:
            raise BadInput("model.missing-case", variable=variable, case=_where(graph, node, scope))
        if len(holding) > 1 and not any(case for case, _ in holding):
            raise BadInput("model.defined-twice", holding[1][1].place, name=variable)
        if len(holding) > 1:
            raise BadInput("model.overlap", holding[1][1].place, variable=variable, case=_where(graph, node, scope))
        term = holding[0][1]
        law = as_law(scope.value(term), graph.written(term), scope.known)
        if not node.is_vector and (law.size or 1) != len(node.keys):
            raise BadInput(
                "model.wrong-size",
                term.place,
                law=graph.written(term),
                size=write(law.size or S.One),
                count=len(node.keys),
            )
        for relation in law.requirements:
            if (region := settled([relation])) is None or unsettled(region, scope.known) is None:
                raise _illegal(law, relation, term.place)
    except BadInput as error:
        return error
    return law


def _where(graph: Graph, node: Node, scope: ModelScope) -> Term:
    cases = graph.variables(*(case for case, _ in node.cases if case))
    point = [chain(graph.terms[key], "=", write(scope.values[key])) for key in cases if graph.is_enumerated(key)]
    region = [relation for relation in scope.known.relations if relation not in graph.known(node.parents).relations]
    return joined("and", [*point, *map(write, region)])


def _illegal(law: Law, relation: Relation, place: Value) -> BadInput:
    if isinstance(law, Named) and (condition := dict(reversed(law.explained())).get(relation)):
        return BadInput("families.illegal", place, law=law.term, condition=condition)
    return BadInput(f"families.illegal-{type(law).__name__.lower()}", place, law=law.term)


def _requirements(graph: Graph, node: Node, row: Row[Value], known: Known, has_others: bool) -> Region:
    """A symbol takes its range from where it is used. A random parameter must always be in range."""
    random = (
        {symbol(key) for key in graph.terms if key not in graph.observed}
        if row.region or known is not graph.scope.known or not all(map(graph.is_enumerated, node.parents))
        else set()
    )
    on_symbols = [relation for relation in row.region if not relation.expr.free_symbols & random]
    if isinstance(error := row.result, BadInput):
        if has_others and on_symbols and not error.message.key.startswith("model."):
            return (~on_symbols[-1],) if len(on_symbols) == 1 else ()
        if _is_possible(
            graph, {**row.point, **{key: graph.observed[key] for key in node.parents if key in graph.observed}}
        ):
            raise error
        return ()
    known = narrow(known, row.region)
    needed = []
    for relation in unsettled(settled(row.result.requirements) or (), known) or ():
        if not relation.expr.free_symbols & random:
            needed += [] if on_symbols or relation.expr.has(POSITION) else [relation]
        elif (ends := _always(relation, random, known)) is not None:
            needed += ends
        else:
            raise _illegal(row.result, relation, node.place)
    return tuple(needed)


def _always(relation: Relation, random: set[Expr], known: Known) -> Region | None:
    """What makes a relation hold at every value of the random variables in it; None if it is seen to fail."""
    symbols = relation.expr.free_symbols
    if whole_value(relation) is not None:
        return () if all(map(known.is_integer, symbols & random)) else None
    (t, *others), terms = symbols & random, coefficients(relation.expr, next(iter(symbols & random)))
    bounds = [bound for bound in known.relations if bound.expr.has(t)]
    if (
        not others
        and terms
        and len(terms) == 2
        and ">" in relation.op
        and not any(b.expr.free_symbols & random - {t} for b in bounds)
    ):
        cases = split(lambda k: inequalities.solve((), t, k), known)
        spans = next((found for _, found in cases if found), [])
        if len(spans) == 1:
            ends = [(spans[0].low, spans[0].low_closed), (spans[0].high, spans[0].high_closed)]
            region = settled(
                compare(terms[0] + terms[1] * end, relation.op if closed else ">=", 0)
                if end.is_finite is not False
                else compare(terms[1] * (1 if end > 0 else -1), ">=", 0)
                for end, closed in ends
            )
            return region and unsettled(region, known)
    failing = known.given(
        ~relation
        if any(map(known.is_integer, symbols))
        else Relation(-relation.expr, ">" if ">" in relation.op else "!=")
    )
    return None if symbols <= random and sample(failing, symbols, 1) else ()


def _is_possible(graph: Graph, point: Mapping[str, Value]) -> bool:
    """Whether finite variables can take these values together, by a search back through their ancestors."""
    limits.tick()
    waiting = [
        key for key in graph.ancestors(point) if key in point and key not in graph.fixed and graph.node(key).rows
    ]
    if not waiting:
        return True
    node, key = graph.node(waiting[-1]), waiting[-1]
    rest = {other: value for other, value in point.items() if other != key}
    return any(
        all(rest.get(parent, value) == value for parent, value in row.point.items())
        and any(piece.weight != 0 for piece in row.result.pieces(*graph.point(node, row.result, {key: point[key]})))
        and _is_possible(graph, {**rest, **row.point})
        for row in node.rows or ()
    )
