"""Azure's `:analyze-conversations`."""

import math

from aiohttp import web

from .server import Mock, Window


def _error(status, code, message, headers=None):
    return web.json_response({"error": {"code": code, "message": message}}, status=status, headers=headers)


class CLUMock(Mock):
    """The bot may return a whole `prediction` object in place of a Reading."""

    KEY, PROJECT, DEPLOYMENT = "0123456789abcdef0123456789abcdef", "trips", "test"

    def __init__(self, *bot, quota=math.inf, threshold=0.3, **options):
        super().__init__(*bot, **options)
        self._quota, self._threshold, self._window = quota, threshold, Window(1_000, 60)

    def answer(self, call):
        route = call.method, call.url.raw_path, "api-version" in call.url.query
        if route != ("POST", "/language/:analyze-conversations", True):
            return _error(404, "404", "Resource not found")
        keys = call.headers.get("Ocp-Apim-Subscription-Key"), call.headers.get("Authorization")
        if keys not in ((self.KEY, None), (None, f"Bearer {self.KEY}")):
            return _error(401, "Unauthorized", "Access denied due to invalid subscription key.")
        if len(self.calls) > self._quota:
            return _error(403, "403", "Out of call volume quota.", {"Retry-After": "864000"})
        if wait := self._window.wait():
            return _error(429, "TooManyRequests", "Slow down.", {"Retry-After": str(math.ceil(wait))})
        body = call.json
        item, parameters = body["analysisInput"]["conversationItem"], body["parameters"]
        if (parameters["projectName"], parameters["deploymentName"]) != (self.PROJECT, self.DEPLOYMENT):
            return _error(404, "ProjectNotFound", "The deployment can't be found.")
        if body["kind"] != "Conversation" or not (item["id"] and item["participantId"]):
            return _error(400, "InvalidArgument", "Invalid request.")
        if not 0 < len(item["text"]) <= 1_000:
            return _error(400, "InvalidArgument", "The text must have 1 to 1000 characters.")
        prediction = self.bot(item["text"])
        if not isinstance(prediction, dict):
            in_code_points = parameters.get("stringIndexType") == "UnicodeCodePoint"
            prediction = self._prediction(item["text"], prediction, in_code_points)
        result = {"query": item["text"], "prediction": prediction}
        return web.json_response({"kind": "ConversationResult", "result": result})

    def _prediction(self, text, reading, in_code_points):
        intent, confidence, spans = reading

        def length(part):
            # The default unit counts a letter and its accents as one.
            return len(part) - (0 if in_code_points else part.count("\N{COMBINING ACUTE ACCENT}"))

        scores = {"None": 0.0} | {intent or "None": confidence}
        return {
            "projectKind": "Conversation",
            "topIntent": intent if intent and confidence >= self._threshold else "None",
            "intents": [{"category": name, "confidenceScore": score} for name, score in scores.items()],
            "entities": [
                {"category": name, "text": text[start:end], "confidenceScore": 1}
                | {"offset": length(text[:start]), "length": length(text[start:end])}
                for name, start, end in spans
            ],
        }
