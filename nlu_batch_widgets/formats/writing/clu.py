"""Azure CLU: a project to import, or the list of utterances to upload into one."""

import re
from collections import Counter
from typing import Any

from ...frames import plain
from ...phrasing import quoted
from ..table_writing import to_json
from . import case_checks, label_checks
from .export import Export
from .json_text import json_list

_MOST_CASES = 50_000
_MOST_CHARACTERS = 500
_MOST_INTENTS = 500
_MOST_ENTITIES = 350
_LONGEST_NAME = 50
_NOT_IN_NAMES = ":$&%*()+~#/?"
_DEFAULT_LANGUAGE = "en-us"
# The suite's own columns that an utterance can carry, and the cells that CLU takes there.
_COLUMNS = {"language": r"(?i)[a-z]{2,3}(-[a-z0-9]{2,8})*", "dataset": "Train|Test"}


def write_utterances(export: Export) -> bytes:
    case_checks.note_description(export)
    return f"{json_list(_utterances(export, in_project=False))}\n".encode()


def write_project(export: Export) -> bytes:
    utterances, suite = _utterances(export, in_project=True), export.suite
    languages = Counter(utterance["language"] for utterance in utterances if "language" in utterance)
    language = max(languages, key=languages.__getitem__, default=_DEFAULT_LANGUAGE)
    if languages.total() <= len(utterances) / 2:
        language = _DEFAULT_LANGUAGE
        export.note(f"The project's language is set to {quoted(language)}. A language column sets another.")
    metadata = {
        "projectKind": "Conversation",
        "projectName": re.sub(r"[^A-Za-z0-9_.-]+", "_", suite.name).strip("_")[:_LONGEST_NAME] or "suite",
        "description": suite.description,
        "language": language,
        "multilingual": len({language, *languages}) > 1,
        "settings": {"confidenceThreshold": 0},
    }
    assets = {
        "intents": [{"category": name} for name in _intents(export)],
        "entities": [{"category": name} for name in export.suite.entities["name"].unique()],
        "utterances": utterances,
    }
    lists = "".join(f',\n    "{key}": {json_list(items, "    ")}' for key, items in assets.items())
    return (
        '{\n  "projectFileVersion": "2022-05-01",\n  "stringIndexType": "Utf16CodeUnit",\n'
        f'  "metadata": {to_json(metadata)},\n'
        f'  "assets": {{\n    "projectKind": "Conversation"{lists}\n  }}\n}}\n'
    ).encode()


def _intents(export: Export) -> list[str]:
    """Every project has the None intent, whether or not an utterance does."""
    return list(dict.fromkeys([*export.suite.intent_names, "None"]))


def _utterances(export: Export, *, in_project: bool) -> list[dict[str, Any]]:
    columns = _carried_columns(export)
    _fit(export, list(columns.values()))
    cases = export.suite.cases
    utterances: list[dict[str, Any]] = [
        {"text": text, "intent": intent, "entities": []}
        for text, intent in zip(export.texts, plain(cases["intent"]), strict=True)
    ]
    for key, column in columns.items():
        for position, cell in export.cases_with(cases[column].notna(), column):
            utterances[position][key] = cell
    starts, ends = label_checks.utf16_spans(export, unit_stated=in_project)
    for (case, name), start, end in zip(export.labels("case", "name"), starts, ends, strict=True):
        utterances[case]["entities"].append({"category": name, "offset": start, "length": end - start})
    return utterances


def _carried_columns(export: Export) -> dict[str, str]:
    suite = export.suite
    return {
        key: column
        for column in suite.extra_columns
        if (key := str(column).casefold()) in _COLUMNS
        and all(re.fullmatch(_COLUMNS[key], str(cell)) for cell in suite.cases[column].dropna().unique())
    }


def _fit(export: Export, carried: list[str]) -> None:
    case_checks.keep_one_intent(export, ["None"], carried)
    label_checks.keep_only_spans(export)
    label_checks.drop_overlaps(export)
    label_checks.note_parents(export)
    case_checks.note_spurious_rule(export, True)
    rule = f"CLU takes {_LONGEST_NAME} characters, and none of {' '.join(_NOT_IN_NAMES)}"
    for column in ("intent", "name"):
        case_checks.mend_names(export, [column], f"[{re.escape(_NOT_IN_NAMES)}]", rule, _LONGEST_NAME)
    case_checks.limit_length(export, _MOST_CHARACTERS)
    case_checks.limit_count(export, len(export.suite), _MOST_CASES, "case")
    case_checks.limit_count(export, len(_intents(export)), _MOST_INTENTS, "intent")
    entities = export.suite.entities["name"].nunique()
    case_checks.limit_count(export, entities, _MOST_ENTITIES, "entity", "entities")
