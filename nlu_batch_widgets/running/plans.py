"""Works out how to call a target, and what to record about it."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass, field, replace
from datetime import UTC, datetime
from functools import partial
from typing import Any, TypeAlias

import numpy as np
import pandas as pd

from ..frames import Array
from ..methods import with_methods
from ..run import Run
from ..suite import Suite
from ..targets.base import Pace, Profile, Service
from .callers import async_caller, service_caller, thread_caller
from .engine import Plan
from .models import Function, model_of
from .threads import Jobs

_ASYNC_CONCURRENCY = 8
_LARGEST_TURN = 4_096

Leg: TypeAlias = tuple[str | None, Array, Callable[[], Any]]
"""A stretch of a run: its title, a mask of its cases, and what makes its target."""


@dataclass
class NamedTarget:
    """A function, a model or a live bot, with what the settings say about it."""

    target: Any
    name: str
    version: str
    intents: tuple[str, ...] = ()
    entities: tuple[str, ...] = ()
    pace: dict[str, Any] = field(default_factory=dict)
    profile: Profile | None = None


@dataclass
class Relay:
    """Several targets, each made when its turn comes and asked its own cases."""

    name: str
    legs: Callable[[Suite], Iterable[Leg]]


def legs_of(target: Any, suite: Suite, title: str | None) -> Iterable[Leg]:
    if isinstance(target, Relay):
        return target.legs(suite)
    return [(title, np.ones(len(suite), bool), lambda: target)]


def profile_of(target: Any) -> Profile | None:
    return target.profile if isinstance(target, NamedTarget) else None


def plan_for(target: Any, suite: Suite, jobs: Jobs, executor: Any, settings: dict[str, Any]) -> Plan:
    if isinstance(target, NamedTarget):
        return plan_for(target.target, suite, jobs, executor, target.pace | settings)
    if isinstance(target, Service):
        pace = target.pace.changed(settings)
        return Plan(service_caller(target, suite, pace), pace, remote=True, acts=target.may_act(suite))

    model, pace = model_of(target), Pace().changed(settings)
    is_function = isinstance(model, Function)
    acts = is_function and suite.tests_answers
    pace = pace._replace(retries=0) if acts else pace
    plan = partial(Plan, converses=is_function, acts=acts)
    # A rate and a timeout are per call, and a turn of a function is many calls.
    one_by_one = is_function and (pace.rates or pace.timeout or (acts and executor))
    turns = (model.first_turn, 1 if one_by_one else _LARGEST_TURN)
    if executor is not None:
        from .executors import executor_caller, executor_of

        executor, size = executor_of(executor)
        # A second turn waits behind each worker, unless that wait would count against a timeout.
        pace = pace._replace(concurrency=settings.get("concurrency", size if pace.timeout else 2 * size))
        return plan(executor_caller(model, executor, size, resend=not acts), pace, *turns)
    if isinstance(model, Function) and model.is_async:
        pace = pace._replace(concurrency=settings.get("concurrency", _ASYNC_CONCURRENCY))
        return plan(async_caller(model), pace)
    if pace.concurrency > 1 or pace.timeout:
        jobs.add_threads(min(pace.concurrency, len(suite)))
    return plan(thread_caller(model, jobs), pace, *turns)


def unasked_run(suite: Suite, target: Any, methods: str | Iterable[str] | None = None) -> Run:
    """Return a run that has a snapshot of the suite and no answers yet."""
    if not isinstance(suite, Suite):
        raise TypeError(f"The suite must be a Suite, from load_suite, not a {type(suite).__name__}.")
    suite = with_methods(suite, methods)
    frames = {name: getattr(suite, name).copy(deep=False) for name in ("cases", "entities", "problems")}
    unasked = pd.DataFrame({"asked": np.zeros(len(suite), bool)})
    facts: dict[str, Any] = target_facts(target) | {"training": training_of(target)}
    return Run(replace(suite, **frames), unasked, started=datetime.now(UTC), **facts)


def training_of(target: Any) -> Suite | None:
    train = getattr(target.target if isinstance(target, NamedTarget) else target, "train", None)
    return train if isinstance(train, Suite) else None


def target_facts(target: Any) -> dict[str, Any]:
    """Return what a run records about its target, as arguments of `Run`."""
    inner = target.target if isinstance(target, NamedTarget) else target
    inner = inner.func if isinstance(inner, partial) else inner
    names = (getattr(target, "name", None), getattr(inner, "__name__", None), type(inner).__name__)
    return {
        "target": next(name for name in names if isinstance(name, str)),
        "version": target.version if isinstance(target, Service | NamedTarget) else "",
        "profile": getattr(profile_of(target), "name", ""),
        "known_intents": _names(target, "intents") or _names(inner, "intents") or _names(inner, "classes_"),
        "known_entities": _names(target, "entities") or _names(inner, "entities"),
        "scale": inner.scale if isinstance(inner, Service) else "absent",
    }


def _names(target: Any, attribute: str) -> tuple[str, ...]:
    names = getattr(target, attribute, ())
    if not isinstance(names, list | tuple | np.ndarray):
        return ()
    return tuple(str(name).removesuffix(".0") if isinstance(name, float) else str(name) for name in names)
