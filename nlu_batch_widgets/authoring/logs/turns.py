"""From a log's table to its users' turns, each with what the bot made of it."""

from collections import Counter
from collections.abc import Collection
from dataclasses import dataclass, field
from functools import cached_property
from typing import Literal

import numpy as np
import pandas as pd

from ...errors import Problem, Remedy
from ...formats import cells as cell_readers
from ...formats import limits
from ...formats.draft import Draft
from ...formats.headers import squeezed
from ...formats.tables import Table
from ...frames import TEXT, Array, Column, conform, filled, is_written, where
from ...phrasing import counted, listed, quoted
from ...suite import NONE_INTENTS, PROBLEM_COLUMNS
from .columns import NO, OTHERS, USERS, YES, word_of
from .discretion import Discretion
from .labels import masked_labels
from .log import Log
from .masking import KINDS, Span, masked_column, masked_names, masked_parts
from .success import Evidence, judged, says

_VALUES_OFFERED, _PROBLEMS_KEPT = 12, 1_000
_BUTTON = r"\s*/[\w.]+(\{.*\})?\s*"


@dataclass(eq=False)
class LogTable:
    table: Table
    roles: dict[int, str]
    discretion: Discretion
    notes: list[str] = field(default_factory=list)

    def at(self, role: str) -> list[int]:
        return [index for index, own in self.roles.items() if own == role]

    def heading(self, index: int) -> str:
        return quoted(self.discretion.value(self.table.header[index]).strip())

    def cells(self, role: str) -> Column:
        found = self.at(role)
        return (
            self.table.cells[found[0]].fillna("") if found else filled(TEXT, len(self.table.rows)).fillna("")
        )

    def spoken_by_users(self, users: Collection[str] | None, offered: dict[str, bool]) -> Array:
        """Say which rows are users' turns, and fill `offered` with the commonest speakers."""
        if not self.at("speaker"):
            self.notes.append("No column says who spoke, so every row is taken for a user's.")
            return np.ones(len(self.table.rows), bool)
        speakers, [index] = self.cells("speaker"), self.at("speaker")
        counts = speakers.value_counts()
        words = {
            value: word_of(self.discretion.value(value) if users else value)
            for value in map(str, counts.index)
        }
        wanted = self._user_words(set(words.values()), index) if users is None else set(map(word_of, users))
        shown = {
            self.discretion.value(value): words[value] in wanted for value in list(words)[:_VALUES_OFFERED]
        }
        offered |= {value: is_user for value, is_user in shown.items() if value.strip()}
        is_user = speakers.isin([value for value, word in words.items() if word in wanted]).to_numpy()
        if not is_user.any():
            self.discretion.allow(offered)
            raise self.table.source.error(
                f"has no turn that is plainly a user's: {self.heading(index)} holds "
                f"{listed(map(quoted, offered))}.",
                Remedy(
                    "columns", "Say which is the user, with users=[…] or --user.", "Choose which is the user."
                ),
            )
        if others := int((~is_user).sum()):
            self.notes.append(
                f"Left out {counted(others, 'row')} in which {self.heading(index)} is not a user."
            )
        return is_user

    def _user_words(self, words: set[str], index: int) -> Collection[str]:
        if words <= YES | NO | {""}:
            heading = squeezed(self.table.header[index])
            return NO if "bot" in heading else YES if "user" in heading else ()
        if words & USERS:
            return USERS
        # Some logs name each user, and only the bot by what it is.
        others = {word for word in words if word in OTHERS or word.endswith(("bot", "assistant"))}
        return words - others - {""} if others else ()

    def beside(self, index: int, is_user: Array) -> Column:
        """Return a column for users' turns. Where they all leave it empty, the bot's reply has the value."""
        cells = self.table.cells[index].str.strip().replace("", None)
        if cells[is_user].count() or not cells.count():
            return cells
        self.notes.append(f"Took {self.heading(index)} from the reply that follows each user's turn.")
        # Of several replies, the last says how it ended.
        return self._of_exchanges(cells, is_user, "last" if self.roles[index] == "outcome" else "first")

    def raised(self, index: int, is_user: Array) -> Array:
        """Say where a sign of failure is set, on a turn or on any reply to it."""
        flags = _is_raised(self.table.cells[index])
        if not flags[~is_user].any():
            return flags
        return self._of_exchanges(pd.Series(flags), is_user, "max").to_numpy()

    def _of_exchanges(self, cells: Column, is_user: Array, how: Literal["first", "last", "max"]) -> Column:
        """Give each row one value for its exchange, which is a user's turn and the replies to it."""
        order, sessions = self._spoken_order
        exchange = np.cumsum(is_user[order] | np.append(True, np.diff(sessions) != 0))
        shared: Column = cells.take(order).groupby(exchange).transform(how).sort_index()
        return shared

    @cached_property
    def _spoken_order(self) -> tuple[Array, Array]:
        """The rows session by session and in order of time, and the session of each."""
        sessions, written = pd.factorize(self.cells("session"))[0], self.cells("time")
        times: Column = pd.to_numeric(written, errors="coerce")
        if times.hasnans:
            times = pd.to_datetime(written, errors="coerce", format="ISO8601", utc=True)
        if times.hasnans:
            self.notes.append(
                "Not every row has a time such as 2025-03-01 09:30, so the file is taken to be oldest first."
            )
            order = np.argsort(sessions, kind="stable")
        else:
            rows = np.arange(len(times))
            order = np.lexsort((-rows if times.iat[0] > times.iat[-1] else rows, times.rank(), sessions))
        return order, sessions[order]

    def masked(self, cells: Column) -> tuple[Column, dict[int, list[Span]]]:
        return masked_column(cells) if self.discretion.masks else (cells, {})


def log_of(
    log: LogTable,
    is_user: Array,
    successes: Collection[str] | None,
    min_confidence: float | None,
    none_intents: tuple[str, ...] | None,
) -> Log:
    table, source = log.table, log.table.source
    kept, problems = _usable(log, is_user)

    def beside(index: int) -> Column:
        return log.beside(index, is_user).take(kept).reset_index(drop=True)

    def of_role(role: str) -> Column:
        return beside(log.at(role)[0]) if log.at(role) else filled(TEXT, len(kept))

    original = log.cells("text").take(kept).reset_index(drop=True)
    text, spans = log.masked(original)
    # Cells that can't be read cost a turn its confidence or its labels, and nothing more.
    draft = Draft(pd.DataFrame({"text": text}), table.rows[kept], table.unit)
    confidence = cell_readers.numbers(draft, of_role("confidence"), "confidence")
    entity_cells = log.cells("entities").take(kept).reset_index(drop=True)
    labels = masked_labels(draft, entity_cells, original, spans, log.discretion.masks)
    problems += [problem._replace(severity="warning") for problem in draft.problems]
    intents = of_role("intent")
    evidence = Evidence(
        masked_names(intents, masked_parts(original, spans)) if log.discretion.masks else intents,
        confidence,
        log.masked(of_role("outcome"))[0],
        {log.heading(index): log.raised(index, is_user)[kept] for index in log.at("failure")},
        {role: log.heading(index) for index, role in log.roles.items()},
    )
    none_intents = NONE_INTENTS if none_intents is None else none_intents
    verdict = judged(evidence, successes, min_confidence, none_intents)
    turns = {"row": table.rows[kept], "text": text, "intent": evidence.intent, "confidence": confidence}
    if (rest := len(problems) - _PROBLEMS_KEPT) > 0:
        problems[_PROBLEMS_KEPT:] = [
            Problem(None, "warning", f"{counted(rest, 'more problem')} are not listed.")
        ]
    listing = pd.DataFrame(log.discretion.problems(problems), columns=Problem._fields)
    found = Counter(span.kind for each in spans.values() for span in each)
    return Log(
        name="log" if source.is_frame else log.discretion.value(source.stem),
        turns=pd.DataFrame(turns | {"successful": verdict.successful}),
        entities=labels,
        rule=verdict.rule,
        notes=[*log.notes, *verdict.notes],
        masked={kind: found[kind] for kind in KINDS} if log.discretion.masks else None,
        problems=conform(listing, PROBLEM_COLUMNS),
        outcomes=verdict.outcomes,
        none_intents=none_intents,
    )


def _is_raised(flags: Column) -> Array:
    """Anything but a plain no counts, such as the reason for a handover."""
    return flags.notna().to_numpy() & ~says(flags, NO | {"", "none", "null", "nan", "na"})


def _usable(log: LogTable, is_user: Array) -> tuple[Array, list[Problem]]:
    table, text = log.table, log.cells("text")
    long = where(is_user & (text.str.len() > limits.UTTERANCE_CHARACTERS).to_numpy())
    too_long = f"it has more than {limits.UTTERANCE_CHARACTERS:,} characters."
    faults = [*table.faults, *((position, too_long) for position in long.tolist())]
    problems = list(table.source.problems)
    usable = is_user.copy()
    for position, fault in faults:
        row, usable[position] = int(table.rows[position]), False
        problems.append(Problem(row, "error", f"{table.unit.capitalize()} {row} is left out: {fault}"))
    for unwanted, why in (
        (~is_written(text), "with no text"),
        (text.str.fullmatch(_BUTTON).to_numpy(), "with a button's command, such as /restart"),
    ):
        if number := int((usable & unwanted).sum()):
            log.notes.append(f"Left out {counted(number, 'turn')} {why}.")
            usable &= ~unwanted
    if not usable.any():
        raise table.source.error(
            "has no turn in which a user said anything.",
            Remedy("columns", "Check its columns.", "Check its columns."),
        )
    return where(usable), problems
