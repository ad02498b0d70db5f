"""The case editor. Each visit to the page has an editor of its own, which holds what is not saved yet."""

import uuid
from collections import Counter
from contextlib import suppress
from typing import Any, Literal

import msgspec
import numpy as np

from ....editing.finding import containing, expecting, intent_counts
from ....editing.records import Record, positions_of, records_at
from ....errors import SuiteError, TargetError
from ....frames import Array, exploded, where
from ....methods import METHODS, check_of
from ....suite import Suite
from ....workspace.edits import SuiteEditor
from ..actions import Call, action
from ..paging import turned_to

_PAGE_SIZE = 25
_CONFLICTS_SHOWN = 20
_TURNS_SHOWN = 100
_NAMES_SUGGESTED = 2_000
_MOST_SELECTED = 10_000
_MOST_EDITORS = 8
_DECLARED = ("intents", "entities", "capabilities")


class Filters(msgspec.Struct):
    search: str = ""
    intent: str | None = None
    changed: bool = False


class _Editors(dict[str, SuiteEditor]):
    """By visit, since the views of one widget share a kernel."""

    def make_room(self) -> None:
        """A notebook's page that is reloaded never ends its visit. Unsaved edits are not given up."""
        for visit, editor in list(self.items()):
            if len(self) >= _MOST_EDITORS and not editor.has_changes:
                self.pop(visit, None)
        if len(self) >= _MOST_EDITORS:
            raise SuiteError("Too many editors have unsaved changes. Save one, or make a new Workbench.")


def _editor(call: Call, visit: str) -> SuiteEditor:
    if (editor := call.state(_Editors).get(visit)) is None:
        raise SuiteError("This editor has been closed. Reload the page.")
    call.workspace.suite_id(editor.suite_id)  # It may have been hidden or deleted since.
    return editor


@action(slow=True)
def begin(call: Call, suite: int) -> dict[str, Any]:
    declared = {}
    with suppress(TargetError):  # Editing needs no settings.
        declared = {kind: call.workspace.declared_names(kind) for kind in _DECLARED}
    call.state(_Editors).make_room()
    call.state(_Editors)[visit := uuid.uuid4().hex] = call.workspace.editor(suite)
    methods = [
        {"name": name, "title": each.title, "score": each.pass_score} for name, each in METHODS.items()
    ]
    return {"visit": visit, "methods": methods, "declared": declared}


@action()
def end(call: Call, visit: str) -> None:
    call.state(_Editors).pop(visit, None)


@action()
def view(
    call: Call, visit: str, filters: Filters, page: int = 0, case: str | None = None, reveal: bool = False
) -> dict[str, Any]:
    """Return a page of cases, and the one that is open. With `reveal`, it is the page that has that one."""
    editor = _editor(call, visit)
    suite, states = editor.shown, editor.states
    found = _matching(suite, states, filters)
    opened = positions_of(suite, [case] if case else [])
    if reveal and len(opened):
        page = int(np.searchsorted(found, opened[0])) // _PAGE_SIZE
    page, part = turned_to(page, _PAGE_SIZE, len(found))
    conflicts = editor.conflicts
    return {
        "rows": _described(suite, states, found[part]),
        "case": next(iter(_described(suite, states, opened)), None),
        "turns": _described(suite, states, _turns(suite, opened)),
        "page": page,
        "page_size": _PAGE_SIZE,
        "found": len(found),
        "total": len(suite),
        "tests_answers": suite.tests_answers,
        "methods": [str(check_of(text)) for text in suite.methods],
        "changes": Counter(states.values()),
        "has_changes": editor.has_changes,
        "can_undo": editor.can_undo,
        "conflicts": [conflict._asdict() for conflict in conflicts[:_CONFLICTS_SHOWN]],
        "conflict_count": len(conflicts),
        "names": _names(suite),
    }


def _matching(suite: Suite, states: dict[str, str], filters: Filters) -> Array:
    kept = containing(suite, words) if (words := filters.search.strip()) else np.ones(len(suite), bool)
    if filters.intent is not None:
        kept &= expecting(suite, filters.intent)
    return np.intersect1d(where(kept), positions_of(suite, states)) if filters.changed else where(kept)


def _described(suite: Suite, states: dict[str, str], positions: Array) -> list[Record]:
    return [
        record
        | {
            "number": position + 1,
            "state": states.get(record["id"], ""),
            "methods": [str(check_of(text)) for text in record["methods"]],
            "columns": [
                [str(name), str(cell)] for name, cell in record["columns"].items() if cell is not None
            ],
        }
        for position, record in zip(positions.tolist(), records_at(suite, positions), strict=True)
    ]


def _turns(suite: Suite, opened: Array) -> Array:
    if not (suite.tests_answers and len(opened)):
        return opened[:0]
    conversation = suite.cases["conversation"]
    return where(conversation == conversation.iat[opened[0]])[:_TURNS_SHOWN]


def _names(suite: Suite) -> dict[str, Any]:
    counts = intent_counts(suite)
    nones = [name for name in counts if suite.means_no_intent(name)]
    capabilities = exploded(suite.cases["expected_capabilities"])[1] if suite.tests_answers else None
    used = {"entities": suite.entities["name"], "roles": suite.entities["role"], "capabilities": capabilities}
    return {
        "intents": list(counts.items())[:_NAMES_SUGGESTED],
        "unlabelled": len(suite) - suite.cases["intent"].count(),
        "no_intent": [*nones, *suite.none_intents[:1]],
        **{
            kind: [] if names is None else sorted(names.dropna().unique()[:_NAMES_SUGGESTED])
            for kind, names in used.items()
        },
    }


@action()
def matching(call: Call, visit: str, filters: Filters) -> list[str]:
    editor = _editor(call, visit)
    if len(found := _matching(editor.shown, editor.states, filters)) > _MOST_SELECTED:
        raise SuiteError(f"Up to {_MOST_SELECTED:,} cases can be selected at once. Narrow the search.")
    return editor.shown.cases["id"].take(found).tolist()


@action(slow=True)
def add(
    call: Call, visit: str, texts: list[str], fields: dict[str, Any], as_turns: bool = False
) -> list[str]:
    shared = fields | _new_conversation() if as_turns else fields
    return _editor(call, visit).add(shared | {"text": text} for text in texts)


@action(slow=True)
def add_turn(call: Call, visit: str, case: str, text: str) -> list[str]:
    """Continue a case's conversation, which the case starts if it is in none."""
    editor = _editor(call, visit)
    names = [
        record["conversation"] for record in records_at(editor.shown, positions_of(editor.shown, [case]))
    ]
    shared = {"conversation": names[0]} if any(names) else _new_conversation()
    if not any(names):
        editor.change([case], shared)
    return editor.add([shared | {"text": text}])


def _new_conversation() -> dict[str, str]:
    return {"conversation": f"Conversation {uuid.uuid4().hex[:8]}"}


@action(slow=True)
def change(
    call: Call, visit: str, cases: list[str], fields: dict[str, Any], seen: dict[str, Any] | None = None
) -> list[str]:
    """Return the names of the labels that a new text had no place for."""
    return [label["name"] for label in _editor(call, visit).change(cases, fields, seen)]


@action(slow=True)
def set_methods(call: Call, visit: str, methods: list[str], seen: list[str]) -> None:
    _editor(call, visit).set_methods(methods, seen)


@action(slow=True)
def remove(call: Call, visit: str, cases: list[str]) -> None:
    _editor(call, visit).remove(cases)


@action(slow=True)
def restore(call: Call, visit: str, cases: list[str]) -> None:
    _editor(call, visit).restore(cases)


@action(slow=True)
def undo(call: Call, visit: str) -> None:
    _editor(call, visit).undo()


@action()
def discard(call: Call, visit: str) -> None:
    _editor(call, visit).discard()


@action(slow=True)
def resolve(
    call: Call, visit: str, keep: Literal["mine", "theirs"], only: tuple[str, str] | None = None
) -> None:
    editor = _editor(call, visit)
    editor.resolve([each for each in editor.conflicts if only in (None, (each.case, each.part))], keep)


@action()
def is_behind(call: Call, visit: str) -> bool:
    return _editor(call, visit).is_behind


@action(slow=True)
def refresh(call: Call, visit: str) -> bool:
    return _editor(call, visit).refresh()


@action(slow=True)
def save(call: Call, visit: str) -> None:
    call.progress("Saving…", None)
    _editor(call, visit).save()
