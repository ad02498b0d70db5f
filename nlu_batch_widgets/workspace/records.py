"""The methods of `Workspace` for runs that it has stored."""

import time
from collections.abc import Collection
from contextlib import suppress
from dataclasses import replace
from typing import Any

from ..errors import SuiteError, TargetError
from ..methods import Methods
from ..run import Run, checked_notes
from ..running.plans import training_of
from ..running.progress import Progress
from ..scoring import Report, score
from ..targets.base import checked_pace
from . import advice, built_in, corrections, execution, live, runs, snapshots, teachers
from .shelf import SuiteKey, SuiteShelf
from .wording import withhold_advice

_POLL_SECONDS = 0.1


class RunRecords(SuiteShelf):
    def load_run(self, run_id: int) -> Run:
        """Return a run as it stands now, finished or not."""
        return self._with_training(runs.read(self._store, self._facts(run_id)["id"]))

    def progress(self, run_id: int) -> dict[str, Any]:
        """Return a run's row of `runs()`, with how it is getting on. It reads no case, so it can be polled.

        `phase` is `starting`, `training`, `asking`, `judging` or None, and `done` of its `steps` are made,
        with about `seconds_left` to go. `error` is the commonest one. While a background run goes on, its
        figures are of the cases answered so far.
        """
        return live.standing(self._facts(run_id))

    def progress_of_suite(self, suite: SuiteKey) -> list[dict[str, Any]]:
        """Return the `progress` of each run of a suite, newest first."""
        return list(map(live.standing, self._visible(runs.every(self._store, self.suite_id(suite)))))

    def add_run(
        self, run: Run, *, rescored_from: int | None = None, train: SuiteKey | built_in.BuiltIn | None = None
    ) -> int:
        """Store a run that was made elsewhere, under `run.suite.revision`, and return its id.

        Args:
            rescored_from: The stored run whose answers these are.
            train: The suite that trained the built-in model, if that is what answered, or that model.
        """
        self._require_storable(run)
        if not (train is None or isinstance(train, built_in.BuiltIn)):
            train = built_in.outline(self._store, self.suite_id(train))
        more = built_in.training_of(train)
        if rescored_from is not None:
            more = corrections.origin(self._facts(rescored_from))
        run = replace(run, stopped="partial" if run.stopped == "running" else run.stopped)
        snapshot, ending = snapshots.taken(self._store, run), runs.ending_of(run)
        with self._store.writing() as db:
            return runs.add(db, run, snapshot, more | ending)

    def correct(
        self, run: Report | int, case: str, *, accept: str | Collection[str] = (), **labels: Any
    ) -> Report:
        """Correct a case's labels in its stored suite, and return the report of the rescored run.

        Args:
            run: A stored run's id, or a report of one, whose threshold then decides the bot's intent.
            case: The case's id.
            accept: What the bot was right about: any of `intent`, `entities` and `answer`.
            labels: New labels, as in `Suite.edited`: `intent`, `entities`, `expected_response`.
        """
        seen = run if isinstance(run, Report) else score(self.load_run(run))
        if seen.run.id is None:
            raise SuiteError("This run is not from a workspace. Store it with add_run, and give its id.")
        parts = [accept] if isinstance(accept, str) else accept
        report = corrections.correct(self._store, self._facts(seen.run.id), seen, case, parts, labels)
        self._with_training(report.run)
        return report

    def drop_if_undone(self, run_id: int) -> int:
        """Remove a rescored run that no longer differs from its source. Return the id of the one to show."""
        return corrections.drop_if_undone(self._store, self._facts(run_id))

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
        judged = execution.judge_stored(self._store, run_id, model, methods, progress=progress, **options)
        return self._with_training(judged)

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

    def _with_training(self, run: Run, target: Any = None) -> Run:
        """Make a stored run ready to hand out. It is told where its training data is, which is not read."""
        facts = self._facts(run.id or 0)
        if self._for_visitors:
            withhold_advice(run)
        if facts["train_id"] is not None:
            run.training = teachers.StoredSuite(self, facts["train_id"], facts["train_revision"])
        elif (known := training_of(target)) is not None:
            run.training = known
        elif facts["version"]:
            # Results stay readable when their target is gone from the settings, or those are broken.
            with suppress(TargetError):
                path = self._settings().declared_train(facts["target"], facts["version"])
                run.training = teachers.DeclaredFile(path, facts["target"]) if path else None
        return run

    def _require_storable(self, run: Run) -> None:
        advice.require_cases(run.suite)
        self._require_shown(run.profile)
