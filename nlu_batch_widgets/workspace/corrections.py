"""Corrects a label where the bot was right: the suite gets a revision, and the run is scored against it."""

import sqlite3
from collections.abc import Collection
from dataclasses import replace

import numpy as np

from ..editing.records import Record, records_by_id
from ..errors import SuiteError
from ..phrasing import quoted
from ..run import Run
from ..running.plans import unasked_run
from ..running.resuming import with_earlier_answers
from ..scoring import Report, score
from ..suite import Suite
from . import built_in, runs, snapshots, suites
from .relabelling import new_labels, with_matching_answer
from .runs import Facts
from .snapshots import Snapshot
from .store import Store

_PROGRESS = ("token", "asked", "errors", "stopped")


def correct(
    store: Store, facts: Facts, seen: Report, case: str, accept: Collection[str], given: Record
) -> Report:
    """Store the revision and the rescored run together, or neither."""
    if facts["suite_id"] is None:
        raise SuiteError("This run's suite is not stored here, so it can't be corrected. Import it first.")
    labels = new_labels(seen, case, accept, given)
    before = records_by_id(seen.run.suite, [case])[case]
    while not (report := _attempt(store, facts["id"], seen.run, before, labels)):
        pass
    return report


def _attempt(store: Store, run_id: int, run: Run, before: Record, labels: Record) -> Report | None:
    """Return None if somebody else changed the suite or the run meanwhile."""
    with store.reading() as db:
        facts = runs.facts_of(store, db, run_id)
        latest = suites.latest_of(db, facts["suite_id"])
    if facts["status"] == "running":
        raise SuiteError("This run is still going. Correct its labels when it has ended.")
    if not _is_as_stored(run, facts):
        run = runs.read(store, run_id)
    # Any other run may have been made of a copy that was changed and never saved.
    is_latest = facts["rescored_from"] and run.suite.revision == latest["token"]
    stored = run.suite if is_latest else suites.read(store, facts["suite_id"], latest["number"])
    case = before["id"]
    suite, is_new = _corrected(stored, before, labels)
    rescored = _against(suite, run)
    if not rescored.predictions["asked"][suite.cases["id"] == case].all():
        raise _edited_since(before)
    rescored = with_matching_answer(rescored, case)
    report, snapshot = score(rescored), snapshots.taken(store, rescored)
    ending = runs.ending_of(rescored, report)
    with store.writing() as db:
        now = runs.facts_of(store, db, run_id)
        if now["deleted"]:
            raise runs.no_such_run(run_id)
        if suites.latest_of(db, facts["suite_id"]) != latest or any(now[k] != facts[k] for k in _PROGRESS):
            return None
        suite.revision = (
            suites.saved(db, suite, latest, snapshot.of_suite()).revision if is_new else latest["token"]
        )
        rescored.notes = now["notes"]
        rescored.id = _keep(db, now, latest, rescored, (snapshot, ending))
    snapshots.remember(store, snapshot, rescored)
    return report


def _is_as_stored(run: Run, facts: Facts) -> bool:
    said = run.predictions
    held = run.suite.revision, said["asked"].sum(), said["error"].count(), run.stopped
    return held == tuple(facts[name] for name in _PROGRESS)


def _corrected(stored: Suite, before: Record, labels: Record) -> tuple[Suite, bool]:
    """Return the suite with the labels, and whether it did not have them already."""
    case = before["id"]
    current = records_by_id(stored, [case]).get(case)
    if current is None:
        raise SuiteError(
            f"{quoted(before['text'], 60)} has been removed from the suite since this run, "
            "so nothing was changed."
        )
    suite = stored.edited(change={case: labels}) if current["text"] == before["text"] else None
    if suite is not None and records_by_id(suite, [case])[case] == current:
        return suite, False
    # A run may be tested by other methods than its suite's.
    if suite is None or current | {"methods": ()} != before | {"methods": ()}:
        raise _edited_since(before)
    return suite, True


def _edited_since(case: Record) -> SuiteError:
    return SuiteError(
        f"{quoted(case['text'], 60)} has been edited since this run, so nothing was changed. "
        "Look at it among the suite's cases, or in a newer run."
    )


def _against(suite: Suite, run: Run) -> Run:
    """Return the run with this suite. A case that the bot did not see as it is now has no answer."""
    old, new = run.suite.cases, suite.cases
    words = [name for name in ("id", "text", "conversation") if name in old or name in new]
    if all(name in old and name in new and old[name].equals(new[name]) for name in words) and np.array_equal(
        old["parent_intents"], new["parent_intents"]
    ):
        return replace(run, suite=suite)
    blank = replace(run, suite=suite, predictions=unasked_run(suite, None).predictions)
    moved = with_earlier_answers(blank, run)
    return replace(moved, stopped=(run.stopped or "partial") if moved.partial else "")


def origin(source: Facts) -> Facts:
    """Return what a rescored run records of the run whose answers it has."""
    return built_in.outline_for(source).training | {
        "rescored_from": source["id"],
        "started": source["started"],
    }


def _keep(
    db: sqlite3.Connection, facts: Facts, latest: Facts, run: Run, stored: tuple[Snapshot, Facts]
) -> int:
    """A rescored run takes further corrections itself, unless its suite has been changed in another way."""
    (snapshot, ending), run_id = stored, int(facts["id"])
    if facts["rescored_from"] is None or suites.content_of(db, facts["token"]) != latest["content"]:
        return runs.add(db, run, snapshot, origin(facts) | ending)
    runs.update(db, run_id, revision=run.suite.revision, total=len(run), **ending)
    runs.fold(db, run_id, snapshot)
    return run_id


def drop_if_undone(store: Store, facts: Facts) -> int:
    """A run stays if it has anything of its own: labels, answers, notes, or a run rescored from it."""
    run_id, source_id = int(facts["id"]), facts["rescored_from"]
    if source_id is None:
        return run_id
    run, source = runs.read(store, run_id), runs.read(store, source_id)
    same_answers = run.predictions.equals(source.predictions)
    if not (same_answers and run.notes == source.notes and run.suite.tests_the_same(source.suite)):
        return run_id
    with store.reading() as db:
        earlier = runs.facts_of(store, db, source_id)
    is_restored = earlier["suite_id"] is not None and run.suite.tests_the_same(
        suites.read(store, earlier["suite_id"], earlier["revision"])
    )
    with store.writing() as db:
        has_heir = db.execute("SELECT 1 FROM runs WHERE rescored_from = ?", [run_id]).fetchone()
        if has_heir or facts["status"] == "running" or runs.facts_of(store, db, run_id) != facts:
            return run_id
        runs.remove(db, run_id)
        db.execute("UPDATE judgements SET run = ? WHERE run = ?", [source_id, run_id])
        if is_restored:  # So that the suite does not count as edited since the source.
            content = suites.content_of(db, earlier["token"])
            db.execute("UPDATE revisions SET content = ? WHERE token = ?", [content, facts["token"]])
    return int(source_id)
