"""Where a stored run's training data is. The run points to it, and holds none of it."""

from dataclasses import dataclass
from pathlib import Path
from typing import Any

from ..errors import SuiteError
from ..formats import load_suite
from ..phrasing import quoted
from ..suite import Suite
from .settings import FILE
from .shelf import SuiteShelf


@dataclass(frozen=True)
class StoredSuite:
    """The revision that taught the built-in model, read through the view that the run was read through."""

    shelf: SuiteShelf
    suite_id: int
    revision: int

    def __call__(self) -> Suite:
        return self.shelf.suite(self.suite_id, self.revision)

    def __reduce__(self) -> tuple[Any, ...]:
        # A copy of a run, as in another process, goes without its workspace.
        return type(None), ()


@dataclass(frozen=True)
class DeclaredFile:
    """The file that a target names as its `train`, as it is today."""

    path: Path
    target: str

    def __call__(self) -> Suite:
        try:
            return load_suite(self.path)
        except (SuiteError, OSError) as error:
            # A dashboard's visitors may read this, so it names no folder.
            raise SuiteError(
                f"{FILE} names {quoted(self.path.name)} as the train of {quoted(self.target)}, and it "
                "can't be read. `nlu-batch check` on that file says why."
            ) from error
