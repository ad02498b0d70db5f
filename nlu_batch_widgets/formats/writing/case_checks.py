"""What destinations can't hold of a suite and its cases. A check says so, and trims the suite to fit."""

import re
from collections.abc import Collection, Sequence

import numpy as np

from ...frames import NAMES, Array, Column, exploded, filled, folded, objects, where
from ...identity import derived_ids, utterance_keys
from ...methods import checks_of
from ...phrasing import counted, quoted
from ...suite import CASE_COLUMNS, NONE_INTENTS
from .export import Export, has_names, quoted_names

_LISTS = {
    "other_intents": "also accepting the intent",
    "traits": "the trait",
    "parent_intents": "the parent intent",
    "entity_order": "the entity order",
}


def note_description(export: Export) -> None:
    if export.suite.description:
        export.note(f"{export.destination} has no place for the suite's description.")


def note_ids_and_columns(export: Export, kept: Collection[str] = ()) -> None:
    cases = export.suite.cases
    if (cases["id"] != derived_ids(utterance_keys(cases))).any():
        export.note(f"{export.destination} has no place for the cases' ids.")
    if extras := [name for name in export.suite.extra_columns if name not in kept]:
        export.note(f"{export.destination} has no place for the other columns: {quoted_names(extras)}.")


def note_spurious_rule(export: Export, fully_labelled: Array | bool) -> None:
    """Say where the destination differs on whether an entity that is not labelled is a mistake."""
    if not len(export.suite.entities):
        return
    was, place = export.suite.cases["fully_labelled"].to_numpy(), export.destination
    becomes = np.broadcast_to(fully_labelled, len(was))
    export.note(
        f"Predicted entities that are not labelled were not judged; in {place} they count as spurious.",
        where(becomes & ~was),
    )
    export.note(
        f"Predicted entities that are not labelled counted as spurious; in {place} they are not judged.",
        where(was & ~becomes),
    )


def keep_one_intent(export: Export, no_intent: Sequence[str], columns: Collection[str] = ()) -> None:
    """For a destination whose cases have just one intent and these columns, and no id, traits or context."""
    note_ids_and_columns(export, columns)
    lose_answers(export)
    cases = export.suite.cases
    for column, what in _LISTS.items():
        export.lose(
            (position, f"{export.destination} has no place for {what} {quoted_names(names)}.")
            for position, names in export.cases_with(has_names(cases[column]), column)
        )
        cases[column] = filled(NAMES, len(cases))
    require_intents(export)
    respell_no_intent(export, no_intent)


def lose_answers(export: Export) -> None:
    """For a destination that tests no answers."""
    if not export.suite.tests_answers:
        return
    tested = checks_of(export.suite)["case"].unique().tolist()
    fault = f"{export.destination} has no place for the test of its answer. Saving anyway drops that."
    export.lose((position, fault) for position in tested)
    lose_earlier_turns(export)
    if len(tested) < len(export.suite):
        export.note(f"{export.destination} has no place for the columns that test answers.")


def lose_earlier_turns(export: Export) -> None:
    fault = "it continues a conversation, and this file holds single cases. Saving anyway makes it one."
    export.lose((position, fault) for position in export.suite.earlier_turns())


def require_intents(export: Export) -> None:
    cases = export.suite.cases
    unlabelled = cases["intent"].isna().to_numpy() & ~has_names(cases["traits"])
    fault = f"{export.destination} needs an intent, and it has none. Saving anyway leaves the case out."
    export.lose((position, fault) for position in where(unlabelled).tolist())
    export.leave_out_cases(unlabelled)


def limit_count(export: Export, count: int, most: int, noun: str, plural: str = "") -> None:
    if count > most:
        export.refuse(
            f"There are {counted(count, noun, plural)}, and {export.destination} takes {most:,}. Split the "
            "suite. Saving anyway writes them all, in a file that its importer will refuse."
        )


def limit_length(export: Export, most: int) -> None:
    export.lose(
        (
            position,
            f"it has {len(text):,} characters, and {export.destination} takes {most:,}. "
            "Saving anyway writes it whole.",
        )
        for position, text in enumerate(export.texts)
        if len(text) > most
    )


def respell_no_intent(export: Export, spellings: Sequence[str]) -> None:
    """Write "no intent" in one of the vendor's spellings: the first, unless it is in another already."""
    suite, place = export.suite, export.destination
    usual, theirs = set(map(folded, NONE_INTENTS)), set(map(folded, spellings))
    if set(map(folded, suite.none_intents)) != usual:
        export.note(f"{place} has no place for the suite's own none_intents. Give them again when loading.")
    real = {name for name in suite.intent_names if not suite.means_no_intent(name)}
    for column in ("intent", "other_intents"):
        export.lose(
            (position, f"{quoted(name)} is an intent in this suite, but means no intent in {place}.")
            for position, name in _uses(export, column, {name for name in real if folded(name) in theirs})
        )
    respelled = {name: spellings[0] for name in suite.intent_names if name not in {*real, *spellings}}
    for name in respelled:
        export.note(f"{quoted(name)} means no intent, which is written as {quoted(spellings[0])}.")
    for column in ("intent", "other_intents"):
        _rename(export, column, respelled)


def mend_names(
    export: Export, columns: Sequence[str], forbidden: str, rule: str, longest: int | None = None
) -> None:
    """Rename, keeping them distinct, the names in these columns that break the destination's rule.

    `forbidden` matches what an underscore must replace. The column `name` is that of the labels.
    """
    names = dict.fromkeys(name for column in columns for name in _names(export, column)[1].unique())
    taken, renamed = set(map(folded, names)), {}
    for name in names:
        if (stem := re.sub(forbidden, "_", name)[:longest]) != name:
            renamed[name] = _unused(stem.rstrip(), taken, longest)
    for column in columns:
        export.lose(
            (
                position,
                f"{quoted(name)} can't be a name: {rule}. Saving anyway writes {quoted(renamed[name])}.",
            )
            for position, name in _uses(export, column, renamed)
        )
        _rename(export, column, renamed)


def _unused(stem: str, taken: set[str], longest: int | None) -> str:
    name, number = stem, 1
    while folded(name) in taken:
        number += 1
        name = f"{stem[: longest and longest - len(str(number)) - 1]}_{number}"
    taken.add(folded(name))
    return name


def _names(export: Export, column: str) -> tuple[Array, Column]:
    """Return the case of each name in a column, and the names."""
    suite = export.suite
    if column not in CASE_COLUMNS:
        return suite.entities["case"].to_numpy(), suite.entities[column]
    if column == "intent":
        return where(suite.cases[column].notna()), suite.cases[column].dropna()
    return exploded(suite.cases[column])


def _uses(export: Export, column: str, wanted: Collection[str]) -> list[tuple[int, str]]:
    owners, names = _names(export, column)
    used = names.isin(list(wanted)).to_numpy()
    return list(dict.fromkeys(zip(owners[used].tolist(), names[used].tolist(), strict=True)))


def _rename(export: Export, column: str, renamed: dict[str, str]) -> None:
    if not renamed:
        return
    frame = export.suite.cases if column in CASE_COLUMNS else export.suite.entities
    if column in _LISTS:
        frame[column] = objects(tuple(renamed.get(name, name) for name in names) for names in frame[column])
    else:
        frame[column] = frame[column].map(renamed).astype("str").fillna(frame[column])
