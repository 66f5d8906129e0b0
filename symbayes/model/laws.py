"""Working out a node's law at every value of its parents, and checking that it is a law."""

from __future__ import annotations

from collections.abc import Mapping
from functools import cache

from sympy import S

from symbayes import limits
from symbayes.algebra.cases import unsettled
from symbayes.algebra.forms.write import write
from symbayes.algebra.relation import Relation, settled
from symbayes.algebra.values import Undefined, Value
from symbayes.errors import BadInput
from symbayes.families.law import Finite, Law
from symbayes.families.reading import as_law
from symbayes.model.graph import OTHERWISE, Graph, Node, Row
from symbayes.model.ranges import excused, illegal, ranges
from symbayes.model.scope import ModelScope
from symbayes.notation.term import Name, Term, chain, joined, substitute


def work_out(graph: Graph, node: Node) -> None:
    """Give a node its rows. Nodes that differ only in their finite parents' names, as in a chain, share the work."""
    finite = [key for key in node.parents if graph.is_enumerated(key)]
    places = {key: Name(f"#{at}") for at, key in enumerate(finite)}
    memo = (
        tuple((case and substitute(case, places), substitute(law, places)) for case, law in node.cases),
        tuple(graph.domain(key) if key in places else graph.value(key) for key in node.parents),
        graph.supports(node.parents),
        graph.scope.known.relations if graph.scope.known is not graph.model.known else (),
        (node.is_definition, node.is_vector or len(node.keys)),
    )
    rows, requirements = graph.model.memo.get(memo) or _tabulated(graph, node)
    if rows and list(rows[0].point) != finite:
        rows = [Row(dict(zip(finite, row.point.values(), strict=True)), row.region, row.result) for row in rows]
    node.rows = [row for row in rows if not isinstance(row.result, BadInput)]
    if len(node.rows) == len(rows):
        graph.model.memo[memo] = rows, requirements
    graph.requirements += requirements


def _tabulated(graph: Graph, node: Node) -> tuple[list[Row[Value]], list[Relation]]:
    known = graph.known(node.parents)
    if node.is_definition:
        point_mass = cache(lambda value: Finite({value: S.One}))

        def law(scope: ModelScope) -> Law:
            try:
                return point_mass(scope.key(node.cases[0][1]))
            except BadInput as error:
                return Finite({S.Zero: undefined(error, graph)})

        return graph.tabulate(node.parents, law, known), []
    rows: list[Row[Value]] = graph.tabulate(node.parents, lambda scope: _attempt(graph, node, scope), known)
    requirements: list[Relation] = []
    observed = {key: graph.observed[key] for key in node.parents if key in graph.observed}
    for row in rows:
        if not isinstance(row.result, BadInput):
            requirements += ranges(graph, node, row, known)
        elif (excuse := excused(graph, row, rows)) is not None:
            requirements += excuse
        elif _is_possible(graph, {**row.point, **observed}):
            raise graph.rewritten(row.result)
    return rows, list(dict.fromkeys(requirements))


def undefined(error: BadInput, graph: Graph) -> Undefined:
    """1/N has no value at N = 0, which the evidence may yet rule out. Any other fault is raised at once."""
    if error.message.key not in ("values.undefined", "values.no-such-index", "values.empty-list"):
        raise graph.rewritten(error) from None
    return Undefined.because(graph.rewritten(error))


def _attempt(graph: Graph, node: Node, scope: ModelScope) -> Law | BadInput:
    """An error is kept for later, since these values of the parents may never occur together."""
    try:
        return _law(graph, node, scope)
    except BadInput as error:
        return error


def _law(graph: Graph, node: Node, scope: ModelScope) -> Law:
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
    law = as_law(scope.value(term), term, scope.known)
    if not node.is_vector and (size := law.size or S.One) != len(node.keys):
        raise BadInput("model.wrong-size", term.place, law=term, size=write(size), count=len(node.keys))
    for relation in law.requirements:
        if (region := settled([relation])) is None or unsettled(region, scope.known) is None:
            raise illegal(law, relation, term.place)
    return law


def _where(graph: Graph, node: Node, scope: ModelScope) -> Term:
    cases = graph.variables(*(case for case, _ in node.cases if case))
    point = [chain(graph.terms[key], "=", write(scope.values[key])) for key in cases if graph.is_enumerated(key)]
    region = [relation for relation in scope.known.relations if relation not in graph.known(node.parents).relations]
    return joined("and", [*point, *map(write, region)])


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
