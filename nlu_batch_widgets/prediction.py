"""What a bot says about one utterance: the values that a user's function returns."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any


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

    def __post_init__(self) -> None:
        if self.intent is _TOP_OF_RANKING:
            scores = dict(self.ranking or ())
            best = max(scores.values(), default=None)
            winners = [name for name, score in scores.items() if score == best]
            self.intent = winners if len(winners) > 1 else next(iter(winners), None)
