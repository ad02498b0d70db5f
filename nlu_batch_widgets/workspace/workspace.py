"""`Workspace`: named targets, stored suites and stored runs, as users meet them."""

import time
from concurrent.futures import Executor
from dataclasses import replace
from typing import Any

from ..errors import SuiteError, TargetError
from ..methods import Methods
from ..run import Run, checked_notes
from ..running.plans import checked_pace, unasked_run
from ..running.progress import Progress
from ..running.resuming import require_same_target, with_earlier_answers
from ..running.runner import announced
from ..suite import Suite
from . import execution, runs
from .settings import DEVELOPMENT, Settings
from .shelf import SuiteShelf

_POLL_SECONDS = 0.1


class Workspace(SuiteShelf):
    """A folder with `nlu-batch.toml` and a store, made on the first save. Processes can share one.

    Where a method takes `**pace`, that is `concurrency`, `rate`, `timeout` and `retries`, as in `run_suite`.
    """

    def load_run(self, run_id: int) -> Run:
        """Return a run as it stands now, finished or not."""
        return runs.read(self._store, int(run_id))

    def run(
        self,
        suite: Suite | str,
        target: Any,
        *,
        version: str = DEVELOPMENT,
        profile: str | None = None,
        notes: str = "",
        reuse: Run | None = None,
        retry_errors: bool = False,
        progress: Progress = None,
        executor: Executor | None = None,
        judge: Any = None,
        **pace: Any,
    ) -> Run:
        """Run a suite, or a stored one by name, saving each result as it arrives.

        Args:
            target: A name in `nlu-batch.toml`, or anything that `run_suite` takes.
            reuse: An earlier run, whose answers are kept for the cases that have not changed.
            retry_errors: Of those, ask again the ones that ended in errors.
            judge: As in `run_suite`. By default it is the `[llm]` of `nlu-batch.toml`.
        """
        if isinstance(target, str):
            target = self.target(target, version, profile)
        elif profile:
            raise TargetError("A profile needs a target that is named in nlu-batch.toml.")
        elif version not in (DEVELOPMENT, getattr(target, "version", None)):
            raise TargetError(
                "version is for a target that is named in nlu-batch.toml. Set it on the object."
            )
        options = checked_pace(**pace) | {
            "retry_errors": retry_errors,
            "progress": progress,
            "executor": executor,
        }
        with execution.claimed(self._store, self._new_run(suite, target, notes, reuse)) as run_id:
            return announced(execution.carry_out(self._store, run_id, lambda: target, judge, **options))

    def start(
        self,
        suite: Suite | str,
        target: str,
        *,
        version: str = DEVELOPMENT,
        profile: str | None = None,
        notes: str = "",
        reuse: Run | None = None,
        retry_errors: bool = False,
        **pace: Any,
    ) -> int:
        """Start a run of a named target in the background, and return its id. It outlives this process."""
        if not isinstance(target, str):
            raise TargetError("A background run needs a target that is named in nlu-batch.toml.")
        run = self._new_run(suite, Settings(self.folder).outline(target, version, profile), notes, reuse)
        return execution.launch(self._store, run, checked_pace(**pace) | {"retry_errors": retry_errors})

    def resume(
        self,
        run_id: int,
        target: Any = None,
        *,
        retry_errors: bool = False,
        background: bool = False,
        progress: Progress = None,
        executor: Executor | None = None,
        judge: Any = None,
        **pace: Any,
    ) -> Run:
        """Ask the cases that a stopped run lacks and, with `retry_errors`, those that ended in errors.

        Give `target` only if the run's own is not in `nlu-batch.toml`. With `background`, the run is
        returned at once, as it stands.
        """
        run_id, options = int(run_id), checked_pace(**pace) | {"retry_errors": retry_errors}
        facts, settings = self._facts(run_id), Settings(self.folder)
        if (target is None or background) and not facts["version"]:
            raise TargetError(
                f"Run {run_id} was of a Python object. Give it again: resume({run_id}, target)."
            )
        if background:
            settings.outline(facts["target"], facts["version"], facts["profile"])
            return self.load_run(execution.launch(self._store, run_id, options))
        if target is None:
            target = settings.target(facts["target"], facts["version"], facts["profile"])
        else:
            if isinstance(target, str):
                target = settings.target(target, facts["version"] or DEVELOPMENT, facts["profile"])
            earlier = self.load_run(run_id)
            require_same_target(earlier, unasked_run(earlier.suite, target))
        options |= {"progress": progress, "executor": executor}
        with execution.claimed(self._store, run_id):
            return announced(execution.carry_out(self._store, run_id, lambda: target, judge, **options))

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
        model, options = self.language_model() if judge is None else judge, checked_pace(**pace)
        return execution.judge_stored(self._store, int(run_id), model, methods, progress=progress, **options)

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

    def _facts(self, run_id: int) -> dict[str, Any]:
        with self._store.reading() as db:
            return runs.facts_of(self._store, db, int(run_id))

    def _new_run(self, suite: Suite | str, target: Any, notes: str, reuse: Run | None) -> Run:
        run = unasked_run(self.suite(suite) if isinstance(suite, str) else suite, target)
        run = run if reuse is None else with_earlier_answers(run, reuse)
        return replace(run, notes=notes or run.notes)
