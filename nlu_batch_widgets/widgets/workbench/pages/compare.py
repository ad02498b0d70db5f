"""Two runs of a suite: the verdict, what changed and its utterances. Or several runs, as a leaderboard."""

import threading
from collections.abc import Callable, Sequence
from contextlib import suppress
from functools import cache
from typing import Any, Generic, Literal, TypeVar

import pandas as pd

from ....analysis.comparison import Comparison, Leaderboard, compare, leaderboard
from ....errors import SuiteError
from ....formats.table_writing import csv_bytes
from ....frames import Array
from ....methods import METHODS
from ....run import Run
from ....scoring import Report
from ..actions import Call, File, action
from ..open_runs import OpenRuns, has_room_for, stamp_of
from ..paging import turned_to

_GROUPS_A_PAGE, _CASES_A_PAGE, _MOST_RUNS = 10, 20, 10
CASES_AT_ONCE = 3_000_000
_COMPARED = ("broke", "fixed", "still failing", "still passing")
_APART = ("relabelled", "errored", "not comparable", "unpaired")

Pair = tuple[int, int]
Names = tuple[str, str] | None
Stamped = tuple[int, str]
Result = TypeVar("Result")


class _Latest(Generic[Result]):
    """A result, kept while its runs are unchanged and may still be seen."""

    def __init__(self) -> None:
        self._working = threading.Lock()
        self._kept: tuple[list[Stamped], Result] | None = None

    def of(self, call: Call, ids: Sequence[int], work: Callable[[list[Run | Report]], Result]) -> Result:
        rows = list(map(call.workspace.about_run, ids))
        keys = [(row["id"], stamp_of(row)) for row in rows]
        with self._working:
            if self._kept is None or self._kept[0] != keys:
                if sum(row["total"] for row in rows) > CASES_AT_ONCE:
                    raise SuiteError(
                        f"Runs with up to {CASES_AT_ONCE:,} cases between them can be compared. Tick fewer."
                    )
                self._kept = None
                runs = [_scored(call, row) for row in rows]
                call.progress("Comparing…", None)
                self._kept = keys, work(runs)
            return self._kept[1]


class _LatestPair(_Latest[Comparison]):
    pass


class _LatestBoard(_Latest[Leaderboard]):
    pass


@action(when_read_only=True)
def offer(call: Call, suite: int) -> dict[str, Any]:
    """Return the suite's finished runs, newest first, and a bot's newest published and development runs."""
    rows = call.workspace.runs()
    finished = rows["status"].isin(["success", "success with warning", "failed"])
    rows = rows[rows["suite_id"].isin([suite]) & finished & (rows["asked"] == rows["total"])]
    published, drafts = (rows[rows["version"].isin([version])] for version in ("published", "development"))
    releases = drafts.merge(published, on=["target", "profile"], suffixes=("_b", "_a"))
    return {
        "runs": rows[["id", "target", "version", "profile", "train", "rescored_from"]],
        "release": releases[["id_a", "id_b"]].iloc[0] if len(releases) else None,
        "most": max(2, min(_MOST_RUNS, CASES_AT_ONCE // max(rows["total"], default=1))),
    }


@action(when_read_only=True, slow=True)
def specs(call: Call) -> dict[str, Any]:
    return chart_specs()


@cache
def chart_specs() -> dict[str, Any]:
    from ....charts.comparison import live_changes_chart, live_leaderboard_chart

    charts = {"changes": live_changes_chart(), "board": live_leaderboard_chart()}
    return {name: chart.to_dict(validate=False) for name, chart in charts.items()}


@action(when_read_only=True, slow=True)
def prefetch(call: Call, run: int, among: int) -> None:
    """Score one of a few runs that are likely to be ranked next, if they can all be kept."""
    with suppress(SuiteError):
        if has_room_for(row := call.workspace.about_run(run), among):
            call.state(OpenRuns).report(call.workspace, row)


@action(when_read_only=True)
def forget(call: Call) -> None:
    """A comparison holds on to its runs."""
    call.states.pop(_LatestPair, None)


@action(when_read_only=True, slow=True)
def judge(call: Call, pair: Pair) -> dict[str, Any]:
    found = _compared(call, pair)
    return {name: getattr(found, name) for name in ("summary", "sentence", "notes", "groupings")}


@action(when_read_only=True, slow=True)
def groups(call: Call, pair: Pair, by: str, page: int) -> dict[str, Any]:
    from ....charts.comparison import change_bars

    found = _compared(call, pair)
    table = _grouped(found, by)
    named = table.rename(columns={table.columns[0]: "name"})
    shown = _paged(len(table), page, _GROUPS_A_PAGE, lambda part: _titled(named[part], by))
    return shown | {"marks": _titled(change_bars(found, by), by)}


def _titled(rows: pd.DataFrame, by: str) -> pd.DataFrame:
    """`key` is what the library calls a group, and `name` what the other pages do."""
    titles = {name: method.title for name, method in METHODS.items()} if by == "method" else {}
    return rows.assign(key=rows["name"], name=[titles.get(name, name) for name in rows["name"]])


@action(when_read_only=True, slow=True)
def traffic(call: Call, pair: Pair, page: int) -> dict[str, Any]:
    table = _compared(call, pair).traffic
    return _paged(len(table), page, _GROUPS_A_PAGE, lambda part: table[part])


@action(when_read_only=True, slow=True)
def cases(call: Call, pair: Pair, change: str | None, group: Names, moved: Names, page: int) -> Any:
    """Return a page of utterances, and how many had each change. By default, of the most telling."""
    found = _compared(call, pair)
    changes = _COMPARED if group or moved else _COMPARED + _APART
    counts = {each: len(_found(found, each, group, moved)) for each in changes}
    if not (group or moved):
        counts["dropped"] = found.summary["only_a"]
    change = change or next(
        (each for each in ("broke", "fixed", "errored", *counts) if counts.get(each)), "broke"
    )
    if change == "dropped":
        rows = found.dropped[["text", "intent"]].rename(columns={"intent": "expected"})
        shown = _paged(len(rows), page, _CASES_A_PAGE, lambda part: rows[part])
    else:
        at = _found(found, change, group, moved)
        shown = _paged(len(at), page, _CASES_A_PAGE, lambda part: found.side_by_side(at[part]))
    return shown | {"change": change, "counts": counts}


@action(when_read_only=True, slow=True)
def board(call: Call, runs: list[int]) -> dict[str, Any]:
    ids, ranked = _ranked(call, runs)
    rows = ranked.table.assign(id=[ids[place] for place in ranked.table.index])
    return {"sentence": ranked.sentence, "notes": ranked.notes, "rows": rows}


@action(when_read_only=True, slow=True)
def download(
    call: Call, pair: Pair, frame: Literal["groups", "traffic", "cases"], by: str = "intent"
) -> File:
    found = _compared(call, pair)
    if frame == "groups":
        return _file(call, pair, f"by {by}", _grouped(found, by))
    return _file(call, pair, frame, getattr(found, frame))


@action(when_read_only=True, slow=True)
def download_cases(call: Call, pair: Pair, change: str, group: Names, moved: Names) -> File:
    found = _compared(call, pair)
    rows = found.dropped if change == "dropped" else found.side_by_side(_found(found, change, group, moved))
    return _file(call, pair, change, rows)


@action(when_read_only=True, slow=True)
def download_board(call: Call, runs: list[int]) -> File:
    return File("Leaderboard.csv", csv_bytes(_ranked(call, runs)[1].table))


def _scored(call: Call, row: dict[str, Any]) -> Run | Report:
    if not call.state(OpenRuns).has_scored(row):
        call.progress(f"Reading run {row['id']}…", None)
    try:
        return call.state(OpenRuns).report(call.workspace, row)
    except SuiteError:  # One with no labels of its own can still be judged by the other's.
        return call.workspace.load_run(row["id"])


def _compared(call: Call, pair: Pair) -> Comparison:
    if pair[0] == pair[1]:
        raise SuiteError("Choose two different runs.")
    return call.state(_LatestPair).of(call, pair, lambda runs: compare(*runs))


def _ranked(call: Call, runs: list[int]) -> tuple[list[int], Leaderboard]:
    """The run stored last comes last, so its labels are the ones that count."""
    if not 2 <= len(ids := sorted(set(runs))) <= _MOST_RUNS:
        raise SuiteError(f"Tick at least 2 runs, and at most {_MOST_RUNS}.")
    return ids, call.state(_LatestBoard).of(call, ids, leaderboard)


def _grouped(found: Comparison, by: str) -> pd.DataFrame:
    try:
        return found.by(by)
    except ValueError as error:
        raise SuiteError(str(error)) from None


def _found(found: Comparison, change: str, group: Names, moved: Names) -> Array:
    try:
        return found.find(change, group=group, moved=moved)
    except ValueError as error:
        raise SuiteError(str(error)) from None


def _paged(total: int, page: int, size: int, rows: Callable[[slice], pd.DataFrame]) -> dict[str, Any]:
    page, part = turned_to(page, size, total)
    return {"rows": rows(part), "page": page, "size": size, "total": total}


def _file(call: Call, pair: Pair, name: str, table: pd.DataFrame) -> File:
    call.progress("Writing the file…", None)
    return File(f"Run {pair[1]} against run {pair[0]}, {name}.csv", csv_bytes(table))
