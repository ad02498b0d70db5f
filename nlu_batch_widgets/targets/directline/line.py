"""The calls of one Direct Line conversation, with the token that belongs to it."""

from time import monotonic
from typing import Annotated, Any

import msgspec
from msgspec import Meta, Struct, field

from ..web.connection import Connection
from ..web.settings import below
from .activities import Activity

LONGEST_TOKEN = 16_384


class Grant(Struct):
    token: Annotated[str, Meta(max_length=LONGEST_TOKEN)] | None = None
    expires_in: float | None = None
    conversation: str | None = field(name="conversationId", default=None)


class _Receipt(Struct):
    id: str | None = None


class _Page(Struct):
    activities: list[Activity]
    watermark: str | int | None = None


GRANT = msgspec.json.Decoder(Grant)
_RECEIPT: msgspec.json.Decoder[_Receipt | None] = msgspec.json.Decoder(_Receipt | None)
_PAGE = msgspec.json.Decoder(_Page)
_USUAL_LIFE = 1_800


class Line:
    def __init__(self, connection: Connection, grant: Grant) -> None:
        self.connection, self._token = connection, ""
        self._watermark: dict[str, str] = {}
        self._keep(grant)

    async def start(self) -> None:
        grant = await self._granted("/conversations")
        if not grant.conversation:
            raise self.connection.misshapen("it has no conversationId")
        self._url = below(self.connection.endpoint.url, f"/conversations/{grant.conversation}/activities")

    async def send(self, activity: dict[str, Any], *, safe_to_retry: bool) -> str | None:
        """Return the id that the activity was given. A 204 gives none."""
        headers = await self._fresh_headers()
        connection = self.connection.for_turns(safe_to_retry=safe_to_retry)
        receipt = await connection.call(activity, _RECEIPT, url=self._url, headers=headers)
        return receipt.id if receipt else None

    async def read(self) -> list[Activity]:
        """Return the next page of activities, ours among them."""
        url, headers = self._url.update_query(self._watermark), await self._fresh_headers()
        page = await self.connection.call(None, _PAGE, url=url, headers=headers, method="GET")
        if page.watermark not in (None, ""):
            self._watermark = {"watermark": str(page.watermark)}
        return page.activities

    async def _fresh_headers(self) -> dict[str, str]:
        if monotonic() > self._refresh_at:
            await self._granted("/tokens/refresh")
        return self._headers

    async def _granted(self, route: str) -> Grant:
        url = below(self.connection.endpoint.url, route)
        grant = await self.connection.call(None, GRANT, url=url, headers=self._headers, holds_secret=True)
        self._keep(grant)
        return grant

    def _keep(self, grant: Grant) -> None:
        if not (token := grant.token or self._token):
            raise self.connection.misshapen("it has no token", "Check token_endpoint and url.")
        if token != self._token:
            self.connection = self.connection.to(self.connection.endpoint.hiding(token))
        self._token, self._headers = token, {"Authorization": f"Bearer {token}"}
        # Only a token that is still good can be refreshed.
        self._refresh_at = monotonic() + (grant.expires_in or _USUAL_LIFE) / 2
