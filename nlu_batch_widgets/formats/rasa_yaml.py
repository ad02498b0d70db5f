"""Rasa's YAML training and test data."""

from typing import Any

from ..phrasing import listed, quoted
from .draft import Draft
from .examples import Examples
from .rasa_markup import add_example
from .source import Source
from .yaml_nodes import documents, entries_of, items_of, line_of, text_of

_BLOCKS_WITHOUT_CASES = {"synonym", "regex", "lookup"}
_HOW = 'Write "examples: |" and, indented below it, one "- utterance" a line.'


def read(source: Source) -> Draft:
    """Read one file of a project, which need not have any cases."""
    examples = Examples()
    for key, section in (entry for document in documents(source) for entry in entries_of(document)):
        # In endpoints.yml, "nlu" is the address of a server.
        if key != "nlu" or text_of(section) == "" or "url" in dict(entries_of(section)):
            continue
        blocks = items_of(section)
        if blocks is None:
            raise source.error(
                f'has no list under "nlu" in line {line_of(section)}. Open each block with "- intent: name".'
            )
        for block in blocks:
            _read_block(examples, block)
    return examples.draft()


def _read_block(examples: Examples, block: Any) -> None:
    entries, line = entries_of(block), line_of(block)
    fields = dict(entries)
    intent, body = text_of(fields.get("intent")), fields.get("examples")
    if len(fields) < len(entries):
        examples.refuse(line, "", 'this block has a key twice. Open each block with "- intent: name".')
    elif "intent" not in fields and fields.keys() & _BLOCKS_WITHOUT_CASES:
        return
    elif not intent:
        keys = f" (it has {listed(map(quoted, fields))})" if fields else ""
        examples.refuse(line, "", f'this block names no intent{keys}. Open it with "- intent: name".')
    elif body is None:
        examples.refuse(line, "", f'the intent {quoted(intent)} has no "examples". {_HOW}')
    elif (items := items_of(body)) is not None:
        for item in items:
            _read_item(examples, item, intent)
    elif (lines := text_of(body)) is None or (body.style != "|" and _is_folded(body)):
        examples.refuse(line_of(body), "", f"the examples of {quoted(intent)} are not one a line. {_HOW}")
    elif not lines.strip():
        examples.skip(line, intent, "this intent has no examples.")
    else:
        _read_lines(examples, body, intent)


def _is_folded(body: Any) -> bool:
    """Say whether YAML has run a scalar's lines together. Quoted text that spells its line ends has not."""
    lines = body.end_mark.line - body.start_mark.line
    return bool(lines > 1) and "\n-" not in body.value and " - " in body.value


def _read_item(examples: Examples, item: Any, intent: str) -> None:
    marked = text_of(dict(entries_of(item)).get("text", item))
    if marked is None:
        examples.refuse(line_of(item), "", f"YAML does not read this example as text. {_HOW}")
    else:
        add_example(examples, line_of(item), marked.strip("\r\n "), intent)


def _read_lines(examples: Examples, body: Any, intent: str) -> None:
    step = int(body.style == "|")
    for index, written in enumerate(body.value.split("\n"), 1):
        line, written = line_of(body) + step * index, written.strip(" \t\r")
        if written.startswith("-"):
            if marked := written[1:].lstrip(" \t"):
                add_example(examples, line, marked, intent)
        elif written and not written.startswith("#"):
            examples.skip(line, written, 'an example opens with "- ", so this is left out, as Rasa does.')
