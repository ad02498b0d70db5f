"""OpenAI's `chat/completions`, at its own address and at Azure's."""

import json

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


class OpenAIMock(Mock):
    """The bot gets the last message's utterance, or else its text. It returns a Reading, the reply's text,
    or a whole `choice` object."""

    KEY, MODEL = "sk-test-0123456789abcdefghijklmnop", "small"

    def __init__(self, *bot, reasoning=False, **options):
        super().__init__(*bot, **options)
        self._reasoning = reasoning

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
        return web.json_response({"choices": [self._choice(body["messages"][-1]["content"])]})

    def _choice(self, content):
        text = json.loads(content)["utterance"] if content.startswith('{"utterance"') else content
        said = self.bot(text)
        if isinstance(said, Reading):
            entities = [{"name": name, "text": text[start:end]} for name, start, end in said.entities]
            said = json.dumps({"intent": said.intent, "entities": entities})
        if isinstance(said, str):
            return {
                "finish_reason": "stop",
                "message": {"role": "assistant", "content": said, "refusal": None},
            }
        return said
