"""A language model as an agent. Its tool calls are reported, and nothing is ever executed."""

from collections.abc import Mapping, Sequence
from functools import partial
from typing import Any

import msgspec
from msgspec import Struct

from ..errors import TargetError
from ..phrasing import listed, quoted
from ..prediction import Prediction
from .base import Ask, Context
from .chat import ChatModel
from .web.connection import Connection
from .web.settings import checked
from .web.template import as_text, filled, placeholders, profile_values
from .web.turns import after_arrival, chat_messages, persistently

_MOST_ROUNDS = 8


class _Function(Struct):
    name: str
    arguments: Any = None


class _ToolCall(Struct):
    function: _Function
    id: str | None = None


class ChatAgent:
    def __init__(
        self,
        model: ChatModel,
        prompt: str | None,
        tools: Sequence[Mapping[str, Any]],
        results: Mapping[str, Any],
    ) -> None:
        self._model, self._prompt = model, prompt
        tables: list[dict[str, Any]] = checked("tools", tools, list[dict[str, Any]], "a list of tables")
        functions = [tool.get("function", tool) for tool in tables]
        named: list[_Function] = checked("tools", functions, list[_Function], "tables that each have a name")
        self._fields = (
            {"tools": [{"type": "function", "function": each} for each in functions]} if tables else {}
        )
        given: dict[str, Any] = checked("tool_results", results, dict[str, Any], "a table, by tool")
        names = [function.name for function in named]
        for name in given.keys() - names:
            raise TargetError(
                f"tool_results has {quoted(name)}, but the tools are: {listed(names) or 'none'}."
            )
        try:
            self._results = {name: as_text(result) for name, result in given.items()}
        except TypeError:
            raise TargetError(
                "Each of tool_results must be text or JSON. No tool is ever executed."
            ) from None

    def asker(self, connection: Connection, *, safe_to_retry: bool) -> Ask:
        used = placeholders("system_prompt", self._prompt, ())
        connection = connection.for_turns(safe_to_retry=safe_to_retry)

        async def ask(text: str, context: Context) -> Prediction:
            prompt = as_text(filled(self._prompt, profile_values(used, context)))
            messages = [{"role": "system", "content": prompt}] * bool(prompt) + chat_messages(text, context)
            reply = partial(self._model.reply, connection, messages, **self._fields)
            message, calls, said = await reply(), list[_Function](), list[str]()
            for _ in range(_MOST_ROUNDS):
                new = _tool_calls(connection, message.tool_calls)
                calls += [call.function for call in new]
                said.append(message.words)
                if not new or any(call.function.name not in self._results for call in new):
                    return self._prediction(said, calls, unanswered=len(new))
                messages.append(
                    {"role": "assistant", "content": message.words or None, "tool_calls": message.tool_calls}
                )
                messages += [
                    {"role": "tool", "tool_call_id": call.id, "content": self._results[call.function.name]}
                    for call in new
                ]
                with after_arrival(safe_to_retry=safe_to_retry):
                    message = await persistently(reply, connection.pace.retries)
            raise self._model.unusable("tool loop", f"was still calling tools after {_MOST_ROUNDS} rounds")

        return ask

    def _prediction(self, said: list[str], calls: list[_Function], unanswered: int) -> Prediction:
        shown = ", ".join(f"{call.name}({as_text(call.arguments)})" for call in calls)
        stopped = " It stopped there, for want of a result in tool_results." if unanswered else ""
        answered = dict.fromkeys(call.name for call in calls[: len(calls) - unanswered])
        return Prediction(
            response="\n\n".join(filter(None, said)) or None,
            capabilities=list(dict.fromkeys(call.name for call in calls)) if calls or self._fields else None,
            sources=[self._results[name] for name in answered],
            reason=f"It called {shown}.{stopped}" if calls else None,
        )


def _tool_calls(connection: Connection, sent: Any) -> list[_ToolCall]:
    try:
        return msgspec.convert(sent or [], list[_ToolCall])
    except msgspec.ValidationError as error:
        raise connection.misshapen(f"{error}, in its tool_calls") from None
