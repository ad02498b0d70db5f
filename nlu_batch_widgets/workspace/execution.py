"""Carries out a stored run: here, or in a process of its own that outlives this one."""

import json
import subprocess
import sys
import threading
import time
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager, suppress
from dataclasses import replace
from typing import Any

from ..formats.saved_runs import packed
from ..methods import Methods
from ..run import Run
from ..running.plans import target_facts
from ..running.runner import ask_and_judge, judged
from ..targets.secrets import without_secrets
from . import locks, runs
from .journal import Journal
from .settings import Settings
from .store import Store, StoreError


@contextmanager
def claimed(store: Store, run: Run | int, more: runs.Facts | None = None) -> Iterator[int]:
    """Store a new run, or take up a stopped one, and hold its lock from that same moment."""
    snapshot = packed(run) if isinstance(run, Run) else b""
    with ExitStack() as held:
        with store.writing() as db:
            if isinstance(run, Run):
                run = runs.add(db, run, snapshot, more or {})
            elif runs.facts_of(store, db, run)["stopped"] == "running":
                raise locks.still_running(run)
            runs.update(db, run, stopped="running", stop_reason="", launched=None, cancelling=0, figures="{}")
            held.enter_context(locks.holding(store.folder, run))
        yield run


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
        journal = Journal(store, run_id, run)
        run = ask_and_judge(run, target, judge, journal.save, journal, **options)
        journal.close(run)
    except Exception as error:
        _record_failure(store, run_id, without_secrets(str(error) or type(error).__name__))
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


def launch(store: Store, run: Run | int, options: dict[str, Any], more: runs.Facts | None = None) -> int:
    """Start a run in a process that no terminal, notebook or signal of ours reaches, and return its id."""
    with claimed(store, run, more) as run_id, store.writing() as db:
        # For a while, this stands in for the lock that the new process has yet to take.
        runs.update(db, run_id, launched=time.time())
    apart: dict[str, Any] = {"start_new_session": True}
    if sys.platform == "win32":
        apart = {"creationflags": subprocess.DETACHED_PROCESS | subprocess.CREATE_NEW_PROCESS_GROUP}
    command = [sys.executable, "-P", "-m", f"{__package__}.background", str(run_id), json.dumps(options)]
    # What a user's function prints might hold a key, so it is kept nowhere.
    streams: dict[str, Any] = dict.fromkeys(("stdin", "stdout", "stderr"), subprocess.DEVNULL)
    process = subprocess.Popen(command, cwd=store.folder.parent, **streams, **apart)

    def watch() -> None:
        if status := process.wait():
            with suppress(StoreError), store.reading() as db:
                if runs.facts_of(store, db, run_id)["launched"] is None:
                    return
            _record_failure(store, run_id, f"Its process ended with status {status} before the run began.")

    threading.Thread(target=watch, daemon=True).start()
    return run_id
