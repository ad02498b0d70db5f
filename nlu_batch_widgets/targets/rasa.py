"""A Rasa server, through `POST /model/parse`."""

import re
from typing import Any, Unpack

import msgspec
from msgspec import Struct

from ..prediction import Entity, Prediction
from ..suite import Suite
from .base import Ask, Context
from .web.connection import Connection
from .web.endpoint import Endpoint
from .web.failures import Diagnosis, Refusal
from .web.service import Common, WebService, no_intent_as
from .web.settings import address, below, secret_from
from .web.signing import Signer

_ADMIN = {"user": {"username": "nlu-batch", "role": "admin"}}
_FALLBACK = "nlu_fallback"
# Rasa counts offsets in the stripped text, and takes "/name" as an order to answer with that intent.
_NOT_SENT = re.compile(r"[\s/]*")


class _Intent(Struct):
    name: str | None
    confidence: float | None = None


class _Entity(Struct):
    entity: str
    start: int | None = None
    end: int | None = None
    value: Any = None
    role: str | None = None
    group: str | None = None
    confidence_entity: float | None = None
    confidence: float | None = None


class _Parse(Struct):
    intent: _Intent
    entities: list[_Entity] = []
    intent_ranking: list[_Intent] = []
    response_selector: dict[str, Any] = {}


_PARSE = msgspec.json.Decoder(_Parse)


class Rasa(WebService):
    """A server started with `rasa run --enable-api`.

    Args:
        url: Such as `http://localhost:5005`.
        token_env: The environment variable that holds the server's `--auth-token`.
        secret_env: The variable that holds its `--jwt-secret`, if it uses that instead.
    """

    def __init__(
        self,
        url: str | None = None,
        *,
        token: str | None = None,
        token_env: str | None = None,
        secret: str | None = None,
        secret_env: str | None = None,
        **common: Unpack[Common],
    ) -> None:
        super().__init__(common)
        token, secret = secret_from("token", token, token_env), secret_from("secret", secret, secret_env)
        self._signer = Signer(secret) if secret else None
        route = below(
            address(url, "http://localhost:5005"), "/model/parse", {"token": token} if token else {}
        )
        self.endpoint = Endpoint("Rasa", route, secrets=[token, secret], diagnose=_diagnose)

    def asker(self, connection: Connection, suite: Suite) -> Ask:
        fallback = no_intent_as(_FALLBACK, suite)
        retrieval_intents = {name.partition("/")[0] for name in suite.intent_names if "/" in name}

        async def ask(text: str, context: Context) -> Prediction:
            shift = skipped.end() if (skipped := _NOT_SENT.match(text)) else 0
            headers = {"Authorization": f"Bearer {self._signer.signed(_ADMIN)}"} if self._signer else None
            parse = await connection.call({"text": text[shift:]}, _PARSE, headers=headers)
            name, entities = parse.intent.name, _entities(parse.entities, shift)
            ranking: list[Any] = [
                (each.name, each.confidence) for each in parse.intent_ranking if each.name != _FALLBACK
            ]
            # A fallback's confidence is only the threshold, and a missing intent's is 0.
            if name == _FALLBACK:
                guess = f" Its best guess was {ranking[0][0]}." if ranking else ""
                return Prediction(fallback, None, entities, ranking, reason=f"Rasa fell back.{guess}")
            if name in retrieval_intents:
                full_name = _full_name(name, parse.response_selector)
                ranking = [(full_name if each == name else each, score) for each, score in ranking]
                name = full_name
            return Prediction(name, parse.intent.confidence if name else None, entities, ranking)

        return ask


def _full_name(intent: str, selectors: dict[str, Any]) -> str:
    """Return "faq/opening_hours" for "faq". A selector is named after its intent, or serves them all."""
    match selectors.get(intent) or selectors.get("default"):
        case {"response": {"intent_response_key": str(name)}} if name.startswith(f"{intent}/"):
            return name
    return intent


def _entities(found: list[_Entity], shift: int) -> list[Entity]:
    """Every extractor adds its own finds, so a span can come twice. The first is kept."""
    distinct: dict[tuple[Any, ...], Entity] = {}
    for each in found:
        start, end = (None if offset is None else offset + shift for offset in (each.start, each.end))
        confidence = each.confidence if each.confidence_entity is None else each.confidence_entity
        distinct.setdefault(
            (each.entity, start, end, each.role, each.group, repr(each.value) if start is None else None),
            Entity(each.entity, start, end, each.value, each.role, each.group, None, confidence),
        )
    return list(distinct.values())


def _diagnose(refusal: Refusal) -> Diagnosis | None:
    if refusal.status in (401, 403):
        fix = "Set token_env to a variable with the server's --auth-token, or secret_env for --jwt-secret."
        return Diagnosis(fix, systemic=True)
    if refusal.status == 404:
        return Diagnosis("Check url, and start the server with `rasa run --enable-api`.", systemic=True)
    if refusal.status == 409:
        return Diagnosis("No model is loaded: train one, and start Rasa with --model.", systemic=True)
    if "ParsingError" in refusal.codes:
        return Diagnosis("The pipeline failed on this text: see the server's log.")
    return None
