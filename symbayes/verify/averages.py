"""Means, masses and quantiles over each group of worlds, and how far each can be trusted."""

from typing import NamedTuple

import numpy as np

from symbayes.verify.numbers import Column, Number, column
from symbayes.verify.worlds import Worlds

ENOUGH_POINTS = 40  # an average that rests on fewer may be far off, and its trials not show it
TOO_FEW_POINTS = 4


class Mass(NamedTuple):
    """A probability, or a density in `order` dimensions."""

    log: Column
    order: Column
    is_mixed: bool = False  # whether rows of a higher order were left out
    is_unmet: bool = False  # whether it is 0 only as far as the rows can show


def mean(worlds: Worlds, number: Number, key: object) -> Column:
    """It is infinite where the farthest rows hold much of it, and NaN where the quantity has no value."""
    weights, values = worlds.weights(), column(number, worlds.size)
    is_lost = ~np.isfinite(values)
    terms = np.where(is_lost, 0, weights * values)
    size, far = worlds.totals(np.abs(terms)), worlds.totals(np.abs(terms) * worlds.is_extreme)
    bias = (1e-9 if worlds.dimensions else 1e-14) * size + far
    total = worlds.totals(terms)
    diverges = (far > size / 5) & (worlds.share(worlds.is_extreme) < 1e-6)
    found = np.where(diverges, np.inf * np.sign(total), total + worlds.outer.trial.wobble(key) * bias)
    lost = worlds.share(is_lost)
    unbounded = worlds.totals(np.where(is_lost & (weights > 0), values, 0))
    found = np.where(lost > (1e-6 if worlds.dimensions else 1e-20), found + unbounded, found)
    if ((far > 1e-3 * size) | np.isinf(found) | ((lost > 0) & (lost < 1e-3))).any():
        _doubt(worlds)
    return _trusted(worlds, found, [weights, np.abs(terms)])


def probability(worlds: Worlds, truth: Number, key: object) -> Column:
    """An event that no row meets, or that every row does, may still be as likely as what the rows can miss."""
    weights, truths = worlds.weights(), column(truth, worlds.size)
    hits, misses = (np.where(truths == side, weights, 0) for side in (1, 0))
    chance, rest = worlds.totals(hits), worlds.totals(misses)
    rarer = np.where((chance < rest)[worlds.group], hits, misses)
    unseen = 2 / _effective_points(worlds, weights) if worlds.dimensions else 1e-28 * worlds.is_cut_off
    bias = np.where(np.minimum(chance, rest) == 0, unseen, 0) + worlds.totals(rarer * worlds.is_extreme)
    bias += (1e-9 if worlds.dimensions else 1e-14) * chance
    if worlds.dimensions:
        bias += worlds.totals(rarer) / _effective_points(worlds, rarer).clip(min=1) / 4  # where its edge cuts the grid
    found = np.where(worlds.share(np.isnan(truths)) > 1e-6, np.nan, chance + worlds.outer.trial.wobble(key) * bias)
    if worlds.outer.trial.is_rough:
        _doubt(worlds)
    if worlds.dimensions and 0 < _effective_points(worlds, rarer)[0] < ENOUGH_POINTS:
        _doubt(worlds)
    return _trusted(worlds, found, [weights])


def mass(worlds: Worlds, key: object) -> Mass:
    """The total weight, which is the probability or density of the evidence."""
    order, log_weight = worlds.lowest_order()
    largest = worlds.largest(log_weight)
    total = worlds.totals(np.exp(log_weight - largest[worlds.group]))
    log = np.where(np.isinf(largest), largest, largest + np.log(total))
    bias = (1e-9 if worlds.dimensions else 1e-14) + np.nan_to_num(worlds.share(worlds.is_extreme))
    if worlds.dimensions and worlds.is_filtered:
        bias += 1 / worlds.points
    log = log + worlds.outer.trial.wobble(key) * bias
    is_unmet = np.isinf(log) & (worlds.dimensions > 0 or worlds.is_cut_off)
    if is_unmet.all():
        return Mass(np.where(worlds.has_no_law, np.nan, log), order, is_unmet=True)
    is_mixed = len(np.unique(worlds.order)) > 1
    return Mass(_trusted(worlds, log, [worlds.weights()], empty=-np.inf), order, is_mixed)


def quantile(worlds: Worlds, number: Number, level: Number) -> Column:
    """The least value whose distribution function reaches the level."""
    weights, values = worlds.weights(), column(number, worlds.size)
    order = np.lexsort((values, worlds.group))
    totals = worlds.totals(weights)
    before = np.cumsum(totals) - totals
    levels = column(level, worlds.outer.size)
    if worlds.dimensions:
        levels = levels + worlds.outer.trial.wobble("quantile") * np.minimum(levels, 1 - levels) / worlds.points / 4
    places = np.searchsorted(np.cumsum(weights[order]), before + levels - 1e-11).clip(max=worlds.size - 1)
    found = np.where((levels > 0) & (levels < 1), values[order][places], np.nan)
    found[worlds.share(np.isnan(values)) > 1e-6] = np.nan
    beyond = [np.where(side, weights, 0) for side in (values <= found[worlds.group], values >= found[worlds.group])]
    return _trusted(worlds, found, [weights, *beyond])


def _effective_points(worlds: Worlds, sizes: Column) -> Column:
    """How many points of the grid a sum of these rests on: (Σw)²/Σw²."""
    cells = worlds.group * worlds.points + worlds.point
    by_point = np.bincount(cells, sizes, worlds.outer.size * worlds.points).reshape(-1, worlds.points)
    by_point = by_point / by_point.max(axis=1, keepdims=True)
    return np.nan_to_num(by_point.sum(axis=1) ** 2 / (by_point**2).sum(axis=1))


def _trusted(worlds: Worlds, found: Column, sums: list[Column], empty: float = np.nan) -> Column:
    """NaN for a group that has no law, or whose sums rest on a handful of points."""
    found = np.where(np.bincount(worlds.group, minlength=worlds.outer.size) == 0, empty, found)
    for sizes in sums if worlds.dimensions else ():
        counts = _effective_points(worlds, sizes)
        if counts[0] < ENOUGH_POINTS:
            _doubt(worlds)
        if worlds.outer.size > 1:
            found = np.where((counts > 0) & (counts < TOO_FEW_POINTS) & ~np.isinf(found), np.nan, found)
    if (worlds.share(worlds.is_extreme) > 1e-3).any():
        _doubt(worlds)
    if worlds.has_no_law.all():
        worlds.outer.trial.met_out_of_range = True
    return np.where(worlds.has_no_law, np.nan, found)


def _doubt(worlds: Worlds) -> None:
    """Among many groups, some are always far out, and a search or an outer average passes over those."""
    if worlds.outer.size == 1:
        worlds.outer.trial.is_doubtful = True
