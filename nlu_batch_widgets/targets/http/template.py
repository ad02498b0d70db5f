"""Fills `{{text}}` and the like into a request. Only strings are filled, once, so text stays text."""

import re
from collections.abc import Mapping
from typing import Any

from ...errors import TargetError, listed, quoted

FOR_EACH_CASE = frozenset({"text", "parent_intent", "session"})
_FOR_THE_RUN = frozenset({"key", "secret", "token"})
_PLACEHOLDER = re.compile(r"\{\{\s*(\w+)\s*\}\}")


def placeholders(setting: str, template: Any) -> set[str]:
    """Return the names that a template uses, having checked that it is JSON and that we know them."""
    if isinstance(template, str):
        names = set(_PLACEHOLDER.findall(template))
        for name in names - FOR_EACH_CASE - _FOR_THE_RUN:
            known = listed(sorted(FOR_EACH_CASE | _FOR_THE_RUN))
            raise TargetError(f"The setting {setting} has the placeholder {quoted(name)}. Use {known}.")
        return names
    if isinstance(template, dict) and all(isinstance(key, str) for key in template):
        template = list(template.values())
    if isinstance(template, list):
        return {name for part in template for name in placeholders(setting, part)}
    if template is None or isinstance(template, int | float):
        return set()
    raise TargetError(f"The setting {setting} holds a {type(template).__name__} that is not JSON.")


def filled(template: Any, values: Mapping[str, str | None]) -> Any:
    """A placeholder that stands alone and has no value becomes null."""
    if isinstance(template, dict):
        return {key: filled(part, values) for key, part in template.items()}
    if isinstance(template, str) and "{{" in template:
        if alone := _PLACEHOLDER.fullmatch(template):
            return values[alone[1]]
        return _PLACEHOLDER.sub(lambda found: values[found[1]] or "", template)
    if isinstance(template, list):
        return [filled(part, values) for part in template]
    return template
