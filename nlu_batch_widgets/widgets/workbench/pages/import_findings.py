"""What the Import page shows of a file that was read."""

from typing import Any

import numpy as np

from ....editing.records import Record, records_at, rows_of
from ....formats.inspecting import SAVED_RUN, Inspection
from ....methods import METHODS, check_of
from ....phrasing import shortened
from ....suite import Suite

_CASES_SHOWN = 5
_CHARACTERS_SHOWN = 300
_VALUES_SHOWN = 10

FORMAT_TITLES = {
    SAVED_RUN: "Saved run",
    "nlu-batch": "NLU Batch suite",
    "kore-json": "Kore.ai JSON",
    "kore-csv": "Kore.ai CSV",
    "kore-report": "Kore.ai report",
    "luis-batch": "LUIS batch file",
    "luis-app": "LUIS app",
    "luis-examples": "LUIS examples",
    "luis-results": "LUIS results",
    "lu": "LUIS .lu file",
    "nludevops": "NLU.DevOps list",
    "nludevops-metadata": "NLU.DevOps results",
    "clu-project": "CLU project",
    "clu-utterances": "CLU utterances",
    "rasa-json": "Rasa JSON",
    "rasa-markdown": "Rasa Markdown",
    "rasa-yaml": "Rasa YAML",
    "conll": "CoNLL",
    "word": "Word document",
    "dfcx-eval-csv": "Dialogflow CX tests",
    "copilot-results": "Copilot Studio results",
    "copilot-conversation-csv": "Copilot Studio conversations",
    "copilot-csv": "Copilot Studio test set",
    "jsonl": "JSON records",
    "excel": "Excel workbook",
    "table": "Table",
}
ENCODINGS = {
    "utf-8": "UTF-8",
    "utf-16": "UTF-16",
    "cp1252": "Western (Windows-1252)",
    "mac-roman": "Western (Mac)",
    "cp1250": "Central European (Windows-1250)",
    "cp1251": "Cyrillic (Windows-1251)",
    "cp1253": "Greek (Windows-1253)",
    "cp1254": "Turkish (Windows-1254)",
    "cp1255": "Hebrew (Windows-1255)",
    "cp1256": "Arabic (Windows-1256)",
    "cp1257": "Baltic (Windows-1257)",
    "cp1258": "Vietnamese (Windows-1258)",
    "cp874": "Thai (Windows-874)",
    "cp932": "Japanese (Shift JIS)",
    "gb18030": "Simplified Chinese (GB 18030)",
    "cp950": "Traditional Chinese (Big5)",
    "cp949": "Korean (Windows-949)",
}
_PLAIN_FORMATS = ("", "jsonl", "excel", "table")


def findings(found: Inspection) -> dict[str, Any]:
    """The `Findings` of static/workbench/imports/types.js."""
    severities = found.problems["severity"]
    faulty = found.problems["row"][severities == "error"]
    return {
        "format": FORMAT_TITLES.get(found.format, found.format),
        "is_plain": found.format in _PLAIN_FORMATS,
        "encodings": list(ENCODINGS.items()) if found.is_text else [],
        "has_results": found.has_results,
        "refusal": found.error and found.error.in_words,
        "reason": found.error and found.error.reason,
        "errors": len(faulty),
        "bad_rows": faulty.nunique(dropna=False),
        "warnings": len(severities) - len(faulty),
        "columns": [
            column._asdict() | {"samples": [sample[:_CHARACTERS_SHOWN] for sample in column.samples]}
            for column in found.columns
        ],
        "sheets": found.sheets,
        "sheet": found.sheet,
        "suite": None if found.suite is None else _counts(found.suite) | {"preview": _preview(found)},
    }


def _counts(suite: Suite) -> dict[str, Any]:
    intents = [name for name in suite.intent_names if not suite.means_no_intent(name)]
    return {
        "cases": len(suite),
        "intents": len(intents),
        "labels": len(suite.entities),
        "answers": suite.cases["expected_response"].count() if suite.tests_answers else 0,
        "has_blank_intents": 0 < suite.cases["intent"].count() < len(suite),
        "can_be_scored": suite.has_labels or suite.tests_answers,
    }


def _preview(found: Inspection) -> list[dict[str, Any]]:
    assert found.suite is not None
    positions = np.arange(min(len(found.suite), _CASES_SHOWN))
    rows = [_case(record) for record in records_at(found.suite, positions)]
    if found.run is not None:
        said = rows_of(found.run.predictions, ("intent", "response", "error"), positions)
        for row, bot in zip(rows, said, strict=True):
            row |= {"predicted": bot["intent"], "response": bot["response"], "error": bot["error"]}
    return [
        {key: _shortened(cell) if isinstance(cell, str) else cell for key, cell in row.items()}
        for row in rows
    ]


def _case(record: Record) -> dict[str, Any]:
    labels = record["entities"]
    values = [f"{label['name']} = {label['value']}" for label in labels if label["start"] is None]
    return {
        "parts": _parts(
            _shortened(record["text"]), [label for label in labels if label["start"] is not None]
        ),
        "values": list(map(_shortened, values[:_VALUES_SHOWN])),
        "intent": " or ".join(filter(None, [record["intent"], *record["other_intents"]])),
        "traits": ", ".join(record["traits"]),
        "answer": record["expected_response"],
        "methods": ", ".join(METHODS[check_of(text).method].title for text in record["methods"]),
    }


def _parts(text: str, labels: list[Record]) -> list[tuple[str, list[str]]]:
    """Cut a text at its outermost labels, and give each part the names of all the labels that start in it."""
    parts: list[tuple[str, list[str]]] = []
    done = 0
    for label in sorted(labels, key=lambda label: (label["start"], -label["end"])):
        if label["start"] < done:
            parts[-1][1].append(label["name"])
        elif label["start"] < len(text):
            parts += [
                (text[done : label["start"]], []),
                (text[label["start"] : label["end"]], [label["name"]]),
            ]
            done = min(label["end"], len(text))
    return [part for part in (*parts, (text[done:], [])) if part[0]]


def _shortened(text: str) -> str:
    return shortened(text, _CHARACTERS_SHOWN + 1)
