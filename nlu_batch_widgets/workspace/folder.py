"""The base of `Workspace`: its folder, what its settings name, and what a dashboard's visitor may see."""

import copy
import os
from functools import cache, partial
from pathlib import Path
from typing import Any, Self

import pandas as pd

from ..errors import SuiteError, TargetError
from ..phrasing import quoted
from . import runs
from .runs import Facts
from .settings import DEVELOPMENT, Settings
from .store import Store


class Folder:
    def __init__(self, folder: str | os.PathLike[str] = ".") -> None:
        self.folder = Path(folder).expanduser().resolve()
        if self.folder.is_file():
            raise SuiteError(f"{self.folder} is a file. Give the folder that holds nlu-batch.toml.")
        self._store = Store(self.folder)
        self._for_visitors = False

    def __repr__(self) -> str:
        return f"<Workspace {self.folder}>"

    def for_visitors(self) -> Self:
        """Return this workspace without the profiles that lack `dashboard = true`, or their runs."""
        seen = copy.copy(self)
        seen._for_visitors, seen._store = True, copy.copy(self._store)
        seen._store.shows = partial(_visitors_see, self.folder)
        return seen

    def targets(self) -> dict[str, tuple[str, ...]]:
        """Return the names of the targets in `nlu-batch.toml`, each with the versions that it has."""
        return self._settings().versions()

    def trained_targets(self) -> list[str]:
        """Return the names of the targets that declare their training data with `train`."""
        return self._settings().trained_targets()

    def training_file(self, target: str) -> Path:
        """Return the file or folder that a target declares as its `train`."""
        if (train := self._settings().declared_train(target, DEVELOPMENT)) is None:
            raise SuiteError(
                f'The target {quoted(target)} declares no training data. Add train = "FILE" to it.'
            )
        return train

    def profiles(self) -> list[str]:
        return self._settings().profiles()

    def language_model(self) -> Any:
        """Return the model of the `[llm]` table, ready to be given as `judge`, or None."""
        return self._settings().language_model()

    def runs(self) -> pd.DataFrame:
        """Return a row for each run, newest answers first. Its figures are with no threshold."""
        return runs.listing(self._visible(runs.every(self._store)))

    def about_run(self, run_id: int) -> dict[str, Any]:
        """Return one row of `runs()`."""
        return runs.listed(self._facts(run_id))

    def _settings(self) -> Settings:
        return Settings(self.folder, for_visitors=self._for_visitors)

    def _shows(self, profile: str | None) -> bool:
        """Say whether what was done as this profile, or as nobody, may be seen."""
        return not (self._for_visitors and profile) or profile in self.profiles()

    def _require_shown(self, profile: str | None) -> None:
        if not self._shows(profile):
            raise TargetError("That profile is not available here.")

    def _visible(self, found: list[Facts]) -> list[Facts]:
        """A run can show what a profile saw through its answers, its cases, or the cases that trained it."""
        shows = cache(self._shows)
        return [
            facts
            for facts in found
            if not facts["deleted"]
            and all(shows(facts[name]) for name in ("profile", "suite_profile", "train_profile"))
        ]

    def _facts(self, run_id: int) -> Facts:
        """Every method that takes a run's id starts here, so a hidden run is like one that never was."""
        with self._store.reading() as db:
            facts = runs.facts_of(self._store, db, int(run_id))
        if not self._visible([facts]):
            raise runs.no_such_run(facts["id"])
        return facts


def _visitors_see(folder: Path, profile: str) -> bool:
    try:
        return not profile or profile in Settings(folder, for_visitors=True).profiles()
    except TargetError:
        return False
