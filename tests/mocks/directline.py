"""Direct Line 3.0, with Copilot Studio's token endpoint and regional settings."""

import secrets
import time
from dataclasses import dataclass, field

from aiohttp import web

from .server import Mock, repeater


def error(status, code):
    return web.json_response({"error": {"code": code, "message": code}}, status=status)


@dataclass
class Conversation:
    id: str = field(default_factory=lambda: secrets.token_hex(6))
    log: list = field(default_factory=list)
    due: list = field(default_factory=list)
    said: list = field(default_factory=list)
    is_started: bool = False

    def add(self, activity):
        self.log.append({"id": f"{self.id}|{len(self.log):04}", **activity})
        return self.log[-1]["id"]


class DirectLineMock(Mock):
    """The bot gets what the user has said so far. It returns a text, or a list: texts, activities, pauses.

    A `greeting` of None sends none. `region` is another mock, at which this one's tokens are good.
    """

    SECRET = "dl-secret-0123456789abcdefghij"
    TOKEN_PATH = "/powervirtualagents/botsbyschema/cr_bot/directline/token"

    def __init__(self, bot=repeater, *, greeting=("Welcome!",), expires_in=1_800, region=None, **options):
        super().__init__(bot, **options)
        self._greeting, self._expires_in, self._region = greeting, expires_in, region or self
        self.tokens, self.conversations = {}, []

    @property
    def turns(self):
        return [call.json["text"] for call in self.calls if b'"message"' in call.body]

    def answer(self, call):
        path, bearer = call.url.path, call.headers.get("Authorization", "").removeprefix("Bearer ")
        if call.method == "GET" and "api-version" in call.url.query:
            if path == "/powervirtualagents/regionalchannelsettings":
                return web.json_response({"channelUrlsById": {"directline": f"{self._region.url}/"}})
            return self._region.grant(Conversation()) if path == self.TOKEN_PATH else error(404, "NotFound")
        route = call.method, path.removeprefix("/v3/directline/")
        if route == ("POST", "tokens/generate"):
            is_let_in = bearer == self.SECRET and call.json["user"]["id"].startswith("dl_")
            return self.grant(Conversation()) if is_let_in else error(403, "BadArgument")
        if not bearer:
            return error(401, "BadArgument")
        if bearer not in self.tokens:
            return error(403, "BadArgument")
        conversation, expiry = self.tokens[bearer]
        if time.monotonic() > expiry:
            return error(403, "TokenExpired")
        if route == ("POST", "tokens/refresh"):
            return self.grant(conversation)
        if route == ("POST", "conversations"):
            conversation.is_started = True
            self.conversations.append(conversation)
            del self.tokens[bearer]
            return self.grant(conversation, 201)
        if route[1] != f"conversations/{conversation.id}/activities" or not conversation.is_started:
            return error(404, "NotFound")
        return self._take(conversation, call.json) if call.method == "POST" else _page(conversation, call)

    def grant(self, conversation, status=200):
        token = secrets.token_urlsafe(24)
        self.tokens[token] = conversation, time.monotonic() + self._expires_in
        body = {"token": token, "expires_in": self._expires_in, "conversationId": conversation.id}
        return web.json_response(body, status=status)

    def _take(self, conversation, activity):
        # Copilot Studio gives the user an id of its own choosing, and no role need come back.
        turn = conversation.add(activity | {"from": {"id": "rewritten"}})
        if activity["type"] == "message":
            conversation.said.append(activity["text"])
            replies = self.bot(conversation.said)
        else:
            replies = self._greeting if activity["name"] == "startConversation" else None
        when = time.monotonic()
        for reply in [replies] if isinstance(replies, str) else replies or ():
            if isinstance(reply, float):
                when += reply
            else:
                usual = {"type": "message", "from": {"id": "bot"}, "replyToId": turn}
                conversation.due.append(
                    (when, usual | ({"text": reply} if isinstance(reply, str) else reply))
                )
        return web.json_response({"id": turn})


def _page(conversation, call):
    """Two activities at a time, and a null watermark when there are none."""
    conversation.due.sort(key=lambda pair: pair[0])
    while conversation.due and conversation.due[0][0] <= time.monotonic():
        conversation.add(conversation.due.pop(0)[1])
    start = int(call.url.query.get("watermark", "w0").removeprefix("w"))
    page = conversation.log[start : start + 2]
    return web.json_response({"activities": page, "watermark": f"w{start + len(page)}" if page else None})
