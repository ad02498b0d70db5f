"""CoNLL-style files: a token a line with its BIO tag last, and an empty line between utterances."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from itertools import islice

from ..phrasing import quoted
from .draft import Draft
from .examples import Examples, Label, unix_text
from .source import Source

_TAG = re.compile(r"O|[BIESLU]-\S.*")
_DETAIL = re.compile(r"# *([\w.-]+) *[=:](?: (.*)|$)")
_WORD = re.compile(r"\w")
_HEAD = 5_000


@dataclass
class _Block:
    line: int
    details: dict[str, str] = field(default_factory=dict)
    rows: list[list[str]] = field(default_factory=list)
    fault: str = ""


def recognises(source: Source) -> bool:
    if not source.is_text or source.is_json:
        return False
    if source.name.lower().endswith(".conll"):
        return True
    lines = [line for line in source.head[:_HEAD].splitlines() if line.strip() and line[0] != "#"]
    rows = list(islice(map(_cells, lines), 20))
    tagged = [len(row) > 1 and bool(_TAG.fullmatch(row[-1])) for row in rows]
    # A table's header has no tag. A few faults further down are for the reader to report.
    return bool(tagged) and tagged[0] and 2 * sum(tagged) > len(tagged)


def _cells(line: str) -> list[str]:
    return line.strip().split("\t") if "\t" in line else line.split()


def read(source: Source) -> Draft:
    examples = Examples()
    for block in _blocks(unix_text(source)):
        text = block.details.get("text")
        if block.fault or (text and not block.rows):
            examples.refuse(block.line, text or "", block.fault or "it has no tokens. Was the file cut off?")
        elif block.rows:
            _add(examples, block)
    return examples.draft()


def _blocks(text: str) -> Iterator[_Block]:
    block = _Block(1)
    for number, line in enumerate(text.split("\n"), 1):
        cells = _cells(line)
        if not cells or not cells[0] or cells[0] == "-DOCSTART-":
            yield block
            block = _Block(number + 1)
        elif line[0] == "#" and (detail := _DETAIL.match(line)):
            block.details[detail[1].lower()] = (detail[2] or "").strip(" \t")
        elif len(cells) > 1 and _TAG.fullmatch(cells[-1]) and len(cells) == len((block.rows or [cells])[0]):
            block.rows.append(cells)
        elif line[0] != "#" and not block.fault:
            block.fault = (
                f"line {number}, {quoted(line, 40)}, is not like the others. Write a token, then its tag "
                "(O, B-name or I-name), with a tab between."
            )
    yield block


def _add(examples: Examples, block: _Block) -> None:
    rows, text, intent = block.rows, block.details.get("text"), block.details.get("intent")
    numbered = len(rows[0]) > 2 and rows[0][0] in ("0", "1") and all(row[0].isdigit() for row in rows)
    tokens = [row[numbered] for row in rows]
    if intent is None and numbered and len(rows[0]) == 4 and len({row[2] for row in rows}) == 1:
        intent = rows[0][2]
    spans = _aligned(tokens, text) if text else None
    if text and spans and _WORD.search(text, spans[-1][1]):
        examples.refuse(block.line, text, "its tokens stop before the text does. Was the file cut off?")
        return
    doubtful = bool(text) and not spans
    if not (text and spans):
        text = " ".join(tokens)
        spans = _aligned(tokens, text) or []
    examples.add(block.line, text, intent, _labels([row[-1] for row in rows], spans))
    if doubtful:
        examples.doubt(
            'the tokens are not those of its "# text" line, so the text is the tokens, with spaces.'
        )


def _aligned(tokens: list[str], text: str) -> list[tuple[int, int]] | None:
    spans, end = [], 0
    for token in tokens:
        start = text.find(token, end)
        if start < 0 or (start > end and _WORD.search(text, end, start)):
            return None
        end = start + len(token)
        spans.append((start, end))
    return spans


def _labels(tags: list[str], spans: list[tuple[int, int]]) -> list[Label]:
    """Read BIO, and BIOES or BILOU too. An inner tag with nothing to continue opens a label, as in IOB1."""
    labels: list[Label] = []
    open_name = None
    for tag, (start, end) in zip(tags, spans, strict=True):
        place, name = tag[0], tag[2:]
        if name == open_name and place in "IEL":
            labels[-1] = Label(name, labels[-1].start, end)
        elif name:
            labels.append(Label(name, start, end))
        open_name = name if place in "BI" else None
    return labels
