"""The methods of `Workspace` for runs that it has stored."""

import time
from dataclasses import replace
from typing import Any

from ..errors import SuiteError, TargetError
from ..formats.saved_runs import packed
from ..methods import Methods
from ..run import Run, checked_notes
from ..running.plans import checked_pace
from ..running.progress import Progress
from . import built_in, execution, runs
from .shelf import SuiteKey, SuiteShelf

_POLL_SECONDS = 0.1


class RunRecords(SuiteShelf):
    def load_run(self, run_id: int) -> Run:
        """Return a run as it stands now, finished or not."""
        return runs.read(self._store, self._facts(run_id)["id"])

    def add_run(self, run: Run, *, rescored_from: int | None = None, train: SuiteKey | None = None) -> int:
        """Store a run that was made elsewhere, under `run.suite.revision`, and return its id.

        Args:
            rescored_from: The stored run whose answers these are.
            train: The suite that trained the built-in model, if that is what answered.
        """
        self._require_storable(run)
        more = {} if train is None else built_in.outline(self._store, self.suite_id(train)).training
        if rescored_from is not None:
            earlier = self._facts(rescored_from)
            more = built_in.outline_for(earlier).training | {"rescored_from": earlier["id"]}
        run = replace(run, stopped="partial" if run.stopped == "running" else run.stopped)
        snapshot, ending = packed(run), runs.ending_of(run)
        with self._store.writing() as db:
            return runs.add(db, run, snapshot, more | ending)

    def judge(
        self,
        run_id: int,
        judge: Any = None,
        *,
        methods: Methods = None,
        progress: Progress = None,
        **pace: Any,
    ) -> Run:
        """Judge what a stored run lacks, by default with `[llm]`, and keep the judgements in it."""
        run_id = self._facts(run_id)["id"]
        model, options = self.language_model() if judge is None else judge, checked_pace(**pace)
        return execution.judge_stored(self._store, run_id, model, methods, progress=progress, **options)

    def wait(self, run_id: int, timeout: float | None = None) -> Run:
        """Return a run once it is no longer running, or as it stands after `timeout` seconds."""
        start = time.monotonic()
        while self._facts(run_id)["status"] == "running":
            if timeout is not None and time.monotonic() - start > timeout:
                break
            time.sleep(_POLL_SECONDS)
        return self.load_run(run_id)

    def cancel(self, run_id: int) -> None:
        """Tell a run to stop, whichever process it is in. It keeps its answers, and can be resumed."""
        self._facts(run_id)
        with self._store.writing() as db:
            status = runs.facts_of(self._store, db, int(run_id))["status"]
            if status != "running":
                raise SuiteError(f"Run {run_id} is not running: its status is {status}.")
            runs.update(db, int(run_id), cancelling=1)

    def set_notes(self, run_id: int, notes: str) -> None:
        """Replace a run's notes, during or after it. They may have 1,024 characters."""
        self._facts(run_id)
        with self._store.writing() as db:
            runs.update(db, int(run_id), notes=checked_notes(notes))

    def _require_storable(self, run: Run) -> None:
        if not len(run):
            raise SuiteError("This suite has no cases yet. Add some, and then run it.")
        if not self._shows(run.profile):
            raise TargetError("That profile is not available here.")
