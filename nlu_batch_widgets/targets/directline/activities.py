"""Reads an answer out of the activities that an agent sent: its words, its cards, and what it used."""

import re
from collections.abc import Iterator
from typing import Any

from msgspec import Struct, field

from ..base import TimedPrediction

_LINK_DEFINITION = re.compile(
    r"^ {0,3}\[(\d+)\]:[ \t]*(?:cite:|https?://)\S+(?:[ \t]+\".*\")?[ \t\r]*$", re.M
)
_MARKER = re.compile(r"\[([^\[\]\d][^\[\]]{0,200})\]\[(\d+)\]|[ \u200b]{0,3}\[(\d+)\](?!\()\u200b?")
_WORDS_OF_A_CARD = ("title", "subtitle", "label", "text")
_PARTS_OF_A_CARD = ("body", "items", "columns", "rows", "cells", "facts")


class Account(Struct):
    id: str | None = None
    role: Any = None


class Activity(Struct, rename="camel"):
    type: str
    id: str | None = None
    sender: Account | None = field(name="from", default=None)
    reply_to_id: str | None = None
    text: str | None = None
    name: str | None = None
    value_type: str | None = None
    value: Any = None
    attachments: list[dict[str, Any]] | None = None
    entities: list[dict[str, Any]] | None = None

    @property
    def says_something(self) -> bool:
        return self.type == "message" and bool((self.text or "").strip() or self.attachments)


def answer_in(activities: list[Activity], seconds: float) -> TimedPrediction:
    messages = [activity for activity in activities if activity.says_something]
    cited = [citation.get("appearance") for message in messages for citation in _citations(message)]
    documents = _tables(cited)
    steps = list(_steps(activities))
    return TimedPrediction(
        response="\n\n".join(filter(None, map(_words, messages))),
        # Citations alone say nothing of topics and tools, so a list of them would fail cases wrongly.
        capabilities=_distinct([*steps, *(each.get("name") for each in documents)]) if steps else None,
        sources=_distinct([each.get("text") or each.get("abstract") for each in documents]),
        seconds=seconds,
    )


def _words(message: Activity) -> str:
    text, attachments = _without_citations(message), message.attachments or []
    cards = [line for each in attachments for line in _card_lines(each.get("content")) if line != text]
    files = (f"[{each.get('name') or each.get('contentType')}]" for each in attachments)
    return "\n".join(filter(None, [text, *cards])) or " ".join(files)


def _without_citations(message: Activity) -> str:
    """A number in brackets that nothing defines is part of the answer."""
    text = message.text or ""
    numbers = {*_LINK_DEFINITION.findall(text), *(str(each.get("position")) for each in _citations(message))}
    text = _LINK_DEFINITION.sub("", text)
    return _MARKER.sub(lambda at: at[1] or "" if (at[2] or at[3]) in numbers else at[0], text).strip()


def _card_lines(part: Any) -> Iterator[str]:
    """Yield what a card shows, without its buttons."""
    match part:
        case {"isVisible": False}:
            return
        case {"title": str(title), "value": str(value)} if "type" not in part:
            yield f"{title.removesuffix(':')}: {value}"
        case {"inlines": list(runs)}:
            yield "".join(run if isinstance(run, str) else "".join(_card_lines(run)) for run in runs)
        case dict():
            yield from (part[key] for key in _WORDS_OF_A_CARD if isinstance(part.get(key), str))
            for key in _PARTS_OF_A_CARD:
                for inner in _tables(part.get(key)):
                    yield from _card_lines(inner)


def _citations(message: Activity) -> list[dict[str, Any]]:
    return [citation for entity in message.entities or () for citation in _tables(entity.get("citation"))]


def _steps(activities: list[Activity]) -> Iterator[Any]:
    """Yield the topics and tools that Copilot Studio started, by every name that a suite may give them."""
    events = [(each.name, each.value_type, each.value) for each in activities if isinstance(each.value, dict)]
    tools = [tool for *_, value in events for tool in _tables(value.get("toolDefinitions"))]
    for *kinds, value in events:
        if "DynamicPlanStepTriggered" in kinds and isinstance(step := value.get("taskDialogId"), str):
            yield from (tool.get("displayName") for tool in tools if tool.get("schemaName") == step)
            yield from (step.rpartition(".")[2], step)


def _tables(items: Any) -> list[dict[str, Any]]:
    return [item for item in items if isinstance(item, dict)] if isinstance(items, list) else []


def _distinct(values: list[Any]) -> list[str]:
    return list(dict.fromkeys(value for value in values if value and isinstance(value, str)))
