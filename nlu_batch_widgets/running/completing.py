"""Starts the engine on what a run lacks, waits for it, and says how the run ended."""

import asyncio
import threading
from collections.abc import Callable
from concurrent.futures import Executor
from dataclasses import replace
from typing import Any

from ..phrasing import counted
from ..run import Run
from ..targets.base import Failure, checked_pace
from .agenda import Agenda
from .answers import with_answers
from .engine import Engine, Save
from .plans import legs_of, plan_for, profile_of
from .progress import Progress, progress_display
from .threads import WAKE_SECONDS, Jobs, start_thread


def complete(
    run: Run,
    target: Any,
    save: Save | None,
    *,
    retry_errors: bool = False,
    progress: Progress = None,
    label: str | None = None,
    executor: Executor | None = None,
    **pace: Any,
) -> Run:
    """Ask what the run lacks, and return it as it stands when that ends."""
    settings, run = checked_pace(**pace), replace(run, stopped="", stop_reason="")
    lacking = ~run.predictions["asked"].to_numpy()
    lacking |= run.predictions["error"].notna().to_numpy() & bool(retry_errors)
    for title, cases, make_target in legs_of(target, run.suite, label):
        if not (lacking & cases).any():
            continue
        try:
            asked = make_target()
        except KeyboardInterrupt:
            return replace(run, stopped="partial")
        jobs = Jobs()
        plan = plan_for(asked, run.suite, jobs, executor, settings)
        agenda = Agenda(run, lacking & cases, profile_of(asked), converses=plan.converses, acts=plan.acts)
        engine, lacking = Engine(agenda, plan, save), lacking & ~cases
        left = agenda.size + int(lacking.sum())
        with progress_display(progress, title, engine, len(run) - left, len(run)) as redraw:
            interrupted = _wait_for(engine, jobs, redraw)
        run = with_answers(run, engine.tables)
        if engine.outage:
            return replace(run, stopped="failed", stop_reason=_reason(run, engine.outage))
        if engine.done < (left if interrupted or engine.cancelled else agenda.size):
            return replace(run, stopped="cancelled" if engine.cancelled else "partial")
    return run


def _reason(run: Run, outage: Failure) -> str:
    return (
        f"Stopped after {int(run.predictions['asked'].sum()):,} of {counted(len(run), 'case')}, because "
        f"calls to {run.target} kept failing in the same way. {outage.message}"
    )


def _wait_for(engine: Engine, jobs: Jobs, redraw: Callable[[], None]) -> bool:
    """Run the engine, and return whether Ctrl-C was pressed.

    It gets a thread of its own, since this one may be inside a notebook's event loop.
    """
    interrupted = False
    crashes: list[BaseException] = []
    begun, ended = threading.Event(), threading.Event()

    def run_engine() -> None:
        # No call is made until an interrupt would be caught.
        begun.wait()
        try:
            asyncio.run(engine.run())
        except BaseException as error:  # noqa: BLE001  It is raised again below.
            crashes.append(error)
        finally:
            ended.set()
            jobs.close()

    def wait() -> None:
        begun.set()
        while not ended.is_set():
            redraw()
            if jobs.has_threads:
                ended.wait(WAKE_SECONDS)
            else:
                jobs.serve(WAKE_SECONDS)

    start_thread(run_engine)
    # The first Ctrl-C asks the engine to stop. Whoever presses it three times will not wait for that.
    for _ in range(3):
        try:
            wait()
            break
        except KeyboardInterrupt:
            interrupted = True
        finally:
            engine.stopping = True
    if crashes:
        raise crashes[0]
    redraw()
    return interrupted
