"""Scores intents and traits. The work that no threshold changes is done once, in `IntentAnswers`."""

from copy import copy
from enum import IntEnum
from typing import Self

import numpy as np
import pandas as pd

from ..frames import Array, exploded, folded, nonempty, texts
from ..run import Run
from .intervals import Interval, found_intervals, wilson
from .names import code_names
from .rates import counts_and_rates, matthews, precision_recall_f1, share

NO_INTENT = "(no intent)"


class Outcome(IntEnum):
    """In this order: right, then wrong, then not scored."""

    TP = 0
    TN = 1
    FP = 2
    FN = 3
    CONFUSED = 4
    ERROR = 5
    TRAIT = 6
    UNLABELLED = 7
    PENDING = 8


def none_names(run: Run) -> set[str]:
    """Return, folded, what means "no intent": our own name too, so that a report's table can be read back."""
    return {"", NO_INTENT, *map(folded, run.suite.none_intents)}


class IntentAnswers:
    """What was expected and said for each case, as class numbers. "No intent" is the last class."""

    def __init__(self, run: Run) -> None:
        cases, predictions = run.suite.cases, run.predictions
        other_cases, other_names = exploded(cases["other_intents"])
        tied_cases, tied_names = exploded(predictions["tied_intents"])
        names, (first, others), (said, tied, *_) = code_names(
            [cases["intent"], other_names],
            [predictions["intent"], tied_names, run.rankings["intent"], texts(list(run.known_intents))],
            none_names(run),
        )
        self.names = [*names, NO_INTENT]
        self.name_array = pd.array(self.names, dtype="str")
        self.name_type = pd.CategoricalDtype(pd.Index(self.name_array))
        self.none = len(names)
        self.asked: Array = predictions["asked"].to_numpy()
        self.errored: Array = predictions["error"].notna().to_numpy() & self.asked
        self.answered: Array = self.asked & ~self.errored
        self.confidence: Array = predictions["confidence"].to_numpy()
        self.first: Array = first
        accepted = other_cases * len(self.names) + others

        def acceptable(positions: Array, classes: Array) -> Array:
            listed_later = np.isin(positions * len(self.names) + classes, accepted)
            return np.asarray((first[positions] == classes) | listed_later)

        # A tie is as good as its worst winner, so an unacceptable one stands for all of them.
        said = np.where(said < 0, self.none, said)
        spoils = acceptable(tied_cases, said[tied_cases]) & ~acceptable(tied_cases, tied)
        said[tied_cases[spoils][::-1]] = tied[spoils][::-1]
        self.said: Array = np.where(self.answered, said, -1)
        self.true_if_kept = self._true_class(said[other_cases] == others, other_cases, others)
        self.true_if_cut = self._true_class(others == self.none, other_cases, others)
        self._check_traits(run)
        self.outcome_if_kept = self._outcome(self.true_if_kept, self.said)
        self.outcome_if_cut = self._outcome(self.true_if_cut, self.none)

    def within(self, mask: Array) -> Self:
        """Return the same answers, with the cases outside a mask not asked."""
        part = copy(self)
        part.asked, part.errored = self.asked & mask, self.errored & mask
        part.answered, part.invalid = self.answered & mask, self.invalid & mask
        part.said = (self.said + 1) * mask - 1
        part.true_if_kept = self.first + (self.true_if_kept - self.first) * mask
        part.outcome_if_kept = np.maximum(self.outcome_if_kept, ~mask * np.int8(Outcome.PENDING))
        return part

    def _outcome(self, expected: Array, predicted: Array | int) -> Array:
        right, out_of_scope, unlabelled = expected == predicted, expected == self.none, expected < 0
        # The first line that applies wins.
        rules = [
            (~self.asked, Outcome.PENDING),
            (self.errored, Outcome.ERROR),
            (unlabelled & self.has_traits, Outcome.TRAIT),
            (unlabelled, Outcome.UNLABELLED),
            (right & out_of_scope, Outcome.TN),
            (right, Outcome.TP),
            (out_of_scope, Outcome.FP),
            (np.equal(predicted, self.none), Outcome.FN),
        ]
        conditions, outcomes = [rule[0] for rule in rules], [np.int8(rule[1]) for rule in rules]
        return np.select(conditions, outcomes, np.int8(Outcome.CONFUSED))

    def _true_class(self, chosen: Array, other_cases: Array, others: Array) -> Array:
        true = self.first.copy()
        chosen = chosen & self.answered[other_cases]
        true[other_cases[chosen]] = others[chosen]
        return true

    def _check_traits(self, run: Run) -> None:
        wanted, found = run.suite.cases["traits"], run.predictions["traits"].to_numpy()
        positions = nonempty(wanted)
        self.has_traits = np.zeros(len(run), bool)
        self.has_traits[positions] = True
        self.traits_found = np.zeros(len(run), bool)
        self.traits_found[positions] = [
            set(map(folded, names)) <= set(map(folded, found[position] or ()))
            for position, names in zip(positions, wanted.to_numpy()[positions], strict=True)
        ]
        cannot_tell = len(positions) > 0 and run.predictions["traits"].isna().all()
        self.invalid: Array = self.has_traits & self.answered & cannot_tell


class IntentScores:
    """The intent figures of a run at one threshold."""

    def __init__(self, answers: IntentAnswers, threshold: float | None) -> None:
        self.answers = answers
        classes = len(answers.names)
        cut = np.flatnonzero(
            answers.answered & (answers.confidence < (-np.inf if threshold is None else threshold))
        )
        self.expected, self.predicted = answers.true_if_kept.copy(), answers.said.copy()
        self.outcome = answers.outcome_if_kept.copy()
        self.expected[cut], self.predicted[cut] = answers.true_if_cut[cut], answers.none
        self.outcome[cut] = answers.outcome_if_cut[cut]
        self.right: Array = self.outcome <= Outcome.TN.value
        self.wrong: Array = ~self.right & (self.outcome <= Outcome.CONFUSED.value)
        self._wrong_at = np.flatnonzero(self.wrong)

        # A row for each expected class, after one for the unlabelled cases; a column for each outcome.
        keys = (self.expected + 1) * len(Outcome) + self.outcome
        grid = np.bincount(keys, minlength=(classes + 1) * len(Outcome)).reshape(-1, len(Outcome))
        self._totals = grid.sum(axis=0).tolist()
        tp = grid[1:, [Outcome.TP, Outcome.TN]].sum(axis=1)
        fn = grid[1:, [Outcome.FP, Outcome.FN, Outcome.CONFUSED]].sum(axis=1)
        fp = np.bincount(self.predicted[self._wrong_at], minlength=classes)
        tn = tp.sum() + fn.sum() - tp - fp - fn
        self._classes = counts_and_rates(tp=tp, fp=fp, fn=fn, tn=tn, errors=grid[1:, Outcome.ERROR])

    def table(self) -> pd.DataFrame:
        """A row an intent. "No intent" comes last, where it was expected or predicted at all."""
        table = pd.DataFrame({"intent": self.answers.name_array, **self._classes})
        return table if self._classes["support"][-1] or self._classes["fp"][-1] else table.iloc[:-1]

    def confusions(self) -> pd.DataFrame:
        names = self.answers.name_array
        keys = self.expected[self._wrong_at] * len(names) + self.predicted[self._wrong_at]
        pairs, counts = np.unique(keys, return_counts=True)
        worst = np.argsort(-counts, kind="stable")
        expected, predicted = np.divmod(pairs[worst], len(names))
        return pd.DataFrame(
            {
                "expected": names.take(expected),
                "predicted": names.take(predicted),
                "cases": counts[worst],
                "share": counts[worst] / self._classes["support"][expected],
            }
        )

    def summary(self, counting: str) -> dict[str, float | None]:
        tp, fp, errors, support, f1 = (
            self._classes[column] for column in ("tp", "fp", "errors", "support", "f1")
        )
        count = self._totals
        totals = {
            "tp": count[Outcome.TP],
            "tn": count[Outcome.TN],
            "fp": count[Outcome.FP] + count[Outcome.CONFUSED],
            "fn": count[Outcome.FN] + (count[Outcome.CONFUSED] if counting == "standard" else 0),
        }
        seen, shares = ~np.isnan(f1), self._shares()
        return {
            **totals,
            "accuracy": share(*shares["accuracy"]),
            **precision_recall_f1(totals["tp"], totals["fp"], totals["fn"] + errors[:-1].sum()),
            "macro_f1": share(f1[seen].sum(), seen.sum()),
            "weighted_f1": share(f1[seen] @ support[seen], support.sum()),
            # Failed calls are a class of their own, which no case expects.
            "mcc": matthews(tp.sum(), np.append(support, 0), np.append(tp + fp, errors.sum())),
            "in_scope_accuracy": share(*shares["in_scope_accuracy"]),
            "out_of_scope_recall": share(*shares["out_of_scope_recall"]),
        }

    def _shares(self) -> dict[str, tuple[int, int]]:
        """Return the part and the whole of each figure that is a plain share of cases."""
        answers, support, right = self.answers, self._classes["support"], self._classes["tp"]
        traits = answers.has_traits & answers.asked & (self.expected < 0)
        traits_right = np.count_nonzero(traits & answers.answered & answers.traits_found)
        return {
            "accuracy": (right.sum() + traits_right, support.sum() + np.count_nonzero(traits)),
            "in_scope_accuracy": (right[:-1].sum(), support[:-1].sum()),
            "out_of_scope_recall": (right[-1], support[-1]),
        }

    def intervals(self, counting: str) -> dict[str, Interval | None]:
        count, errors, shares = self._totals, self._classes["errors"], self._shares()
        # What a case of each kind adds to the true positives, the false ones and the unfound, and how many.
        kinds = [
            (1, 0, 0, count[Outcome.TP]),
            (0, 1, 0, count[Outcome.FP]),
            (0, 0, 1, count[Outcome.FN] + errors[:-1].sum()),
            (0, 1, counting == "standard", count[Outcome.CONFUSED]),
        ]
        found, false, unfound, cases = np.array(kinds).T
        intervals = {name: wilson(part / whole, whole) for name, (part, whole) in shares.items() if whole}
        return {**intervals, **found_intervals(found, false, unfound, cases)}

    def sections(self, intent: str | None, counting: str) -> dict[str, Array]:
        if intent is None:
            confused = self.outcome == Outcome.CONFUSED.value
            masks = {
                "tp": self.outcome == Outcome.TP.value,
                "fp": (self.outcome == Outcome.FP.value) | confused,
                "fn": (self.outcome == Outcome.FN.value) | (confused & (counting == "standard")),
                "tn": self.outcome == Outcome.TN.value,
            }
        else:
            number = self.answers.names.index(intent)
            expected, predicted = self.expected == number, self.predicted == number
            masks = {
                "tp": self.right & expected,
                "fp": self.wrong & predicted,
                "fn": self.wrong & expected,
                "tn": (self.right | self.wrong) & ~expected & ~predicted,
            }
        return {section: np.flatnonzero(mask) for section, mask in masks.items()}
