"""What a reader is given: the user's file or frame, decoded and parsed at most once, and their options."""

import os
import re
from collections.abc import Mapping
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path, PurePath
from typing import IO, Any, Literal, TypeAlias

import numpy as np
import pandas as pd

from ..errors import Problem, Remedy, SuiteError
from ..frames import Array
from ..phrasing import quoted
from ..suite import Suite
from . import limits
from .decoding import as_utf8

Readable: TypeAlias = str | os.PathLike[str] | IO[bytes] | IO[str] | pd.DataFrame
BlankIntent: TypeAlias = Literal["none", "unlabelled"] | None

_PACKED_OPENINGS = (b"PK\x03\x04", b"\xd0\xcf\x11\xe0")
_HEAD_BYTES = 400_000
_BYTES_A_READ = 2**20
# A comment on top is not valid JSON, but must not turn the file into a table of its lines.
_JSON_OPENING = re.compile(r'\s*+(?:(?://[^\n]*+|/\*(?>[\s\S]*?\*/))\s*+)*+(\{|\[\s*([\[\]{"\d]|$))')
_YAML_OPENING = re.compile(r"""\s*+(?:#[^\r\n]*+\s*+)*+(?:---|%YAML|["']?[\w-]++["']? *+:\s)""")


@dataclass(eq=False)
class Source:
    name: str
    content: bytes | str | pd.DataFrame | Path
    """A path is a folder's."""
    columns: Mapping[str, str | None] = field(default_factory=dict)
    blank_intent: BlankIntent = None
    encoding: str | None = None
    sheet: str | None = None
    wants_run: bool = False
    suite: Suite | None = None
    """The suite that a file of predictions is to be joined to."""
    problems: list[Problem] = field(default_factory=list)
    """What was noticed about the file as a whole."""
    parsed: dict[str, Any] = field(default_factory=dict)
    """What one format parsed in order to recognise the file, kept for the next."""

    recognised_as: str = field(default="", init=False)
    """The name of the format, once one has recognised the file."""

    @property
    def stem(self) -> str:
        return self.name if isinstance(self.content, Path) else PurePath(self.name).stem

    @property
    def is_frame(self) -> bool:
        return isinstance(self.content, pd.DataFrame)

    @property
    def is_packed(self) -> bool:
        """Whether this is a zip archive, as workbooks and saved runs are, or an old Excel file."""
        return isinstance(self.content, bytes) and self.content.startswith(_PACKED_OPENINGS)

    @property
    def is_text(self) -> bool:
        return isinstance(self.content, bytes | str) and not self.is_packed

    @property
    def raw(self) -> bytes:
        """The file as it is stored, for the formats that are not text."""
        return self.content if isinstance(self.content, bytes) else self.utf8

    def error(self, message: str, remedy: Remedy | None = None) -> SuiteError:
        return SuiteError(f"{self.name} {message}", remedy=remedy)

    @cached_property
    def utf8(self) -> bytes:
        """The text as UTF-8. Mostly that is the file itself."""
        if isinstance(self.content, bytes | str):
            return as_utf8(self, self.content)
        if self.is_frame:
            raise self.error("is a table. Leave out the format, or name one that is a table.")
        raise self.error("is a folder. Give a file in it; only Rasa's data can be read as a folder.")

    @cached_property
    def head(self) -> str:
        """Enough to recognise a format by. With one emoji in it, all of `text` takes 4 bytes a letter."""
        return self.utf8[:_HEAD_BYTES].decode(errors="ignore")

    @cached_property
    def text(self) -> str:
        return self.utf8.decode()

    @property
    def is_json(self) -> bool:
        return self.is_text and bool(_JSON_OPENING.match(self.head))

    @property
    def is_yaml(self) -> bool:
        """Whether the first line that is not a comment opens a YAML mapping."""
        return self.is_text and bool(_YAML_OPENING.match(self.head))

    @cached_property
    def document(self) -> Any:
        """The parsed JSON, or None if this is not JSON. JSON Lines give a list of their records."""
        if not self.is_json:
            return None
        from .json_documents import parsed_json

        return parsed_json(self)

    def numbering(self, records: int) -> tuple[Array, str]:
        """Return how to point at each record of a JSON list, as `Draft` takes it: by line, or by case."""
        if "lines" in self.parsed:
            return self.parsed["lines"], "line"
        return np.arange(records) + 1, "case"


def read_source(source: Readable, **options: Any) -> Source:
    """Take in a file's or a folder's path, an open file or a frame."""
    if isinstance(source, pd.DataFrame):
        return Source("The DataFrame", source, **options)
    if isinstance(source, str | os.PathLike):
        path = Path(source).expanduser()
        try:
            if path.is_dir():
                return Source(path.resolve().name, path, **options)
            _check_size(path.name, size := path.stat().st_size)
            with path.open("rb") as file:
                return Source(_file_name(file), _content(file, size), **options)
        except (OSError, ValueError) as error:
            if isinstance(error, SuiteError):
                raise
            cause = getattr(error, "strerror", error)
            raise SuiteError(
                f"{quoted(str(source), 200)} can't be opened: {cause}. Check the path."
            ) from None
    if not hasattr(source, "read"):
        raise SuiteError(f"Give a path, an open file or a DataFrame, not a {type(source).__name__}.")
    return Source(_file_name(source), _content(source, 0), **options)


def _file_name(file: IO[Any]) -> str:
    name = getattr(file, "name", None)
    # A name that is not Unicode could not be stored with the suite.
    return PurePath(name).name.encode(errors="replace").decode() if isinstance(name, str) else "The file"


def _content(file: IO[Any], expected: int) -> Any:
    """Read piece by piece: a pipe may never end, and asking for the whole limit sets that much aside."""
    try:
        pieces = [file.read(expected or _BYTES_A_READ)]
        size = len(pieces[0])
        while piece := file.read(_BYTES_A_READ):
            _check_size(_file_name(file), size := size + len(piece))
            pieces.append(piece)
    except UnicodeError as error:
        fault = f"was opened with the wrong encoding: {error}. Open it with 'rb'."
        raise SuiteError(f"{_file_name(file)} {fault}") from None
    return pieces[0][:0].join(pieces)


def _check_size(name: str, size: int) -> None:
    if size > limits.FILE_BYTES:
        raise SuiteError(f"{name} is larger than the limit of 1 GB. Split it into smaller files.")
