"""Copilot Studio's results export: a row a case, and four more columns for each method."""

import re
from collections.abc import Iterator
from dataclasses import replace
from typing import Any, NamedTuple

import pandas as pd

from ..errors import SuiteError
from ..frames import Column, objects, plain
from ..phrasing import quoted
from ..run import JUDGEMENT_COLUMNS
from .answer_checks import lowered
from .draft import Draft
from .headers import squeezed
from .method_cells import spelled, written_check
from .plain_table import read_cases
from .source import Source
from .tables import Table, header_of, read_table

JUDGE = "Copilot Studio"

_PARTS = ("testmethodtype", "result", "passingscore", "explanation")
_OF_A_METHOD = re.compile(rf"(?:{'|'.join(_PARTS)})(\d*)")
_VERDICTS = {"pass": "pass", "passed": "pass", "fail": "fail", "failed": "fail", "invalid": "invalid"}
_SCORE = re.compile(r"(?P<score>100|\d\d?(?:[.,]\d+)?)\s*/\s*100\b[\s:.–—-]*")
_PATH_OR_BREAK = re.compile(
    r"(?P<path>\b[A-Za-z]:\\(?![nr](?![a-z]))[^\s\\]*(?:\\(?!n(?![a-z]))[^\s\\]+)*)|(?:\\r)?\\n"
)


class _Finding(NamedTuple):
    case: int
    method: str
    result: str
    pass_score: str
    explanation: str


def recognises(source: Source) -> bool:
    header = header_of(source)
    return "actualresponse" in header and any(
        f"result{number}" in header and f"testmethodtype{number}" in header for number in ("", "1")
    )


def read(source: Source) -> Draft:
    table = read_table(source)
    unwanted = _OF_A_METHOD if source.wants_run else re.compile(f"actualresponse|{_OF_A_METHOD.pattern}")
    own = [index for index, name in enumerate(table.header) if not unwanted.fullmatch(squeezed(name))]
    header, cells = [table.header[index] for index in own], [table.cells[index] for index in own]
    for index, name in enumerate(header):
        if squeezed(name) in ("expectedresponse", "actualresponse"):
            cells[index] = _with_line_breaks(cells[index])
    cases = replace(table, header=header, cells=cells)
    draft = read_cases(cases, tests_answers=True)

    methods: list[tuple[str, ...]] = [() for _ in table.rows]
    judgements = []
    for finding in _findings(table):
        try:
            methods[finding.case] += spelled((finding.method,), finding.pass_score)
            judgements += [_judgement(finding)] if finding.result else []
        except SuiteError as error:
            draft.reject(finding.case, lowered(error))
    draft.cases["methods"] = objects(methods)
    if source.wants_run:
        found = pd.DataFrame(judgements, columns=list(JUDGEMENT_COLUMNS)).sort_values("case", kind="stable")
        draft.results |= {"judgements": found, "target": JUDGE}
        draft.judged_against = cases.named("expectedResponse")
        _mark_failed_calls(draft.results["predictions"], found)
    return draft


def _findings(table: Table) -> Iterator[_Finding]:
    numbers = (found[1] for name in table.header if (found := _OF_A_METHOD.fullmatch(squeezed(name))))
    for number in sorted(set(numbers), key=lambda number: (len(number), number)):
        columns = [_with_line_breaks(table.named(part + number)).fillna("").str.strip() for part in _PARTS]
        for case, cells in enumerate(zip(*map(plain, columns), strict=True)):
            if cells[0] or cells[1]:
                yield _Finding(case, *cells)


def _judgement(finding: _Finding) -> dict[str, Any]:
    result, opening = finding.result.casefold(), _SCORE.match(finding.explanation)
    row = {"case": finding.case, "method": written_check(finding.method).method, "judge": JUDGE}
    if result == "error":
        return row | {"error": finding.explanation or f"{JUDGE} reported an error."}
    if result not in _VERDICTS:
        raise SuiteError(f"The result is {quoted(finding.result)}. Write Pass, Fail, Invalid or Error.")
    if opening and result != "invalid":
        row["score"] = float(opening["score"].replace(",", "."))
    reason = finding.explanation[opening.end() if opening else 0 :]
    return row | {"verdict": _VERDICTS[result], "reason": reason or None}


def _mark_failed_calls(predictions: pd.DataFrame, judgements: pd.DataFrame) -> None:
    """With an error and no answer, it was the agent that failed, and not the judge."""
    errors = judgements.dropna(subset="error").groupby("case")["error"].first()
    errors = errors.reindex(predictions.index).astype("str").where(predictions["response"].isna())
    predictions["error"] = predictions["error"].fillna(errors)


def _with_line_breaks(cells: Column) -> Column:
    r"""Some exports spell a line break as `\n`. Where there are real ones, or in `C:\new`, it is text."""
    if not cells.str.contains(r"\n", regex=False).any() or cells.str.contains("\n", regex=False).any():
        return cells
    return cells.str.replace(_PATH_OR_BREAK, lambda found: found["path"] or "\n", regex=True)
