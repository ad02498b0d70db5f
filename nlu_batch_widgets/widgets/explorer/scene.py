"""A report and a choice in, the parts of the screen out. A part is worked out only when its inputs change."""

import json
import math
from collections.abc import Callable
from contextlib import suppress
from dataclasses import asdict, replace
from typing import Any, TypeVar, cast

import numpy as np

from ...charts.binning import Box
from ...charts.distributions import BIN_WIDTH
from ...charts.placement import Placement
from ...charts.quadrants import mark_columns
from ...frames import Array
from ...phrasing import counted, listed
from ...scoring import Report
from . import headline, panels
from .answer_rows import AnswerRows
from .choice import SECTION_NAMES, Choice, Leaked, OneCase, Pair, ScoreBin
from .focus import Focus, Quadrants
from .groups import Groups
from .index import CaseIndex
from .method_index import MethodIndex
from .offers import offers
from .rows import case_details, table_rows
from .training import Training

PAGE_SIZE = 10

_Value = TypeVar("_Value")


class Scene:
    def __init__(self, report: Report, training: Training | None, *, correctable: bool = False) -> None:
        self.training = training
        self._first_report, self._correctable = report, correctable
        self._placement = Placement(report.run)
        self.methods = MethodIndex(report)
        self._index = CaseIndex(report.run, self.methods.scores, with_answers=bool(self.methods.titles))
        self._answers = AnswerRows(report)
        self._about: dict[str, Any] = headline.about(report, training is not None)
        if training and not training.shows_examples:
            self._about["tabs"] = headline.tabs(report, has_training=False)
        self._about |= {"methods": self.methods.described(), "correctable": correctable}
        self.groups = Groups(report.run.suite)
        self._latest: dict[str, tuple[object, Any]] = {}

    def first_choice(self) -> Choice:
        report, tabs = self._first_report, self._about["tabs"]
        tab = "entities" if tabs[0] == "quadrants" and report.summary["accuracy"] is None else tabs[0]
        is_graded = any(method["graded"] for method in self._about["methods"])
        order = "confident" if tab != "answers" else "lowest" if is_graded else "suite"
        group_by = next(iter(self.groups.columns), None)
        return Choice(threshold=report.threshold, tab=tab, order=order, group_by=group_by)

    def nearest_choice(self, earlier: Choice) -> Choice:
        """Return a choice made in another scene, less whatever this one can't show."""
        choice = self.first_choice()
        with suppress(ValueError):
            self.parts(earlier)
            return earlier
        for name, value in vars(earlier).items():
            with suppress(ValueError):
                self.parts(wider := replace(choice, **{name: value}))
                choice = wider
        return choice

    def whole_report(self, choice: Choice) -> Report:
        """Return the report of every case, at the chosen threshold and pass scores."""
        key = choice.threshold, choice.pass_scores
        return self._kept("whole", key, lambda: _at(self._first_report, choice))

    def report(self, choice: Choice) -> Report:
        """Return the report that is on screen: that of the cases with the chosen values."""
        if not choice.where:
            return self.whole_report(choice)

        def narrow() -> Report:
            # A pass score may yet be put back, and only the first report knows to what.
            whole = self._first_report if choice.pass_scores else self.whole_report(choice)
            return whole.within(self.groups.within(choice.where))

        base = self._kept("narrowed", choice.where, narrow)
        return self._kept("report", _report_key(choice), lambda: _at(base, choice))

    def positions(self, choice: Choice) -> Array:
        """Return the cases that the table lists, in its order."""
        return self._index.ordered(self._listed(choice), choice.order, self.focus(choice).method)

    def _listed(self, choice: Choice) -> Array:
        def find() -> Array:
            focus = self.focus(choice)
            if isinstance(choice.pick, Leaked):
                mask = focus.in_section("all") & self.require_training().leaked()
            else:
                mask = focus.in_section(choice.section) if choice.pick is None else focus.picked(choice.pick)
            return np.flatnonzero(self._searched(mask, choice))

        return self._kept("listed", _table_key(choice), find)

    def require_training(self) -> Training:
        if self.training is None:
            raise ValueError("This Explorer has no training data. Give it some with train=.")
        return self.training

    def details(self, choice: Choice, position: int) -> dict[str, Any]:
        """Return all that is known about a case."""
        report = self.whole_report(choice)
        if not self._lists_answers(choice):
            return case_details(report, position)
        answers = self._answers.of(report, np.array([position]), in_full=True)
        return case_details(report, position, answers) | {"more": self._answers.details(report, position)}

    def parts(self, choice: Choice) -> dict[str, str | bytes]:
        """Return each part by the name of the trait that carries it."""
        report, key = self.report(choice), _report_key(choice)
        if choice.group_by is not None:
            self.groups.require(choice.group_by)
        self.focus(choice)
        panel, marks = self._panel(choice)
        if choice.tab not in self._about["tabs"]:
            raise ValueError(f"This suite has nothing for that tab. It has {listed(self._about['tabs'])}.")
        table_key = _table_key(choice), choice.order, choice.page, self._lists_answers(choice)
        return {
            "_about": self._kept("about", None, lambda: as_json(self._about)),
            "_choice": as_json(asdict(choice) | {"pick": _pick_for_browser(choice)}),
            "_figures": self._kept("figures", key, lambda: as_json(headline.figures(report))),
            "_filters": self._kept("filters", key, lambda: as_json(panels.filters(report))),
            "_table": self._kept("table", table_key, lambda: self._table(choice)),
            "_panel": panel,
            "_marks": marks,
        }

    def _panel(self, choice: Choice) -> tuple[str, bytes]:
        report = self.report(choice)
        panels_by_tab: dict[str, Callable[[], tuple[dict[str, Any], bytes]]] = {
            "quadrants": lambda: self._chart(choice),
            "confusions": lambda: (panels.confusions(report, choice.intent), b""),
            "intents": lambda: (panels.scores(report.intents), b""),
            "entities": lambda: (panels.scores(report.entities), b""),
            "answers": lambda: (self.methods.panel(report), b""),
            "groups": lambda: (self._group_panel(choice), b""),
            # The browser asks for the advice by itself, as it can take seconds.
            "training": lambda: ({}, b""),
        }

        def make() -> tuple[str, bytes]:
            panel, marks = panels_by_tab[choice.tab]()
            return as_json(panel), marks

        narrowing = {
            "quadrants": (choice.intent, choice.entity, choice.window),
            "confusions": choice.intent,
            "groups": (choice.group_by, choice.group_search),
        }
        return self._kept("panel", (_report_key(choice), choice.tab, narrowing.get(choice.tab)), make)

    def _chart(self, choice: Choice) -> tuple[dict[str, Any], bytes]:
        shown, key = self.focus(choice).quadrants, (_quadrants_key(choice), choice.window)
        marks = self._kept("marks", key, lambda: mark_columns(shown.points, choice.window))
        return panels.quadrants(shown, marks, choice.threshold, choice.window)

    def _group_panel(self, choice: Choice) -> dict[str, Any]:
        if choice.group_by is None:
            raise ValueError("This suite has no extra columns to group by, such as language or channel.")
        column, search = choice.group_by, choice.group_search
        others = tuple(pair for pair in choice.where if pair[0] != column)

        def tally() -> dict[str, Any]:
            return panels.groups(*self.groups.table(self.whole_report(choice), column, others, search))

        return self._kept("groups", (choice.threshold, choice.pass_scores, column, others, search), tally)

    def _table(self, choice: Choice) -> str:
        focus, positions = self.focus(choice), self._listed(choice)
        pages = max(math.ceil(len(positions) / PAGE_SIZE), 1)
        page = min(choice.page, pages - 1)
        stretch = slice(page * PAGE_SIZE, (page + 1) * PAGE_SIZE)
        shown = self._index.ordered(positions, choice.order, focus.method, stretch)
        report, spots = self.whole_report(choice), focus.spots(shown)
        groups = {
            name: int(np.count_nonzero(self._searched(mask, choice))) for name, mask in focus.groups.items()
        }
        answers = self._answers.of(report, shown) if self._lists_answers(choice) else None
        rows = table_rows(report, shown, answers)
        if self._correctable:
            for row, offer in zip(rows, offers(report, shown, rows), strict=True):
                row["offer"] = offer
        return as_json(
            {
                "layout": "intents" if answers is None else "answers",
                "title": _title(choice),
                "size": _size(focus, choice, len(positions), self._about["unit"]),
                "total": len(positions),
                "groups": groups,
                "page": page,
                "pages": pages,
                "first": page * PAGE_SIZE + 1,
                "rows": [row | {"spots": spots[row["case"]]} for row in rows],
            }
        )

    def _lists_answers(self, choice: Choice) -> bool:
        return choice.tab == "answers" or choice.method is not None or "entities" not in self._about["tabs"]

    def _searched(self, mask: Array, choice: Choice) -> Array:
        if not (search := choice.search.strip()):
            return mask
        return mask & self._kept("search", search, lambda: self._index.containing(search))

    def focus(self, choice: Choice) -> Focus:
        def quadrants() -> Quadrants:
            return Quadrants(self.report(choice).sections(choice.intent, choice.entity), self._placement)

        def make() -> Focus:
            shown = self._kept("quadrants", _quadrants_key(choice), quadrants)
            return Focus(self.report(choice), shown, self.methods, choice)

        return self._kept("focus", _focus_key(choice), make)

    def _kept(self, name: str, key: object, make: Callable[[], _Value]) -> _Value:
        """Return the value last made under this name, or make it anew if its key has changed."""
        if name not in self._latest or self._latest[name][0] != key:
            self._latest[name] = key, make()
        return cast(_Value, self._latest[name][1])


def as_json(value: object) -> str:
    """Return compact JSON. A part travels as text, which ipywidgets compares and sends without walking it."""
    return json.dumps(value, separators=(",", ":"), allow_nan=False)


def _at(report: Report, choice: Choice) -> Report:
    if choice.threshold != report.threshold:
        report = report.at(choice.threshold)
    return report.with_pass_scores(dict(choice.pass_scores)) if choice.pass_scores else report


def _report_key(choice: Choice) -> object:
    return choice.threshold, choice.pass_scores, choice.where


def _quadrants_key(choice: Choice) -> object:
    """No pass score moves a point, and no threshold moves an entity's."""
    return choice.where, choice.intent, choice.entity, choice.threshold if choice.entity is None else None


def _focus_key(choice: Choice) -> object:
    return _report_key(choice), choice.intent, choice.entity, choice.method


def _table_key(choice: Choice) -> object:
    # As tuples, case 3 and bin 3 are equal.
    pick = type(choice.pick), choice.pick
    return _focus_key(choice), choice.section, pick, choice.search


def _pick_for_browser(choice: Choice) -> dict[str, Any] | None:
    if isinstance(choice.pick, Leaked):
        return {"leaked": True}
    if isinstance(choice.pick, OneCase):
        return {"case": choice.pick.position}
    if isinstance(choice.pick, ScoreBin):
        return {"bin": choice.pick.number}
    return choice.pick and {"box" if isinstance(choice.pick, Box) else "pair": choice.pick}


def _title(choice: Choice) -> str:
    if choice.pick is None:
        return SECTION_NAMES[choice.section]
    if isinstance(choice.pick, Leaked):
        return "In the training data"
    if isinstance(choice.pick, Pair):
        return f"{choice.pick.expected} → {choice.pick.predicted}"
    if isinstance(choice.pick, ScoreBin):
        return f"Score {choice.pick.number * BIN_WIDTH} to {(choice.pick.number + 1) * BIN_WIDTH}"
    return "Chosen area" if isinstance(choice.pick, Box) else "Chosen point"


def _size(focus: Focus, choice: Choice, rows: int, unit: str) -> str:
    """Say how many rows there are and, where the chart counts something else, how the two relate."""
    size = counted(rows, unit)
    if choice.search.strip():
        return size
    if isinstance(choice.pick, Box):
        marks, noun = len(focus.in_box(choice.pick)), "point"
    elif choice.pick is None and choice.section in focus.sections:
        marks, noun = len(focus.sections[choice.section]), "prediction" if choice.section == "fp" else "label"
    else:
        return size
    return size if marks == rows else f"{counted(marks, noun)} in {size}"
