"""The base of `Workspace`: its folder, what its settings name, and what a dashboard's visitor may see."""

import copy
import os
from pathlib import Path
from typing import Any, Self

import pandas as pd

from ..errors import SuiteError
from . import runs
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
        seen._for_visitors = True
        return seen

    def targets(self) -> dict[str, tuple[str, ...]]:
        """Return the names of the targets in `nlu-batch.toml`, each with the versions that it has."""
        return Settings(self.folder).versions()

    def target(self, name: str, version: str = DEVELOPMENT, profile: str | None = None) -> Any:
        """Return a named target, ready for `run_suite`, to be asked as a profile or as nobody."""
        return Settings(self.folder).target(name, version, profile)

    def profiles(self) -> list[str]:
        return Settings(self.folder).profiles(for_visitors=self._for_visitors)

    def language_model(self) -> Any:
        """Return the model of the `[llm]` table, ready to be given as `judge`, or None."""
        return Settings(self.folder).language_model()

    def runs(self) -> pd.DataFrame:
        """Return a row for each run, newest first. Its figures are with no threshold."""
        listing = runs.listing(self._store)
        return listing[listing["profile"].map(self._shows).astype(bool)].reset_index(drop=True)

    def _shows(self, profile: str | None) -> bool:
        """Say whether what was done as this profile, or as nobody, may be seen."""
        return not (self._for_visitors and profile) or profile in self.profiles()
