"""The themes of a log, as frames and suites."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from html import escape
from typing import Any, Self

import numpy as np
import pandas as pd

from ...errors import SuiteError
from ...frames import TEXT, filled, objects, texts
from ...methods import GENERAL_QUALITY
from ...phrasing import counted, printable, quoted, untypeset
from ...suite import Suite
from ..logs.log import BOTS_OWN, Log

_SHOWN = 25


@dataclass(eq=False, repr=False)
class Themes:
    """Make them with `find_themes`."""

    log: Log
    frame: pd.DataFrame
    """A row a theme, largest first: its number as `theme`, `name`, `size` in turns, `share` of all turns,
    `distinct` questions, `success_rate`, the bot's commonest `intent` in it, and `examples`."""
    questions: pd.DataFrame
    """The rows of `Log.questions`, each with its `theme`. That is 0 for a question that fits none."""

    @classmethod
    def of(
        cls, log: Log, questions: pd.DataFrame, names: list[str], examples: Sequence[tuple[str, ...]]
    ) -> Self:
        def total(weights: Any) -> Any:
            return np.bincount(questions["theme"], weights, len(names) + 1)[1:].astype(np.int64)

        numbers, sizes = np.arange(len(names)) + 1, total(questions["count"])
        votes = questions.groupby(["theme", "intent"], as_index=False)[["successes"]].sum()
        intents = (
            votes.sort_values("successes").drop_duplicates("theme", keep="last").set_index("theme")["intent"]
        )
        columns = {
            "theme": numbers,
            "name": texts(names),
            "size": sizes,
            "share": sizes / questions["count"].sum(),
            "distinct": total(None),
            "success_rate": total(questions["successes"]) / sizes if log.rule else np.nan,
            "intent": intents.reindex(numbers).array,
            "examples": objects(examples),
        }
        return cls(log, pd.DataFrame(columns), questions)

    def __len__(self) -> int:
        return len(self.frame)

    @property
    def summary(self) -> dict[str, int]:
        turns = int(self.questions["count"].sum())
        return {"themes": len(self), "turns": turns, "ungrouped": turns - int(self.frame["size"].sum())}

    def members(self, theme: int | str) -> pd.DataFrame:
        """Return the questions of a theme, given by its number or name, commonest first."""
        return self.questions[self.questions["theme"] == self._number(theme)].reset_index(drop=True)

    def suite(
        self,
        theme: int | str,
        *,
        intent: str | None = None,
        answers: bool | None = None,
        limit: int | None = None,
    ) -> Suite:
        """Return a theme's questions as a suite, commonest first. Theme 0 is those that fit no theme.

        Successful questions keep the bot's own labels, and the others are left for you to label.

        Args:
            intent: Expect this intent of every question instead.
            answers: Test the answers with General quality instead, which needs no labels. That is the
                default for a log that records no intents.
            limit: Keep only this many of the commonest.
        """
        if answers is None:
            answers = intent is None and not self.log.turns["intent"].count()
        if intent is not None and (answers or not intent.strip()):
            raise SuiteError("Give the name of an intent to expect, or test the answers, but not both.")
        number, questions = self._number(theme), self.members(theme)
        if questions.empty:
            raise SuiteError("Every question is in a theme. Choose one of those.")
        name = self.frame["name"].iat[number - 1] if number else "Questions with no theme"
        about = f"Questions of real users, from {self.log.name}."
        if intent is None and not answers:
            rest = " Questions that were not successful have no label yet." * questions["intent"].hasnans
            own = f" {BOTS_OWN}" * bool(questions["intent"].count())
            return self.log.suite_of(questions, name, about + own + rest, limit)
        suite = self.log.suite_of(questions.assign(intent=filled(TEXT, len(questions))), name, about, limit)
        cases = suite.cases.drop(columns="labelled_by")
        if intent is not None:
            return replace(suite, cases=cases.assign(intent=intent.strip(), labelled_by="theme"))
        return replace(suite, cases=cases.assign(expected_response=None), methods=(GENERAL_QUALITY,))

    def _number(self, theme: int | str) -> int:
        names = self.frame["name"].tolist()
        if theme in names:
            return names.index(theme) + 1
        if not isinstance(theme, str) and 0 <= theme <= len(self):
            return int(theme)
        raise SuiteError(
            f"There is no theme {quoted(theme)}. Give a theme's name, or its number up to {len(self)}."
        )

    def _headline(self) -> str:
        turns, ungrouped = self.summary["turns"], self.summary["ungrouped"]
        found = f"{counted(len(self), 'theme')} in {counted(turns, 'turn')}"
        return f"{found} of {self.log.name}; {ungrouped:,} fit none."

    def _rows(self, limit: int) -> list[tuple[str, str, str, str, str]]:
        rows = [
            (
                str(row["theme"]),
                f"{row['size']:,}",
                _percent(row["success_rate"]),
                row["name"],
                row["examples"][0],
            )
            for row in self.frame.head(limit).to_dict("records")
        ]
        more = [("", "", "", f"… and {len(self) - limit:,} more", "")] * (len(self) > limit)
        return [("Theme", "Turns", "Successful", "Name", "Example"), *rows, *more]

    def table(self, limit: int = _SHOWN) -> str:
        """Return the largest themes as lines for a terminal."""
        rows = self._rows(limit)
        width = max(len(row[3]) for row in rows)
        lines = [
            f"{a:>5} {b:>9} {c:>10}  {name:<{width}}  {text[:60]}".rstrip() for a, b, c, name, text in rows
        ]
        return "\n".join(map(printable, [self._headline(), *lines]))

    def __repr__(self) -> str:
        return self.table()

    def _repr_html_(self) -> str:
        rows = "".join(
            "<tr>"
            + "".join(
                f'<{tag} style="text-align:start" dir="auto">{escape(cell[:200])}</{tag}>' for cell in row
            )
            + "</tr>"
            for at, row in enumerate(self._rows(_SHOWN))
            for tag in ["td" if at else "th"]
        )
        return untypeset(f"<p>{escape(self._headline())}</p><table>{rows}</table>")


def _percent(rate: float) -> str:
    return "–" if np.isnan(rate) else f"{min(rate, 0.99) if rate < 1 else 1:.0%}"
