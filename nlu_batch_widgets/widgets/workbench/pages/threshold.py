"""The threshold that suits one of a suite's runs, with the pictures and frames behind it."""

import threading
from functools import cache
from typing import Any, Literal

from ....analysis.thresholds import Tuning, tune_threshold
from ....analysis.thresholds.goals import Goal
from ....charts.thresholds import PICTURES, live_picture, picture_settings
from ....errors import SuiteError
from ....exports.thresholds import calibration_note, outcome_table
from ..actions import Call, File, action
from ..open_runs import OpenRuns, stamp_of
from . import results

_DESCRIBED = ["id", "target", "version", "profile", "train", "rescored_from", "asked", "total"]


class Latest:
    """The one run that a tab has tuned last, so that another goal or a download reads nothing again."""

    def __init__(self) -> None:
        self._working = threading.Lock()
        self._key: tuple[int, str] | None = None
        self._tuning: Tuning | None = None
        self._goal = Goal()

    def tuned(self, call: Call, run: int, goal: Goal | None = None) -> Tuning:
        """Without a goal, any will do."""
        row, open_runs = call.workspace.about_run(run), call.state(OpenRuns)
        key = run, stamp_of(row)
        with self._working:
            if self._tuning is None or key != self._key:
                call.progress("Reading the run…", None)
                is_read = open_runs.has_scored(row)
                self._tuning = tune_threshold(
                    open_runs.report(call.workspace, row).run if is_read else call.workspace.load_run(run)
                )
                self._key, self._goal = key, Goal()
            if goal and goal != self._goal:
                self._tuning = self._tuning.retuned(precision=goal.precision, wrong_cost=goal.wrong_cost)
                self._goal = goal
            return self._tuning


@action(when_read_only=True)
def choices(call: Call, suite: int) -> Any:
    """Return the suite's runs, newest first."""
    rows = call.workspace.runs()
    return rows.loc[rows["suite_id"].isin([suite]), _DESCRIBED]


@action(when_read_only=True, slow=True)
def tune(call: Call, run: int, precision: float | None, wrong_cost: float | None) -> dict[str, Any]:
    try:
        goal = Goal(precision, wrong_cost)
    except ValueError as error:
        raise SuiteError(str(error)) from None
    tuning = call.state(Latest).tuned(call, run, goal)
    return {
        "summary": tuning.summary,
        "sentence": tuning.sentence,
        "warnings": tuning.warnings,
        "calibration": calibration_note(tuning),
        "table": outcome_table(tuning).to_dict("split"),
        "settings": picture_settings(tuning),
        "marks": {name: frame(tuning) for name, (frame, _) in PICTURES.items()},
    }


@action(when_read_only=True, slow=True)
def attempt(call: Call, run: int, threshold: float | None) -> Any:
    """Return the table of figures, with a column for a threshold of the reader's own."""
    return outcome_table(call.state(Latest).tuned(call, run), threshold).to_dict("split")


@action(when_read_only=True, slow=True)
def specs(call: Call) -> dict[str, Any]:
    return chart_specs()


@cache
def chart_specs() -> dict[str, Any]:
    return {name: live_picture(name).to_dict(validate=False) for name in PICTURES}


@action(when_read_only=True, slow=True)
def download(call: Call, run: int, frame: Literal["curve", "histogram", "calibration"]) -> File:
    table = getattr(call.state(Latest).tuned(call, run), frame)
    call.progress("Writing the file…", None)
    return File(f"Run {run} {frame}.csv", table.to_csv(index=False).encode())


@action(when_read_only=True, slow=True)
def explore(call: Call, run: int, threshold: float | None) -> None:
    """Set the threshold of the Explorer that this tab's Results page shows for the run."""
    open_runs = call.state(OpenRuns)
    with open_runs.working:
        results.explore(call, run)
        if shown := open_runs.as_shown(run):
            try:
                shown.explorer.threshold = threshold
            except ValueError as error:
                raise SuiteError(str(error)) from None
