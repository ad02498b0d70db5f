"""Checks what a user's function returned, and makes a row of it."""

import math
import re
from collections.abc import Mapping
from dataclasses import fields
from difflib import get_close_matches
from enum import Enum
from functools import lru_cache
from itertools import islice
from numbers import Real
from typing import Any, NamedTuple

import numpy as np
import pandas as pd

from ..errors import TargetError
from ..phrasing import listed, quoted
from ..prediction import (
    MOST_CANDIDATES,
    MOST_ENTITIES,
    Prediction,
    entity_row,
    misplaced,
    optional_number,
    optional_text,
    ranked,
    short_name,
    with_details,
)
from ..targets.base import CallError, Context, Failure
from ..targets.secrets import Secrets, without_secrets

_FIELDS = tuple(field.name for field in fields(Prediction))
_OTHER_NAMES = {"label": "intent", "intent_ranking": "ranking"}
_OTHER_NAMES |= {"answer": "response", "reply": "response", "tools": "capabilities"}
_OTHER_NAMES |= dict.fromkeys(("conf", "prob", "probability", "score"), "confidence")
_LIKE_AN_INTENT = re.compile(r"intent|^(name|category|class|tag|pred\w*)$", re.I)
_FOREIGN_LOOP = re.compile("to a different (event )?loop|Event loop is closed|be used inside a task")
_LONGEST_MESSAGE = 2_000


class Setting(NamedTuple):
    """What the questions of a whole run share."""

    nonce: str
    """Makes this run's conversation ids unlike any other's."""
    profile: Mapping[str, Any] | None
    wants_response: bool
    """Whether a bare string is the response, and not the intent."""
    secrets: Secrets | None
    """The profile's credentials and the environment's keys, which a function might echo."""


class Question(NamedTuple):
    case: int
    text: str
    parent_intents: tuple[str, ...]
    setting: Setting
    first_turn: int
    turns: tuple[tuple[str, str | None], ...] = ()
    is_last_turn: bool = True

    @property
    def context(self) -> Context:
        return {
            "parent_intent": self.parent_intents[-1] if self.parent_intents else None,
            "parent_intents": self.parent_intents,
            "conversation": f"{self.setting.nonce}-{self.first_turn}",
            "turns": self.turns,
            "is_last_turn": self.is_last_turn,
            "profile": self.setting.profile,
        }


class Answer(NamedTuple):
    case: int
    latency: float
    intent: str | None = None
    tied_intents: tuple[str, ...] | None = None
    confidence: float = math.nan
    traits: list[str] | None = None
    reason: str | None = None
    response: str | None = None
    capabilities: list[str] | None = None
    sources: list[str] | None = None
    entities: list[tuple[Any, ...]] | None = None
    ranking: list[tuple[str, float, str | None]] | None = None
    provisional: bool = False
    """It stands in for an answer that is on its way, and counts only if the run stops before that."""
    failure: Failure | None = None


def answer_to(question: Question, reply: Any, latency: float) -> Answer:
    """Return the reply as a row. One that makes no sense is that case's error."""
    if question.setting.wants_response and (isinstance(reply, str | Real) or _is_messages(reply)):
        reply = Prediction(response=None if _is_missing(reply) else reply)
    try:
        if type(reply) is str:
            return Answer(question.case, latency, short_name(_name(reply)))
        if type(reply) is tuple and len(reply) == 2 and type(reply[0]) is str and type(reply[1]) is float:
            return Answer(
                question.case, latency, short_name(_name(reply[0])), None, optional_number(reply[1])
            )
        return _row(question, reply if isinstance(reply, Prediction) else _prediction(reply), latency)
    except TargetError as error:
        return Answer(question.case, latency, failure=_failure(question, str(error)))
    except Exception as error:  # noqa: BLE001  Reading a reply can run the user's code.
        message = f"The reply can't be understood: {_words_of(error)}."
        return Answer(question.case, latency, failure=_failure(question, message))


def failure_to(question: Question, error: BaseException, latency: float) -> Answer:
    if isinstance(error, CallError):
        return Answer(question.case, latency, failure=error.failure)
    message = f"{type(error).__name__}: {_words_of(error)}".removesuffix(": ")
    if isinstance(error, RuntimeError) and _FOREIGN_LOOP.search(message):
        message = (
            "The function uses a client or lock of another event loop, and each run has its own loop. "
            "Make that object inside the function."
        )
    return Answer(question.case, latency, failure=_failure(question, message)._replace(retry=True))


def _words_of(error: BaseException) -> str:
    try:
        return str(error)
    except Exception:  # noqa: BLE001  An exception's `__str__` is the user's code too.
        return ""


def _failure(question: Question, message: str) -> Failure:
    message = without_secrets(str(_shown(question, message)))[:_LONGEST_MESSAGE]
    # Request ids and addresses differ from call to call, though the cause does not.
    return Failure(message, re.sub(r"\w*\d\w*", "#", message))


def _shown(question: Question, value: Any) -> str | None:
    text, secrets = optional_text(value), question.setting.secrets
    return secrets.hide(text) if text and secrets else text


def _is_messages(value: Any) -> bool:
    return isinstance(value, list) and all(isinstance(item, str) for item in value)


def _prediction(reply: Any) -> Prediction:
    if isinstance(reply, pd.Series) and not pd.api.types.is_integer_dtype(reply.index):
        reply = reply.to_dict()
    elif isinstance(reply, np.ndarray | pd.Series):
        reply = reply.tolist()
    elif not isinstance(reply, Mapping | Enum) and hasattr(reply, "intent"):
        reply = {
            name: getattr(reply, name) for name in (*_OTHER_NAMES, *_FIELDS, "error") if hasattr(reply, name)
        }
    if isinstance(reply, Mapping):
        if not _is_missing(error := reply.get("error")) and error:
            raise TargetError(f"The reply reports an error: {error}")
        given = {field: reply[key] for field, key in _field_keys(tuple(reply))}
        if isinstance(intent := given.get("intent"), Mapping) and "name" in intent:
            given = {"confidence": intent.get("confidence")} | given | {"intent": intent["name"]}
        return Prediction(**given)
    if isinstance(reply, list | tuple):
        if len(reply) == 1:
            return _prediction(reply[0])
        # A list of two numbers is more likely two classes' chances.
        is_pair = len(reply) == 2 and (isinstance(reply, tuple) or isinstance(reply[0], str))
        if is_pair and isinstance(reply[1], Real | None):
            return Prediction(*reply)
    return Prediction(_name(reply))


@lru_cache(maxsize=64)
def _field_keys(keys: tuple[Any, ...]) -> list[tuple[str, Any]]:
    """Return which key holds each field. Other keys are ignored, unless they look like a slip."""
    known = {_OTHER_NAMES[key]: key for key in keys if key in _OTHER_NAMES}
    known |= {key: key for key in keys if key in _FIELDS}
    others = [key for key in keys if key not in _FIELDS and key not in _OTHER_NAMES]
    for key in others:
        for meant in get_close_matches(str(key).lower(), set(_FIELDS) - set(known), 1, 0.8):
            raise ValueError(f"its key {quoted(key)} should be {meant!r}")
        if not known.keys() & {"intent", "ranking", "response"} and _LIKE_AN_INTENT.search(str(key)):
            raise ValueError(f"its key {quoted(key)} should be 'intent'")
    if others and not known.keys() - {"confidence", "reason"}:
        raise ValueError(f"its keys are {listed(map(quoted, keys))}, where ours are {listed(_FIELDS)}")
    return list(known.items())


def _is_missing(value: Any) -> bool:
    return value is None or value is pd.NA or (isinstance(value, Real) and math.isnan(value))


def _name(value: Any) -> str | None:
    if isinstance(value, str):
        return optional_text(str.strip(value)) or None
    if isinstance(value, Enum):
        return _name(value.value if isinstance(value.value, str) else value.name)
    if _is_missing(value):
        return None
    if isinstance(value, Real) and float(value).is_integer():
        # Class numbers: a table's 3 must meet a model's 3.0.
        return str(value).removesuffix(".0")
    raise ValueError(
        f"{quoted(value)} is not an intent's name. Return a name, None, a Prediction, or a dict such as "
        "{'intent': 'greet', 'confidence': 0.9}"
    )


def _names(values: Any) -> list[str] | None:
    if values is None:
        return None
    return [name for value in ([values] if isinstance(values, str) else values) if (name := _name(value))]


def _shown_names(question: Question, values: Any) -> list[str] | None:
    names = _names(values)
    return names and [str(_shown(question, name)) for name in names]


def _row(question: Question, prediction: Prediction, latency: float) -> Answer:
    intent, tied = prediction.intent, None
    if isinstance(intent, list | tuple):
        winners = tuple(dict.fromkeys(_names(intent) or ()))
        intent, tied = winners[0] if winners else None, winners[1:MOST_CANDIDATES]
    name = short_name(_name(intent))
    ranking = ranked(prediction.ranking)
    confidence = optional_number(prediction.confidence)
    if prediction.confidence is None:
        confidence = next((score for candidate, score in ranking if candidate.strip() == name), math.nan)
    found = prediction.entities
    if isinstance(found, Mapping):
        found = [{"name": name, "value": value} for name, value in found.items() if value is not None]
    entities = list(map(entity_row, islice(found, MOST_ENTITIES + 1))) if found else []
    if len(entities) > MOST_ENTITIES:
        raise ValueError(f"it has more than {MOST_ENTITIES:,} entities")
    for entity, start, end, *_ in entities:
        if start is not None and not 0 <= start < end <= len(question.text):
            raise ValueError(misplaced(entity, start, end, len(question.text)))
    response: Any = prediction.response
    return Answer(
        question.case,
        latency,
        name,
        tied,
        confidence,
        _names(prediction.traits),
        _shown(question, prediction.reason),
        _shown(question, "\n\n".join(response) if _is_messages(response) else response),
        _shown_names(question, prediction.capabilities),
        _shown_names(question, prediction.sources or None),
        entities,
        with_details(ranking, prediction.details)[:MOST_CANDIDATES],
    )
