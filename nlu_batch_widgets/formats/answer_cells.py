"""Reads the columns of a table that say how to test an answer."""

import math
import re
from collections import defaultdict
from functools import cache

from ..errors import SuiteError
from ..frames import NAMES, Column, conform, filled, nonempty, objects, plain, where
from ..keywords import split_keywords
from ..methods import checks_of
from ..suite import ANSWER_COLUMNS, CASE_COLUMNS, Suite
from . import cells
from .answer_checks import lowered
from .answer_headers import ANSWER_ROLES, CAPABILITY_ROLES
from .draft import Draft
from .method_cells import is_partial_match, method_texts, pass_score, with_pass_score, written_check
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
    _read_set(table, draft, usual_methods)
    _read_methods(draft, table.column("pass_score"))


def split_names(cell: str) -> tuple[str, ...]:
    return tuple(name for part in re.split(r"[,;|\n]", cell) if (name := part.strip()))


def _read_set(table: Table, draft: Draft, usual_methods: tuple[str, ...]) -> None:
    """Read what the comments above the header, or a column of ours, say of the whole set."""
    stated = {
        found["what"].casefold().split()[-1].removesuffix("s"): (row, value)
        for row, line in enumerate(table.above, 1)
        if (found := _STATED.match(line)) and (value := found["value"].strip())
    }
    if "name" in stated:
        draft.details["name"] = stated["name"][1]
    row, texts = 0, usual_methods
    if "method" in stated:
        row, texts = stated["method"][0], method_texts(stated["method"][1])
    column = cells.names(draft, table.column("set_methods"), "set_methods", split=method_texts)
    for position in nonempty(column)[:1]:
        row, texts = table.rows[position], column.iat[position]
    try:
        checks = list(map(written_check, texts))
        if "score" in stated:
            row, score = stated["score"][0], pass_score(stated["score"][1])
            checks = [with_pass_score(one, score) if math.isnan(one.pass_score) else one for one in checks]
    except SuiteError as error:
        raise table.source.error(f"has a fault in {table.unit} {row}. {error}") from None
    draft.details["methods"] = tuple(map(str, checks))
    if any(map(is_partial_match, texts)):
        draft.cases["methods"] = objects(own or texts for own in draft.cases["methods"])
    if "score" in stated and not checks:
        draft.details["pass_score"] = stated["score"][1]


def _read_methods(draft: Draft, scores: Column) -> None:
    """Give the cases' methods our spelling, and the pass score that stands beside them."""
    cases = draft.cases
    written, keywords = plain(cases["methods"]), plain(cases["keywords"])
    expected, given = plain(cases["expected_response"]), plain(scores.fillna("").str.strip())
    if set_score := draft.details.pop("pass_score", None):
        given = [score or set_score for score in given]
    inherited = _inherited(draft) if any(given) else {}
    spelled, methods = cache(_spelled), []
    for position, (texts, score) in enumerate(zip(written, given, strict=True)):
        try:
            own, is_partial = spelled(texts or (inherited.get(position, ()) if score else ()), score)
        except SuiteError as error:
            draft.reject(position, lowered(error))
            own, is_partial = (), False
        methods.append(own)
        if is_partial and not keywords[position] and (phrase := (expected[position] or "").strip()):
            keywords[position] = (phrase,)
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


def _spelled(texts: tuple[str, ...], score: str) -> tuple[tuple[str, ...], bool]:
    checks = list(map(written_check, texts))
    if score.casefold() not in cells.NO_NUMBER:
        number = pass_score(score)
        checks = [with_pass_score(one, number) if math.isnan(one.pass_score) else one for one in checks]
    return tuple(dict.fromkeys(map(str, checks))), any(map(is_partial_match, texts))
