"""Everything that the reader has chosen, as one value, and what each choice undoes."""

from dataclasses import dataclass, replace
from typing import Any, NamedTuple, Self

from ...charts.binning import Box
from ...charts.placement import SECTIONS, WHOLE_CHART

SECTION_NAMES = {
    **{name: name.capitalize() for name in ("mistakes", "all", "errors", "passed", "failed", "invalid")},
    **SECTIONS,
}
TABS = ("quadrants", "confusions", "intents", "entities", "answers", "groups", "training")
ORDERS = ("confident", "unsure", "lowest", "highest", "suite")
_FOCUSES = {"intent", "entity", "method"}


class Pair(NamedTuple):
    """A cell of the confusion matrix."""

    expected: str
    predicted: str


class OneCase(NamedTuple):
    """A point of the quadrant chart."""

    position: int


class ScoreBin(NamedTuple):
    """A bar in the histogram of the chosen method."""

    number: int


class Leaked(NamedTuple):
    """The cases that are in the training data."""


Pick = Box | Pair | OneCase | ScoreBin | Leaked
Where = tuple[tuple[str, str], ...]
"""Extra columns of the suite, each with the value that a case must have."""


@dataclass(frozen=True)
class Choice:
    """What the Explorer is to show."""

    threshold: float | None = None
    intent: str | None = None
    entity: str | None = None
    method: str | None = None
    pass_scores: tuple[tuple[str, float], ...] = ()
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
        if changes.keys() & _FOCUSES:
            implied |= {"pick": None, "window": WHOLE_CHART}
        if any(changes.get(name) is not None for name in _FOCUSES):
            implied |= dict.fromkeys(_FOCUSES)
        if changes.get("method") is not None and self.section in SECTIONS:
            implied["section"] = "mistakes"
        return replace(self, **implied | changes)

    def with_pass_score(self, method: str, score: float | None) -> tuple[tuple[str, float], ...]:
        """Return `pass_scores` with one of them moved, or with None, put back."""
        moved = dict(self.pass_scores) | {method: score}
        return tuple((name, value) for name, value in moved.items() if value is not None)
