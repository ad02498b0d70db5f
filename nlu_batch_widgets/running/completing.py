"""Starts the engine on what a run lacks, waits for it, and says how the run ended."""

import asyncio
import threading
from collections.abc import Callable
from concurrent.futures import Executor
from dataclasses import replace
from typing import Any

from ..errors import counted
from ..frames import Array
from ..run import Run
from .agenda import Agenda
from .answers import with_answers
from .callers import Jobs, start_thread
from .engine import Engine, Save
from .plans import Relay, checked_pace, plan_for, profile_of
from .progress import Progress, progress_display

_REDRAW_SECONDS = 0.1


def complete(
    run: Run,
    target: Any,
    save: Save | None,
    *,
    retry_errors: bool = False,
    progress: Progress = None,
    label: str | None = None,
    executor: Executor | None = None,
    among: Array | None = None,
    **pace: Any,
) -> Run:
    """Ask what the run lacks, or that part `among` marks, and return it as it stands when that ends."""
    if isinstance(target, Relay):
        options = {"retry_errors": retry_errors, "progress": progress, "executor": executor}
        return _relayed(run, target, save, options | pace)
    jobs = Jobs()
    plan = plan_for(target, run.suite, jobs, executor, checked_pace(**pace))
    agenda = Agenda(
        run,
        profile_of(target),
        retry_errors=retry_errors,
        converses=plan.converses,
        acts=plan.acts,
        among=among,
    )
    engine = Engine(agenda, plan, save)
    later = 0 if among is None else int((~among & ~run.predictions["asked"]).sum())
    with progress_display(progress, label, engine, len(run) - agenda.size - later, len(run)) as redraw:
        interrupted = _wait_for(engine, jobs, redraw)
    run = replace(with_answers(run, engine.tables), stopped="", stop_reason="")
    if engine.outage:
        run.stopped = "failed"
        run.stop_reason = (
            f"Stopped after {int(run.predictions['asked'].sum()):,} of {counted(len(run), 'case')}, because "
            f"calls to {run.target} kept failing in the same way. {engine.outage.message}"
        )
    elif engine.done < agenda.size or (later and (interrupted or engine.cancelled)):
        run.stopped = "cancelled" if engine.cancelled else "partial"
    return run


def _relayed(run: Run, relay: Relay, save: Save | None, options: dict[str, Any]) -> Run:
    run = replace(run, stopped="", stop_reason="")
    for label, among, make_target in relay.legs(run.suite):
        said = run.predictions[among]
        if said["asked"].all() and not (options["retry_errors"] and said["error"].count()):
            continue
        try:
            target = make_target()
        except KeyboardInterrupt:
            return replace(run, stopped="partial")
        run = complete(run, target, save, label=label, among=among, **options)
        if run.stopped:
            break
    return run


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
            interrupted = True
        finally:
            engine.stopping = True
    if crashes:
        raise crashes[0]
    redraw()
    return interrupted
