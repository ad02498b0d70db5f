"""`run_suite`: starts the engine, waits for it, and says how the run ended."""

import asyncio
import threading
import warnings
from collections.abc import Callable
from concurrent.futures import Executor
from dataclasses import replace
from typing import Any

from ..errors import TargetError, counted
from ..frames import where
from ..run import Run
from ..suite import Suite
from .answers import with_answers
from .callers import Jobs, start_thread
from .engine import Engine, Save
from .plans import checked_pace, plan_for, unasked_run
from .progress import Progress, progress_display
from .resuming import with_earlier_answers

_REDRAW_SECONDS = 0.1


def run_suite(
    suite: Suite,
    target: Any,
    *,
    concurrency: int | None = None,
    progress: Progress = None,
    executor: Executor | None = None,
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
        rate: The most calls to start in a second.
        timeout: The seconds after which a call fails.
        retries: How often to repeat a failed call. A function is repeated only if you set this.
        resume: An earlier run, whose answers are kept. Only the cases that it lacks are asked.
        retry_errors: With `resume`, also ask again the cases that ended in errors.
        cancel: Set this event, from any thread, to stop with what has been answered.

    Raises:
        TargetError: If the run stopped early with no answer, as every call failed in the same way.
    """
    run = unasked_run(suite, target)
    if resume is not None:
        run = with_earlier_answers(run, resume)
    elif retry_errors:
        raise ValueError("retry_errors needs the run whose errors to retry, as in resume=run.")
    pace = {"concurrency": concurrency, "rate": rate, "timeout": timeout, "retries": retries}
    save: Save | None = None if cancel is None else lambda answers: not cancel.is_set()
    return announced(
        complete(run, target, save, retry_errors=retry_errors, progress=progress, executor=executor, **pace)
    )


def complete(
    run: Run,
    target: Any,
    save: Save | None,
    *,
    retry_errors: bool = False,
    progress: Progress = None,
    executor: Executor | None = None,
    **pace: Any,
) -> Run:
    """Ask what the run lacks, and return it as it stands when that ends, however it ends."""
    said, jobs = run.predictions, Jobs()
    positions = where(~said["asked"] | (said["error"].notna() & retry_errors))
    engine = Engine(
        run.suite, positions, plan_for(target, run.suite, jobs, executor, checked_pace(**pace)), save
    )
    with progress_display(progress, engine, len(run) - len(positions), len(run)) as redraw:
        _wait_for(engine, jobs, redraw)
    run = replace(
        with_answers(run, engine.tables), stopped="cancelled" if engine.cancelled else "", stop_reason=""
    )
    if engine.outage:
        run.stopped = "failed"
        run.stop_reason = (
            f"Stopped after {int(run.predictions['asked'].sum()):,} of {counted(len(run), 'case')}, because "
            f"calls to {run.target} kept failing in the same way. {engine.outage.message}"
        )
    return run


def announced(run: Run) -> Run:
    """Make sure that an early stop is noticed, without losing any answer to an exception."""
    if run.stop_reason:
        if not (run.predictions["asked"] & run.predictions["error"].isna()).any():
            raise TargetError(run.stop_reason, run=run)
        warnings.warn(f"{run.stop_reason} What was answered is kept, and can be resumed.", stacklevel=3)
    return run


def _wait_for(engine: Engine, jobs: Jobs, redraw: Callable[[], None]) -> None:
    """Run the engine on a thread of its own, since this one may be inside a notebook's event loop."""
    crashes: list[BaseException] = []
    ended = threading.Event()

    def run_engine() -> None:
        try:
            asyncio.run(engine.run())
        except BaseException as error:  # noqa: BLE001  It is raised again below.
            crashes.append(error)
        finally:
            ended.set()
            jobs.close()

    def wait() -> None:
        while not ended.is_set():
            redraw()
            if jobs.has_threads:
                ended.wait(_REDRAW_SECONDS)
            else:
                jobs.serve(_REDRAW_SECONDS)

    start_thread(run_engine)
    # The first Ctrl-C asks the engine to stop. Whoever presses it three times will not wait for that.
    for _ in range(3):
        try:
            wait()
            break
        except KeyboardInterrupt:
            continue
        finally:
            engine.stopping = True
    if crashes:
        raise crashes[0]
    redraw()
