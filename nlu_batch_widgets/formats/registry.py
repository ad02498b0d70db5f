"""Every format that we read, in the order in which they are tried."""

from collections.abc import Callable
from typing import NamedTuple

from ..errors import SuiteError
from ..phrasing import listed, quoted
from . import (
    clu,
    conll,
    copilot,
    copilot_results,
    dialogflow,
    kore,
    kore_report,
    lookalikes,
    lu,
    luis,
    luis_results,
    native,
    nludevops,
    plain_table,
    rasa_folder,
    rasa_legacy,
    word,
)
from .draft import Draft
from .source import Source


class Reader(NamedTuple):
    name: str
    recognises: Callable[[Source], bool]
    read: Callable[[Source], Draft]
    aliases: tuple[str, ...] = ()


READERS = (
    Reader("nlu-batch", native.recognises, native.read, ("json",)),
    Reader("kore-json", kore.recognises_json, kore.read_json, ("kore",)),
    Reader("luis-batch", luis.recognises_batch, luis.read_batch, ("luis",)),
    Reader("luis-app", luis.recognises_app, luis.read_examples, ("luis",)),
    Reader("luis-examples", luis.recognises_examples, luis.read_examples, ("luis",)),
    Reader("luis-results", luis_results.recognises, luis_results.read, ("luis",)),
    Reader("nludevops", nludevops.recognises, nludevops.read),
    Reader("nludevops-metadata", nludevops.recognises_metadata, nludevops.read_metadata, ("nludevops",)),
    Reader("clu-project", clu.recognises_project, clu.read, ("clu",)),
    Reader("clu-utterances", clu.recognises_utterances, clu.read, ("clu",)),
    Reader("rasa-json", rasa_legacy.recognises_json, rasa_legacy.read_json, ("rasa",)),
    Reader("rasa-markdown", rasa_legacy.recognises_markdown, rasa_legacy.read_markdown, ("rasa",)),
    Reader("rasa-yaml", rasa_folder.recognises, rasa_folder.read, ("rasa",)),
    Reader("lu", lu.recognises, lu.read),
    Reader("word", word.recognises, word.read, ("docx",)),
    Reader("conll", conll.recognises, conll.read),
    Reader("dfcx-eval-csv", dialogflow.recognises, dialogflow.read, ("dialogflow",)),
    Reader("copilot-results", copilot_results.recognises, copilot_results.read, ("copilot",)),
    Reader(
        "copilot-conversation-csv", copilot.recognises_conversations, copilot.read_conversations, ("copilot",)
    ),
    Reader("copilot-csv", copilot.recognises_questions, copilot.read_questions, ("copilot",)),
    Reader("kore-report", kore_report.recognises, kore_report.read),
    Reader("kore-csv", kore.recognises_csv, kore.read_csv, ("kore",)),
    Reader("jsonl", plain_table.recognises_records, plain_table.read, ("json",)),
    Reader("excel", lambda source: source.is_packed, plain_table.read, ("xlsx",)),
    Reader("table", plain_table.recognises, plain_table.read, ("csv", "tsv")),
)
_NAMES = [reader.name for reader in READERS]
TABLE_FORMATS = _NAMES[_NAMES.index("dfcx-eval-csv") :]
"""The formats whose columns can be chosen."""


def reader_for(source: Source, format: str | None) -> Reader:
    """Return the reader of the named format or, with no name, of the one that the content shows."""
    candidates = [
        reader for reader in READERS if format is None or format.lower() in (reader.name, *reader.aliases)
    ]
    if not candidates:
        raise SuiteError(f"There is no format {quoted(format)}. Choose from {listed(_NAMES, 30)}.")
    if format is None:
        lookalikes.refuse(source)
    for reader in candidates:
        if reader.recognises(source):
            if format is None and reader.read is plain_table.read:
                lookalikes.refuse_table(source)
            source.recognised_as = reader.name
            return reader
    if format is not None:
        return candidates[0 if source.is_json else -1]
    keys = f" Its keys are {listed(map(quoted, source.document))}." if source.document else ""
    raise source.error(f"is JSON, but not in a format that we read.{keys} We read {listed(_NAMES, 30)}.")
