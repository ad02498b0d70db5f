"""Mends the labels that can be mended without guessing, and drops those that point nowhere."""

import json
from collections.abc import Iterator

import numpy as np
import pandas as pd

from ..frames import conform, plain
from ..phrasing import quoted
from ..prediction import DEEPEST_VALUE, misplaced, storable_json
from ..run import FOUND_COLUMNS
from .characters import Characters, Kind
from .draft import Draft


def _deep_values(entities: pd.DataFrame) -> Iterator[tuple[int, str]]:
    """Yield the case and the fault of each JSON value that is nested too deeply to be compared or saved."""
    values = entities.loc[entities["syntax"] == "json", ["case", "value"]]
    for case, value in values[values["value"].str.len() > 2 * DEEPEST_VALUE].itertuples(index=False):
        try:
            storable_json(json.loads(value))
        except ValueError as error:
            yield case, f"among its entities, {error}."


def reject_misplaced_predictions(draft: Draft) -> None:
    """A label can be mended. A prediction can't, as that would change what the bot is scored on."""
    found = draft.results["entities"] = conform(draft.results.get("entities", pd.DataFrame()), FOUND_COLUMNS)
    draft.reject_all(_deep_values(found))
    found = found[found["start"].notna()]
    if not len(found):
        return
    found = found.assign(length=draft.cases["text"].str.len().to_numpy(np.int64, na_value=0)[found["case"]])
    found = found[(found["start"] < 0) | (found["start"] >= found["end"]) | (found["end"] > found["length"])]
    for case, *entity in found[["case", "name", "start", "end", "length"]].itertuples(index=False):
        draft.reject(case, f"among its predictions, {misplaced(*entity)}.")


def repair_labels(draft: Draft) -> None:
    labels = draft.entities
    if not len(labels):
        return
    labels["name"] = labels["name"].str.strip()
    for column in ("role", "group", "parent"):
        if labels[column].count():
            labels[column] = labels[column].str.strip().replace("", None)
    draft.reject_all(_deep_values(labels))
    case = labels["case"].to_numpy()
    nameless = (labels["name"].fillna("") == "").to_numpy()
    draft.reject_all((position, "a label has no name. Name its entity.") for position in case[nameless])

    placed = (labels["start"].notna() | labels["end"].notna()).to_numpy()
    if not placed.any():
        return
    characters = Characters(draft.cases["text"])
    given_start, given_end = (labels[column].to_numpy(np.int64, na_value=-1) for column in ("start", "end"))
    start, end = given_start.copy(), np.minimum(given_end, characters.lengths[case])
    padded = (characters.kind(case, start) == Kind.SPACE) | (characters.kind(case, end - 1) == Kind.SPACE)
    padded = np.flatnonzero(padded & (start >= 0) & (start < end))
    for row, text in zip(padded.tolist(), plain(draft.cases["text"].take(case[padded])), strict=True):
        covered = text[start[row] : end[row]]
        start[row] += len(covered) - len(covered.lstrip())
        end[row] = start[row] + len(covered.strip())

    nowhere = placed & ((start < 0) | (start >= end))
    lost = np.flatnonzero(nowhere)
    mended = np.flatnonzero(placed & ~nowhere & ((start != given_start) | (end != given_end)))

    def mending(index: int) -> str:
        row = mended[index]
        fault = "ran past the end of the text"
        if given_end[row] <= characters.lengths[case[row]]:
            fault = "started or ended on a space"
        covered = str(draft.cases["text"].iat[case[row]])[start[row] : end[row]]
        return f"the label {quoted(labels['name'].iat[row])} {fault}. It now covers {quoted(covered)}."

    draft.warn(case[mended], mending)
    draft.warn(
        case[lost],
        lambda index: (
            f"the label {quoted(labels['name'].iat[lost[index]])} covers no part of the text, so it was "
            "dropped. Correct its offsets."
        ),
    )
    labels["start"], labels["end"] = (labels[c].mask(placed, v) for c, v in (("start", start), ("end", end)))
    if len(lost):
        # A right prediction of the dropped label must not count as spurious.
        draft.cases.loc[case[lost], "fully_labelled"] = False
        draft.entities = labels[~nowhere].reset_index(drop=True)
