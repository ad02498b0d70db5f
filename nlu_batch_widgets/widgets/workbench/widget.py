"""The widget: it passes each request from the browser to its action, and always replies."""

import logging
import os
import threading
import time
from collections.abc import Sequence
from typing import Any, ClassVar

import traitlets

from ...errors import SuiteError
from ...workspace import Workspace
from .. import assets
from ..base import Widget
from .actions import Action, Call, File, action_named, as_json
from .failures import described

_SECONDS_BETWEEN_REPORTS = 0.1
_SLOW_AT_ONCE = 32
_LISTED = ["name", "state", "cases", "last_started", "last_result"]


class Workbench(Widget):
    """Import, edit and run a workspace's suites, read their results, and chat with its targets.

    Args:
        workspace: A `Workspace`, or its folder.
        read_only: Show results, and allow nothing else.
    """

    _esm: ClassVar[str] = assets.script("workbench")
    _css: ClassVar[str] = assets.styles("workbench")

    _hides_controls = traitlets.Bool().tag(sync=True)
    """Only what is drawn: a browser can set a trait, so the rule itself is `_read_only`."""

    def __init__(
        self, workspace: Workspace | str | os.PathLike[str] = ".", *, read_only: bool = False
    ) -> None:
        self.workspace = workspace if isinstance(workspace, Workspace) else Workspace(workspace)
        self._read_only = read_only
        self._states: dict[type, Any] = {}
        self._threads: list[threading.Thread] = []
        super().__init__(_hides_controls=read_only)
        self.on_msg(self._receive)

    def close(self) -> None:
        states = getattr(self, "_states", {})
        while states:
            getattr(states.popitem()[1], "close", bool)()
        super().close()

    def __repr__(self) -> str:
        return f"<Workbench of {self.workspace.folder.name}>"

    def _summary_html(self) -> str:
        return self.workspace.for_visitors().suites()[_LISTED].to_html(index=False, na_rep="–", border=0)

    def _receive(self, _widget: object, request: Any, buffers: Sequence[memoryview]) -> None:
        if not isinstance(request, dict):
            return
        try:
            chosen = action_named(str(request.get("action")))
        except Exception as error:  # noqa: BLE001  The page shows a sentence, whatever went wrong.
            self._refuse(request, error)
            return
        self._threads = [thread for thread in self._threads if thread.is_alive()]
        if not chosen.slow:
            self._carry_out(chosen, request, buffers)
        elif len(self._threads) >= _SLOW_AT_ONCE:
            self._refuse(request, SuiteError("This tab is still busy with earlier requests. Try again soon."))
        else:
            thread = threading.Thread(target=self._carry_out, args=(chosen, request, buffers), daemon=True)
            thread.start()
            self._threads.append(thread)

    def _carry_out(self, chosen: Action, request: dict[str, Any], buffers: Sequence[memoryview]) -> None:
        reply = {"id": request.get("id")}
        last_report = 0.0

        def progress(label: str, fraction: float | None) -> None:
            nonlocal last_report
            if fraction is None or time.monotonic() - last_report > _SECONDS_BETWEEN_REPORTS:
                last_report = time.monotonic()
                self.send(reply | {"progress": {"label": label, "fraction": fraction}})

        call = Call(self.workspace.for_visitors(), self._read_only, buffers, progress, self._states)
        try:
            result = chosen(call, request.get("arguments", {}))
            if isinstance(result, File):
                self.send(reply | {"json": as_json({"name": result.name})}, [result.content])
            else:
                self.send(reply | {"json": as_json(result)})
        except (Exception, SystemExit) as error:  # noqa: BLE001  A target is the user's code.
            self._refuse(request, error)

    def _refuse(self, request: dict[str, Any], error: BaseException) -> None:
        logging.getLogger(__name__).debug("%s failed", request.get("action"), exc_info=error)
        self.send({"id": request.get("id"), "failure": as_json(described(error, self.workspace.folder))})
