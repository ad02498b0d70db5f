"""Azure's Conversational Language Understanding: conversation and orchestration projects."""

from typing import Annotated, Any, Unpack

import msgspec
from msgspec import Meta, Struct

from ..errors import TargetError
from ..frames import folded
from ..prediction import Entity, Prediction
from ..suite import Suite
from .base import Ask, Context, Pace, Rate
from .web.connection import Connection
from .web.endpoint import Endpoint
from .web.failures import Diagnosis, Refusal
from .web.service import Common, WebService, no_intent_as
from .web.settings import address, below, optional, required, secret_from

_NONE = "None"
_WRONG_KEY = "Check that the key or token belongs to the resource at url. If a token has expired, renew it."
# One score outside this range would turn the whole run's confidences into points.
_Score = Annotated[float, Meta(ge=0, lt=1.00001)]


class _Intent(Struct, rename="camel"):
    category: str
    confidence_score: _Score


class _Entity(Struct, rename="camel"):
    category: str
    offset: int
    length: int
    confidence_score: float | None = None
    resolutions: list[dict[str, Any]] = []
    extra_information: list[dict[str, Any]] = []


class _Conversation(Struct, rename="camel", tag_field="projectKind", tag="Conversation"):
    intents: list[_Intent]
    entities: list[_Entity] = []
    top_intent: str | None = None


class _Route(Struct, rename="camel"):
    confidence_score: _Score
    target_project_kind: str | None = None
    result: Any = None


class _Orchestration(Struct, rename="camel", tag_field="projectKind", tag="Orchestration"):
    intents: dict[str, _Route]
    top_intent: str | None = None


class _Result(Struct):
    prediction: _Conversation | _Orchestration


class _Reply(Struct):
    result: _Result


_REPLY = msgspec.json.Decoder(_Reply)


class CLU(WebService):
    """A deployment of a Conversational Language Understanding project.

    Args:
        url: The Language resource's endpoint.
        project: The project's name.
        deployment: The deployment's name. CLU has no draft: each version is a deployment of its own.
        key_env: The environment variable that holds a key of the resource.
        token_env: Instead, a variable that holds a Microsoft Entra access token.
        language: Such as `en`, for a multilingual project.
    """

    usual_pace = Pace(concurrency=8, rates=(Rate(1_000, 60),), timeout=30.0, retries=3)

    def __init__(
        self,
        url: str | None = None,
        *,
        project: str | None = None,
        deployment: str | None = None,
        key: str | None = None,
        key_env: str | None = None,
        token: str | None = None,
        token_env: str | None = None,
        language: str | None = None,
        api_version: str = "2023-04-01",
        **common: Unpack[Common],
    ) -> None:
        super().__init__(common)
        base = address(url, "https://NAME.cognitiveservices.azure.com")
        self._parameters = {
            "projectName": required("project", project, "the project's name in Language Studio"),
            "deploymentName": required("deployment", deployment, "the name of one of its deployments"),
            "stringIndexType": "UnicodeCodePoint",
            "isLoggingEnabled": False,
        }
        self._item = {"id": "1", "participantId": "nlu-batch"}
        if language := optional("language", language):
            self._item["language"] = language
        key, token = secret_from("key", key, key_env), secret_from("token", token, token_env)
        if bool(key) == bool(token):
            raise TargetError("CLU needs either key_env, for a key of the resource, or token_env.")
        query = {"api-version": required("api_version", api_version, "a date such as 2023-04-01")}
        self.endpoint = Endpoint(
            "CLU",
            below(base, "/language/:analyze-conversations", query),
            headers={"Ocp-Apim-Subscription-Key": key} if key else {"Authorization": f"Bearer {token}"},
            secrets=[key, token],
            diagnose=_diagnose,
        )

    def asker(self, connection: Connection, suite: Suite) -> Ask:
        none = no_intent_as(_NONE, suite)
        tested = set(map(folded, suite.intent_names)) - {folded(_NONE)}

        async def ask(text: str, context: Context) -> Prediction:
            body = {
                "kind": "Conversation",
                "analysisInput": {"conversationItem": {**self._item, "text": text}},
                "parameters": self._parameters,
            }
            said = (await connection.call(body, _REPLY)).result.prediction
            try:
                prediction = _conversation(said) if isinstance(said, _Conversation) else _routed(said, tested)
            except msgspec.ValidationError as error:
                raise connection.misshapen(f"{error}, in the connected project's result") from None
            if prediction.intent == _NONE:
                prediction.intent, prediction.confidence = none, dict(prediction.ranking).get(_NONE)
            return prediction

        return ask


def _with_top(top_intent: str | None, scores: dict[str, float]) -> Prediction:
    """Below the project's threshold, the top intent is None though another has the best score."""
    return Prediction(top_intent, ranking=scores) if top_intent else Prediction(ranking=scores)


def _conversation(said: _Conversation) -> Prediction:
    prediction = _with_top(said.top_intent, {each.category: each.confidence_score for each in said.intents})
    prediction.entities = [
        Entity(e.category, e.offset, e.offset + e.length, _value(e), confidence=e.confidence_score)
        for e in said.entities
    ]
    return prediction


def _value(entity: _Entity) -> Any:
    keys = [e.get("key") for e in entity.extra_information if e.get("extraInformationKind") == "ListKey"]
    values = [*keys, *(resolution.get("value") for resolution in entity.resolutions)]
    return next((value for value in values if value is not None), None)


def _routed(said: _Orchestration, tested: set[str]) -> Prediction:
    """A suite that names any of the routes tests the routing. Any other tests the connected projects."""
    routing = _with_top(said.top_intent, {name: each.confidence_score for name, each in said.intents.items()})
    match said.intents.get(str(routing.intent)):
        case _Route(target_project_kind="Conversation", result={"prediction": nested}):
            connected = _conversation(msgspec.convert(nested, _Conversation))
            if tested.isdisjoint(map(folded, said.intents)):
                connected.reason = f"Routed to {routing.intent}."
                return connected
            routing.entities = connected.entities
        case _Route(target_project_kind="QuestionAnswering", result={"answers": [{"answer": answer}, *_]}):
            routing.response = answer
    return routing


def _diagnose(refusal: Refusal) -> Diagnosis | None:
    if refusal.status == 403 and "quota" in refusal.message.lower():
        return Diagnosis("The resource's quota is spent: wait for the next, or change tier.", systemic=True)
    if refusal.status in (401, 403):
        return Diagnosis(_WRONG_KEY, systemic=True)
    if refusal.status == 404:
        return Diagnosis("Check url, project and deployment, and that a model is deployed.", systemic=True)
    return None
