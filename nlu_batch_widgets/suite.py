"""A suite says what is expected. The same type holds test cases and training data."""

import os
from collections.abc import Container, Iterable, Mapping
from dataclasses import dataclass, field, replace
from functools import lru_cache
from typing import Any, NamedTuple, Self

import pandas as pd

from .errors import Remedy, SuiteError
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
    rows_of_cases,
)
from .identity import conversations, derived_ids, utterance_keys
from .phrasing import counted, listed, quoted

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

PLAINLY_A_REGEX = r"\\[dDwWsS]|\.[*+]|\[[^\]]+\]"
"""What marks a value in Kore's syntax as a pattern, even with no slashes around it."""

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
ANSWER_COLUMNS = {
    "expected_response": TEXT,
    "methods": NAMES,
    "keywords": NAMES,
    "expected_capabilities": NAMES,
    "source_passage": TEXT,
    "conversation": TEXT,
}
"""What `cases` also has in a suite that tests answers. `expected_response` is the sign of one."""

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


class FirstRows(NamedTuple):
    """A suite's rows as it was made, by which its labels find their cases after an edit by hand."""

    ids: Column
    texts: Column
    owners: Column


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

    methods: tuple[str, ...] = ()
    """How to test the answer of a case that has no `methods` of its own."""

    revision: str = ""
    """Which stored revision this was read as, if it came from a workspace."""

    def __post_init__(self) -> None:
        has_ids = "id" in self.cases
        self.cases = conform(self.cases, columns_of(self.cases))
        self.entities = conform(self.entities, LABEL_COLUMNS)
        self.problems = conform(self.problems, PROBLEM_COLUMNS)
        if not has_ids:
            self.cases["id"] = derived_ids(utterance_keys(self.cases))
        self.first_rows = FirstRows(self.cases["id"], self.cases["text"], self.entities["case"])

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
        return [name for name in self.cases.columns if name not in columns_of(self.cases)]

    @property
    def has_labels(self) -> bool:
        """Whether any case expects an intent, a trait or an entity."""
        return bool(self.cases["intent"].count() or len(self.entities) or len(nonempty(self.cases["traits"])))

    @property
    def tests_answers(self) -> bool:
        return "expected_response" in self.cases

    @property
    def has_its_first_rows(self) -> bool:
        """Whether no row of `cases` has been dropped, added, moved or reworded by hand."""
        first = self.first_rows
        return all(
            name in self.cases and kept.equals(self.cases[name])
            for name, kept in (("id", first.ids), ("text", first.texts))
        )

    def earlier_turns(self) -> dict[int, list[int]]:
        """Return, for each case that continues a conversation, the positions of the turns before it."""
        return {
            turns[index]: turns[:index]
            for turns in conversations(self.cases)
            for index in range(1, len(turns))
        }

    @property
    def skipped_rows(self) -> int:
        """How many rows of the file were left out, because they could not be used."""
        rows = self.problems["row"][self.problems["severity"] == "error"]
        return int(rows.nunique() + rows.isna().sum())

    def means_no_intent(self, name: str) -> bool:
        """Say whether an intent's name is one of `none_intents`."""
        return folded(name) in _folded_names(tuple(self.none_intents))

    def tests_the_same(self, other: "Suite") -> bool:
        """Say whether two suites have the same cases and labels, whatever they are called."""
        same_frames = self.cases.equals(other.cases) and self.entities.equals(other.entities)
        return same_frames and (self.none_intents, self.methods) == (other.none_intents, other.methods)

    def require_labels(self) -> None:
        """Raise a `SuiteError` if no case says what is expected of it."""
        if not (self.has_labels or self.tests_answers):
            others = f" Its other columns are {listed(self.extra_columns)}." if self.extra_columns else ""
            raise SuiteError(
                f"The suite {quoted(self.name)} has nothing to score: no case has an expected intent, trait, "
                f"entity or response.{others}",
                remedy=Remedy(
                    "columns",
                    "Add labels, or name their column with columns={'intent': …} or --column intent=…. To "
                    "have a language model judge the answers, run it with methods='General quality' or "
                    "--method general_quality.",
                    "Label its cases, or import the file again and choose the column that has the labels.",
                ),
            )

    def save(
        self, path: str | os.PathLike[str], format: str | None = None, *, allow_loss: bool = False
    ) -> pd.DataFrame:
        """Write the suite, whole or not at all. Return a frame like `problems` of what the format changed.

        Args:
            format: `json` (ours, which holds everything), `jsonl`, `csv`, `tsv`, `xlsx`, `kore`, `luis`,
                `clu`, `clu-utterances` or `rasa`. Left out, the path's extension decides.
            allow_loss: Write even if that changes what is tested, or the vendor would refuse the file.
                What is lost is then said in a warning, as lesser changes always are.

        Raises:
            SuiteError: With each thing that would be lost or refused, and its case.
        """
        from .formats.writing.saving import save_suite

        return save_suite(self, path, format, allow_loss=allow_loss)

    def edited(
        self,
        *,
        change: Mapping[str, Mapping[str, Any]] | None = None,
        add: Iterable[Mapping[str, Any]] = (),
        remove: Iterable[str] = (),
        methods: Iterable[str] | None = None,
    ) -> "Suite":
        """Return a suite with these edits, and with the same ids and `revision`.

        A field is a column of `cases`, or `entities`: all the case's labels, as dicts. None empties one.
        A field such as `expected_response` makes the suite one that tests answers too.

        Args:
            change: The new fields of cases, by id. Labels follow their words into a new `text`.
            add: The fields of new cases, which come last.
            remove: The ids of cases to leave out.
            methods: New `methods` for the whole set.

        Raises:
            SuiteError: If an id or a field is wrong, or a new text has no one place for a label.
        """
        from .editing.applying import edited

        return edited(self, change or {}, add, remove, methods)

    def take(self, positions: Array) -> Self:
        """Return a suite of the cases at these distinct row positions, with their ids and labels."""
        entities = rows_of_cases(self.entities, positions, len(self))
        return replace(self, cases=self.cases.take(positions), entities=entities)


@lru_cache(maxsize=16)
def _folded_names(names: tuple[str, ...]) -> frozenset[str]:
    return frozenset(map(folded, names))


def checked_train(train: object) -> Suite:
    if not isinstance(train, Suite):
        raise TypeError(
            f"train must be a Suite, not a {type(train).__name__}. Load it first: train=load_suite(...)."
        )
    return train


def columns_of(cases: Container[str]) -> dict[str, Kind]:
    """Return the columns that are ours in a frame of cases that has these."""
    return CASE_COLUMNS | ANSWER_COLUMNS if "expected_response" in cases else CASE_COLUMNS
