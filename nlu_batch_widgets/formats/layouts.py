"""What a table's columns are called, what they hold and what each is taken for, from its first rows alone."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import NamedTuple

from ..errors import SuiteError
from ..frames import texts
from .answer_headers import ACTUAL_RESPONSE, words_of
from .delimited import ROWS_SEARCHED_FOR_A_HEADER, first_rows
from .dialects import predicted_keys
from .headers import chosen_columns, find_header, squeezed
from .records import as_text, check_width, keys_of, objects_in
from .source import Source
from .tables import likeliest_header, records_in, roles_of
from .workbooks import chosen_sheet

_SAMPLES = 3


class TableColumn(NamedTuple):
    heading: str
    role: str | None
    """What it is taken for, as `columns=` names it."""
    samples: tuple[str, ...]


@dataclass
class Layout:
    header: list[str]
    cells: list[list[str]]
    """The first values of each column."""

    def columns(self, source: Source) -> list[TableColumn]:
        """Where a heading is in doubt, only the roles that the user chose are given."""
        try:
            roles = {self.header[index]: role for role, index in self._roles(source).items()}
        except SuiteError:
            roles = {name: role for role, name in chosen_columns(source).items() if name is not None}
        return [
            TableColumn(
                name, roles.pop(name, None), tuple(dict.fromkeys(filter(str.strip, cells)))[:_SAMPLES]
            )
            for name, cells in zip(self.header, self.cells, strict=True)
            if name.strip()
        ]

    def holds_results(self, source: Source) -> bool:
        """Say whether a column has what a bot said. A lone "response" is taken for what it should say."""
        names = list(map(squeezed, self.header))
        try:
            roles = self._roles(replace(source, wants_run=True))
        except SuiteError:
            return bool(predicted_keys() & set(names))
        if roles.keys() & {"predicted", "predicted_entities"}:
            return True
        if "response" not in roles:
            return False
        is_plain = names[roles["response"]] in words_of(ACTUAL_RESPONSE)
        return "expected_response" in roles or (is_plain and "intent" not in roles)

    def _roles(self, source: Source) -> dict[str, int]:
        return roles_of(source, self.header, list(map(texts, self.cells)))


def layout_of(source: Source) -> Layout:
    """Look at a file as if it were a table. Whether it is one is for the formats to say."""
    if source.is_json:
        records = objects_in((records_in(source) or [])[:ROWS_SEARCHED_FOR_A_HEADER])
        check_width(source, 0, len(keys := keys_of(records)))
        return Layout(keys, [[as_text(record.get(key)) or "" for record in records] for key in keys])
    if source.is_packed:
        return _of_rows(source, chosen_sheet(source).rows[:ROWS_SEARCHED_FOR_A_HEADER])
    return _of_rows(source, first_rows(source))


def _of_rows(source: Source, rows: Sequence[list[str]]) -> Layout:
    found = find_header(source, rows[:ROWS_SEARCHED_FOR_A_HEADER])
    header = rows[found[0]] if found else likeliest_header(rows)
    body = rows[rows.index(header) + 1 :]
    check_width(source, 0, len(header))
    return Layout(header, [[row[at] if at < len(row) else "" for row in body] for at in range(len(header))])
