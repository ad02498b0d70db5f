"""What a reader is given: the user's file or frame, decoded and parsed at most once, and their options."""

import codecs
import json
import os
import re
from collections.abc import Mapping
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path, PurePath
from typing import IO, Any, Literal, TypeAlias

import numpy as np
import pandas as pd

from ..errors import Problem, Remedy, SuiteError, quoted
from ..frames import Array
from ..suite import Suite
from . import limits

Readable: TypeAlias = str | os.PathLike[str] | IO[bytes] | IO[str] | pd.DataFrame
BlankIntent: TypeAlias = Literal["none", "unlabelled"] | None

_ENCODINGS = ["utf_8", "utf_16", "cp1252"]
_PACKED_OPENINGS = (b"PK\x03\x04", b"\xd0\xcf\x11\xe0")
_OTHER_FILES = {
    b"PAR1\x15": (
        "is Parquet.",
        Remedy(
            "format",
            "Read it with pandas.read_parquet and give the DataFrame, or save it as CSV.",
            "Save the cases as CSV or Excel.",
        ),
    ),
    b"\x1f\x8b": ("is compressed with gzip. Unpack it first.", None),
    b"%PDF-": ("is a PDF. Save the cases as CSV or Excel.", None),
}
_OTHER_ENCODING = Remedy(
    "encoding",
    "If it is text, save it as UTF-8 or name its encoding, as in encoding='shift_jis' or --encoding cp1251.",
    "If it is text, choose its encoding, or save it as UTF-8.",
)
_DECODER = json.JSONDecoder()
_WRITTEN = re.compile(r"\S")
# A comment on top is not valid JSON, but must not turn the file into a table of its lines.
_JSON_OPENING = re.compile(r'\s*+(?:(?://[^\n]*+|/\*(?>[\s\S]*?\*/))\s*+)*+(\{|\[\s*([\[\]{"\d]|$))')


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
    _read_as_utf8: str | None = field(default=None, init=False, repr=False)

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

    def error(self, message: str, remedy: Remedy | None = None) -> SuiteError:
        return SuiteError(f"{self.name} {message}", remedy=remedy)

    @cached_property
    def text(self) -> str:
        content = self.content
        if isinstance(content, Path):
            raise self.error("is a folder. Give a file in it; only Rasa's data can be read as a folder.")
        text = (self._decode(content) if isinstance(content, bytes) else str(content)).removeprefix("\ufeff")
        if text.startswith("```") and text.rstrip().endswith("\n```"):
            # Pasted from a chat. The fence's line stays, empty, so that rows keep their numbers.
            text = text.rstrip()[text.index("\n") : -3]
        if not text or text.isspace():
            raise self.error("is empty.")
        if "\0" in text[:1000].partition("\n")[0]:
            raise self._not_text()
        return text

    @property
    def utf8(self) -> bytes:
        """The text as UTF-8. Mostly that is the file itself, and encoding it again would be slow."""
        text, content = self.text, self.content
        if isinstance(content, bytes) and text is self._read_as_utf8:
            return content.removeprefix(codecs.BOM_UTF8)
        return text.encode()

    @property
    def is_json(self) -> bool:
        return self.is_text and bool(_JSON_OPENING.match(self.text))

    @cached_property
    def document(self) -> Any:
        """The parsed JSON, or None if this is not JSON. JSON Lines give a list of their records."""
        if not self.is_json:
            return None
        try:
            document, end = _DECODER.raw_decode(self.text, _skip_spaces(self.text, 0))
            return document if _skip_spaces(self.text, end) == len(self.text) else self._json_lines()
        except json.JSONDecodeError as error:
            raise self.json_error(error) from None
        except ValueError:
            raise self.error("holds a number with thousands of digits.") from None

    def _json_lines(self) -> list[Any]:
        text, records, lines = self.text, [], []
        position, counted_to, line = _skip_spaces(text, 0), 0, 1
        while position < len(text):
            if text[position] != "{":
                raise json.JSONDecodeError("Extra data", text, position)
            line, counted_to = line + text.count("\n", counted_to, position), position
            record, end = _DECODER.raw_decode(text, position)
            records.append(record)
            lines.append(line)
            position = _skip_spaces(text, end)
        self.parsed["lines"] = np.array(lines)
        return records

    def numbering(self, records: int) -> tuple[Array, str]:
        """Return how to point at each record of a JSON list, as `Draft` takes it: by line, or by case."""
        if "lines" in self.parsed:
            return self.parsed["lines"], "line"
        return np.arange(records) + 1, "case"

    def json_error(self, error: json.JSONDecodeError) -> SuiteError:
        place = f"line {error.lineno}, column {error.colno}"
        rest = error.doc[error.pos :]
        if not rest.strip() or error.msg.startswith("Unterminated"):
            return self.error(f"is JSON that stops short at {place}. Was the file cut off? Copy it again.")
        fault = error.msg.removesuffix(" at").lower()
        return self.error(
            f"is not valid JSON: {fault} at {place}, before {quoted(rest, 30)}. "
            "Look there for a missing or surplus comma, quote or bracket."
        )

    def _decode(self, data: bytes) -> str:
        for opening, advice in _OTHER_FILES.items():
            if data.startswith(opening):
                raise self.error(*advice)
        if self.encoding:
            try:
                return data.decode(self.encoding)
            except (LookupError, UnicodeError) as error:
                fault = f"can't be read as {quoted(self.encoding)}: {error}."
                raise self.error(fault, _OTHER_ENCODING) from None
        from charset_normalizer import from_bytes

        # The library would rank by how natural the text looks, which garbles some short UTF-8 files.
        matches = from_bytes(
            data, cp_isolation=_ENCODINGS, threshold=float("inf"), preemptive_behaviour=False
        )
        match = min(matches, key=lambda match: _ENCODINGS.index(match.encoding), default=None)
        if match is None or (match.encoding == "cp1252" and match.chaos > 0.2):
            raise self._not_text()
        text = str(match)
        if match.encoding == "utf_8":
            self._read_as_utf8 = text
        if match.encoding == "cp1252" and (accent := re.search(r"[^\x00-\x7f]", text)):
            row = text.count("\n", 0, accent.start()) + 1
            sample = text[max(0, accent.start() - 25) : accent.start()].rpartition("\n")[2]
            sample += text[accent.start() : accent.start() + 30].splitlines()[0]
            message = (
                f"The file is not UTF-8, so it was read as Windows-1252. Line {row} has {quoted(sample)}; "
                "if that looks wrong, choose its encoding, or save it as UTF-8."
            )
            self.problems.append(Problem(row, "warning", message))
        return text

    def _not_text(self) -> SuiteError:
        return self.error("is not text in UTF-8, UTF-16 or Windows-1252.", _OTHER_ENCODING)


def _skip_spaces(text: str, position: int) -> int:
    found = _WRITTEN.search(text, position)
    return found.start() if found else len(text)


def read_source(source: Readable, **options: Any) -> Source:
    """Take in a file's or a folder's path, an open file or a frame."""
    if isinstance(source, pd.DataFrame):
        return Source("The DataFrame", source, **options)
    if isinstance(source, str | os.PathLike):
        path = Path(source).expanduser()
        try:
            if path.is_dir():
                return Source(path.resolve().name, path, **options)
            _check_size(path.name, path.stat().st_size)
            with path.open("rb") as file:
                return read_source(file, **options)
        except (OSError, ValueError) as error:
            if isinstance(error, SuiteError):
                raise
            cause = getattr(error, "strerror", error)
            raise SuiteError(
                f"{quoted(str(source), 200)} can't be opened: {cause}. Check the path."
            ) from None
    if not hasattr(source, "read"):
        raise SuiteError(f"Give a path, an open file or a DataFrame, not a {type(source).__name__}.")
    name = getattr(source, "name", None)
    name = PurePath(name).name if isinstance(name, str) else "The file"
    try:
        content = source.read(limits.FILE_BYTES + 1)
    except UnicodeError as error:
        raise SuiteError(f"{name} was opened with the wrong encoding: {error}. Open it with 'rb'.") from None
    _check_size(name, len(content))
    return Source(name, content, **options)


def _check_size(name: str, size: int) -> None:
    if size > limits.FILE_BYTES:
        raise SuiteError(f"{name} is larger than the limit of 1 GB. Split it into smaller files.")
