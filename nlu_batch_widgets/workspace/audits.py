"""The methods of `Workspace` that audit a stored suite."""

from typing import TYPE_CHECKING, Any

from ..scoring import score
from . import teachers
from .records import RunRecords
from .settings import BUILT_IN, CROSS_VALIDATION, DEVELOPMENT
from .shelf import SuiteKey

if TYPE_CHECKING:
    from ..analysis.audit import Audit
    from ..analysis.training.leaks import Leaks
    from ..suite import Suite


class SuiteAudits(RunRecords):
    def audit(
        self, suite: SuiteKey, *, train: SuiteKey | None = None, target: str | None = None, **options: Any
    ) -> "Audit":
        """Audit a stored suite against the stored suite `train`, or what a target declares.

        That is its `intents` and its `train` file. `options` are `semantic` and `progress`, as in `audit`.
        """
        from ..analysis.audit import audit

        taught, intents = None if train is None else self.suite(train), []
        if target is not None:
            settings = self._settings()
            intents = settings.declared_intents(target, DEVELOPMENT)
            if taught is None and (path := settings.declared_train(target, DEVELOPMENT)):
                taught = teachers.DeclaredFile(path, target)()
        return audit(self.suite(suite), taught, intents=intents, **options)

    def declaring_targets(self) -> list[str]:
        """Return the targets that say what they were trained on, or which intents they have."""
        settings = self._settings()
        return [
            name
            for name in settings.versions()
            if settings.declared_train(name, DEVELOPMENT) or settings.declared_intents(name, DEVELOPMENT)
        ]

    def latest_run_taught_by(
        self, suite: SuiteKey, *, train: SuiteKey | None = None, target: str | None = None
    ) -> dict[str, Any] | None:
        """Return the `progress` of a suite's newest ended run whose bot may have learnt from these."""
        train_id = None if train is None else self.suite_id(train)
        for run in self.progress_of_suite(suite):
            if target is not None:
                fits = run["target"] == target
            elif run["target"] == BUILT_IN:
                fits = run["train_id"] == train_id
            else:
                fits = run["target"] != CROSS_VALIDATION
            if fits and run["status"] != "running" and run["pass_rate"] is not None:
                return run
        return None

    def leaks(self, run_id: int, train: "Suite") -> "Leaks":
        """Return a stored run's score with and without the cases that are in this training data."""
        from ..analysis.likeness import near_copies
        from ..analysis.training.leaks import leaks_of

        run = self.load_run(run_id)
        return leaks_of(score(run), train, near_copies(run.suite.cases["text"], train.cases["text"]))
