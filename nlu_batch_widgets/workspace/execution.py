"""Carries out a stored run: here, or in a process of its own that outlives this one."""

import json
import sqlite3
import subprocess
import threading
import time
from collections.abc import Callable, Iterator, Sequence
from contextlib import ExitStack, contextmanager, suppress
from dataclasses import replace
from typing import Any

from ..errors import SuiteError
from ..methods import Methods
from ..run import Run
from ..running.plans import target_facts
from ..running.runner import ask_and_judge, judged
from . import locks, runs, snapshots, standby
from .journal import Journal
from .settings import Settings
from .snapshots import Snapshot
from .store import Store, StoreError
from .wording import fit_to_show

VISITORS_RUNS_AT_ONCE = 4


@contextmanager
def claimed(store: Store, run: Run | int, more: runs.Facts | None = None) -> Iterator[int]:
    """Store a new run, or take up a stopped one, and hold its lock from that same moment."""
    snapshot = snapshots.taken(store, run) if isinstance(run, Run) else None
    with ExitStack() as held:
        with store.writing() as db:
            run_id = _taken_up(store, db, run, snapshot, more or {})
            held.enter_context(locks.holding(store.folder, run_id))
        yield run_id


def _taken_up(
    store: Store, db: sqlite3.Connection, run: Run | int, snapshot: Snapshot | None, more: runs.Facts
) -> int:
    if isinstance(run, Run):
        return runs.add(db, run, snapshot or snapshots.taken(store, run), more)
    if runs.facts_of(store, db, run)["status"] == "running":
        raise locks.still_running(run)
    fresh = {"stop_reason": "", "launched": None, "cancelling": 0, "figures": "{}", "live": "{}"}
    runs.update(db, run, stopped="running", **fresh)
    return run


def carry_out(
    store: Store, run_id: int, make_target: Callable[[], Any], judge: Any = None, **options: Any
) -> Run:
    """Ask what a run lacks, saving each answer as it comes. The caller holds the run's lock."""
    try:
        run, target = runs.read(store, run_id, to_resume=True), make_target()
        if judge is None and run.suite.tests_answers:
            judge = Settings(store.folder.parent).language_model()
        facts = target_facts(target)
        run = replace(run, known_intents=facts["known_intents"], known_entities=facts["known_entities"])
        run.scale = "points" if facts["scale"] == "points" else run.scale
        journal = Journal(store, run_id, run, retry_errors=options.get("retry_errors", False))
        journal.begin()
        run = ask_and_judge(run, target, judge, journal.save, journal, **options)
        journal.close(run)
    except Exception as error:
        reason = error.in_words if isinstance(error, SuiteError) else str(error)
        _record_failure(store, run_id, fit_to_show(reason or type(error).__name__, store.folder.parent))
        raise
    with store.reading() as db:
        return replace(run, notes=runs.facts_of(store, db, run_id)["notes"])


def judge_stored(store: Store, run_id: int, judge: Any, methods: Methods, **options: Any) -> Run:
    """Judge a run that has ended, and store it again, with the same ending."""
    with store.reading() as db:
        facts = runs.facts_of(store, db, run_id)
    with claimed(store, run_id):
        run = runs.read(store, run_id, to_resume=True)
        run = replace(run, stopped=facts["stopped"], stop_reason=facts["stop_reason"])
        journal = Journal(store, run_id, run)
        try:
            run = judged(run, judge, methods, journal, **options)
        finally:
            journal.close(run)
    return run


def _record_failure(store: Store, run_id: int, reason: str) -> None:
    # If even this can't be written, the run shows as interrupted, which it is.
    with suppress(StoreError), store.writing() as db:
        runs.update(db, run_id, stopped="failed", stop_reason=reason, launched=None)


def launch(
    store: Store,
    wanted: Sequence[Run | int],
    options: dict[str, Any],
    more: runs.Facts,
    *,
    for_visitors: bool,
) -> list[int]:
    """Start new or stopped runs, all or none, each in a process of its own, and return their ids.

    Visitors get few at once, and asking again for a run that is going gives that run.
    """
    taken = [snapshots.taken(store, run) if isinstance(run, Run) else None for run in wanted]
    ids, new = [], []
    with store.writing() as db:
        going = runs.going(store, db) if for_visitors else []
        for run, snapshot in zip(wanted, taken, strict=True):
            if twins := [facts["id"] for facts in going if _is_same(facts, run, more)]:
                ids.append(twins[0])
                continue
            run_id = _taken_up(store, db, run, snapshot, more)
            # This waits for the process that has just ended the run to let go of it.
            with locks.holding(store.folder, run_id):
                # For a while, this stands in for the lock that the new process has yet to take.
                runs.update(db, run_id, launched=time.time())
            ids.append(run_id)
            new.append(run_id)
        if for_visitors and new and len(going) + len(new) > VISITORS_RUNS_AT_ONCE:
            raise SuiteError(
                f"At most {VISITORS_RUNS_AT_ONCE} runs can go at once. Wait for one to end, or cancel one."
            )
    for run_id in new:
        process = standby.given(store.folder.parent, json.dumps([run_id, options]))
        threading.Thread(target=_watch, args=(store, run_id, process), daemon=True).start()
    return ids


def _is_same(facts: runs.Facts, run: Run | int, more: runs.Facts) -> bool:
    if not isinstance(run, Run):
        return bool(facts["id"] == run)
    asked = {name: getattr(run, name) for name in ("target", "version", "profile", "notes")}
    asked |= {"token": run.suite.revision, "cancelling": 0, **more}
    return bool(run.suite.revision) and asked.items() <= facts.items()


def _watch(store: Store, run_id: int, process: subprocess.Popen[bytes]) -> None:
    if status := process.wait():
        with suppress(StoreError), store.reading() as db:
            if runs.facts_of(store, db, run_id)["launched"] is None:
                return
        _record_failure(store, run_id, f"Its process ended with status {status} before the run began.")
