"""The rules for the law of a reduction over a plate, in the order in which they are tried."""

from symbayes.measure import counts, extremes, samples

RULES = (
    samples.observed,
    counts.every_one,
    counts.successes,
    extremes.closed_sum,
    extremes.uniform_sum,
    counts.polynomial_power,
    counts.unlike_sum,
    counts.different_values,
    counts.matches,
    counts.serial_numbers,
    counts.finite_extreme,
    extremes.order_statistics,
    counts.kind_by_kind,
    counts.cell_counts,
)
