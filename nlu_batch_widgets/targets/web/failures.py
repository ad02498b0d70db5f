"""Says what a refusal means: the status, the service's own words, and the likely fix."""

import json
import math
import re
from collections.abc import Mapping
from contextlib import suppress
from datetime import UTC, datetime
from email.utils import parsedate_to_datetime
from typing import Any, NamedTuple

from ...phrasing import printable, shortened
from ...prediction import optional_text
from ..base import LONGEST_WAIT
from ..secrets import Secrets

_LONGEST_QUOTE = 300
_HOUR = 3_600
_MESSAGE_KEYS = ("error", "errors", "message", "msg", "detail", "error_description", "title")
_CODE_KEYS = ("code", "type", "reason", "param")
_MARKUP = re.compile(r"<(style|script)\b.*?</\1>|</?[a-z!][^<>]*>", re.I | re.S)


class Refusal(NamedTuple):
    """A reply whose status is not a success. No secret is in it."""

    status: int
    message: str
    codes: frozenset[str]
    """The error's `code`, `type`, `reason` and `param`."""
    wait: float | None


class Diagnosis(NamedTuple):
    """What to do about a failure: for the user, and for the runner as in `Failure`."""

    fix: str
    retry: bool = False
    throttled: bool = False
    wait: float | None = None
    systemic: bool = False


def usual_diagnosis(refusal: Refusal) -> Diagnosis:
    status = refusal.status
    if status in (429, 503) and (wait := refusal.wait or 0) > LONGEST_WAIT:
        hours = f"{wait / _HOUR:.1f} hours" if wait < 1_000 * _HOUR else "more than a month"
        return Diagnosis(f"It asks for a wait of {hours}: resume then.", retry=True, throttled=status == 429)
    if status == 429:
        return Diagnosis("It is being asked too quickly: lower rate or concurrency.", True, throttled=True)
    if status in (401, 403):
        return Diagnosis("Check the key or token, and that it may use this bot.", systemic=True)
    if status == 402:
        return Diagnosis("The account's quota or credit is spent.", systemic=True)
    if status in (404, 405, 410, 501):
        return Diagnosis("Check url, and that the bot is deployed there.", systemic=True)
    if status == 407:
        return Diagnosis("Put the proxy's user and password in HTTPS_PROXY or HTTP_PROXY.", systemic=True)
    if status == 408 or status >= 500:
        return Diagnosis("The fault is the service's: see its logs, or retry the errors later.", retry=True)
    return Diagnosis("Check this case's text, and the target's settings.")


def refusal_of(status: int, headers: Mapping[str, str], body: bytes, secrets: Secrets) -> Refusal:
    text, codes = body.decode("utf-8", "replace"), set[str]()
    with suppress(ValueError, RecursionError):
        text = _message_in(json.loads(text), codes) or text
    return Refusal(status, excerpt(text, secrets), frozenset(codes), _seconds_to_wait(headers))


def excerpt(text: str, secrets: Secrets) -> str:
    """Return a service's words on one short line. Secrets go first, while they are whole."""
    words = " ".join(_MARKUP.sub(" ", secrets.hide(text)[:20_000]).split())
    return printable(str(optional_text(shortened(words, _LONGEST_QUOTE))))


def _message_in(error: Any, codes: set[str]) -> str:
    if isinstance(error, list) and error:
        return _message_in(error[0], codes)
    if isinstance(error, dict):
        codes.update(error[key] for key in _CODE_KEYS if isinstance(error.get(key), str))
        messages = [_message_in(error[key], codes) for key in _MESSAGE_KEYS if key in error]
        return ": ".join(dict.fromkeys(filter(None, messages)))
    return error if isinstance(error, str) else ""


def _seconds_to_wait(headers: Mapping[str, str]) -> float | None:
    for name, unit in (("Retry-After-Ms", 0.001), ("Retry-After", 1.0)):
        with suppress(KeyError, ValueError):
            if math.isfinite(seconds := float(headers[name]) * unit):
                return max(0.0, seconds)
    if not (until := _date(headers.get("Retry-After"))):
        return None
    # The service's own clock, since ours may differ from it by more than the wait.
    return max(0.0, (until - (_date(headers.get("Date")) or datetime.now(UTC))).total_seconds())


def _date(text: str | None) -> datetime | None:
    try:
        date = parsedate_to_datetime(text or "")
    except (ValueError, OverflowError):
        return None
    return date if date.tzinfo else date.replace(tzinfo=UTC)
