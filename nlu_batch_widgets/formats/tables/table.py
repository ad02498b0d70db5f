"""A table of text cells under a header, and the role that each column plays."""

import re
from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass, field
from functools import cached_property

import numpy as np

from ...errors import Problem
from ...frames import TEXT, Array, Column, filled, is_written, where
from ...phrasing import listed
from ..answer_headers import Seen, holds_sentences
from ..formulas import without_guards
from ..headers import assign_roles, missing_column, squeezed
from ..method_cells import names_methods
from ..source import Source

_TOTALS = {"total", "totals", "grandtotal", "sum", "average", "mean"}


@dataclass(eq=False)
class Table:
    source: Source
    header: list[str]
    cells: list[Column]
    """A column for each name in the header. Only a DataFrame's can hold missing values."""
    rows: Array
    """Each row's number, as a spreadsheet shows it. Empty rows are gone."""
    faults: list[tuple[int, str]] = field(default_factory=list)
    unit: str = "row"
    above: list[str] = field(default_factory=list)
    """The titles and comments above the header, a row each."""

    def __post_init__(self) -> None:
        self.header, self.cells = without_guards(self.header, self.cells)

    def tidy(self) -> None:
        """Leave out the rows that are not cases: totals, a Markdown rule, the header again."""
        if len(self.rows) < 2 or len(self.header) < 2:
            return
        if self._ends_with_totals():
            self._leave_out(np.array([len(self.rows) - 1]), "holds totals")
        first = [cell for cells in self.cells if (cell := str(cells.iat[0]).strip())]
        if first and all(re.fullmatch(r":?-{3,}:?", cell) for cell in first):
            self._leave_out(np.array([0]), "is the rule under a Markdown table's header")
            self.cells = [cells.str.strip() for cells in self.cells]
        again = where(self.cells[-1] == self.header[-1])
        for name, cells in zip(self.header[:-1], self.cells, strict=False):
            again = again[(cells.take(again).str.removeprefix("\ufeff") == name).to_numpy()]
        if len(again):
            self._leave_out(again, "repeats the header")

    def _leave_out(self, positions: Array, because: str) -> None:
        self.source.problems += [
            Problem(row, "warning", f"{self.unit.capitalize()} {row} {because}, and is left out.")
            for row in self.rows[positions].tolist()
        ]
        kept = np.ones(len(self.rows), bool)
        kept[positions] = False
        moved = np.cumsum(kept) - 1
        self.cells, self.rows = [cells[kept].reset_index(drop=True) for cells in self.cells], self.rows[kept]
        self.faults = [(int(moved[position]), fault) for position, fault in self.faults if kept[position]]

    @cached_property
    def roles(self) -> dict[str, int]:
        return roles_of(self.source, self.header, self.cells)

    def _ends_with_totals(self) -> bool:
        last = [
            cell.strip() for cells in self.cells if isinstance(cell := cells.iat[-1], str) and cell.strip()
        ]
        return (
            len(last) > 1
            and squeezed(last[0]) in _TOTALS
            and all(re.fullmatch(r"[\d.,% ]+", cell) for cell in last[1:])
            and not any(
                self.column(role).fillna("").iat[-1].strip() for role in ("intent", "expected_response")
            )
            # In Kore's layout, such a row gives the case above an entity named Total.
            and self.named("entityName").iat[-1] not in last
        )

    def require(self, role: str) -> None:
        if role not in self.roles:
            raise missing_column(self.source, role, self.header)

    def column(self, role: str) -> Column:
        return self.cells[self.roles[role]] if role in self.roles else filled(TEXT, len(self.rows))

    def named(self, name: str) -> Column:
        columns = (
            cells
            for own, cells in zip(self.header, self.cells, strict=True)
            if squeezed(own) == squeezed(name)
        )
        return next(columns, filled(TEXT, len(self.rows)))

    def others(self, roles: Collection[str]) -> Iterator[tuple[str, Column]]:
        """Yield the columns that play none of these roles, with empty cells as missing."""
        used = {index for role, index in self.roles.items() if role in roles}
        for index, (name, cells) in enumerate(zip(self.header, self.cells, strict=True)):
            if index not in used:
                kept = cells.mask(cells == "")
                if name.strip() or kept.count():
                    yield name.strip() or f"column {index + 1}", kept

    def refuse_missing_intents(self, positions: Array) -> None:
        """Stop where pandas may have turned the intent `None` into a missing value."""
        missing = self.column("intent").take(positions).isna().to_numpy()
        if self.source.is_frame and self.source.blank_intent is None and missing.any() and not missing.all():
            raise self.source.error(
                f"has no intent in some rows ({listed(self.rows[positions[missing]])}). That is ambiguous, "
                'as pandas reads the intent "None" as missing. Read the file with keep_default_na=False, or '
                'say what these rows mean with blank_intent="none" or blank_intent="unlabelled".'
            )


def roles_of(source: Source, header: Sequence[str], cells: Sequence[Column]) -> dict[str, int]:
    methods = any(map(holds_methods, header, cells))
    sentences = any(map(holds_sentences, map(squeezed, header), cells))
    return assign_roles(source, header, Seen(methods, sentences))


def holds_methods(name: str, cells: Column) -> bool:
    """A column named just "method" could say how a case was collected, so its cells must tell."""
    return squeezed(name) in ("method", "methods") and any(map(names_methods, cells.dropna().unique()[:20]))


def without_empty_rows(cells: list[Column], rows: int) -> tuple[list[Column], Array]:
    written = np.zeros(rows, bool)
    for column in cells:
        written |= is_written(column)
        if written.all():
            return cells, np.arange(rows)
    return [column[written].reset_index(drop=True) for column in cells], where(written)
