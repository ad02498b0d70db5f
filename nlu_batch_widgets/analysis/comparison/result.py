"""`compare`, and what it returns."""

from collections.abc import Sequence
from functools import cached_property
from typing import Any

import numpy as np
import pandas as pd

from ...frames import Array, texts, where
from ...phrasing import listed, quoted
from ...run import Run
from ...scoring import Report
from ..thresholds import Tuning
from . import breakdowns, wording
from .breakdowns import Members
from .fairness import threshold_notes
from .lineup import Lineup
from .significance import mcnemar, paired_interval, verdicts

CHANGES = ("broke", "fixed", "still failing", "still passing", "errored", "not comparable", "unpaired")
_BROKE, _FIXED, _FAILING, _PASSING, _ERRORED, _NOT_COMPARABLE, _UNPAIRED = range(len(CHANGES))
_GROUPINGS = {"intent": breakdowns.by_intent, "entity": breakdowns.by_entity, "method": breakdowns.by_method}


def compare(
    a: Run | Report | Tuning, b: Run | Report | Tuning, *, names: Sequence[str] | None = None
) -> "Comparison":
    """Judge `b` against `a`, on the cases that both were asked, and both by `b`'s labels.

    A report keeps its threshold, methods and pass scores. With what `tune_threshold` returns, each case is
    judged at a threshold that was chosen without it. No bot or model is called.

    Args:
        names: What to call the two, in place of their targets.

    Raises:
        SuiteError: If a run is unfinished, or no case can be compared.
    """
    if names is not None and (isinstance(names, str) or len(names) != 2):
        raise ValueError(f"names must be one for a and one for b, not {quoted(names)}.")
    lineup = Lineup([a, b])
    return Comparison(lineup, wording.distinct(names) if names else wording.names_of(lineup.runs))


class Comparison:
    """What changed from one run to another, and whether that is more than noise. Make one with `compare`."""

    def __init__(self, lineup: Lineup, names: Sequence[str]) -> None:
        self._lineup = lineup
        self.names = tuple(names)
        self.a, self.b = lineup.reports
        """Both runs' reports on `b`'s suite. A case that `a` was not asked is pending in its report."""
        self._members: dict[str, Members] = {}
        self._tables: dict[str, pd.DataFrame] = {}
        self._change = _changes(lineup.passed)
        self._change[~lineup.compared] = _NOT_COMPARABLE
        self._change[lineup.errors.any(axis=0)] = _ERRORED
        self._change[~lineup.paired] = _UNPAIRED

    @cached_property
    def summary(self) -> dict[str, Any]:
        """`paired`, `fixed` and `broke` count the compared cases. The rates and the test count
        `observations`. `low` and `high` are the 95% interval of `difference`."""
        lineup = self._lineup
        before, after = lineup.by_observation()
        fixed, broke, total = int((after & ~before).sum()), int((before & ~after).sum()), len(before)
        p_value, (low, high) = float(mcnemar(fixed, broke)), paired_interval(fixed, broke, total)
        only_a, only_b = (len(run) - int(lineup.paired.sum()) for run in lineup.runs)
        return {
            "verdict": str(verdicts(p_value, fixed - broke)),
            "paired": int(lineup.compared.sum()),
            "fixed": int((self._change == _FIXED).sum()),
            "broke": int((self._change == _BROKE).sum()),
            "before": float(before.mean()),
            "after": float(after.mean()),
            "difference": (fixed - broke) / total,
            "low": low,
            "high": high,
            "p_value": p_value,
            "observations": total,
            "observations_fixed": fixed,
            "observations_broke": broke,
            "unpaired": only_a + only_b,
            "only_a": only_a,
            "only_b": only_b,
            "relabelled": int(lineup.relabelled.sum()),
            **lineup.left_out,
            "errors_a": int(lineup.errors[0].sum()),
            "errors_b": int(lineup.errors[1].sum()),
        }

    @property
    def sentence(self) -> str:
        """The verdict in words."""
        return wording.sentence(self.summary, *self.names)

    @property
    def notes(self) -> list[str]:
        """What was left out or counted differently, and why."""
        lineup, names = self._lineup, self.names
        return threshold_notes(lineup, names) + wording.notes(self.summary, *names) + lineup.notes

    @property
    def groupings(self) -> list[str]:
        """What `by` can tell something about: `intent`, `entity`, `method` and the extra columns."""
        lineup = self._lineup
        # Grouping by entity is slow, so it waits until it is asked for.
        has_entities = any(
            one._entities.names and (one._entities.checked & lineup.compared).any() for one in lineup.reports
        )
        ours = [
            name
            for name in _GROUPINGS
            if (has_entities if name == "entity" else len(self._members_of(name).case))
        ]
        return ours + [name for name in self._lineup.suite.extra_columns if name not in ours]

    def by(self, grouping: str) -> pd.DataFrame:
        """Return a row for each intent, entity, method or value of an extra column, worst first.

        Each `verdict` rests on `adjusted_p_value`, which allows for the other rows.
        """
        if grouping not in self._tables:
            members = self._members_of(grouping)
            title = grouping if grouping in _GROUPINGS else "value"
            self._tables[grouping] = breakdowns.tally(members, self._lineup.observation, title)
        return self._tables[grouping]

    @property
    def intents(self) -> pd.DataFrame:
        """A row an expected intent: how its cases did, on all their checks."""
        return self.by("intent")

    @property
    def entities(self) -> pd.DataFrame:
        """A row an entity: how it did in the cases that expect it, or wrongly got it in either run."""
        return self.by("entity")

    @property
    def methods(self) -> pd.DataFrame:
        """A row for each answer method that can be compared."""
        return self.by("method")

    @cached_property
    def traffic(self) -> pd.DataFrame:
        """A row for each intent, `after`, that took cases from another, `before`. The largest come first."""
        names, (before, after) = self._predicted
        moved = where(self._lineup.compared & (before != after))
        codes, pairs = pd.factorize(before[moved] * len(names) + after[moved])
        table = pd.DataFrame(
            {
                "before": texts(names).array.take(pairs // len(names)),
                "after": texts(names).array.take(pairs % len(names)),
                "cases": np.bincount(codes, minlength=len(pairs)),
                "fixed": np.bincount(codes[self._change[moved] == _FIXED], minlength=len(pairs)),
                "broke": np.bincount(codes[self._change[moved] == _BROKE], minlength=len(pairs)),
            }
        )
        return table.sort_values(["cases", "broke"], ascending=False, kind="stable", ignore_index=True)

    @cached_property
    def cases(self) -> pd.DataFrame:
        """A row for each case of `b`, in its order: its `change`, and what each run said."""
        return self._rows(np.arange(len(self._change)))

    @property
    def fixed(self) -> pd.DataFrame:
        """The cases that failed in `a` and pass in `b`, side by side."""
        return self.side_by_side(self.find("fixed"))

    @property
    def broke(self) -> pd.DataFrame:
        """The cases that passed in `a` and fail in `b`, side by side."""
        return self.side_by_side(self.find("broke"))

    @property
    def dropped(self) -> pd.DataFrame:
        """The rows of `a`'s suite that `b` was not asked."""
        return self._lineup.runs[0].suite.cases.drop(self._lineup.partners[0][self._lineup.paired])

    def find(
        self,
        change: str | None = None,
        *,
        group: tuple[str, str] | None = None,
        moved: tuple[str, str] | None = None,
    ) -> Array:
        """Return the positions in `cases` behind a figure.

        Args:
            change: A value of `cases["change"]`, or `relabelled`.
            group: A row of `by`, as in `("intent", "refund")`. For an entity or a method, `change` is then
                about that check alone.
            moved: A row of `traffic`, as its `before` and `after`.
        """
        if change not in (None, "relabelled", *CHANGES):
            raise ValueError(f"change must be one of {listed(CHANGES)} or relabelled, not {quoted(change)}.")
        cases, changes = np.arange(len(self._change)), self._change
        if group is not None:
            members = self._members_of(group[0])
            inside = members.group == _number(group[1], members.names, group[0])
            cases, changes = members.case[inside], _changes(members.passed[:, inside])
        if change is not None:
            is_label = change == "relabelled"
            cases = cases[self._lineup.relabelled[cases] if is_label else changes == CHANGES.index(change)]
        if moved is not None:
            names, predicted = self._predicted
            for name, said in zip(moved, predicted, strict=True):
                cases = cases[self._lineup.compared[cases] & (said[cases] == _number(name, names, "intent"))]
        return np.sort(cases)

    def side_by_side(self, positions: Array | list[int]) -> pd.DataFrame:
        """Return these rows of `cases`, with what was wrong in each run as `why_a` and `why_b`."""
        positions = np.asarray(positions, np.int64)
        rows = self._rows(positions)
        return rows.assign(
            why_a=pd.array(self.a.why(positions), dtype="str"),
            why_b=pd.array(self.b.why(positions), dtype="str"),
        )

    def _rows(self, positions: Array) -> pd.DataFrame:
        cases = self._lineup.suite.cases
        rows = cases[["id", "text"]].take(positions)
        rows["change"] = pd.Categorical.from_codes(self._change[positions], pd.Index(CHANGES))
        rows["relabelled"] = self._lineup.relabelled[positions]
        rows["expected"] = self.b.cases["expected"].take(positions)
        if self._lineup.suite.tests_answers:
            rows["expected_response"] = cases["expected_response"].take(positions)
        has_answers = any(run.predictions["response"].count() for run in self._lineup.runs)
        # An agent that only answers has not declined to name an intent.
        has_intents = cases["intent"].count() or any(
            run.predictions["intent"].count() for run in self._lineup.runs
        )
        for name in ("predicted", "confidence", *(["response"] if has_answers else [])):
            for side, report in (("a", self.a), ("b", self.b)):
                said = report.run.predictions
                column = (said if name == "response" else report.cases)[name].take(positions)
                is_shown = said["asked"].to_numpy()[positions] & bool(has_intents or name != "predicted")
                rows[f"{name}_{side}"] = column.where(is_shown)
        return rows

    @cached_property
    def _predicted(self) -> tuple[list[str], list[Array]]:
        scores = [report._intents for report in self._lineup.reports]
        names, numbers = breakdowns.shared_names(*(one.answers.names for one in scores))
        return names, [own[one.predicted] for own, one in zip(numbers, scores, strict=True)]

    def _members_of(self, grouping: str) -> Members:
        if grouping not in self._members:
            extra = self._lineup.suite.extra_columns
            if grouping not in _GROUPINGS and grouping not in extra:
                raise ValueError(
                    f"These runs can't be compared by {quoted(grouping)}. "
                    f"Choose from {listed([*_GROUPINGS, *extra], 30)}."
                )
            members = _GROUPINGS[grouping](self._lineup) if grouping in _GROUPINGS else None
            # A user's own column may be called "method" too.
            if members is None or (grouping in extra and not len(members.case)):
                members = breakdowns.by_column(self._lineup, grouping)
            self._members[grouping] = members
        return self._members[grouping]

    def __repr__(self) -> str:
        from ...exports.comparison import comparison_text

        return comparison_text(self)

    def _repr_html_(self) -> str:
        from ...exports.comparison import comparison_html

        return comparison_html(self)


def _changes(passed: Array) -> Array:
    before, after = passed
    return np.asarray(np.array([_FAILING, _FIXED, _BROKE, _PASSING], np.int8)[before * 2 + after])


def _number(name: str, names: list[str], kind: str) -> int:
    if name not in names:
        raise ValueError(f"These runs have no {kind} {quoted(name)}. They have {listed(names)}.")
    return names.index(name)
