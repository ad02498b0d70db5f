"""A case that a model has proposed, and how it becomes a row of a suite."""

import hashlib
import re
from collections.abc import Iterable, Sequence
from typing import Any, Literal, TypeAlias

import msgspec
import pandas as pd
from msgspec import Struct

from ...editing.appending import with_cases_of
from ...frames import folded
from ...phrasing import listed
from ...suite import NONE_INTENTS, Suite

State: TypeAlias = Literal["waiting", "rejected", "taken"]

MARKS = ["generated_by", "generated_from"]
"""The columns that say of a case which model wrote it, and from what."""

FIGURE = re.compile(r"\d+(?:[.,:]\d+)*")


class Label(Struct, frozen=True):
    name: str
    start: int
    end: int
    role: str | None = None


class Suggestion(Struct, frozen=True, kw_only=True, omit_defaults=True):
    text: str
    first_text: str
    """As the model wrote it. It is never suggested again, however the suggestion is edited."""
    generated_by: str
    generated_from: str
    state: State = "waiting"
    intent: str | None = None
    entities: tuple[Label, ...] = ()
    expected_response: str | None = None
    source_passage: str | None = None
    methods: tuple[str, ...] = ()
    """Only a question for an agent has any."""

    @property
    def id(self) -> str:
        return hashlib.sha256(folded(self.first_text).encode()).hexdigest()[:12]

    @property
    def doubt(self) -> str | None:
        """Why the expected answer needs a closer look, if it does."""
        if not (self.expected_response and self.source_passage):
            return None
        known = {*FIGURE.findall(self.source_passage), *FIGURE.findall(self.text)}
        strange = [figure for figure in FIGURE.findall(self.expected_response) if figure not in known]
        return f"The passage does not have {listed(dict.fromkeys(strange))}." if strange else None

    def as_case(self) -> dict[str, Any]:
        """Return the fields that `Suite.edited` adds."""
        answer = ["expected_response", "source_passage", "methods"] if self.methods else []
        fields = {name: getattr(self, name) for name in ("text", "intent", *answer, *MARKS)}
        # A model may overlook an entity, so a bot that finds one more is not wrong.
        return fields | {"entities": msgspec.to_builtins(self.entities), "fully_labelled": False}


def frame_of(suggestions: Sequence[Suggestion]) -> pd.DataFrame:
    """Return a row a suggestion, by id. `entities` has each label's name and words."""
    columns = ["id", "text", "intent", "expected_response", "source_passage", "doubt", *MARKS]
    frame = pd.DataFrame([[getattr(each, name) for name in columns] for each in suggestions], columns=columns)
    labels = [[(x.name, each.text[x.start : x.end]) for x in each.entities] for each in suggestions]
    frame.insert(3, "entities", pd.Series(labels, dtype=object))
    return frame.set_index("id")


def suite_of(suggestions: Iterable[Suggestion], none_intents: tuple[str, ...] = NONE_INTENTS) -> Suite:
    cases = pd.DataFrame(columns=["text", *MARKS], dtype="str")
    empty = Suite(cases, name="generated", none_intents=none_intents)
    return empty.edited(add=[each.as_case() for each in suggestions])


def with_new_cases(suite: Suite, more: Suite) -> Suite:
    """Add the cases whose utterance the suite lacks, so that adding twice does no harm."""
    texts = more.cases["text"]
    known = suite.cases["text"][suite.cases["text"].isin(texts)]
    fresh = (~texts.isin(known) & ~texts.duplicated()).to_numpy().nonzero()[0]
    return with_cases_of(suite, more.take(fresh)) if len(fresh) else suite
