"""Turns a file into UTF-8, or says why it is not text."""

import codecs
import json
import re
from typing import TYPE_CHECKING

import pyarrow as pa

from ..errors import Problem, Remedy
from ..phrasing import quoted

if TYPE_CHECKING:
    from .source import Source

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
_NOT_TEXT = "is not text in UTF-8, UTF-16 or Windows-1252."
_MOST_CHAOS = 0.2


def as_utf8(source: "Source", content: bytes | str) -> bytes:
    data = _recoded(source, content) if isinstance(content, bytes) else content.encode()
    data = data.removeprefix(codecs.BOM_UTF8)
    if data.startswith(b"```") and data.rstrip().endswith(b"\n```"):
        # Pasted from a chat. The fence's line stays, empty, so that rows keep their numbers.
        data = data.rstrip()[data.index(b"\n") : -3]
    if not data or data.isspace():
        raise source.error("is empty.")
    if b"\0" in data[:1000].partition(b"\n")[0]:
        raise source.error(_NOT_TEXT, _OTHER_ENCODING)
    return data


def _recoded(source: "Source", data: bytes) -> bytes:
    for opening, advice in _OTHER_FILES.items():
        if data.startswith(opening):
            raise source.error(*advice)
    if source.encoding:
        try:
            return data.decode(source.encoding).encode()
        except (LookupError, ValueError) as error:
            fault = f"can't be read as {quoted(source.encoding)}: {error}."
            raise source.error(fault, _OTHER_ENCODING) from None
    # This goes by a byte-order mark or, with none, by where the first letters have their zero bytes.
    encoding = json.detect_encoding(data)
    if not encoding.startswith("utf-8"):
        return _decoded(source, data, encoding).encode()
    if _is_utf8(data):
        return data
    text = _decoded(source, data, "cp1252")
    _show_an_accent(source, text)
    return text.encode()


def _is_utf8(data: bytes) -> bool:
    offsets = pa.array([0, len(data)], pa.int64()).buffers()[1]
    try:
        pa.LargeStringArray.from_buffers(1, offsets, pa.py_buffer(data)).validate(full=True)
    except pa.ArrowInvalid:
        return False
    return True


def _decoded(source: "Source", data: bytes, encoding: str) -> str:
    """Nearly any bytes decode as these, so where no mark says so, the text has to look like text."""
    from charset_normalizer import from_bytes

    match = from_bytes(
        data, cp_isolation=[encoding], threshold=float("inf"), preemptive_behaviour=False
    ).best()
    if match is None or (match.chaos > _MOST_CHAOS and not match.bom):
        raise source.error(_NOT_TEXT, _OTHER_ENCODING)
    return str(match)


def _show_an_accent(source: "Source", text: str) -> None:
    if accent := re.search(r"[^\x00-\x7f]", text):
        row = text.count("\n", 0, accent.start()) + 1
        sample = text[max(0, accent.start() - 25) : accent.start()].rpartition("\n")[2]
        sample += text[accent.start() : accent.start() + 30].splitlines()[0]
        message = (
            f"The file is not UTF-8, so it was read as Windows-1252. Line {row} has {quoted(sample)}; "
            "if that looks wrong, choose its encoding, or save it as UTF-8."
        )
        source.problems.append(Problem(row, "warning", message))
