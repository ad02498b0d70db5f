"""The inline labels of `.lu`: `{@Item={@Count=two} teas}`, and the older `{Item:Role=tea}`."""

import re
from collections.abc import Mapping

from . import limits
from .examples import Label

Roles = Mapping[str, str]
"""The entity that each role belongs to."""

_MARKUP = re.compile(r"\\([\\{}\[\]()|])|\{([^{}=]*+)([=}]?)|\}")
_SPECIAL = re.compile(r"[\\{}\[(]")
_PATTERN = re.compile(r"(?<!\\)(\[[^\[\]]*+(?<!\\)\]|\([^()|]*+(?<!\\)\|[^()]*+(?<!\\)\))")


def unmarked(marked: str, roles: Roles) -> tuple[str, list[Label]] | None:
    """Return a line's text and labels, outermost first, or None if the line is a pattern."""
    if not _SPECIAL.search(marked):
        return marked, []
    parts: list[str] = []
    labels: list[Label] = []
    opened: list[int] = []
    position = length = 0
    for found in _MARKUP.finditer(marked):
        escaped, name, closer = found.groups()
        part = marked[position : found.start()] + (escaped or "")
        if found[0] == "}" and opened:
            part = part.rstrip(" ")
        parts.append(part)
        position, length = found.end(), length + len(part)
        if closer == "}":
            return None
        if closer == "=" and len(opened) < limits.ENTITY_DEPTH:
            parent = labels[opened[-1]].name if opened else None
            opened.append(len(labels))
            labels.append(_label(name, length, parent, roles))
            # "{city = Oslo}" is spaced for the reader; the spaces are not the utterance's.
            while marked.startswith(" ", position):
                position += 1
        elif closer == "=":
            raise ValueError(f"its labels are nested deeper than the limit of {limits.ENTITY_DEPTH}.")
        elif found[0] == "}" and opened:
            row = opened.pop()
            labels[row] = labels[row]._replace(end=length)
        elif not escaped:
            raise _unbalanced()
    if opened:
        raise _unbalanced()
    if not labels and _PATTERN.search(marked):
        return None
    return "".join(parts) + marked[position:], labels


def _label(written: str, start: int, parent: str | None, roles: Roles) -> Label:
    written = written.strip().removeprefix("@").strip()
    name, *role = re.split(r"(?<!:):(?!:)", written, maxsplit=1) if ":" in written else (written,)
    if not role and name in roles:
        name, role = roles[name], [name]
    return Label(name, start, None, role=role[0] if role else None, parent=parent)


def _unbalanced() -> ValueError:
    return ValueError(r"its braces don't pair up. Write a label as {@entity=words}, and a plain brace as \{.")
