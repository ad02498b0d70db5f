"""What users said to a bot, with their personal details masked."""

from dataclasses import dataclass, replace
from functools import cached_property
from html import escape
from typing import Any

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from ...errors import Problem, Remedy, SuiteError
from ...frames import Array, rows_of_cases, texts, where
from ...phrasing import counted, printable, untypeset
from ...suite import Suite
from .columns import naming
from .masking import KINDS

BOTS_OWN = (
    "The labels are the bot's own, and nobody has checked them: the suite shows what has changed since, "
    "not whether the bot is right."
)


@dataclass(eq=False, repr=False)
class Log:
    """Make one with `load_log`."""

    name: str
    turns: pd.DataFrame
    """A row for each user's turn: its `row` in the file, `text`, and the bot's `intent` and `confidence`,
    and whether it was `successful`."""
    entities: pd.DataFrame
    """What the bot found, as in `Suite.entities`, with `case` a position in `turns`."""
    rule: str | None
    """How `successful` was decided. None if the log has nothing to tell by."""
    notes: list[str]
    """What was left out or assumed."""
    masked: dict[str, int] | None
    """How many of each kind were masked in the turns. None if masking was off."""
    problems: pd.DataFrame
    outcomes: dict[str, bool]
    """The commonest values of the outcome column, and whether each counts as a success."""
    none_intents: tuple[str, ...]

    def __len__(self) -> int:
        return len(self.turns)

    def __repr__(self) -> str:
        return "\n".join(map(printable, self.account))

    def _repr_html_(self) -> str:
        title, *rest = map(escape, self.account)
        return untypeset(f"<p><b>{title}</b></p><ul>{''.join(f'<li>{line}</li>' for line in rest)}</ul>")

    @property
    def summary(self) -> dict[str, Any]:
        return {
            "turns": len(self),
            "distinct": int(self.wordings.max()) + 1,
            "successful": int(self.turns["successful"].sum()) if self.rule else None,
            "rule": self.rule,
            "masked": self.masked,
            "notes": self.notes,
        }

    @property
    def masking(self) -> str:
        """What was masked, in words."""
        if self.masked is None:
            return "Nothing was masked: any personal details are as users typed them."
        found = [counted(number, *KINDS[kind]) for kind, number in self.masked.items() if number]
        said = f"Masked {', '.join(found)}." if found else "Found nothing to mask."
        return f"{said} Many names and postal addresses are missed, so read a suite before you share it."

    @property
    def account(self) -> list[str]:
        """How the log was read, a sentence a line."""
        figures = self.summary
        successful = f", {figures['successful']:,} successful" if self.rule else ""
        size = (
            f"{self.name}: {counted(len(self), 'user turn')}, {figures['distinct']:,} different{successful}."
        )
        return [size, *filter(None, [self.rule]), self.masking, *self.notes]

    @cached_property
    def wordings(self) -> Array:
        """A number for each turn, shared by those that differ only in case, spacing or a closing mark."""
        text = pc.utf8_lower(pa.array(self.turns["text"]))
        bare = pc.utf8_rtrim(
            pc.binary_join(
                pc.utf8_split_whitespace(pc.utf8_trim_whitespace(text)), pa.scalar(" ", text.type)
            ),
            " .!?。？！",
        )
        return np.asarray(pd.factorize(texts(pc.if_else(pc.equal(bare, ""), text, bare)))[0])

    def questions(self, among: Array | None = None) -> pd.DataFrame:
        """Return each different utterance once, commonest first, of all turns or those at these positions.

        `count` is how often it was said and `successes` how often that went well. `intent` is what most of
        those successes were taken for, and missing if there is none or a tie. `turn` is its place in `turns`.
        """
        positions = np.arange(len(self)) if among is None else among
        wording, good = self.wordings[positions], self.turns["successful"].to_numpy()[positions]
        intent = np.where(good, pd.factorize(self.turns["intent"])[0][positions], -1)
        pairs = wording * (intent.max(initial=0) + 2) + intent + 1
        _, first, votes = np.unique(pairs, return_index=True, return_counts=True)
        votes = np.where(intent[first] >= 0, votes, 0)
        order = np.lexsort((-votes, wording[first]))
        first, votes = first[order], votes[order]
        leads = np.diff(wording[first], prepend=-1) != 0
        tied = np.append(~leads[1:] & (votes[1:] == votes[:-1]), False)[: len(leads)]
        best, labelled = first[leads], (~tied & (votes > 0))[leads]
        chosen = self.turns.take(positions[best]).reset_index(drop=True)
        questions = pd.DataFrame(
            {
                "text": chosen["text"],
                "count": np.bincount(wording)[wording[best]],
                "successes": np.bincount(wording, good)[wording[best]].astype(np.int64),
                "intent": chosen["intent"].where(labelled),
                "turn": positions[best],
            }
        )
        return questions.sort_values(["count", "turn"], ascending=[False, True], ignore_index=True)

    def successful(self, *, limit: int | None = None) -> Suite:
        """Return the successful utterances as a suite, commonest first, labelled as the bot took them.

        Repeats are one case, with their `count`. One that was taken for two intents equally often is left
        out, and `problems` says so.

        Args:
            limit: Keep only this many of the commonest.

        Raises:
            SuiteError: If the log records no intents, or no turn was successful.
        """
        if not self.turns["intent"].count():
            raise SuiteError(
                f"{self.name} does not say which intent the bot recognised.", remedy=naming("intent")
            )
        questions = self.questions(where(self.turns["successful"]))
        agreed = questions[questions["intent"].notna()]
        if agreed.empty:
            in_code = "Change that with successes=[…] or min_confidence= (--success, --min-confidence)."
            raise SuiteError(
                f"{self.name} has no successful utterance with one intent. {self.rule}",
                remedy=Remedy("rows", in_code, "Change what counts as a success."),
            )
        about = f"Successful utterances of real users, from {self.name}. {self.rule} {BOTS_OWN}"
        suite = self.suite_of(agreed, f"Successful utterances of {self.name}", about, limit)
        if ties := len(questions) - len(agreed):
            message = (
                f"Left out {counted(ties, 'utterance')} that the bot took for two intents equally often."
            )
            return replace(suite, problems=pd.DataFrame([Problem(None, "warning", message)]))
        return suite

    def suite_of(
        self, questions: pd.DataFrame, name: str, description: str, limit: int | None = None
    ) -> Suite:
        """Return rows of `questions()` as a suite. Those with an intent have the bot's entities too."""
        if limit is not None and limit < 1:
            raise SuiteError(f"A suite needs at least one case, and the limit is {limit}.")
        questions = questions.iloc[:limit].reset_index(drop=True)
        labelled = questions["intent"].notna()
        cases = questions[["text", "intent", "count"]].assign(
            labelled_by=pd.Series("bot", questions.index).where(labelled)
        )
        entities = rows_of_cases(self.entities, questions["turn"].to_numpy(), len(self))
        entities = entities[labelled.to_numpy()[entities["case"]]]
        return Suite(
            cases, entities, name=name[:190], description=description, none_intents=self.none_intents
        )
