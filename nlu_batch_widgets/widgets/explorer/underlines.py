"""Cuts an utterance into underlined pieces. It is done here because JavaScript counts UTF-16 units."""

from collections import deque
from collections.abc import Sequence
from itertools import pairwise
from typing import NamedTuple, TypedDict


class Span(NamedTuple):
    """A stretch of an utterance to underline."""

    start: int
    end: int
    name: str
    """Shown after the span, unless it is empty."""
    verdict: str
    """`agree` (solid), `differ` (dotted) or `unjudged` (grey)."""
    note: str = ""
    is_child: bool = False


class Piece(TypedDict):
    text: str
    lines: list[str | None]
    """The verdict of each line under this text, top down. None leaves a gap for a line further down."""
    tags: list[tuple[str, str, str]]
    """The name, verdict and note of each span that ends here, innermost first."""


def underlined(text: str, spans: Sequence[Span]) -> list[Piece]:
    """Return pieces that join up to the text. Each span keeps one level, below any span that holds it."""
    clipped = (span._replace(start=max(span.start, 0), end=min(span.end, len(text))) for span in spans)
    outer_first = sorted(
        (span for span in clipped if span.start < span.end),
        key=lambda span: (span.start, -span.end, span.is_child),
    )
    waiting = deque(_levels(outer_first))
    edges = sorted({0, len(text), *(edge for span in outer_first for edge in (span.start, span.end))})
    pieces: list[Piece] = []
    over: dict[int, Span] = {}
    for start, end in pairwise(edges):
        over = {level: span for level, span in over.items() if span.end > start}
        while waiting and waiting[0][0].start == start:
            span, level = waiting.popleft()
            over[level] = span
        lines = [over[level].verdict if level in over else None for level in range(max(over, default=-1) + 1)]
        ending = [span for _, span in sorted(over.items(), reverse=True) if span.end == end and span.name]
        tags = [(span.name, span.verdict, span.note) for span in ending]
        pieces.append({"text": text[start:end], "lines": lines, "tags": tags})
    return pieces


def _levels(outer_first: Sequence[Span]) -> list[tuple[Span, int]]:
    placed: list[tuple[Span, int]] = []
    still_open: list[tuple[Span, int]] = []
    for span in outer_first:
        still_open = [(other, level) for other, level in still_open if other.end > span.start]
        taken = {level for _, level in still_open}
        level = max((level for other, level in still_open if other.end >= span.end), default=-1) + 1
        while level in taken:
            level += 1
        still_open.append((span, level))
        placed.append((span, level))
    return placed
