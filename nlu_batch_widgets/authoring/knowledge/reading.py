"""`read_knowledge`: the passages of every file that can be read, and a message for each that can't."""

import os
from collections.abc import Callable, Collection, Iterable, Iterator
from dataclasses import dataclass
from importlib import import_module
from pathlib import Path, PurePath
from typing import IO

import numpy as np
import pandas as pd

from ...errors import Problem, SuiteError
from ...formats.loading import reading
from ...formats.source import Source, read_source
from ...phrasing import listed
from ...prediction import optional_text
from .passages import Block, passages

Document = str | os.PathLike[str] | IO[bytes]

MOST_MEGABYTES = 100
MOST_CHARACTERS = 200_000_000

_READERS = {
    ".txt": "text.text_blocks",
    ".md": "text.markdown_blocks",
    ".markdown": "text.markdown_blocks",
    ".docx": "word.word_blocks",
    ".xlsx": "sheets.workbook_blocks",
    ".xlsm": "sheets.workbook_blocks",
    ".xls": "sheets.workbook_blocks",
    ".csv": "sheets.delimited_blocks",
    ".tsv": "sheets.delimited_blocks",
    ".pdf": "pdf.pdf_blocks",
}
_ENCRYPTED_OFFICE_FILE = "EncryptedPackage".encode("utf-16-le")


@dataclass(eq=False)
class Knowledge:
    passages: pd.DataFrame
    """A row a passage, in the documents' order: `file`, `place` (a heading, page or sheet) and `text`."""

    problems: list[Problem]
    """An `error` for each file that was left out, and any `warning` about the others."""

    def spread(self, count: int, skip: Collection[int] = ()) -> list[int]:
        """Return the positions of `count` passages from all over the files, in order.

        Every file gets one before any gets a second, and those in `skip` come only after all the others.
        """
        everything = np.arange(len(self.passages))
        chosen = self._evenly(np.setdiff1d(everything, list(skip)), count)
        while len(chosen) < count:
            chosen += self._evenly(everything, count - len(chosen))
        return chosen

    def _evenly(self, among: np.ndarray, count: int) -> list[int]:
        if count >= len(among):
            return list(map(int, among))
        files = pd.factorize(self.passages["file"].take(among))[0]
        sizes = np.bincount(files)
        shares = np.zeros(len(sizes), int)
        if count < len(sizes):
            shares[_middles(len(sizes), count)] = 1
        else:
            others = np.repeat(np.arange(len(sizes)), sizes - 1)
            shares += 1 + np.bincount(others[_middles(len(others), count - len(sizes))], minlength=len(sizes))
        picks = (among[files == file][_middles(sizes[file], shares[file])] for file in np.flatnonzero(shares))
        return sorted(int(position) for pick in picks for position in pick)


def _middles(size: int, count: int) -> np.ndarray:
    """Return the middle of each of `count` equal stretches."""
    return (2 * np.arange(count) + 1) * size // max(2 * count, 1)


def read_knowledge(sources: Document | Iterable[Document]) -> Knowledge:
    """Read text, Markdown, Word, Excel, CSV and PDF files, from paths, folders or open files with a `name`.

    Raises:
        SuiteError: If no file can be used, with the reason for each.
    """
    several = [sources] if isinstance(sources, str | os.PathLike) or hasattr(sources, "read") else sources
    rows: list[tuple[str, str, str]] = []
    problems: list[Problem] = []
    for name, document in (file for each in several for file in _files(each)):  # type: ignore[arg-type]
        try:
            with reading(source := _opened(name, document)):
                rows += [(name, *passage) for passage in _passages_of(source)]
            problems += [_naming(name, problem) for problem in source.problems]
        except SuiteError as error:
            problems.append(_naming(name, Problem(None, "error", error.in_words)))
    if not rows:
        raise SuiteError(
            "No knowledge file could be used." if problems else "There is no file there.", problems
        )
    return Knowledge(pd.DataFrame(rows, columns=["file", "place", "text"], dtype="str"), problems)


def _files(source: Document) -> Iterator[tuple[str, Document]]:
    if not isinstance(source, str | os.PathLike):
        yield PurePath(str(getattr(source, "name", "The file"))).name, source
    elif not (path := Path(source).expanduser()).is_dir():
        yield path.name, path
    else:
        for file in sorted(path.rglob("*")):
            # Word keeps a lock file, such as ~$faq.docx, beside an open document.
            inside = file.relative_to(path)
            if file.is_file() and not any(part.startswith((".", "~$")) for part in inside.parts):
                yield inside.as_posix(), file


def _opened(name: str, document: Document) -> Source:
    if PurePath(name).suffix.lower() not in _READERS:
        raise SuiteError(f"{name} is no kind of file that is read. Save it as one of {listed(_READERS)}.")
    too_large = SuiteError(
        f"{name} is larger than the limit of {MOST_MEGABYTES} MB. Split it into smaller files."
    )
    if isinstance(document, Path) and document.is_file() and document.stat().st_size > MOST_MEGABYTES * 2**20:
        raise too_large
    source = read_source(document)
    source.name = name
    assert isinstance(source.content, bytes | str)
    if len(source.content) > MOST_MEGABYTES * 2**20:
        raise too_large
    if source.is_packed and isinstance(source.content, bytes) and _ENCRYPTED_OFFICE_FILE in source.content:
        raise source.error("is protected by a password. Save a copy without one.")
    return source


def _passages_of(source: Source) -> list[tuple[str, str]]:
    extension = PurePath(source.name).suffix.lower()
    module, function = _READERS[extension].split(".")
    blocks: Callable[[Source], Iterator[Block]] = getattr(import_module(f".{module}", __package__), function)
    found, size = [], 0
    for place, text in passages(blocks(source)):
        # A table's head is repeated in each row, and a heading in each passage.
        if (size := size + len(text)) > MOST_CHARACTERS:
            raise source.error(f"gives more than the limit of {MOST_CHARACTERS:,} characters. Split it.")
        found.append((str(optional_text(place)), str(optional_text(text))))
    if not found:
        raise source.error("has no text in it.")
    return found


def _naming(name: str, problem: Problem) -> Problem:
    return problem if name in problem.message else problem._replace(message=f"{name}: {problem.message}")
