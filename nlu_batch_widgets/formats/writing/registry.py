"""Every format that we write. Of those that share a name, the file's extension chooses, else the first."""

from collections.abc import Callable
from pathlib import PurePath
from typing import NamedTuple

from ...errors import Problem, SuiteError
from ...phrasing import listed, quoted
from ...suite import Suite
from ..native import suite_json
from ..source import Source
from . import clu, copilot, kore, luis, rasa, tables
from .export import Export


class Writer(NamedTuple):
    name: str
    title: str
    """What messages call the destination."""
    write: Callable[[Export], bytes]
    extensions: tuple[str, ...]
    aliases: tuple[str, ...] = ()
    vendor: str | None = None
    """Whose importer the file is for. It is an alias too."""
    faults_as_given: Callable[[Source], list[Problem]] | None = None
    """What the importer refuses in a file of this format, though we read it."""
    suits: Callable[[Suite], bool] | None = None
    """Whether a suite needs this one of the vendor's formats."""


WRITERS = (
    Writer("nlu-batch", "JSON", lambda export: suite_json(export.suite), (".json",), ("json",)),
    Writer("csv", "CSV", tables.write_csv, (".csv",), ("table",)),
    Writer("tsv", "TSV", tables.write_tsv, (".tsv",), ("table",)),
    Writer("excel", "Excel", tables.write_excel, (".xlsx",), ("xlsx", "table")),
    Writer("jsonl", "JSON Lines", tables.write_json_lines, (".jsonl", ".ndjson"), ("table",)),
    Writer("kore-json", "Kore.ai", kore.write_json, (".json",), vendor="kore"),
    Writer("kore-csv", "Kore.ai", kore.write_csv, (".csv",), vendor="kore"),
    Writer("luis-batch", "LUIS", luis.write, (".json",), vendor="luis", faults_as_given=luis.faults_as_given),
    Writer("clu-project", "CLU", clu.write_project, (".json",), vendor="clu"),
    Writer("clu-utterances", "CLU", clu.write_utterances, (".json",), vendor="clu"),
    Writer("rasa-yaml", "Rasa", rasa.write, (".yml", ".yaml"), ("yaml", "yml"), vendor="rasa"),
    Writer("copilot-csv", "Copilot Studio", copilot.write_questions, (".csv",), vendor="copilot"),
    Writer(
        "copilot-conversation-csv",
        "Copilot Studio",
        copilot.write_conversations,
        (".csv",),
        vendor="copilot",
        suits=copilot.has_conversations,
    ),
)


def writer_for(path: PurePath, format: str | None, suite: Suite | None = None) -> Writer:
    """Return the writer of the named format or, with no name, of the path's extension."""
    name = format and format.strip().lower()
    named = [
        writer for writer in WRITERS if not name or name in (writer.name, writer.vendor, *writer.aliases)
    ]
    fitting = [writer for writer in named if path.suffix.lower() in writer.extensions]
    if fitting or (name and named):
        return _best(fitting or named, suite if name else None)
    choices = listed((writer.name for writer in WRITERS), 30)
    if name:
        raise SuiteError(f"There is no format {quoted(format)} to write. Choose from {choices}.")
    extensions = listed(dict.fromkeys(extension for writer in WRITERS for extension in writer.extensions))
    raise SuiteError(
        f"The name {quoted(path.name)} does not show which format to write. End it in one of {extensions}, "
        f"or give format= (--to) one of {choices}."
    )


def writer_of_vendor(vendor: str, suite: Suite) -> Writer:
    """Return the writer for a vendor's importer: of the suite's format, if that is one of the vendor's."""
    theirs = [
        writer for writer in WRITERS if vendor.lower() in (writer.vendor, writer.vendor and writer.name)
    ]
    if not theirs:
        vendors = listed(dict.fromkeys(writer.vendor for writer in WRITERS if writer.vendor))
        raise SuiteError(f"There is no vendor {quoted(vendor)} to check for. Choose from {vendors}.")
    return _best(sorted(theirs, key=lambda writer: writer.name != suite.format), suite)


def _best(writers: list[Writer], suite: Suite | None) -> Writer:
    suited = (writer for writer in writers if writer.suits and suite is not None and writer.suits(suite))
    return next(suited, writers[0])
