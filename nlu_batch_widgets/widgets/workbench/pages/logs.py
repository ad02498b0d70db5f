"""Suites from training data and from a log. The log comes through `imports`, and is never stored."""

from dataclasses import dataclass, replace
from importlib.util import find_spec
from typing import TYPE_CHECKING, Any

from ....authoring.logs.log import BOTS_OWN, Log
from ....authoring.logs.reading import inspect_log
from ....authoring.recall import RECALL_ONLY, training_suite
from ....errors import SuiteError
from ....suite import Suite
from ..actions import Call, action
from .import_findings import ENCODINGS
from .imports import uploaded

if TYPE_CHECKING:
    from ....authoring.themes import Themes

_CHARACTERS_SHOWN, _PROBLEMS_SHOWN, _CASES_SHOWN, _QUESTIONS_SHOWN = 300, 100, 5, 100


@dataclass
class _Desk:
    """A new reading gets a new desk, so that slow work on an earlier one can't be taken for its own."""

    log: Log | None = None
    themes: "Themes | None" = None


class _Tab:
    def __init__(self) -> None:
        self.desk = _Desk()

    def close(self) -> None:
        self.desk = _Desk()


def _log(desk: _Desk) -> Log:
    if desk.log is None:
        raise SuiteError("The log is no longer here. Choose it again.")
    return desk.log


def _themes(call: Call) -> "Themes":
    if (themes := call.state(_Tab).desk.themes) is None:
        raise SuiteError("The themes are no longer here. Find them again.")
    return themes


def _stored(call: Call, suite: Suite, name: str = "") -> int:
    named = replace(suite, name=name.strip() or call.workspace.free_name(suite.name))
    return call.workspace.suite_id(call.workspace.add_loaded(named, None).name)


@action()
def offers(call: Call) -> dict[str, Any]:
    return {
        "targets": call.workspace.trained_targets(),
        "recall_only": RECALL_ONLY,
        "bots_own": BOTS_OWN,
        "semantic": find_spec("sentence_transformers") is not None,
    }


@action(slow=True)
def from_target(call: Call, target: str) -> int:
    call.progress("Reading the training data…", None)
    return _stored(call, training_suite(call.workspace.training_file(target)))


@action(slow=True)
def from_training(call: Call, file: int) -> int:
    call.progress("Reading the training data…", None)
    return _stored(call, training_suite(uploaded(call, file).opened()))


@action()
def forget(call: Call) -> None:
    call.state(_Tab).close()


@action(slow=True)
def read(
    call: Call,
    file: int,
    columns: dict[str, str | None] | None = None,
    users: list[str] | None = None,
    successes: list[str] | None = None,
    min_confidence: float | None = None,
    mask: bool = True,
    encoding: str | None = None,
    sheet: str | None = None,
) -> dict[str, Any]:
    """Return the `Reading` of static/workbench/logs/types.js."""
    if encoding is not None and encoding not in ENCODINGS:
        raise SuiteError("Choose an encoding from the list.")
    desk = call.state(_Tab).desk = _Desk()
    call.progress("Reading the log…", None)
    found = inspect_log(
        uploaded(call, file).opened(),
        columns=columns,
        users=users,
        successes=successes,
        min_confidence=min_confidence,
        mask=mask,
        encoding=encoding,
        sheet=sheet,
    )
    desk.log = found.log
    return {
        "refusal": found.error and found.error.in_words,
        "columns": [
            column._asdict() | {"samples": list(map(_short, column.samples))} for column in found.columns
        ],
        "speakers": list(found.speakers.items()),
        "sheets": found.sheets,
        "encodings": list(ENCODINGS.items()) if found.is_text else [],
        "log": None if found.log is None else _described(found.log),
    }


def _described(log: Log) -> dict[str, Any]:
    try:
        suite = log.successful()
        first = suite.cases.head(_CASES_SHOWN)
        preview = first[["intent", "count"]].assign(text=first["text"].map(_short))
        offer = {"cases": len(suite), "preview": preview, "notes": suite.problems["message"]}
    except SuiteError as error:
        offer = {"cases": 0, "preview": [], "notes": [error.in_words]}
    return log.summary | {
        "masking": log.masking,
        "outcomes": list(log.outcomes.items()),
        "has_intents": bool(log.turns["intent"].count()),
        "problems": log.problems["message"].head(_PROBLEMS_SHOWN),
        "unlisted": max(0, len(log.problems) - _PROBLEMS_SHOWN),
        "offer": offer,
    }


def _short(text: str) -> str:
    return text[:_CHARACTERS_SHOWN]


@action(slow=True)
def store_successful(call: Call, name: str = "", limit: int | None = None) -> int:
    call.progress("Storing the suite…", None)
    return _stored(call, _log(call.state(_Tab).desk).successful(limit=limit), name)


@action(slow=True)
def find(call: Call, semantic: bool = False, unsuccessful: bool = False) -> dict[str, Any]:
    call.progress("Finding themes…", None)
    from ....authoring.themes import find_themes

    desk = call.state(_Tab).desk
    desk.themes = themes = find_themes(
        _log(desk), semantic=semantic, unsuccessful=unsuccessful, progress=call.progress
    )
    examples = themes.frame["examples"].map(lambda each: tuple(map(_short, each)))
    return themes.summary | {"rows": themes.frame.assign(examples=examples)}


@action()
def questions(call: Call, theme: int) -> dict[str, Any]:
    members = _themes(call).members(theme)
    first = members.head(_QUESTIONS_SHOWN)
    return {
        "rows": first[["intent", "count"]].assign(text=first["text"].map(_short)),
        "distinct": len(members),
    }


@action(slow=True)
def store_theme(
    call: Call,
    theme: int,
    name: str = "",
    intent: str | None = None,
    answers: bool | None = None,
    limit: int | None = None,
) -> int:
    call.progress("Storing the suite…", None)
    return _stored(call, _themes(call).suite(theme, intent=intent, answers=answers, limit=limit), name)
