"""Stored runs. Each is a saved run, its snapshot, and the answers that have come in since that was made."""

import io
import json
import sqlite3
import time
from contextlib import suppress
from dataclasses import replace
from typing import Any

import pandas as pd
import pyarrow as pa

from ..errors import SuiteError
from ..formats import load_run
from ..formats.saved_runs import packed
from ..frames import Column
from ..run import Run, status_of
from ..running.answers import settled, with_answers
from ..running.engine import Save
from ..scoring import score
from . import locks
from .store import Store, StoreError, now

_SECONDS_TO_LAUNCH = 30
_FIGURES = ("pass_rate", "accuracy", "f1", "entity_f1")
_LISTED = (
    "id",
    "suite",
    "suite_id",
    "revision",
    "target",
    "version",
    "profile",
    "started",
    "status",
    "asked",
    "total",
    "errors",
)


def add(db: sqlite3.Connection, run: Run, snapshot: bytes) -> int:
    """Store a run that is about to be started."""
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
    }
    marks = ", ".join("?" * len(facts))
    added = db.execute(f"INSERT INTO runs ({', '.join(facts)}) VALUES ({marks})", list(facts.values()))
    db.execute("INSERT INTO snapshots VALUES (?, ?)", [added.lastrowid, snapshot])
    return int(added.lastrowid or 0)


def _counts(run: Run) -> dict[str, int]:
    said = run.predictions
    return {"asked": int(said["asked"].sum()), "errors": int(said["error"].count()), "warnings": run.warnings}


def update(db: sqlite3.Connection, run_id: int, **facts: Any) -> None:
    changes = ", ".join(f"{name} = ?" for name in facts)
    db.execute(f"UPDATE runs SET {changes} WHERE id = ?", [*facts.values(), run_id])


def facts_of(store: Store, db: sqlite3.Connection, run_id: int) -> dict[str, Any]:
    row = db.execute("SELECT * FROM runs WHERE id = ?", [run_id if abs(run_id) < 2**63 else 0]).fetchone()
    if row is None:
        raise SuiteError(f"This workspace has no run {run_id}. `nlu-batch runs` lists those that it has.")
    return _with_status(store, dict(row))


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
        snapshot = db.execute("SELECT content FROM snapshots WHERE run = ?", [run_id]).fetchone()[0]
        batches = db.execute("SELECT content FROM answers WHERE run = ? ORDER BY id", [run_id]).fetchall()
    run = load_run(io.BytesIO(snapshot))
    tables = [pa.ipc.open_stream(batch[0]).read_all() for batch in batches]
    run = with_answers(
        run, list(map(settled, tables)) if facts["stopped"] == "running" and not to_resume else tables
    )
    run.suite.revision = facts["revision"]
    return replace(run, **{name: facts[name] for name in ("id", "notes", "stopped", "stop_reason")})


def listing(store: Store) -> pd.DataFrame:
    with store.reading() as db:
        rows = db.execute(
            "SELECT runs.*, suites.id AS suite_id, suites.name, revisions.number FROM runs "
            "LEFT JOIN revisions ON token = revision LEFT JOIN suites ON suites.id = revisions.suite "
            "WHERE deleted IS NULL ORDER BY runs.id DESC"
        ).fetchall()
        runs = [_with_status(store, dict(row)) for row in rows]
    for facts in runs:
        facts |= json.loads(facts["figures"]) | {
            "suite": facts["name"] or facts["suite"],
            "revision": facts["number"],
        }
    figures = [*_FIGURES, "latency_p50", "latency_p95"]
    frame = pd.DataFrame(runs, columns=[*_LISTED, *figures, "notes", "stop_reason"])
    frame = frame.astype({"suite_id": "Int64", "revision": "Int64"} | dict.fromkeys(figures, "float64"))
    return frame.assign(started=pd.to_datetime(frame["started"], format="ISO8601", utc=True))


class Journal:
    """Writes a run's answers and judgements as they arrive. Whoever has one holds that run's lock."""

    def __init__(self, store: Store, run_id: int, run: Run) -> None:
        self._store, self._id = store, run_id
        self._asked = run.predictions["asked"].to_numpy(copy=True)
        self._failed = run.predictions["error"].notna().to_numpy(copy=True)

    def save(self, answers: pa.Table | None) -> bool:
        """Store these answers, and return whether the run is still wanted."""
        with self._store.reading() if answers is None else self._store.writing() as db:
            if answers is not None:
                certain, sink = settled(answers), pa.BufferOutputStream()
                cases = certain["case"].to_numpy()
                self._asked[cases], self._failed[cases] = True, certain["error"].is_valid().to_numpy()
                with pa.ipc.new_stream(sink, answers.schema) as stream:
                    stream.write_table(answers)
                db.execute(
                    "INSERT INTO answers VALUES (NULL, ?, ?)", [self._id, sink.getvalue().to_pybytes()]
                )
                update(db, self._id, asked=int(self._asked.sum()), errors=int(self._failed.sum()))
            return not db.execute("SELECT cancelling FROM runs WHERE id = ?", [self._id]).fetchone()[0]

    def recall(self, judge: str, keys: Column) -> pd.DataFrame:
        with self._store.reading() as db:
            rows = db.execute(
                "SELECT key, score, reason FROM judgements "
                "WHERE judge = ? AND key IN (SELECT value FROM json_each(?))",
                [judge, json.dumps(keys.tolist())],
            ).fetchall()
        return pd.DataFrame(list(map(tuple, rows)), columns=["key", "score", "reason"])

    def saver(self, judge: str, keys: Column) -> Save:
        by_case = keys.tolist()

        def save(verdicts: pa.Table | None) -> bool:
            if verdicts is not None:
                rows = zip(
                    *(verdicts[name].to_pylist() for name in ("case", "confidence", "reason")), strict=True
                )
                with self._store.writing() as db:
                    db.executemany(
                        "INSERT OR REPLACE INTO judgements VALUES (?, ?, ?, ?)",
                        [
                            (judge, by_case[case], mark, reason)
                            for case, mark, reason in rows
                            if 0 <= mark <= 100
                        ],
                    )
            return self.save(None)

        return save

    def close(self, run: Run) -> None:
        """Record how the run ended, and fold its answers into its snapshot."""
        figures = {f"latency_{rank}": seconds for rank, seconds in run.latency.items()}
        if not run.stopped:
            with suppress(SuiteError):  # A suite without labels has no figures.
                summary = score(run).summary
                figures |= {name: summary[name] for name in _FIGURES}
        ending: dict[str, Any] = {
            "stopped": run.stopped,
            "stop_reason": run.stop_reason,
            "figures": json.dumps(figures),
        }
        ending |= _counts(run)
        snapshot = packed(run)
        try:
            with self._store.writing() as db:
                update(db, self._id, **ending)
                db.execute("DELETE FROM answers WHERE run = ?", [self._id])
                db.execute("UPDATE snapshots SET content = ? WHERE run = ?", [snapshot, self._id])
        except StoreError:
            # Folding only makes the run quicker to open, so a disk that is too full for it is no failure.
            with self._store.writing() as db:
                update(db, self._id, **ending)
