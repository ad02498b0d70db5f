"""`run_suite` and `judge`."""

import threading
import warnings
from concurrent.futures import Executor
from dataclasses import replace
from typing import Any

from ..errors import TargetError
from ..methods import GENERAL_QUALITY, Methods, builtin_methods, checks_of
from ..run import Run
from ..suite import Suite
from .completing import complete
from .engine import Save
from .judging import Memory, judge_for, warn_of_gaps, with_judgements
from .plans import unasked_run
from .progress import Progress
from .resuming import with_earlier_answers


def run_suite(
    suite: Suite,
    target: Any,
    *,
    concurrency: int | None = None,
    progress: Progress = None,
    executor: Executor | None = None,
    judge: Any = None,
    methods: Methods = None,
    rate: float | None = None,
    timeout: float | None = None,
    retries: int | None = None,
    resume: Run | None = None,
    retry_errors: bool = False,
    cancel: threading.Event | None = None,
) -> Run:
    """Ask the target every case, and return what it said.

    A call that fails makes its case an error, and the run goes on. After Ctrl-C or a kernel interrupt,
    you get the partial run of what has been answered.

    Args:
        target: A function of the text, plain or async; an object with `predict(list)`, such as `Baseline`
            or a scikit-learn pipeline; or a live bot from `targets`.
        concurrency: How many calls may be under way at once. By default 1, 8 for an async function, and a
            live bot's own setting.
        progress: False for no bar, or a function to call with the cases done and the total. By default
            a terminal or a notebook gets a bar.
        executor: Where to run a local model: any `concurrent.futures.Executor`, or a Dask `Client`.
        judge: The language model, as `targets.OpenAIChat`, for answers that need a judge. Without one, the
            `semantic` extra compares meaning. False leaves judging for later.
        methods: How to test every answer, in place of the suite's own methods. The run keeps the
            built-in ones; give any function of yours to `score` too.
        rate: The most calls to start in a second.
        timeout: The seconds after which a call fails.
        retries: How often to repeat a failed call. A function is repeated only if you set this.
        resume: An earlier run, whose answers are kept. Only the cases that it lacks are asked.
        retry_errors: With `resume`, also ask again the cases that ended in errors.
        cancel: Set this event, from any thread, to stop with what has been answered.

    Raises:
        TargetError: If the run stopped early with no answer, as every call failed in the same way.
    """
    builtin = builtin_methods(methods)
    run = unasked_run(suite, target, builtin)
    if judge and not (run.suite.has_labels or run.suite.tests_answers):
        run = unasked_run(suite, target, GENERAL_QUALITY)
    if builtin == []:
        judge = False
    if resume is not None:
        run = with_earlier_answers(run, resume)
    elif retry_errors:
        raise ValueError("retry_errors needs the run whose errors to retry, as in resume=run.")
    pace = {"concurrency": concurrency, "rate": rate, "timeout": timeout, "retries": retries}
    save: Save | None = None if cancel is None else lambda answers: not cancel.is_set()
    options = {"retry_errors": retry_errors, "progress": progress, "executor": executor}
    return announced(ask_and_judge(run, target, judge, save, None, **options, **pace))


def judge(
    run: Run, judge: Any = None, *, methods: Methods = None, progress: Progress = None, **pace: Any
) -> Run:
    """Return the run with its answers judged. The bot is not called, and nor is the judge for what it has
    judged already; judgements that ended in errors are tried again.

    Args:
        judge: A language model, as `targets.OpenAIChat`. Without one, the `semantic` extra compares meaning.
        methods: As in `score`, if you will score with other methods than the suite's.
        pace: `concurrency`, `rate`, `timeout` and `retries`, for the judge's calls.
    """
    return judged(run, judge, methods, None, progress=progress, **pace)


def judged(run: Run, judge: Any, methods: Methods, memory: Memory | None, **options: Any) -> Run:
    checks = checks_of(run.suite, builtin_methods(methods))
    model = judge_for(checks, judge)
    warn_of_gaps(run, checks, model)
    if model is None:
        return run
    run = replace(run, stopped=run.stopped if run.partial else "")
    return with_judgements(
        run, checks, model, chosen=judge is not None, retry_errors=True, memory=memory, **options
    )


def ask_and_judge(
    run: Run, target: Any, judge: Any, save: Save | None, memory: Memory | None, **options: Any
) -> Run:
    """Say what will be invalid, before anything is paid for. Then ask the target, and then the judge."""
    if not run.suite.tests_answers:
        return complete(run, target, save, **options)
    checks = checks_of(run.suite)
    model = judge_for(checks, judge)
    warn_of_gaps(run, checks if judge is not False else checks.dropna(subset="lacks"), model)
    run = complete(run, target, save, **options)
    if model is None or run.stopped:
        return run
    passed_on = {name: options.get(name) for name in ("retry_errors", "progress")}
    return with_judgements(
        run, checks, model, chosen=judge is not None, memory=memory, save=save, **passed_on
    )


def announced(run: Run) -> Run:
    """Make sure that an early stop is noticed, without losing any answer to an exception."""
    if run.stop_reason:
        if not (run.predictions["asked"] & run.predictions["error"].isna()).any():
            raise TargetError(run.stop_reason, run=run)
        warnings.warn(f"{run.stop_reason} What was answered is kept, and can be resumed.", stacklevel=3)
    return run
