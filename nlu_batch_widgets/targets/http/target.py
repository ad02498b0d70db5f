"""The `Http` target: its settings, and one call."""

import re
from collections.abc import Iterator, Mapping
from typing import Any, Literal, Unpack
from uuid import uuid4

import msgspec
from yarl import URL

from ...errors import TargetError, quoted
from ...prediction import Prediction
from ...suite import Suite
from ..base import Ask, CallError, Context, Failure
from ..secrets import looks_secret
from ..web.connection import Connection
from ..web.endpoint import Endpoint
from ..web.service import Common, WebService
from ..web.settings import address, checked, header_value, secret_from
from .paths import MisfitError
from .reading import Reading
from .template import FOR_EACH_CASE, filled, placeholders

_ANY_JSON: msgspec.json.Decoder[Any] = msgspec.json.Decoder()
_USUAL_RESPONSE = {"intent": "intent", "confidence": "confidence?", "entities": "entities?"}
_HEADER_NAME = re.compile(r"[\w!#$%&'*+.^`|~-]+", re.ASCII)
_CONTROL = re.compile(r"[\x00-\x1f\x7f]")


class Http(WebService):
    """Any service that answers in JSON.

    Args:
        body: The JSON to send; by default `{"text": "{{text}}"}`. Its strings, like those of `query` and
            `headers`, may hold `{{text}}`, `{{parent_intent}}`, `{{session}}` (new for each call), and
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
        self._secrets = {
            "key": secret_from("key", key, key_env),
            "secret": secret_from("secret", secret, secret_env),
            "token": secret_from("token", token, token_env),
        }
        self._body, self._headers = body, _checked_headers(headers or {})
        self._query: dict[str, Any] = checked(
            "query", query or {}, dict[str, str | int | float | bool], "a table of texts and numbers"
        )
        self._path = base.path if placeholders("url", base.path) else None
        self._query = {name: value for name, value in base.query.items() if "{{" in value} | self._query
        self._complete_the_templates()

        each_case = {name for name, value in self._headers.items() if placeholders("", value) & FOR_EACH_CASE}
        fixed = {
            name: filled(self._headers.pop(name), self._secrets) for name in set(self._headers) - each_case
        }
        written_out = _written_out_secrets([headers, query, body])
        self.endpoint = Endpoint(
            "The bot",
            base.without_query_params(*self._query),
            headers=fixed,
            secrets=[*self._secrets.values(), *written_out],
            safe_to_retry=checked("safe_to_retry", safe_to_retry, bool, "true or false"),
        )

    def _complete_the_templates(self) -> None:
        """Send the text and the token in the usual way where the templates don't place them."""
        if placeholders("url", self._path) - {"session"}:
            raise TargetError("The path in url can hold only {{session}}. Use query, headers or body.")
        if self.method == "GET" and self._body is not None:
            raise TargetError('A GET has no body. Use query = {q = "{{text}}"}, or method = "POST".')
        used = placeholders("body", self._body) | placeholders("url", self._path)
        used |= placeholders("query", self._query) | placeholders("headers", self._headers)
        if "text" not in used:
            if self._body is not None or self.method == "GET":
                raise TargetError("The request never sends the utterance. Put {{text}} in body or query.")
            self._body = {"text": "{{text}}"}
        if self._secrets["token"] and "token" not in used and "authorization" not in self._headers:
            self._headers["authorization"] = "Bearer {{token}}"
            used.add("token")
        for name, secret in self._secrets.items():
            if name in used and not secret:
                raise TargetError(f"The request has {{{{{name}}}}}. Name its variable in {name}_env.")
            if secret and name not in used:
                raise TargetError(f"The {name} is never sent. Put {{{{{name}}}}} in headers, query or body.")
        self._has_sessions = "session" in used

    def asker(self, connection: Connection, suite: Suite) -> Ask:
        async def ask(text: str, context: Context) -> Prediction:
            values = {"text": text, "parent_intent": context["parent_intent"], **self._secrets}
            if self._has_sessions:
                values["session"] = str(uuid4())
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

    def _url(self, values: Mapping[str, str | None]) -> URL:
        url = self.endpoint.url
        if self._path:
            url = url.with_path(filled(self._path, values), keep_query=True)
        return url.extend_query(
            {
                name: str(value).lower() if isinstance(value, bool) else value
                for name, value in filled(self._query, values).items()
                if value is not None
            }
        )

    def _headers_of_a_case(self, values: Mapping[str, str | None]) -> dict[str, str]:
        headers = {name: value for name, value in filled(self._headers, values).items() if value is not None}
        if any(map(_CONTROL.search, headers.values())):
            message = "This text has a line break or a control character, so it can't go in a header."
            raise CallError(Failure(f"{message} Send it in body or query.", "header"))
        return headers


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
