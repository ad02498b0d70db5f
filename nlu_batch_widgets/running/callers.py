"""Where a call is made: on the event loop, or on a thread."""

import asyncio
from collections.abc import AsyncIterator, Awaitable, Callable
from contextlib import asynccontextmanager
from functools import partial
from time import perf_counter
from typing import Any, TypeAlias

from ..errors import advised
from ..suite import Suite
from ..targets.base import Failure, Pace, Service, TimedPrediction
from .models import Function, Model, Turn, awaited
from .replies import Answer, Question, answer_to, failure_to
from .threads import Jobs, result_of

Caller: TypeAlias = Callable[[Turn], Awaitable[None]]


def with_timeout(caller: Caller, seconds: float) -> Caller:
    message = advised(f"No answer within {seconds:g} s.", "If it needs longer, raise timeout.")
    failure = Failure(message, "timeout", retry=True)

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


@asynccontextmanager
async def thread_caller(model: Model, jobs: Jobs) -> AsyncIterator[Caller]:
    loop = asyncio.get_running_loop()

    def settle(reply: Awaitable[Any]) -> Any:
        return result_of(asyncio.run_coroutine_threadsafe(awaited(reply), loop))

    async def call(turn: Turn) -> None:
        try:
            await asyncio.wrap_future(jobs.submit(partial(model.take, turn, settle)))
        except asyncio.CancelledError:
            jobs.replace_thread()
            raise

    yield call
