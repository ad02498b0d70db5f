"""Pairs the questions of a document with their answers, by how they are marked and set."""

import re
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from itertools import zip_longest
from typing import Any

from ..phrasing import quoted
from .headers import squeezed

_NUMBER = r"\(?\d{1,4}(?:\.\d{1,3}){0,3}(?:[.)]\s+|(?<=\.\d)\s+)"
_NUMBERED = re.compile(_NUMBER)
_QUESTION_MARKER = re.compile(
    rf"(?:{_NUMBER})?(?:Q|Question)(?: ?\d{{1,4}})?(?: ?[:：]|[.)](?=\s)| [-–](?=\s))\s*", re.IGNORECASE
)
_ANSWER_MARKER = re.compile(r"(?:A|Ans|Answer)(?: ?\d{1,4})?(?: ?[:：]|[.)](?=\s)| [-–](?=\s))\s*")
_INLINE_ANSWER = re.compile(r"\s(?=(?:A|Answer) ?[:：])")
_ASKS = re.compile(r"[?？؟][!\"'”’)]{0,3}(?: \([^()]{0,80}\))?$")
_TITLE = re.compile(r"(?:\d{1,2}[.)] )?[^\d.!?？؟:：。]{1,40}")
_QUESTION_HEADINGS = {"q", "question", "questions", "faq"}
_ANSWER_HEADINGS = {"a", "answer", "answers", "response", "expectedresponse", "expectedanswer"}

# How clearly a question is set off. Within an answer, only one that is as clear starts the next entry.
_PLAIN, _LISTED, _CLEAR = range(3)


@dataclass
class Entry:
    question: str
    section: str | None
    clarity: int = _CLEAR
    look: str = ""
    is_asked: bool = True
    """False where only its look makes it a question."""
    answer: list[str] = field(default_factory=list)
    doubt: str = ""

    @property
    def is_plain(self) -> bool:
        return self.clarity == _PLAIN


@dataclass
class _Line:
    text: str
    look: str = ""
    """What it has in common with its like: a heading's level, bold type or a list. Empty for running text."""
    level: int | None = None

    @property
    def is_marked(self) -> bool:
        return bool(_QUESTION_MARKER.match(self.text))

    @property
    def asks(self) -> bool:
        return self.is_marked or (_asks(self.text) and not _ANSWER_MARKER.match(self.text))

    @property
    def clarity(self) -> int:
        if self.is_marked or self.level is not None or self.look == "bold":
            return _CLEAR
        return _LISTED if self.look else _PLAIN


def entries_in(parts: list[dict[str, Any]]) -> list[Entry]:
    """Return every question among a Word file's parts, with or without an answer."""
    items = [item for part in parts for item in _items(part)]
    lines = [item for item in items if isinstance(item, _Line) and item.look]
    asking = Counter(line.look for line in lines if line.asks)
    looks = {look for look, count in Counter(line.look for line in lines).items() if 2 * asking[look] > count}
    pairing = _Pairing(looks)
    for item, following in zip_longest(items, items[1:]):
        if not isinstance(item, _Line):
            pairing.add_table(item)
        elif pairing.is_subtitle(item, following):
            pairing.open, pairing.section = None, item.text
        else:
            pairing.add_line(item)
    return pairing.entries


class _Pairing:
    def __init__(self, question_looks: set[str]) -> None:
        self.question_looks = question_looks
        self.entries: list[Entry] = []
        self.open: Entry | None = None
        self.section: str | None = None

    def is_subtitle(self, line: _Line, following: object) -> bool:
        """Say whether a few bold words between two entries stand in for a heading."""
        is_between = self.open is None or bool(self.open.answer)
        precedes_question = isinstance(following, _Line) and following.asks and self._may_start(following)
        return line.look == "bold" and is_between and precedes_question and bool(_TITLE.fullmatch(line.text))

    def add_line(self, line: _Line) -> None:
        if line.level == 0:
            self.open = None
        elif self._is_question(line):
            self._start(line)
        elif line.level is not None and not self._is_within_answer(line):
            self.open, self.section = None, line.text
        elif self._opens_with_question(line):
            question, mark, answer = line.text.partition("? ")
            self._start(replace(line, text=question + mark.strip()))
            self._extend(answer)
        else:
            self._extend(line.text)

    def add_table(self, rows: list[list[str]]) -> None:
        pairs = _pairs(rows)
        if pairs is None:
            for row in rows:
                self._extend(" | ".join(" ".join(cell.split()) for cell in row if cell))
            return
        for question, answer in pairs:
            if question:
                self._start(_Line(question, "bold"), is_certain=True)
            for text in answer.split("\n"):
                self._extend(text.strip())
        self.open = None

    def _is_question(self, line: _Line) -> bool:
        if line.asks:
            return self._may_start(line)
        is_label = line.text.endswith(":") or _ANSWER_MARKER.match(line.text)
        if is_label or line.look not in self.question_looks or self._opens_with_question(line):
            return False
        return line.level is not None or self.open is None or self.open.look == line.look

    def _may_start(self, line: _Line) -> bool:
        return self.open is None or line.clarity >= self.open.clarity

    def _opens_with_question(self, line: _Line) -> bool:
        """Say whether this is an item such as "3. Is it free? Yes.", in the list of questions."""
        is_in_list = line.clarity == _LISTED and (self.open is None or self.open.look == line.look)
        return is_in_list and "? " in line.text

    def _is_within_answer(self, heading: _Line) -> bool:
        """Say whether a heading is lower than that of the open question."""
        return (
            self.open is not None and self.open.look.startswith("heading") and heading.look > self.open.look
        )

    def _start(self, line: _Line, *, is_certain: bool = False) -> None:
        if self.open and not (self.open.is_asked or self.open.answer):
            self.section = self.open.question
        marker = _QUESTION_MARKER.match(line.text) or _NUMBERED.match(line.text)
        question = " ".join(line.text[marker.end() if marker else 0 :].split())
        self.open = Entry(question, self.section, line.clarity, line.look, line.asks or is_certain)
        if not self.open.is_asked:
            self.open.doubt = (
                "it has no question mark, but is set like the questions, so it was taken for one."
            )
        self.entries.append(self.open)

    def _extend(self, text: str) -> None:
        if (entry := self.open) is None:
            return
        marker = _ANSWER_MARKER.match(text)
        if marker and not entry.answer:
            text = text[marker.end() :]
        elif marker and marker[0].strip().endswith(":"):
            entry.doubt = f"it has a second answer, {quoted(text, 40)}. Is a question missing above that?"
        elif entry.answer and _asks(entry.answer[-1]) and not entry.doubt:
            entry.doubt = (
                f"{quoted(entry.answer[-1], 60)} was read as part of its answer. If that is a question of "
                'its own, start it with "Q:".'
            )
        if not entry.question:
            entry.question = text  # "Question 1:" stood alone on its line.
        elif text:
            entry.answer.append(text)


def _asks(text: str) -> bool:
    return bool(_ASKS.search(text[-100:]))


def _items(part: dict[str, Any]) -> Iterator[_Line | list[list[str]]]:
    if "rows" not in part:
        if not part["is_navigation"]:
            yield from _lines(part)
        return
    rows = [[cell.strip() for cell in row] for row in part["rows"] if any(map(str.strip, row))]
    if any(sum(map(bool, row)) > 1 for row in rows):
        yield rows
    else:  # The table is only a frame around text.
        yield from (_Line(text.strip()) for row in rows for text in "".join(row).split("\n") if text.strip())


def _lines(paragraph: dict[str, Any]) -> Iterator[_Line]:
    """Cut a paragraph at its line breaks, and where a question that opens it ends."""
    text, bold, level = paragraph["text"].strip(), paragraph["bold"].strip(), paragraph["level"]
    if level is not None:
        yield _Line(text, f"heading {level}", level)
        return
    if _asks(bold) and not _ANSWER_MARKER.match(bold):
        text = f"{bold}\n{text[len(bold) :]}"
    elif _QUESTION_MARKER.match(text):
        text = _INLINE_ANSWER.sub("\n", text, count=1)
    first, *rest = (line.strip() for line in text.split("\n") if line.strip())
    if bold.startswith(first):
        yield _Line(first, "bold")
    else:
        yield _Line(first, paragraph["list"] or ("numbered" if _NUMBERED.match(first) else ""))
    yield from map(_Line, rest)


def _pairs(rows: list[list[str]]) -> list[tuple[str, str]] | None:
    """Return the question and answer of each row, or None if the table is about something else."""

    def cell(row: list[str], column: int) -> str:
        return row[column] if column < len(row) else ""

    head = list(map(squeezed, rows[0]))
    named = [
        next((at for at, name in enumerate(head) if name in names), -1)
        for names in (_QUESTION_HEADINGS, _ANSWER_HEADINGS)
    ]
    if min(named) >= 0:
        return [(cell(row, named[0]), cell(row, named[1])) for row in rows if row != rows[0]]
    if {squeezed(row[0]) for row in rows[::2]} <= _QUESTION_HEADINGS and len(rows) > 1:
        return [
            (cell(one, 1), cell(other, 1)) for one, other in zip(rows[::2], [*rows[1::2], []], strict=False)
        ]
    asking = Counter(at for row in rows for at, text in enumerate(row[:-1]) if _Line(text).asks)
    for column, count in asking.most_common(1):
        if 2 * count >= len(rows):
            # A first row that is no sentence holds headings in words that we don't know.
            has_head = not _Line(cell(rows[0], column)).asks and len(cell(rows[0], column + 1).split()) < 3
            return [(cell(row, column), cell(row, column + 1)) for row in rows[has_head:]]
    return None
