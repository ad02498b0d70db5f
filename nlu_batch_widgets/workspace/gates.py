"""The `[gates]` of `nlu-batch.toml`, and the methods of `Workspace` that apply them."""

from dataclasses import fields, replace
from os.path import expanduser
from pathlib import Path
from typing import TYPE_CHECKING

from ..errors import SuiteError
from ..phrasing import quoted
from ..run import Run
from ..scoring import Report
from .records import RunRecords
from .settings import FILE, PUBLISHED

if TYPE_CHECKING:
    from ..analysis.gates import GateResult, Gates


class RunGates(RunRecords):
    def gates(self, *, may_be_empty: bool = False) -> "Gates":
        """Return the `[gates]` of `nlu-batch.toml`. They are false if it has no such table.

        A table that sets no gate is taken for a mistake, unless it `may_be_empty`.
        """
        from ..analysis.gates.rules import Gates, nearest

        if (table := self._settings().gates()) is None:
            return Gates()
        known = [setting.name for setting in fields(Gates)]
        try:
            for key in table.keys() - known:
                raise SuiteError(f"There is no setting {quoted(key)}. {nearest(key, known)}")
            gates = Gates(**table)
            if not (gates or may_be_empty):
                raise SuiteError("No gate is set. Add one, such as minimum = { accuracy = 0.9 }.")
            return replace(gates, against=baseline_named(gates.against, self.folder))
        except SuiteError as error:
            raise SuiteError(f"{FILE}, [gates]: {error}") from None

    def check_gates(self, run: Run | Report | int, gates: "Gates | None" = None) -> "GateResult":
        """Check a run, or a stored one by id, against the gates of `nlu-batch.toml`. No bot is called.

        `against = "published"` means the newest finished run of its suite on its target's published version.
        """
        from ..analysis.gates.checking import checked

        gates = self.gates() if gates is None else gates
        if not gates:
            raise SuiteError(f"{FILE} sets no gates. Add [gates], with minimum = {{ accuracy = 0.9 }}.")
        tested = run if isinstance(run, Run | Report) else self.load_run(run)
        against = gates.against
        if against == PUBLISHED:
            against = self._published_run(tested.run if isinstance(tested, Report) else tested)
        return checked(
            tested, replace(gates, against=self.load_run(against) if type(against) is int else against)
        )

    def _published_run(self, run: Run) -> int:
        rows = self.runs()
        # A stored run is listed under the name that its suite has today.
        suite = next(iter(rows["suite"][rows["id"] == run.id]), run.suite.name)
        wanted = {"suite": suite, "target": run.target, "profile": run.profile, "version": PUBLISHED}
        for column, value in wanted.items():
            rows = rows[rows[column] == value]
        rows = rows[rows["status"].str.startswith("success") & (rows["id"] != run.id)]
        if not len(rows):
            raise SuiteError(
                f"The gates compare with the published version of {quoted(run.target)}, but there is no "
                f"finished run of {quoted(suite)} on it to compare with. Run that version first."
            )
        return int(rows["id"].iat[0])


def baseline_named(name: object, folder: Path) -> Path | int | str | None:
    """Return a stored run's number, `published`, or a file's path."""
    if name is None or type(name) is int:
        return name
    if name == PUBLISHED:
        return PUBLISHED
    if not (isinstance(name, str) and name):
        raise SuiteError(f'against is a file, a stored run\'s number or "{PUBLISHED}", not {quoted(name)}.')
    # Path.expanduser raises on an unknown ~user.
    return int(name) if name.isdecimal() else folder / expanduser(name)  # noqa: PTH111
