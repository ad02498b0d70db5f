"""The ways of testing an answer: what they are called, and which of them each case asks for."""

import math
import re
from collections.abc import Callable, Iterable, Mapping
from dataclasses import replace
from numbers import Real
from typing import Any, NamedTuple, TypeAlias

import numpy as np
import pandas as pd

from .errors import SuiteError
from .frames import Array, is_written, nonempty, where
from .phrasing import listed, quoted
from .suite import Suite

EXACT_MATCH = "exact_match"
KEYWORD_MATCH = "keyword_match"
TEXT_SIMILARITY = "text_similarity"
COMPARE_MEANING = "compare_meaning"
CAPABILITY_USE = "capability_use"
GENERAL_QUALITY = "general_quality"


class Method(NamedTuple):
    title: str
    needs: tuple[str, ...]
    """The columns of a case, of which it needs one to be filled."""
    pass_score: float = math.nan
    """The usual one, for a method whose verdict is a score against a pass score."""
    is_judged: bool = False
    other_spellings: tuple[str, ...] = ()


METHODS = {
    EXACT_MATCH: Method("Exact match", ("expected_response",)),
    KEYWORD_MATCH: Method("Keyword match", ("keywords", "expected_response")),
    TEXT_SIMILARITY: Method("Text similarity", ("expected_response",), 70, False, ("similarity",)),
    COMPARE_MEANING: Method("Compare meaning", ("expected_response",), 50, True, ("semanticmeaning",)),
    CAPABILITY_USE: Method("Capability use", ("expected_capabilities",), other_spellings=("tooluse",)),
    GENERAL_QUALITY: Method("General quality", (), is_judged=True, other_spellings=("answerquality",)),
}
_IN_BRACKETS = re.compile(r"\(([^()]*)\)$")
SHORT_NAMES = {
    "exact": EXACT_MATCH,
    "keyword": KEYWORD_MATCH,
    "keywords": KEYWORD_MATCH,
    "meaning": COMPARE_MEANING,
    "capability": CAPABILITY_USE,
    "capabilities": CAPABILITY_USE,
    "quality": GENERAL_QUALITY,
}
"""These name a method where one is asked for, but are too common to show that a column holds methods."""


def _method_spelled(text: str) -> str | None:
    letters = re.sub(r"[\W_]+", "", text.casefold())
    spelled = (
        name for name, one in METHODS.items() if letters in (name.replace("_", ""), *one.other_spellings)
    )
    return next(spelled, SHORT_NAMES.get(letters))


class Check(NamedTuple):
    """A method with its setting. A suite holds it as text, such as `compare_meaning:80`."""

    method: str
    pass_score: float = math.nan
    any_keyword: bool = False

    def __str__(self) -> str:
        setting = (
            ":any" if self.any_keyword else "" if math.isnan(self.pass_score) else f":{self.pass_score:g}"
        )
        return self.method + setting


def check_of(text: str) -> Check:
    """Read a method's name, in any spelling, and its setting: a pass score, or `any` for keywords."""
    name, _, setting = (part.strip() for part in _IN_BRACKETS.sub(r":\1", text).partition(":"))
    method = _method_spelled(name)
    if method is None:
        titles = listed(method.title for method in METHODS.values())
        raise SuiteError(f"There is no test method {quoted(name)}. Choose from {titles}.")
    if not setting or (method == KEYWORD_MATCH and setting.casefold() in ("any", "all")):
        return Check(method, any_keyword=setting.casefold() == "any")
    if math.isnan(METHODS[method].pass_score):
        raise SuiteError(f"{METHODS[method].title} takes no setting such as {quoted(setting)}.")
    if not re.fullmatch(r"\d+(\.\d+)?", setting) or float(setting) > 100:
        raise SuiteError(
            f"A pass score goes from 0 to 100, and {METHODS[method].title} has {quoted(setting)}."
        )
    if 0 < (score := float(setting)) < 1:
        raise SuiteError(
            f"{METHODS[method].title} has the pass score {score:g} out of 100, which nearly any answer "
            f"reaches. For {score:.0%}, write {score * 100:g}."
        )
    return Check(method, score)


Methods: TypeAlias = str | Callable[..., Any] | Iterable[str | Callable[..., Any]] | Mapping[Any, Any] | None
"""One or a list of method texts and functions, or a mapping: method to setting, or name to function."""


def method_settings(methods: Methods) -> list[tuple[Any, Any]]:
    """Return each method that a user chose, with what a mapping gave it, or None."""
    if isinstance(methods, Mapping):
        return list(methods.items())
    chosen = [methods] if isinstance(methods, str) or not isinstance(methods, Iterable) else methods
    return [] if methods is None else [(method, None) for method in chosen]


def builtin_methods(methods: Methods) -> list[str] | None:
    """Return the texts of the built-in methods among these, or None to keep the suite's own."""
    texts = []
    for method, setting in method_settings(methods):
        if callable(method) or callable(setting):
            continue
        if not isinstance(method, str):
            raise SuiteError(f"A test method is a name or a function, not {quoted(method)}.")
        if isinstance(setting, Real) and not isinstance(setting, bool):
            setting = f"{float(setting):f}".rstrip("0").rstrip(".")
        texts.append(str(check_of(method if setting is None else f"{method.partition(':')[0]}:{setting}")))
    return None if methods is None else texts


def with_methods(suite: Suite, methods: str | Iterable[str] | None) -> Suite:
    """Return the suite with these methods for every case, in place of its own."""
    if methods is None:
        return suite
    texts = tuple(str(check_of(text)) for text in ([methods] if isinstance(methods, str) else methods))
    cases = (
        suite.cases.drop(columns="methods")
        if suite.tests_answers
        else suite.cases.assign(expected_response=None)
    )
    return replace(suite, cases=cases, methods=texts)


def checks_of(suite: Suite, instead: Iterable[str] | None = None) -> pd.DataFrame:
    """Return a row for each method of each case, ordered by `case`, with the fields of a `Check`.

    A case has the methods given here, else its own, else the set's, else those that its cells suggest.
    `lacks` names the column that its method needs and it has left empty, or is missing.
    """
    groups: list[tuple[Array, Iterable[str]]] = []
    cases, filled = suite.cases, _filled_cells(suite)
    if instead is not None:
        groups = [(np.arange(len(suite)), instead)]
    elif suite.tests_answers:
        own = nonempty(cases["methods"])
        codes, lists = pd.factorize(cases["methods"].take(own))
        groups = [(own[codes == code], texts) for code, texts in enumerate(lists)]
        others = np.setdiff1d(np.arange(len(suite)), own, assume_unique=True)
        groups += [(others, suite.methods)] if suite.methods else _suggested(suite, others, filled)
    parts = [pd.DataFrame({"case": np.empty(0, np.int64), **Check("")._asdict(), "lacks": None})]
    for rows, texts in groups:
        for check in {check.method: check for check in map(check_of, texts)}.values():
            needs, usual = METHODS[check.method].needs, METHODS[check.method].pass_score
            has_input = np.any([filled[name][rows] for name in needs], axis=0) if needs else True
            check = check._replace(pass_score=usual) if math.isnan(check.pass_score) else check
            lacks = np.where(has_input, np.array(None), np.array(needs[0] if needs else None, object))
            parts.append(
                pd.DataFrame({"case": rows, **check._asdict(), "lacks": np.broadcast_to(lacks, len(rows))})
            )
    checks = pd.concat(parts).astype({"method": "str", "lacks": "str"})
    return checks.sort_values("case", kind="stable", ignore_index=True)


def _filled_cells(suite: Suite) -> Mapping[str, Array]:
    filled = {name: np.zeros(len(suite), bool) for method in METHODS.values() for name in method.needs}
    for name in filled if suite.tests_answers else ():
        column = suite.cases[name]
        filled[name][nonempty(column) if column.dtype == object else where(is_written(column))] = True
    return filled


def _suggested(suite: Suite, rows: Array, filled: Mapping[str, Array]) -> list[tuple[Array, Iterable[str]]]:
    """General quality needs no expectation, so it goes to the questions that state none of any kind."""
    cases = suite.cases
    columns = {
        COMPARE_MEANING: "expected_response",
        KEYWORD_MATCH: "keywords",
        CAPABILITY_USE: "expected_capabilities",
    }
    states_something = np.any([*filled.values(), cases["intent"].notna().to_numpy()], axis=0)
    states_something[np.concatenate([nonempty(cases["traits"]), suite.entities["case"]])] = True
    groups: list[tuple[Array, Iterable[str]]] = [
        (rows[filled[name][rows]], [method]) for method, name in columns.items()
    ]
    return [*groups, (rows[~states_something[rows]], [GENERAL_QUALITY])]
