"""Reads a prediction out of a reply, by the paths in a target's `response` table."""

from collections.abc import Mapping
from itertools import accumulate
from typing import Any, Literal

from ...errors import TargetError
from ...phrasing import quoted
from ...prediction import Entity, Prediction
from ..web.settings import checked, reject_unknown
from .paths import MisfitError, Path

_IN_THE_REPLY = (
    "intent",
    "confidence",
    "ranking",
    "entities",
    "traits",
    "reason",
    "answer",
    "capabilities",
    "sources",
)
_IN_AN_ITEM = {
    "ranking_intent": "name",
    "ranking_confidence": "confidence",
    "entity_name": "name",
    "entity_start": "start?",
    "entity_end": "end?",
    "entity_length": None,
    "entity_value": "value?",
    "entity_role": "role?",
    "entity_group": "group?",
    "entity_confidence": "confidence?",
    "answer_text": "text?",
    "capability_name": "name",
    "source_text": "text",
}
_OPTIONS = ("end", "unit", "no_intent")
_NAME, _NUMBER = (str, int), (float, int, str)


class Reading:
    def __init__(self, settings: Mapping[str, Any]) -> None:
        if "response" in settings:
            raise TargetError('In the table response, the path to what the bot said is called "answer".')
        reject_unknown("The table response", settings, [*_IN_THE_REPLY, *_IN_AN_ITEM, *_OPTIONS])
        self.has_labels = bool(settings.keys() & {"intent", "ranking", "entities", "traits"})
        self.has_answers = bool(settings.keys() & {"answer", "capabilities"})
        if not (self.has_labels or self.has_answers):
            raise TargetError('The table response needs a path to read, such as intent = "intent.name".')
        self._paths = {
            name: Path(f"response.{name}", checked(f"response.{name}", text, str, "a path, as text"))
            for name, text in {**_IN_AN_ITEM, **settings}.items()
            if name not in _OPTIONS and text is not None
        }
        self._needs_a_reply = settings.get("intent") != "$"
        end, unit = settings.get("end", "exclusive"), settings.get("unit", "code-points")
        checked("response.end", end, Literal["exclusive", "inclusive"], '"exclusive" or "inclusive"')
        units = Literal["code-points", "utf-16", "utf-8"]
        checked("response.unit", unit, units, '"code-points", "utf-16" or "utf-8"')
        self._past_the_end = int(end == "inclusive")
        self._encoding = {"utf-16": ("utf-16-le", 2), "utf-8": ("utf-8", 1)}.get(unit)
        no_intent = settings.get("no_intent", [])
        self._no_intent: set[str] = checked("response.no_intent", no_intent, set[str], "a list of names")

    def prediction(self, reply: Any, text: str) -> Prediction:
        paths = self._paths
        if reply is None and self._needs_a_reply:
            raise MisfitError("it is null")
        ranking = self._ranking(reply) if "ranking" in paths else ()
        if "intent" in paths:
            intent = paths["intent"].of_type(reply, _NAME, "a name")
        else:
            intent = Prediction(ranking=ranking).intent
        prediction = Prediction(intent, None, (), ranking)
        if self._no_intent and str(intent) in self._no_intent:
            prediction.intent = None
        if intent is not None and "confidence" in paths:
            prediction.confidence = paths["confidence"].of_type(reply, _NUMBER, "a number")
        if "entities" in paths:
            items = paths["entities"].of_type(reply, (list, dict), "a list or an object")
            prediction.entities = self._entities(items, text) if items else ()
        if "traits" in paths:
            prediction.traits = paths["traits"].of_type(reply, (list,), "a list") or []
        if "reason" in paths:
            prediction.reason = paths["reason"].of_type(reply, (str,), "text")
        if "answer" in paths:
            prediction.response = "\n\n".join(self._texts(reply, "answer", "answer_text") or ()) or None
        if "capabilities" in paths:
            prediction.capabilities = self._texts(reply, "capabilities", "capability_name")
        if "sources" in paths:
            prediction.sources = self._texts(reply, "sources", "source_text") or ()
        return prediction

    def _texts(self, reply: Any, whole: str, within: str) -> list[str] | None:
        """Read one text, a list of texts, or a list of objects that each hold one."""
        found = self._paths[whole].of_type(reply, (str, list), "text or a list")
        if found is None:
            return None
        items = [found] if isinstance(found, str) else found
        texts = (
            item if isinstance(item, str) else self._paths[within].of_type(item, (str,), "text")
            for item in items
        )
        return list(filter(None, texts))

    def _ranking(self, reply: Any) -> list[Any]:
        items = self._paths["ranking"].of_type(reply, (list, dict), "a list or an object") or []
        name, score = self._paths["ranking_intent"], self._paths["ranking_confidence"]
        if type(items) is dict:
            return [(key, score(item) if type(item) is dict else item) for key, item in items.items()]
        return [(name.of_type(item, _NAME, "a name"), score(item)) for item in items]

    def _entities(self, items: list[Any] | dict[str, Any], text: str) -> list[Entity]:
        if isinstance(items, dict):
            return [Entity(name, value=value) for name, value in items.items() if value not in (None, "", [])]
        paths, places = self._paths, self._code_points(text)
        return [
            Entity(
                paths["entity_name"].of_type(item, _NAME, "a name"),
                *self._span(item, places),
                paths["entity_value"](item),
                paths["entity_role"](item),
                paths["entity_group"](item),
                None,
                paths["entity_confidence"](item),
            )
            for item in items
        ]

    def _span(self, item: Any, places: dict[int, int] | None) -> tuple[int | None, int | None]:
        start = self._paths["entity_start"].of_type(item, (int,), "a whole number")
        path = self._paths.get("entity_length", self._paths["entity_end"])
        end = path.of_type(item, (int,), "a whole number")
        if start is None and end is None:
            return None, None
        if start is None or end is None:
            raise MisfitError(f"the entity {quoted(item)} has only one of its two ends")
        end += start if "entity_length" in self._paths else self._past_the_end
        if places is None:
            return start, end
        if start not in places or end not in places:
            raise MisfitError(f"an entity from {start} to {end} splits a character or runs past the text")
        return places[start], places[end]

    def _code_points(self, text: str) -> dict[int, int] | None:
        """Return our offset for each of the service's, where they differ."""
        if self._encoding is None or text.isascii():
            return None
        codec, width = self._encoding
        offsets = accumulate((len(character.encode(codec)) // width for character in text), initial=0)
        return {offset: place for place, offset in enumerate(offsets)}
