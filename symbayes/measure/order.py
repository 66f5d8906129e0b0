"""The order in which to eliminate variables, chosen from the tables' shapes before any arithmetic is done."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from heapq import heappop, heappush
from math import inf, prod
from typing import NamedTuple, TypeAlias

from symbayes import limits

CHEAP = 150  # rows a step that take less time to multiply than a second plan takes to make
HUB = 64  # a variable with more neighbours goes last: counting for it again and again would be quadratic

Shape: TypeAlias = tuple[dict[str, int], int]  # the size of each variable's domain, and the most non-zero rows


class Planned(NamedTuple):
    variable: str
    values: int
    tables: list[int]  # positions among the given tables, and then the results of earlier steps
    rows: int  # of their product, at most


def product_shape(shapes: Sequence[Shape]) -> Shape:
    """A product is at least as sparse as its sparsest factor."""
    sizes: dict[str, int] = {}
    filled = out_of = 1
    for own, rows in shapes:
        sizes |= own
        if rows * out_of < filled * (size := prod(own.values())):
            filled, out_of = rows, size
    return sizes, prod(sizes.values()) * filled // out_of


def plan(shapes: Sequence[Shape], names: Iterable[str]) -> list[Planned]:
    """The steps, up to the first that is past the limit on rows.

    The choice is greedy: the smallest table next; and where that plan is dear, also the fewest new links between
    variables. Ties go in the order given.
    """
    names = list(dict.fromkeys(names))
    steps = _greedy(shapes, names, by_links=False)
    if _work(steps) <= CHEAP * len(steps):
        return steps
    return min(steps, _greedy(shapes, names, by_links=True), key=_work)


def _work(steps: Sequence[Planned]) -> float:
    return inf if steps and steps[-1].rows > limits.SIZES["table-rows"] else sum([step.rows for step in steps])


def _greedy(given: Sequence[Shape], names: Sequence[str], by_links: bool) -> list[Planned]:
    shapes = dict(enumerate(given))
    steps: list[Planned] = []
    holders: dict[str, list[int]] = defaultdict(list)
    near: dict[str, dict[str, int]] = defaultdict(dict)  # the variables that share a table, with their sizes
    for at, (sizes, _) in shapes.items():
        for name in sizes:
            holders[name].append(at)
            near[name] |= sizes

    def entry(name: str, rank: int) -> tuple[int, int, int, str]:
        around = near[name]
        if len(around) > HUB:
            return HUB**2, len(around), rank, name
        links = sum([len(around.keys() - near[other].keys()) for other in around]) if by_links else 0
        return links, prod(around.values()), rank, name

    current = {name: entry(name, rank) for rank, name in enumerate(names) if name in near}
    queue = sorted(current.values())
    while current:
        queued = heappop(queue)
        if current.get(name := queued[-1]) is not queued:
            continue
        del current[name]
        taken = [at for at in holders[name] if at in shapes]
        sizes, rows = product_shape([shapes.pop(at) for at in taken])
        result = len(given) + len(steps)
        steps.append(Planned(name, sizes.pop(name), taken, rows))
        if rows > limits.SIZES["table-rows"]:
            break
        shapes[result] = sizes, min(rows, prod(sizes.values()))
        for other in sizes:
            holders[other].append(result)
            near[other] |= sizes
            del near[other][name]
        for other in filter(current.__contains__, sizes):
            current[other] = entry(other, current[other][2])
            heappush(queue, current[other])
    return steps
