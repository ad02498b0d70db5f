"""Stored runs. Each is a saved run, its snapshot, and the answers that have come in since that was made."""

import json
import sqlite3
import time
from contextlib import suppress
from typing import Any

import numpy as np
import pandas as pd
import pyarrow as pa

from ..errors import Remedy, SuiteError
from ..run import Run, status_of
from ..running.answers import settled, with_answers
from ..scoring import Report, score
from . import locks, snapshots
from .snapshots import Snapshot
from .store import Store, now

_SECONDS_TO_LAUNCH = 30
FIGURES = ("pass_rate", "accuracy", "f1", "entity_f1")
_MEASURED = (*FIGURES, "latency_p50", "latency_p95")
SERIES = ("target", "version", "profile", "train_id")
"""Runs that agree in these asked the same bot."""
_WORDS = ("notes", "stop_reason")
_LISTED = (
    "id",
    "suite",
    "suite_id",
    "revision",
    "target",
    "version",
    "profile",
    "train",
    "train_id",
    "train_revision",
    "rescored_from",
    "started",
    "status",
    "asked",
    "total",
    "errors",
)
_NUMBERS = ("suite_id", "revision", "train_id", "train_revision", "rescored_from")
# A suite is shown under the name that it has today, and else under the one that it had.
_ROWS = """
SELECT runs.id, coalesce(suites.name, runs.suite) AS suite, suites.id AS suite_id, tested.number AS revision,
    runs.revision AS token, suites.deleted, suites.profile AS suite_profile,
    coalesce(teachers.name, train) AS train, teachers.id AS train_id, taught.number AS train_revision,
    train_token, train_profile, target, version, runs.profile, rescored_from, started, notes, total, asked,
    errors, warnings, stopped, stop_reason, launched, cancelling, figures, live
FROM runs
LEFT JOIN revisions AS tested ON tested.token = runs.revision LEFT JOIN suites ON suites.id = tested.suite
LEFT JOIN revisions AS taught ON taught.token = train_token
LEFT JOIN suites AS teachers ON teachers.id = taught.suite
"""

Facts = dict[str, Any]


def add(db: sqlite3.Connection, run: Run, snapshot: Snapshot, more: Facts) -> int:
    """Store a run. Unless `more` says how it ended, it is about to be started."""
    facts = {
        "revision": run.suite.revision,
        "suite": run.suite.name,
        "target": run.target,
        "version": run.version,
        "started": now(),
        "notes": run.notes,
        "total": len(run),
        "profile": run.profile,
        **_counts(run),
        "stopped": "running",
        **more,
    }
    marks = ", ".join("?" * len(facts))
    added = db.execute(f"INSERT INTO runs ({', '.join(facts)}) VALUES ({marks})", list(facts.values()))
    run_id = added.lastrowid or 0
    snapshots.keep(db, snapshots.of_run(run_id), snapshot)
    return run_id


def fold(db: sqlite3.Connection, run_id: int, snapshot: Snapshot) -> None:
    """Replace a run's snapshot with one that has all its answers."""
    db.execute("DELETE FROM answers WHERE run = ?", [run_id])
    snapshots.keep(db, snapshots.of_run(run_id), snapshot)


def remove(db: sqlite3.Connection, run_id: int) -> None:
    snapshots.drop(db, snapshots.of_run(run_id))
    db.execute("DELETE FROM answers WHERE run = ?", [run_id])
    db.execute("DELETE FROM runs WHERE id = ?", [run_id])


def _counts(run: Run) -> dict[str, int]:
    said = run.predictions
    return {"asked": int(said["asked"].sum()), "errors": int(said["error"].count()), "warnings": run.warnings}


def figures_of(run: Run, report: Report | None = None) -> dict[str, float]:
    figures = {f"latency_{rank}": seconds for rank, seconds in run.latency.items()}
    if not run.stopped:
        with suppress(SuiteError):  # A suite without labels has no figures.
            summary = (report or score(run)).summary
            figures |= {name: summary[name] for name in FIGURES}
    return figures


def ending_of(run: Run, report: Report | None = None) -> Facts:
    figures = json.dumps(figures_of(run, report))
    return {"stopped": run.stopped, "stop_reason": run.stop_reason, "figures": figures, **_counts(run)}


def update(db: sqlite3.Connection, run_id: int, **facts: Any) -> None:
    changes = ", ".join(f"{name} = ?" for name in facts)
    db.execute(f"UPDATE runs SET {changes} WHERE id = ?", [*facts.values(), run_id])


def facts_of(store: Store, db: sqlite3.Connection, run_id: int) -> dict[str, Any]:
    row = db.execute(f"{_ROWS} WHERE runs.id = ?", [run_id if abs(run_id) < 2**63 else 0]).fetchone()
    if row is None:
        raise no_such_run(run_id)
    return _with_status(store, dict(row))


def no_such_run(run_id: int) -> SuiteError:
    remedy = Remedy(
        "run", "`nlu-batch runs` lists those that it has.", "Choose one from the suite's results."
    )
    return SuiteError(f"This workspace has no run {run_id}.", remedy=remedy)


def going(store: Store, db: sqlite3.Connection) -> list[Facts]:
    rows = (_with_status(store, dict(row)) for row in db.execute(f"{_ROWS} WHERE stopped = 'running'"))
    return [facts for facts in rows if facts["status"] == "running"]


def _with_status(store: Store, facts: dict[str, Any]) -> dict[str, Any]:
    """Call it inside a transaction: a run can't then end between the reading of its row and of its lock."""
    launching = facts["launched"] and abs(time.time() - facts["launched"]) < _SECONDS_TO_LAUNCH
    if facts["stopped"] == "running" and not launching and not locks.is_held(store.folder, facts["id"]):
        facts["stopped"] = "interrupted"
    counts = (facts[name] for name in ("total", "asked", "errors", "warnings", "stopped"))
    return facts | {"status": status_of(*counts)}


def read(store: Store, run_id: int, *, to_resume: bool = False) -> Run:
    with store.reading() as db:
        facts = facts_of(store, db, run_id)
        snapshot = snapshots.fetched(store, db, snapshots.of_run(run_id))
        batches = db.execute("SELECT content FROM answers WHERE run = ? ORDER BY id", [run_id]).fetchall()
    run = snapshots.as_run(store, snapshot)
    tables = [pa.ipc.open_stream(batch[0]).read_all() for batch in batches]
    run = with_answers(
        run, list(map(settled, tables)) if facts["stopped"] == "running" and not to_resume else tables
    )
    run.suite.revision = facts["token"]
    for name in ("id", "notes", "stopped", "stop_reason"):
        setattr(run, name, facts[name])
    return run


def every(store: Store, suite_id: int | None = None) -> list[Facts]:
    """Return the runs of one suite or of all, newest first. A rescored run is as old as its answers."""
    query = f"{_ROWS} WHERE :suite IS NULL OR suites.id = :suite ORDER BY started DESC, runs.id DESC"
    with store.reading() as db:
        found = db.execute(query, {"suite": suite_id})
        names = [column[0] for column in found.description]
        return [_with_status(store, dict(zip(names, row, strict=True))) for row in found]


def listed(facts: Facts) -> Facts:
    """Return what users are told of a run."""
    figures = json.loads(facts["figures"])
    return (
        {name: facts[name] for name in _LISTED}
        | {name: figures.get(name) for name in _MEASURED}
        | {name: facts[name] for name in _WORDS}
    )


def listing(found: list[Facts]) -> pd.DataFrame:
    rows = list(map(listed, found))
    columns: dict[str, Any] = {name: [row[name] for row in rows] for name in (*_LISTED, *_MEASURED, *_WORDS)}
    columns |= {name: pd.array(columns[name], "Int64") for name in _NUMBERS}
    columns |= {name: np.array(columns[name], "float64") for name in _MEASURED}
    columns["started"] = pd.to_datetime(columns["started"], format="ISO8601", utc=True)
    return pd.DataFrame(columns if rows else {name: pd.Series(cells) for name, cells in columns.items()})
