"""Limits connections, so that those of strangers, or stalled ones, can't keep clients out."""

import asyncio
import logging
from collections.abc import Awaitable, Callable

from aiohttp import web

MOST_CONNECTIONS = 100
# A burst is accepted before any of it is counted, and macOS allows a process only 256 open files.
ACCEPTED_AT_ONCE = 32
SECONDS_TO_SHOW_THE_KEY = 10
SECONDS_BETWEEN_REQUESTS = 30


class LimitedServer(web.Server):
    """A connection is a stranger's until a request on it `has_key`."""

    def __init__(
        self,
        answer: Callable[[web.BaseRequest], Awaitable[web.Response]],
        has_key: Callable[[web.BaseRequest], bool],
    ) -> None:
        super().__init__(
            self._handle,
            keepalive_timeout=SECONDS_BETWEEN_REQUESTS,
            # Bodies are unpacked only after the key has been checked, and only up to the limit.
            auto_decompress=False,
            access_log=None,
            # aiohttp would log a malformed request's headers, and the key is one of them.
            logger=logging.Logger(__name__, logging.CRITICAL),
        )
        self._answer, self._has_key = answer, has_key
        self._open: dict[web.RequestHandler, asyncio.Transport] = {}
        self._strangers: dict[web.RequestHandler, asyncio.TimerHandle] = {}

    def connection_made(self, handler: web.RequestHandler, transport: asyncio.Transport) -> None:
        super().connection_made(handler, transport)
        self._open[handler] = transport
        self._strangers[handler] = asyncio.get_running_loop().call_later(
            SECONDS_TO_SHOW_THE_KEY, transport.abort
        )
        if len(self._open) > MOST_CONNECTIONS:
            # The oldest stranger makes room. If all the others are clients, that is the newcomer.
            self._forget(oldest := next(iter(self._strangers)))
            self._open.pop(oldest).abort()

    def connection_lost(self, handler: web.RequestHandler, exc: BaseException | None = None) -> None:
        super().connection_lost(handler, exc)
        self._forget(handler)
        self._open.pop(handler, None)

    async def _handle(self, request: web.BaseRequest) -> web.Response:
        if self._has_key(request):
            self._forget(request.protocol)
        return await self._answer(request)

    def _forget(self, stranger: web.RequestHandler) -> None:
        if deadline := self._strangers.pop(stranger, None):
            deadline.cancel()
