"""Opens a log as a table, and lets nothing personal out in what it says of it."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field

import pandas as pd

from ...errors import SuiteError
from ...formats.answer_headers import ANSWER_ROLES
from ...formats.headers import roles_for, squeezed
from ...formats.layouts import Layout, TableColumn, layout_of
from ...formats.loading import reading
from ...formats.source import Readable, Source, read_source
from ...formats.tables import Table, read_table
from ...frames import plain
from .columns import assign_roles, chosen_roles
from .discretion import Discretion
from .log import Log
from .nesting import flatten
from .turns import LogTable, log_of

_SAMPLES, _ROWS_SAMPLED = 3, 100
# The table reader is to find the header and the cells, and to leave the roles to us.
_NO_ROLES: dict[str, str | None] = dict.fromkeys([*roles_for(results=False), *ANSWER_ROLES])


@dataclass(eq=False)
class LogInspection:
    """How a log was understood. It has either a `log` or an `error`."""

    log: Log | None = None
    error: SuiteError | None = None
    columns: list[TableColumn] = field(default_factory=list)
    speakers: dict[str, bool] = field(default_factory=dict)
    """The commonest values of the speaker column, and whether each is taken for a user."""
    sheets: list[str] = field(default_factory=list)
    is_text: bool = False


def load_log(
    source: Readable,
    *,
    columns: Mapping[str, str | None] | None = None,
    users: Iterable[str] | None = None,
    successes: Iterable[str] | None = None,
    min_confidence: float | None = None,
    none_intents: Iterable[str] | None = None,
    mask: bool = True,
    encoding: str | None = None,
    sheet: str | None = None,
) -> Log:
    """Read what users said in a conversation log: CSV, JSON Lines, JSON, Excel or a DataFrame.

    Rows that can't be used are left out, and listed in `problems`.

    Args:
        columns: Which column is the `text`, `speaker`, `intent`, `confidence`, `outcome`, `failure`,
            `entities`, `session` or `time`, where its heading does not say. None leaves a role unused.
        users: The values of the speaker column that mean a user, in place of the usual ones.
        successes: The values of the outcome column that mean success, in place of the usual ones.
        min_confidence: The least confidence of a successful turn, on the log's own scale. Left out, it is
            0.7 (or 70 of 100) for a log that has no outcome, and nothing for one that has.
        none_intents: The names that mean "no intent", in place of the usual ones.
        mask: Replace e-mail addresses, phone, card and account numbers, and evident addresses and names.

    Raises:
        SuiteError: If the file can't be read, or it is not clear what users said in it.
    """
    found = inspect_log(
        source,
        columns=columns,
        users=users,
        successes=successes,
        min_confidence=min_confidence,
        none_intents=none_intents,
        mask=mask,
        encoding=encoding,
        sheet=sheet,
    )
    if found.error:
        raise found.error
    assert found.log is not None
    return found.log


def inspect_log(
    source: Readable,
    *,
    columns: Mapping[str, str | None] | None = None,
    users: Iterable[str] | None = None,
    successes: Iterable[str] | None = None,
    min_confidence: float | None = None,
    none_intents: Iterable[str] | None = None,
    mask: bool = True,
    encoding: str | None = None,
    sheet: str | None = None,
) -> LogInspection:
    """Read a log as `load_log` does, and say what was found in place of raising."""
    chosen, discretion = chosen_roles(columns or {}), Discretion(mask)
    opened = read_source(
        source, columns=_NO_ROLES | {"text": chosen.get("text")}, encoding=encoding, sheet=sheet
    )
    found = LogInspection(is_text=opened.is_text)
    try:
        with reading(opened):
            try:
                layout = _layout(opened)
            finally:
                found.sheets = opened.parsed.get("sheets", [])
                discretion.allow([encoding, sheet, *found.sheets])
            roles = _roles(opened, layout, chosen, discretion, found)
            if roles is None:
                return found
            table = LogTable(_table(opened, layout, roles), roles, discretion)
            is_user = table.spoken_by_users(_names(users), found.speakers)
            found.log = log_of(table, is_user, _names(successes), min_confidence, _names(none_intents))
    except SuiteError as error:
        found.error = discretion.error(error)
    return found


def _names(given: Iterable[str] | None) -> tuple[str, ...] | None:
    return None if given is None else (given,) if isinstance(given, str) else tuple(map(str, given))


def _layout(source: Source) -> Layout:
    if isinstance(frame := source.content, pd.DataFrame):
        head = frame.head(_ROWS_SAMPLED)
        return Layout(
            list(map(str, head.columns)), [list(map(str, cells.dropna())) for _, cells in head.items()]
        )
    if not source.is_json:
        return layout_of(source)
    flatten(source)
    # A key such as "outcome" may first appear far down, so the first records alone will not do.
    source.columns = _NO_ROLES
    table = read_table(source)
    return Layout(table.header, [plain(cells[cells != ""].head(_ROWS_SAMPLED)) for cells in table.cells])


def _roles(
    source: Source,
    layout: Layout,
    chosen: Mapping[str, str | None],
    discretion: Discretion,
    found: LogInspection,
) -> dict[int, str] | None:
    """In a file with no header the headings are somebody's words, so they are masked like the rest."""
    header, roles = list(map(discretion.value, layout.header)), None
    discretion.allow(heading.strip() for heading in header)
    try:
        roles = assign_roles(discretion.value(source.name), header, layout.cells, chosen)
    except SuiteError as error:
        found.error, error.__context__ = error.with_traceback(None), None
    shown = roles or {header.index(name): role for role, name in chosen.items() if name in header}
    for at, (heading, cells) in enumerate(zip(header, layout.cells, strict=True)):
        first = list(dict.fromkeys(filter(str.strip, cells)))[:_SAMPLES]
        if heading.strip():
            found.columns.append(
                TableColumn(heading, shown.get(at), tuple(discretion.value(cell, heading) for cell in first))
            )
    return roles


def _table(source: Source, layout: Layout, roles: dict[int, str]) -> Table:
    headings = {role: layout.header[at] for at, role in roles.items()}
    source.columns = _NO_ROLES | {"text": headings["text"]}
    if isinstance(source.content, pd.DataFrame):
        source.content = source.content.rename_axis(None)
    table = read_table(source)
    if list(map(squeezed, table.header)) != list(map(squeezed, layout.header)):
        raise source.error("has no clear header row. Delete any lines above it.")
    return table
