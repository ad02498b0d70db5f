"""A suite says what is expected. The same type holds test cases and training data."""

from dataclasses import dataclass, field, replace
from typing import Self

import numpy as np
import pandas as pd
import pyarrow as pa

from .errors import SuiteError, counted, listed, quoted
from .frames import (
    FLAG,
    NAMES,
    OFFSET,
    POSITION,
    TEXT,
    Array,
    Column,
    Kind,
    conform,
    folded,
    nonempty,
    repeat_numbers,
    rows_of_cases,
    texts,
)

NONE_INTENTS = (
    "None",
    "oos",
    "out_of_scope",
    "NO_MATCH",
    "NO_NODES_DETECTED",
    "nlu_fallback",
    "FallbackIntent",
    "Default Fallback Intent",
)

CASE_COLUMNS = {
    "id": TEXT,
    "text": TEXT,
    "intent": TEXT,
    "other_intents": NAMES,
    "traits": NAMES,
    "parent_intents": NAMES,
    "entity_order": NAMES,
    "fully_labelled": FLAG,
}
SPAN_COLUMNS = {
    "case": POSITION,
    "name": TEXT,
    "start": OFFSET,
    "end": OFFSET,
    "value": TEXT,
    "role": TEXT,
    "group": TEXT,
    "parent": TEXT,
    "syntax": Kind("str", "text"),
}
LABEL_COLUMNS = SPAN_COLUMNS | {"other_values": NAMES}
PROBLEM_COLUMNS = {"row": OFFSET, "severity": TEXT, "message": TEXT}


@dataclass(eq=False, repr=False)
class Suite:
    """Utterances, and what a bot should make of them. Make one with `load_suite`."""

    cases: pd.DataFrame
    """A row a case, in file order. `intent` is the first acceptable intent as the file spells it, and is
    missing where the case is not labelled. `fully_labelled` says that all the case's entities are labelled,
    so that any other prediction is spurious. Columns that we don't know follow ours."""

    entities: pd.DataFrame = field(default_factory=pd.DataFrame)
    """A row a label, ordered by `case`, its row position in `cases`. `text[start:end]` is the label.
    `value` is missing unless the label states one, and `syntax` says how to read it: `text`, `kore` or
    `json`. `parent` is the name of the label that this one is nested in."""

    name: str = "suite"
    description: str = ""

    problems: pd.DataFrame = field(default_factory=pd.DataFrame)
    """What was repaired, doubted (`warning`) or left out (`error`) while reading."""

    format: str = "table"
    """The format that the suite was read from."""

    none_intents: tuple[str, ...] = NONE_INTENTS
    """The names that mean "no intent", in labels and predictions alike, in any letter case."""

    def __post_init__(self) -> None:
        has_ids = "id" in self.cases
        self.cases = conform(self.cases, CASE_COLUMNS)
        self.entities = conform(self.entities, LABEL_COLUMNS)
        self.problems = conform(self.problems, PROBLEM_COLUMNS)
        if not has_ids:
            self.cases["id"] = derived_ids(utterance_keys(self.cases))

    def __len__(self) -> int:
        return len(self.cases)

    def __repr__(self) -> str:
        parts = [
            counted(len(self), "case"),
            counted(len(self.intent_names), "intent"),
            counted(len(self.entities), "entity label"),
            counted(len(self.problems), "problem"),
        ]
        return f"<Suite {self.name!r}: {', '.join(parts)}>"

    @property
    def intent_names(self) -> list[str]:
        """Every acceptable intent once, as spelled, those that mean "no intent" included."""
        others = self.cases["other_intents"]
        later = (name for names in others.to_numpy()[nonempty(others)] for name in names)
        return list(dict.fromkeys([*self.cases["intent"].dropna().unique(), *later]))

    @property
    def extra_columns(self) -> list[str]:
        """The columns of `cases` that came with the file and mean nothing to scoring."""
        return [name for name in self.cases.columns if name not in CASE_COLUMNS]

    def means_no_intent(self, name: str) -> bool:
        """Say whether an intent's name is one of `none_intents`."""
        return folded(name) in map(folded, self.none_intents)

    def require_labels(self) -> None:
        """Raise a `SuiteError` if no case says what is expected of it."""
        if not (self.cases["intent"].count() or len(self.entities) or len(nonempty(self.cases["traits"]))):
            others = f" Its other columns are {listed(self.extra_columns)}." if self.extra_columns else ""
            raise SuiteError(
                f"The suite {quoted(self.name)} has nothing to score: no case has an expected intent, trait "
                f"or entity.{others} Add labels, or name their column with columns={{'intent': …}} or "
                "--column intent=…."
            )

    def take(self, positions: Array) -> Self:
        """Return a suite of the cases at these distinct row positions, with their ids and labels."""
        entities = rows_of_cases(self.entities, positions, len(self))
        return replace(self, cases=self.cases.take(positions), entities=entities)


def utterance_keys(cases: pd.DataFrame) -> Array:
    """Return a 64-bit hash of each case's text and context. Stored ids rest on it: never change it."""
    keyed = cases["text"].to_numpy(dtype=object, na_value="", copy=True)
    parents = cases["parent_intents"].to_numpy()
    for position in nonempty(cases["parent_intents"]):
        keyed[position] = "\x1f".join([*parents[position], keyed[position]])
    return pd.util.hash_array(keyed, categorize=False)


def derived_ids(keys: Array) -> Column:
    """Return 16 hex digits for each utterance key and which repeat of it this is."""
    spread = np.uint64(0x9E3779B97F4A7C15)
    mixed = keys + repeat_numbers(keys).astype(np.uint64) * spread
    digits = mixed.astype(">u8").tobytes().hex().encode()
    offsets = np.arange(len(keys) + 1, dtype=np.int64) * 16
    return texts(pa.LargeStringArray.from_buffers(len(keys), pa.py_buffer(offsets), pa.py_buffer(digits)))
