"""How each suite stands: its state, its last run and the trend of its results."""

from typing import Any

import pandas as pd

from .runs import SERIES, Facts, listed

_RUNS_IN_TREND = 12
_COLUMNS = ["state", "edited", "last_run", "last_started", "last_result", "trend"]


def with_runs(suites: pd.DataFrame, runs: list[Facts]) -> pd.DataFrame:
    """Add to a listing of suites what their runs, newest first, say of them.

    `state` is `new`, `running`, or the last run's status, and `edited` says that the cases have changed since
    that run. `last_result` is the latest pass rate. `trend` ends with it, and keeps to one target, version,
    profile and training suite: a line that went back and forth between two bots would show false changes.
    For the same reason, a rescored run takes the place of the run whose answers it has.
    """
    by_suite: dict[int, list[Facts]] = {}
    for run in map(listed, runs):
        by_suite.setdefault(run["suite_id"], []).append(run)
    rows = [
        _standing(by_suite.get(suite_id, []), current)
        for suite_id, current in zip(suites["id"], suites["current"], strict=True)
    ]
    standings = pd.DataFrame(rows, columns=_COLUMNS).astype({"last_run": "Int64", "last_result": "float64"})
    standings["last_started"] = pd.to_datetime(standings["last_started"], format="ISO8601", utc=True)
    return pd.concat([suites.drop(columns="current"), standings], axis="columns")


def _standing(runs: list[Facts], current: list[int]) -> list[Any]:
    if not runs:
        return ["new", False, None, None, None, ()]
    last, scored = runs[0], [run for run in runs if pd.notna(run["pass_rate"])]
    alike, rescored = [], set()
    for run in scored:
        if run["started"] not in rescored and all(run[key] == scored[0][key] for key in SERIES):
            alike.append(run)
            if run["rescored_from"] is not None:
                rescored.add(run["started"])
    trend = tuple(run["pass_rate"] for run in reversed(alike[:_RUNS_IN_TREND]))
    state = "running" if any(run["status"] == "running" for run in runs) else last["status"]
    return [
        state,
        last["revision"] not in current,
        last["id"],
        last["started"],
        trend[-1] if trend else None,
        trend,
    ]
