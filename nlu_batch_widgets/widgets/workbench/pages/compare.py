"""Two runs of a suite: the verdict, the groups that changed, and their utterances."""

from typing import Any, Literal

from ....analysis.comparison import Comparison, compare
from ....charts.comparison import change_bars, live_changes_chart
from ....errors import SuiteError
from ..actions import Call, action

_SHOWN = 50


class _Latest:
    comparison: Comparison | None = None


@action(when_read_only=True)
def offer(call: Call, suite: int) -> Any:
    rows = call.workspace.runs()
    return rows[rows["suite_id"].isin([suite]) & rows["status"].astype("str").str.startswith("success")]


@action(when_read_only=True, slow=True)
def judge(call: Call, a: int, b: int, by: str | None) -> dict[str, Any]:
    call.progress("Comparing…", None)
    found = call.state(_Latest).comparison = compare(call.workspace.load_run(a), call.workspace.load_run(b))
    by = by if by in found.groupings else found.groupings[0] if found.groupings else "intent"
    words = {"sentence": found.sentence, "notes": found.notes, "verdict": found.summary["verdict"]}
    picture = {"spec": live_changes_chart().to_dict(validate=False), "marks": change_bars(found, by)}
    return words | picture | {"by": by, "groupings": found.groupings}


@action(when_read_only=True)
def cases(call: Call, change: Literal["broke", "fixed"], group: tuple[str, str] | None) -> dict[str, Any]:
    if (found := call.state(_Latest).comparison) is None:
        raise SuiteError("Choose two runs first.")
    for report in (found.a, found.b):
        call.workspace.progress(report.run.id or 0)  # It may have been hidden or deleted since.
    positions = found.find(change, group=group)
    return {"total": len(positions), "rows": found.side_by_side(positions[:_SHOWN])}
