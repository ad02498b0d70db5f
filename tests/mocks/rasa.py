"""Rasa 3.6's parser, REST webhook and tracker. `python -m tests.real.rasa` checks against the real ones."""

import jwt
from aiohttp import web

from .server import Mock, Reading, repeater


def _error(status, reason, message):
    body = {"version": "3.6.21", "status": "failure", "message": message, "reason": reason, "details": {}}
    return web.json_response(body | {"help": None, "code": status}, status=status)


def _events(said):
    """Each message is answered by an action that is named after it."""
    yield {"event": "action", "name": "action_session_start"}
    for text in said:
        yield {"event": "user", "text": text}
        yield from ({"event": "action", "name": name} for name in (f"utter_{text}", "action_listen"))


class RasaMock(Mock):
    """The agent gets what a sender has said so far, and returns a text or a list of messages."""

    def __init__(
        self, *bot, agent=repeater, token=None, jwt_secret=None, has_model=True, threshold=0.3, **options
    ):
        super().__init__(*bot, **options)
        self._token, self._jwt_key = token, jwt_secret and jwt.Key.load(jwt_secret, "HS256")
        self._has_model, self._threshold = has_model, threshold
        self._agent, self.said = agent, {}

    def answer(self, call):
        route = call.method, call.url.path
        if route == ("POST", "/webhooks/rest/webhook"):
            return web.json_response(self._replies(call.json["sender"], call.json["message"].strip()))
        sender = next(
            (each for each in self.said if route == ("GET", f"/conversations/{each}/tracker")), None
        )
        if route != ("POST", "/model/parse") and not sender:
            return web.Response(status=404, text=f"<h1>404 Not Found</h1>Requested URL {call.url.path}")
        if not self._is_let_in(call):
            return _error(401, "NotAuthenticated", "User is not authenticated.")
        if not self._has_model:
            return _error(409, "Conflict", "No agent loaded.")
        if sender:
            return web.json_response({"events": list(_events(self.said[sender]))})
        if not call.body:
            return _error(400, "BadRequest", "No text message defined in request_body.")
        try:
            return web.json_response(self._parse(call.json["text"].strip()))
        except (KeyError, RuntimeError) as error:
            return _error(500, "ParsingError", f"An unexpected error occurred. Error: {error}")

    def _replies(self, sender, text):
        self.said.setdefault(sender, []).append(text)
        reply = self._agent(self.said[sender])
        messages = [{"text": part} for part in reply.split("\n\n")] if isinstance(reply, str) else reply
        return [{"recipient_id": sender, **message} for message in messages]

    def _is_let_in(self, call):
        if self._token and self._token == call.url.query.get("token"):
            return True
        if self._jwt_key:
            try:
                token = call.headers.get("Authorization", "").removeprefix("Bearer ")
                return jwt.decode(token, self._jwt_key, ["HS256"])["user"]["role"] == "admin"
            except jwt.InvalidTokenError:
                return False
        return self._token is None

    def _parse(self, text):
        intent, confidence, spans = Reading(text[1:], 1.0) if text.startswith("/") else self.bot(text)
        if intent is None:
            return {"text": text, "intent": {"name": None, "confidence": 0.0}, "entities": []}
        base = intent.partition("/")[0]
        ranking = [{"name": base, "confidence": confidence}, {"name": "other", "confidence": 0.05}]
        if confidence < self._threshold:
            ranking.insert(0, {"name": "nlu_fallback", "confidence": self._threshold})
        entities = [
            {"entity": name, "start": start, "end": end, "value": text[start:end], **source}
            for source in ({"extractor": "DIETClassifier", "confidence_entity": 0.8}, {"extractor": "Regex"})
            for name, start, end in spans
        ]
        parse = {"text": text, "intent": ranking[0], "intent_ranking": ranking, "entities": entities}
        if base != intent:
            selector = {"response": {"intent_response_key": intent, "confidence": 0.7}}
            parse["response_selector"] = {"all_retrieval_intents": [base], base: selector}
        return parse
