"""`run_suite`: picks how to call the target, and waits for the engine."""

import asyncio
import threading
from collections.abc import Callable
from dataclasses import replace
from datetime import UTC, datetime
from functools import partial
from typing import Any

import numpy as np
import pandas as pd

from ..errors import TargetError, counted, quoted
from ..run import Run
from ..suite import Suite
from ..targets.base import Pace, Service
from .answers import with_answers
from .callers import Jobs, async_caller, service_caller, start_thread, thread_caller
from .engine import Engine, Plan
from .models import Function, model_of
from .progress import Progress, progress_display

_ASYNC_CONCURRENCY = 8
_LARGEST_TURN = 4_096
_REDRAW_SECONDS = 0.1


def run_suite(suite: Suite, target: Any, *, concurrency: int | None = None, progress: Progress = None) -> Run:
    """Ask the target every case, and return what it said.

    A call that fails makes its case an error, and the run goes on. After Ctrl-C or a kernel interrupt,
    you get the partial run of what has been answered.

    Args:
        target: A function of the text, plain or async; or an object with `predict(list)`, such as
            `Baseline` or a scikit-learn pipeline.
        concurrency: How many calls may be under way at once: by default 1, or 8 for an async function.
        progress: False for no bar, or a function to call with the cases done and the total. By default
            a terminal or a notebook gets a bar.

    Raises:
        TargetError: If the run stopped early because every call failed in the same way.
    """
    if not isinstance(suite, Suite):
        raise TypeError(f"run_suite() takes a Suite, from load_suite, not a {type(suite).__name__}.")
    if concurrency is not None and not (isinstance(concurrency, int) and concurrency > 0):
        raise ValueError(f"concurrency must be a whole number from 1 up, not {quoted(concurrency)}.")
    jobs = Jobs()
    plan = _plan(target, suite, jobs, {} if concurrency is None else {"concurrency": concurrency})
    run = unasked_run(suite, target)
    engine = Engine(run.suite, np.arange(len(run)), plan, None)
    with progress_display(progress, engine, 0, len(run)) as redraw:
        _wait_for(engine, jobs, redraw)
    run = with_answers(run, engine.tables)
    if engine.outage:
        raise TargetError(
            f"Stopped after {counted(engine.done, 'case')} of {len(run):,}, because every call to "
            f"{run.target} failed in the same way. {engine.outage.message}"
        )
    return run


def unasked_run(suite: Suite, target: Any) -> Run:
    """Return a run that has a snapshot of the suite and no answers yet."""
    frames = {name: getattr(suite, name).copy(deep=False) for name in ("cases", "entities", "problems")}
    function = target.func if isinstance(target, partial) else target
    names = (getattr(target, "name", None), getattr(function, "__name__", None), type(function).__name__)
    return Run(
        replace(suite, **frames),
        pd.DataFrame({"asked": np.zeros(len(suite), bool)}),
        target=next(name for name in names if isinstance(name, str)),
        known_intents=_declared(target, "intents") or _declared(target, "classes_"),
        known_entities=_declared(target, "entities"),
        scale=target.scale if isinstance(target, Service) else "absent",
        started=datetime.now(UTC),
    )


def _declared(target: Any, attribute: str) -> tuple[str, ...]:
    names = getattr(target, attribute, ())
    if not isinstance(names, list | tuple | np.ndarray):
        return ()
    return tuple(str(name).removesuffix(".0") if isinstance(name, float) else str(name) for name in names)


def _plan(target: Any, suite: Suite, jobs: Jobs, choices: dict[str, Any]) -> Plan:
    if isinstance(target, Service):
        pace = target.pace._replace(**choices)
        return Plan(service_caller(target, suite, pace), pace, remote=True)
    model = model_of(target)
    if isinstance(model, Function) and model.is_async:
        pace = Pace(_ASYNC_CONCURRENCY)._replace(**choices)
        return Plan(async_caller(model, pace.timeout), pace)
    pace = Pace()._replace(**choices)
    if pace.concurrency > 1 or pace.timeout:
        jobs.add_threads(min(pace.concurrency, len(suite)))
    return Plan(thread_caller(model, jobs, pace.timeout), pace, model.first_turn, _LARGEST_TURN)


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
