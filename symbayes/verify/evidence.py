"""The worlds that agree with some evidence."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import TypeVar

import numpy as np

from symbayes.notation.term import Call, Chain, Name, Op, Term, conjuncts, minus
from symbayes.verify.numbers import ONE, ZERO, Column, Number, column, equal
from symbayes.verify.scope import Scope, Undrawn
from symbayes.verify.trial import CannotTell, Method
from symbayes.verify.values import Value, Variable, flattened, take
from symbayes.verify.worlds import TooLarge, Worlds

T = TypeVar("T")


@dataclass(frozen=True)
class Evidence:
    """Conditions, and the values of terms. A `fixed` term is a parameter, whose own law plays no part."""

    conditions: Sequence[Term] = ()
    values: Sequence[tuple[Term, Value]] = ()
    fixed: Sequence[tuple[Term, Value]] = ()

    def with_values(self, values: Sequence[tuple[Term, Value]]) -> "Evidence":
        return replace(self, values=[*self.values, *values])

    def with_conditions(self, conditions: Sequence[Term]) -> "Evidence":
        return replace(self, conditions=[*self.conditions, *conditions])


@dataclass
class _Sorted:
    observed: dict[Variable, Number] = field(default_factory=dict)
    equations: list[tuple[Term, Value]] = field(default_factory=list)
    conditions: list[Term] = field(default_factory=list)


def given(evidence: Evidence, scope: Scope, work: Callable[[Worlds], T], key: object) -> T:
    """The work on the worlds that agree with the evidence, by the most exact method that can hold them."""
    parts = _sort(evidence, scope)
    fixed: dict[Variable, Number] = {}
    for term, value in evidence.fixed:
        fixed |= _paired(scope.afresh().variables(term), value)
    methods = scope.trial.memo.setdefault("methods", {})
    key = (key, scope.size)
    for method in (Method.ENUMERATION, Method.QUADRATURE, Method.SIMULATION):
        if method < methods.get(key, Method.ENUMERATION):
            continue
        try:
            return work(_conditioned(Worlds(scope, method, parts.observed, fixed), parts))
        except TooLarge:
            methods[key] = method + 1
    raise CannotTell


def constant(term: Term, scope: Scope) -> Value | None:
    """Its value, or None if it is random."""
    try:
        return scope.afresh().value(term)
    except Undrawn:
        return None


def _sort(evidence: Evidence, scope: Scope) -> _Sorted:
    found, values = _Sorted(), list(evidence.values)
    for condition in _conjuncts(evidence.conditions, scope):
        match condition:
            case Chain((left, right), ("=",)):
                if (value := constant(right, scope)) is not None:
                    values.append((left, value))
                elif (value := constant(left, scope)) is not None:
                    values.append((right, value))
                else:
                    values.append((minus(left, right), ZERO))
            case Name() | Op("index"):
                values.append((condition, ONE))
            case Op("not", (event,)) if isinstance(event, Name) and event.name in scope.problem.events:
                values.append((event, ZERO))
            case _:
                found.conditions.append(condition)
    for term, value in values:
        try:
            variables = scope.afresh().variables(term)
        except Undrawn:
            variables = None  # which variables they are is itself random
        pairs = _paired(variables, value) if variables else {}
        if pairs and not pairs.keys() & found.observed.keys():
            found.observed |= pairs
        else:
            found.equations.append((term, value))
    return found


def _conjuncts(conditions: Sequence[Term], scope: Scope) -> list[Term]:
    found = []
    for condition in conjuncts(*conditions):
        match scope.problem.expanded(condition):
            case Op("and", parts) | Call("all", (Chain() | Name() | Op("index"),) as parts):
                found += _conjuncts(parts, scope)
            case term:
                found.append(term)
    return found


def _paired(variables: Value, value: Value) -> Mapping[Variable, Number]:
    if isinstance(variables, Variable):
        variables, value = [variables], [value]
    values = flattened(value) if isinstance(value, list) else flattened(value) * len(variables or ())
    if not variables or len(values) != len(variables):
        raise CannotTell
    return dict(zip(variables, values, strict=True))


def _conditioned(worlds: Worlds, parts: _Sorted) -> Worlds:
    worlds.draw(list(parts.observed))
    for term, value in parts.equations:
        _equate(worlds, term, value)
    for condition in parts.conditions:
        if worlds.size:
            truths = column(worlds.truth(condition), worlds.size)
            worlds.has_no_law |= worlds.share(np.isnan(truths)) > 1e-4
            worlds.keep(np.flatnonzero(truths == 1))
    return worlds


def _equate(worlds: Worlds, term: Term, value: Value) -> None:
    """Keep the rows on which the term has the value, or, if it is continuous, those on which it nearly has."""
    if not worlds.size:
        return
    count = len(flattened(worlds.value(term)))
    wanted = flattened(value) if isinstance(value, list) else flattened(value) * count
    if len(wanted) != count:
        raise CannotTell
    for at in range(count):
        if not worlds.size:
            return
        found = column(flattened(worlds.value(term))[at], worlds.size)
        target = column(take(wanted[at], worlds.group), worlds.size)
        is_hit = equal(found, target) == 1
        is_continuous = worlds.dimensions > 0 and len(np.unique(found)) > min(worlds.points, worlds.size) / 4
        if not is_continuous or (np.nan_to_num(worlds.share(is_hit)) > 1e-7).all():
            worlds.outer.trial.is_doubtful |= is_continuous and len(np.unique(worlds.order)) > 1
            worlds.keep(np.flatnonzero(is_hit))
        else:
            _smooth(worlds, found - target)


def _smooth(worlds: Worlds, distances: Column) -> None:
    """Weigh the rows near the value with a narrow kernel, as a density estimate does. Its width differs by trial."""
    trial = worlds.outer.trial
    trial.tools.add("smoothing")
    sizes = np.nan_to_num(np.abs(distances), nan=np.inf)
    counts = np.bincount(worlds.group, minlength=worlds.outer.size)
    shares = np.minimum(counts, worlds.points).clip(min=1) ** -0.4 * (1.5 if trial.sign > 0 else 0.75)
    ranks = (np.cumsum(counts) - counts + counts * np.minimum(shares, 0.9)).astype(int).clip(max=worlds.size - 1)
    widths = sizes[np.lexsort((sizes, worlds.group))][ranks][worlds.group]
    near = np.flatnonzero(sizes < widths)
    worlds.keep(near)
    worlds.log_weight = worlds.log_weight + np.log(15 / 16 * (1 - (sizes / widths)[near] ** 2) ** 2 / widths[near])
    worlds.order = worlds.order + 1
    if (np.abs(worlds.share(distances[near] > 0) - 0.5) > 0.1).any():
        trial.is_doubtful = True  # the value is at an edge, or the density jumps there
