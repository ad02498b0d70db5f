"""95% confidence intervals: how far a figure could move on other cases of the same kind."""

from statistics import NormalDist
from typing import TypeAlias

import numpy as np

from ..frames import Array

Interval: TypeAlias = tuple[float, float]

_Z = NormalDist().inv_cdf(0.975)


def wilson(rate: float, size: float) -> Interval:
    """Return Wilson's score interval for a share of this many independent trials."""
    pull = _Z**2 / size
    middle, reach = rate + pull / 2, _Z * np.sqrt(rate * (1 - rate) / size + pull / (4 * size))
    low, high = (middle - reach) / (1 + pull), (middle + reach) / (1 + pull)
    return (0.0 if rate == 0 else float(low)), (1.0 if rate == 1 else float(high))


def ratio_interval(parts: Array, wholes: Array, counts: Array | None = None) -> Interval | None:
    """Return the interval of `sum(parts) / sum(wholes)`, where each position is one independent observation.

    It is Wilson's, at the number of trials that would vary as much as this ratio does by the delta method.
    For a plain share, that is just the number of trials. `counts` says how often each position occurs.
    """

    def summed(values: Array) -> float:
        # Not `@`, which would wake a pool of threads for each sum.
        return float((values if counts is None else counts * values).sum())

    if not (total := summed(wholes)):
        return None
    rate = summed(parts) / total
    variance = summed((parts - rate * wholes) ** 2) / total**2
    if variance < 1e-24:
        return wilson(rate, summed(wholes > 0))
    return wilson(rate, min(rate * (1 - rate) / variance, total))


def found_intervals(
    found: Array, false: Array, unfound: Array, counts: Array | None = None, prefix: str = ""
) -> dict[str, Interval | None]:
    """Return the intervals of precision, recall and F1, from each observation's counts."""
    return {
        f"{prefix}precision": ratio_interval(found, found + false, counts),
        f"{prefix}recall": ratio_interval(found, found + unfound, counts),
        f"{prefix}f1": ratio_interval(2 * found, 2 * found + false + unfound, counts),
    }
