"""The order in which to eliminate variables, chosen from the tables' shapes before any arithmetic is done."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Sequence
from heapq import heapify, heappop, heappush
from math import prod
from typing import NamedTuple

from symbayes import limits

CHEAP = 2_000  # rows that take less time to multiply than a second plan takes to make


class Shape(NamedTuple):
    sizes: dict[str, int]  # of each variable's domain
    rows: int  # at most this many are not zero

    @staticmethod
    def product(shapes: Sequence[Shape]) -> Shape:
        """A product is at least as sparse as its sparsest factor."""
        sizes: dict[str, int] = {}
        for shape in shapes:
            sizes |= shape.sizes
        full = prod(sizes.values())
        return Shape(sizes, min([full * rows // (prod(own.values()) or 1) for own, rows in shapes], default=1))


class Planned(NamedTuple):
    variable: str
    values: int
    tables: list[int]  # positions among the given tables, and then the results of earlier steps
    rows: int  # of their product, at most


def plan(shapes: Sequence[Shape], names: Iterable[str]) -> list[Planned]:
    """Greedily, the smallest table next; where that is dear, also the fewest new links. Ties go in the order given."""
    sizes = {name: size or 1 for shape in shapes for name, size in shape.sizes.items()}
    names = [name for name in dict.fromkeys(names) if name in sizes]
    plans = [_steps(shapes, _order(shapes, sizes, names, by_links=False))]
    if _work(plans[0]) > CHEAP + 20 * len(names):
        plans.append(_steps(shapes, _order(shapes, sizes, names, by_links=True)))
    return min(plans, key=_work)


def _work(steps: Sequence[Planned]) -> float:
    over = any(step.rows > limits.SIZES["table-rows"] for step in steps)
    return float("inf") if over else sum(step.rows for step in steps)


def _order(shapes: Sequence[Shape], sizes: dict[str, int], names: Sequence[str], by_links: bool) -> Iterator[str]:
    near: dict[str, set[str]] = {name: set() for name in names}  # each variable is near itself
    for shape in shapes:
        for name in shape.sizes:
            near.setdefault(name, set()).update(shape.sizes)

    def cost(name: str) -> tuple[int, int]:
        around = near[name]
        if len(around) > 64:  # a hub goes last, and counting for it again and again would be quadratic
            return len(around) ** 2 + 64**2, 0
        links = sum([len(around - near[other]) for other in around]) if by_links else 0
        return links, prod(map(sizes.__getitem__, around))

    rank = {name: at for at, name in enumerate(names)}
    costs = {name: cost(name) for name in names}
    queue = [(costs[name], rank[name], name) for name in names]
    heapify(queue)
    while costs:
        queued, _, name = heappop(queue)
        if costs.get(name) != queued:
            continue
        yield name
        del costs[name]
        around = near.pop(name) - {name}
        for other in around:
            near[other] |= around
            near[other].remove(name)
        for other in around & costs.keys():
            costs[other] = cost(other)
            heappush(queue, (costs[other], rank[other], other))


def _steps(given: Sequence[Shape], order: Iterable[str]) -> list[Planned]:
    """The steps of this order, up to the first that is past the limit."""
    shapes, steps = dict(enumerate(given)), []
    holders: dict[str, list[int]] = {}
    for at, shape in shapes.items():
        for name in shape.sizes:
            holders.setdefault(name, []).append(at)
    for result, name in enumerate(order, len(given)):
        taken = [at for at in holders[name] if at in shapes]
        sizes, rows = Shape.product([shapes.pop(at) for at in taken])
        steps.append(Planned(name, sizes.pop(name), taken, rows))
        if rows > limits.SIZES["table-rows"]:
            break
        shapes[result] = Shape(sizes, min(rows, prod(sizes.values())))
        for other in sizes:
            holders[other].append(result)
    return steps
