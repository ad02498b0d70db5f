"""A language model as a target whose cases are requests, so that the engine paces and retries them."""

from collections import deque
from collections.abc import AsyncIterator, Callable, Sequence
from contextlib import asynccontextmanager
from typing import NamedTuple

import pandas as pd

from ...prediction import Prediction
from ...run import Run
from ...running.completing import complete
from ...running.engine import Save
from ...running.plans import unasked_run
from ...suite import Suite
from ...targets.base import Ask, CallError, Context, Failure, Pace, Service
from ...targets.chat import ChatModel
from ...targets.web.connection import connected
from .subjects import Subject, Written


class Request(NamedTuple):
    subject: Subject
    size: int
    turn: int


class Writer(Service):
    """Makes one round of requests. `earlier` gives what a subject has by the time that it is asked about."""

    def __init__(
        self,
        model: ChatModel,
        pace: Pace,
        requests: Sequence[Request],
        earlier: Callable[[Subject], Sequence[str]],
    ) -> None:
        self._model, self.name, self.pace = model, model.name, pace
        self._requests, self._earlier = requests, earlier
        self.replies: deque[tuple[Subject, list[Written]]] = deque()
        self.failures: dict[Request, Failure] = {}
        """The last failure of each request that no retry has made good."""

    def carry_out(self, save: Save) -> Run:
        numbers = [str(number) for number in range(len(self._requests))]
        run = unasked_run(Suite(pd.DataFrame({"id": numbers, "text": numbers})), self)
        return complete(run, self, save, progress=False)

    @asynccontextmanager
    async def connect(self, suite: Suite, pace: Pace) -> AsyncIterator[Ask]:
        async with connected(self._model.endpoint, pace) as connection:

            async def ask(text: str, context: Context) -> Prediction:
                subject, size, turn = request = self._requests[int(text)]
                messages, schema = subject.request(size, turn, self._earlier(subject))
                try:
                    reply = await self._model.structured_reply(
                        connection, messages, schema, dict[str, Written]
                    )
                    if not reply:
                        raise self._model.unusable("empty", "wrote no case. Use one with structured output")
                except CallError as error:
                    self.failures[request] = error.failure
                    raise
                self.failures.pop(request, None)
                self.replies.append((subject, list(reply.values())[:size]))
                return Prediction()

            yield ask
