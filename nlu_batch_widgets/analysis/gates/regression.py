"""The gate "no significant regression against this run"."""

from os import PathLike
from os.path import expanduser
from pathlib import Path
from typing import TYPE_CHECKING

import pandas as pd

from ...errors import SuiteError
from ...formats import load_run
from ...phrasing import counted, quoted
from ...run import Run
from ...scoring import Report
from .result import Check
from .rules import Gates

if TYPE_CHECKING:
    from ..comparison import Comparison

_COMPARABLE = "the baseline can be compared"
_REMOVED_NAMED = 5


def require_whole(run: Run, name: str, harm: str) -> None:
    if run.partial or run.stopped:
        asked = int(run.predictions["asked"].sum())
        raise SuiteError(
            f"{name} is unfinished ({run.status}, with {asked:,} of {len(run):,} cases asked), and {harm}. "
            "Let it finish, or resume it."
        )


def baseline_from(against: object) -> Run | Report:
    if isinstance(against, str | PathLike):
        if not (path := Path(expanduser(against))).is_file():  # noqa: PTH111 Path raises on an unknown ~user.
            raise SuiteError(
                f"There is no baseline file {path}. Save a run that you trust there first, "
                "as with `nlu-batch run … --no-gates --out FILE`."
            )
        against = load_run(path)
    if not isinstance(against, Run | Report):
        raise SuiteError(f"against takes a run, a report or a file, not a {type(against).__name__}.")
    run = against.run if isinstance(against, Report) else against
    require_whole(run, "The baseline", "a regression could hide in the rest")
    return against


def regression_checks(
    baseline: Run | Report, report: Report, gates: Gates
) -> tuple["Comparison | None", list[Check]]:
    from ..comparison import compare
    from ..comparison.wording import names_of

    earlier = baseline.run if isinstance(baseline, Report) else baseline
    run = report.run
    if earlier is run or (run.id is not None and (earlier.id, earlier.started) == (run.id, run.started)):
        raise SuiteError("This run is its own baseline, and so could never be worse. Name another.")
    names = names_of([earlier, run])
    if earlier.id is None:
        names = ["the baseline", "This run" if run.id is None else names[1]]
    try:
        scored = baseline if isinstance(baseline, Report) else report.rescored(baseline)
        comparison = compare(scored, report, names=names)
    except ValueError as error:
        message = f"The baseline can't be compared. {error}"
        return None, [Check("baseline", _COMPARABLE, False, message)]
    overall = comparison.summary["verdict"] != "worse"
    return comparison, [
        _comparable(comparison, report, gates.min_paired),
        _still_tested(comparison, gates.max_removed),
        Check("regression", "no regression overall", overall, comparison.sentence),
        *_by_intent(comparison),
    ]


def _comparable(comparison: "Comparison", report: Report, least: float) -> Check:
    """A verdict means little if much was left out, be it cases or one method's answers."""
    if errors := comparison.summary["errors_a"]:
        message = f"{counted(errors, 'case')} ended in an error in the baseline. Retry them, or name another."
        return Check("baseline", _COMPARABLE, False, message)
    summary = report.summary
    checked = summary["passed"] + summary["failed"] + summary["errors"] + summary["invalid"]
    counts = [(comparison.summary["paired"], checked, "cases")]
    if len(report.methods):
        paired = dict(zip(comparison.methods["method"], comparison.methods["paired"].tolist(), strict=True))
        counts += [
            (paired.get(row["method"], 0), total, f"checks by {quoted(row['title'])}")
            for row in report.methods.to_dict("records")
            if (total := row["passed"] + row["failed"])
        ]
    part, whole, noun = min(counts, key=lambda count: count[0] / count[1])
    passed = part / whole >= least
    message = f"{part:,} of {whole:,} {noun} pair with the baseline's, and {least * 100:.10g}% must."
    if not passed:
        message = " ".join([f"Only {message}", *comparison.notes, "Make a new baseline of this suite."])
    return Check("baseline", _COMPARABLE, passed, message, value=part / whole, minimum=float(least))


def _still_tested(comparison: "Comparison", most: int) -> Check:
    """Deleting a case that broke, or its label, would otherwise be a way past the gate."""
    cases = comparison.b.cases
    unlabelled = cases.take(comparison.find("relabelled")).query("result == 'unchecked'")
    texts = pd.concat([comparison.dropped["text"], unlabelled["text"]])
    name = "the baseline's cases are still tested"
    if not len(texts):
        return Check("baseline", name, True, "Every case of the baseline is still tested.")
    named = ", ".join(quoted(text, 40) for text in texts.head(_REMOVED_NAMED))
    message = (
        f"This run no longer tests {counted(len(texts), 'case')} of the baseline, and {most:,} may go: "
        f"{named}{', …' * (len(texts) > _REMOVED_NAMED)}."
    )
    if len(texts) > most:
        message += f" If that is meant, make a new baseline, or set max_removed to {len(texts)}."
    return Check("baseline", name, len(texts) <= most, message)


def _by_intent(comparison: "Comparison") -> list[Check]:
    intents = comparison.intents
    worse = [
        Check(
            "regression",
            f"no regression in {row['intent']}",
            False,
            f"{quoted(row['intent'])} is significantly worse than in the baseline: {row['fixed']:,} fixed "
            f"and {row['broke']:,} broken of {counted(row['paired'], 'case')}.",
            intent=row["intent"],
        )
        for row in intents[intents["verdict"] == "worse"].to_dict("records")
    ]
    fine = Check("regression", "no regression in any intent", True, "No intent is significantly worse.")
    return worse or [fine] * bool(len(intents))
