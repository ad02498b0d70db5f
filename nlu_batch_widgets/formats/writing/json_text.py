"""JSON with a case on each line, which suits a diff and is several times quicker to write than indenting."""

from collections.abc import Iterable
from typing import Any

from ..table_writing import to_json


def json_list(items: Iterable[Any], indent: str = "") -> str:
    lines = f",\n  {indent}".join(map(to_json, items))
    return f"[\n  {indent}{lines}\n{indent}]" if lines else "[]"
