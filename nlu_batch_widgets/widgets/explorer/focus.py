"""One report seen from one intent, one entity, one method, or as a whole."""

from functools import cached_property

import numpy as np

from ...charts.binning import Box
from ...charts.placement import SECTIONS, Placement, Points
from ...frames import Array
from ...phrasing import quoted
from ...scoring import Report
from ...scoring.answers.verdicts import State
from .choice import Choice, OneCase, Pair, ScoreBin
from .index import among
from .method_index import MethodIndex

# What each section holds while a method is chosen.
_STATES = {
    "mistakes": (State.FAIL, State.ERROR, State.INVALID),
    "all": (State.PASS, State.FAIL, State.ERROR, State.INVALID),
    "errors": (State.ERROR,),
    "passed": (State.PASS,),
    "failed": (State.FAIL,),
    "invalid": (State.INVALID,),
}


class Quadrants:
    """The cases of the four sections, and their places in the chart."""

    def __init__(self, sections: dict[str, Array], placement: Placement) -> None:
        self.sections, self.placement = sections, placement

    @cached_property
    def points(self) -> Points:
        return self.placement.points(self.sections)


class Focus:
    """Finds the cases of each section and each pick, as masks over the suite."""

    def __init__(self, report: Report, quadrants: Quadrants, methods: MethodIndex, choice: Choice) -> None:
        self.report, self.quadrants, self._methods = report, quadrants, methods
        self.intent, self.entity = choice.intent, choice.entity
        self.method = None if choice.method is None else methods.name_of(choice.method)
        self.sections = quadrants.sections

    @cached_property
    def groups(self) -> dict[str, Array]:
        """The mistakes (errors among them), the errors, and all cases that have to do with the focus."""
        if self.method is not None:
            return {name: self.in_section(name) for name in ("mistakes", "all", "errors")}
        result = self.report.cases["result"]
        if self.intent is None and self.entity is None:
            errors = among(result, "error")
            mistakes = among(result, "failed", "error", "invalid")
            return {"mistakes": mistakes, "all": ~among(result, "pending"), "errors": errors}
        errors = self._unanswered()
        mistakes = errors | self._mask(self.sections["fp"]) | self._mask(self.sections["fn"])
        return {"mistakes": mistakes, "all": mistakes | self._mask(self.sections["tp"]), "errors": errors}

    def in_section(self, section: str) -> Array:
        if section in SECTIONS:
            return self._mask(self.sections[section])
        if self.method is not None:
            return self._methods.in_state(self.report, self.method, *_STATES[section])
        if section in self.groups:
            return self.groups[section]
        return np.asarray(self.groups["all"] & among(self.report.cases["result"], section))

    def picked(self, pick: Box | Pair | OneCase | ScoreBin) -> Array:
        if isinstance(pick, ScoreBin):
            if self.method is None:
                raise ValueError("Choose a method before a range of its scores.")
            return self._methods.in_bin(self.report, self.method, pick.number)
        if isinstance(pick, Box):
            return self._mask(self.in_box(pick))
        cases = self.report.cases
        if isinstance(pick, OneCase):
            return self._mask(np.array([checked_position(pick.position, self.report)]))
        return np.asarray(among(cases["expected"], pick.expected) & among(cases["predicted"], pick.predicted))

    def in_box(self, box: Box) -> Array:
        """Return the case of each point in a box of the chart."""
        case, x, y = self.quadrants.points
        return case.compress(box.holds(x, y))

    def spots(self, positions: Array) -> dict[int, list[list[float]]]:
        """Return where in the chart each of these cases is. It may be in two sections, or in none."""
        mask = self._mask(positions)
        few = {section: cases[mask.take(cases)] for section, cases in self.sections.items()}
        spots: dict[int, list[list[float]]] = {position: [] for position in positions.tolist()}
        for case, x, y in zip(*self.quadrants.placement.points(few), strict=True):
            spots[case].append([float(x), float(y)])
        return spots

    def _unanswered(self) -> Array:
        """The cases that expected this intent or entity, and whose call failed."""
        cases = self.report.cases
        if not self.report.summary["errors"]:
            return np.zeros(len(cases), bool)
        if self.intent is not None:
            return np.asarray(among(cases["result"], "error") & among(cases["expected"], self.intent))
        results = self.report.entity_results
        lost = among(results["outcome"], "error") & among(results["name"], self.entity)
        return self._mask(results["case"].to_numpy()[lost])

    def _mask(self, positions: Array) -> Array:
        mask = np.zeros(len(self.report.run), bool)
        mask[positions] = True
        return mask


def checked_position(position: int, report: Report) -> int:
    if position >= len(report.run):
        raise ValueError(f"This report has no case at position {quoted(position)}.")
    return int(position)
