"""Everything that the reader has chosen, as one value, and what each choice undoes."""

from dataclasses import dataclass, replace
from typing import Any, NamedTuple, Self

from ...charts.binning import Box
from ...charts.placement import SECTIONS, WHOLE_CHART

SECTION_NAMES = {"mistakes": "Mistakes", "all": "All", "errors": "Errors", **SECTIONS}
TABS = ("quadrants", "confusions", "intents", "entities", "groups")
ORDERS = ("confident", "unsure", "suite")


class Pair(NamedTuple):
    """A cell of the confusion matrix."""

    expected: str
    predicted: str


class OneCase(NamedTuple):
    """A point of the quadrant chart."""

    position: int


Pick = Box | Pair | OneCase
Where = tuple[tuple[str, str], ...]
"""Extra columns of the suite, each with the value that a case must have."""


@dataclass(frozen=True)
class Choice:
    """What the Explorer is to show."""

    threshold: float | None = None
    intent: str | None = None
    entity: str | None = None
    section: str = "mistakes"
    pick: Pick | None = None
    """Something clicked or dragged in a chart. While there is one, the table lists it and not `section`."""
    search: str = ""
    order: str = "confident"
    page: int = 0
    tab: str = "quadrants"
    window: Box = WHOLE_CHART
    where: Where = ()
    group_by: str | None = None
    group_search: str = ""

    def changed(self, changes: dict[str, Any]) -> Self:
        """Return the choice with these changes, and without what they make meaningless."""
        implied: dict[str, Any] = {}
        if changes.keys() - {"tab", "window", "group_by", "group_search"}:
            implied["page"] = 0
        if "section" in changes or "where" in changes:
            implied["pick"] = None
        if "group_by" in changes:
            implied["group_search"] = ""
        if "intent" in changes or "entity" in changes:
            implied |= {"pick": None, "window": WHOLE_CHART}
        if changes.get("intent") is not None:
            implied["entity"] = None
        if changes.get("entity") is not None:
            implied["intent"] = None
        return replace(self, **implied | changes)
