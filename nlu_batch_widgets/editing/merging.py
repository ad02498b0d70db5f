"""Merges my edit of a case with the case as a colleague has saved it since."""

from typing import NamedTuple

from .following import followed
from .records import BLANK, Record

WHOLE_CASE = "case"
_WORDING = ("text", "entities")
_TOGETHER = {"text": _WORDING, "intent": ("intent", "other_intents")}
PARTS = _TOGETHER | {
    name: (name,) for name in BLANK if not any(name in fields for fields in _TOGETHER.values())
}
"""The fields that are merged as one, since half of mine and half of theirs would be nobody's."""


class Edit(NamedTuple):
    was: Record | None
    """The case as I saw it, or None if I added it."""
    now: Record
    removed: bool = False


class Conflict(NamedTuple):
    """Two edits of one part of a case. A side that deleted the case is None."""

    case: str
    """Its id. It is empty for the methods of the whole set."""
    part: str
    """A field, or `case` where one side deleted it. `text` includes the labels, and `intent` the others."""
    mine: Record | None
    theirs: Record | None


class Merged(NamedTuple):
    edit: Edit
    """My edit as if I had made it after theirs. Only in a part that is in conflict is `was` still the old."""
    conflicts: tuple[Conflict, ...] = ()

    @property
    def state(self) -> str:
        if self.conflicts:
            return "conflict"
        was, now, removed = self.edit
        return "deleted" if removed else "new" if was is None else "changed" if was != now else ""


def merged(edit: Edit, theirs: Record | None) -> Merged | None:
    """`theirs` is None if the case is not stored. Return None if it is gone, and I have nothing to lose."""
    was, mine, removed = edit
    if was is None or was == theirs:
        return Merged(edit)
    if theirs is None:
        gone = removed or was == mine
        return None if gone else Merged(edit, (Conflict(mine["id"], WHOLE_CASE, mine, None),))
    if removed:
        return Merged(edit, (Conflict(mine["id"], WHOLE_CASE, None, theirs),))
    return merged_with(was, mine, theirs)


def merged_with(was: Record, mine: Record, theirs: Record) -> Merged:
    """Merge two edits of a case that neither side deleted. Where they collide, `now` has mine."""
    before, after, conflicts = dict(theirs), dict(theirs), []
    for part, fields in PARTS.items():
        sides = [part_of(record, part) for record in (was, mine, theirs)]
        agreed = _agreed(*sides) or (_reworded(*sides) if fields == _WORDING else None)
        after |= agreed or sides[1]
        if agreed is None:
            before |= sides[0]
            conflicts.append(Conflict(mine["id"], part, mine, theirs))
    return Merged(Edit(before, after), tuple(conflicts))


def settled(edit: Edit, conflict: Conflict, *, keep_mine: bool) -> Edit:
    """Return a merged edit with one of its conflicts decided."""
    theirs = conflict.theirs
    if theirs is None:
        return Edit(None, edit.now) if keep_mine else edit._replace(removed=True)
    if conflict.part == WHOLE_CASE:
        return Edit(theirs, theirs, True) if keep_mine else edit._replace(removed=False)
    part = part_of(theirs, conflict.part)
    return Edit((edit.was or theirs) | part, edit.now if keep_mine else edit.now | part)


def part_of(record: Record, part: str) -> Record:
    return {name: record[name] for name in PARTS[part]}


def _agreed(was: Record, mine: Record, theirs: Record) -> Record | None:
    return theirs if mine in (was, theirs) else mine if theirs == was else None


def _reworded(was: Record, mine: Record, theirs: Record) -> Record | None:
    """One of us may have changed the words and the other the labels, which then follow the words."""
    wording = _agreed(*({"text": side["text"]} for side in (was, mine, theirs)))
    if wording is None:
        return None
    moved = [followed(side["entities"], side["text"], wording["text"]) for side in (was, mine, theirs)]
    if any(lost for _, lost in moved):
        return None
    return _agreed(*(wording | {"entities": labels} for labels, _ in moved))
