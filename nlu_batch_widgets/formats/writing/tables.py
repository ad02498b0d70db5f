"""Our own table, a row a case, as CSV, TSV, Excel or JSON Lines. It holds everything that is tested."""

import pandas as pd

from ...frames import NAMES, plain
from ...phrasing import quoted
from ...suite import columns_of
from ..table_writing import csv_bytes, entity_objects, suite_table, to_json
from ..workbook_writing import workbook_bytes
from . import case_checks
from .export import Export


def write_csv(export: Export) -> bytes:
    return csv_bytes(_table(export))


def write_tsv(export: Export) -> bytes:
    return csv_bytes(_table(export), "\t")


def write_excel(export: Export) -> bytes:
    return workbook_bytes({"cases": _table(export)})


def write_json_lines(export: Export) -> bytes:
    table = _table(export)
    columns = {name: plain(cells) for name, cells in table.items()}
    # Lists are written as lists, not as the JSON text that a cell holds.
    for name, kind in columns_of(export.suite.cases).items():
        if kind is NAMES and name in columns:
            columns[name] = [names or None for names in export.suite.cases[name]]
    if export.suite.tests_answers and export.suite.methods:
        columns["set_methods"] = [export.suite.methods] * len(table)
    # A key that no record had would take its column with it.
    empty = {name for name, cells in table.items() if not cells.count()}
    if "entities" in columns:
        labels = columns["entities"] = [[] for _ in range(len(table))]
        for (case,), label in zip(export.labels("case"), entity_objects(export.suite.entities), strict=True):
            labels[case].append(label)
    records = (
        {name: cell for name, cell in zip(columns, row, strict=True) if cell is not None or name in empty}
        for row in zip(*columns.values(), strict=True)
    )
    return "".join(to_json(record) + "\n" for record in records).encode()


def _table(export: Export) -> pd.DataFrame:
    case_checks.note_description(export)
    table, extras = suite_table(export.suite), export.suite.extra_columns
    for name, written in zip(extras, table.columns[len(table.columns) - len(extras) :], strict=True):
        if name != written:
            export.note(
                f"The column {quoted(name)} would be read as one of ours, so is named {quoted(written)}."
            )
    return table
