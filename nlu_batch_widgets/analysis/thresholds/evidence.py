"""What a run has to say about thresholds, whatever one is wanted for."""

from functools import cached_property

import numpy as np
import pandas as pd

from ...errors import SuiteError
from ...frames import Array
from ...phrasing import counted, quoted
from ...run import Run
from ...scoring.intents import IntentAnswers
from .curve import curve_of
from .ladder import Kind, Ladder, kinds_of

HIGHEST_PROBABILITY_THRESHOLD = 1.01


class Evidence:
    def __init__(self, run: Run) -> None:
        if not isinstance(run, Run):
            raise TypeError(
                f"tune_threshold() takes a Run, from run_suite or load_run, not a {type(run).__name__}."
            )
        if run.partial:
            raise SuiteError(
                f"This run has reached {run.predictions['asked'].sum():,} of {counted(len(run), 'case')}, "
                "and a threshold for those may not suit the rest. Let it finish, or resume it."
            )
        self.run = run
        self._said = IntentAnswers(run)
        self.kinds = kinds_of(self._said)
        self.ladder = Ladder.of(self._said, self.kinds)
        if not len(self.ladder.case):
            raise SuiteError(self._why_not())
        lowest, highest = self.ladder.confidence[[0, -1]].tolist()
        if run.scale == "probability":
            self.span, self.ceiling = (0.0, 1.0), HIGHEST_PROBABILITY_THRESHOLD
        else:
            room = highest - min(lowest, 0) or 1
            self.span, self.ceiling = (min(lowest, 0), min(lowest, 0) + room), highest + room / 10

    def _why_not(self) -> str:
        said = self._said
        if (said.first < 0).all():
            return (
                f"The suite {quoted(self.run.suite.name)} expects no intents, and a threshold decides only "
                "whether an intent is acted on. Give its cases their intents, and run it again."
            )
        if not said.answered[said.first >= 0].any():
            return "Every call ended in an error, so there is no threshold to tune. Retry the errors first."
        if np.isnan(said.confidence).all():
            return (
                "This run has no confidences, so no threshold would change it. "
                "Use a bot or a results file that gives a confidence with each intent."
            )
        return (
            "In no labelled case did the bot name an intent with a confidence, so no threshold would "
            "change this run. If the bot has a threshold of its own, lower that and run the suite again."
        )

    @cached_property
    def curve(self) -> pd.DataFrame:
        return curve_of(self.ladder, self._said)

    @cached_property
    def groups(self) -> Array:
        """Repeats of an utterance share a number, so that none can vouch for its own copy."""
        return pd.factorize(self.run.suite.cases["text"])[0]

    def binned(self, bins: int) -> pd.DataFrame:
        """Return the answers in equal bands of confidence, each from `low` up to but short of `high`."""
        ladder, (low, high) = self.ladder, self.span
        edges = low + np.arange(bins + 1) * (high - low) / bins
        band = np.searchsorted(edges[1:-1], ladder.confidence, side="right")
        answers = np.bincount(band, minlength=bins)
        right = np.bincount(band[ladder.kept == Kind.RIGHT.value], minlength=bins)
        with np.errstate(invalid="ignore"):
            mean = np.bincount(band, ladder.confidence, bins) / answers
        return pd.DataFrame(
            {
                "low": edges[:-1],
                "high": edges[1:],
                "right": right,
                "wrong": answers - right,
                "confidence": mean,
            }
        )
