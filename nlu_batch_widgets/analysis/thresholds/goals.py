"""What a threshold is chosen for, and the choice."""

import math
from dataclasses import dataclass
from numbers import Real
from typing import Any

import numpy as np

from ...frames import Array
from ...phrasing import quoted
from .curve import wrong_of
from .ladder import Kind, Ladder

FEWEST_ANSWERS = 20
"""No precision is vouched for on fewer."""
HIGHEST_COST = 1_000_000
_ONE_SIDED_95 = 1.6448536269514722
_CASES_PER_SLACK = 10_000
"""A rounder number is worth one mistake in so many cases."""


@dataclass(frozen=True)
class Goal:
    precision: float | None = None
    wrong_cost: float | None = None

    def __post_init__(self) -> None:
        if self.precision is not None and self.wrong_cost is not None:
            raise ValueError("Give a required precision or the cost of a wrong answer, but not both.")
        if self.precision is not None and not (_is_number(self.precision) and 0 < self.precision < 1):
            raise ValueError(
                "The required precision must be above 0 and below 1, such as 0.95 for 95%, "
                f"not {quoted(self.precision)}. No test can vouch for 100%."
            )
        cost = self.wrong_cost
        if cost is not None and not (_is_number(cost) and 0 < cost <= HIGHEST_COST):
            raise ValueError(
                f"The cost of a wrong answer must be above 0 and at most {HIGHEST_COST:,}, such as 3 if it "
                f"is as bad as three needless fallbacks, not {quoted(cost)}."
            )

    @property
    def name(self) -> str:
        return "precision" if self.precision else "cost" if self.wrong_cost else "accuracy"

    def cost(self, counts: Any) -> Any:
        """Return what the mistakes cost, in needless fallbacks. At equal costs, least is best accuracy."""
        return float(self.wrong_cost or 1) * wrong_of(counts) + counts[Kind.MISSED]

    def allows(self, counts: Any) -> bool:
        return self.precision is None or bool(assured_precision(counts) >= self.precision)


def _is_number(value: object) -> bool:
    return isinstance(value, Real) and not isinstance(value, bool)


def assured_precision(counts: Any) -> Any:
    """Return the precision that holds with 95% confidence: Wilson's lower bound, corrected for continuity."""
    answers = counts[Kind.RIGHT] + wrong_of(counts)
    size, z = np.maximum(answers, 1), _ONE_SIDED_95
    right = np.maximum(counts[Kind.RIGHT] - 0.5, 0)
    bound = (right + z**2 / 2 - z * np.sqrt(right * (1 - right / size) + z**2 / 4)) / (size + z**2)
    return np.where(answers >= FEWEST_ANSWERS, bound, 0)


def choose(ladder: Ladder, goal: Goal, ceiling: float) -> float | None:
    """Return the best threshold for these cases, or None where none beats having none.

    Where the precision is out of reach, it is the one that comes closest.
    """
    if not len(ladder.case):
        return None
    counts = ladder.counts()
    cost = goal.cost(counts)
    if goal.precision is not None:
        assured = assured_precision(counts)
        cost[assured < min(goal.precision, assured.max())] = np.inf
    best = int(np.argmin(cost))
    slack = ladder.totals[: Kind.UNSCORED].sum() // _CASES_PER_SLACK * min(goal.wrong_cost or 1, 1)
    worse = np.flatnonzero(cost > cost[best] + slack + 1e-9)
    if not len(worse) or worse[0] > 0:
        return None
    place = int(np.searchsorted(worse, best))
    last = worse[place] - 1 if place < len(worse) else len(cost) - 1
    high = ceiling if last == len(cost) - 1 else ladder.thresholds[last]
    return tidy(float(ladder.thresholds[worse[place - 1]]), float(high), ladder.confidence)


def tidy(low: float, high: float, observed: Array) -> float:
    """Return the number with the fewest digits between two others, near the middle, and not observed."""
    middle = low / 2 + high / 2
    coarsest = -math.floor(math.log10(max(abs(low), abs(high))))
    for digits in range(coarsest, coarsest + 16):
        number = round(middle, digits) + 0.0
        nearest = observed[min(int(np.searchsorted(observed, number)), len(observed) - 1)]
        if low < number < high and number != nearest:
            return number
        # The middle itself may be observed, and then no rounding of it will do.
        if middle == nearest:
            return tidy(low, middle, observed) if low < middle < high else high
    return high
