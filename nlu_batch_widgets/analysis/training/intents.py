"""What to do about each intent whose cases the bot gets wrong."""

from collections.abc import Iterator

import numpy as np
import pandas as pd

from ...frames import Array, folded, plain
from ...phrasing import counted, quoted
from ...scoring import NO_INTENT, Report
from ..likeness.pacing import paced
from .examples import Example, Examples
from .steps import ADD, ADD_OUT_OF_SCOPE, MOVE, SHARPEN, UNKNOWN, Step, unknown_advice

WRONG_INTENT = ("fp", "fn", "confused")

_MISTAKES_READ = 30
_ALMOST_THE_SAME = 0.9
_CLOSE = 0.6
_ODD_ONE_OUT = 1.25
_NEIGHBOURS_ASKED = 3
# One example is blamed only if such examples account for this share of the mistakes that were read.
_SHARE_MISLED = 0.25
_UNEVEN = 1.5
_FEWEST_EACH_WAY = 2
_SHARE_MIXED_UP = 0.1


class IntentAdvisor:
    def __init__(self, report: Report, examples: Examples) -> None:
        self._report, self._examples = report, examples
        table = report.intents
        self._tested = dict(zip(table["intent"], table["support"].tolist(), strict=True))
        self._taught = examples.of_intents(self._tested, report.run.suite)
        wrong = report.cases.loc[report.cases["outcome"].isin(WRONG_INTENT), ["expected", "predicted"]]
        self._positions: Array = wrong.index.to_numpy()
        pairs = wrong.groupby(["expected", "predicted"], observed=True).indices
        self._mistakes: dict[str, dict[str, Array]] = {}
        for (expected, won), rows in pairs.items():  # type: ignore[misc]
            self._mistakes.setdefault(expected, {})[won] = self._positions[rows]  # type: ignore[has-type]
        said = report.run.predictions["intent"].dropna().unique()
        self._named = set(map(folded, [*report.run.known_intents, *said]))

    def steps(self) -> Iterator[Step]:
        return map(self._step, paced(self._mistakes, 1))

    def _step(self, name: str) -> Step:
        by_winner, own = self._mistakes[name], self._taught[name]
        winner = max(by_winner, key=lambda other: (len(by_winner[other]), other != NO_INTENT))
        read = by_winner[winner][:: -(-len(by_winner[winner]) // _MISTAKES_READ)]
        texts, rivals = plain(self._report.run.suite.cases["text"].take(read)), self._taught[winner]
        to_rivals = self._examples.index.similarities(texts, rivals)
        closest = to_rivals.max(axis=1, initial=0)
        misled = self._misled(texts, to_rivals, own, rivals)
        telling = int(np.argmax(closest + misled))
        nearest = self._examples.best(to_rivals[telling], rivals)
        culprit = nearest[0] if misled.mean() >= _SHARE_MISLED else None
        action, advice = self._action(name, winner, culprit)
        counts = sum(map(len, by_winner.values())), self._tested[name], len(own)
        return Step("intent", name, *counts, winner, action, advice, int(read[telling]), nearest)

    def _misled(self, texts: list[str], to_rivals: Array, own: Array, rivals: Array) -> Array:
        """Say of each mistake whether its nearest example under the winner looks out of place there."""
        closest = to_rivals.max(axis=1, initial=0)
        if closest.max() < _CLOSE:
            return np.zeros(len(texts), bool)
        index = self._examples.index
        suspects = plain(self._examples.train.cases["text"].take(rivals[to_rivals.argmax(axis=1)]))
        # A suspect's best match among its fellows is itself.
        at_home = _mean_of_best(index.similarities(suspects, rivals), skip=1)
        away = _mean_of_best(index.similarities(suspects, own), skip=0)
        misled: Array = (closest >= _ALMOST_THE_SAME) | (
            (closest >= _CLOSE) & (away > at_home * _ODD_ONE_OUT)
        )
        return misled

    def _action(self, name: str, winner: str, culprit: Example | None) -> tuple[str, str]:
        trained, lost = len(self._taught[name]), len(self._mistakes[name][winner])
        if not trained and name != NO_INTENT and folded(name) not in self._named:
            return UNKNOWN, unknown_advice("intent", name, self._examples.train.intent_names)
        if culprit:
            return MOVE, (
                f"The example {quoted(culprit.text, 120)} is under {_called(winner)}, but is very like a "
                f"test of {_called(name)}. Move or remove it, or correct the test if the example is right."
            )
        if name == NO_INTENT:
            return ADD_OUT_OF_SCOPE, (
                f"The bot acts on messages that it should turn down, most often as {quoted(winner)} "
                f"({lost:,}). Add messages of that kind as out of scope, or raise the threshold."
            )
        if winner == NO_INTENT:
            return ADD, self._unanswered(name, lost)
        gained = len(self._mistakes.get(winner, {}).get(name, ()))
        both = self._tested[name] + self._tested[winner]
        if min(lost, gained) >= _FEWEST_EACH_WAY and lost + gained >= _SHARE_MIXED_UP * both:
            return SHARPEN, (
                f"It and {quoted(winner)} are taken for each other ({lost:,} one way, {gained:,} the other). "
                "Merge them if one reply serves both. If not, give each examples that show the difference."
            )
        rivals, others = len(self._taught[winner]), len(self._mistakes[name]) - 1
        fewer = f", which has {counted(rivals, 'example')} against {trained:,}" * (rivals > _UNEVEN * trained)
        rest = f" The rest went to {counted(others, 'other intent')}." * (others > 0)
        return ADD, (
            f"{counted(lost, 'case')} went to {quoted(winner)}{fewer}.{rest} "
            "Add examples of the same kind, in words of your own."
        )

    def _unanswered(self, name: str, lost: int) -> str:
        said: pd.Series[str] = self._report.run.predictions["intent"].take(self._mistakes[name][NO_INTENT])
        unsure = sum(
            count for intent, count in said.value_counts().items() if folded(str(intent)) == folded(name)
        )
        if unsure:
            return (
                f"In {counted(unsure, 'case')} the bot was right, but below the threshold. "
                "Add examples of the same kind to make it surer, or lower the threshold."
            )
        return f"{counted(lost, 'case')} got no intent. Add examples of the same kind, in words of your own."


def _mean_of_best(similarities: Array, skip: int) -> Array:
    best = -np.sort(-similarities, axis=1)[:, skip : skip + _NEIGHBOURS_ASKED]
    # With no fellow to compare it with, an example is taken to be at home.
    means: Array = best.mean(axis=1) if best.size else np.full(len(best), float(skip))
    return means


def _called(intent: str) -> str:
    return "out of scope" if intent == NO_INTENT else quoted(intent)
