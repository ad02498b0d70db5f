"""Counts what the pairing of labels and predictions found. No threshold changes any of it."""

from copy import copy
from functools import cached_property
from typing import Self

import numpy as np
import pandas as pd

from ..frames import Array, folded, nonempty, plain
from ..run import Run
from .intervals import Interval, found_intervals
from .pairing import Match, Pairing
from .rates import counts_and_rates, precision_recall_f1, share


def _among(*matches: Match) -> Array:
    return np.isin(np.arange(len(Match)), matches)


_FALSE_POSITIVE = _among(Match.SPURIOUS, Match.WRONG_BOUNDARY, Match.WRONG_TYPE, Match.WRONG_VALUE)
_FALSE_NEGATIVE = _among(Match.MISSED, Match.WRONG_BOUNDARY, Match.WRONG_TYPE, Match.WRONG_VALUE)


class EntityScores:
    """A row for each label, then one for each prediction without a label, and the figures from them."""

    def __init__(self, run: Run, asked: Array, answered: Array) -> None:
        pairing = Pairing(run, answered)
        labels, found = pairing.labels, pairing.found
        kept, extra = np.flatnonzero(asked[labels.case]), np.flatnonzero(found.free)
        nothing = np.full(len(extra), -1)
        self._run, self._answered = run, answered
        self.out_of_time = pairing.agreement.out_of_time
        self.names = pairing.names
        self.case = np.append(labels.case[kept], found.case[extra])
        self.label = np.append(kept, nothing)
        self.prediction = np.append(pairing.partner[kept], extra)
        self.name = np.append(labels.name[kept], nothing).astype(np.int32)
        self.predicted_name = np.append(found.name, -1).astype(np.int32)[self.prediction]
        unpaired = np.where(pairing.judged[extra], Match.SPURIOUS, Match.UNJUDGED).astype(np.int8)
        self.match = np.append(pairing.match[kept], unpaired)
        self._tp: Array = self.match == Match.CORRECT.value
        self._fp, self._fn = _FALSE_POSITIVE.take(self.match), _FALSE_NEGATIVE.take(self.match)

        misvalued = np.flatnonzero(pairing.match == Match.WRONG_VALUE.value)
        in_place = misvalued[labels.placed[misvalued] & found.placed[pairing.partner[misvalued]]]
        cut_wrongly = np.flatnonzero(pairing.match == Match.WRONG_BOUNDARY.value)
        self._near_misses: Array = labels.case[np.append(in_place, cut_wrongly)]

        fully_labelled = run.suite.cases["fully_labelled"].to_numpy() & (len(labels.case) > 0)
        self._negative_tests: Array = fully_labelled & answered
        self.checked: Array = fully_labelled.copy()
        self.checked[labels.case] = True
        self.failed = np.zeros(len(run), bool)
        self.failed[self.case.compress(self._fp | self._fn)] = True

    def within(self, mask: Array) -> Self:
        """Return the same pairs, less those of the cases outside a mask."""
        part, rows = copy(self), np.flatnonzero(mask.take(self.case))
        for figure in ("results", "table", "summary", "intervals", "in_order"):
            vars(part).pop(figure, None)
        for column in ("case", "label", "prediction", "name", "predicted_name", "match", "_tp", "_fp", "_fn"):
            setattr(part, column, getattr(self, column).take(rows))
        part._near_misses = self._near_misses[mask[self._near_misses]]
        part._answered, part._negative_tests = self._answered & mask, self._negative_tests & mask
        part.failed = self.failed & mask
        return part

    @cached_property
    def results(self) -> pd.DataFrame:
        order = np.argsort(self.case, kind="stable")
        outcomes = pd.Index([match.name.lower().replace("_", " ") for match in Match])
        names = pd.Index(self.names, dtype="str")
        return pd.DataFrame(
            {
                "case": self.case[order],
                "outcome": pd.Categorical.from_codes(self.match[order], outcomes),
                "name": pd.Categorical.from_codes(self.name[order], names),
                "predicted_name": pd.Categorical.from_codes(self.predicted_name[order], names),
                "label": self.label[order],
                "prediction": self.prediction[order],
            },
            copy=False,
        )

    @cached_property
    def table(self) -> pd.DataFrame:
        labels, found = self._count_by(self.name), self._count_by(self.predicted_name)
        columns = counts_and_rates(
            tp=labels[Match.CORRECT],
            fp=found[_FALSE_POSITIVE].sum(axis=0),
            fn=labels[_FALSE_NEGATIVE].sum(axis=0),
            tn=self._true_negatives(),
            errors=labels[Match.ERROR],
        )
        columns |= {match.name.lower(): labels[match] for match in Match if _FALSE_NEGATIVE[match]}
        columns |= {match.name.lower(): found[match] for match in (Match.SPURIOUS, Match.UNJUDGED)}
        return pd.DataFrame({"entity": pd.array(self.names, dtype="str"), **columns})

    def _count_by(self, names: Array) -> Array:
        """Return a row for each `Match` and a column for each name."""
        counts = np.bincount(
            (names + 1) * len(Match) + self.match, minlength=(len(self.names) + 1) * len(Match)
        )
        return counts.reshape(-1, len(Match))[1:].T

    def _true_negatives(self) -> Array:
        """Count, for each name, the fully labelled cases that neither expect it nor get it."""
        # A key is a case in the high bits and a name in the low ones, in the narrowest type that holds both.
        bits = len(self.names).bit_length()
        keys = self.case.astype(np.min_scalar_type(len(self._run) << bits)) << bits
        tested = self._negative_tests.take(self.case)
        labelled, predicted = tested & (self.name >= 0), tested & ~self._tp & (self.predicted_name >= 0)
        present = np.append(
            (keys | self.name.astype(keys.dtype))[labelled],
            keys[predicted] | self.predicted_name[predicted].astype(keys.dtype),
        )
        present.sort()
        names, size = (present & (2**bits - 1)).astype(np.intp), len(self.names)
        repeated = names[1:][present[1:] == present[:-1]]
        cases_with = np.bincount(names, minlength=size) - np.bincount(repeated, minlength=size)
        return np.count_nonzero(self._negative_tests) - cases_with

    @cached_property
    def summary(self) -> dict[str, float | None]:
        tp, fp, fn = (int(np.count_nonzero(mask)) for mask in (self._tp, self._fp, self._fn))
        unfound, near = fn + int(np.count_nonzero(self.match == Match.ERROR.value)), len(self._near_misses)
        return {
            "entity_tp": tp,
            "entity_fp": fp,
            "entity_fn": fn,
            "entity_unjudged": int(np.count_nonzero(self.match == Match.UNJUDGED.value)),
            **precision_recall_f1(tp, fp, unfound, "entity_"),
            **precision_recall_f1(tp + near, fp - near, unfound - near, "entity_type_"),
            "entity_success": share(tp, tp + unfound),
        }

    @cached_property
    def intervals(self) -> dict[str, Interval | None]:
        """A case is one observation: its labels tend to be found or missed together."""
        masks = (self._tp, self._fp, self._fn | (self.match == Match.ERROR.value))
        tallies = [np.bincount(self.case.compress(mask), minlength=len(self._run)) for mask in masks]
        # Cases come in few kinds, so the sums are taken over those.
        shape = [int(tally.max(initial=0)) + 1 for tally in tallies]
        kinds, cases = np.unique(np.ravel_multi_index(tallies, shape), return_counts=True)
        found, false, unfound = np.unravel_index(kinds, shape)
        intervals = found_intervals(found, false, unfound, cases, "entity_")
        return intervals | {"entity_success": intervals["entity_recall"]}

    @cached_property
    def in_order(self) -> pd.arrays.BooleanArray:
        """Whether the target gave the entities in the order that the case states, where it states one."""
        wanted, found = self._run.suite.cases["entity_order"], self._run.entities
        stating = nonempty(wanted)
        stating = stating[self._answered[stating]]
        in_order, unstated = np.zeros(len(wanted), bool), np.ones(len(wanted), bool)
        if not len(stating):
            return pd.arrays.BooleanArray(in_order, unstated)
        given: dict[int, list[str]] = {case: [] for case in stating.tolist()}
        rows = found[np.isin(found["case"].to_numpy(), stating)]
        for case, name in zip(rows["case"].tolist(), plain(rows["name"]), strict=True):
            given[case].append(folded(name))
        for (case, names), stated in zip(given.items(), wanted.to_numpy()[stating], strict=True):
            order = list(dict.fromkeys(map(folded, stated)))
            in_order[case] = [name for name in dict.fromkeys(names) if name in order] == order
        unstated[stating] = False
        return pd.arrays.BooleanArray(in_order, unstated)

    def sections(self, entity: str) -> dict[str, Array]:
        number = self.names.index(entity)
        expected, predicted = self.name == number, self.predicted_name == number
        negative = self._negative_tests.copy()
        negative[self.case.compress(expected | predicted)] = False
        return {
            "tp": self.case.compress(self._tp & expected),
            "fp": np.sort(self.case.compress(self._fp & predicted)),
            "fn": self.case.compress(self._fn & expected),
            "tn": np.flatnonzero(negative),
        }
