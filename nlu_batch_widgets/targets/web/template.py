"""Fills `{{text}}` and the like into a request. Only strings are filled, once, so text stays text."""

import re
from collections.abc import Collection, Iterable, Mapping
from typing import Any

import msgspec

from ...errors import TargetError
from ...phrasing import listed, quoted
from ..base import CallError, Context, Failure

_PROFILE = "profile."
_PLACEHOLDER = re.compile(r"\{\{\s*(profile\.[\w-]+|\w+)\s*\}\}")


def placeholders(setting: str, template: Any, known: Collection[str]) -> set[str]:
    """Return the names that a template uses, having checked that it is JSON and that we know them."""
    if isinstance(template, str):
        names = set(_PLACEHOLDER.findall(template))
        for name in names - set(known):
            if not name.startswith(_PROFILE):
                choices = listed([*sorted(known), f"{_PROFILE}VARIABLE"], 20)
                raise TargetError(f"The setting {setting} has the placeholder {quoted(name)}. Use {choices}.")
        return names
    if isinstance(template, dict) and all(isinstance(key, str) for key in template):
        template = list(template.values())
    if isinstance(template, list):
        return {name for part in template for name in placeholders(setting, part, known)}
    if template is None or isinstance(template, int | float):
        return set()
    raise TargetError(f"The setting {setting} holds a {type(template).__name__} that is not JSON.")


def profile_values(names: Iterable[str], context: Context) -> dict[str, Any]:
    """Return the value of each `profile.…` among these placeholders. With no profile, they have none."""
    profile, values = context["profile"], {}
    for name in names:
        if name.startswith(_PROFILE):
            variable = name.removeprefix(_PROFILE)
            if profile and variable not in profile:
                message = (
                    f"The target uses {{{{{name}}}}}, but the profile {quoted(profile['name'])} has no such "
                    "variable. Add it to the profile's variables."
                )
                raise CallError(Failure(message, "variable", systemic=True))
            values[name] = profile[variable] if profile else None
    return values


def filled(template: Any, values: Mapping[str, Any]) -> Any:
    """A placeholder that stands alone keeps its value's type, and becomes null if it has no value."""
    if isinstance(template, dict):
        return {key: filled(part, values) for key, part in template.items()}
    if isinstance(template, str) and "{{" in template:
        if alone := _PLACEHOLDER.fullmatch(template):
            return values[alone[1]]
        return _PLACEHOLDER.sub(lambda found: as_text(values[found[1]]), template)
    if isinstance(template, list):
        return [filled(part, values) for part in template]
    return template


def as_text(value: Any) -> str:
    """Return a text or a date as it is written, None as nothing, and anything else as JSON."""
    value = msgspec.to_builtins(value)
    return value if isinstance(value, str) else "" if value is None else msgspec.json.encode(value).decode()
