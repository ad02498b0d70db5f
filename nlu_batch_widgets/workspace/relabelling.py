"""Works out a case's new labels from what the bot said about it."""

from collections.abc import Collection
from dataclasses import replace

import numpy as np
import pandas as pd

from ..editing.records import LABEL_FIELDS, Record, positions_of, records_at, rows_of
from ..errors import SuiteError
from ..exhibits import exhibit_keys, exhibits
from ..frames import conform
from ..methods import COMPARE_MEANING, checks_of
from ..phrasing import listed, quoted
from ..run import JUDGEMENT_COLUMNS, Run
from ..scoring import NO_INTENT, Report
from ..suite import Suite

_FIELDS_OF = {
    "intent": ("intent", "other_intents"),
    "entities": ("entities", "entity_order"),
    "answer": ("expected_response",),
}
_CORRECTABLE = [name for names in _FIELDS_OF.values() for name in names]
_FOUND_FIELDS = [name for name in LABEL_FIELDS if name != "other_values"]


def labels_of(suite: Suite, case: str) -> Record:
    """Return all that a correction can change in a case. Correcting it to these undoes later ones."""
    [record] = records_at(suite, np.array([_position(suite, case)]))
    return {name: record[name] for name in _CORRECTABLE if name == "entities" or name in suite.cases}


def new_labels(report: Report, case: str, accept: Collection[str], given: Record) -> Record:
    """Return the fields for `Suite.edited`: those given, and those that accept a part of the bot's reply."""
    if unknown := (set(accept) - _FIELDS_OF.keys()) | (given.keys() - set(_CORRECTABLE)):
        raise SuiteError(
            f"{quoted(min(unknown))} can't be corrected. Accept any of {listed(_FIELDS_OF)}, "
            f"or give any of {listed(_CORRECTABLE)}."
        )
    if not (accept or given):
        raise SuiteError("Say what to correct: accept a part of the bot's reply, or give an intent.")
    run, position = report.run, _position(report.run.suite, case)
    old, labels = labels_of(run.suite, case), dict(given)
    [said] = rows_of(run.predictions, ["asked", "error", "response"], np.array([position]))
    if not said["asked"] or (accept and said["error"] is not None):
        raise SuiteError("The bot gave no reply to this case in this run. Ask it again first.")
    if "intent" in accept:
        labels["intent"] = report.cases["predicted"].iat[position]
    if "entities" in accept:
        labels["entities"] = _found_entities(report, position)
        names = {label["name"] for label in labels["entities"]}
        labels["entity_order"] = [name for name in old["entity_order"] if name in names]
    if "answer" in accept:
        if not (said["response"] or "").strip():
            raise SuiteError("The bot's answer to this case is empty, so it can't be the expected one.")
        labels["expected_response"] = said["response"]
    if labels.get("intent") == NO_INTENT:
        labels["intent"] = _no_intent(run.suite)
    if "intent" in labels:
        labels.setdefault("other_intents", [x for x in old["other_intents"] if x != labels["intent"]])
    return labels


def with_matching_answer(run: Run, case: str) -> Run:
    """An answer means the same as itself. Without this, accepting one would leave it waiting for a judge."""
    position = _position(run.suite, case)
    if not run.suite.tests_answers:
        return run
    expected, actual = run.suite.cases["expected_response"], run.predictions["response"]
    methods = checks_of(run.suite.take(np.array([position])))["method"]
    if expected.iat[position] != actual.iat[position] or not (methods == COMPARE_MEANING).any():
        return run
    check = pd.DataFrame({"case": [position], "method": COMPARE_MEANING})
    reason = "The answer is the expected one, word for word."
    judged = check.assign(key=exhibit_keys(exhibits(run, check)), score=100.0, reason=reason)
    judgements = pd.concat([run.judgements, conform(judged, JUDGEMENT_COLUMNS)])
    judgements = judgements.drop_duplicates(["case", "method", "key"], keep="last")
    return replace(run, judgements=judgements.sort_values("case", kind="stable"))


def _position(suite: Suite, case: str) -> int:
    if not len(found := positions_of(suite, [case])):
        raise SuiteError(f"This run has no case with the id {quoted(case)}.")
    return int(found[0])


def _no_intent(suite: Suite) -> str:
    """Spell it as the suite does."""
    return next(filter(suite.means_no_intent, [*suite.intent_names, *suite.none_intents]), NO_INTENT)


def _found_entities(report: Report, position: int) -> list[Record]:
    """Labels that agree stay as they are. An unjudged entity is left out: its first label would make it a
    mistake in every other case."""
    run, results, labels = report.run, report.entity_results, []
    ours = np.flatnonzero(results["case"].to_numpy() == position)
    for pair in rows_of(results, ["outcome", "label", "prediction"], ours):
        label = None
        if pair["label"] >= 0:
            [label] = rows_of(run.suite.entities, LABEL_FIELDS, np.array([pair["label"]]))
        if label and pair["outcome"] == "correct":
            labels.append(label)
        elif pair["prediction"] >= 0 and pair["outcome"] != "unjudged":
            [found] = rows_of(run.entities, _FOUND_FIELDS, np.array([pair["prediction"]]))
            # A value such as tomorrow's date changes, so it is tested only where it was before.
            tests_value = found["start"] is None or (label and label["value"] is not None)
            labels.append(found if tests_value else found | {"value": None, "syntax": "text"})
    return sorted(labels, key=lambda label: (label["start"] is None, label["start"] or 0))
