"""Where a call is made: on the event loop, or on a thread."""

import asyncio
import contextvars
import threading
from collections.abc import AsyncIterator, Awaitable, Callable
from concurrent.futures import Future
from contextlib import asynccontextmanager
from functools import partial
from queue import Empty, SimpleQueue
from time import perf_counter
from typing import Any, TypeAlias

from ..suite import Suite
from ..targets.base import Failure, Pace, Service, TimedPrediction
from .models import Function, Model, Turn, awaited
from .replies import Answer, Question, answer_to, failure_to

Caller: TypeAlias = Callable[[Turn], Awaitable[None]]


def with_timeout(caller: Caller, seconds: float) -> Caller:
    failure = Failure(f"No answer within {seconds:g} s. If it needs longer, raise timeout.", "timeout", True)

    async def call(turn: Turn) -> None:
        try:
            async with asyncio.timeout(seconds):
                await caller(turn)
        except TimeoutError:
            # A new list, since a thread that is left behind may yet add to the old one.
            late = turn.questions[len(answers := list(turn.answers)) :]
            turn.answers = answers + [Answer(question.case, seconds, failure=failure) for question in late]

    return call


def raise_if_cancelled() -> None:
    """Tell our own cancelling of a call from a `CancelledError` that the target raised."""
    if (task := asyncio.current_task()) and task.cancelling():
        raise asyncio.CancelledError


async def _ask_one(call: Callable[[Question], Awaitable[Any]], turn: Turn) -> None:
    question, start = turn.questions[0], perf_counter()
    try:
        reply = await call(question)
        seconds = reply.seconds if isinstance(reply, TimedPrediction) else perf_counter() - start
        turn.answers.append(answer_to(question, reply, seconds))
    except KeyboardInterrupt:
        turn.interrupted = True
    except (Exception, SystemExit, asyncio.CancelledError) as error:  # noqa: BLE001  It is this case's.
        raise_if_cancelled()
        turn.answers.append(failure_to(question, error, perf_counter() - start))


@asynccontextmanager
async def service_caller(service: Service, suite: Suite, pace: Pace) -> AsyncIterator[Caller]:
    async with service.connect(suite, pace) as ask:
        yield partial(_ask_one, lambda question: ask(question.text, question.context))


@asynccontextmanager
async def async_caller(function: Function) -> AsyncIterator[Caller]:
    yield partial(_ask_one, function.call)


def start_thread(work: Callable[[], None]) -> None:
    threading.Thread(target=contextvars.copy_context().run, args=[work], daemon=True).start()


class Jobs:
    """Work for plain functions, done by whichever thread calls `serve`.

    By default that is the thread that started the run, so that a debugger, Ctrl-C and objects that belong
    to one thread all work. Extra threads are daemons: a call that never returns must not hold up an exit.
    """

    def __init__(self) -> None:
        self._queue: SimpleQueue[tuple[Future[None], Callable[[], None]] | None] = SimpleQueue()
        self._closed = False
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
        elif item[0].set_running_or_notify_cancel():
            try:
                item[0].set_result(item[1]())
            except BaseException as error:  # noqa: BLE001  The run raises it again.
                item[0].set_exception(error)

    def add_threads(self, count: int) -> None:
        def serve_until_closed() -> None:
            while not self._closed:
                self.serve(None)

        self.has_threads |= count > 0
        for _ in range(count):
            start_thread(serve_until_closed)

    def close(self) -> None:
        self._closed = True
        self._queue.put(None)


@asynccontextmanager
async def thread_caller(model: Model, jobs: Jobs) -> AsyncIterator[Caller]:
    loop = asyncio.get_running_loop()

    def settle(reply: Awaitable[Any]) -> Any:
        return asyncio.run_coroutine_threadsafe(awaited(reply), loop).result()

    async def call(turn: Turn) -> None:
        try:
            await asyncio.wrap_future(jobs.submit(partial(model.take, turn, settle)))
        except asyncio.CancelledError:
            # A thread that has timed out can't be stopped, only replaced.
            jobs.add_threads(int(jobs.has_threads))
            raise

    yield call
