"""OpenAI's `chat/completions`, at its own address and at Azure's."""

import hashlib
import itertools
import json
import re

from aiohttp import web

from .server import Mock, Reading, repeater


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


def inventive_writer():
    """Return a writer that never repeats itself. It gets the data that it is shown, and gives one case."""
    numbers = itertools.count()

    def write(shown):
        word = hashlib.sha256(str(next(numbers)).encode()).hexdigest()[:10]
        return {
            "text": f"🚆 {word} to Oslo",
            "answer": shown.get("passage", "It says how.")[:60],
            "entities": [{"name": name, "text": "Oslo"} for name in list(shown.get("entities", ()))[:1]],
        }

    return write


def ending(reason, content=None, refusal=None):
    """Return a choice that is cut off, filtered or refused."""
    return {"finish_reason": reason, "message": {"role": "assistant", "content": content, "refusal": refusal}}


def chat_repeater(messages):
    return repeater([message["content"] for message in messages if message["role"] == "user"])


def calling(*names):
    """Return the choice in which a model calls these tools."""
    functions = [{"name": name, "arguments": '{"city": "Oslo"}'} for name in names]
    calls = [{"id": f"call-{each['name']}", "type": "function", "function": each} for each in functions]
    return {
        "finish_reason": "tool_calls",
        "message": {"role": "assistant", "content": None, "tool_calls": calls},
    }


class OpenAIMock(Mock):
    """The bot gets an utterance to label, the judge the data that it is shown, and the agent the messages.

    Each returns the reply's text or a whole `choice` object. The bot may return a Reading, the judge JSON.
    The writer is called for each new case that is asked for, and returns that case or a whole `choice`.
    """

    KEY, MODEL = "sk-test-0123456789abcdefghijklmnop", "small"

    def __init__(self, *bot, judge=word_judge, agent=chat_repeater, writer=None, reasoning=False, **options):
        super().__init__(*bot, **options)
        self._judge, self._agent, self._reasoning = judge, agent, reasoning
        self.writer = writer or inventive_writer()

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
        messages = body["messages"]
        called = [each["id"] for message in messages for each in message.get("tool_calls", ())]
        if called != [message["tool_call_id"] for message in messages if message["role"] == "tool"]:
            return error(400, "Each tool call must be followed by its result.", None, "messages")
        return web.json_response({"choices": [self._choice(messages, wanted)]})

    def _choice(self, messages, wanted):
        shown = json.loads(messages[-1]["content"]) if wanted else {}
        if "styles" in shown:
            cases = {key: self.writer(shown) for key in wanted["schema"]["required"]}
            choices = (case for case in cases.values() if "finish_reason" in case)
            return next(choices, ending("stop", json.dumps(cases)))
        text = shown.get("utterance")
        said = self.bot(text) if text else self._judge(shown) if wanted else self._agent(messages)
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
