"""One piece of advice, and the actions that it can name."""

from collections.abc import Iterable
from typing import NamedTuple

from ...phrasing import quoted
from ..likeness.names import closest_name
from .examples import Example

ADD = "add examples"
MOVE = "move or remove an example"
SHARPEN = "merge or sharpen"
ADD_OUT_OF_SCOPE = "add out-of-scope examples"
LABEL = "label more"
UNKNOWN = "unknown to the bot"


class Step(NamedTuple):
    kind: str
    name: str
    mistakes: int
    tested: int
    trained: int
    taken_for: str | None
    action: str
    advice: str
    case: int
    """The mistake that shows the trouble best."""
    nearest: list[Example]


def unknown_advice(kind: str, name: str, known: Iterable[str]) -> str:
    by_lower_case = {other.lower(): other for other in known}
    close = closest_name(name.lower(), by_lower_case, 0.75)
    remedy = f"Add the {kind} to the bot, or correct the tests."
    if close:
        remedy = f"If the tests mean {quoted(by_lower_case[close])}, rename it there. If not, add it."
    return f"The training data has no such {kind}, and the bot never named it. {remedy}"
