"""A suite's runs, or all the workspace's: their history, an Explorer for each, reports and corrections."""

import contextlib
from functools import cache, partial
from typing import Any, Literal

import pandas as pd

from ....errors import SuiteError
from ....formats.saved_runs import packed
from ....scoring import NO_INTENT
from ..actions import Call, File, action
from ..open_runs import OpenRun, OpenRuns, has_room_for, stamp_of
from ..paging import turned_to
from . import gates, runs

_SAVED_RUN = ".nlurun"
_WHOLE = ("success", "success with warning", "failed")


@action(when_read_only=True)
def history(call: Call, suite: int | None, run: int | None, page: int | None, size: int) -> dict[str, Any]:
    """Return a page of runs, by default the one that has `run`, and that run, by default the newest."""
    rows, size = _rows(call, suite), min(max(size, 1), 50)
    ids = rows["id"].tolist()
    place = 0 if run is None and ids else ids.index(run) if run in ids else None
    page, part = turned_to((place or 0) // size if page is None else page, size, len(rows))
    points = rows[["id", "pass_rate"]].dropna().to_numpy()
    chosen = None if place is None else _described(call.workspace.about_run(ids[place]))
    return {
        "rows": rows.iloc[part],
        "page": page,
        "total": len(rows),
        "newest": ids[0] if ids else None,
        "chosen": chosen,
        "live": runs.one(call, chosen["id"])
        if chosen and (chosen["errors"] or not chosen["whole"])
        else None,
        "neighbours": [] if place is None else ids[place + 1 : place + 2],
        "newer": ids[place - 1] if place else None,
        # The chart is asked for again when this changes.
        "plotted": str(hash(tuple(points.flat))) if len(points) > 1 else None,
    }


@action(when_read_only=True, slow=True)
def chart(call: Call, suite: int) -> dict[str, Any]:
    from ....charts.history import history_points

    return {"spec": chart_specs(), "marks": history_points(_rows(call, suite))}


@cache
def chart_specs() -> dict[str, Any]:
    from ....charts.history import live_history_chart

    return live_history_chart().to_dict(validate=False)


@action(when_read_only=True, slow=True)
def explore(call: Call, run: int) -> dict[str, Any]:
    """Return the id of a widget that shows the run."""
    row = call.workspace.about_run(run)
    found = call.state(OpenRuns).get(call.workspace, row, read_only=call.read_only)
    return {"model": found.explorer.model_id, "stamp": found.stamp, "undoable": len(found.undoing)}


@action(when_read_only=True, slow=True)
def prefetch(call: Call, run: int) -> None:
    """Read a run that is likely to be opened next. What is wrong with it is said when it is."""
    open_runs = call.state(OpenRuns)
    # Guesses never queue up, or a click would have to wait behind them.
    if not open_runs.working.acquire(blocking=False):
        return
    try:
        with contextlib.suppress(SuiteError):
            if (row := call.workspace.about_run(run))["status"] != "running" and has_room_for(row, 2):
                open_runs.get(call.workspace, row, read_only=call.read_only, on_screen=False)
    finally:
        open_runs.working.release()


@action(when_read_only=True)
def kinds(call: Call) -> list[str]:
    from ....exports.reports import KINDS

    return list(KINDS)


@action(when_read_only=True, slow=True)
def download(call: Call, run: int, kind: str) -> File:
    """Return a report at the Explorer's threshold and pass scores, or the saved run."""
    from ....exports.reports import GATE_WRITERS

    row = call.workspace.about_run(run)
    stem = f"{row['suite']} run {run}"
    call.progress("Writing the file…", None)
    if kind == _SAVED_RUN:
        return File(stem + kind, packed(call.workspace.load_run(run)))
    if kind not in kinds(call):
        raise SuiteError("There is no such kind of report. Reload the page.")
    if not _described(row)["whole"]:
        raise SuiteError("This run is unfinished, and its report would pass for the whole. Resume it first.")
    found = call.state(OpenRuns).get(call.workspace, row, read_only=call.read_only)
    report = found.explorer.report
    report.run.notes = row["notes"]
    if kind == ".html":
        return File.written_by(partial(report.save, gates=gates.result_on(call, report)), stem, kind)
    if kind in GATE_WRITERS and (result := gates.result_of(call, run)) is not None:
        return File.written_by(result.save, stem, kind)
    return File.written_by(report.save, stem, kind)


@action(slow=True)
def intents(call: Call, run: int) -> list[str]:
    """Return the names that the suite or the bot knows."""
    names = set(_shown(call, run).explorer.report.intents["intent"]) - {NO_INTENT}
    return [NO_INTENT, *sorted(names, key=str.casefold)]


@action(slow=True)
def correct(
    call: Call, run: int, case: str, accept: Literal["entities", "answer"] | None, intent: str | None
) -> dict[str, Any]:
    """Give a case an intent, or accept a part of the bot's reply, and show the rescored run."""
    with call.state(OpenRuns).working:
        found = _shown(call, run)
        before = found.labels(case)
        given = {} if intent is None else {"intent": intent}
        row = _corrected(call, run, case, accept=[accept] if accept else [], **given)
        found.undoing.append((case, before, found.labels(case)))
        return row | {"undoable": len(found.undoing)}


@action(slow=True)
def undo(call: Call, run: int) -> dict[str, Any]:
    """Take back this tab's latest correction of a run."""
    with (open_runs := call.state(OpenRuns)).working:
        found = _shown(call, run)
        if not found.undoing:
            raise SuiteError("There is no correction to undo.")
        case, before, after = found.undoing[-1]
        if found.labels(case) != after:
            found.undoing.pop()
            raise SuiteError("Somebody has changed that case since you corrected it, so nothing was undone.")
        row = _corrected(call, run, case, **before)
        found.undoing.pop()
        if not found.undoing and (source := call.workspace.drop_if_undone(row["id"])) != row["id"]:
            dropped, row = row["id"], _described(call.workspace.about_run(source))
            open_runs.rescored(dropped, open_runs.report(call.workspace, row), row)
        return row | {"undoable": len(found.undoing)}


def _corrected(call: Call, run: int, case: str, **labels: Any) -> dict[str, Any]:
    report = call.workspace.correct(_shown(call, run).explorer.report, case, **labels)
    row = call.workspace.about_run(report.run.id or 0)
    call.state(OpenRuns).rescored(run, report, row)
    return _described(row)


def _shown(call: Call, run: int) -> OpenRun:
    """A correction is made to the run as the reader sees it, and not to what it has become since."""
    row, open_runs = call.workspace.about_run(run), call.state(OpenRuns)
    return open_runs.as_shown(run) or open_runs.get(call.workspace, row, read_only=False)


def _described(row: dict[str, Any]) -> dict[str, Any]:
    return row | {"stamp": stamp_of(row), "whole": row["status"] in _WHOLE and row["asked"] == row["total"]}


def _rows(call: Call, suite: int | None) -> pd.DataFrame:
    rows = call.workspace.runs()
    return rows if suite is None else rows[rows["suite_id"].isin([suite])]
