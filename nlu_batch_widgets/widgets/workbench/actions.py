"""What a page may ask of the kernel. Nothing but a function marked `@action` can be reached."""

import inspect
import math
import tempfile
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from datetime import datetime
from importlib import import_module
from pathlib import Path
from typing import Any, NamedTuple, TypeVar

import msgspec
import numpy as np
import pandas as pd

from ...errors import SuiteError
from ...phrasing import quoted
from ...workspace import Workspace

PAGES = (
    "suites",
    "imports",
    "cases",
    "generate",
    "audit",
    "runs",
    "results",
    "compare",
    "gates",
    "threshold",
    "chat",
    "logs",
)

State = TypeVar("State")
Function = TypeVar("Function", bound=Callable[..., Any])


class File(NamedTuple):
    """What an action returns for the browser to save."""

    name: str
    content: bytes

    @classmethod
    def written_by(cls, save: Callable[[Path], object], stem: str, extension: str) -> "File":
        """Return what `save` writes. The user's name for it never reaches the disk."""
        with tempfile.TemporaryDirectory() as scratch:
            save(path := Path(scratch, f"download{extension}"))
            return cls(stem + extension, path.read_bytes())


@dataclass
class Call:
    """One request, and the tab that it came from."""

    workspace: Workspace
    """As a visitor may see it."""
    read_only: bool
    buffers: Sequence[memoryview]
    progress: Callable[[str, float | None], None]
    """Tells the page what is being done, and how far along it is, if that is known."""
    states: dict[type, Any]

    def state(self, kind: type[State]) -> State:
        """Return this tab's one object of a class. Its `close()`, if it has one, is called with the tab's."""
        kept: State | None = self.states.get(kind)
        if kept is None:
            kept = self.states.setdefault(kind, kind())
        return kept


@dataclass(frozen=True)
class Action:
    function: Callable[..., Any]
    when_read_only: bool
    slow: bool

    def __call__(self, call: Call, arguments: dict[str, Any]) -> Any:
        if call.read_only and not self.when_read_only:
            raise SuiteError("This dashboard shows results only.")
        signature = inspect.signature(self.function)
        signature.bind(call, **arguments)
        checked = {
            name: msgspec.convert(value, signature.parameters[name].annotation)
            for name, value in arguments.items()
        }
        return self.function(call, **checked)


_ACTIONS: dict[str, Action] = {}


def action(*, when_read_only: bool = False, slow: bool = False) -> Callable[[Function], Function]:
    """Let pages call a function as `module.name`. Its arguments are checked against their annotations.

    Args:
        when_read_only: It only shows results, so a read-only dashboard may call it.
        slow: It runs on a thread of its own, so that other clicks are answered meanwhile.
    """

    def register(function: Function) -> Function:
        page = function.__module__.rpartition(".")[2]
        _ACTIONS[f"{page}.{function.__name__}"] = Action(function, when_read_only, slow)
        return function

    return register


def action_named(name: str) -> Action:
    """A page's module, and the libraries that it needs, load when it is first asked for."""
    if (page := name.partition(".")[0]) in PAGES:
        import_module(f"{__package__}.pages.{page}")
    if name not in _ACTIONS:
        raise SuiteError(f"The Workbench has no action {quoted(name)}. Reload the page.")
    return _ACTIONS[name]


def as_json(value: Any) -> str:
    """A frame becomes a list of rows, and anything missing becomes null."""
    return msgspec.json.encode(value, enc_hook=_plain).decode()


def _plain(value: Any) -> Any:
    if isinstance(value, pd.DataFrame):
        names, cells = value.columns.tolist(), [column.tolist() for _, column in value.items()]
        return [dict(zip(names, row, strict=True)) for row in zip(*cells, strict=True)]
    if isinstance(value, np.generic | np.ndarray | pd.Series):
        return value.tolist()
    if value is pd.NA or value is pd.NaT:
        return math.nan
    if isinstance(value, datetime):
        return value.isoformat()
    raise NotImplementedError(f"A page can't be sent a {type(value).__name__}.")
