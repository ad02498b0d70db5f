"""Checks a workspace before it is served, so that what is wrong is said in the terminal."""

import os
import warnings
from pathlib import Path

from ...errors import TargetError
from ...workspace import StoreError, Workspace
from ...workspace.settings import DEVELOPMENT, Settings
from ...workspace.store import FOLDER


def opened(folder: Path, *, read_only: bool) -> Workspace:
    """Return the workspace, with the demo if it is new. No kernel exists yet, so none can race to add it."""
    workspace = Workspace(folder)
    settings = Settings(workspace.folder)
    # Reading the list finds a damaged table, which opening the store does not.
    workspace.suites()
    if read_only:
        if workspace.is_new:
            warnings.warn(f"Nothing is stored in {workspace.folder} yet.", stacklevel=1)
        return workspace
    for name in settings.versions():
        try:
            settings.outline(name, DEVELOPMENT)
        except TargetError as error:
            # The other targets, and all the results, are still of use.
            warnings.warn(str(error), stacklevel=1)
    _require_writable(workspace.folder)
    if workspace.is_new:
        workspace.add_demo()
    return workspace


def _require_writable(folder: Path) -> None:
    place = folder / FOLDER if (folder / FOLDER).exists() else folder
    if not (place.is_dir() and os.access(place, os.W_OK)):
        raise StoreError(
            f"Suites and runs can't be saved in {place}. Name a folder that you may write to, as in "
            "`nlu-batch app FOLDER`, or only show its results with --read-only."
        )
