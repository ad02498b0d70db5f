"""What is known of the bot under test: what its owner declares, and what its cases show."""

import random
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from difflib import get_close_matches
from typing import Any, TypeAlias

import numpy as np

from ...errors import SuiteError
from ...frames import folded
from ...phrasing import quoted
from ...suite import Suite
from ..logs.masking import mask, personal_spans

Named: TypeAlias = Sequence[str] | Mapping[str, str]
"""Names, or each name with a description."""

_LONGEST_EXAMPLE = 300
_MOST_ENTITIES = 30
_VALUES_SHOWN = 3


@dataclass(frozen=True)
class Bot:
    """What a target may declare in `nlu-batch.toml`. Every field is optional."""

    description: str = ""
    instructions: str = ""
    capabilities: Named = ()
    topics: Named = ()
    intents: Named = ()
    entities: Named = ()


def described(named: Named | str) -> dict[str, str]:
    """Return each name that is not blank with its description, which may be empty."""
    names = [named] if isinstance(named, str) else named
    pairs = names.items() if isinstance(names, Mapping) else ((name, "") for name in names)
    return {str(name).strip(): str(about).strip() for name, about in pairs if str(name).strip()}


class Examples:
    """The intents and entities of a suite and its training data, to show a model.

    Utterances are often real users' words, so the model gets none of the personal details in them.
    """

    def __init__(self, suites: Sequence[Suite], bot: Bot) -> None:
        self._suites, self._bot = suites, bot
        self._meanings = {folded(name): about for name, about in described(bot.intents).items()}
        names = [*(name for suite in suites for name in suite.intent_names), *described(bot.intents)]
        self._spellings: dict[str, list[str]] = {}
        for name in names:
            if not any(suite.means_no_intent(name) for suite in suites):
                self._spellings.setdefault(folded(name), []).append(name)
        self.intents = [spellings[0] for spellings in self._spellings.values()]

    def chosen(self, intents: str | Sequence[str] | Mapping[str, str] | None) -> dict[str, str]:
        """Return these intents, or all, as the suite spells them, each with what it means if that is known.

        A name that is new needs a description, unless there are no intents yet, as it may be a slip.
        """
        wanted = described(self.intents if intents is None else intents)
        if not wanted:
            raise SuiteError(
                "There is no intent to write for. Name one, or choose training data that has some."
            )
        found = {}
        for name, about in wanted.items():
            if any(suite.means_no_intent(name) for suite in self._suites):
                raise SuiteError(f"{quoted(name)} means no intent. Ask for out-of-scope messages instead.")
            if folded(name) not in self._spellings and self.intents and not about:
                nearest = get_close_matches(name, self.intents, 1, 0)[0]
                raise SuiteError(
                    f"There is no intent {quoted(name)}; the nearest is {quoted(nearest)}. If it is a new "
                    "one, say what it means."
                )
            spelled = self._spellings.get(folded(name), [name])[0]
            found[spelled] = about or self._meanings.get(folded(name), "")
        return found

    def of(self, intent: str, count: int) -> list[str]:
        """Return a few of an intent's utterances, the same ones each time."""
        texts = []
        for suite in self._suites:
            rows = self._rows(suite, intent).tolist()
            texts += suite.cases["text"].take(random.Random(0).sample(rows, min(count, len(rows)))).tolist()
        return [mask(text)[:_LONGEST_EXAMPLE] for text in texts]

    def entities_of(self, intent: str) -> dict[str, dict[str, Any]]:
        """Return the entities that go with an intent, by the name that the model is to use for each."""
        found: dict[str, dict[str, Any]] = {}
        has_cases = False
        for suite in self._suites:
            rows, labels = self._rows(suite, intent), suite.entities
            has_cases |= bool(len(rows) and len(labels))
            labels = labels[labels["case"].isin(rows) & labels["parent"].isna()].fillna({"role": ""})
            for label in labels.groupby(["name", "role"]).head(_VALUES_SHOWN).to_dict("records"):
                name, role = label["name"], label["role"] or None
                kind = {"name": name, "role": role, "examples": []}
                kind = found.setdefault(f"{name}:{role}" if role else name, kind)
                if isinstance(label["start"], int):
                    text, start, end = suite.cases["text"].iat[label["case"]], label["start"], label["end"]
                    if not any(span.start < end and start < span.end for span in personal_spans(text)):
                        kind["examples"].append(text[start:end][:_LONGEST_EXAMPLE])
        if not has_cases:
            for name, about in described(self._bot.entities).items():
                found[name] = {"name": name, "role": None, "examples": [about] * bool(about)}
        return dict(list(found.items())[:_MOST_ENTITIES])

    def no_intent_name(self) -> str:
        """Return the suite's own way to say that no intent is expected."""
        own = self._suites[0]
        for name in filter(own.means_no_intent, (*own.intent_names, *own.none_intents)):
            return name
        raise SuiteError("This suite has no name that means no intent. Load it with one, such as None.")

    def _rows(self, suite: Suite, intent: str) -> Any:
        return np.flatnonzero(suite.cases["intent"].isin(self._spellings.get(folded(intent), [])))
