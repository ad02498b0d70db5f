"""Keeps keys out of messages and results, however a service spells them when it echoes one."""

import os
import re
from collections.abc import Iterable
from functools import lru_cache
from html import escape
from typing import Any

HIDDEN = "[hidden]"

_SECRET_NAME = re.compile(r"(KEY|TOKEN|SECRET|PASSWORD|PASSWD|PASSPHRASE|CREDENTIAL)S?(?![A-Z])", re.I)
_SECRET_FIELDS = ("auth", "authorization", "cookie", "sig")
_SHORTEST_GUESS = 6
_UNMISTAKABLE = 8
_PASSWORD_IN_URL = re.compile(r"(://[^\s/:@]{0,200}:)[^\s/]{1,500}(?=@)")
_SIGNED_JWT = re.compile(r"eyJ[\w-]{8,400}+\.eyJ[\w-]++\.[\w-]*")


def without_secrets(text: str) -> str:
    """Hide the values of environment variables named like secrets, signed JWTs, and passwords in URLs.

    Call this before shortening a text, since half a key is not recognised.
    """
    values = frozenset(value.strip() for name, value in os.environ.items() if looks_secret(name, value))
    text = _secrets_of(values).hide(text)
    return _PASSWORD_IN_URL.sub(rf"\1{HIDDEN}", text)


def looks_secret(name: str, value: str) -> bool:
    """Guess from a variable's or a field's name. A short value, as of MAX_TOKENS, is not taken for one."""
    is_named_so = name.lower() in _SECRET_FIELDS or _SECRET_NAME.search(name) is not None
    return is_named_so and len(value.strip()) >= _SHORTEST_GUESS


class Secrets:
    """Known keys. They are never shown, not even by `repr`."""

    def __init__(self, values: Iterable[str]) -> None:
        longest_first = sorted(set(filter(None, values)), key=len, reverse=True)
        self._values = longest_first
        self._pattern = re.compile("|".join([*map(_any_spelling, longest_first), _SIGNED_JWT.pattern]))
        # Encodings leave letters and digits alone, bar JSON's, which may escape anything.
        runs = (max(re.findall("[A-Za-z0-9]*", value), key=len) for value in longest_first)
        self._clues = [run.encode() for run in (*runs, ".eyJ", "\\u00")] if longest_first else []

    def including(self, value: str) -> "Secrets":
        return Secrets([*self._values, value])

    def hide(self, text: str) -> str:
        return self._pattern.sub(HIDDEN, text)

    def may_be_in(self, body: bytes) -> bool:
        """A test that is quick enough for every reply, and never wrongly says no."""
        return any(map(body.__contains__, self._clues))

    def hide_in_json(self, value: Any) -> Any:
        if isinstance(value, str):
            return self.hide(value)
        if isinstance(value, list):
            return [self.hide_in_json(item) for item in value]
        if isinstance(value, dict):
            return {
                key if len(key) < _UNMISTAKABLE else self.hide(key): self.hide_in_json(item)
                for key, item in value.items()
            }
        return value


_secrets_of = lru_cache(maxsize=1)(Secrets)


def _any_spelling(secret: str) -> str:
    pattern = "".join(map(_any_spelling_of_character, secret))
    # A short key may well be part of an ordinary word.
    return pattern if len(secret) >= _UNMISTAKABLE else rf"(?<!\w){pattern}(?!\w)"


def _any_spelling_of_character(character: str) -> str:
    """Return a pattern for the character as it is, and as URLs, JSON, `repr` and HTML write it."""
    if character.isascii() and character.isalnum():
        return character
    in_url = "".join(f"%(?:25)?{byte:02x}" for byte in character.encode("utf-8", "replace"))
    units = character.encode("utf-16-be", "replace").hex(" ", 2).split()
    in_json = "".join(rf"\\{{1,4}}u{unit}" for unit in units)
    in_html = f"&#x0*{ord(character):x};|&#0*{ord(character)};"
    written = {character, escape(character), repr(character)[1:-1], "+" if character == " " else character}
    plainly = "|".join(map(re.escape, sorted(written, key=len, reverse=True)))
    return rf"(?:(?i:{in_url}|{in_json}|{in_html})|\\{{0,3}}(?:{plainly}))"
