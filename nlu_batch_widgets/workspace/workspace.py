"""`Workspace`: named targets, stored suites and stored runs, as users meet them."""

from collections.abc import Sequence
from concurrent.futures import Executor
from dataclasses import replace
from typing import Any

import numpy as np
import pandas as pd

from ..errors import SuiteError, TargetError
from ..phrasing import quoted
from ..run import Run
from ..running.plans import unasked_run
from ..running.progress import Progress
from ..running.resuming import require_same_target, with_earlier_answers
from ..running.runner import announced
from ..suite import Suite
from ..targets.base import checked_pace
from . import advice, built_in, execution, standby
from .audits import SuiteAudits
from .edits import SuiteEdits
from .gates import RunGates
from .generating import SuiteSuggestions
from .settings import BUILT_IN, CROSS_VALIDATION, DEVELOPMENT
from .shelf import SuiteKey


class Workspace(SuiteAudits, SuiteEdits, SuiteSuggestions, RunGates):
    """A folder with `nlu-batch.toml` and a store, made on the first save. Processes can share one.

    Where a method takes `**pace`, that is `concurrency`, `rate`, `timeout` and `retries`, as in `run_suite`.
    """

    def target(
        self,
        name: str,
        version: str = DEVELOPMENT,
        profile: str | None = None,
        *,
        train: SuiteKey | None = None,
    ) -> Any:
        """Return a named target, ready for `run_suite`, to be asked as a profile or as nobody.

        The name `built-in` gives the built-in model, trained on the stored suite `train`.
        """
        outline = self._outline(name, version, profile, train)
        if name == BUILT_IN:
            return built_in.trained(self._store, outline)
        return self._settings().target(name, version, profile)

    def run(
        self,
        suite: Suite | SuiteKey,
        target: Any,
        *,
        version: str = DEVELOPMENT,
        profile: str | None = None,
        train: SuiteKey | None = None,
        notes: str = "",
        reuse: Run | None = None,
        retry_errors: bool = False,
        progress: Progress = None,
        executor: Executor | None = None,
        judge: Any = None,
        **pace: Any,
    ) -> Run:
        """Run a suite, or a stored one by name or id, saving each result as it arrives.

        Args:
            target: A name in `nlu-batch.toml`, `built-in`, `cross-validation`, or what `run_suite` takes.
            train: The stored suite that `built-in` learns from.
            reuse: An earlier run, whose answers are kept for the cases that have not changed.
            retry_errors: Of those, ask again the ones that ended in errors.
            judge: As in `run_suite`. By default it is the `[llm]` of `nlu-batch.toml`.
        """
        if isinstance(target, str):
            target = self.target(target, version, profile, train=train)
        elif profile:
            raise TargetError("A profile needs a target that is named in nlu-batch.toml.")
        elif train is not None:
            raise TargetError(f"train is for the target {quoted(BUILT_IN)}.")
        elif version not in (DEVELOPMENT, getattr(target, "version", None)):
            raise TargetError(
                "version is for a target that is named in nlu-batch.toml. Set it on the object."
            )
        options = checked_pace(**pace) | {
            "retry_errors": retry_errors,
            "progress": progress,
            "executor": executor,
        }
        run = self._new_run(suite, target, notes, reuse)
        with execution.claimed(self._store, run, built_in.training_of(target)) as run_id:
            run = execution.carry_out(self._store, run_id, lambda: target, judge, **options)
            return announced(self._with_training(run, target))

    def start(
        self,
        suite: Suite | SuiteKey,
        target: str,
        *,
        version: str = DEVELOPMENT,
        profile: str | None = None,
        train: SuiteKey | None = None,
        notes: str = "",
        reuse: Run | None = None,
        retry_errors: bool = False,
        **pace: Any,
    ) -> int:
        """Start a run of a named target in the background, and return its id. It outlives this process."""
        if not isinstance(target, str):
            raise TargetError("A background run needs a target that is named in nlu-batch.toml.")
        outline = self._outline(target, version, profile, train)
        run = self._new_run(suite, outline, notes, reuse)
        options = checked_pace(**pace) | {"retry_errors": retry_errors}
        return self._launch([run], options, built_in.training_of(outline))[0]

    def start_each(
        self,
        suite: SuiteKey,
        target: str,
        versions: Sequence[str],
        *,
        profile: str | None = None,
        train: SuiteKey | None = None,
        notes: str = "",
    ) -> list[int]:
        """Start a background run for each version of a target, or none if any can't be run and scored."""
        outlines = [self._outline(target, version, profile, train) for version in versions]
        tests = self._scorable(suite)
        wanted = [self._new_run(tests, outline, notes, None) for outline in outlines]
        return self._launch(wanted, {}, built_in.training_of(next(iter(outlines), None)))

    def warm_up(self, target: str) -> None:
        """Get a process ready, so that a run of this target in the next two minutes starts at once."""
        if self._store.folder.exists():
            standby.keep_one_ready(
                self.folder, *["..targets.baseline"] * (target in (BUILT_IN, CROSS_VALIDATION))
            )

    def training_suites(self, suite: SuiteKey | None = None) -> pd.DataFrame:
        """Return the suites that the built-in model can learn from, the best for this suite first.

        `shared` counts its intents and expected answers that each has too.
        """
        suite_id = None if suite is None else self.suite_id(suite)
        return advice.ranked_teachers(self._listing(), suite_id, self.suite)

    def check(self, suite: SuiteKey, *, train: SuiteKey | None = None) -> list[str]:
        """Return what would spoil a run's result: methods with no judge, and a poor choice of `train`.

        Raises:
            SuiteError: If the suite has nothing to score.
        """
        tests = self._scorable(suite)
        warnings = [] if train is None else advice.training_warnings(tests, self.suite(train))
        return warnings + (
            advice.method_warnings(tests, self.language_model()) if tests.tests_answers else []
        )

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
        facts, settings = self._facts(run_id), self._settings()
        model = built_in.outline_for(facts) if facts["train_token"] else None
        if model and target not in (None, BUILT_IN):
            raise TargetError(f"Run {run_id} asked the built-in model, so nothing else can finish it.")
        if (target is None or background) and not (
            facts["version"] or model or facts["target"] == CROSS_VALIDATION
        ):
            raise TargetError(
                f"Run {run_id} was of a Python object. Give it again: resume({run_id}, target)."
            )
        if background:
            if model:
                built_in.teacher(self._store, model)
            else:
                settings.outline(facts["target"], facts["version"], facts["profile"])
            return self.load_run(self._launch([run_id], options, {})[0])
        if model:
            target = built_in.trained(self._store, model)
        elif target is None:
            target = settings.target(facts["target"], facts["version"], facts["profile"])
        else:
            if isinstance(target, str):
                target = settings.target(target, facts["version"] or DEVELOPMENT, facts["profile"])
            earlier = self.load_run(run_id)
            require_same_target(earlier, unasked_run(earlier.suite, target))
        options |= {"progress": progress, "executor": executor}
        with execution.claimed(self._store, run_id):
            run = execution.carry_out(self._store, run_id, lambda: target, judge, **options)
            return announced(self._with_training(run, target))

    def add_demo(self) -> list[int]:
        """Store the demo's suites, start the built-in model on its tests, and return those runs' ids."""
        started = []
        for tests, train in self._add_demo_suites():
            self.remember(tests, target=BUILT_IN, train=train)
            started.append(self.start(tests, BUILT_IN, train=train))
        return started

    def _launch(
        self, wanted: Sequence[Run | int], options: dict[str, Any], more: dict[str, Any]
    ) -> list[int]:
        return execution.launch(self._store, wanted, options, more, for_visitors=self._for_visitors)

    def _scorable(self, suite: SuiteKey) -> Suite:
        tests = self.suite(suite)
        advice.require_cases(tests)
        if not (tests.has_labels or tests.tests_answers):
            raise SuiteError(
                "No case of this suite has an expected intent, entity or answer, so nothing can be scored. "
                "Label some cases, and then run it."
            )
        return tests

    def _outline(self, name: str, version: str, profile: str | None, train: SuiteKey | None) -> Any:
        """Return a named target, checked, with no code loaded and no model trained."""
        if name != BUILT_IN:
            if train is not None:
                raise TargetError(f"Only the target {quoted(BUILT_IN)} is trained on a suite.")
            return self._settings().outline(name, version, profile)
        if train is None:
            raise TargetError(
                "The built-in model needs a stored suite to learn from. Choose one to train on."
            )
        if profile or version not in (DEVELOPMENT, ""):
            raise TargetError("The built-in model has no profiles and no published version.")
        return built_in.outline(self._store, self.suite_id(train))

    def _new_run(self, suite: Suite | SuiteKey, target: Any, notes: str, reuse: Run | None) -> Run:
        run = unasked_run(self.suite(suite) if isinstance(suite, str | int | np.integer) else suite, target)
        self._require_storable(run)
        if isinstance(reuse, Run):
            if reuse.id is not None and self._for_visitors:
                self._facts(reuse.id)
            self._require_storable(reuse)
            if built_in.training_of(target):
                raise TargetError("The built-in model is trained afresh, so it can't reuse earlier answers.")
        run = run if reuse is None else with_earlier_answers(run, reuse)
        return replace(run, notes=notes or run.notes)
