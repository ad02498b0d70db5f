"""Runs the stored operations: each target's in turn, in a process of its own, and targets side by side."""

import logging
import multiprocessing
import threading
from contextlib import suppress
from pathlib import Path

from ..workspace import operations, runs
from ..workspace.operations import Operation
from ..workspace.store import Store
from .worker import OUT_OF_DATE, work

_SECONDS_TO_NOTICE_A_STOP = 0.5
_SECONDS_BEFORE_RETRY = 5
_OVERDUE = "overdue"


class _Worker:
    def __init__(self, folder: Path) -> None:
        context = multiprocessing.get_context("spawn")
        self._pipe, theirs = context.Pipe()
        self.process = context.Process(target=work, args=(folder, theirs))
        with theirs:
            self.process.start()

    def carry_out(self, operation: Operation, seconds: int) -> str | None:
        """Return what the process says once it has finished, that it is overdue, or None if it died."""
        with suppress(EOFError, OSError):
            self._pipe.send(operation)
            return str(self._pipe.recv()) if self._pipe.poll(seconds) else _OVERDUE
        return None

    def end(self) -> None:
        self.process.kill()
        self.process.join()


class Lanes:
    def __init__(self, store: Store, time_limit: int) -> None:
        self._store, self._time_limit = store, time_limit
        self._changing, self._stopping = threading.Lock(), threading.Event()
        self._alarms: dict[str, threading.Event] = {}
        self._workers: dict[str, _Worker] = {}
        # Most of a small batch's time would go on imports, so one process is always ready.
        self._spare = _Worker(store.folder.parent)

    def wake(self, target: str) -> None:
        """Have this target's unfinished operations carried out."""
        with self._changing:
            if target not in self._alarms:
                self._alarms[target] = threading.Event()
                threading.Thread(target=self._serve, args=[target], daemon=True).start()
            self._alarms[target].set()

    def close(self) -> None:
        """End the processes. Their runs are left interrupted, for the next server to start again."""
        with self._changing:
            self._stopping.set()
            for worker in (self._spare, *self._workers.values()):
                worker.end()

    def _serve(self, target: str) -> None:
        alarm = self._alarms[target]
        while alarm.wait() and not self._stopping.is_set():
            alarm.clear()
            try:
                if waiting := [one for one in operations.unfinished(self._store) if one.target == target]:
                    alarm.set()
                    self._carry_out(waiting[0])
            except OSError as error:
                logging.getLogger(__name__).warning("%s Trying again shortly.", error)
                self._stopping.wait(_SECONDS_BEFORE_RETRY)
                alarm.set()

    def _carry_out(self, operation: Operation) -> None:
        if (worker := self._worker_for(operation.target)) is None:
            return
        said = worker.carry_out(operation, self._time_limit)
        if said == OUT_OF_DATE:
            worker.end()
        elif said == _OVERDUE:
            worker.end()
            reason = (
                f"The target had not finished after {self._time_limit:,} s. See whether it hangs, send "
                "smaller batches, or raise the server's --time-limit."
            )
            operations.end(self._store, operation, operations.FAILED, reason)
        # A signal that stops the server may reach the worker first, and that is no failure.
        elif said is None and not self._stopping.wait(_SECONDS_TO_NOTICE_A_STOP):
            worker.end()
            operations.end(self._store, operation, operations.FAILED, self._why_lost(operation, worker))

    def _worker_for(self, target: str) -> _Worker | None:
        with self._changing:
            if self._stopping.is_set():
                return None
            if not (target in self._workers and self._workers[target].process.is_alive()):
                spare, self._spare = self._spare, _Worker(self._store.folder.parent)
                self._workers[target] = (
                    spare if spare.process.is_alive() else _Worker(self._store.folder.parent)
                )
            return self._workers[target]

    def _why_lost(self, operation: Operation, worker: _Worker) -> str:
        latest = operations.find(self._store, operation.id)
        if latest and latest.run:
            with self._store.reading() as db:
                if runs.facts_of(self._store, db, latest.run)["cancelling"]:
                    return f"Run {latest.run} was cancelled."
        return f"The target's process ended with status {worker.process.exitcode} before it had answered."
