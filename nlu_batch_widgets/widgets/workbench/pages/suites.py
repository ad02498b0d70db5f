"""The list of suites, and what can be done to a suite as a whole."""

from pathlib import PurePath
from typing import Any

import pandas as pd

from ....errors import Problem, SuiteError
from ....formats.writing.registry import WRITERS, writer_for
from ....formats.writing.saving import written
from ....suite import Suite
from ....workspace.suites import checked_description
from ... import assets
from ..actions import Call, File, action

_CHANGES_SHOWN = 200


@action(when_read_only=True)
def listing(call: Call) -> dict[str, Any]:
    deleted = call.workspace.deleted_suites()[["id", "name", "cases", "saved"]]
    rows = call.workspace.suites()
    return {
        "suites": rows.assign(intents=rows["intents"].map(len)),
        "deleted": [] if call.read_only else deleted,
    }


@action(when_read_only=True)
def about(call: Call, suite: int) -> Any:
    try:
        row = call.workspace.about_suite(suite)
    except SuiteError:
        raise SuiteError(
            "This suite is not here. It may have been deleted: look at the end of the suite list."
        ) from None
    return row | {"intents": len(row["intents"])}


@action()
def create(call: Call, name: str, description: str, tests_answers: bool) -> int:
    columns = ["text", "expected_response" if tests_answers else "intent"]
    empty = Suite(
        pd.DataFrame(columns=columns, dtype="str"),
        name=name.strip(),
        description=checked_description(description),
    )
    return call.workspace.suite_id(call.workspace.add_loaded(empty, None).name)


@action(slow=True)
def add_demo(call: Call) -> None:
    call.workspace.add_demo()


@action()
def retitle(call: Call, suite: int, name: str | None = None, description: str | None = None) -> None:
    """A page sends only what was changed, so that it never undoes what a colleague did to the other."""
    if name is not None:
        call.workspace.rename_suite(suite, name.strip())
    if description is not None:
        call.workspace.describe_suite(suite, description)


@action()
def duplicate(call: Call, suite: int) -> int:
    return call.workspace.duplicate_suite(suite)


@action()
def delete(call: Call, suite: int) -> None:
    call.workspace.delete_suite(suite)


@action()
def restore(call: Call, suite: int) -> None:
    call.workspace.restore_suite(suite)


@action(slow=True)
def erase(call: Call, suite: int) -> None:
    call.workspace.erase_suite(suite)


@action()
def formats(call: Call) -> list[dict[str, str]]:
    return [{"name": each.name, "title": each.title, "extension": each.extensions[0]} for each in WRITERS]


@action(slow=True)
def original(call: Call, suite: int) -> File:
    if (upload := call.workspace.original(suite)) is None:
        raise SuiteError("This suite did not come from a file. Choose a format for it.")
    return File(*upload)


class _Prepared:
    file: File | None = None


@action(slow=True)
def prepare(call: Call, suite: int, format: str) -> dict[str, Any]:
    """Write a suite in a format, and say what that would lose or change. `prepared` hands the file over."""
    stored = call.workspace.suite(suite)
    writer = writer_for(PurePath(), format)
    call.progress("Writing the file…", None)
    name = stored.name + writer.extensions[0]
    export, content = written(stored, writer, name)
    call.state(_Prepared).file = File(name, content)
    problems: list[Problem] = export.problems
    return {
        "loses": any(problem.severity == "error" for problem in problems),
        "problems": [problem.message for problem in problems[:_CHANGES_SHOWN]],
        "unlisted": max(0, len(problems) - _CHANGES_SHOWN),
    }


@action()
def prepared(call: Call) -> File | None:
    state = call.state(_Prepared)
    file, state.file = state.file, None
    return file


@action(when_read_only=True, slow=True)
def vega(call: Call) -> File:
    return File("vega.js", assets.vega_bundle())
