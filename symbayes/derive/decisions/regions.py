"""Where each action has the least expected loss: by comparing the actions in pairs, in each cell."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from itertools import combinations, groupby

from sympy import Add, Expr, Symbol

from symbayes.algebra.cases import narrow, unsettled
from symbayes.algebra.forms.write import write
from symbayes.algebra.relation import Condition, Region, Relation, compare
from symbayes.algebra.solving import inequalities
from symbayes.algebra.solving.intervals import ascending, bounds, complement, meet, point, simplest
from symbayes.algebra.values import Interval, Value, symbol
from symbayes.derivation import Grid, Step
from symbayes.derive.context import Context
from symbayes.derive.decisions.cells import Cell, Weighing
from symbayes.derive.decisions.choice import MOST_ROWS, expected_losses, in_logs, least
from symbayes.derive.decisions.losses import REJECT, ZERO, Table, times
from symbayes.derive.solve import form_steps, rounded
from symbayes.notation.term import Term, chain, joined, minus
from symbayes.wording import Message

Run = tuple[Interval, Value]  # a stretch of the line, and the action taken on it


@dataclass
class Comparer:
    """The steps gather as it works."""

    table: Table
    weighing: Weighing
    context: Context
    steps: list[Step] = field(default_factory=list)

    def preference(self, one: Value, other: Value, cell: Cell) -> tuple[Expr, str, Expr]:
        """One action beats another where what it saves in some states outweighs what it loses in the rest."""
        table, scope = self.table, self.context.scope
        sides: tuple[list[tuple[Term, int]], list[tuple[Term, int]]] = [], []
        for at, state in enumerate(table.states):
            low, high = table.cost(one, state), table.cost(other, state)
            if (saving := scope.number(high) - scope.number(low)) != 0:
                is_loss = (scope.known.sign(saving) or (-1 if high == ZERO or other == REJECT != low else 1)) < 0
                low, high = (high, low) if is_loss else (low, high)
                sides[is_loss].append((high if low == ZERO else minus(high, low), at))
        link = ">=" if other == REJECT else ">"

        def line(weights: Sequence[Term]) -> Term:
            left, right = (joined("+", (times(cost, weights[at]) for cost, at in side)) for side in sides)
            return chain(left, link, right)

        reason = Message("decisions.prefer", one=write(one), other=write(other))
        self.steps.append(Step(reason, lambda: [line(self.weighing.named), line(cell.written)]))
        left, right = (Add(*(scope.number(cost) * cell.weights[at] for cost, at in side)) for side in sides)
        return left, link, right

    @property
    def actions(self) -> list[Value]:
        return sorted(self.table.actions, key=lambda action: action == REJECT)

    def tabulated(self) -> list[Value]:
        """The action in each cell, where the features are finite."""
        table, cells, context = self.table, self.weighing.cells, self.context
        risks = [expected_losses(table, cell.weights, context) for cell in cells]
        best = [least(risk, context.known) for risk in risks]
        is_plain = table.is_zero_one and REJECT not in table.actions

        def row(at: int) -> list[Term]:
            values = cells[at].weights if is_plain else risks[at].values()
            return [*map(write, cells[at].point.values()), *map(write, context.tidy(list(values))), write(best[at])]

        columns = self.weighing.named if is_plain else [table.expected(a, self.weighing.named) for a in table.actions]
        header = [*map(write, cells[0].point), *columns, Message("decisions.action")]
        changes = [at for at in range(len(cells)) if len(set(best[max(at - 1, 0) : at + 2])) > 1]
        shown = range(len(cells)) if len(cells) <= 2 * MOST_ROWS else changes[: 2 * MOST_ROWS] or [0]
        reason = Message(
            "decisions.largest-product" if is_plain else "decisions.least-column",
            actions=list(map(write, table.actions)),
        )
        self.steps.append(Step(reason, lambda: [Grid(header, list(map(row, shown)))]))
        return best

    def runs(self, x: Symbol) -> list[Run]:
        """The rule on a line, ascending, with each run as long as it can be."""
        cells, known = self.weighing.cells, self.weighing.known
        if cells[0].point:
            runs = [(point(cell.point[x]), action) for cell, action in zip(cells, self.tabulated(), strict=True)]
            runs = ascending(runs, known)
        else:
            spans = ascending([(s, c) for c in cells for s in inequalities.solve(c.region, x, known)], known)
            runs = [run for span, cell in spans for run in self._runs(x, span, cell, is_whole=len(spans) == 1)]
        grouped = [(list(group), action) for action, group in groupby(runs, key=lambda run: run[1])]
        return [(replace(g[0][0], high=g[-1][0].high, high_closed=g[-1][0].high_closed), a) for g, a in grouped]

    def _runs(self, x: Symbol, span: Interval, cell: Cell, is_whole: bool) -> list[Run]:
        """Each action in turn challenges the best so far."""
        known, where = self.weighing.known, Condition((bounds(span, x),), x)
        possible = [at for at, weight in enumerate(cell.weights) if weight != 0]
        if len(possible) == 1 and self.table.is_partition:
            action = least(expected_losses(self.table, [int(w != 0) for w in cell.weights], self.context), known)
            state = self.table.states[possible[0]].term
            self.steps.append(Step(Message("decisions.only", where=write(where), state=state, action=write(action))))
            return [(span, action)]
        self.steps += [] if is_whole else [Step(Message("decisions.where", where=write(where)))]
        runs = [(span, self.actions[0])]
        for other in self.actions[1:]:
            parts = {one: self._parts(one, other, x, span, cell) for one in dict.fromkeys(one for _, one in runs)}
            runs = [(both, a) for run, one in runs for part, a in parts[one] for both in meet(run, part, known)]
            runs = [run for run in runs if self._counts(run[0], x, span)]
        return runs

    def _parts(self, one: Value, other: Value, x: Symbol, span: Interval, cell: Cell) -> list[Run]:
        known = self.weighing.known
        solution = inequalities.isolate(*self.preference(one, other, cell), x, known, [span])
        self.steps += form_steps(solution, x)
        lost = complement(solution.intervals, span)
        if not lost or not solution.intervals:
            self.steps.append(Step(Message("decisions.never" if lost else "decisions.always")))
        return ascending([*((part, one) for part in solution.intervals), *((part, other) for part in lost)], known)

    def _counts(self, run: Interval, x: Symbol, span: Interval) -> bool:
        """A tie at one point of a continuous feature is no run, nor is a gap between two integers."""
        if self.weighing.known.is_integer(x):
            return bool((run.high - run.low).free_symbols or rounded([run], self.weighing.known))
        return run.low != run.high or span.low == span.high

    def regions(self) -> dict[Value, list[Region]]:
        """The rule on several features, or on one that takes labels."""
        cells, found = self.weighing.cells, {action: list[Region]() for action in self.table.actions}
        if len(cells[0].point) == len(self.weighing.letters):
            for cell, action in zip(cells, self.tabulated(), strict=True):
                found[action].append(_place(cell))
            return found
        for cell in cells:
            known = narrow(self.weighing.known, cell.region)
            place = (*_place(cell), *(cell.region if len({other.region for other in cells}) > 1 else ()))
            self.steps += [Step(Message("decisions.where", where=write(Condition((place,)))))] if place else []
            wins = {pair: self._boundary(*pair, cell) for pair in combinations(self.actions, 2)}
            for action in found:
                needs = tuple(r if action == pair[0] else ~r for pair, r in wins.items() if action in pair)
                if (left := unsettled(needs, known)) is not None and not known.given(*left).is_empty():
                    found[action].append((*place, *known.essential(left)))
        return found

    def _boundary(self, one: Value, other: Value, cell: Cell) -> Relation:
        known = narrow(self.weighing.known, cell.region)
        left, link, right = self.preference(one, other, cell)
        gain = in_logs(left - right, known)
        relation = simplest(Relation(gain, link), known)
        reason = Message("roots.cancel" if gain == left - right else "decisions.logs")
        self.steps.append(Step(reason, lambda: [write(relation)]))
        return relation


def _place(cell: Cell) -> Region:
    """In a relation, a label stands as the symbol of its name."""
    values = {x: symbol(str(write(v))) if isinstance(v, str) else v for x, v in cell.point.items()}
    return tuple(compare(x, "=", value) for x, value in values.items())
