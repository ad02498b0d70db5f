"""The label that our own files carry, and the refusal of one from a later release."""

from typing import Any

from ..phrasing import quoted
from .source import Source

SUITE = "nlu-batch-suite"
RUN = "nlu-batch-run"

# Raise one when an older release would misread the new layout, and keep a sample of the old in the tests.
_VERSIONS = {SUITE: 1, RUN: 1}


def label(kind: str) -> dict[str, Any]:
    return {"format": kind, "version": _VERSIONS[kind]}


def is_labelled(document: Any, kind: str) -> bool:
    return isinstance(document, dict) and document.get("format") == kind


def check_version(source: Source, document: Any, kind: str) -> None:
    if not is_labelled(document, kind):
        raise source.error(f'is not one of our own files: it has no "format": "{kind}".')
    version, newest = document.get("version"), _VERSIONS[kind]
    if type(version) is not int or version < 1:
        raise source.error(f'has {quoted(version)} as its "version". Write {newest}.')
    if version > newest:
        raise source.error(
            f"was saved by a newer release (format version {version}; this release reads up to {newest}). "
            "Upgrade nlu-batch-widgets to open it."
        )
