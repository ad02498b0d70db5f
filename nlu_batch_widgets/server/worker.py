"""The process that carries out one target's operations. It keeps the target loaded from one to the next."""

import json
import multiprocessing
import os
import signal
import sys
import threading
import time
from multiprocessing.connection import Connection
from pathlib import Path
from typing import Any

from ..errors import TargetError
from ..phrasing import counted, quoted
from ..run import Run
from ..running.plans import NamedTarget, unasked_run
from ..scoring import score
from ..workspace import Workspace, execution, operations
from ..workspace.background import attended
from ..workspace.operations import FAILED, SUCCEEDED, Operation
from ..workspace.settings import FILE, Settings
from ..workspace.store import FOLDER, Store
from .refusals import discreet, in_words, with_problems
from .results import result_of

DONE, OUT_OF_DATE = "done", "out of date"
# What native code reads, or what lies outside the workspace, can change unseen.
_SECONDS_KEPT_LOADED = 30


class _Targets:
    """Loaded code and trained models, and the state of the files that they came from."""

    def __init__(self, folder: Path) -> None:
        self._folder = folder
        self._kept: dict[tuple[str, str], NamedTarget] = {}
        self._stamps: dict[Path, object] = {}
        self._last_used: float | None = None
        sys.addaudithook(self._note_opening)

    def get(self, name: str, version: str) -> Any:
        if (name, version) in self._kept:
            return self._kept[name, version]
        self._note(self._folder / FILE)
        settings = Settings(self._folder)
        if train := settings.declared_train(name, version):
            self._note(train)
        target = settings.target(name, version)
        if isinstance(target, NamedTarget):
            self._kept[name, version] = target
        self.note_use()
        return target

    def note_use(self) -> None:
        self._last_used = time.monotonic()
        for module in list(sys.modules.values()):
            self._note_if_the_users(getattr(module, "__dict__", {}).get("__file__"))

    def _note_opening(self, event: str, arguments: tuple[Any, ...]) -> None:
        """A function reads its model from a file that no setting names."""
        if event == "open" and not arguments[2] & (os.O_WRONLY | os.O_RDWR):
            self._note_if_the_users(arguments[0])

    def _note_if_the_users(self, name: object) -> None:
        if isinstance(name, str | Path):
            file = Path(name).absolute()
            is_ours = {FOLDER, "site-packages", "__pycache__"} & set(file.parts)
            if not is_ours and file.is_relative_to(self._folder) and file.is_file():
                self._note(file)

    def _note(self, path: Path) -> None:
        if path not in self._stamps:
            self._stamps[path] = _stamp(path)

    @property
    def out_of_date(self) -> bool:
        if self._last_used is not None and time.monotonic() - self._last_used > _SECONDS_KEPT_LOADED:
            return True
        return any(_stamp(path) != stamp for path, stamp in list(self._stamps.items()))


def _stamp(path: Path) -> object:
    files = [file for file in (path, *sorted(path.rglob("*"))) if file.is_file()]
    return [(file, file.stat().st_mtime_ns, file.stat().st_size) for file in files]


def work(folder: Path, server: Connection) -> None:
    """Carry out each operation that the server sends, until the server ends or the target's files change."""
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    threading.Thread(target=_end_with_the_server, daemon=True).start()
    os.chdir(folder)
    # What a user's function prints might hold a key, so it is kept nowhere.
    for stream in (1, 2):
        os.dup2(os.open(os.devnull, os.O_WRONLY), stream)
    store, targets = Store(folder), _Targets(folder)
    while True:
        operation = server.recv()
        if targets.out_of_date:
            server.send(OUT_OF_DATE)
            return
        try:
            run = _run_of(store, operation, targets)
            _require_answers(run)
            status, outcome = SUCCEEDED, json.dumps(result_of(score(run)))
        except Exception as error:  # noqa: BLE001  Whatever it was, the client is waiting to hear.
            status, outcome = FAILED, discreet(in_words(error), folder)
        targets.note_use()
        operations.end(store, operation, status, outcome)
        server.send(DONE)


def _end_with_the_server() -> None:
    if server := multiprocessing.parent_process():
        server.join()
        os._exit(0)


def _run_of(store: Store, operation: Operation, targets: _Targets) -> Run:
    folder, wanted = store.folder.parent, (operation.target, operation.version)
    # Somebody may have resumed it while no server was there.
    if operation.run is not None and (run := Workspace(folder).wait(operation.run)).stopped != "interrupted":
        return run
    # An interrupted run starts afresh: the bot may have changed, and a result must be of one bot.
    run = unasked_run(operations.suite_of(store, operation), Settings(folder).outline(*wanted))
    run.notes = "Started through the batch API."
    with execution.claimed(store, run) as run_id, attended(store, run_id):
        operations.begin(store, operation, run_id)
        return execution.carry_out(store, run_id, lambda: targets.get(*wanted), progress=False)


def _require_answers(run: Run) -> None:
    """LUIS's result has no place for an error, and figures that left one out would flatter the bot."""
    errors = run.predictions["error"].dropna()
    if len(errors):
        headline = f"{len(errors):,} of {counted(len(run), 'utterance')} ended in errors, in run {run.id}."
        texts = run.suite.cases["text"].loc[errors.index]
        cases = zip(errors.index, texts, errors, strict=True)
        details = [f"Case {row + 1} ({quoted(text, 40)}): {error}" for row, text, error in cases]
        raise TargetError(with_problems(headline, details))
    if run.stopped:
        raise TargetError(
            f"Run {run.id} did not finish: its status is {run.status}. {run.stop_reason}".strip()
        )
