"""Plain tables: a row a case, with what a bot predicted beside it when the table is a recorded run."""

from typing import Any

import pandas as pd

from ..errors import Remedy
from ..frames import Column, conform, where
from ..phrasing import quoted
from ..prediction import ranked, with_details
from ..run import PREDICTION_COLUMNS
from ..suite import LABEL_COLUMNS
from . import cells, limits
from .answer_cells import has_answers, read_answers, split_names
from .draft import Draft, with_extras
from .source import Source
from .tables import Table, read_table, records_in

LIST_COLUMNS = ("other_intents", "traits", "parent_intents", "entity_order")
_NULLS = ("nan", "null", "n/a", "#n/a", "<na>")
"""What programs write where they have nothing. As a prediction it is no intent, unless the suite tests it."""
SCORED_COLUMNS = ("scored_as", "result", "why")
"""What a report adds to a table of results. Reading leaves them out, since scoring gives them again."""
METHOD_COLUMNS = {name: f"method {name}: " for name in ("state", "score", "reason")}
"""How the names of a report's columns for one method start. Reading leaves these out too."""


def is_method_column(name: str) -> bool:
    return name.strip().startswith(tuple(METHOD_COLUMNS.values()))


def recognises(source: Source) -> bool:
    return not source.is_json


def recognises_records(source: Source) -> bool:
    return records_in(source) is not None


def read(source: Source) -> Draft:
    table = read_table(source)
    return read_cases(table, tests_answers=has_answers(table))


def read_cases(table: Table, *, tests_answers: bool, usual_methods: tuple[str, ...] = ()) -> Draft:
    source = table.source
    if source.suite is None or "id" not in table.roles:
        table.require("text")
    extras = dict(table.others(table.roles))
    is_report = extras.keys() >= set(SCORED_COLUMNS)
    scored = (*SCORED_COLUMNS, *filter(is_method_column, extras)) if is_report else ()
    cases = pd.DataFrame({role: table.column(role) for role in ("id", "text", "intent")}, copy=False)
    if tests_answers and source.suite is None:
        cases["expected_response"] = table.column("expected_response")
    cases = with_extras(cases, (item for item in table.others(table.roles) if item[0] not in scored))
    draft = Draft(cases, table.rows, table.unit)
    draft.reject_all(table.faults)
    if source.is_frame and "text" in table.roles:
        lost = 'the utterance is missing. If it is a word such as "NA", read with keep_default_na=False.'
        draft.reject_all((position, lost) for position in where(cases["text"].isna()))
    if source.suite is None:
        _read_expectations(table, draft)
        if tests_answers:
            read_answers(table, draft, usual_methods)
    if source.wants_run:
        _read_predictions(table, draft)
    return draft


def _read_expectations(table: Table, draft: Draft) -> None:
    for role in LIST_COLUMNS:
        if role in table.roles:
            draft.cases[role] = cells.names(draft, table.column(role), role)
    if table.source.is_frame:
        table.refuse_missing_intents(where(~draft.cases["traits"].to_numpy().astype(bool)))
    if "none_intents" in table.roles:
        stated = cells.names(draft, table.column("none_intents"), "none_intents", None).dropna()
        draft.details |= {"none_intents": stated.iat[0]} if len(stated) else {}
    labelled: Any = False
    if "entities" in table.roles:
        labels = cells.entities(draft, table.column("entities"), "entities")
        draft.entities = conform(labels.drop(columns="confidence"), LABEL_COLUMNS)
        # Labels with offsets come from labelling a whole utterance; bare values list what to check.
        labelled = (
            _filled(table.column("entities")).notna().to_numpy() & draft.entities["start"].notna().any()
        )
    draft.cases["fully_labelled"] = cells.flags(
        draft, table.column("fully_labelled"), "fully_labelled", labelled
    )


def _read_predictions(table: Table, draft: Draft) -> None:
    suite = table.source.suite
    tests_answers = "expected_response" in draft.cases if suite is None else suite.tests_answers
    if not table.roles.keys() & {"predicted", "predicted_entities"}:
        table.require("response" if tests_answers else "predicted")
    error = _filled(table.column("error"))
    error = error.mask(error.str.lower().isin([*_NULLS, "none", "na", "-"]))
    intent = _filled(table.column("predicted"))
    tested = (draft.cases if suite is None else suite.cases)["intent"]
    intent = intent.mask(intent.str.lower().isin(_NULLS) & ~intent.isin(tested.dropna().unique()))
    verdicts = error.str.lower().isin(["true", "false", "yes", "no", "0", "1"])
    if verdicts.any() and verdicts.sum() == error.count():
        raise table.source.error(
            f"has a column {quoted(table.header[table.roles['error']])} of true and false, which could mark "
            "wrong predictions or failed calls. Put each failed call's message there, or leave the column",
            Remedy("columns", "out with columns={'error': None} or --column error=.", "unused."),
        )
    predictions = {
        "intent": intent,
        "error": error,
        "reason": _filled(table.column("reason")),
        "response": table.column("response").replace("", None),
        "asked": cells.flags(draft, table.column("asked"), "asked", True),
    }
    for role in ("confidence", "latency"):
        if role in table.roles:
            predictions[role] = cells.numbers(draft, table.column(role), role)
    for role, name in (("tied_intents",) * 2, ("predicted_traits", "traits")):
        if role in table.roles:
            predictions[name] = cells.names(draft, table.column(role), role, PREDICTION_COLUMNS[name].default)
    if "skipped_rows" in table.roles:
        counts = pd.Series(cells.numbers(draft, table.column("skipped_rows"), "skipped_rows"))
        draft.skipped_earlier = int(counts.fillna(0).clip(0, limits.CASES).max())
    if "sources" in table.roles:
        # A judgement holds only for the very passages that were judged, spaces and all.
        predictions["sources"] = cells.names(draft, table.column("sources"), "sources", tidy=str)
    if "capabilities" in table.roles:
        used = table.column("capabilities")
        predictions["capabilities"] = cells.names(draft, used, "capabilities", None, split_names)
    fault = 'the ranking is {}. Write JSON such as [["greet", 0.9], ["thank", 0.1]].'
    rankings = cells.parsed(draft, table.column("ranking"), _ranking, fault)
    found = cells.entities(draft, table.column("predicted_entities"), "predicted_entities")
    draft.results = {
        "predictions": pd.DataFrame(predictions, copy=False),
        "entities": found.drop(columns="other_values"),
        "rankings": pd.DataFrame(
            [(position, *candidate) for position, ranking in rankings for candidate in ranking],
            columns=["case", "intent", "confidence", "details"],
        ),
        "judgements": cells.judgements(draft, table.column("judgements")),
    }


def _ranking(cell: str) -> list[tuple[str, float, str | None]]:
    candidates, details = cells.structure(cell), {}
    if isinstance(candidates, list):
        details = {item[0]: item[2] for item in candidates if isinstance(item, list) and len(item) == 3}
        candidates = [item[:2] if isinstance(item, list) else item for item in candidates]
    return with_details(ranked(candidates), details)


def _filled(column: Column) -> Column:
    """Return the cells without outer spaces, and missing where that leaves nothing."""
    stripped = column.str.strip()
    return stripped.mask(stripped == "")
