"""Kore.ai's Find Intent API. Its error bodies are not documented, so no test should pin their shape."""

import time

import jwt
from aiohttp import web

from .server import Mock, Window


def _error(status, message, headers=None):
    return web.json_response({"errors": [{"msg": message, "code": status}]}, status=status, headers=headers)


class KoreMock(Mock):
    """The bot may return a whole `response` object in place of a Reading."""

    BOT_ID, BOT_NAME, CLIENT_ID = "st-1234", "Travel", "cs-5678"
    SECRET = "kore+secret/0123456789abcdefghijklmnopqrstu="
    KEY = jwt.Key.load(SECRET, "HS256")

    def __init__(self, *bot, unpublished=(), a_minute=60, **options):
        super().__init__(*bot, **options)
        self._unpublished, self._used = unpublished, set()
        self._windows = {"per-minute": Window(a_minute, 60), "hourly": Window(1_800, 3_600)}

    def answer(self, call):
        if (call.method, call.url.path) != ("POST", f"/api/v1.1/rest/bot/{self.BOT_ID}/findIntent"):
            return _error(404, "Bot not found")
        try:
            claims = jwt.decode(call.headers.get("auth", ""), self.KEY, ["HS256"], {"require": ["sub"]})
        except jwt.InvalidTokenError:
            claims = {}
        if claims.get("appId") != self.CLIENT_ID:
            return _error(401, "Invalid SDK credentials")
        if "jti" in claims:
            if claims["jti"] in self._used or claims.get("exp", 0) > time.time() + 3_600:
                return _error(401, "A token with a jti is good for one call, and for an hour at most")
            self._used.add(claims["jti"])
        for name, window in self._windows.items():
            if window.wait():
                return _error(429, f"You've exceeded the {name} rate limit.")
        body, query = call.json, call.url.query
        if query.get("fetchConfiguredTasks") not in ("true", "false") or body["streamName"] != self.BOT_NAME:
            return _error(400, "Validation errors")
        if not 0 < len(body["input"]) <= 3_000:
            return _error(400, "The input must have 1 to 3000 characters")
        if query.get("sync") != "true":
            return web.json_response({"status": "accepted"})
        reading = self.bot(body["input"])
        if not isinstance(reading, dict):
            reading = self._response(body["input"], reading, query["fetchConfiguredTasks"] == "true")
        return web.json_response({"request": body, "response": reading})

    def _response(self, text, reading, with_configured_tasks):
        intent, confidence, spans = reading
        state = "configured" if intent in self._unpublished else "published"
        if intent is None or (state == "configured" and not with_configured_tasks):
            return {"result": "failintent", "traits": {}}
        score = 8_000 * confidence
        resolver = {
            "winningIntent": [{"intent": intent, "state": state, "score": score}],
            "ranking": [{"intent": intent, "state": state, "totalScore": score, "scoring": {"score": score}}],
            "entities": [{"field": name, "value": [text[start:end]]} for name, start, end in spans],
        }
        return {"result": "successintent", "task": intent, "traits": {}, "finalResolver": resolver}
