"""The features' range, cut into cells on each of which every state's likelihood is one formula."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass, replace

from sympy import Add, Expr, S, Symbol

from symbayes.algebra.cases import decide, split
from symbayes.algebra.forms.write import write
from symbayes.algebra.relation import Piece, Region, Relation, whole_value
from symbayes.algebra.signs.known import Known
from symbayes.algebra.values import Value, symbol
from symbayes.derivation import Step
from symbayes.derive.asked import components, probability_of
from symbayes.derive.context import Answer, Context, impossible
from symbayes.derive.decisions.choice import MOST_ROWS
from symbayes.derive.decisions.losses import ONE, Problem, State, Table, times
from symbayes.derive.quantile import unused
from symbayes.errors import CannotDerive
from symbayes.families.family import Named
from symbayes.measure.joint import Measure
from symbayes.notation.term import Term, call, chain, equation, op
from symbayes.wording import Message


@dataclass(frozen=True)
class Cell:
    """Finite features are at a `point`, and the others in a `region`. A state's weight is likelihood · prior."""

    point: dict[Symbol, Value]
    region: Region
    weights: Sequence[Expr]
    written: Sequence[Term]


@dataclass(frozen=True)
class Weighing:
    """`letters` has each feature by the letter for its value; `named` is each state's weight in those letters."""

    letters: dict[Symbol, Term]
    named: Sequence[Term]
    cells: Sequence[Cell]
    known: Known
    steps: Sequence[Step] = ()


@dataclass(frozen=True)
class _Likelihood:
    pieces: Sequence[Piece]
    law: Named | None = None


def weigh(problem: Problem, table: Table, context: Context) -> Weighing:
    letters: dict[Symbol, Term] = {}
    for feature in components(problem.features, context):
        own = str(feature).lower().replace("[", "_").replace("]", "")
        wanted = [name for name in (own, "x", "y", "z", "t", "u", "v") if name.isidentifier()]
        letters[symbol(unused(wanted, op("list", problem.question, *map(write, letters)), context).name)] = feature
    point = [chain(feature, "=", write(x)) for x, feature in letters.items()]
    priors = [probability_of(*state.event, given=problem.given) if state.event else ONE for state in table.states]
    answers = [context.ask(prior) for prior in priors]
    found = [
        _Likelihood([]) if prior.value == 0 else _likelihood(state, letters, problem, context)
        for state, prior in zip(table.states, answers, strict=True)
    ]
    pieces = [piece for likelihood in found for piece in likelihood.pieces]
    if not pieces:
        raise impossible(problem.given)
    counted = {x for piece in pieces for x in piece.counted}
    is_discrete = all({*piece.point, *piece.counted} == set(letters) for piece in pieces)
    if any(x not in piece.counted for piece in pieces for x in counted):
        raise CannotDerive("measure.mixed", variable=letters[counted.pop()])
    likelihoods = [
        times(
            *([call("E", state.factor, given=[*point, *state.event, *problem.given])] if state.factor else []),
            call("P" if is_discrete else "density", *point, given=[*state.event, *problem.given]),
        )
        for state in table.states
    ]
    known = context.known.given(integers=counted)
    steps = [Step(Message("decisions.priors"), lambda: _priors(priors, answers, context))]
    for state, term, likelihood in zip(table.states, likelihoods, found, strict=True):
        if law := likelihood.law:
            reading = law.family.reading([write(parameter) for parameter in law.parameters])
            reason = Message("decisions.class", state=state.term, family=law.family.name, reading=reading)
            steps.append(
                Step(
                    reason,
                    [equation(term, _written(likelihood, likelihood.pieces, letters))][: len(likelihood.pieces) == 1],
                )
            )
    named = [times(likelihood, prior) for likelihood, prior in zip(likelihoods, priors, strict=True)]
    return Weighing(letters, named, _cells(found, answers, letters, context.knowing(known)), known, steps)


def _priors(priors: Sequence[Term], answers: Sequence[Answer], context: Context) -> list[Term]:
    return [
        equation(prior, context.written(found)) for prior, found in zip(priors, answers, strict=True) if prior != ONE
    ]


def _likelihood(state: State, letters: dict[Symbol, Term], problem: Problem, context: Context) -> _Likelihood:
    given = [*problem.given, *state.event]
    measure = context.joint(list(letters.values()), given, weight=state.factor)
    if len(letters) == 1 and not state.factor and (law := _own_law(measure)):
        (x,) = letters
        if not 0 < len(law.values() or ()) <= MOST_ROWS:
            return _Likelihood([replace(p, counted=frozenset([x] * law.discrete)) for p in law.pieces(x)], law)
    total, renamed = context.joint(evidence=given).total if given else S.One, dict(zip(measure.variables, letters))
    pieces = [
        Piece(
            context.tidy(piece.weight.xreplace(renamed) / total),
            tuple(relation.at(renamed) for relation in piece.region),
            {renamed[variable]: value for variable, value in piece.point.items() if variable in renamed},
            frozenset(renamed[variable] for variable in piece.counted if variable in renamed),
        )
        for piece in measure.pieces
    ]
    return _Likelihood(pieces)


def _own_law(measure: Measure) -> Named | None:
    """The family that the model gives the feature, if the evidence fixes its parents and says nothing else of it."""
    graph, key = measure.graph, measure.variables[0].name
    node = graph.node(key)
    is_leaf = not any(key in factor.parents for factor in measure.factors)
    rows = node.rows or []
    if is_leaf and len(rows) == 1 and not rows[0].region and graph.observed.keys() >= set(node.parents):
        return rows[0].result if isinstance(rows[0].result, Named) else None
    return None


def _written(likelihood: _Likelihood, pieces: Sequence[Piece], letters: dict[Symbol, Term]) -> Term:
    """A family's density is written as it is declared, with the parameters put in."""
    if likelihood.law and len(pieces) == len(likelihood.pieces) == 1:
        return likelihood.law.formula("density", at=write(*letters)) or ONE
    return write(Add(*(piece.weight for piece in pieces)))


def _cells(
    likelihoods: Sequence[_Likelihood], priors: Sequence[Answer], letters: dict[Symbol, Term], context: Context
) -> list[Cell]:
    groups: dict[tuple[tuple[Symbol, Value], ...], list[list[Piece]]] = {}
    edges: dict[Expr, Relation] = {}
    for at, likelihood in enumerate(likelihoods):
        for piece in likelihood.pieces:
            region = tuple(_edge(r, edges, context.known) for r in piece.region if whole_value(r) not in letters)
            point = tuple((x, piece.point[x]) for x in letters if x in piece.point)
            groups.setdefault(point, [[] for _ in likelihoods])[at].append(replace(piece, region=region))
    if len({len(point) for point in groups}) > 1:
        raise CannotDerive("measure.mixed", variable=list(letters.values()))

    def present(pieces: list[list[Piece]], known: Known) -> list[list[Piece]]:
        """A point mass outweighs any density."""
        found = [[piece for piece in some if decide(piece.region, known)] for some in pieces]
        order = lambda p: sum(r.op == "=" and r.expr.has(*(letters.keys() - p.counted)) for r in p.region)  # noqa: E731
        highest = max((order(piece) for some in found for piece in some), default=0)
        return [[piece for piece in some if order(piece) == highest] for some in found]

    cells = []
    for point, pieces in groups.items():
        for region, found in split(lambda k: present(pieces, k), context.known, lambda expr: expr.has(*letters)):  # noqa: B023
            weights = [prior.value * Add(*(p.weight for p in some)) for prior, some in zip(priors, found, strict=True)]
            written = [
                op("*", _written(likelihood, some, letters), context.written(prior))
                for likelihood, some, prior in zip(likelihoods, found, priors, strict=True)
            ]
            cells += [Cell(dict(point), region, weights, [times(*t.args) for t in written])] if any(found) else []
    return cells


def _edge(bound: Relation, edges: dict[Expr, Relation], known: Known) -> Relation:
    """Densities that meet at an edge agree on whose it is, so that it makes no cell by itself."""
    if ">" not in bound.op or known.is_integer(bound.expr):
        return bound
    if bound.expr not in edges:
        edges[bound.expr], edges[-bound.expr] = bound, ~bound
    return edges[bound.expr]
