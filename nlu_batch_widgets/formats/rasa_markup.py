"""Rasa's inline labels: `[tea](drink)`, `[tea](drink:value)` and `[tea]{"entity": "drink", …}`."""

import json
import re

from ..phrasing import quoted
from .examples import Examples, Label
from .records import as_text

_LABEL = re.compile(r"\[([^\[\]]++)\](?:\(([^:()]++)(?::([^)]{1,1000}+))?\)|(?=\{|\[\s*\{))")
_BROKEN_LABEL = re.compile(r"\[[^\[\]]++\](\s+[({]|\([^)]{0,1000}+$)")
_DECODER = json.JSONDecoder()
_EXAMPLE = '[tea]{"entity": "drink"}'


def add_example(examples: Examples, line: int, marked: str, intent: str | None) -> None:
    if "[" not in marked:
        examples.add(line, marked, intent)
        return
    try:
        text, labels = unmarked(marked)
    except ValueError as error:
        examples.refuse(line, marked, str(error))
        return
    examples.add(line, text, intent, labels)
    if "[" in text and (broken := _BROKEN_LABEL.search(text)):
        examples.doubt(
            f"{quoted(broken[0])} is not a label to Rasa, so it is kept as text. A label is written "
            "[words](entity), with no space between the brackets."
        )


def unmarked(marked: str) -> tuple[str, list[Label]]:
    parts, labels, position, length = [], [], 0, 0
    while found := _LABEL.search(marked, position):
        words, name, value = found.groups()
        start = length + found.start() - position
        length = start + len(words)
        parts += [marked[position : found.start()], words]
        position = found.end()
        if name:
            labels.append(Label(name, start, length, value))
            continue
        try:
            stated, position = _DECODER.raw_decode(marked, position)
        except ValueError:
            raise ValueError(f"the label of {quoted(words)} is not valid JSON. Write {_EXAMPLE}.") from None
        for one in stated if isinstance(stated, list) else [stated]:
            if not (isinstance(one, dict) and isinstance(one.get("entity"), str)):
                raise ValueError(f"the label of {quoted(words)} names no entity. Write {_EXAMPLE}.")
            role, group = as_text(one.get("role")), as_text(one.get("group"))
            labels.append(Label(one["entity"], start, length, one.get("value"), role, group))
    return "".join(parts) + marked[position:], labels
