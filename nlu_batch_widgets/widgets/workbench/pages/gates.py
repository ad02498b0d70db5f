"""The gates' verdict on the run that the Results page shows."""

from contextlib import suppress
from typing import TYPE_CHECKING, Any

from ....errors import SuiteError, TargetError
from ..actions import Call, action
from ..open_runs import OpenRuns, stamp_of

if TYPE_CHECKING:
    from ....analysis.gates import GateResult
    from ....scoring import Report

_ROWS_SHOWN = 100


@action(when_read_only=True, slow=True)
def verdict(call: Call, run: int) -> dict[str, Any]:
    """Return a `state`: `none` if no gates are set, `unchecked` with the reason, `passed` or `failed`."""
    call.workspace.progress(run)
    try:
        result = result_of(call, run)
    except (SuiteError, TargetError) as error:
        return {
            "state": "unchecked",
            "reason": error.in_words if isinstance(error, SuiteError) else str(error),
        }
    if result is None:
        return {"state": "none"}
    return {
        "state": "passed" if result.passed else "failed",
        "failed": len(result.failures),
        "total": len(result.rows),
        "threshold": result.report.threshold,
        "checks": [check._asdict() for check in result.rows[:_ROWS_SHOWN]],
    }


def result_on(call: Call, report: "Report") -> "GateResult | None":
    """Return the verdict if it rests on this report's figures: not once a slider has changed them."""
    with suppress(SuiteError, TargetError):
        result = result_of(call, report.run.id or 0)
        if result is not None and result.report.run is report.run and result.report.summary == report.summary:
            return result
    return None


def result_of(call: Call, run: int) -> "GateResult | None":
    """Check a run as CI would: the Explorer's sliders have no say. Its copy only saves reading the run."""
    if not (gates := call.workspace.gates()):
        return None
    shown, stamp = call.state(OpenRuns).as_shown(run), stamp_of(call.workspace.about_run(run))
    return call.workspace.check_gates(
        shown.explorer.report.run if shown and shown.stamp == stamp else run, gates
    )
