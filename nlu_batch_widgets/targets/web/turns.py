"""What agents share: keeping conversations apart, and repeating a step of a turn but never the turn."""

import asyncio
from collections.abc import Awaitable, Callable, Iterator
from contextlib import contextmanager
from typing import Any, TypeAlias, TypeVar

from ...prediction import Prediction
from ..base import Ask, CallError, Context

T = TypeVar("T")

Say: TypeAlias = Callable[[str], Awaitable[Prediction]]

_FIRST_BACKOFF = 0.25
_LONGEST_WAIT = 60.0


def in_conversations(begin: Callable[[Context], Awaitable[Say]], *, safe_to_retry: bool) -> Ask:
    """Return the asker for an agent that remembers. `begin` starts a conversation that is new to it."""
    going: dict[str, Say] = {}

    async def ask(text: str, context: Context) -> Prediction:
        key = context["conversation"]
        if (say := going.pop(key, None)) is None:
            say = await begin(context)
            # A turn that is retried may have changed its conversation, so it gets a fresh copy of that.
            for question, _ in context["turns"] if safe_to_retry else ():
                await say(question)
        try:
            prediction = await say(text)
        except CallError as error:
            if error.failure.retry and not safe_to_retry:  # So the turn never arrived.
                going[key] = say
            raise
        if not context["is_last_turn"]:
            going[key] = say
        return prediction

    return ask


async def persistently(step: Callable[[], Awaitable[T]], retries: int) -> T:
    """Repeat one step of a turn where that is safe. The runner could only repeat the whole turn."""
    for attempt in range(retries):
        try:
            return await step()
        except CallError as error:
            if not error.failure.retry or (error.failure.wait or 0) > _LONGEST_WAIT:
                raise
            await asyncio.sleep(error.failure.wait or min(_FIRST_BACKOFF * 2**attempt, _LONGEST_WAIT))
    return await step()


@contextmanager
def after_arrival(*, safe_to_retry: bool) -> Iterator[None]:
    """The agent has the turn by now, so no failure may have the runner send it again."""
    try:
        yield
    except CallError as error:
        raise CallError(error.failure._replace(retry=error.failure.retry and safe_to_retry)) from None


def variables_of(context: Context) -> dict[str, Any]:
    return {name: value for name, value in (context["profile"] or {}).items() if name != "name"}


def chat_messages(text: str, context: Context) -> list[dict[str, Any]]:
    """Return the conversation up to this text, in the form that chat APIs take."""
    messages = []
    for question, answer in context["turns"]:
        messages += [{"role": "user", "content": question}, {"role": "assistant", "content": answer or ""}]
    return [*messages, {"role": "user", "content": text}]
