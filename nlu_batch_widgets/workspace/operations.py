"""Operations: batches that a client has handed in to be run, and will ask after by their ids."""

import uuid
from contextlib import suppress
from dataclasses import dataclass, replace

from ..errors import SuiteError
from ..suite import Suite
from . import runs, suites, trash
from .store import Store, now

WAITING, RUNNING, SUCCEEDED, FAILED = "notstarted", "running", "succeeded", "failed"

_SUITE_OF = "SELECT suite, number FROM revisions WHERE token = ?"
_SENT_BEFORE = """
SELECT revision, suite, deleted
FROM operations JOIN revisions ON token = revision JOIN suites ON suites.id = suite
WHERE digest = ? ORDER BY deleted IS NOT NULL
"""
_SUITES_LISTED = 20
# A suite that somebody has renamed, edited or run is theirs, and stays.
_CROWDED_OUT = """
SELECT suite, min(status IN (:succeeded, :failed)) AS ended
FROM operations JOIN revisions ON token = revision JOIN suites ON suites.id = suite
WHERE deleted IS NULL
AND NOT EXISTS (SELECT 1 FROM revisions AS edits WHERE edits.suite = suites.id AND edits.number > 1)
GROUP BY suite HAVING count(run) = (SELECT count(*) FROM runs WHERE runs.revision = revisions.token)
ORDER BY max(operations.rowid) DESC LIMIT -1 OFFSET :listed
"""


@dataclass(frozen=True)
class Operation:
    id: str
    app: str
    """What the client called the target."""
    target: str
    version: str
    digest: str
    """The same for batches with the same cases, which share a stored suite."""
    revision: str
    created: str
    changed: str
    status: str = WAITING
    run: int | None = None
    outcome: str = ""
    """The result of one that succeeded, or why it failed."""


def add(store: Store, suite: Suite, digest: str, *, app: str, target: str, version: str) -> Operation:
    revision, time = _stored(store, suite, digest), now()
    operation = Operation(str(uuid.uuid4()), app, target, version, digest, revision, time, time)
    facts = vars(operation)
    with store.writing() as db:
        marks = ", ".join("?" * len(facts))
        db.execute(f"INSERT INTO operations ({', '.join(facts)}) VALUES ({marks})", list(facts.values()))
    _put_old_batches_aside(store)
    return operation


def _put_old_batches_aside(store: Store) -> None:
    """A pipeline can send a new batch with every build, and those would bury the team's own suites."""
    with store.reading() as db:
        asked = {"succeeded": SUCCEEDED, "failed": FAILED, "listed": _SUITES_LISTED}
        old = [row["suite"] for row in db.execute(_CROWDED_OUT, asked) if row["ended"]]
    for suite_id in old:
        # One that is being resumed goes next time.
        with suppress(SuiteError):
            trash.put(store, suite_id)


def _stored(store: Store, suite: Suite, digest: str) -> str:
    """Return the revision that holds the batch as it was sent, whatever has been edited since."""
    with store.reading() as db:
        earlier, name = db.execute(_SENT_BEFORE, [digest]).fetchone(), suites.free_name(db, suite.name)
    if earlier is None:
        return suites.add(store, replace(suite, name=name), None, "").revision
    if earlier["deleted"]:
        trash.restore(store, earlier["suite"])
    return str(earlier["revision"])


def find(store: Store, operation_id: str) -> Operation | None:
    with store.reading() as db:
        row = db.execute("SELECT * FROM operations WHERE id = ?", [operation_id]).fetchone()
    return None if row is None else Operation(**row)


def unfinished(store: Store) -> list[Operation]:
    """Return the operations that are waiting or running, oldest first."""
    with store.reading() as db:
        rows = db.execute(
            "SELECT * FROM operations WHERE status IN (?, ?) ORDER BY rowid", [WAITING, RUNNING]
        )
        return [Operation(**row) for row in rows]


def suite_of(store: Store, operation: Operation) -> Suite:
    with store.reading() as db:
        found = db.execute(_SUITE_OF, [operation.revision]).fetchone()
    if found is None:
        raise SuiteError("The batch's suite has been erased. Send the batch again.")
    return suites.read(store, *found)


def begin(store: Store, operation: Operation, run_id: int) -> None:
    """Give an operation its run, in the place of any that was interrupted."""
    with store.writing() as db:
        db.execute(
            "UPDATE operations SET status = ?, run = ?, changed = ? WHERE id = ?",
            [RUNNING, run_id, now(), operation.id],
        )
        if operation.run is not None:
            runs.remove(db, operation.run)


def end(store: Store, operation: Operation, status: str, outcome: str) -> None:
    """Record how an operation ended, unless that is known already."""
    with store.writing() as db:
        db.execute(
            "UPDATE operations SET status = ?, outcome = ?, changed = ? WHERE id = ? AND status IN (?, ?)",
            [status, outcome, now(), operation.id, WAITING, RUNNING],
        )
