"""Rates from counts. A rate that is undefined is missing, never 0 or 1."""

from typing import Any

import numpy as np

from ..frames import Array


def share(part: Any, whole: Any) -> float | None:
    return float(part / whole) if whole else None


def precision_recall_f1(tp: int, fp: int, unfound: int, prefix: str = "") -> dict[str, float | None]:
    """`unfound` is the false negatives, plus what the failed calls were expected to find."""
    return {
        f"{prefix}precision": share(tp, tp + fp),
        f"{prefix}recall": share(tp, tp + unfound),
        f"{prefix}f1": share(2 * tp, 2 * tp + fp + unfound),
    }


def counts_and_rates(*, tp: Array, fp: Array, fn: Array, tn: Array, errors: Array) -> dict[str, Array]:
    """Return the columns of a table with a row a name."""
    support = tp + fn + errors
    with np.errstate(invalid="ignore"):
        rates = {"precision": tp / (tp + fp), "recall": tp / support, "f1": 2 * tp / (tp + fp + support)}
    counts = {"tp": tp, "fp": fp, "fn": fn, "tn": tn, "errors": errors, "support": support}
    return counts | rates


def matthews(right: int, expected: Array, predicted: Array) -> float | None:
    """Return the multiclass Matthews correlation, from how often each class was expected and predicted."""
    expected, predicted = expected.astype(float), predicted.astype(float)
    total = expected.sum()
    spread = (total**2 - predicted @ predicted) * (total**2 - expected @ expected)
    return share(right * total - expected @ predicted, np.sqrt(spread))
