"""Points for quadrature that reach far into both tails. A point of (0, 1) is held as its logit, to keep its digits."""

from typing import NamedTuple

import numpy as np
from scipy.special import expit, log_expit

from symbayes.verify.numbers import Column

FARTHEST = 70.0  # as a logit: no point is nearer to an end than e⁻⁷⁰
EXTREME = 30.0  # what lies beyond this should add nothing to an integral that converges
NEAR_END = 25.0  # a float beyond this is hardly told from an end such as 1, where a density may be infinite
STRETCH = 4.0


class Points(NamedTuple):
    logits: Column
    log_weights: Column  # of the uniform law on (0, 1), against the law that the points were drawn from


def plain(uniforms: Column) -> Points:
    return Points(np.log(uniforms) - np.log1p(-uniforms), np.zeros(len(uniforms)))


def stretched(uniforms: Column) -> Points:
    """The weights vanish at both ends with all their derivatives, so evenly spaced points converge very fast."""
    z = 2 * uniforms - 1
    logits = STRETCH * z / (1 - z**2)
    log_slope = np.log(2 * STRETCH * (1 + z**2)) - 2 * np.log(1 - z**2)
    log_weights = np.where(np.abs(logits) < FARTHEST, log_slope + log_expit(logits) + log_expit(-logits), -np.inf)
    return Points(np.clip(logits, -FARTHEST, FARTHEST), log_weights)


def spread(logits: Column, low: Column, high: Column) -> tuple[Column, Column]:
    """The points carried to (low, high), either end of which may be infinite, and the log of dx/du at each."""
    width = high - low
    inside = np.where(logits < 0, low + width * expit(logits), high - width * expit(-logits))
    per_logit = -log_expit(logits) - log_expit(-logits)
    kinds = [np.isfinite(width), np.isfinite(low), np.isfinite(high)]
    values = np.select(kinds, [inside, low + np.exp(logits), high - np.exp(-logits)], np.sinh(logits))
    slopes = [np.log(np.maximum(width, 0)), logits + per_logit, per_logit - logits]
    return strictly_inside(values, low, high), np.select(kinds, slopes, np.log(np.cosh(logits)) + per_logit)


def strictly_inside(values: Column, low: Column, high: Column) -> Column:
    """Rounding must not put a point on an end, where a density may be infinite and a comparison go the other way."""
    room = np.where(np.isfinite(high - low), (high - low) / 4, np.inf)
    above = np.where(np.isfinite(low), low + np.minimum(np.abs(low) * 1e-12 + 1e-300, room), low)
    below = np.where(np.isfinite(high), high - np.minimum(np.abs(high) * 1e-12 + 1e-300, room), high)
    return np.clip(values, above, below)
