"""Exact tests and intervals for paired passes and failures."""

from typing import Any

import numpy as np
from scipy.special import bdtr, betaincinv

from ...frames import Array

LEVEL = 0.05
FEWEST_CHANGES = 6
"""With fewer, even changes that all go one way are likelier than `LEVEL`."""


def mcnemar(fixed: Any, broke: Any) -> Any:
    """Return the exact two-sided p-value, for counts or arrays of them."""
    return np.minimum(1.0, 2 * bdtr(np.minimum(fixed, broke), fixed + broke, 0.5))


def exact_interval(part: int, whole: int) -> tuple[float, float]:
    """Return Clopper and Pearson's interval for a share."""
    low = betaincinv(part, whole - part + 1, LEVEL / 2) if part else 0
    high = betaincinv(part + 1, whole - part, 1 - LEVEL / 2) if part < whole else 1
    return float(low), float(high)


def paired_interval(fixed: int, broke: int, total: int) -> tuple[float, float]:
    """Return an interval for the difference that leaves out 0 exactly when `mcnemar` is below `LEVEL`.

    The difference is the share that changed, times how far the changes lean one way. Each has an exact
    interval, and the test is about the lean alone, which decides the product's sign.
    """
    leans = [2 * share - 1 for share in exact_interval(fixed, fixed + broke)]
    corners = np.outer(leans, exact_interval(fixed + broke, total))
    return float(corners.min()), float(corners.max())


def adjusted(p_values: Array, changes: Array) -> Array:
    """Apply Holm's correction among the tests that have enough changes to find anything.

    How many changed says nothing of which way, so leaving the others out costs no false alarm.
    """
    tested = np.flatnonzero(changes >= FEWEST_CHANGES)
    tested = tested[np.argsort(p_values[tested], kind="stable")]
    result = np.ones(len(p_values))
    result[tested] = np.minimum(1, np.maximum.accumulate(p_values[tested] * np.arange(len(tested), 0, -1)))
    return result


def verdicts(p_values: Any, gains: Any) -> Array:
    return np.where(p_values < LEVEL, np.where(gains > 0, "better", "worse"), "same")
