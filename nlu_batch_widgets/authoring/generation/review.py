"""Suggestions between the model and the suite: waiting, rejected or taken."""

import os
from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import TypeAlias

import msgspec
import pandas as pd
from msgspec.structs import replace

from ...editing.following import followed
from ...editing.records import checked_fields
from ...errors import SuiteError
from ...formats.files import write_whole
from ...frames import folded
from ...phrasing import counted, listed, quoted, untypeset
from ...suite import NONE_INTENTS, Suite
from .suggestion import Label, State, Suggestion, frame_of, suite_of, with_new_cases

Ids: TypeAlias = str | Iterable[str]

_EDITABLE = ("text", "intent", "expected_response", "entities")


class Review:
    """All that has been suggested for one suite. Nothing in it is suggested again.

    Args:
        path: A JSON Lines file to keep it in. Without one, it lasts as long as this object.
    """

    def __init__(self, path: str | os.PathLike[str] | None = None) -> None:
        self._path = None if path is None else Path(path).expanduser()
        self._kept: list[Suggestion] = []
        if self._path:
            self.everything()  # A damaged record is refused before anything is paid for.

    def __repr__(self) -> str:
        return f"<Review: {len(self.having('waiting')):,} waiting, {len(self.having('rejected')):,} rejected>"

    def _repr_html_(self) -> str:
        return untypeset(self.waiting.dropna(axis="columns", how="all").to_html(na_rep="", max_rows=100))

    def everything(self) -> list[Suggestion]:
        """Return every suggestion, oldest first."""
        # Another notebook or command may have written to the file since.
        if self._path and self._path.exists():
            try:
                self._kept = msgspec.json.Decoder(Suggestion).decode_lines(self._path.read_bytes())
            except (msgspec.DecodeError, UnicodeDecodeError) as error:
                raise SuiteError(
                    f"{self._path} is no record of suggestions ({error}). Restore it, or move it away to "
                    "start with no earlier rejections."
                ) from None
        return self._kept

    def keep(self, suggestions: Sequence[Suggestion]) -> None:
        """Record suggestions, in place of any with the same id."""
        self._kept = list({each.id: each for each in (*self.everything(), *suggestions)}.values())
        if self._path:
            write_whole(self._path, msgspec.json.Encoder().encode_lines(self._kept))

    def having(self, state: State) -> list[Suggestion]:
        return [each for each in self.everything() if each.state == state]

    @property
    def waiting(self) -> pd.DataFrame:
        """A row for each suggestion that is neither rejected nor taken, by id."""
        return frame_of(self.having("waiting"))

    @property
    def rejected(self) -> pd.DataFrame:
        return frame_of(self.having("rejected"))

    def reject(self, ids: Ids) -> None:
        self._move(self._chosen(ids, "waiting"), "rejected")

    def restore(self, ids: Ids) -> None:
        """Take rejections back."""
        self._move(self._chosen(ids, "rejected"), "waiting")

    def edit(self, id: str, **fields: object) -> list[str]:
        """Change `text`, `intent`, `expected_response` or `entities`. Labels follow their words.

        Returns:
            The names of the labels that were dropped, since the new text has no one place for them.
        """
        if unknown := fields.keys() - set(_EDITABLE):
            raise SuiteError(f"There is no field {listed(sorted(unknown))} to edit. Try {listed(_EDITABLE)}.")
        (old,) = self._chosen(id, "waiting")
        if "expected_response" in fields and not old.methods:
            raise SuiteError("This suggestion tests an intent. Add it, and then give the case an answer.")
        changes = checked_fields(fields, old.text)
        labels = [label | {"value": None} for label in msgspec.to_builtins(old.entities)]
        kept, lost = followed(labels, old.text, changes.get("text", old.text))
        if "entities" in changes:
            kept, lost = changes["entities"], []
        if any(label["start"] is None for label in kept):
            raise SuiteError("A suggestion's label needs a start and an end.")
        new = replace(old, **changes | {"entities": msgspec.convert(kept, tuple[Label, ...])})
        others = {folded(each.text) for each in self.having("waiting") if each.id != id}
        if folded(new.text) in others:
            raise SuiteError(f"Another suggestion already says {quoted(new.text)}. Reject one of the two.")
        self.keep([new])
        return [label["name"] for label in lost]

    def as_suite(self, ids: Ids | None = None, none_intents: tuple[str, ...] = NONE_INTENTS) -> Suite:
        """Return these waiting suggestions, or all, as a suite. They go on waiting."""
        return suite_of(self._chosen(ids, "waiting"), none_intents)

    def added_to(self, suite: Suite, ids: Ids | None = None) -> Suite:
        """Return the suite with these waiting suggestions, or all, at its end. They stop waiting."""
        chosen = self._chosen(ids, "waiting")
        longer = with_new_cases(suite, suite_of(chosen, suite.none_intents))
        self._move(chosen, "taken")
        return longer

    def mark_taken(self, ids: Ids) -> None:
        """Say that these have gone elsewhere, such as into a file for somebody to review."""
        self._move(self._chosen(ids, "waiting"), "taken")

    def _move(self, suggestions: Sequence[Suggestion], state: State) -> None:
        self.keep([replace(each, state=state) for each in suggestions])

    def _chosen(self, ids: Ids | None, state: State) -> list[Suggestion]:
        found = {each.id: each for each in self.having(state)}
        wanted = dict.fromkeys(found if ids is None else [ids] if isinstance(ids, str) else ids)
        if missing := [quoted(id) for id in wanted if id not in found]:
            raise SuiteError(
                f"Nothing was changed: {counted(len(missing), 'suggestion')} ({listed(missing, 3)}) can't be "
                f"found among those {state}. Look at the list again: somebody may have been quicker."
            )
        return [found[id] for id in wanted]
