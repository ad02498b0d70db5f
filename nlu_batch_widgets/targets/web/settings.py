"""Checks a target's settings, which come from a file or from Python, before any call is made."""

import os
import re
from collections.abc import Iterable, Mapping
from difflib import get_close_matches
from typing import Any, TypeVar

import msgspec
from yarl import URL

from ...errors import TargetError
from ...phrasing import listed, quoted

T = TypeVar("T")

_VARIABLE_NAME = re.compile(r"(?![A-F0-9]{16})[A-Z_][A-Z0-9_]*|[a-z_]+")


def checked(setting: str, value: object, kind: type[T] | Any, wanted: str) -> T:
    """Return the value as `kind`. The error never shows the value, which may be a misplaced secret."""
    try:
        converted: T = msgspec.convert(value, kind)
    except (msgspec.ValidationError, TypeError):
        raise TargetError(f"The setting {setting} must be {wanted}.") from None
    return converted


def required(setting: str, value: object, meaning: str) -> str:
    if value is None or value == "":
        raise TargetError(f"The setting {setting} is missing. It is {meaning}.")
    return checked(setting, value, str, f"text: {meaning}")


def optional(setting: str, value: object) -> str | None:
    text: str | None = checked(setting, value, str | None, "text")
    return text or None


def flag(setting: str, value: object) -> bool:
    return checked(setting, value, bool, "true or false")


def reject_unknown(owner: str, given: Iterable[str], known: Iterable[str]) -> None:
    known = list(known)
    for name in given:
        if name not in known:
            close = get_close_matches(str(name), known, 1)
            advice = f"Did you mean {close[0]}?" if close else f"It has {listed(known, 40)}."
            raise TargetError(f"{owner} has no setting {quoted(name)}. {advice}")


def address(value: object, example: str, setting: str = "url") -> URL:
    text = required(setting, value, f"the service's address, such as {example}").strip()
    try:
        url = URL(text)
    except ValueError:
        url = URL()
    if url.scheme not in ("http", "https") or not url.host or " " in url.host:
        raise TargetError(
            f"The setting {setting} must be a whole http:// or https:// address, such as {example}."
        )
    return url.with_fragment(None)


def below(base: URL, path: str, query: Mapping[str, str] | None = None) -> URL:
    """Return the address of a route. People paste the service's root and the whole route alike."""
    root = base.path.rstrip("/").removesuffix(path)
    return base.with_path(root + path).with_query(base.query).update_query(query or {})


def secret_from(setting: str, value: object, variable: object) -> str | None:
    """Return the secret that is given as a value, or by the name of an environment variable."""
    secret, name = optional(setting, value), optional(f"{setting}_env", variable)
    if secret and name:
        raise TargetError(f"Give either {setting} or {setting}_env, not both.")
    if name and not (secret := os.environ.get(name, "").strip()):
        if _VARIABLE_NAME.fullmatch(name):
            raise TargetError(f"The environment variable {name} is not set. Set it to the {setting}.")
        raise TargetError(
            f"No environment variable has the name in {setting}_env. It takes a variable's name, "
            f"such as BOT_{setting.upper()}, never the {setting} itself."
        )
    if secret and not secret.strip().isprintable():
        raise TargetError(f"The {setting} has a line break or a control character in it. Copy it again.")
    return secret.strip() if secret else None


def header_value(setting: str, value: str) -> str:
    if not value.isprintable():
        raise TargetError(f"The setting {setting} has a line break or a control character in it.")
    return value
