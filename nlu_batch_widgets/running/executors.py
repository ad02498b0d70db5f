"""Calls a local model through a user's executor: a process pool, a Dask cluster or any other."""

import asyncio
import math
import os
import pickle
import uuid
from collections.abc import AsyncIterator, Sequence
from concurrent.futures import Executor, ProcessPoolExecutor
from concurrent.futures.process import BrokenProcessPool
from contextlib import asynccontextmanager, closing, suppress
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any

from ..errors import TargetError
from ..phrasing import quoted
from .callers import Caller, raise_if_cancelled
from .models import Model, Turn
from .replies import Question, failure_to

_DEATHS_OF_A_CASE = 2

_unpacked: dict[str, Model] = {}
"""In a worker: the model of the latest run, so that a heavy one travels once and not with every turn."""


class _Parcel:
    """A model that is pickled only if the executor asks, and then once. Lambdas and notebook code work."""

    def __init__(self, model: Model) -> None:
        self.model = model

    @cached_property
    def _pickled(self) -> bytes:
        import cloudpickle

        return bytes(cloudpickle.dumps(self.model))

    def __reduce__(self) -> tuple[Any, ...]:
        return bytes, (self._pickled,)


@dataclass(eq=False)
class _Job:
    run: str
    questions: Sequence[Question]
    model: _Parcel | bytes | None = None
    # Dask would otherwise answer a second try from its cache of the first.
    attempt: uuid.UUID = field(default_factory=uuid.uuid4)

    def __call__(self) -> Turn | None:
        """Return None if this worker has yet to get the model."""
        model = self.model.model if isinstance(self.model, _Parcel) else _unpacked.get(self.run)
        if model is None and isinstance(self.model, bytes):
            model = pickle.loads(self.model)
            _unpacked.clear()
            _unpacked[self.run] = model
        if model is None:
            return None
        model.take(turn := Turn(self.questions))
        return turn


def executor_of(given: Any) -> tuple[Executor, int]:
    """Return the executor, started, and how many calls it can make at once."""
    executor = given.get_executor() if hasattr(given, "get_executor") else given
    if not isinstance(executor, Executor):
        raise TypeError(
            f"executor must be a concurrent.futures.Executor or a Dask Client, not {quoted(given)}."
        )
    if isinstance(executor, ProcessPoolExecutor):
        # A pool forks on first use, which is safest before the run has threads of its own.
        with suppress(BrokenProcessPool):
            executor.submit(int).result()
    # No public interface gives an executor's size.
    client = getattr(executor, "_client", None)
    size = sum(client.nthreads().values()) if client else getattr(executor, "_max_workers", None)
    return executor, size or os.cpu_count() or 1


class _Pools:
    def __init__(self, executor: Executor, size: int, model: Model, *, resend: bool) -> None:
        self._given, self._size, self._parcel = executor, size, _Parcel(model)
        self._run = uuid.uuid4().hex
        self._current, self._resend = executor, resend
        self._quarantine = asyncio.Lock()

    async def call(self, turn: Turn) -> None:
        executor = self._current
        error = await self._try(executor, turn, len(turn.questions))
        if error is None:
            return
        if isinstance(error, BrokenProcessPool) and executor is self._current:
            # One dead worker breaks a process pool for good.
            self.close()
            self._current = self._new_pool(self._size)
        if not self._resend:
            turn.answers.append(failure_to(turn.questions[0], error, math.nan))
            return
        async with self._quarantine:
            await self._find_culprit(turn, isolate=isinstance(error, BrokenProcessPool))

    async def _find_culprit(self, turn: Turn, *, isolate: bool) -> None:
        """Ask again, apart from all other work, halving until only a case that kills its worker is left."""
        count, deaths = len(turn.questions), 0
        while (left := len(turn.questions) - len(turn.answers)) and not turn.interrupted:
            executor, count = self._new_pool(1) if isolate else self._current, min(count, left)
            try:
                error = await self._try(executor, turn, count)
            finally:
                if isolate:
                    executor.shutdown(wait=False, cancel_futures=True)
            deaths = deaths + 1 if error and count == 1 else 0
            if error and deaths == _DEATHS_OF_A_CASE:
                if isinstance(error, BrokenProcessPool):
                    error = TargetError("Its worker process died each time that this case was tried.")
                turn.answers.append(failure_to(turn.questions[len(turn.answers)], error, math.nan))
                return
            count = max(1, count // 2) if error else count * 2

    async def _try(self, executor: Executor, turn: Turn, count: int) -> BaseException | None:
        """Add answers to the turn's next questions, or return why the worker gave none."""
        questions = turn.questions[len(turn.answers) :][:count]
        try:
            for model in (None, self._parcel):
                if taken := await asyncio.wrap_future(executor.submit(_Job(self._run, questions, model))):
                    turn.answers += taken.answers
                    turn.interrupted = taken.interrupted
                    break
        except (Exception, asyncio.CancelledError) as error:  # noqa: BLE001  The worker failed, not the model.
            raise_if_cancelled()
            return error
        return None

    def _new_pool(self, size: int) -> Executor:
        settings = (("_mp_context", None), ("_initializer", None), ("_initargs", ()))
        like_the_given: list[Any] = [getattr(self._given, *setting) for setting in settings]
        return ProcessPoolExecutor(size, *like_the_given)

    def close(self) -> None:
        if self._current is not self._given:
            self._current.shutdown(wait=False, cancel_futures=True)


@asynccontextmanager
async def executor_caller(
    model: Model, executor: Executor, size: int, *, resend: bool
) -> AsyncIterator[Caller]:
    with closing(_Pools(executor, size, model, resend=resend)) as pools:
        yield pools.call
