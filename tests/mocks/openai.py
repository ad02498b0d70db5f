"""OpenAI's `chat/completions`, at its own address and at Azure's."""

import json
import re

from aiohttp import web

from .server import Mock, Reading


def error(status, message, code=None, param=None):
    details = {"message": message, "type": "invalid_request_error", "param": param, "code": code}
    return web.json_response({"error": details}, status=status)


def _is_strict(schema):
    if schema.get("type") == "object":
        closed = schema.get("additionalProperties") is False
        if not closed or set(schema["required"]) != set(schema["properties"]):
            return False
    parts = [*schema.get("properties", {}).values(), *schema.get("anyOf", ()), schema.get("items")]
    return 0 < len(schema.get("enum", "-")) <= 1_000 and all(map(_is_strict, filter(None, parts)))


def word_judge(shown):
    """Compare meaning is the share of the expected words. Quality is all good, unless the answer is sorry."""
    if "expected_answer" in shown:
        wanted, said = (
            set(re.findall(r"\w+", shown[name].lower())) for name in ("expected_answer", "answer")
        )
        return {
            "reason": "It was judged by its words.",
            "score": round(100 * len(wanted & said) / len(wanted)),
        }
    is_good = "sorry" not in shown["answer"].lower()
    verdicts = {"relevant": True, "grounded": True, "complete": is_good, "attempted": is_good}
    return {"reason": "It was judged by its words.", **verdicts}


class OpenAIMock(Mock):
    """The bot gets the last message's utterance, or else its text. It returns a Reading, the reply's text,
    or a whole `choice` object. The judge gets the data that it is shown, and may also return its JSON."""

    KEY, MODEL = "sk-test-0123456789abcdefghijklmnop", "small"

    def __init__(self, *bot, judge=word_judge, reasoning=False, **options):
        super().__init__(*bot, **options)
        self._judge, self._reasoning = judge, reasoning

    def answer(self, call):
        body = call.json
        if call.url.path == f"/openai/deployments/{self.MODEL}/chat/completions":
            key, found = call.headers.get("api-key", ""), "api-version" in call.url.query
        else:
            key = call.headers.get("Authorization", "").removeprefix("Bearer ")
            found = call.url.path == "/v1/chat/completions" and body["model"] == self.MODEL
        if key != self.KEY:
            return error(401, f"Incorrect API key provided: {key}.", "invalid_api_key")
        if not found:
            return error(404, "The model does not exist.", "model_not_found")
        for name in ("temperature", "max_tokens"):
            if self._reasoning and name in body:
                return error(400, f"Unsupported parameter: '{name}'.", "unsupported_parameter", name)
        wanted = body.get("response_format", {}).get("json_schema")
        if wanted and not (wanted["name"] and wanted["strict"] and _is_strict(wanted["schema"])):
            return error(400, "Invalid schema for response_format.", None, "response_format")
        return web.json_response({"choices": [self._choice(body["messages"][-1]["content"], wanted)]})

    def _choice(self, content, wanted):
        text = json.loads(content).get("utterance") if wanted else content
        said = self._judge(json.loads(content)) if text is None else self.bot(text)
        if isinstance(said, dict) and "finish_reason" not in said:
            said = json.dumps(said)
        if isinstance(said, Reading):
            entities = [{"name": name, "text": text[start:end]} for name, start, end in said.entities]
            said = json.dumps({"intent": said.intent, "entities": entities})
        if isinstance(said, str):
            return {
                "finish_reason": "stop",
                "message": {"role": "assistant", "content": said, "refusal": None},
            }
        return said
