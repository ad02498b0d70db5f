"""Checks a run against gates. Whatever can't be shown to pass fails."""

import math
from collections.abc import Iterator, Mapping
from os import PathLike
from typing import Any

from ...errors import SuiteError
from ...phrasing import counted, quoted
from ...run import Run
from ...scoring import Report, score
from .regression import baseline_from, regression_checks, require_whole
from .result import Check, GateResult
from .rules import MIN_PAIRED, Gates, Minimums, intent_named

# A mean of rates that is exactly 0.9 can come out as 0.8999999999999999.
_FLOAT_ERROR = 1e-12


def check_gates(
    run: Run | Report,
    *,
    minimum: Minimums | None = None,
    each_intent: Minimums | None = None,
    intents: Mapping[str, Minimums] | None = None,
    against: Run | Report | str | PathLike[str] | None = None,
    min_paired: float = MIN_PAIRED,
    max_removed: int = 0,
    threshold: float | None = None,
) -> GateResult:
    """Say whether a run may ship. Errors, invalid cases and undefined figures always fail it.

    Args:
        minimum: The least that each figure of the summary may be, as in `{"accuracy": 0.9}`.
        each_intent: The least `precision`, `recall` or `f1` of every intent that the suite expects.
        intents: The same for named intents, as in `{"refund": {"recall": 0.95}}`. It overrules `each_intent`.
        against: A run, or its file, than which this one must not be significantly worse, overall or for
            any intent. Unless it is a report, it is scored like this one.
        min_paired: The share of this run's cases that must pair with the baseline's.
        max_removed: How many of the baseline's cases this run may lack, or have without their labels.
        threshold: By default it is the report's own.

    Raises:
        SuiteError: If no gate is given, one is mistyped, or either run is unfinished.
    """
    gates = Gates(
        minimum={} if minimum is None else minimum,
        each_intent={} if each_intent is None else each_intent,
        intents={} if intents is None else intents,
        against=against,
        min_paired=min_paired,
        max_removed=max_removed,
        threshold=threshold,
    )
    return checked(run, gates)


def assert_gates(run: Run | Report, **gates: Any) -> GateResult:
    """As `check_gates`, but raise an `AssertionError` that names what failed. It is meant for pytest."""
    __tracebackhide__ = True
    result = check_gates(run, **gates)
    result.require()
    return result


def checked(run: Run | Report, gates: Gates) -> GateResult:
    if not gates:
        raise SuiteError("No gate is set. Give one, such as minimum={'accuracy': 0.9} or against=run.")
    report = _at(run if isinstance(run, Report) else score(run), gates.threshold)
    require_whole(report.run, "The run", "a gate would judge only a part of it")
    gates.require_intents_in(report.run.suite)
    checks = [_soundness(report), *_minimums(report, gates)]
    if gates.against is None:
        return GateResult(report, checks)
    comparison, more = regression_checks(baseline_from(gates.against), report, gates)
    return GateResult(report, [checks[0], *more, *checks[1:]], comparison)


def ungated(report: Report) -> GateResult:
    """Return the one check that the exit status makes with no gates: no case ended in an error."""
    errors = report.summary["errors"]
    message = f"{counted(errors, 'case')} ended in an error." if errors else "No case ended in an error."
    return GateResult(report, [Check("run", "no errors", not errors, message)])


def unfinished(report: Report, name: str = "The run") -> GateResult:
    """Return the one failed check that CI shows when this run, or its baseline, did not finish."""
    message = f"{name} is unfinished, so nothing is checked."
    return GateResult(report, [Check("run", "the run finished", False, message)])


def _at(report: Report, threshold: float | None) -> Report:
    try:
        return report if threshold in (None, report.threshold) else report.at(threshold)
    except ValueError as error:
        raise SuiteError(f"The gates' threshold does not fit. {error}") from None


def _soundness(report: Report) -> Check:
    faults = {
        "case": (report.summary["errors"], "ended in an error"),
        "invalid case": (report.summary["invalid"], "could not be checked"),
        "row": (report.run.suite.skipped_rows, "of the suite's file could not be read"),
    }
    found = [f"{counted(count, noun)} {fault}" for noun, (count, fault) in faults.items() if count]
    message = f"{' and '.join(found)}, which no gate allows." if found else "No errors or invalid cases."
    return Check("run", "no errors or invalid cases", not found, message)


def _minimums(report: Report, gates: Gates) -> Iterator[Check]:
    for figure, least in gates.minimum.items():
        yield _at_least(figure, report.summary[figure], least)
    if not (gates.each_intent or gates.intents):
        return
    rows = {row["intent"]: row for row in report.intents.to_dict("records")}
    wanted = {intent: dict(gates.each_intent) for intent, row in rows.items() if row["support"]}
    if gates.each_intent and not wanted:
        yield Check("intent", "each intent", False, "There is a gate for each intent, but no case has one.")
    for name, minimums in gates.intents.items():
        wanted.setdefault(intent_named(name, rows, report.run.suite), {}).update(minimums)
    for intent, minimums in wanted.items():
        for figure, least in minimums.items():
            yield _at_least(figure, rows[intent][figure], least, intent, rows[intent]["support"])


def _at_least(figure: str, value: Any, least: float, intent: str | None = None, cases: int = 0) -> Check:
    name = figure if intent is None else f"{figure} of {intent}"
    subject = figure if intent is None else f"{figure} of {quoted(intent)} ({counted(cases, 'case')})"
    least, value = float(least), None if value is None or math.isnan(value) else float(value)
    if value is None:
        passed, message = False, f"{subject} is undefined in this run, so it can't reach {least:.15g}."
    else:
        passed = value >= least - _FLOAT_ERROR
        relation = "at least" if passed else "below"
        message = f"{subject} is {_shown(value, least, passed)}, {relation} the minimum of {least:.15g}."
    return Check(
        "minimum" if intent is None else "intent", name, passed, message, figure, intent, value, least
    )


def _shown(value: float, least: float, passed: bool) -> str:
    """Give as many digits as it takes for the figure to be on its true side of the minimum."""
    texts = (f"{value:.{digits}f}" for digits in range(3, 16))
    return next((text for text in texts if (float(text) >= least) == passed), f"{least:.15g}")
