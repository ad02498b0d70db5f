"""A conditional random field that finds spans which don't overlap."""

import ctypes
import os
import sys
from collections.abc import Iterable, Iterator
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import NamedTuple

import pycrfsuite

from .examples import Tag

_OUTSIDE = "O"
_SETTINGS = {"c1": 0.01, "c2": 0.02, "max_iterations": 80, "feature.possible_transitions": True}


class Span(NamedTuple):
    """The tokens from `first` up to `stop`, which is excluded."""

    first: int
    stop: int
    tag: Tag
    confidence: float = 1.0


class SpanTagger:
    """Learns from each sentence's features and spans. It holds the model as bytes, so it can be copied."""

    def __init__(self, sentences: Iterable[tuple[list[list[str]], list[Span]]]) -> None:
        numbers: dict[Tag, int] = {}
        trainer = pycrfsuite.Trainer(params=_SETTINGS, verbose=False)
        for features, spans in sentences:
            states = [_OUTSIDE] * len(features)
            for first, stop, tag, _ in spans:
                number = numbers.setdefault(tag, len(numbers))
                states[first:stop] = [f"B{number}", *[f"I{number}"] * (stop - first - 1)]
            trainer.append(features, states)
        self._tags = list(numbers)
        # CRFsuite can hand over a model only as a file.
        with TemporaryDirectory() as folder:
            trainer.train(_for_fopen(folder) + b"/model")
            self._model = Path(folder, "model").read_bytes()

    def find(self, sentences: Iterable[list[list[str]]]) -> Iterator[list[Span]]:
        """Yield each sentence's spans. A span is as sure as its least sure token."""
        # A tagger remembers its last sentence, so each call has its own and threads can share a model.
        tagger = pycrfsuite.Tagger()
        with tagger.open_inmemory(self._model):
            for features in sentences:
                spans: list[Span] = []
                for at, state in enumerate(tagger.tag(features)):
                    if state == _OUTSIDE:
                        continue
                    span = Span(at, at + 1, self._tags[int(state[1:])], min(tagger.marginal(state, at), 1.0))
                    if state[0] == "I" and spans and (spans[-1].stop, spans[-1].tag) == (at, span.tag):
                        begun = spans.pop()
                        span = Span(begun.first, at + 1, span.tag, min(begun.confidence, span.confidence))
                    spans.append(span)
                yield spans


def _for_fopen(folder: str) -> bytes:
    """On Windows, C reads a path in the legacy code page, and a folder's short name fits in that."""
    if sys.platform != "win32":
        return os.fsencode(folder)
    short = ctypes.create_unicode_buffer(32_768)
    ctypes.windll.kernel32.GetShortPathNameW(folder, short, len(short))
    return (short.value or folder).encode("mbcs", "replace")
