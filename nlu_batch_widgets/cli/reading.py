"""Reading a suite and its training file with one set of options."""

from pathlib import Path
from typing import Any

from ..errors import SuiteError
from ..formats import load_suite
from ..phrasing import quoted
from ..suite import Suite


class Reader:
    """With a training file, `--column` is for whichever of the two files has such columns."""

    def __init__(self, reading: dict[str, Any], *, with_train: bool) -> None:
        self._reading, self._with_train = reading, with_train
        self._lacking: list[SuiteError] = []

    def suite(self, path: Path) -> Suite:
        return self._read(path, self._reading)

    def train(self, path: Path) -> Suite:
        return self._read(
            path, {key: self._reading[key] for key in self._reading.keys() - {"format", "sheet"}}
        )

    def _read(self, path: Path, reading: dict[str, Any]) -> Suite:
        try:
            return load_suite(path, **reading)
        except SuiteError as error:
            named = reading["columns"].values()
            if not (
                self._with_train and any(f"no column {quoted(name)}" in error.headline for name in named)
            ):
                raise
            self._lacking.append(error)
            if len(self._lacking) > 1:
                raise self._lacking[0] from None
            return self._read(path, reading | {"columns": {}})
