"""Edits that are not saved yet. Each remembers what it replaced, so it can be laid over a later revision."""

import uuid
from collections.abc import Iterable, Mapping
from dataclasses import replace
from typing import Literal

import numpy as np

from ..errors import SuiteError
from ..phrasing import counted, listed, quoted
from ..suite import ANSWER_COLUMNS, Suite
from .applying import Fields, changed, require_fields, require_room, testing_answers, without, written
from .following import followed
from .merging import Conflict, Edit, Merged, merged, merged_with, part_of, settled
from .records import BLANK, Record, checked_fields, checked_methods, positions_of, records_at

_THE_SET = ""
_UNDO_STEPS = 100


class Editor:
    """Edits of `base`. `shown` has them all, but keeps the deleted cases, which can be restored."""

    def __init__(self, suite: Suite) -> None:
        self.base = suite
        self.discard()

    def discard(self) -> None:
        """Forget every edit."""
        self._steps: list[dict[str, Edit]] = [{}]
        self._merged: dict[str, Merged] = {}
        self._positions: dict[str, int] = {}
        self.shown = self.base

    @property
    def states(self) -> dict[str, str]:
        """Say by id which cases are `new`, `changed`, `deleted` or in `conflict`."""
        return {case: state for case, each in self._merged.items() if case and (state := each.state)}

    @property
    def has_changes(self) -> bool:
        return any(each.state and (each.edit.was or not each.edit.removed) for each in self._merged.values())

    @property
    def can_undo(self) -> bool:
        return len(self._steps) > 1

    @property
    def conflicts(self) -> list[Conflict]:
        return [conflict for each in self._merged.values() for conflict in each.conflicts]

    def add(self, cases: Iterable[Fields]) -> list[str]:
        """Add cases, and return their ids. These are random, so that no colleague's new case has one too."""
        cases = list(cases)
        require_fields(cases, BLANK.keys() - {"id"})
        require_room(len(self.shown) + len(cases))
        records = [changed(BLANK, fields) | {"id": uuid.uuid4().hex[-16:]} for fields in cases]
        self._step({record["id"]: Edit(None, record) for record in records})
        return [record["id"] for record in records]

    def change(self, ids: Iterable[str], fields: Fields, seen: Fields | None = None) -> list[Record]:
        """Give cases these fields. Return the labels that were dropped, as a new text has no place for them.

        Args:
            seen: The case as it stood on screen. What a colleague has changed since then is a conflict.
        """
        require_fields([fields], BLANK.keys() - {"id"})
        edits, dropped = {}, []
        for case, edit in self._edits_of(ids).items():
            start = (
                edit.now
                if seen is None
                else edit.now | checked_fields({"text": edit.now["text"], **seen}, None)
            )
            wanted, lost = _changed_dropping_labels(start, fields)
            edits[case] = edit._replace(now=wanted) if start == edit.now else _caught_up(edit, start, wanted)
            dropped += lost
        self._step(edits)
        return dropped

    def set_methods(self, methods: Iterable[str], seen: Iterable[str] | None = None) -> None:
        """Set how to test the answers of the cases that have no methods of their own."""
        was, now, _ = self._edits_of([_THE_SET])[_THE_SET]
        if seen is not None and checked_methods(list(seen)) != checked_methods(now["methods"]):
            was = now | {"methods": checked_methods(list(seen))}
        self._step({_THE_SET: Edit(was, now | {"methods": checked_methods(list(methods))})})

    def remove(self, ids: Iterable[str]) -> None:
        self._step({case: edit._replace(removed=True) for case, edit in self._edits_of(ids).items()})

    def restore(self, ids: Iterable[str]) -> None:
        self._step({case: edit._replace(removed=False) for case, edit in self._edits_of(ids).items()})

    def undo(self) -> None:
        if self.can_undo:
            undone = self._steps.pop()
            self._merge([case for case, edit in undone.items() if self._steps[-1].get(case) is not edit])

    def rebase(self, latest: Suite) -> None:
        """Lay the edits over a later revision. Where both changed the same thing, see `conflicts`."""
        self.base = latest
        self._merge(list(self._steps[-1]))

    def resolve(self, conflicts: Iterable[Conflict], keep: Literal["mine", "theirs"]) -> None:
        if keep not in ("mine", "theirs"):
            raise SuiteError(f"keep must be 'mine' or 'theirs', not {quoted(keep)}.")
        edits: dict[str, Edit] = {}
        for conflict in conflicts:
            edit = edits.get(conflict.case) or self._edits_of([conflict.case])[conflict.case]
            edits[conflict.case] = settled(edit, conflict, keep_mine=keep == "mine")
        self._step(edits)

    def result(self) -> Suite:
        """Return the suite as it would be saved."""
        if conflicts := self.conflicts:
            places = counted(len(conflicts), "place")
            raise SuiteError(
                f"Nothing was saved: a colleague's edits collide with yours in {places}. "
                "Choose which to keep, and save again."
            )
        return without(self.shown, [case for case, each in self._merged.items() if each.edit.removed])

    def _stored(self, ids: list[str]) -> tuple[dict[str, Record], dict[str, int]]:
        positions = positions_of(self.base, ids)
        records = {record["id"]: record for record in records_at(self.base, positions)}
        places = dict(zip(records, positions.tolist(), strict=True))
        return records | {_THE_SET: BLANK | {"id": _THE_SET, "methods": self.base.methods}}, places

    def _edits_of(self, ids: Iterable[str]) -> dict[str, Edit]:
        ids = [ids] if isinstance(ids, str) else list(ids)
        stored, _ = self._stored([case for case in ids if case not in self._merged])
        if missing := [case for case in ids if case not in self._merged and case not in stored]:
            raise SuiteError(f"There is no case {listed(map(quoted, missing))}. It may have been deleted.")
        return {
            case: self._merged[case].edit if case in self._merged else Edit(stored[case], stored[case])
            for case in ids
        }

    def _step(self, edits: Mapping[str, Edit]) -> None:
        if edits:
            self._steps = [*self._steps[-_UNDO_STEPS:], {**self._steps[-1], **edits}]
            self._merge(list(edits))

    def _merge(self, ids: list[str]) -> None:
        stored, places = self._stored(ids)
        edits, stale = self._steps[-1], set(ids)
        outcomes = (
            (case, merged(edit, stored.get(case)) if case in stale else self._merged.get(case))
            for case, edit in edits.items()
        )
        self._merged = {case: outcome for case, outcome in outcomes if outcome}
        self._positions = {case: at for case, at in self._positions.items() if case not in stale} | places
        self.shown = self._laid_over()

    def _laid_over(self) -> Suite:
        suite, records = self.base, {case: each.edit.now for case, each in self._merged.items()}
        if the_set := records.pop(_THE_SET, None):
            suite = replace(suite, methods=the_set["methods"])
        if not suite.tests_answers and (
            suite.methods or any(record[name] for record in records.values() for name in ANSWER_COLUMNS)
        ):
            suite = testing_answers(suite)
        stored = [case for case in records if case in self._positions]
        # A case that a colleague deleted comes back with its own columns.
        added = [
            each.get("columns", {}) | each for case, each in records.items() if case not in self._positions
        ]
        positions = [*map(self._positions.__getitem__, stored), *range(len(suite), len(suite) + len(added))]
        rows = [*map(records.__getitem__, stored), *added]
        return written(suite, np.array(positions, np.int64), rows, len(suite) + len(added))


def _changed_dropping_labels(record: Record, fields: Fields) -> tuple[Record, list[Record]]:
    """Return the changed case, and the labels that its new text has no place for."""
    if "text" not in fields or "entities" in fields:
        return changed(record, fields), []
    text = checked_fields({"text": fields["text"]}, None)["text"]
    labels, lost = followed(record["entities"], record["text"], text)
    # A right prediction of a dropped label must not count as spurious.
    return changed(record, {**fields, "entities": labels} | ({"fully_labelled": False} if lost else {})), lost


def _caught_up(edit: Edit, seen: Record, wanted: Record) -> Edit:
    """Add a change that was made to the case as it stood earlier."""
    outcome, was = merged_with(seen, wanted, edit.now), edit.was
    for conflict in outcome.conflicts:
        if was is None or part_of(was, conflict.part) != part_of(edit.now, conflict.part):
            raise SuiteError(
                "The case changed while you were typing. Press Escape to see it, and type again."
            )
        was = was | part_of(seen, conflict.part)
    return Edit(was, outcome.edit.now, edit.removed)
