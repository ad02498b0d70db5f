"""Pairs the rows of a predictions file with the cases of a separate suite."""

from collections.abc import Callable
from dataclasses import replace

import numpy as np
import pandas as pd

from ..errors import Problem, Remedy, SuiteError
from ..frames import Array, Column, conform, folded, plain, repeat_numbers, texts, where
from ..phrasing import counted, quoted
from ..run import FOUND_COLUMNS, PREDICTION_COLUMNS, Run
from ..suite import Suite
from .draft import Draft
from .repair import reject_misplaced_predictions
from .source import Source

_AS_ERRORS = Remedy(
    "rows", "Mend them, or count them as errors with skip_invalid=True (--skip-invalid).", "Mend them first."
)


def joined_run(draft: Draft, source: Source, suite: Suite, *, skip_invalid: bool) -> Run:
    """With `skip_invalid`, a prediction that can't be read makes its case an error."""
    results = draft.results
    results["entities"] = conform(results.get("entities", pd.DataFrame()), FOUND_COLUMNS)
    rows = _pair(draft, source, suite)
    reject_misplaced_predictions(draft)
    if draft.rejected.any():
        if not skip_invalid:
            raise SuiteError(
                f"{source.name} has {counted(int(draft.rejected.sum()), 'prediction')} that can't be used.",
                [problem for problem in draft.problems if problem.severity == "error"],
                _AS_ERRORS,
            )
        results["predictions"] = conform(results["predictions"], PREDICTION_COLUMNS)
        results["predictions"].loc[draft.rejected, "error"] = "The recorded prediction can't be read."
        results["entities"] = results["entities"][~draft.rejected[results["entities"]["case"]]]
    noticed = pd.DataFrame([*source.problems, *draft.problems], columns=Problem._fields)
    noticed["message"] = f"{source.name}: " + noticed["message"].astype("str")
    return draft.run_of(replace(suite, problems=pd.concat([suite.problems, noticed])), rows)


def _pair(draft: Draft, source: Source, suite: Suite) -> Array:
    """Return the draft's row for each case of the suite, and give those rows the suite's own text."""
    ids, said = draft.cases["id"].str.strip(), draft.cases["text"]
    has_text = bool(said.count())
    known = pd.Index(suite.cases["id"]).get_indexer(pd.Index(ids))
    if (known >= 0).any() or not has_text:
        case, way = known, "id"
    else:
        case, way = by_text(said, suite.cases["text"], _loose), "text and order"

    faults = dict.fromkeys(where(case < 0), f"the suite has no such case. It was looked for by {way}.")
    if way == "id":
        faults |= {
            row: f"the suite has no case with the id {quoted(ids.fillna('').iat[row])}." for row in faults
        }
        faults |= {
            row: f"the id {quoted(ids.iat[row])} has a prediction already."
            for row in where((case >= 0) & (repeat_numbers(case) > 0))
        }
    own = suite.cases["text"].take(np.maximum(case, 0)).reset_index(drop=True)
    reworded = where((case >= 0) & said.notna() & (said != own))
    for row in reworded[(_loose(said.take(reworded)) != _loose(own.take(reworded))).to_numpy()]:
        faults[row] = f"the case with its id, {quoted(ids.iat[row])}, says {quoted(own.iat[row])}."
    problems = [draft.problem(row, "error", faults[row]) for row in sorted(faults)]

    row_of = np.full(len(suite), -1)
    row_of[case[case >= 0]] = where(case >= 0)
    unanswered = where(row_of < 0)
    names = (plain(suite.cases[name].take(unanswered)) for name in ("id", "text"))
    problems += [
        Problem(
            None, "error", f"The suite's case {position + 1} ({quoted(text)}, id {id_}) has no prediction."
        )
        for position, id_, text in zip(unanswered, *names, strict=True)
    ]
    if problems:
        raise SuiteError(
            f"{source.name} ({counted(len(case), 'prediction')}) does not match the suite "
            f"{quoted(suite.name)} ({counted(len(suite), 'case')}). Give the suite that they were made for.",
            problems,
        )
    _move_spans(draft, reworded, own)
    draft.cases["text"] = own
    return row_of


def by_text(said: Column, written: Column, loose: Callable[[Column], Column]) -> Array:
    """Pair the nth appearance of a text with the suite's nth, as written or else as `loose` makes it."""
    if len(said) == len(written) and (said == written).all():
        return np.arange(len(said))
    case = _nth_appearances(said, written)
    rows, free = where(case < 0), np.setdiff1d(np.arange(len(written)), case)
    case[rows] = np.append(free, -1)[_nth_appearances(loose(said.take(rows)), loose(written.take(free)))]
    return case


def _nth_appearances(said: Column, written: Column) -> Array:
    codes = pd.factorize(pd.concat([said.fillna(""), written]))[0]
    left, right = (part + repeat_numbers(part) * len(codes) for part in np.split(codes, [len(said)]))
    return np.array(pd.Index(right).get_indexer(pd.Index(left)))


def _loose(column: Column) -> Column:
    return texts([folded(text) for text in plain(column.fillna(""))])


def _move_spans(draft: Draft, reworded: Array, own: Column) -> None:
    """Offsets count from the start of the file's text, which may have lost or gained leading spaces."""
    found = draft.results["entities"]
    if len(reworded) and len(found):
        shift = np.zeros(len(own), np.int64)
        for column, sign in ((own.take(reworded), 1), (draft.cases["text"].take(reworded), -1)):
            shift[reworded] += sign * (column.str.len() - column.str.lstrip().str.len()).to_numpy(np.int64)
        for edge in ("start", "end"):
            found[edge] += shift[found["case"].to_numpy()]
