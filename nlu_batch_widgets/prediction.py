"""What a bot says about one utterance: the values that a user's function returns, and their checks."""

import json
import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from numbers import Real
from typing import Any

from .phrasing import quoted

MOST_ENTITIES = 1_000
MOST_CANDIDATES = 1_000
"""Of a longer ranking or tie, only the first are kept."""
LONGEST_NAME = 1_000
"""A whole reply given as an intent's name would take a chart minutes to draw."""
DEEPEST_VALUE = 32
LARGEST_SCORE = 1e15


class _TopOfRanking:
    def __repr__(self) -> str:
        return "<the top of the ranking>"


_TOP_OF_RANKING: Any = _TopOfRanking()


@dataclass(slots=True)
class Entity:
    """An entity that a bot found: by its place in the utterance, by its value, or both."""

    name: str
    start: int | None = None
    """In code points, so that `text[start:end]` is the entity."""
    end: int | None = None
    value: Any = None
    """Text, or any JSON value. Left out, it is the text that the entity covers."""
    role: str | None = None
    group: str | None = None
    parent: str | None = None
    """The name of the entity that this one is part of."""
    confidence: float | None = None


@dataclass(slots=True)
class Prediction:
    """A bot's reading of one utterance. Every field is optional."""

    intent: str | Sequence[str] | None = _TOP_OF_RANKING
    """The intent that the bot acts on, None for no intent, or a list of tied winners.
    Left out, it is the top of `ranking`."""
    confidence: float | None = None
    """Left out, it is the intent's score in `ranking`. Without one, no threshold cuts the prediction."""
    entities: Sequence[Entity | Mapping[str, Any]] = ()
    ranking: Sequence[tuple[str, float]] | Mapping[str, float] = ()
    """The candidate intents with their scores, in any order."""
    traits: Sequence[str] | None = None
    """None means that the bot can't report traits; an empty list, that it found none."""
    reason: str | None = None
    """The bot's own account of its choice."""
    response: str | None = None
    capabilities: Sequence[str] | None = None
    """The tools, topics and knowledge sources that were used. None means that the bot can't tell."""
    sources: Sequence[str] = ()
    """The passages that the response rests on, for a judge to check it against."""
    details: Mapping[str, Mapping[str, Any]] | None = None
    """What the bot says about each candidate intent, by name: its engines' scores, why it was ruled out."""

    def __post_init__(self) -> None:
        if self.intent is _TOP_OF_RANKING:
            self.ranking = ranking = ranked(self.ranking)
            winners = [name for name, score in ranking if score == ranking[0][1]]
            self.intent = winners if len(winners) > 1 else ranking[0][0] if ranking else None


ENTITY_FIELDS = ("name", "start", "end", "value", "role", "group", "parent", "syntax", "confidence")


def entity_row(entity: Entity | Mapping[str, Any]) -> tuple[Any, ...]:
    """Return an entity's `ENTITY_FIELDS`, or raise a ValueError that says what is wrong with it."""
    if not isinstance(entity, Entity):
        if not isinstance(entity, Mapping):
            raise ValueError(f"an entity must be an Entity or a dict, not {quoted(entity)}")
        name = next((entity[key] for key in ("name", "entity", "label", "type") if key in entity), None)
        fields = {key: entity.get(key) for key in ("start", "end", "value", "role", "group", "parent")}
        entity = Entity(name, **fields, confidence=entity.get("confidence"))  # type: ignore[arg-type]
    start, end, value, syntax = entity.start, entity.end, entity.value, "text"
    if not (name := short_name(optional_text(entity.name))) or name.isspace():
        raise ValueError("an entity has no name")
    if start is not None or end is not None:
        if not (_is_offset(start) and _is_offset(end)):
            raise ValueError(f"the entity {quoted(name)} needs whole numbers as start and end")
        start, end = int(start), int(end)  # type: ignore[arg-type]
    elif value is None:
        raise ValueError(f"the entity {quoted(name)} has neither start and end nor a value")
    if value is not None and not isinstance(value, str):
        value = storable_json(value)
        value, syntax = (json.loads(value), "text") if value.startswith('"') else (value, "json")
    role, group, parent = map(optional_text, (entity.role, entity.group, entity.parent))
    return (
        name,
        start,
        end,
        optional_text(value),
        role,
        group,
        parent,
        syntax,
        optional_number(entity.confidence),
    )


def misplaced(name: str, start: int, end: int, length: int) -> str:
    return (
        f"the entity {quoted(name)} runs from {start} to {end} in a text of {length} characters. "
        "Count so that text[start:end] is the entity"
    )


def ranked(ranking: Any) -> list[tuple[str, float]]:
    """Return a ranking's names and scores, best first. Candidates without scores keep their order."""
    pairs = []
    for candidate in ranking.items() if isinstance(ranking, Mapping) else () if ranking is None else ranking:
        if type(candidate) is not tuple:
            if isinstance(candidate, str):
                candidate = candidate, None
            elif isinstance(candidate, Mapping):
                name = candidate.get("intent", candidate.get("name"))
                candidate = name, candidate.get("confidence", candidate.get("score"))
        name, score = candidate
        pairs.append((optional_text(name) or "", optional_number(score)))
    pairs.sort(key=lambda pair: -pair[1] if pair[1] == pair[1] else math.inf)
    return pairs


def with_details(
    ranking: list[tuple[str, float]], details: Mapping[str, Any] | None
) -> list[tuple[str, float, str | None]]:
    """Return the candidates with their details as JSON. Those that have only details come last."""
    if not details:
        return [(name, score, None) for name, score in ranking]
    stated = {}
    for name, facts in dict(details).items():
        if not (isinstance(facts, Mapping) and isinstance(facts.get("scores", {}), dict)):
            raise ValueError(f"the details of {quoted(name)} must be a dict, and so must their scores")
        stated[str(optional_text(name))] = optional_text(storable_json(dict(facts)))
    rows = [(name, score, stated.pop(name, None)) for name, score in ranking]
    return rows + [(name, math.nan, facts) for name, facts in stated.items()]


def optional_text(value: Any) -> str | None:
    """Return a name or message as text that can be stored: half of an emoji becomes a question mark."""
    if type(value) is str and value.isascii():
        return value
    return None if value is None else str(value).encode("utf-8", "replace").decode()


def short_name(name: str | None) -> str | None:
    if name and len(name) > LONGEST_NAME:
        raise ValueError(f"the name {quoted(name)} has more than {LONGEST_NAME:,} characters")
    return name


def optional_number(value: Any) -> float:
    """Return a score as a float, or NaN where there is none."""
    try:
        number = math.nan if value is None else float(value)
    except (TypeError, ValueError, OverflowError):
        number = math.inf
    if abs(number) > LARGEST_SCORE:
        fault = "not a number" if math.isinf(number) else "too large to be a score"
        raise ValueError(f"the confidence {quoted(value)} is {fault}")
    return number


def jsonable(value: Any) -> Any:
    """Stand in for what JSON has no spelling for, such as NumPy values and dates."""
    if hasattr(value, "isoformat"):
        return value.isoformat()
    return value.tolist() if hasattr(value, "tolist") else str(value)


def storable_json(value: Any) -> str:
    """Whatever is stored must be readable again, however deep the stack is then."""
    text = json.dumps(value, ensure_ascii=False, default=jsonable)
    level = [value] if text.count("[") + text.count("{") > DEEPEST_VALUE else []
    for _ in range(DEEPEST_VALUE + 1):
        if not (nested := [each for each in level if isinstance(each, dict | list | tuple)]):
            return text
        level = [inner for each in nested for inner in (each.values() if isinstance(each, dict) else each)]
    raise ValueError(f"a value is nested more than {DEEPEST_VALUE} deep")


def _is_offset(value: Any) -> bool:
    whole = type(value) is int or (isinstance(value, Real) and value % 1 == 0)
    return whole and abs(int(value)) < 2**53
