"""The few runs that one tab has scored, and those of them that it has open in an Explorer."""

import threading
from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any, ClassVar

from ...errors import SuiteError, TargetError
from ...scoring import Report, score
from ...workspace import Workspace
from ...workspace.relabelling import labels_of
from ..explorer import Explorer

KEPT = 4
MOST_SCORED = 8
CASES_KEPT = 1_000_000
"""Beyond the runs that are on screen, a tab keeps no more than have this many cases between them."""

Row = Mapping[str, Any]


class VisitorsExplorer(Explorer):
    """It has messages of its own, so it has to notice by itself that its run is now hidden or deleted."""

    def __init__(self, workspace: Workspace, report: Report) -> None:
        self._workspace = workspace
        super().__init__(report)

    def _answer(self, widget: object, message: Any, buffers: object) -> None:
        try:
            self._workspace.about_run(self.report.run.id or 0)
        except (SuiteError, TargetError):
            request_id = message.get("id") if isinstance(message, dict) else None
            self.send({"id": request_id, "error": "This run is no longer available here."})
        else:
            super()._answer(widget, message, buffers)


class CorrectingExplorer(VisitorsExplorer):
    _correctable: ClassVar[bool] = True


class ReadOnlyExplorer(VisitorsExplorer):
    _shows_examples: ClassVar[bool] = False


@dataclass
class OpenRun:
    explorer: Explorer
    stamp: str
    """What the history said of the run when it was read."""
    cases: int
    undoing: list[tuple[str, dict[str, Any], dict[str, Any]]] = field(default_factory=list)
    """Each corrected case, with its labels before and after."""

    def labels(self, case: str) -> dict[str, Any]:
        return labels_of(self.explorer.report.run.suite, case)


def stamp_of(row: Row) -> str:
    """Return text that changes when a stored run does, given its `about_run`."""
    return "/".join(str(row[name]) for name in ("status", "revision", "asked", "errors", "pass_rate"))


def has_room_for(row: Row, runs: int) -> bool:
    return bool(runs * row["total"] <= CASES_KEPT)


class OpenRuns:
    def __init__(self) -> None:
        self._open: dict[int, OpenRun] = {}
        self._scored: dict[int, tuple[str, Report]] = {}
        self._on_screen: int | None = None
        self._keeping = threading.Lock()
        self.working = threading.RLock()
        """Held while a run is read or corrected, so that a click waits for its own prefetch."""

    def has_scored(self, row: Row) -> bool:
        return self._scored.get(row["id"], [None])[0] == stamp_of(row)

    def report(self, workspace: Workspace, row: Row) -> Report:
        """Return a run scored as it is stored, whatever a reader has done in its Explorer."""
        with self.working:
            report = (
                self._scored[row["id"]][1] if self.has_scored(row) else score(workspace.load_run(row["id"]))
            )
            self._keep_scored(row, report)
            return report

    def get(self, workspace: Workspace, row: Row, *, read_only: bool, on_screen: bool = True) -> OpenRun:
        """Return a run as its row has it. One that has changed keeps the reader's place."""
        run_id, stamp = row["id"], stamp_of(row)
        if on_screen:
            self._on_screen = run_id
        found = self._open.get(run_id)
        if found is None or found.stamp != stamp:
            with self.working:
                found = self._open.get(run_id)
                if found is None:
                    kind = VisitorsExplorer if row["suite_id"] is None else CorrectingExplorer
                    explorer = (ReadOnlyExplorer if read_only else kind)(
                        workspace, self.report(workspace, row)
                    )
                    found = OpenRun(explorer, stamp, row["total"])
                elif found.stamp != stamp:
                    found.explorer.show(self.report(workspace, row))
                    found.stamp = stamp
                self._keep(run_id, found)
        elif on_screen:
            self._keep(run_id, found)
        return found

    def as_shown(self, run_id: int) -> OpenRun | None:
        return self._open.get(run_id)

    def rescored(self, run_id: int, report: Report, row: Row) -> None:
        """Put a corrected run in the Explorer of the one that it came from."""
        with self._keeping:
            found = self._open.pop(run_id)
            if self._on_screen == run_id:
                self._on_screen = row["id"]
        found.explorer.show(report)
        found.stamp = stamp_of(row)
        self._keep_scored(row, report)
        self._keep(row["id"], found)

    def close(self) -> None:
        with self._keeping:
            self._scored = {}
            while self._open:
                self._open.popitem()[1].explorer.close()

    def _keep_scored(self, row: Row, report: Report) -> None:
        scored = {run_id: each for run_id, each in self._scored.items() if run_id != row["id"]}
        for run_id in _surplus(
            {key: len(each.run) for key, (_, each) in scored.items()}, row["total"], MOST_SCORED
        ):
            del scored[run_id]
        self._scored = scored | {row["id"]: (stamp_of(row), report)}

    def _keep(self, run_id: int, found: OpenRun) -> None:
        with self._keeping:
            if (replaced := self._open.pop(run_id, found)) is not found:
                replaced.explorer.close()
            self._open[run_id] = found
            sizes = {other: each.cases for other, each in self._open.items()}
            for unused in _surplus(sizes, sizes.pop(self._on_screen or 0, 0), KEPT):
                if unused != run_id:
                    self._open.pop(unused).explorer.close()


def _surplus(sizes: dict[int, int], in_use: int, most: int) -> list[int]:
    """Return the oldest of some spare runs, which must go for the rest to fit beside the one in use."""
    ids, kept, cases = list(sizes), 1, in_use
    while ids and kept < most and (cases := cases + sizes[ids[-1]]) <= CASES_KEPT:
        ids.pop()
        kept += 1
    return ids
