"""A language model behind an OpenAI-compatible API: send it messages, and get a checked reply."""

import copy
import json
import re
from collections.abc import Mapping, Sequence
from typing import Any, Self, TypeVar

import msgspec
from msgspec import Struct

from ..errors import TargetError, advised
from .base import CallError, Failure
from .web.connection import Connection
from .web.endpoint import Endpoint
from .web.failures import Diagnosis, Refusal, excerpt
from .web.settings import address, below, checked, optional, required, secret_from
from .web.template import as_text

T = TypeVar("T")

FILTERED = "The service's content filter stopped this text."

_AZURE_API_VERSION = "2024-10-21"
_BILLING = re.compile(
    r"insufficient_quota|billing_not_active|credit_balance_exhausted|.*spend_limit_exceeded"
)
_THINKING = re.compile(r"\A\s*<think>.*?</think>\s*", re.S)
_FENCE = re.compile(r"\A\s*```(?:json)?(.*)```\s*\Z", re.S)
_JSON_STRING = re.compile(r'"(?:[^"\\]|\\.)*"')
# Chat templates spell their tokens with these, as in <|im_end|> and [INST]. The last three end a line.
_ESCAPES = {ord(character): f"\\u{ord(character):04x}" for character in "<>[]\x85\u2028\u2029"}


class _Part(Struct):
    type: str
    text: str = ""


class Message(Struct):
    content: str | list[_Part] | None = None
    refusal: str | None = None
    tool_calls: list[dict[str, Any]] | None = None

    @property
    def words(self) -> str:
        """What a user would be shown. A model's thinking, as a part or in tags, is no answer."""
        if isinstance(self.content, list):
            return "".join(part.text for part in self.content if part.type == "text")
        return _THINKING.sub("", self.content or "")


class _Choice(Struct):
    message: Message | None = None
    finish_reason: str | None = None
    error: Any = None


class _Completion(Struct):
    choices: list[_Choice] = []
    error: Any = None
    """A gateway that has already sent its 200 reports a failure here, or in the choice."""


_COMPLETION = msgspec.json.Decoder(_Completion)


class ChatModel:
    """Open a connection with `connected(model.endpoint, pace)`. The arguments are those of `OpenAIChat`."""

    def __init__(
        self,
        url: str | None = None,
        *,
        model: str | None = None,
        deployment: str | None = None,
        api_version: str | None = None,
        key: str | None = None,
        key_env: str | None = None,
        parameters: Mapping[str, Any] | None = None,
    ) -> None:
        base, key = address(url, "https://api.openai.com/v1"), secret_from("key", key, key_env)
        if deployment := optional("deployment", deployment):
            self.name = optional("model", model) or deployment
            pasted = base.query.get("api-version", _AZURE_API_VERSION)
            query = {"api-version": optional("api_version", api_version) or pasted}
            route = below(base, f"/openai/deployments/{deployment}/chat/completions", query)
            headers = {"api-key": key}
        elif api_version:
            raise TargetError("api_version is for Azure OpenAI, which also needs deployment.")
        else:
            self.name = required("model", model, "the model's name (on Azure, set deployment instead)")
            route = below(base, "/chat/completions")
            headers = {"Authorization": f"Bearer {key}"}
        self._parameters: dict[str, Any] = checked(
            "parameters", {"temperature": 0} if parameters is None else parameters, dict[str, Any], "a table"
        )
        self._given_parameters = {} if parameters is None else self._parameters
        for name in self._parameters.keys() & {"messages", "model", "stream"}:
            raise TargetError(f"The table parameters can't set {name}.")
        self.endpoint = Endpoint(
            "The model",
            route,
            headers={name: value for name, value in headers.items() if key and value},
            secrets=[key],
            diagnose=self._diagnose,
        )

    def varied(self) -> Self:
        """Return this model at the server's own temperature, unless the user has set `parameters`."""
        model = copy.copy(self)
        model._parameters = self._given_parameters
        return model

    async def reply(
        self, connection: Connection, messages: Sequence[Mapping[str, Any]], **fields: Any
    ) -> Message:
        """Return the model's message. One that is refused, filtered, cut off or empty is a `CallError`.

        Args:
            fields: More of the request, such as `tools`. The user's `parameters` override them.
        """
        body = {"model": self.name, "messages": messages, **fields, **self._parameters}
        completion = await connection.call(body, _COMPLETION)
        choice = completion.choices[0] if completion.choices else _Choice()
        message, ending = choice.message or Message(), choice.finish_reason
        if (error := completion.error or choice.error) or ending == "error":
            failure = self.unusable("broke off", "broke off with an error", as_text(error)).failure
            raise CallError(failure._replace(retry=connection.endpoint.safe_to_retry))
        if not completion.choices:
            raise connection.misshapen("it has no choices")
        if message.refusal:
            raise self.unusable("refusal", "refused", message.refusal)
        if ending == "content_filter":
            raise self.unusable("filter", "had its reply withheld by the service's content filter")
        if ending == "length":
            fix = "Raise max_tokens or max_completion_tokens in parameters, or its context size."
            raise CallError(Failure(advised(f"The model {self.name} was cut off.", fix), "length"))
        if not (message.words or message.tool_calls):
            raise self.unusable("empty", "sent an empty reply")
        return message

    async def structured_reply(
        self,
        connection: Connection,
        messages: Sequence[Mapping[str, Any]],
        schema: Mapping[str, Any],
        shape: type[T],
    ) -> T:
        """Ask for JSON that fits `schema`, and check it as `shape`, since not every server enforces it."""
        wanted = {"type": "json_schema", "json_schema": {"name": "reply", "strict": True, "schema": schema}}
        content = (await self.reply(connection, messages, response_format=wanted)).words
        try:
            value = msgspec.json.decode(_FENCE.sub(r"\1", content))
            return msgspec.convert(self.endpoint.secrets.hide_in_json(value), shape)
        except (msgspec.DecodeError, RecursionError):
            fault = "did not reply with the JSON asked for. Use a model with structured output. It said"
            raise self.unusable("not as asked", fault, content) from None

    def unusable(self, kind: str, fault: str, said: str = "") -> CallError:
        """Return the error for a reply that arrived whole, but is no answer."""
        quote = f": {excerpt(said, self.endpoint.secrets)}" if said else "."
        return CallError(Failure(f"The model {self.name} {fault}{quote}", kind))

    def _diagnose(self, refusal: Refusal) -> Diagnosis | None:
        if any(map(_BILLING.fullmatch, refusal.codes)):
            return Diagnosis("The account's quota or credit is spent: see its billing page.", systemic=True)
        if "content_filter" in refusal.codes:
            return Diagnosis(FILTERED)
        if refusal.status in (401, 403):
            return Diagnosis("Set key_env to a variable with a key that may use this model.", systemic=True)
        if refusal.status == 404:
            return Diagnosis("Check model or deployment, and url, which often ends in /v1.", systemic=True)
        if refusal.status == 409:
            return Diagnosis("The request clashed with another: retry the errors later.", retry=True)
        for name in (*self._parameters, "response_format"):
            if refusal.status == 400 and name in refusal.codes:
                fix = f"This model does not take that {name}. Set the table parameters to what it takes."
                return Diagnosis(fix, systemic=True)
        return None


def about_data(task: str, data: Mapping[str, Any]) -> list[dict[str, str]]:
    """Return the messages that set a task. The data is one line of JSON, which no text in it can end."""
    line = _JSON_STRING.sub(lambda text: text[0].translate(_ESCAPES), json.dumps(data, ensure_ascii=False))
    return [{"role": "system", "content": task}, {"role": "user", "content": line}]


def exactly(**properties: Any) -> dict[str, Any]:
    """Return the schema of an object with these properties and no others, as strict mode wants it."""
    closed = {"required": list(properties), "additionalProperties": False}
    return {"type": "object", "properties": properties, **closed}
