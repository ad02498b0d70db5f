"""The one place where HTTP is spoken. Whatever goes wrong leaves here as a `CallError` without secrets."""

from collections.abc import AsyncIterator, Mapping
from contextlib import asynccontextmanager
from http import HTTPStatus
from http.client import responses
from typing import Any, TypeVar

import aiohttp
import msgspec
from yarl import URL

from ...errors import advised
from ..base import CallError, Failure, Pace
from ..secrets import HIDDEN
from .endpoint import Endpoint
from .failures import Diagnosis, excerpt, refusal_of, usual_diagnosis

T = TypeVar("T")

LARGEST_REPLY = 8 * 2**20
_CONNECT_SECONDS = 5.0
_REDIRECTS = 3
_NEVER_SENT = (aiohttp.ClientConnectorError, aiohttp.ConnectionTimeoutError, aiohttp.ClientHttpProxyError)
_NOT_RESENT = (
    "It was not sent again, as the bot may have acted on it. If that is harmless, set safe_to_retry."
)


@asynccontextmanager
async def connected(endpoint: Endpoint, pace: Pace, method: str = "POST") -> AsyncIterator["Connection"]:
    connect_seconds = min(_CONNECT_SECONDS, 0.8 * (pace.timeout or 60))
    headers = {"accept": "application/json", "user-agent": "nlu-batch-widgets"}
    if method != "GET":
        headers["content-type"] = "application/json"
    async with aiohttp.ClientSession(
        # The runner decides how many calls are under way.
        connector=aiohttp.TCPConnector(limit=0),
        cookie_jar=aiohttp.DummyCookieJar(),
        headers=headers | {name.lower(): value for name, value in endpoint.headers.items()},
        middlewares=() if endpoint.safe_to_retry or method == "POST" else (_without_silent_resending,),
        timeout=aiohttp.ClientTimeout(total=pace.timeout, sock_connect=connect_seconds),
    ) as session:
        yield Connection(session, endpoint, pace, method, set())


async def _without_silent_resending(
    request: aiohttp.ClientRequest, send: aiohttp.ClientHandlerType
) -> aiohttp.ClientResponse:
    """aiohttp repeats a GET or a PUT whose connection drops, unless the error is of another class."""
    try:
        return await send(request)
    except _NEVER_SENT:
        raise
    except (aiohttp.ClientOSError, aiohttp.ServerDisconnectedError):
        raise aiohttp.ClientConnectionError from None


class Connection:
    def __init__(
        self, session: aiohttp.ClientSession, endpoint: Endpoint, pace: Pace, method: str, reached: set[URL]
    ) -> None:
        self._session, self.endpoint, self.pace, self._method = session, endpoint, pace, method
        self._server, self._reached = endpoint.url.origin(), reached

    def to(self, endpoint: Endpoint) -> "Connection":
        """Return a connection to another part of the same service. It has the same sockets and headers."""
        return Connection(self._session, endpoint, self.pace, self._method, self._reached)

    def for_turns(self, *, safe_to_retry: bool) -> "Connection":
        return self.to(self.endpoint.for_turns(safe_to_retry=safe_to_retry))

    async def call(
        self,
        body: Any,
        shape: msgspec.json.Decoder[T],
        *,
        url: URL | None = None,
        headers: Mapping[str, str] | None = None,
        method: str | None = None,
        holds_secret: bool = False,
    ) -> T:
        """Send `body` as JSON, and return the reply as `shape` reads it, with any echoed secret hidden.

        Args:
            holds_secret: The reply is a new token, so nothing in it is hidden, and no error quotes it.
        """
        data = None if body is None else msgspec.json.encode(body)
        url = url or self.endpoint.url
        for _ in range(_REDIRECTS + 1):
            try:
                response = await self._session.request(
                    method or self._method,
                    url,
                    data=data,
                    headers=headers,
                    proxy=self.endpoint.proxy,
                    allow_redirects=False,
                )
                self._reached.add(self._server)
                content = await self._read(response)
            except (aiohttp.ClientError, OSError, ValueError) as error:
                # The original error holds the address and the headers, so it is not passed on.
                raise self._unreachable(error) from None
            if response.status < 300:
                content = b"null" if response.status == HTTPStatus.NO_CONTENT else content
                return self._decoded(content, shape, holds_secret=holds_secret)
            if response.status >= 400:
                raise self._refused(response, content)
            url = self._redirected(response, url)
        fix = Diagnosis("Set url to the bot's final address.", systemic=True)
        raise self._error("redirect", "redirects in a circle", fix)

    def misshapen(self, fault: str, fix: str = "Check that url is this kind of service.") -> CallError:
        """Return the error for a reply that is JSON, but not what the service should send."""
        fault = excerpt(fault, self.endpoint.secrets)
        return self._error("shape", f"sent a reply of the wrong shape: {fault}", Diagnosis(fix))

    async def _read(self, response: aiohttp.ClientResponse) -> bytes:
        stream, chunks, size = response.content, [], 0
        try:
            while not stream.at_eof():
                chunks.append(await stream.readany())
                if (size := size + len(chunks[-1])) > LARGEST_REPLY:
                    fault = f"sent a reply of more than {LARGEST_REPLY // 2**20} MB"
                    raise self._error("size", fault, Diagnosis("Check url."))
        except BaseException:
            response.close()
            raise
        response.release()
        return b"".join(chunks)

    def _decoded(self, content: bytes, shape: msgspec.json.Decoder[T], *, holds_secret: bool) -> T:
        secrets = self.endpoint.secrets
        content = content.removeprefix(b"\xef\xbb\xbf")
        try:
            if not holds_secret and secrets.may_be_in(content):
                content = msgspec.json.encode(secrets.hide_in_json(msgspec.json.decode(content)))
            return shape.decode(content)
        except msgspec.ValidationError as error:
            said = HIDDEN if holds_secret else content.decode(errors="replace")
            raise self.misshapen(f"{error}, in {said}") from None
        except (msgspec.DecodeError, UnicodeDecodeError, RecursionError):
            said = HIDDEN if holds_secret else excerpt(content.decode(errors="replace"), secrets) or "nothing"
            fix = Diagnosis("If every reply is like this, check url.", retry=True)
            raise self._error("not JSON", f"sent a reply that is not JSON: {said}", fix) from None

    def _refused(self, response: aiohttp.ClientResponse, content: bytes) -> CallError:
        endpoint, status = self.endpoint, response.status
        refusal = refusal_of(status, response.headers, content, endpoint.secrets)
        diagnosis = (endpoint.diagnose and endpoint.diagnose(refusal)) or usual_diagnosis(refusal)
        if response.headers.get("X-Should-Retry") == "false":
            diagnosis = diagnosis._replace(retry=False)
        if diagnosis.retry and refusal.wait is not None:
            diagnosis = diagnosis._replace(wait=refusal.wait)
        fault = f"answered {status} {responses.get(status, '')}".strip()
        fault += f": {refusal.message}" if refusal.message else ""
        return self._error(f"HTTP {status}", fault, diagnosis, may_have_acted=not diagnosis.throttled)

    def _redirected(self, response: aiohttp.ClientResponse, url: URL) -> URL:
        """Return where to send the same request. Keys and texts never go to another host or port."""
        try:
            there = url.join(URL(response.headers["Location"]))
            shown = excerpt(self.endpoint.shown(there), self.endpoint.secrets)
        except (KeyError, ValueError):
            there, shown = URL(), "no address"
        same_server = (there.scheme, there.host, there.port) == (url.scheme, url.host, url.port)
        if same_server and response.status in (307, 308) and self.endpoint.follows_redirects:
            return there.with_user(url.user).with_password(url.password) if url.user else there
        fix = Diagnosis(f"It is a redirect to {shown}. If the bot is there, set url to that.", systemic=True)
        raise self._error("redirect", f"answered {response.status}, a redirect that was not followed", fix)

    def _unreachable(self, error: Exception) -> CallError:
        if isinstance(error, _NEVER_SENT):
            cause, fix = _why_not_connected(error, through_proxy=self.endpoint.proxy is not None)
            reached = self._server in self._reached
            diagnosis = Diagnosis(fix, retry=reached, systemic=not reached)
            return self._error("connect", f"can't be reached: {cause}", diagnosis, may_have_acted=False)
        if isinstance(error, TimeoutError):
            diagnosis = Diagnosis("If it needs longer, raise timeout or lower concurrency.", retry=True)
            return self._error(
                "timeout", f"gave no answer within {self._session.timeout.total:g} s", diagnosis
            )
        if isinstance(error, aiohttp.ClientResponseError):
            fix = "Check the port in url, and whether it should start with https://."
            return self._error("not HTTP", "sent something that is not HTTP", Diagnosis(fix, retry=True))
        if isinstance(error, ValueError):
            fault = f"can't be sent this request ({type(error).__name__})"
            return self._error("request", fault, Diagnosis("Check url and headers for odd characters."))
        diagnosis = Diagnosis("Check the network, and the service's logs.", retry=True)
        return self._error("dropped", "dropped the connection before its reply was complete", diagnosis)

    def _error(
        self, kind: str, fault: str, diagnosis: Diagnosis, *, may_have_acted: bool = True
    ) -> CallError:
        endpoint = self.endpoint
        fix, retry, throttled, wait, systemic = diagnosis
        if retry and may_have_acted and not endpoint.safe_to_retry:
            fix, retry = f"{fix} {_NOT_RESENT}", False
        # Error pages and certificate errors name the host. One with no dot may well be an ordinary word.
        if "." in (host := endpoint.url.host or ""):
            fault = fault.replace(host, "its host")
        fix += f" The address was {endpoint.place}"
        message = advised(f"{endpoint.label} {fault.rstrip('.')}.", fix)
        return CallError(Failure(message, kind, retry, throttled, wait, systemic))


def _why_not_connected(error: Exception, *, through_proxy: bool) -> tuple[str, str]:
    if isinstance(error, aiohttp.ClientConnectorCertificateError):
        reason = getattr(error.certificate_error, "verify_message", "")
        fix = "If your organisation signed it, set SSL_CERT_FILE to a file with its root certificate."
        return f"its certificate is not trusted ({reason})", fix
    if isinstance(error, aiohttp.ClientSSLError):
        return "no secure connection could be made", "Check the port, and whether url should be http://."
    fix = "Check url, and that the service is running."
    if through_proxy:
        fix = "Check url and the proxy: HTTPS_PROXY, HTTP_PROXY and NO_PROXY."
    if isinstance(error, aiohttp.ClientHttpProxyError):
        return f"the proxy answered {error.status}", fix
    if isinstance(error, aiohttp.ClientConnectorDNSError):
        return "the host's name is unknown", fix
    if isinstance(error, aiohttp.ClientConnectorError):
        # Windows has error numbers of its own, which `os.strerror` gets wrong.
        is_refused = isinstance(error.os_error, ConnectionRefusedError)
        return "connection refused" if is_refused else "the connection failed", fix
    return "connecting timed out", fix
