"""Files on their way into the workspace. Until `store`, they are only in this tab's memory."""

import re
import threading
from dataclasses import dataclass, field, replace
from typing import Any, Literal

from ....authoring.logs.signs import refuse_a_log
from ....errors import Remedy, SuiteError
from ....formats.answer_headers import ANSWER_ROLES
from ....formats.headers import roles_for
from ....formats.inspecting import Inspection, inspect_file
from ....formats.source import BlankIntent
from ....workspace import Workspace, importing
from ....workspace.settings import BUILT_IN
from ..actions import Call, action
from ..upload import CHUNK_BYTES, MAX_BYTES, Upload
from .import_findings import ENCODINGS, findings

_MOST_FILES = 50
_MOST_BYTES = 3 * MAX_BYTES
_PROBLEMS_A_PAGE = 100
_LONGEST_NAME = 190
_APPS = ("luis-app", "clu-project")


@dataclass
class _Pending:
    upload: Upload
    found: Inspection | None = None
    into: int | None = None
    name: str = ""


@dataclass
class _Tray:
    files: dict[int, _Pending] = field(default_factory=dict)
    last: int = 0
    storing: threading.Lock = field(default_factory=threading.Lock)

    def close(self) -> None:
        self.files.clear()


def _pending(call: Call, file: int) -> _Pending:
    if (pending := call.state(_Tray).files.get(file)) is None:
        raise SuiteError("This file is no longer here. Choose it again.")
    return pending


def uploaded(call: Call, file: int) -> Upload:
    """For other pages, whose files arrive the same way."""
    return _pending(call, file).upload


@action()
def begin(call: Call, name: str, size: int) -> dict[str, int]:
    tray, upload = call.state(_Tray), Upload(name, size)
    held = sum(pending.upload.size for pending in tray.files.values())
    if len(tray.files) >= _MOST_FILES or held + size > _MOST_BYTES:
        raise SuiteError(
            f"There is no room here for {name}. Import the other files, and then choose it again."
        )
    tray.last += 1
    tray.files[tray.last] = _Pending(upload)
    return {"file": tray.last, "chunk_bytes": CHUNK_BYTES}


@action()
def chunk(call: Call, file: int, offset: int) -> None:
    _pending(call, file).upload.add(offset, call.buffers[0] if call.buffers else b"")


@action()
def discard(call: Call, file: int | None = None) -> None:
    """Forget a file or, with none named, all."""
    if file is None:
        call.state(_Tray).close()
    else:
        call.state(_Tray).files.pop(file, None)


@action(slow=True)
def read(
    call: Call,
    file: int,
    results: bool | None = None,
    into: int | None = None,
    columns: dict[str, str | None] | None = None,
    blank_intent: BlankIntent = None,
    encoding: str | None = None,
    sheet: str | None = None,
) -> dict[str, Any]:
    """Read a file, or read it again with other choices. `into` is the stored suite that it is to join."""
    pending = _pending(call, file)
    pending.found = None
    if into is not None and results is None:
        raise SuiteError("Say whether the file holds cases or a bot's results.")
    if encoding is not None and encoding not in ENCODINGS:
        raise SuiteError("Choose an encoding from the list.")
    # A use that was chosen for a bot's results lapses when the file is read as cases.
    roles = {**roles_for(results=bool(results)), **ANSWER_ROLES}
    found = inspect_file(
        pending.upload.opened(),
        results=results,
        suite=call.workspace.suite(into) if results and into is not None else None,
        columns={role: heading for role, heading in (columns or {}).items() if role in roles},
        blank_intent=blank_intent,
        encoding=encoding,
        sheet=sheet,
    )
    found = _as_a_visitor_may(call.workspace, found, pending.upload.name)
    pending.found, pending.into, pending.name = found, into, ""
    suite = found.suite
    pending.name = _free_name(call, pending.upload.name if suite is None else suite.name)
    return findings(found) | {
        "name": pending.name,
        "description": "" if suite is None else suite.description,
        "trains": _training_likeness(pending.upload.name, found.format),
    }


def _as_a_visitor_may(workspace: Workspace, found: Inspection, name: str) -> Inspection:
    if found.profile and found.profile not in workspace.profiles():
        refusal = (
            f"{name} is a run that was made under a profile, and this dashboard may not show that profile. "
            "Ask whoever runs the dashboard to allow it."
        )
        return Inspection(found.format, error=SuiteError(refusal))
    try:
        refuse_a_log(name, found.suite, {column.heading: column.samples for column in found.columns})
    except SuiteError as error:
        return Inspection(found.format, error=error.with_traceback(None))
    if found.run is not None and not (found.run.suite.has_labels or found.run.suite.tests_answers):
        advice = "Choose the suite that they were made for, or the column of expected intents."
        refusal = f"{name} has a bot's results, but nothing to compare them with."
        remedy = Remedy("suite", advice, advice)
        return replace(found, suite=None, run=None, error=SuiteError(refusal, remedy=remedy))
    return found


def _free_name(call: Call, wanted: str) -> str:
    """Return a name that no suite has, and that no other waiting file is offered."""
    wanted = wanted[:_LONGEST_NAME].strip() or "Suite"
    offered = {pending.name for pending in list(call.state(_Tray).files.values())}
    return call.workspace.free_name(wanted, offered)


def _training_likeness(name: str, format: str) -> int:
    """Positive for what is evidently training data, and negative for what is evidently tests."""
    words = set(re.findall(r"[a-z]+", re.sub(r"(?<=[a-z])(?=[A-Z])", " ", name).lower()))
    trains = bool(words & {"train", "training", "trainset"})
    tests = bool(words & {"test", "tests", "testing", "testset", "eval", "valid", "validation", "batch"})
    return 2 * (trains - tests) + (format in _APPS or "nlu" in words)


@action()
def problems(call: Call, file: int, severity: Literal["error", "warning"], page: int) -> dict[str, Any]:
    if (found := _pending(call, file).found) is None:
        return {"messages": [], "page_size": _PROBLEMS_A_PAGE}
    rows = (found.problems["severity"] == severity).to_numpy().nonzero()[0]
    shown = rows[max(page, 0) * _PROBLEMS_A_PAGE :][:_PROBLEMS_A_PAGE]
    return {"messages": found.problems["message"].take(shown), "page_size": _PROBLEMS_A_PAGE}


@action(slow=True)
def store(call: Call, file: int, name: str, description: str = "", good_rows_only: bool = False) -> Any:
    """Store a file as it was last read, and return the ids of its suite and of any run."""
    # One at a time, or a request that is sent twice would add the cases twice.
    with call.state(_Tray).storing:
        stored = _stored(call, _pending(call, file), name, description, good_rows_only)
        discard(call, file)
    return stored


def _stored(call: Call, pending: _Pending, name: str, description: str, good_rows_only: bool) -> Any:
    found, upload, suite = pending.found, pending.upload, pending.into
    if found is None or found.suite is None:
        raise SuiteError(f"{upload.name} has not been read, so it can't be imported.")
    if not good_rows_only and (found.problems["severity"] == "error").any():
        raise SuiteError(
            f"{upload.name} has rows that can't be used. Mend them, or import the good rows only."
        )
    call.progress(f"Storing {upload.name}…", None)
    run = None
    if suite is None:
        original = upload.name, upload.content
        suite, run = importing.add_as_new(call.workspace, found, original, name.strip(), description)
    elif found.run is None:
        importing.add_cases(call.workspace, found, suite)
    else:
        run = importing.add_results(call.workspace, found, upload.name)
    return {"suite": suite, "run": run}


@action()
def pair(call: Call, suite: int, train: int, built_in: bool) -> None:
    """Have the Run page offer the training data that came with a suite, or for it."""
    choices: dict[str, Any] = {"target": BUILT_IN} if built_in else {}
    call.workspace.remember(suite, train=call.workspace.suite_id(train), **choices)
