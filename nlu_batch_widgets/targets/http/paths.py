"""Paths into a JSON reply, such as `result.intents[0].name`.

Unlike JMESPath's or JSONPath's, they tell a key that is missing (a wrong reply, or a wrong path) from one
that is null (no intent).
"""

import re
from typing import Any

from ...errors import TargetError
from ...phrasing import listed, quoted

_STEP = re.compile(r"""(?:\[(-?\d+)\]|\["([^"]*)"\]|\['([^']*)'\]|(?:^|\.)([^.\[\]?*]+))(\?)?""")


class MisfitError(ValueError):
    """The reply is not as the settings describe it."""


class Path:
    """A null, or an index past a list's end, gives None. So does a missing key that is marked `key?`."""

    def __init__(self, setting: str, text: str) -> None:
        self.setting, self.text = setting, text
        self._steps: list[tuple[str, int | None, bool]] = []
        rest, position = re.sub(r"^\$(?=$|[.\[])", "", text), 0
        while position < len(rest):
            if not (step := _STEP.match(rest, position)):
                raise TargetError(
                    f"The setting {setting} must be a path like result.intents[0].name, not {quoted(text)}."
                )
            key = next(part for part in step.groups() if part is not None)
            self._steps.append((key, int(key) if re.fullmatch(r"-?\d+", key) else None, bool(step[5])))
            position = step.end()

    def __call__(self, value: Any) -> Any:
        for key, index, is_optional in self._steps:
            if type(value) is dict:
                if key not in value and not is_optional:
                    keys = listed(map(quoted, value)) or "none"
                    raise self.misfit(f"finds no key {quoted(key)} (the keys there: {keys})")
                value = value.get(key)
            elif type(value) is list and index is not None:
                value = value[index] if -len(value) <= index < len(value) else None
            elif value is not None:
                raise self.misfit(f"finds no {quoted(key)} in {quoted(value)}")
        return value

    def of_type(self, value: Any, types: tuple[type, ...], wanted: str) -> Any:
        found = self(value)
        if found is not None and type(found) not in types:
            raise self.misfit(f"leads to {quoted(found)}, not to {wanted}")
        return found

    def misfit(self, fault: str) -> MisfitError:
        return MisfitError(f"{self.setting} = {quoted(self.text)} {fault}")
