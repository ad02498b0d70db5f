"""Parses YAML into nodes that keep their lines, and every scalar as text: `no` and `007` are utterances."""

from typing import Any

import yaml

from .examples import unix_text
from .source import Source

_DEPTH = 64
_GROWTH_BY_ALIASES = 1_000_000


def documents(source: Source) -> list[Any]:
    text = unix_text(source)
    try:
        _check_size(source, text)
        return list(yaml.compose_all(text, yaml.CBaseLoader))
    except yaml.MarkedYAMLError as error:
        mark = error.problem_mark
        place = f" at line {mark.line + 1}, column {mark.column + 1}" if mark else ""
        raise source.error(
            f"is not valid YAML: {error.problem}{place}. Check the quotes there, and that lines are indented "
            "alike, with spaces."
        ) from None
    except yaml.reader.ReaderError as error:
        line = text.encode().count(b"\n", 0, error.position) + 1
        raise source.error(
            f"has a control character in line {line}, which YAML forbids. Delete it."
        ) from None


def _check_size(source: Source, text: str) -> None:
    """Walk the events first: building nodes recurses in C, and a few aliases can stand for billions."""
    opened: list[tuple[str | None, int]] = []
    sizes: dict[str | None, int] = {}
    size, limit = 0, 2 * len(text) + _GROWTH_BY_ALIASES
    for event in yaml.parse(text, yaml.CBaseLoader):
        if isinstance(event, yaml.ScalarEvent):
            sizes[event.anchor] = len(event.value) + 1
            size += sizes[event.anchor]
        elif isinstance(event, yaml.CollectionStartEvent):
            opened.append((event.anchor, size))
            # An alias inside its own anchor would never end.
            sizes[event.anchor], size = limit, size + 1
            if len(opened) > _DEPTH:
                raise source.error(f"is nested more than {_DEPTH} deep at line {line_of(event)}.")
        elif isinstance(event, yaml.CollectionEndEvent):
            anchor, before = opened.pop()
            sizes[anchor] = size - before
        elif isinstance(event, yaml.AliasEvent):
            size += sizes.get(event.anchor, 0)
            if size > limit:
                raise source.error(
                    f"has aliases that multiply its size many times over, as in line {line_of(event)}. "
                    "Write the examples out."
                )


def line_of(node: Any) -> int:
    return int(node.start_mark.line) + 1


def text_of(node: Any) -> str | None:
    return node.value if isinstance(node, yaml.ScalarNode) else None


def items_of(node: Any) -> list[Any] | None:
    return node.value if isinstance(node, yaml.SequenceNode) else None


def entries_of(node: Any) -> list[tuple[str, Any]]:
    """Return a mapping's keys, in lower case, and their nodes. Repeated keys are kept."""
    pairs = node.value if isinstance(node, yaml.MappingNode) else ()
    return [((text_of(key) or "").strip().lower(), value) for key, value in pairs]
