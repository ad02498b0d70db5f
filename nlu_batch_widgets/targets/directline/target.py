"""The `DirectLine` target: its settings, and how a conversation gets its token."""

import asyncio
from functools import partial
from typing import Annotated, Unpack
from uuid import uuid4

import msgspec
from msgspec import Meta, Struct
from yarl import URL

from ...errors import TargetError
from ...suite import Suite
from ..base import Ask, CallError, Context, Pace
from ..web.connection import Connection
from ..web.endpoint import Endpoint
from ..web.failures import Diagnosis, Refusal
from ..web.service import Common, WebService
from ..web.settings import address, below, checked, flag, optional, secret_from
from ..web.turns import Say, in_conversations, persistently, variables_of
from .conversation import Conversation, Manners
from .line import GRANT, Line

_GLOBAL = "https://directline.botframework.com"
_ROOT = "/v3/directline"
_REGION = "/powervirtualagents/regionalchannelsettings"
_SECONDS = Annotated[float, Meta(gt=0, le=3_600)], "a number of seconds, above 0 and up to an hour"


class _Channels(Struct):
    directline: str


class _Region(Struct, rename="camel"):
    channel_urls_by_id: _Channels


_REGIONAL_SETTINGS = msgspec.json.Decoder(_Region)


class DirectLine(WebService):
    """A Copilot Studio agent, by its token endpoint, or a Bot Framework bot, by its Direct Line secret.

    Args:
        url: Direct Line's address. By default the one that Copilot Studio names, or the global one.
        token_endpoint: The address that gives out a token for each conversation.
        token_env: The environment variable with a bearer token, for a token endpoint that wants one.
        secret_env: Instead of `token_endpoint`, the variable that holds the Direct Line secret.
        quiet: The seconds of silence that end a reply. `timeout` is the longest that a reply may take.
        poll: The seconds between looks for a reply.
        start_event: The event that opens each conversation, or "" for none.
        safe_to_retry: Whether a turn that the agent may have acted on can be sent again.
    """

    usual_pace = Pace(concurrency=4, timeout=60.0, retries=3)
    gives_labels = False
    lacks_answers = None

    def __init__(
        self,
        url: str | None = None,
        *,
        token_endpoint: str | None = None,
        token: str | None = None,
        token_env: str | None = None,
        secret: str | None = None,
        secret_env: str | None = None,
        quiet: float = 3.0,
        poll: float = 1.0,
        start_event: str | None = "startConversation",
        safe_to_retry: bool = False,
        **common: Unpack[Common],
    ) -> None:
        super().__init__(common)
        secret, token = secret_from("secret", secret, secret_env), secret_from("token", token, token_env)
        if bool(secret) == bool(token_endpoint):
            raise TargetError(
                "DirectLine needs either token_endpoint, from Copilot Studio's channel settings, or "
                "secret_env, for a Direct Line secret."
            )
        if secret and token:
            raise TargetError("token_env is sent to token_endpoint. With a secret, leave it out.")
        self.safe_to_retry = flag("safe_to_retry", safe_to_retry)
        self._manners = Manners(
            checked("quiet", quiet, *_SECONDS),
            checked("poll", poll, *_SECONDS),
            optional("start_event", start_event),
            self.safe_to_retry,
        )
        self._key, self._has_secret = secret or token, bool(secret)
        self._service = self._service_at(address(url or _GLOBAL, _GLOBAL)) if url or secret else None
        if self._service and secret:
            self.endpoint = self._service
        else:
            there = address(token_endpoint, "https://…/directline/token?api-version=…", "token_endpoint")
            self.endpoint = Endpoint("The token endpoint", there, secrets=[token], diagnose=_diagnose_issuer)

    def _service_at(self, base: URL) -> Endpoint:
        return Endpoint("Direct Line", below(base, _ROOT), secrets=[self._key], diagnose=_diagnose)

    def asker(self, connection: Connection, suite: Suite) -> Ask:
        service, finding = self._service, asyncio.Lock()

        async def opened(context: Context) -> Conversation:
            nonlocal service
            # A user of its own, since a bot may remember a user from one conversation to the next.
            user = f"dl_{uuid4().hex}"
            headers = {"Authorization": f"Bearer {self._key}"} if self._key else None
            ask_for_token = partial(connection.call, shape=GRANT, headers=headers, holds_secret=True)
            if self._has_secret:
                url = below(self.endpoint.url, "/tokens/generate")
                grant = await ask_for_token({"user": {"id": user}}, url=url)
            else:
                grant = await ask_for_token(None, method="GET")
            async with finding:
                service = service or await self._regional_service(connection)
            line = Line(connection.to(service), grant)
            conversation = Conversation(line, user, variables_of(context), self._manners)
            await conversation.open()
            return conversation

        async def begin(context: Context) -> Say:
            try:
                return (await persistently(partial(opened, context), connection.pace.retries)).say
            except CallError as error:
                # The retries are spent. No turn has been sent, so the runner may still wait out a rate limit.
                raise CallError(error.failure._replace(retry=error.failure.throttled)) from None

        return in_conversations(begin, safe_to_retry=self.safe_to_retry)

    async def _regional_service(self, connection: Connection) -> Endpoint:
        issuer = self.endpoint.url
        url = issuer.with_path(_REGION, keep_query=True)
        settings = await connection.call(None, _REGIONAL_SETTINGS, url=url, method="GET")
        try:
            base = address(settings.channel_urls_by_id.directline, _GLOBAL)
        except TargetError:
            base = URL()
        if base.scheme not in ("https", issuer.scheme):
            raise connection.misshapen("it names no secure Direct Line address", "Set url to that address.")
        return self._service_at(base)


def _diagnose_issuer(refusal: Refusal) -> Diagnosis | None:
    if refusal.status in (401, 403, 404):
        fix = (
            "Check token_endpoint, and that the agent is published and open to this caller. If that address "
            "is not Copilot Studio's, also set url to Direct Line's."
        )
        return Diagnosis(fix, systemic=True)
    return None


def _diagnose(refusal: Refusal) -> Diagnosis | None:
    if "TokenExpired" in refusal.codes:
        return Diagnosis("The conversation stood idle for longer than its token lasts. Retry the errors.")
    if refusal.status in (401, 403):
        fix = "Check the secret, and the bot's region in url, as in europe.directline.botframework.com."
        return Diagnosis(fix, systemic=True)
    if refusal.status == 502:
        return Diagnosis("The bot failed, or took over 15 seconds to accept this: see its logs.", retry=True)
    return None
