"""Choosing what to run a suite on, and watching its runs."""

from typing import Any

from ....errors import SuiteError, TargetError
from ....workspace.runs import SERIES
from ....workspace.settings import BUILT_IN, CROSS_VALIDATION, DEVELOPMENT
from ....workspace.wording import fit_to_show
from ..actions import Call, action
from ..failures import described

_ENDED_SHOWN = 6


@action(slow=True)
def offer(call: Call, suite: int | None = None) -> dict[str, Any]:
    """Return what can be chosen, and what is chosen to begin with."""
    workspace, fault = call.workspace, None
    try:
        targets, profiles = workspace.targets(), workspace.profiles()
    except TargetError as error:  # The built-in model needs no settings.
        targets, profiles, fault = {}, [], _sentence(call, error)
    teachers = workspace.training_suites(suite)
    kept = {} if suite is None else workspace.choices(suite)
    fitting = teachers if suite is None else teachers[teachers["shared"] > 0]
    # With nothing else to learn from, a suite can still be tested on itself, a part at a time.
    model = CROSS_VALIDATION if suite is not None and fitting.empty else BUILT_IN
    known = kept.get("target") in [*targets, BUILT_IN, CROSS_VALIDATION]
    target = kept["target"] if known else next(iter(targets), model)
    versions = list(targets.get(target, ()))
    chosen = {
        "target": target,
        "versions": [each for each in versions if each in kept.get("versions", ())] or versions,
        "profile": kept["profile"] if kept.get("profile") in profiles else None,
        "train": kept["train"]
        if kept.get("train") in set(teachers["id"])
        else next(iter(fitting["id"]), None),
    }
    return {
        "targets": list(targets.items()),
        "profiles": profiles,
        "teachers": teachers[teachers["id"] != suite],
        "chosen": chosen,
        "remembered": all(kept.get(name) == chosen[name] for name in ("target", *_settings_of(target))),
        "fault": fault,
    }


@action(slow=True)
def outlook(call: Call, suite: int, train: int | None = None) -> dict[str, Any]:
    """Say what stands in a run's way, or would spoil its result."""
    try:
        warnings = call.workspace.check(suite, train=train)
    except (SuiteError, TargetError) as error:
        return {"refusal": _sentence(call, error), "mendable": isinstance(error, SuiteError), "warnings": []}
    return {"refusal": None, "mendable": False, "warnings": warnings}


@action(slow=True)
def warm_up(call: Call, target: str) -> None:
    call.workspace.warm_up(target)


@action(slow=True)
def start(
    call: Call,
    suite: int,
    target: str,
    versions: list[str] | None = None,
    profile: str | None = None,
    train: int | None = None,
    notes: str = "",
) -> list[int]:
    if versions == [] and "versions" in _settings_of(target):
        raise TargetError("Tick at least one version.")
    versions = list(dict.fromkeys(versions or [DEVELOPMENT]))
    started = call.workspace.start_each(suite, target, versions, profile=profile, train=train, notes=notes)
    choices = {"train": train, "versions": versions, "profile": profile}
    call.workspace.remember(suite, target=target, **{name: choices[name] for name in _settings_of(target)})
    return started


@action()
def latest(call: Call, suite: int, also: list[int] | None = None) -> list[dict[str, Any]]:
    """Return the runs that are going or asked for, and the last run of each target."""
    shown, series = [], set[tuple[Any, ...]]()
    for run in call.workspace.progress_of_suite(suite):
        key = tuple(run[name] for name in SERIES)
        is_last = key not in series and len(series) < _ENDED_SHOWN
        series.add(key)
        if is_last or run["status"] == "running" or run["id"] in (also or ()):
            shown.append(_for_page(call, run))
    return shown


@action(when_read_only=True)
def one(call: Call, run: int) -> dict[str, Any]:
    return _for_page(call, call.workspace.progress(run))


@action()
def cancel(call: Call, run: int) -> None:
    call.workspace.cancel(run)


@action(slow=True)
def resume(call: Call, run: int, retry_errors: bool = False) -> None:
    call.workspace.resume(run, retry_errors=retry_errors, background=True)


@action()
def note(call: Call, run: int, notes: str) -> None:
    call.workspace.set_notes(run, notes)


def _settings_of(target: str) -> tuple[str, ...]:
    return {BUILT_IN: ("train",), CROSS_VALIDATION: ()}.get(target, ("versions", "profile"))


def _for_page(call: Call, run: dict[str, Any]) -> dict[str, Any]:
    folder = call.workspace.folder
    return run | {name: run[name] and fit_to_show(run[name], folder) for name in ("stop_reason", "error")}


def _sentence(call: Call, error: Exception) -> str:
    return str(described(error, call.workspace.folder)["message"])
