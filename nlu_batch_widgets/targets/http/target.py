"""The `Http` target: its settings, and one call."""

import re
import warnings
from collections.abc import Callable, Iterator, Mapping
from typing import Any, Literal, Unpack
from uuid import NAMESPACE_OID, uuid4, uuid5

import msgspec
from yarl import URL

from ...errors import TargetError
from ...phrasing import quoted
from ...prediction import Prediction
from ...suite import Suite
from ..base import Ask, CallError, Context, Failure
from ..secrets import looks_secret
from ..web.connection import Connection
from ..web.endpoint import Endpoint
from ..web.service import Common, WebService
from ..web.settings import address, checked, flag, header_value, secret_from
from ..web.template import as_text, filled, placeholders, profile_values
from ..web.turns import chat_messages, variables_of
from .paths import MisfitError
from .reading import Reading

_ANY_JSON: msgspec.json.Decoder[Any] = msgspec.json.Decoder()
_USUAL_RESPONSE = {"intent": "intent", "confidence": "confidence?", "entities": "entities?"}
_NO_ANSWER_PATH = 'Say where its reply has them, as in response = {answer = "reply.text"}.'
_HEADER_NAME = re.compile(r"[\w!#$%&'*+.^`|~-]+", re.ASCII)
_CONTROL = re.compile(r"[\x00-\x1f\x7f]")

_FOR_THE_RUN = frozenset({"key", "secret", "token"})
_FOR_EACH_CASE: dict[str, Callable[[str, Context], Any]] = {
    "text": lambda text, context: text,
    "parent_intent": lambda text, context: context["parent_intent"],
    "session": lambda text, context: str(uuid4()),
    "conversation": lambda text, context: str(uuid5(NAMESPACE_OID, context["conversation"])),
    "turns": lambda text, context: [{"question": asked, "answer": said} for asked, said in context["turns"]],
    "messages": chat_messages,
    "variables": lambda text, context: variables_of(context),
}


def _placeholders(setting: str, template: Any) -> set[str]:
    return placeholders(setting, template, _FOR_THE_RUN | _FOR_EACH_CASE.keys())


class Http(WebService):
    """Any service that answers in JSON.

    Args:
        body: The JSON to send; by default `{"text": "{{text}}"}`. Its strings, like those of `query` and
            `headers`, may hold `{{text}}`, `{{parent_intent}}`, `{{session}}` (new for each call),
            `{{conversation}}`, `{{turns}}`, `{{messages}}`, `{{variables}}`, `{{profile.VARIABLE}}`, and
            `{{key}}`, `{{secret}}` or `{{token}}`.
        response: Paths into the reply, such as `{"intent": "result.intents[0].name"}`.
        token_env: The environment variable for `{{token}}`. Where no template has that placeholder, the
            token is sent as `Authorization: Bearer`.
        safe_to_retry: Whether a call that the bot may have acted on can be sent again.
    """

    def __init__(
        self,
        url: str | None = None,
        *,
        method: str = "POST",
        body: Any = None,
        query: Mapping[str, str | float] | None = None,
        headers: Mapping[str, str] | None = None,
        response: Mapping[str, Any] | None = None,
        safe_to_retry: bool = False,
        key: str | None = None,
        key_env: str | None = None,
        secret: str | None = None,
        secret_env: str | None = None,
        token: str | None = None,
        token_env: str | None = None,
        **common: Unpack[Common],
    ) -> None:
        super().__init__(common)
        base = address(url, "https://bot.example.com/parse")
        self.method = checked(
            "method", str(method).upper(), Literal["GET", "POST", "PUT"], "GET, POST or PUT"
        )
        self._reading = Reading(checked("response", response or _USUAL_RESPONSE, dict[str, Any], "a table"))
        self.gives_labels = self._reading.has_labels
        self.lacks_answers = None if self._reading.has_answers else _NO_ANSWER_PATH
        self.safe_to_retry = flag("safe_to_retry", safe_to_retry)
        self._secrets = {
            "key": secret_from("key", key, key_env),
            "secret": secret_from("secret", secret, secret_env),
            "token": secret_from("token", token, token_env),
        }
        self._body, self._headers = body, _checked_headers(headers or {})
        self._query: dict[str, Any] = checked(
            "query", query or {}, dict[str, str | int | float | bool], "a table of texts and numbers"
        )
        self._path = base.path if _placeholders("url", base.path) else None
        self._query = {name: value for name, value in base.query.items() if "{{" in value} | self._query
        self._complete_the_templates()

        each_case = {name for name, value in self._headers.items() if _placeholders("", value) - _FOR_THE_RUN}
        fixed = {
            name: filled(self._headers.pop(name), self._secrets) for name in set(self._headers) - each_case
        }
        written_out = _written_out_secrets([headers, query, body])
        self.endpoint = Endpoint(
            "The bot",
            base.without_query_params(*self._query),
            headers=fixed,
            secrets=[*self._secrets.values(), *written_out],
            safe_to_retry=self.safe_to_retry,
        )

    def _complete_the_templates(self) -> None:
        """Send the text and the token in the usual way where the templates don't place them."""
        if _placeholders("url", self._path) - {"session", "conversation"}:
            raise TargetError(
                "The path in url can hold only {{session}} and {{conversation}}. Use query, headers or body."
            )
        if self.method == "GET" and self._body is not None:
            raise TargetError('A GET has no body. Use query = {q = "{{text}}"}, or method = "POST".')
        used = _placeholders("body", self._body) | _placeholders("url", self._path)
        used |= _placeholders("query", self._query) | _placeholders("headers", self._headers)
        if not used & {"text", "messages"}:
            if self._body is not None or self.method == "GET":
                raise TargetError("The request never sends the utterance. Put {{text}} in body or query.")
            self._body = {"text": "{{text}}"}
            used.add("text")
        if self._secrets["token"] and "token" not in used and "authorization" not in self._headers:
            self._headers["authorization"] = "Bearer {{token}}"
            used.add("token")
        for name, secret in self._secrets.items():
            if name in used and not secret:
                raise TargetError(f"The request has {{{{{name}}}}}. Name its variable in {name}_env.")
            if secret and name not in used:
                raise TargetError(f"The {name} is never sent. Put {{{{{name}}}}} in headers, query or body.")
        self._used = used

    def asker(self, connection: Connection, suite: Suite) -> Ask:
        if suite.tests_answers:
            connection = connection.for_turns(safe_to_retry=self.safe_to_retry)
            if suite.earlier_turns() and not self._used & {"conversation", "turns", "messages"}:
                warnings.warn(
                    f"Nothing tells {self.name} which turns of this suite belong to one conversation. "
                    "Put {{conversation}}, {{turns}} or {{messages}} in the request.",
                    stacklevel=1,
                )
        makers = {name: make for name, make in _FOR_EACH_CASE.items() if name in self._used}

        async def ask(text: str, context: Context) -> Prediction:
            values = {name: make(text, context) for name, make in makers.items()}
            values |= self._secrets | profile_values(self._used, context)
            reply = await connection.call(
                filled(self._body, values),
                _ANY_JSON,
                url=self._url(values) if self._query or self._path else None,
                headers=self._headers_of_a_case(values) if self._headers else None,
            )
            try:
                return self._reading.prediction(reply, text)
            except MisfitError as error:
                fix = "Check the table response. Mark a key that the bot may leave out with ?, as in intent?."
                raise connection.misshapen(str(error), fix) from None

        return ask

    def _url(self, values: Mapping[str, Any]) -> URL:
        url = self.endpoint.url
        if self._path:
            url = url.with_path(filled(self._path, values), keep_query=True)
        return url.extend_query(_filled_as_texts(self._query, values))

    def _headers_of_a_case(self, values: Mapping[str, Any]) -> dict[str, str]:
        headers = _filled_as_texts(self._headers, values)
        if any(map(_CONTROL.search, headers.values())):
            message = "This text has a line break or a control character, so it can't go in a header."
            raise CallError(Failure(f"{message} Send it in body or query.", "header"))
        return headers


def _filled_as_texts(table: dict[str, Any], values: Mapping[str, Any]) -> dict[str, str]:
    return {name: as_text(value) for name, value in filled(table, values).items() if value is not None}


def _checked_headers(headers: Mapping[str, str]) -> dict[str, str]:
    table: dict[str, str] = checked("headers", headers, dict[str, str], "a table of texts")
    for name in table:
        if not _HEADER_NAME.fullmatch(name):
            raise TargetError(f"The setting headers has a name that HTTP doesn't allow: {quoted(name, 12)}.")
    return {name.lower(): header_value(f"headers.{name}", value) for name, value in table.items()}


def _written_out_secrets(template: Any, name: str = "") -> Iterator[str]:
    """Yield the keys that stand in a template itself, so that they are hidden like any other."""
    if isinstance(template, Mapping):
        for key, part in template.items():
            yield from _written_out_secrets(part, key)
    elif isinstance(template, list):
        for part in template:
            yield from _written_out_secrets(part, name)
    elif isinstance(template, str) and "{{" not in template and looks_secret(name, template):
        yield from template.split()[-1:]
