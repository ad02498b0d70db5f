"""The threads that plain functions run on, and waiting for them in a way that Ctrl-C can end."""

import contextvars
import threading
from collections.abc import Callable
from concurrent.futures import Future, wait
from functools import partial
from queue import Empty, SimpleQueue
from typing import TypeVar

T = TypeVar("T")

MOST_HUNG_CALLS = 100
"""Threads replaced after a timeout. Once none is free, every call times out, which stops the run."""

WAKE_SECONDS = 0.1
"""On Windows, Ctrl-C does not end a wait for a lock, so no wait may be longer than this."""


def result_of(future: "Future[T]") -> T:
    while not future.done():
        wait([future], WAKE_SECONDS)
    return future.result()


def on_another_thread(job: Callable[[], T]) -> T:
    future: Future[T] = Future()
    start_thread(partial(_carry_out, future, job))
    return result_of(future)


def _carry_out(future: "Future[T]", job: Callable[[], T]) -> None:
    if future.set_running_or_notify_cancel():
        try:
            future.set_result(job())
        except BaseException as error:  # noqa: BLE001  Whoever waits for it raises it again.
            future.set_exception(error)


def start_thread(work: Callable[[], None]) -> None:
    threading.Thread(target=contextvars.copy_context().run, args=[work], daemon=True).start()


class Jobs:
    """Work for plain functions, done by whichever thread calls `serve`.

    By default that is the thread that started the run, so that a debugger, Ctrl-C and objects that belong
    to one thread all work. Extra threads are daemons: a call that never returns must not hold up an exit.
    """

    def __init__(self) -> None:
        self._queue: SimpleQueue[tuple[Future[None], Callable[[], None]] | None] = SimpleQueue()
        self._closed, self._replaced = False, 0
        self.has_threads = False

    def submit(self, job: Callable[[], None]) -> "Future[None]":
        future: Future[None] = Future()
        self._queue.put((future, job))
        return future

    def serve(self, patience: float | None) -> None:
        """Do one job, if one comes in time."""
        try:
            item = self._queue.get(timeout=patience)
        except Empty:
            return
        if item is None:
            self._queue.put(None)
        else:
            _carry_out(*item)

    def add_threads(self, count: int) -> None:
        def serve_until_closed() -> None:
            while not self._closed:
                self.serve(None)

        self.has_threads |= count > 0
        for _ in range(count):
            start_thread(serve_until_closed)

    def replace_thread(self) -> None:
        """A thread whose call has timed out can't be stopped."""
        if self.has_threads and self._replaced < MOST_HUNG_CALLS:
            self._replaced += 1
            self.add_threads(1)

    def close(self) -> None:
        self._closed = True
        self._queue.put(None)
