"""Tells a conversation log from a suite, so that none is stored with its users' details unmasked."""

from collections.abc import Iterable, Mapping, Sequence

from ...errors import Remedy, SuiteError
from ...formats.headers import squeezed
from ...formats.registry import TABLE_FORMATS
from ...phrasing import quoted
from ...suite import Suite
from .columns import ROLES, names_speakers
from .masking import KINDS, masked_column

_ROWS_SAMPLED = 100
# A suite has no use for these. Others, such as "score" and "status", could be anybody's.
_OF_LOGS = {
    "speaker": ROLES["speaker"][:3],
    "session": ROLES["session"],
    "time": (*ROLES["time"], "date"),
    "confidence": ROLES["confidence"][:2],
    "outcome": (*ROLES["outcome"][:3], *ROLES["failure"]),
}


def refuse_a_log(name: str, suite: Suite | None, samples: Mapping[str, Sequence[str]] | None = None) -> None:
    """Raise a `SuiteError` if a file is most likely a log.

    Its columns may show that alone. Lesser signs count only beside personal details, which a suite may well
    have made up.

    Args:
        suite: What the file was read as, if it could be.
        samples: A few cells under each of its headings. By default they are the suite's.
    """
    if samples is None and suite is not None:
        head = suite.cases.head(_ROWS_SAMPLED)
        samples = {heading: list(map(str, head[heading].dropna())) for heading in suite.extra_columns}
    if heading := _plain_sign(samples or {}):
        raise _refusal(name, "may hold personal details", f"delete its column {quoted(heading)}")
    if suite is None or suite.format not in TABLE_FORMATS:
        return
    hints = [heading for role in _OF_LOGS for heading in _headed(suite.extra_columns, _OF_LOGS[role])]
    if (hints or not (suite.has_labels or suite.tests_answers)) and (detail := _first_detail(suite, hints)):
        way_out = f"delete its column {quoted(hints[0])}" if hints else "give its cases their intents"
        raise _refusal(name, f"holds personal details ({detail})", way_out)


def _headed(headings: Iterable[str], tiers: Sequence[str]) -> list[str]:
    return [heading for heading in headings if squeezed(heading) in " ".join(tiers).split()]


def _plain_sign(samples: Mapping[str, Sequence[str]]) -> str | None:
    speakers, sessions, times = (_headed(samples, ROLES[role]) for role in ("speaker", "session", "time"))
    speakers = [heading for heading in speakers if names_speakers(samples[heading])]
    return next(iter(speakers or (sessions and times)), None)


def _first_detail(suite: Suite, hints: Sequence[str]) -> str | None:
    """Ids and times can look like phone numbers, so those columns are not searched."""
    for heading in ("text", *suite.extra_columns):
        if heading in hints or squeezed(heading).endswith("id"):
            continue
        for position, spans in masked_column(suite.cases[heading].astype("str"))[1].items():
            return f"{KINDS[spans[0].kind][0]} in case {position + 1:,}"
    return None


def _refusal(name: str, harm: str, way_out: str) -> SuiteError:
    remedy = Remedy(
        "rows",
        f"Read it with load_log or from-log, which mask them. If it is no log, {way_out}, or pass it "
        "through load_suite first.",
        f"Open it on the Logs page with Choose a log, which masks them. If it is no log, {way_out}.",
    )
    return SuiteError(f"{name} looks like a conversation log, and {harm}.", remedy=remedy)
