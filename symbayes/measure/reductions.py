"""The rules for the law of a reduction over a plate, in the order in which they are tried."""

from symbayes.measure import counts, extremes, samples

scatter = extremes.scatter  # for a reduction that holds another, and so has no plate
RULES = (
    samples.observed,
    counts.every_one,
    counts.successes,
    extremes.closed_sum,
    extremes.shifted_sum,
    extremes.sum_of_squares,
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
