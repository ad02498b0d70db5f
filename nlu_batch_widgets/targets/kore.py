"""A Kore.ai bot, through its Find Intent API."""

import time
from collections.abc import Iterator
from typing import Any, Unpack
from uuid import uuid4

import msgspec
from msgspec import Struct

from ..errors import TargetError
from ..prediction import Entity, Prediction
from ..suite import Suite
from .base import Ask, Context, Pace, Rate
from .web.connection import Connection
from .web.endpoint import Endpoint
from .web.failures import Diagnosis, Refusal
from .web.service import Common, WebService, no_intent_as
from .web.settings import address, below, header_value, optional, required, secret_from
from .web.signing import Signer

_FALLBACK = "Default Fallback Intent"
_SCORE_KEYS = {"FM": "score", "ML": "mlScore", "FAQ": "faqScore"}

Facts = dict[str, dict[str, Any]]


class _Winner(Struct):
    intent: str
    score: float | None = None
    state: str | None = None


class _Resolver(Struct, rename="camel"):
    winning_intent: list[_Winner] | None = None
    ranking: list[dict[str, Any]] | None = None
    entities: list[dict[str, Any]] | None = None
    eliminated: Any = None


class _Response(Struct, rename="camel"):
    """Kore documents only some of this, so the rest is read where it fits and passed over where not."""

    result: str | None = None
    task: Any = None
    final_resolver: _Resolver | None = None
    traits: Any = None
    fm: Any = None
    ml: Any = None
    faq: Any = None


class _Reply(Struct):
    response: _Response


_REPLY = msgspec.json.Decoder(_Reply)


class Kore(WebService):
    """A Kore.ai bot. `version="development"` tests its configured tasks, and "published" the published ones.

    Args:
        url: The platform's address, such as `https://platform.kore.ai`.
        bot_id: From the bot's general settings. It starts with `st-`.
        bot_name: The bot's name.
        client_id: Of an app with the scope "Intent and Entity Detection".
        secret_env: The environment variable that holds that app's client secret.
        token_env: Instead of those two, a variable that holds a JWT signed elsewhere.
        language: Such as `en`, for a bot with several.
    """

    has_published_version = True
    scale = "points"
    usual_pace = Pace(concurrency=4, rates=(Rate(60, 60), Rate(1_800, 3_600)), timeout=30.0, retries=3)

    def __init__(
        self,
        url: str | None = None,
        *,
        bot_id: str | None = None,
        bot_name: str | None = None,
        client_id: str | None = None,
        secret: str | None = None,
        secret_env: str | None = None,
        token: str | None = None,
        token_env: str | None = None,
        language: str | None = None,
        **common: Unpack[Common],
    ) -> None:
        super().__init__(common)
        base = address(url, "https://platform.kore.ai")
        bot_id = required("bot_id", bot_id, "the Bot ID in the bot's general settings")
        self._bot_name = required("bot_name", bot_name, "the bot's name")
        secret, token = secret_from("secret", secret, secret_env), secret_from("token", token, token_env)
        if bool(secret) == bool(token):
            raise TargetError("Kore needs either client_id and secret_env, or token_env with a signed JWT.")
        self._signer = Signer(secret) if secret else None
        if secret:
            self._client_id = required("client_id", client_id, "the Client ID of the app that has the secret")
        headers = {"auth": token, "bot-language": optional("language", language)}
        query = {"fetchConfiguredTasks": str(self.version == "development").lower(), "sync": "true"}
        route = "/findIntent"
        if not base.path.endswith(route):
            route = f"/api/v1.1/rest/bot/{bot_id}{route}"
        self.endpoint = Endpoint(
            "Kore",
            below(base, route, query),
            headers={name: header_value(name, value) for name, value in headers.items() if value},
            secrets=[secret, token],
            diagnose=_diagnose,
        )

    def asker(self, connection: Connection, suite: Suite) -> Ask:
        fallback = no_intent_as(_FALLBACK, suite)

        async def ask(text: str, context: Context) -> Prediction:
            body = {"input": text, "streamName": self._bot_name}
            if context["parent_intent"]:
                body["parentIntent"] = context["parent_intent"]
            response = (await connection.call(body, _REPLY, headers=self._signature())).response
            if response.result is None and response.final_resolver is None:
                raise connection.misshapen("it has neither result nor finalResolver")
            return _prediction(response, fallback)

        return ask

    def _signature(self) -> dict[str, str] | None:
        """A new token for each call, as a run can take hours and an app can demand a unique `jti`."""
        if not self._signer:
            return None
        claims = {"appId": self._client_id, "sub": "nlu-batch", "jti": uuid4().hex, "iat": int(time.time())}
        return {"auth": self._signer.signed(claims)}


def _prediction(response: _Response, fallback: str | None) -> Prediction:
    resolver = response.final_resolver or _Resolver()
    winners = resolver.winning_intent or []
    if response.result == "successintent":
        winners = winners or ([_Winner(response.task)] if isinstance(response.task, str) else [])
    elif response.result and len(winners) == 1:  # Several are a tie, and not "no intent".
        winners = []
    names = [winner.intent for winner in winners if fallback or winner.intent != _FALLBACK]
    scores: dict[str, Any] = {name: item.get("totalScore") for name, item in _candidates(resolver.ranking)}
    scores |= {each.intent: each.score for each in winners if scores.get(each.intent) is None}
    return Prediction(
        names,
        entities=list(_entities(resolver.entities or [])),
        ranking=scores,
        traits=None if response.traits is None else list(dict.fromkeys(_traits(response.traits))),
        details=_details(response, resolver),
    )


def _candidates(items: Any) -> Iterator[tuple[str, dict[str, Any]]]:
    for item in items if isinstance(items, list) else ():
        match item:
            case {"intent": str(name)} | {"task": str(name)} | {"activity": str(name)}:
                yield name, item


def _details(response: _Response, resolver: _Resolver) -> Facts:
    """Return each candidate's score from every engine, its state, and why it was eliminated."""
    details: Facts = {}

    def note(name: str, item: dict[str, Any], scores: dict[str, Any], *, eliminated: bool = False) -> None:
        facts = details.setdefault(name, {"scores": {}})
        facts["scores"] |= {engine: score for engine, score in scores.items() if type(score) in (int, float)}
        if item.get("state"):
            facts["state"] = item["state"]
        reasons = [
            item.get("eliminationReason"),
            item.get("eliminationInfo"),
            eliminated and item.get("reason"),
        ]
        if reason := next(filter(None, reasons), None):
            facts["eliminated"] = reason.get("reason", reason) if isinstance(reason, dict) else reason

    for engine, verdicts in (("FM", response.fm), ("ML", response.ml), ("FAQ", response.faq)):
        for verdict, items in verdicts.items() if isinstance(verdicts, dict) else ():
            for name, item in _candidates(items):
                note(name, item, {engine: item.get("score")}, eliminated=verdict == "eliminated")
    # What one engine drops can still reach the resolver through another.
    for name, _ in _candidates(resolver.ranking):
        details.get(name, {}).pop("eliminated", None)
    for items in (resolver.ranking, resolver.eliminated):
        for name, item in _candidates(items):
            scoring = item["scoring"] if isinstance(item.get("scoring"), dict) else item
            scores = {engine: scoring.get(key) for engine, key in _SCORE_KEYS.items()}
            note(name, item, scores, eliminated=items is resolver.eliminated)
    for winner in resolver.winning_intent or ():
        note(winner.intent, {"state": winner.state}, {})
        details[winner.intent].pop("eliminated", None)
    return details


def _entities(items: list[dict[str, Any]]) -> Iterator[Entity]:
    for item in items:
        value = item.get("value")
        if value not in (None, "", []):
            alone = isinstance(value, list) and len(value) == 1
            yield Entity(item.get("field") or item.get("name", ""), value=value[0] if alone else value)


def _traits(found: Any) -> Iterator[str]:
    """Yield the names in a list, or in an object that is keyed by trait or by trait type."""
    if isinstance(found, str):
        yield found
    elif isinstance(found, list):
        for item in found:
            yield from _traits(item)
    elif isinstance(found, dict):
        for key, value in found.items():
            yield from list(_traits(value)) or ([key] if value else [])


def _diagnose(refusal: Refusal) -> Diagnosis | None:
    # Both windows roll, so room comes back bit by bit. The runner's pauses outlast either.
    if "hourly rate limit" in refusal.message.lower():
        return Diagnosis("Kore allows a bot 1,800 calls an hour: resume later.", True, True, wait=720.0)
    if "per-minute rate limit" in refusal.message.lower():
        return Diagnosis("Kore allows a bot 60 calls a minute: lower rate.", True, True, wait=15.0)
    if refusal.status in (401, 403):
        fix = (
            'Check client_id and the secret, and publish the scope "Intent and Entity Detection" for the app.'
        )
        return Diagnosis(fix, systemic=True)
    if refusal.status == 404:
        return Diagnosis("Check url and bot_id, and that this version of the bot exists.", systemic=True)
    return None
