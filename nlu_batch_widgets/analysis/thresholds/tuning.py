"""`tune_threshold`, and what it returns."""

import math
from dataclasses import replace
from functools import cached_property
from numbers import Integral, Real
from typing import Any, Self

import numpy as np
import pandas as pd

from ...frames import Array
from ...phrasing import quoted
from ...run import Run
from . import wording
from .curve import figures_of
from .evidence import Evidence
from .goals import Goal, assured_precision, choose
from .ladder import Kind
from .validation import held_out

_HISTOGRAM_BINS = 20
_CALIBRATION_BINS = 10
_ROUNDING = 1e-12


def tune_threshold(
    run: Run, *, precision: float | None = None, wrong_cost: float | None = None, seed: int = 0
) -> "Tuning":
    """Recommend the confidence below which the bot should decline to answer. No bot is called.

    Args:
        run: A finished run with confidences.
        precision: The share of answers that must be right, such as 0.95. Of the thresholds that assure
            it, the most accurate is chosen. Without this or `wrong_cost`, the goal is the best accuracy.
        wrong_cost: How many needless fallbacks are as bad as one wrong answer.
        seed: Deals the cases into the folds that estimate the gain.

    Raises:
        SuiteError: If the run is unfinished, or no threshold could change it.
    """
    goal = Goal(precision, wrong_cost)
    if not isinstance(seed, Integral) or seed < 0:
        raise ValueError(f"seed must be a whole number from 0 up, not {quoted(seed)}.")
    return Tuning(Evidence(run), goal, seed)


class Tuning:
    """A recommended threshold, and the evidence for it. Make one with `tune_threshold`."""

    def __init__(self, evidence: Evidence, goal: Goal, seed: int) -> None:
        self.run = evidence.run
        self.span = evidence.span
        """The ends of the confidence scale."""
        self._evidence, self._goal, self._seed = evidence, goal, seed
        ladder = evidence.ladder
        self._best = choose(ladder, goal, evidence.ceiling)
        self.reached = goal.allows(ladder.counts_at(self._best))
        """False if no threshold assures the required precision."""
        self.threshold: float | None = None
        """What to give `score` or the bot. None where no threshold is recommended."""
        self._expected: Array = ladder.totals
        self._declined: Array = ladder.case[:0]
        self._gain = self._margin = 0.0
        if self.reached and self._best is not None:
            found = held_out(ladder, evidence.kinds, evidence.groups, goal, evidence.ceiling, seed)
            self._gain, self._margin = found.gain, found.margin
            if found.gain > _ROUNDING or not goal.allows(ladder.totals):
                self.threshold, self._expected, self._declined = self._best, found.counts, found.declined

    def retuned(self, *, precision: float | None = None, wrong_cost: float | None = None) -> Self:
        """Return the recommendation for another goal. The curve is not worked out again."""
        return type(self)(self._evidence, Goal(precision, wrong_cost), self._seed)

    def _held_out_run(self) -> Run:
        """Return the run as if each case had met a threshold that was chosen without it."""
        predictions, cut = self.run.predictions, np.zeros(len(self.run), bool)
        cut[self._declined] = True
        ties = predictions["tied_intents"].to_numpy().copy()
        ties[cut] = np.fromiter([()], object)
        declining = predictions.assign(intent=predictions["intent"].mask(cut), tied_intents=ties)
        return replace(self.run, predictions=declining)

    @property
    def curve(self) -> pd.DataFrame:
        """A row for each distinct confidence, as the threshold, and a last one that declines them all.

        Any other threshold has the figures of the next row up.
        """
        return self._evidence.curve

    def at(self, threshold: float | None) -> dict[str, Any]:
        """Return the counts and rates of these cases at any threshold. An undefined rate is None."""
        if threshold is not None and not (isinstance(threshold, Real) and math.isfinite(threshold)):
            raise ValueError(f"threshold must be a number or None, not {quoted(threshold)}.")
        return {"threshold": threshold, **_plain(self._evidence.ladder.counts_at(threshold))}

    @cached_property
    def histogram(self) -> pd.DataFrame:
        """How many `right` and `wrong` answers have a confidence from `low` up to `high`."""
        return self._evidence.binned(_HISTOGRAM_BINS).drop(columns="confidence")

    @cached_property
    def calibration(self) -> pd.DataFrame:
        """For each tenth of the scale that has `answers`, their mean `confidence` and their `precision`."""
        bands = self._evidence.binned(_CALIBRATION_BINS)
        bands["answers"] = bands["right"] + bands["wrong"]
        bands["precision"] = bands["right"] / bands["answers"]
        columns = ["low", "high", "answers", "confidence", "precision"]
        return bands.loc[bands["answers"] > 0, columns].reset_index(drop=True)

    @cached_property
    def summary(self) -> dict[str, Any]:
        """The recommendation. `gain` and the `expected_` figures are cross-validated.

        `gain` is that of `best_on_these_cases`, so it can be negative where no threshold is recommended.
        """
        ladder, goal, bands = self._evidence.ladder, self._goal, self.calibration
        error = np.average((bands["confidence"] - bands["precision"]).abs(), weights=bands["answers"])
        rates = wording.RATE_TITLES
        before, expected = self.at(None), _plain(self._expected)
        assured = assured_precision(ladder.counts_at(self.threshold if self.reached else self._best))
        return {
            "goal": goal.name,
            "required_precision": goal.precision and float(goal.precision),
            "wrong_cost": goal.wrong_cost and float(goal.wrong_cost),
            "cases": int(ladder.totals[: Kind.UNSCORED].sum()),
            "threshold": self.threshold,
            "reached": self.reached,
            "best_on_these_cases": self._best,
            "gain": self._gain,
            "gain_low": self._gain - self._margin,
            "gain_high": self._gain + self._margin,
            "gain_is_clear": self._gain - self._margin > _ROUNDING,
            **{f"{rate}_before": before[rate] for rate in rates},
            **{f"expected_{rate}": expected[rate] for rate in rates},
            "assured_precision": float(assured) or None,
            "calibration_error": float(error) if self.run.scale == "probability" else None,
            "seed": int(self._seed),
        }

    @cached_property
    def outcomes(self) -> pd.DataFrame:
        """The figures with no threshold and, if one is recommended, with it: as measured, and as expected."""
        rows = {"none": self.at(None)}
        if self.threshold is not None:
            rows["measured"] = self.at(self.threshold)
            rows["expected"] = {"threshold": self.threshold, **_plain(self._expected)}
        return pd.DataFrame(list(rows.values()), pd.Index(list(rows), name="basis"), dtype=float)

    @property
    def sentence(self) -> str:
        """The recommendation in words."""
        return wording.sentence(self.summary)

    @property
    def warnings(self) -> list[str]:
        """Reasons to trust the recommendation less."""
        return wording.warnings(self.summary, self._evidence.ladder)

    def __repr__(self) -> str:
        from ...exports.thresholds import tuning_text

        return tuning_text(self)

    def _repr_html_(self) -> str:
        from ...exports.thresholds import tuning_html

        return tuning_html(self)


def _plain(counts: Array) -> dict[str, Any]:
    return {name: None if np.isnan(value) else value.item() for name, value in figures_of(counts).items()}
