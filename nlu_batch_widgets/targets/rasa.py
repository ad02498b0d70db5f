"""A Rasa server, through `POST /model/parse` for labels and its REST webhook for answers."""

import re
from functools import partial
from typing import Any, Unpack
from uuid import uuid4

import msgspec
from msgspec import Struct

from ..frames import nonempty
from ..prediction import Entity, Prediction
from ..suite import Suite
from .base import Ask, CallError, Context, Failure
from .web.connection import Connection
from .web.endpoint import Endpoint
from .web.failures import Diagnosis, Refusal
from .web.service import Common, WebService, labelled_and_answered, no_intent_as
from .web.settings import address, below, flag, secret_from
from .web.signing import Signer
from .web.template import as_text
from .web.turns import Say, in_conversations, persistently, variables_of

_ADMIN = {"user": {"username": "nlu-batch", "role": "admin"}}
_FALLBACK = "nlu_fallback"
_WEBHOOK = "/webhooks/rest/webhook"
_HOUSEKEEPING = ("action_listen", "action_session_start")
_NO_REPLY = Failure(
    "Rasa sent no reply. It does that when an action fails, or when its model has only NLU: see its log.",
    "no reply",
)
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


class _Event(Struct):
    event: str
    name: str | None = None


class _Tracker(Struct):
    events: list[_Event]


_PARSE, _TRACKER = msgspec.json.Decoder(_Parse), msgspec.json.Decoder(_Tracker)
_MESSAGES = msgspec.json.Decoder(list[dict[str, Any]])


class Rasa(WebService):
    """A server started with `rasa run --enable-api`.

    Args:
        url: Such as `http://localhost:5005`.
        token_env: The environment variable that holds the server's `--auth-token`.
        secret_env: The variable that holds its `--jwt-secret`, if it uses that instead.
        safe_to_retry: Whether a turn that the assistant may have acted on can be sent again.
    """

    lacks_answers = None

    def __init__(
        self,
        url: str | None = None,
        *,
        token: str | None = None,
        token_env: str | None = None,
        secret: str | None = None,
        secret_env: str | None = None,
        safe_to_retry: bool = False,
        **common: Unpack[Common],
    ) -> None:
        super().__init__(common)
        token, secret = secret_from("token", token, token_env), secret_from("secret", secret, secret_env)
        self._signer = Signer(secret) if secret else None
        self.safe_to_retry = flag("safe_to_retry", safe_to_retry)
        given = address(url, "http://localhost:5005")
        root = given.path.rstrip("/").removesuffix(_WEBHOOK).removesuffix("/model/parse")
        base = given.with_path(root, keep_query=True)
        self._api = base.update_query({"token": token} if token else {})
        secrets = [token, secret]
        self.endpoint = Endpoint(
            "Rasa", below(self._api, "/model/parse"), secrets=secrets, diagnose=_diagnose
        )
        self._webhook = Endpoint("Rasa", below(base, _WEBHOOK), secrets=secrets, diagnose=_diagnose_webhook)

    def asker(self, connection: Connection, suite: Suite) -> Ask:
        if not suite.tests_answers:
            return self._labeller(connection, suite)
        answer = self._answerer(connection, suite)
        return (
            labelled_and_answered(self._labeller(connection, suite), answer) if suite.has_labels else answer
        )

    def _signature(self) -> dict[str, str] | None:
        return {"Authorization": f"Bearer {self._signer.signed(_ADMIN)}"} if self._signer else None

    def _answerer(self, connection: Connection, suite: Suite) -> Ask:
        webhook = connection.to(self._webhook).for_turns(safe_to_retry=self.safe_to_retry)
        wants_actions = len(nonempty(suite.cases["expected_capabilities"])) > 0

        async def say(sender: str, metadata: dict[str, Any], text: str) -> Prediction:
            messages = await webhook.call(
                {"sender": sender, "message": text, "metadata": metadata}, _MESSAGES
            )
            if not messages:
                raise CallError(_NO_REPLY)
            prediction = Prediction(response=_words(messages))
            if wants_actions:
                try:
                    prediction.capabilities = await self._actions(connection, sender)
                except CallError as error:  # The answer still stands.
                    prediction.reason = f"Its actions could not be read. {error}"
            return prediction

        async def begin(context: Context) -> Say:
            return partial(say, uuid4().hex, variables_of(context))

        return in_conversations(begin, safe_to_retry=self.safe_to_retry)

    async def _actions(self, connection: Connection, sender: str) -> list[str] | None:
        """Return the actions, forms and responses that followed the last message."""
        url = below(self._api, f"/conversations/{sender}/tracker", {"include_events": "ALL"})
        read = partial(connection.call, None, _TRACKER, url=url, headers=self._signature(), method="GET")
        events = (await persistently(read, connection.pace.retries)).events
        if not (turns := [place for place, each in enumerate(events) if each.event == "user"]):
            return None
        names = (each.name for each in events[turns[-1] :] if each.event == "action")
        return list(dict.fromkeys(name for name in names if name and name not in _HOUSEKEEPING))

    def _labeller(self, connection: Connection, suite: Suite) -> Ask:
        fallback = no_intent_as(_FALLBACK, suite)
        retrieval_intents = {name.partition("/")[0] for name in suite.intent_names if "/" in name}

        async def ask(text: str, context: Context) -> Prediction:
            shift = skipped.end() if (skipped := _NOT_SENT.match(text)) else 0
            parse = await connection.call({"text": text[shift:]}, _PARSE, headers=self._signature())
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


def _words(messages: list[dict[str, Any]]) -> str:
    """Rasa splits a text at its blank lines. A reply with no text at all is shown as its JSON."""
    texts = [as_text(message["text"]) for message in messages if message.get("text")]
    others = ({key: part for key, part in each.items() if key != "recipient_id"} for each in messages)
    return "\n\n".join(texts or map(as_text, others))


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


def _diagnose_webhook(refusal: Refusal) -> Diagnosis | None:
    if refusal.status == 404:
        return Diagnosis("Check url, and that the server's credentials.yml has `rest:`.", systemic=True)
    return None
