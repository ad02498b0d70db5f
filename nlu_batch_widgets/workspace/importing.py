"""Stores what `inspect_file` found in a file."""

from dataclasses import replace
from pathlib import PurePath

from ..editing.appending import with_cases_of
from ..formats.inspecting import Inspection
from .workspace import Workspace

_LONGEST_FILE_NAME = 200


def add_as_new(
    workspace: Workspace, found: Inspection, original: tuple[str, bytes], name: str, description: str
) -> tuple[int, int | None]:
    """Store the cases as a suite, and any results as its first run: both or neither. Return their ids."""
    assert found.suite is not None
    # The original holds the results, so it may be seen only by those who may see them.
    stored = workspace.add_loaded(
        replace(found.suite, name=name, description=description), original, found.profile
    )
    suite_id = workspace.suite_id(stored.name)
    if found.run is None:
        return suite_id, None
    try:
        with_its_revision = replace(found, run=replace(found.run, suite=stored))
        return suite_id, add_results(workspace, with_its_revision, original[0])
    except BaseException:
        workspace.erase_suite(workspace.delete_suite(suite_id))
        raise


def add_results(workspace: Workspace, found: Inspection, file_name: str) -> int:
    """Store results that were read for a stored suite. A bot that they don't name is called as the file."""
    assert found.run is not None
    run, shown = found.run, file_name[:_LONGEST_FILE_NAME]
    target, notes = run.target or PurePath(shown).stem, run.notes or f"Imported from {shown}"
    return workspace.add_run(replace(run, target=target, notes=notes))


def add_cases(workspace: Workspace, found: Inspection, suite_id: int) -> None:
    """Store the cases at the end of a suite, as its next revision."""
    assert found.suite is not None
    workspace.save_suite(with_cases_of(workspace.suite(suite_id), found.suite))
