"""Deleted suites. They keep their runs, and leave the store only when they are erased."""

from ..errors import SuiteError
from . import runs, snapshots, suites
from .store import Store, now

_ITS_RUNS = "SELECT runs.id FROM runs JOIN revisions ON token = revision WHERE revisions.suite = :suite"
_UNUSED = "id NOT IN (SELECT content FROM revisions)"


def put(store: Store, suite_id: int) -> None:
    with store.writing() as db:
        for (run_id,) in db.execute(f"{_ITS_RUNS} AND stopped = 'running'", {"suite": suite_id}).fetchall():
            if runs.facts_of(store, db, run_id)["status"] == "running":
                raise SuiteError("This suite is being run. Wait for that run, or cancel it, and then delete.")
        db.execute("UPDATE suites SET deleted = ? WHERE id = ?", [now(), suite_id])


def restore(store: Store, suite_id: int) -> None:
    with store.writing() as db:
        latest = suites.latest_of(db, suite_id)
        if (name := suites.free_name(db, latest["name"])) != latest["name"]:
            suites.add_revision(db, latest | {"name": name})
        db.execute("UPDATE suites SET deleted = NULL WHERE id = ?", [suite_id])


def erase(store: Store, suite_id: int) -> None:
    with store.writing() as db:
        if db.execute("SELECT 1 FROM suites WHERE id = ? AND deleted IS NULL", [suite_id]).fetchone():
            raise SuiteError("Somebody has just restored this suite, so it was not erased.")
        chosen = {"suite": suite_id}
        db.execute(f"DELETE FROM judgements WHERE run IN ({_ITS_RUNS})", chosen)
        for (run_id,) in db.execute(_ITS_RUNS, chosen).fetchall():
            runs.remove(db, run_id)
        for table, rows in {
            "operations": "revision IN (SELECT token FROM revisions WHERE suite = :suite)",
            "suggestions": "suite = :suite",
            "uploads": "suite = :suite",
            "revisions": "suite = :suite",
            "suites": "id = :suite",
        }.items():
            db.execute(f"DELETE FROM {table} WHERE {rows}", chosen)
        for (content_id,) in db.execute(f"SELECT id FROM contents WHERE {_UNUSED}").fetchall():
            snapshots.drop(db, snapshots.of_content(content_id))
        db.execute(f"DELETE FROM contents WHERE {_UNUSED}")
