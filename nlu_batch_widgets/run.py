"""A run holds a snapshot of its suite and what the target really said. No threshold is applied."""

import os
from collections.abc import Callable
from dataclasses import dataclass, field, replace
from datetime import datetime
from typing import Any, Literal, Self

import numpy as np
import pandas as pd

from .errors import SuiteError
from .frames import NAMES, NUMBER, POSITION, TEXT, Array, Kind, conform, rows_of_cases
from .phrasing import counted
from .suite import SPAN_COLUMNS, Suite

Scale = Literal["probability", "points", "absent"]

_LONGEST_NOTES = 1_024
_RANKS = (50, 90, 95, 99)

PREDICTION_COLUMNS = {
    "intent": TEXT,
    "tied_intents": NAMES,
    "confidence": NUMBER,
    "traits": Kind("object", None),
    "reason": TEXT,
    "response": TEXT,
    "capabilities": Kind("object", None),
    "sources": NAMES,
    "error": TEXT,
    "latency": NUMBER,
    "asked": Kind("bool", True),
}
FOUND_COLUMNS = SPAN_COLUMNS | {"confidence": NUMBER}
RANKING_COLUMNS = {"case": POSITION, "intent": TEXT, "confidence": NUMBER, "details": TEXT}
JUDGEMENT_COLUMNS = {
    "case": POSITION,
    "method": TEXT,
    "key": TEXT,
    "judge": TEXT,
    "score": NUMBER,
    "verdict": TEXT,
    "reason": TEXT,
    "error": TEXT,
}


@dataclass(eq=False, repr=False)
class Run:
    """What one target said to one suite. Make one with `run_suite` or `load_run`."""

    suite: Suite

    predictions: pd.DataFrame
    """A row a case, in suite order. `intent` is missing where the target named none. `error` says why a
    call failed, `latency` is in seconds, and `asked` is false for a case that the run has not reached."""

    entities: pd.DataFrame = field(default_factory=pd.DataFrame)
    """A row a predicted entity, ordered by `case`, with the columns of a suite's labels."""

    rankings: pd.DataFrame = field(default_factory=pd.DataFrame)
    """A row a candidate intent, ordered by `case` and then best first. `details` is JSON, or missing."""

    judgements: pd.DataFrame = field(default_factory=pd.DataFrame)
    """A row for each answer and method that a model judged, ordered by `case`. `key` identifies what the
    judge was shown. `verdict` (`pass`, `fail` or `invalid`) is for imported results that give no `score`."""

    target: str = ""
    """The name of what was asked."""

    version: str = ""
    """`development` or `published`, for a target that has both."""

    profile: str = ""
    """The name of the account that the target was asked as."""

    known_intents: tuple[str, ...] = ()
    """The intents that the target says it has, whether or not it predicted them."""

    known_entities: tuple[str, ...] = ()

    scale: Scale = "absent"
    """What the confidences are. Unless it is `points`, it is read off their range."""

    started: datetime | None = None
    notes: str = ""

    stopped: str = ""
    """Why the run is not at its end: `running`, `partial`, `cancelled`, `interrupted` or `failed`."""

    stop_reason: str = ""
    """What made it fail."""

    id: int | None = None
    """Its number in the workspace that it came from."""

    training: Suite | Callable[[], Suite] | None = None
    """What trained the target, or a way to read it when it is wanted. It is never saved with the run."""

    def __post_init__(self) -> None:
        self.predictions = conform(self.predictions, PREDICTION_COLUMNS)
        self.entities = conform(self.entities, FOUND_COLUMNS)
        self.rankings = conform(self.rankings, RANKING_COLUMNS)
        self.judgements = conform(self.judgements, JUDGEMENT_COLUMNS)
        confidence = self.predictions["confidence"]
        if self.scale != "points" and confidence.notna().any():
            # Single-precision softmax can overshoot 1 by a rounding error.
            self.scale = "probability" if confidence.min() >= 0 and confidence.max() < 1.00001 else "points"

    def __setattr__(self, name: str, value: Any) -> None:
        super().__setattr__(name, checked_notes(value) if name == "notes" else value)

    def __len__(self) -> int:
        return len(self.predictions)

    def __repr__(self) -> str:
        size = counted(len(self), "case")
        if self.partial:
            size = f"{self.predictions['asked'].sum():,} of {size}"
        errors = counted(int(self.predictions["error"].count()), "error")
        return f"<Run of {self.suite.name!r} on {self.target!r}: {self.status}, {size}, {errors}>"

    @property
    def train(self) -> Suite | None:
        """The suite that trained the target, where that is known."""
        return self.training() if callable(self.training) else self.training

    @property
    def partial(self) -> bool:
        """Whether some cases have not been asked yet."""
        return not self.predictions["asked"].all()

    @property
    def status(self) -> str:
        """`success`, `success with warning`, `failed`, `partial`, `cancelled`, `interrupted` or `running`."""
        said = self.predictions
        return status_of(len(self), said["asked"].sum(), said["error"].count(), self.warnings, self.stopped)

    @property
    def warnings(self) -> int:
        """How many rows of the suite's file were skipped, and judgements ended in errors."""
        return self.suite.skipped_rows + int(self.judgements["error"].count())

    @property
    def latency(self) -> dict[str, float]:
        """`p50`, `p90`, `p95` and `p99` of the answered calls, in seconds, if any was timed."""
        seconds = self.predictions["latency"][self.predictions["error"].isna()].dropna()
        if not len(seconds):
            return {}
        return {
            f"p{rank}": float(value)
            for rank, value in zip(_RANKS, np.percentile(seconds, _RANKS), strict=True)
        }

    @property
    def confidence_range(self) -> tuple[float, float] | None:
        """The range that a threshold can usefully take, or None where there are no confidences."""
        confidence = self.predictions["confidence"].dropna()
        if self.scale == "probability":
            return 0.0, 1.0
        return (min(0.0, float(confidence.min())), float(confidence.max())) if len(confidence) else None

    def save(self, path: str | os.PathLike[str]) -> None:
        """Write one file that `load_run` reopens whole: plain for `.json`, else packed, as in `run.nlurun`.

        `.csv` and `.xlsx` give a table of the cases and predictions, without the run's notes and other facts.
        """
        from .formats.saved_runs import save_run

        save_run(self, path)

    def take(self, positions: Array) -> Self:
        """Return the run of the cases at these distinct row positions."""
        return replace(
            self,
            suite=self.suite.take(positions),
            predictions=self.predictions.take(positions),
            entities=rows_of_cases(self.entities, positions, len(self)),
            rankings=rows_of_cases(self.rankings, positions, len(self)),
            judgements=rows_of_cases(self.judgements, positions, len(self)),
        )


def status_of(total: int, asked: int, errors: int, warnings: int, stopped: str) -> str:
    if asked < total or stopped:
        return stopped or "partial"
    if errors == total:
        return "failed"
    return "success with warning" if errors or warnings else "success"


def checked_notes(notes: str) -> str:
    if len(notes) > _LONGEST_NOTES:
        raise SuiteError(f"Notes may have {_LONGEST_NOTES:,} characters, and these have {len(notes):,}.")
    return notes.encode("utf-8", "replace").decode()
