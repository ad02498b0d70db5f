"""The CSV report with the fields of Kore.ai's own, blank where a run does not know them."""

import csv
import io
import json
from typing import Any

import numpy as np
import pandas as pd

from ..formats.formulas import guarded
from ..formats.kore_report import FIELDS
from ..formats.table_writing import csv_bytes
from ..frames import Array, Column, folded, nonempty, plain, repeat_numbers, texts, where
from ..scoring import NO_INTENT, Report
from ..scoring.explain import elimination_info
from ..scoring.names import code_names
from ..scoring.values import decoded, flat
from .results import results_table
from .summary import judges

_THRESHOLD_SETTINGS = (
    *("mode", "minThreshold", "maxThreshold", "exactMatchThreshold", "isActive"),
    *("taskMatchTolerance", "wordCoverage", "suggestionsCount", "pathCoverage"),
)
_ENTITY_RESULTS = {"correct": "True", "unjudged": "Not judged", "error": "Error"}
_BYTE_ORDER_MARK = "\ufeff".encode()


def kore_report(report: Report) -> bytes:
    head = io.StringIO()
    rows = [(name, guarded(value) if isinstance(value, str) else value) for name, value in _summary(report)]
    csv.writer(head, quoting=csv.QUOTE_NONNUMERIC, lineterminator="\n").writerows([*rows, ()])
    table = csv_bytes(_utterances(report)).removeprefix(_BYTE_ORDER_MARK)
    return _BYTE_ORDER_MARK + head.getvalue().encode() + table


def _summary(report: Report) -> list[tuple[str, Any]]:
    run, summary = report.run, report.summary
    languages = [name for name in run.suite.extra_columns if folded(name) == "language"]
    spoken = run.suite.cases[languages[0]].dropna().unique() if languages else []
    settings = dict.fromkeys(_THRESHOLD_SETTINGS) | {"minThreshold": report.threshold}
    unsuccessful = summary["failed"] + summary["errors"] + summary["invalid"]

    def percent(name: str) -> float | None:
        return None if summary[name] is None else round(100 * summary[name], 2)

    return [
        ("Bot Name", run.target),
        ("Report Name", run.suite.name),
        ("Bot Language", ", ".join(map(str, spoken[:20]))),
        ("Run Type", run.version.capitalize()),
        ("Threshold Settings", None),
        *settings.items(),
        ("Last Tested", run.started and run.started.isoformat(" ", "seconds")),
        ("Utterance Count", summary["cases"]),
        # A spreadsheet would take 7/3 for a date.
        ("Success/Failure Ratio", f"{summary['passed']} passed / {unsuccessful} failed"),
        *((name.upper(), summary[name]) for name in ("tp", "tn", "fp", "fn")),
        ("Errors", summary["errors"]),
        ("F1 Score", summary["f1"]),
        ("Precision", summary["precision"]),
        ("Recall", summary["recall"]),
        ("Intent Success %", percent("accuracy")),
        ("Entity Success %", percent("entity_success")),
        *(_about_answers(report, percent("pass_rate")) if len(report.methods) else ()),
        ("Counting", report.counting),
        ("Notes", run.notes),
    ]


def _about_answers(report: Report, pass_rate: float | None) -> list[tuple[str, Any]]:
    tallies = report.methods[["title", "passed", "cases"]].itertuples(index=False)
    return [
        ("Pass Rate %", pass_rate),
        ("Invalid", report.summary["invalid"]),
        ("Methods", "; ".join(f"{title}: {passed} of {cases} passed" for title, passed, cases in tallies)),
        ("Judge", judges(report)),
        ("Profile", report.run.profile),
    ]


def _utterances(report: Report) -> pd.DataFrame:
    """Return Kore's fields, then the columns from which `load_run` gets the run back."""
    ours = results_table(report).drop(columns="text")
    ours = ours.rename(columns=lambda name: f"suite {name}" if name in FIELDS else name)
    by_case = pd.concat([_intent_fields(report), ours], axis=1)
    entities = _entity_fields(report)
    owners = report.entity_results["case"].to_numpy()
    rows_each = np.maximum(1, np.bincount(owners, minlength=len(by_case)))
    first_rows, every_row = np.cumsum(rows_each) - rows_each, pd.RangeIndex(rows_each.sum())
    placed = (by_case.set_axis(first_rows), entities.set_axis(first_rows[owners] + repeat_numbers(owners)))
    table = pd.concat([frame.reindex(every_row) for frame in placed], axis=1)
    return table[[*FIELDS, *ours.columns]]


def _intent_fields(report: Report) -> pd.DataFrame:
    run, scored, cases = report.run, report.cases, report.run.suite.cases
    predicted = scored["predicted"].astype("str")
    matched, expected = (_candidates(report, scored[name]) for name in ("predicted", "expected"))
    wrong = scored["outcome"].isin(["fp", "fn", "confused"]).to_numpy()
    confused = "FP" if report.counting == "kore" else "FP, FN"
    results = {name: name.upper() for name in ("tp", "tn", "fp", "fn")} | {"confused": confused}
    result_type = scored["outcome"].map(lambda name: results.get(name, name.capitalize())).astype("str")

    acceptable = cases["intent"].str.cat(_joined(cases["other_intents"], " | ").radd(" | ").fillna(""))
    found = run.entities[np.isin(run.entities["case"], nonempty(cases["entity_order"]))]
    fields = {
        "Utterance": cases["text"],
        "Expected Intent": acceptable.fillna("trait: " + _joined(cases["traits"], "||")),
        "Matched Intent": predicted.mask(predicted == NO_INTENT),
        "Parent Intent": _joined(cases["parent_intents"], "||"),
        "Task State": _detail(matched, lambda facts: facts.get("state")).astype("str"),
        "Result Type": result_type,
        "Expected Entity Order": _joined(cases["entity_order"], ">"),
        "Actual Entity Order": found.groupby("case")["name"].agg(lambda names: ">".join(names.unique())),
        "Matched Intent Score": scored["confidence"].mask(predicted == NO_INTENT),
        "Expected Intent Score": expected["confidence"]
        .reindex(cases.index)
        .fillna(scored["confidence"].where(scored["outcome"] == "tp")),
        "Elimination Info": _detail(expected[wrong[expected.index]], elimination_info).astype("str"),
    }
    for field, engine in (("FM", "FM"), ("ML", "ML"), ("KG", "FAQ")):
        scores = _detail(matched, lambda facts, engine=engine: dict(facts.get("scores", {})).get(engine))
        fields[f"Matched Intent {field} Score"] = pd.to_numeric(scores, errors="coerce")
    return pd.DataFrame(fields, index=cases.index)


def _joined(lists: Column, separator: str) -> Column:
    if not len(nonempty(lists)):
        return texts([None] * len(lists))
    return texts([separator.join(names) or None for names in lists])


def _candidates(report: Report, intents: Column) -> pd.DataFrame:
    """Return each case's row in the ranking for the given intent, by case."""
    rankings = report.run.rankings
    said = [rankings["intent"], report.run.predictions["intent"], texts(list(report.run.known_intents))]
    _, (as_scored,), (ranked, *_) = code_names([texts(list(intents.cat.categories))], said)
    wanted = np.append(as_scored, -2)[intents.cat.codes.to_numpy()[rankings["case"]]]
    is_it: Array = ranked == wanted
    return rankings[is_it].drop_duplicates("case").set_index("case")


def _detail(candidates: pd.DataFrame, pick: Any) -> Column:
    stated = candidates["details"].dropna()
    return pd.Series([pick(json.loads(facts)) for facts in stated], stated.index, object)


def _entity_fields(report: Report) -> pd.DataFrame:
    results, run = report.entity_results, report.run
    utterances = plain(run.suite.cases["text"])
    return pd.DataFrame(
        {
            "Entity Name": results["name"].astype("str").fillna(results["predicted_name"].astype("str")),
            "Expected EntityValue": _values(run.suite.entities, results["label"].to_numpy(), utterances),
            "Matched EntityValue": _values(run.entities, results["prediction"].to_numpy(), utterances),
            "Entity Result": results["outcome"]
            .map(lambda name: _ENTITY_RESULTS.get(name, "False"))
            .astype("str"),
        }
    )


def _values(entities: pd.DataFrame, rows: Array, utterances: list[str]) -> Column:
    values: list[str | None] = [None] * len(rows)
    present = where(rows >= 0)
    columns = (
        plain(entities[name].take(rows[present])) for name in ("case", "start", "end", "value", "syntax")
    )
    for index, case, start, end, value, syntax in zip(present.tolist(), *columns, strict=True):
        values[index] = utterances[case][start:end] if value is None else flat(decoded(value, syntax))
    return texts(values)
