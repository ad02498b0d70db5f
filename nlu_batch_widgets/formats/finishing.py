"""The checks that every format shares, from a reader's draft to a suite."""

from collections.abc import Iterable
from typing import Any

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from ..errors import Problem, Remedy, SuiteError
from ..frames import Array, folded, is_written, nonempty, plain, repeat_numbers, texts, where
from ..identity import derived_ids, text_hashes, utterance_keys
from ..phrasing import counted, quoted
from ..suite import NONE_INTENTS, Suite
from . import limits
from .answer_checks import check_answers
from .draft import Draft
from .repair import reject_misplaced_predictions, repair_labels
from .source import Source

_SKIPPING = Remedy(
    "rows", "Mend them, or leave them out with skip_invalid=True (--skip-invalid).", "Mend them first."
)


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
    repeats = repeat_numbers(keys)
    _settle_ids(draft, keys, repeats)
    if repeats.any():
        _warn_of_conflicts(draft, keys, repeats, none_intents)
    if "expected_response" in draft.cases:
        check_answers(draft, source, details.get("methods", ()))

    problems = sorted([*source.problems, *draft.problems], key=lambda problem: problem.row or 0)
    errors = [problem for problem in problems if problem.severity == "error"]
    usable = where(~draft.rejected)
    if errors and not (skip_invalid and len(usable)):
        unusable = counted(len({error.row for error in errors}), draft.unit)
        remedy = _SKIPPING if len(usable) else None
        raise SuiteError(f"{source.name} has {unusable} that can't be used.", errors, remedy)
    if not len(usable):
        raise source.error("has no cases.")
    lost = "Unusable row {:,} of {:,} in the suite's file was left out when these results were made."
    problems += [
        Problem(None, "error", lost.format(number + 1, draft.skipped_earlier))
        for number in range(draft.skipped_earlier)
    ]
    suite = Suite(
        draft.cases, draft.entities, problems=pd.DataFrame(problems, columns=Problem._fields), **details
    )
    return suite.take(usable) if draft.rejected.any() else suite


def check_count(source: Source, cases: int) -> None:
    if cases > limits.CASES:
        raise source.error(f"has more than the limit of {limits.CASES:,} cases. Split it into smaller files.")


def _check_texts(draft: Draft) -> None:
    text = draft.cases["text"]
    blank = ~is_written(text) & ~draft.rejected
    draft.reject_all(
        (position, f"the utterance is empty. Write it in, or delete the {draft.unit}.")
        for position in where(blank)
    )
    limit = limits.UTTERANCE_CHARACTERS
    # Bytes are counted for free, and a text never has more characters than bytes.
    long = where(pc.binary_length(pa.array(text)).fill_null(0).to_numpy() > limit)
    draft.reject_all(
        (position, f"the utterance has {length:,} characters, over the limit of {limit:,}.")
        for position, length in zip(long, text.take(long).str.len(), strict=True)
        if length > limit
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
    elif "expected_response" in draft.cases:
        pass  # A case with no intent still has its answer tested.
    elif len(blank) > 1 and blank.all():
        draft.note("No case has an intent, so intents are not scored.")
    else:
        draft.warn(where(blank), lambda _: "the intent is empty, so it is not labelled or scored.")
    draft.cases["intent"] = intent


def _settle_ids(draft: Draft, keys: Array, repeats: Array) -> None:
    ids = draft.cases["id"]
    if not ids.count():
        draft.cases["id"] = derived_ids(keys, repeats)
        return
    ids = ids.str.strip()
    blank = ids.fillna("") == ""
    if blank.any():
        ids = ids.mask(blank, derived_ids(keys, repeats))
    given, numbers = ids, repeat_numbers(text_hashes(ids))
    if len(renamed := where(numbers)):
        names = plain(ids)
        taken = set(names)
        for position in renamed.tolist():
            name = f"{names[position]}#{numbers[position] + 1}"
            while name in taken:
                name += "#2"
            taken.add(name)
            names[position] = name
        ids = texts(names)
    draft.warn(
        renamed,
        lambda index: (
            f"the id {quoted(given.iat[renamed[index]])} is taken, so this case's is "
            f"{quoted(ids.iat[renamed[index]])}."
        ),
    )
    draft.cases["id"] = ids


def _warn_of_conflicts(draft: Draft, keys: Array, repeats: Array, none_intents: Iterable[str]) -> None:
    repeated = pd.Series(keys).isin(keys[repeats == 1]).to_numpy() & ~draft.rejected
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
