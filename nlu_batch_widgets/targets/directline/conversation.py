"""Takes turns with an agent. Nothing marks the end of a reply, so it ends when the agent falls quiet."""

import asyncio
import math
from time import monotonic
from typing import Any, NamedTuple

import msgspec

from ...errors import advised
from ...prediction import Prediction
from ..base import CallError, Failure
from ..web.connection import LARGEST_REPLY
from ..web.turns import after_arrival, persistently
from .activities import Account, Activity, answer_in
from .line import Line

MOST_ACTIVITIES = 1_000
"""In one reply. Together they may be as large as one reply of any other service."""


class Manners(NamedTuple):
    quiet: float
    poll: float
    start_event: str | None
    safe_to_retry: bool


class Conversation:
    def __init__(self, line: Line, user: str, variables: dict[str, Any], manners: Manners) -> None:
        self._line, self._user, self._variables, self._manners = line, user, variables, manners
        self._pace = line.connection.pace
        self._sent: list[str | None] = []
        self._seen: set[str | None] = set()
        self._has_ended, self._text = False, ""

    async def open(self) -> None:
        """Start the conversation, and let the greeting go by."""
        await self._line.start()
        if name := self._manners.start_event:
            await self._send({"type": "event", "name": name, "value": self._variables}, safe_to_retry=True)
        await self._listen(monotonic(), needs_words=False)

    async def say(self, text: str) -> Prediction:
        if self._has_ended:
            raise CallError(Failure("Not sent, because the agent had ended the conversation.", "ended"))
        started, safe_to_retry, self._text = monotonic(), self._manners.safe_to_retry, text
        await self._send({"type": "message", "text": text}, safe_to_retry=safe_to_retry)
        with after_arrival(safe_to_retry=safe_to_retry):
            reply, last_words = await self._listen(started, needs_words=True)
        return answer_in(reply, last_words - started)

    async def _send(self, activity: dict[str, Any], *, safe_to_retry: bool) -> None:
        activity["from"] = {"id": self._user, "role": "user"}
        if self._variables:
            activity["channelData"] = self._variables
        self._sent.append(await self._line.send(activity, safe_to_retry=safe_to_retry))

    async def _listen(self, started: float, *, needs_words: bool) -> tuple[list[Activity], float]:
        """Return the agent's reply, and when its last message was seen."""
        deadline = started + (self._pace.timeout or math.inf)
        heard, size = list[Activity](), 0
        last_sign = last_words = monotonic()
        while True:
            asked = monotonic()
            page = await self._new_activities()
            heard += page
            size += len(msgspec.json.encode(page))
            if len(heard) > MOST_ACTIVITIES or size > LARGEST_REPLY:
                most = f"{MOST_ACTIVITIES:,} activities or {LARGEST_REPLY // 2**20} MB"
                raise CallError(Failure(f"The agent sent more than {most} in one reply.", "endless"))
            reply, now = self._reply_among(heard), monotonic()
            may_end = not needs_words or any(each.says_something for each in reply)
            if page:
                last_sign = now
                last_words = now if any(each.says_something for each in page) else last_words
            if may_end and (self._has_ended or (not page and asked - last_sign >= self._manners.quiet)):
                return reply, last_words
            if self._has_ended or (asked > deadline and (page or not may_end)):
                raise self._unfinished(has_spoken=may_end)
            if not page:
                await asyncio.sleep(self._manners.poll)

    async def _new_activities(self) -> list[Activity]:
        page = await persistently(self._line.read, self._pace.retries)
        page = [each for each in page if each.id is None or each.id not in self._seen]
        self._seen.update(each.id for each in page)
        self._has_ended |= any(each.type == "endOfConversation" for each in page)
        return page

    def _reply_among(self, heard: list[Activity]) -> list[Activity]:
        """Leave out our own activities, and late replies to the greeting or to an earlier turn."""
        turn, earlier = self._sent[-1] if self._sent else None, set(filter(None, self._sent[:-1]))
        echo = next((place for place, each in enumerate(heard) if turn and each.id == turn), -1)
        return [
            each
            for place, each in enumerate(heard)
            if (place > echo or each.reply_to_id == turn)
            and each.reply_to_id not in earlier
            and not self._is_ours(each)
        ]

    def _is_ours(self, activity: Activity) -> bool:
        sender = activity.sender or Account()
        return (
            bool(activity.id and activity.id in self._sent)
            or sender.id == self._user
            or sender.role == "user"
            # A turn that was given no id is known only by its words.
            or (self._sent[-1:] == [None] and activity.text == self._text and not activity.reply_to_id)
        )

    def _unfinished(self, *, has_spoken: bool) -> CallError:
        seconds = f"{self._pace.timeout:g} s"
        if self._has_ended:
            return CallError(Failure("The agent ended the conversation with no reply.", "no reply"))
        if has_spoken:
            fault, fix = f"The agent was still sending after {seconds}.", "Raise timeout, or lower quiet."
            return CallError(Failure(advised(fault, fix), "endless"))
        fault, fix = f"The agent sent no reply within {seconds}.", "Publish it, or raise timeout."
        return CallError(Failure(advised(fault, fix), "no reply", retry=True))
