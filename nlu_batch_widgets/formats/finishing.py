"""The checks that every format shares, from a reader's draft to a suite."""

from collections.abc import Iterable
from typing import Any

import numpy as np
import pandas as pd

from ..errors import Problem, SuiteError, counted, quoted
from ..frames import Array, folded, nonempty, repeat_numbers, where
from ..suite import NONE_INTENTS, Suite, derived_ids, utterance_keys
from . import limits
from .draft import Draft
from .repair import reject_misplaced_predictions, repair_labels
from .source import Source


def finish(draft: Draft, source: Source, *, skip_invalid: bool, **details: Any) -> Suite:
    """Return the suite of the draft's usable cases. `details` overrule what the file says of itself."""
    check_count(source, len(draft.cases))
    details = {"name": "suite" if source.is_frame else source.stem} | draft.details | details
    none_intents = details.get("none_intents", NONE_INTENTS)
    _check_texts(draft)
    repair_labels(draft)
    if draft.results:
        reject_misplaced_predictions(draft)
    _settle_blank_intents(draft, source, none_intents)
    keys = utterance_keys(draft.cases)
    _settle_ids(draft, keys)
    _warn_of_conflicts(draft, keys, none_intents)

    problems = sorted([*source.problems, *draft.problems], key=lambda problem: problem.row or 0)
    errors = [problem for problem in problems if problem.severity == "error"]
    usable = where(~draft.rejected)
    if errors and not (skip_invalid and len(usable)):
        unusable = counted(len({error.row for error in errors}), draft.unit)
        way_out = " Mend them, or leave them out with skip_invalid=True (--skip-invalid)." * bool(len(usable))
        raise SuiteError(f"{source.name} has {unusable} that can't be used.{way_out}", errors)
    if not len(usable):
        raise source.error("has no cases.")
    suite = Suite(
        draft.cases, draft.entities, problems=pd.DataFrame(problems, columns=Problem._fields), **details
    )
    return suite.take(usable) if draft.rejected.any() else suite


def check_count(source: Source, cases: int) -> None:
    if cases > limits.CASES:
        raise source.error(f"has more than the limit of {limits.CASES:,} cases. Split it into smaller files.")


def _check_texts(draft: Draft) -> None:
    text = draft.cases["text"]
    lengths = text.str.len().fillna(0).to_numpy(np.int64)
    blank = ((lengths == 0) | text.str.isspace().to_numpy()) & ~draft.rejected
    draft.reject_all(
        (position, f"the utterance is empty. Write it in, or delete the {draft.unit}.")
        for position in where(blank)
    )
    limit = limits.UTTERANCE_CHARACTERS
    draft.reject_all(
        (position, f"the utterance has {lengths[position]:,} characters, over the limit of {limit:,}.")
        for position in where(lengths > limit)
    )


def _settle_blank_intents(draft: Draft, source: Source, none_intents: tuple[str, ...]) -> None:
    intent = draft.cases["intent"].str.strip()
    blank = (intent.fillna("") == "").to_numpy(copy=True)
    intent = intent.mask(blank) if blank.any() else intent
    blank[nonempty(draft.cases["traits"])] = False
    if source.blank_intent == "none" and blank.any():
        if not none_intents:
            raise SuiteError("blank_intent='none' needs a name for no intent, but none_intents is empty.")
        intent = intent.mask(blank, none_intents[0])
    elif len(blank) > 1 and blank.all():
        draft.note("No case has an intent, so intents are not scored.")
    else:
        draft.warn(where(blank), lambda _: "the intent is empty, so it is not labelled or scored.")
    draft.cases["intent"] = intent


def _settle_ids(draft: Draft, keys: Array) -> None:
    ids = draft.cases["id"]
    if not ids.count():
        draft.cases["id"] = derived_ids(keys)
        return
    ids = ids.str.strip()
    blank = ids.fillna("") == ""
    if blank.any():
        ids = ids.mask(blank, derived_ids(keys))
    given = ids
    while (repeats := repeat_numbers(pd.factorize(ids)[0])).any():
        ids = ids.mask(repeats > 0, ids + "#" + pd.Series(repeats + 1).astype("str"))
    renamed = where(ids != given)
    draft.warn(
        renamed,
        lambda index: (
            f"the id {quoted(given.iat[renamed[index]])} is taken, so this case's is "
            f"{quoted(ids.iat[renamed[index]])}."
        ),
    )
    draft.cases["id"] = ids


def _warn_of_conflicts(draft: Draft, keys: Array, none_intents: Iterable[str]) -> None:
    repeated = pd.Series(keys).duplicated(keep=False).to_numpy() & ~draft.rejected
    if not repeated.any():
        return
    intent, nones = draft.cases["intent"], set(map(folded, none_intents))
    positions = where(repeated & intent.notna().to_numpy())
    codes, names = pd.factorize(intent.take(positions))
    meanings = pd.factorize(np.array(["" if folded(name) in nones else folded(name) for name in names]))[0]
    later, first = _disagreements(positions, keys, meanings[codes])
    draft.warn(
        later,
        lambda index: (
            f"labelled {quoted(intent.iat[later[index]])} here, but {quoted(intent.iat[first[index]])} in "
            f"{draft.place(first[index])}. Both are kept."
        ),
    )

    labels = draft.entities[repeated[draft.entities["case"].to_numpy()]]
    fingerprints = np.zeros(len(keys), np.uint64)
    hashes = pd.util.hash_pandas_object(labels[["name", "start", "end"]], index=False)
    np.add.at(fingerprints, labels["case"].to_numpy(), hashes.to_numpy())
    positions = where(repeated & draft.cases["fully_labelled"].to_numpy())
    later, first = _disagreements(positions, keys, fingerprints[positions])
    draft.warn(
        later,
        lambda index: f"its entities are labelled otherwise in {draft.place(first[index])}.",
    )


def _disagreements(positions: Array, keys: Array, labels: Array) -> tuple[Array, Array]:
    """Return the cases that are labelled unlike the first of the same utterance, and those firsts."""
    groups, distinct = pd.factorize(keys[positions])
    firsts = np.empty(len(distinct), np.int64)
    firsts[groups[::-1]] = np.arange(len(groups))[::-1]
    differs = labels != labels[firsts[groups]]
    return positions[differs], positions[firsts[groups[differs]]]
