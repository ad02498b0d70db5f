"""The few runs that one tab has open, each in an Explorer."""

import threading
from dataclasses import dataclass, field
from typing import Any, ClassVar

from ...errors import SuiteError, TargetError
from ...scoring import Report, score
from ...workspace import Workspace
from ...workspace.relabelling import labels_of
from ..explorer import Explorer

KEPT = 4


class VisitorsExplorer(Explorer):
    """It has messages of its own, so it has to notice by itself that its run is now hidden or deleted."""

    def __init__(self, workspace: Workspace, run_id: int) -> None:
        self._workspace = workspace
        super().__init__(score(workspace.load_run(run_id)))

    def _answer(self, widget: object, message: Any, buffers: object) -> None:
        try:
            self._workspace.progress(self.report.run.id or 0)
        except (SuiteError, TargetError):
            request_id = message.get("id") if isinstance(message, dict) else None
            self.send({"id": request_id, "error": "This run is no longer available here."})
        else:
            super()._answer(widget, message, buffers)


class CorrectingExplorer(VisitorsExplorer):
    _correctable: ClassVar[bool] = True


@dataclass
class OpenRun:
    explorer: Explorer
    stamp: str
    """What the history said of the run when it was read."""
    undoing: list[tuple[str, dict[str, Any], dict[str, Any]]] = field(default_factory=list)
    """Each corrected case, with its labels before and after."""

    def labels(self, case: str) -> dict[str, Any]:
        return labels_of(self.explorer.report.run.suite, case)


def stamp_of(row: Any) -> str:
    """Return text that changes when a stored run does."""
    return "/".join(str(row[name]) for name in ("status", "revision", "asked", "errors", "pass_rate"))


class OpenRuns:
    def __init__(self) -> None:
        self._open: dict[int, OpenRun] = {}
        self._on_screen: int | None = None
        self._keeping = threading.Lock()
        self.working = threading.RLock()
        """Held while a run is read or corrected, so that a click waits for its own prefetch."""

    def get(self, workspace: Workspace, row: Any, *, correctable: bool, on_screen: bool = True) -> OpenRun:
        """Return a run as its row of the history has it. One that has changed keeps the reader's place."""
        run_id, stamp = int(row["id"]), stamp_of(row)
        if on_screen:
            self._on_screen = run_id
        found = self._open.get(run_id)
        if found is None or found.stamp != stamp:
            with self.working:
                found = self._open.get(run_id)
                if found is None:
                    kind = CorrectingExplorer if correctable else VisitorsExplorer
                    found = OpenRun(kind(workspace, run_id), stamp)
                elif found.stamp != stamp:
                    found.explorer.show(score(workspace.load_run(run_id)))
                    found.stamp = stamp
                self._keep(run_id, found)
        elif on_screen:
            self._keep(run_id, found)
        return found

    def as_shown(self, run_id: int) -> OpenRun | None:
        return self._open.get(run_id)

    def rescored(self, run_id: int, report: Report, row: Any) -> None:
        """Put a corrected run in the Explorer of the one that it came from."""
        with self._keeping:
            found = self._open.pop(run_id)
            if self._on_screen == run_id:
                self._on_screen = int(row["id"])
        found.explorer.show(report)
        found.stamp = stamp_of(row)
        self._keep(int(row["id"]), found)

    def close(self) -> None:
        with self._keeping:
            while self._open:
                self._open.popitem()[1].explorer.close()

    def _keep(self, run_id: int, found: OpenRun) -> None:
        with self._keeping:
            if (replaced := self._open.pop(run_id, found)) is not found:
                replaced.explorer.close()
            self._open[run_id] = found
            for unused in [other for other in self._open if other != self._on_screen][: 1 - KEPT]:
                self._open.pop(unused).explorer.close()
