"""One report seen from one intent, one entity, or as a whole."""

from functools import cached_property

import numpy as np

from ...charts.binning import Box
from ...charts.placement import SECTIONS, Placement, Points
from ...errors import quoted
from ...frames import Array
from ...scoring import Report
from .choice import OneCase, Pick
from .index import among


class Focus:
    """Finds the cases of each section and each pick, as masks over the suite."""

    def __init__(self, report: Report, placement: Placement, intent: str | None, entity: str | None) -> None:
        self.report, self.placement, self.intent, self.entity = report, placement, intent, entity
        self.sections = report.sections(intent=intent, entity=entity)

    @cached_property
    def points(self) -> Points:
        return self.placement.points(self.sections)

    @cached_property
    def groups(self) -> dict[str, Array]:
        """The mistakes (errors among them), the errors, and all cases that have to do with the focus."""
        result = self.report.cases["result"]
        if self.intent is None and self.entity is None:
            errors = among(result, "error")
            mistakes = among(result, "failed", "error", "invalid")
            return {"mistakes": mistakes, "all": ~among(result, "pending"), "errors": errors}
        errors = self._unanswered()
        mistakes = errors | self._mask(self.sections["fp"]) | self._mask(self.sections["fn"])
        return {"mistakes": mistakes, "all": mistakes | self._mask(self.sections["tp"]), "errors": errors}

    def in_section(self, section: str) -> Array:
        return self._mask(self.sections[section]) if section in SECTIONS else self.groups[section]

    def picked(self, pick: Pick) -> Array:
        if isinstance(pick, Box):
            return self._mask(self.points.case[pick.holds(self.points.x, self.points.y)])
        cases = self.report.cases
        if isinstance(pick, OneCase):
            return self._mask(np.array([checked_position(pick.position, self.report)]))
        return np.asarray(among(cases["expected"], pick.expected) & among(cases["predicted"], pick.predicted))

    def spots(self, positions: Array) -> dict[int, list[list[float]]]:
        """Return where in the chart each of these cases is. It may be in two sections, or in none."""
        case, x, y = self.points
        spots: dict[int, list[list[float]]] = {position: [] for position in positions.tolist()}
        for point in np.flatnonzero(self._mask(positions)[case]):
            spots[case[point]].append([float(x[point]), float(y[point])])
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
