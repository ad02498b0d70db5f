"""A user's plain function as a method."""

import inspect
import warnings
from collections.abc import Callable
from functools import partial
from numbers import Real
from typing import Any

import numpy as np
import pandas as pd

from ...errors import SuiteError
from ...frames import plain
from ...phrasing import listed, quoted
from ...prediction import optional_text
from .capability_use import CANNOT_TELL
from .verdicts import Material, Scorer, State, Verdict

USUAL_PASS_SCORE = 50.0

_ROUNDING = 0.001
_INPUTS = ("answer", "expected", "question", "capabilities", "case")
_MISSING = {
    "expected": Verdict(
        State.INVALID,
        "The case has no expected response. Fill it in, or give the function's parameter a default.",
    ),
    "capabilities": CANNOT_TELL,
}
_LIKE_FRACTIONS = "Scores are out of 100, and none of this function's is above 1: multiply fractions by 100."


def name_of(function: Callable[..., Any]) -> str:
    named = function.func if isinstance(function, partial) else function
    return str(getattr(named, "__name__", type(named).__name__)).strip("<>")


def scorer_of(function: Callable[..., Any], name: str) -> Scorer:
    if inspect.iscoroutinefunction(function):
        raise SuiteError(f"The method {quoted(name)} is async. Scoring calls plain functions only.")
    inputs = _inputs(function, name)
    return Scorer(partial(_check, function, name, inputs), "capabilities" in inputs)


def _inputs(function: Callable[..., Any], name: str) -> dict[str, inspect.Parameter]:
    """Return the parameter that takes each input. The first two may have any name."""
    parameters = list(inspect.signature(function).parameters.values())
    inputs = {parameter.name: parameter for parameter in parameters if parameter.name in _INPUTS}
    unnamed = [role for role in _INPUTS[:2] if role not in inputs]
    for parameter in parameters:
        is_optional = parameter.default is not parameter.empty or parameter.kind == parameter.VAR_KEYWORD
        if parameter.kind == parameter.VAR_POSITIONAL:
            inputs |= {role: inspect.Parameter(role, parameter.POSITIONAL_ONLY) for role in unnamed}
        elif parameter.name not in _INPUTS and not is_optional:
            if not unnamed:
                raise SuiteError(
                    f"The method {quoted(name)} has a parameter {quoted(parameter.name)}. "
                    f"A method can ask for {listed(_INPUTS)}."
                )
            inputs[unnamed.pop(0)] = parameter
    places = {parameter.name: place for place, parameter in enumerate(parameters)}
    return dict(sorted(inputs.items(), key=lambda item: places.get(item[1].name, len(places))))


def _check(
    function: Callable[..., Any],
    name: str,
    inputs: dict[str, inspect.Parameter],
    material: Material,
    checks: pd.DataFrame,
) -> list[Verdict]:
    columns = [_column(role, material) for role in inputs]
    verdicts = [
        _call(function, inputs, [cells[case] for cells in columns]) for case in checks["case"].tolist()
    ]
    highest = max((verdict.score for verdict in verdicts if verdict.state is None), default=0)
    if not 0 < highest <= 1 < checks["pass_score"].iat[0]:
        return verdicts
    warnings.warn(f"{name}: {_LIKE_FRACTIONS}", stacklevel=2)
    return [
        verdict._replace(reason=f"{verdict.reason} {_LIKE_FRACTIONS}") if verdict.state is None else verdict
        for verdict in verdicts
    ]


def _column(role: str, material: Material) -> list[Any]:
    cases = material.run.suite.cases
    if role == "case":
        return [
            dict(zip(cases, row, strict=True))
            for row in zip(*(plain(cases[name]) for name in cases), strict=True)
        ]
    if role == "expected":
        return [text if text.strip() else None for text in material.expected]
    if role == "question":
        return plain(cases["text"])
    return material.answers if role == "answer" else material.capabilities


def _call(function: Callable[..., Any], inputs: dict[str, inspect.Parameter], values: list[Any]) -> Verdict:
    by_place, by_name = [], {}
    for (role, parameter), value in zip(inputs.items(), values, strict=True):
        if value is None and parameter.default is parameter.empty:
            return _MISSING[role]
        given = parameter.default if value is None else value
        if parameter.kind == parameter.POSITIONAL_ONLY:
            by_place.append(given)
        else:
            by_name[parameter.name] = given
    try:
        return _verdict(function(*by_place, **by_name))
    except Exception as error:  # noqa: BLE001  Whatever it is, it is this check's error.
        return Verdict(
            State.ERROR, str(optional_text(f"The function raised {type(error).__name__}: {error}"))
        )


def _verdict(returned: Any) -> Verdict:
    has_reason = isinstance(returned, tuple | list) and len(returned) == 2
    value, reason = returned if has_reason else (returned, None)
    reason = optional_text(reason)
    if isinstance(value, bool | np.bool_):
        return Verdict(State.PASS if value else State.FAIL, reason or f"The function returned {value}.")
    if isinstance(value, Real) and -_ROUNDING < float(value) < 100 + _ROUNDING:
        return Verdict(
            None, reason or f"The function returned {float(value):g}.", min(100.0, max(0.0, float(value)))
        )
    return Verdict(
        State.ERROR,
        f"The function returned {quoted(returned)}. Return True, False or a score from 0 to 100, "
        "alone or with a reason.",
    )
