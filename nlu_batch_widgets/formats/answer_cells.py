"""Reads the columns of a table that say how to test an answer."""

import re
from collections import defaultdict

import pandas as pd

from ..errors import SuiteError
from ..frames import NAMES, Column, conform, filled, nonempty, objects, plain, where
from ..keywords import split_keywords
from ..methods import checks_of
from ..suite import ANSWER_COLUMNS, CASE_COLUMNS, Suite
from . import cells
from .answer_checks import lowered
from .answer_headers import ANSWER_ROLES, CAPABILITY_ROLES
from .draft import Draft
from .method_cells import is_partial_match, method_texts, spelled
from .tables import Table

_STATED = re.compile(r"#\s*(?P<what>test set name|test methods?|pass(?:ing)? score)\s*:(?P<value>.*)", re.I)


def has_answers(table: Table) -> bool:
    return bool(table.roles.keys() & ANSWER_ROLES.keys()) or (
        "response" in table.roles and not table.roles.keys() & {"intent", "entities", "traits"}
    )


def read_answers(table: Table, draft: Draft, usual_methods: tuple[str, ...] = ()) -> None:
    """Add the answer columns. `usual_methods` are the set's, unless the table states others."""
    columns = {name: table.column(name).replace("", None) for name in ("expected_response", "source_passage")}
    columns["conversation"] = table.column("conversation").str.strip().replace("", None)
    columns["keywords"] = cells.names(draft, table.column("keywords"), "keywords", split=split_keywords)
    columns["methods"] = cells.names(draft, table.column("methods"), "the method", split=method_texts)
    columns["expected_capabilities"] = filled(NAMES, len(table.rows))
    for role in CAPABILITY_ROLES:
        if role in table.roles:
            columns["expected_capabilities"] += cells.names(
                draft, table.column(role), role, split=split_names
            )
    draft.cases = conform(draft.cases.assign(**columns), CASE_COLUMNS | ANSWER_COLUMNS)
    set_score = _read_set(table, draft, usual_methods)
    _read_methods(draft, table.column("pass_score"), set_score)
    _doubt_turn_order(table, draft)


def _doubt_turn_order(table: Table, draft: Draft) -> None:
    if draft.cases["conversation"].count():
        turns = pd.to_numeric(table.named("turn"), errors="coerce")
        draft.warn(
            where(turns.groupby(draft.cases["conversation"].to_numpy()).diff() < 0),
            lambda _: (
                "its turn is lower than the one before, and turns are sent in row order. Sort the rows."
            ),
        )


def split_names(cell: str) -> tuple[str, ...]:
    return tuple(name for part in re.split(r"[,;|\n]", cell) if (name := part.strip()))


def stated_of_set(table: Table) -> dict[str, tuple[int, str]]:
    """Return the row and text of the set's `name`, `method` and `score`, from comments above the header."""
    return {
        found["what"].casefold().split()[-1].removesuffix("s"): (row, value)
        for row, line in enumerate(table.above, 1)
        if (found := _STATED.match(line)) and (value := found["value"].strip())
    }


def _read_set(table: Table, draft: Draft, usual_methods: tuple[str, ...]) -> str:
    """Read what comments, or a column of ours, say of the whole set. Return any pass score that they give."""
    stated = stated_of_set(table)
    if "name" in stated:
        draft.details["name"] = stated["name"][1]
    row, texts = 0, usual_methods
    if "method" in stated:
        row, texts = stated["method"][0], method_texts(stated["method"][1])
    column = cells.names(draft, table.column("set_methods"), "set_methods", split=method_texts)
    for position in nonempty(column)[:1]:
        row, texts = table.rows[position], column.iat[position]
    score_row, score = stated.get("score", (0, ""))
    for row_at_fault, part in ((row, (texts, "")), (score_row, ((), score))):
        try:
            spelled(*part)
        except SuiteError as error:
            raise table.source.error(f"has a fault in {table.unit} {row_at_fault}. {error}") from None
    draft.details["methods"] = spelled(texts, score)
    if any(map(is_partial_match, texts)):
        draft.cases["methods"] = objects(own or texts for own in draft.cases["methods"])
    return score


def _read_methods(draft: Draft, scores: Column, set_score: str) -> None:
    """Give the cases' methods our spelling, and the pass score that stands beside them."""
    cases = draft.cases
    written, keywords = plain(cases["methods"]), plain(cases["keywords"])
    expected, given = plain(cases["expected_response"]), plain(scores.fillna("").str.strip())
    has_set_methods = bool(draft.details["methods"])
    inherited = _inherited(draft) if set_score or any(given) else {}
    methods = []
    for position, (texts, score) in enumerate(zip(written, given, strict=True)):
        if not texts and (score or (set_score and not has_set_methods)):
            texts = inherited.get(position, ())
        try:
            methods.append(spelled(texts, score or set_score))
        except SuiteError as error:
            draft.reject(position, lowered(error))
            methods.append(())
        if any(map(is_partial_match, texts)) and (phrase := (expected[position] or "").strip()):
            keywords[position] = keywords[position] or (phrase,)
    cases["methods"], cases["keywords"] = objects(methods), objects(keywords)
    draft.warn(
        where(scores.str.fullmatch(r"\s*1(\.0*)?\s*")),
        lambda _: "the pass score is 1 out of 100. If it means 100%, write 100.",
    )


def _inherited(draft: Draft) -> dict[int, tuple[str, ...]]:
    """Return the methods that each case would get if it named none, without their pass scores."""
    cases = draft.cases.assign(methods=filled(NAMES, len(draft.cases)))
    checks = checks_of(Suite(cases, draft.entities, methods=draft.details["methods"]))
    inherited: dict[int, tuple[str, ...]] = defaultdict(tuple)
    for case, method, is_any in zip(
        *(plain(checks[n]) for n in ("case", "method", "any_keyword")), strict=True
    ):
        inherited[case] += (method + ":any" * is_any,)
    return inherited
