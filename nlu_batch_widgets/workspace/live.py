"""How a run is getting on. Its process writes a few numbers, so that looking costs the same at any size."""

import json
import sqlite3
import time
from typing import Any

import msgspec

from ..methods import METHODS, checks_of
from ..run import Run
from ..scoring import Report
from . import runs
from .runs import Facts

STARTING, TRAINING, ASKING, JUDGING = "starting", "training", "asking", "judging"

_SECONDS_TO_ESTIMATE = 1
_LONGEST_ERROR = 300


def tell(db: sqlite3.Connection, run_id: int, **news: Any) -> None:
    """Add to what is known of a run that is still going. None takes something away."""
    db.execute(
        "UPDATE runs SET live = json_patch(live, ?) WHERE id = ? AND stopped = 'running'",
        [msgspec.json.encode(news).decode(), run_id],
    )


def phase_of(facts: Facts) -> str:
    return str(json.loads(facts["live"]).get("phase", STARTING))


class Stretch:
    """A phase whose steps can be counted."""

    def __init__(self, phase: str, done: int, steps: int) -> None:
        self._phase, self._before, self._steps, self._began = phase, done, steps, time.monotonic()

    def news(self, done: int) -> Facts:
        seconds, made = time.monotonic() - self._began, done - self._before
        left = (self._steps - done) * seconds / made if made > 0 and seconds > _SECONDS_TO_ESTIMATE else None
        return {"phase": self._phase, "done": done, "steps": self._steps, "seconds_left": left}


def figures_so_far(report: Report) -> Facts:
    """There is no pass rate yet where a judge has still to speak."""
    summary, methods = report.summary, checks_of(report.run.suite)["method"].unique()
    waiting = any(METHODS[method].is_judged for method in methods)
    return {name: None if waiting and name == "pass_rate" else summary[name] for name in runs.FIGURES}


def commonest_error(run: Run) -> str | None:
    counts = run.predictions["error"].value_counts()
    return str(counts.index[0])[:_LONGEST_ERROR] if len(counts) else None


def standing(facts: Facts) -> Facts:
    """Return a run's row of the listing, with how far it has come."""
    known, is_going = json.loads(facts["live"]), facts["status"] == "running"
    news = known if is_going else {}
    so_far: Facts = news.get("figures", {})
    return (
        runs.listed(facts)
        | so_far
        | {
            "phase": phase_of(facts) if is_going else None,
            "cancelling": is_going and bool(facts["cancelling"]),
            "done": news.get("done", facts["asked"]),
            "steps": news.get("steps", facts["total"]),
            "seconds_left": news.get("seconds_left"),
            "error": known.get("error") if facts["errors"] else None,
            "warnings": facts["warnings"],
            "resumable": bool(facts["version"] or facts["train_token"]),
        }
    )
