"""Asks, sifts, and asks again for what is missing, within a budget of requests."""

import contextlib
from collections import Counter
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import partial
from html import escape

import pandas as pd

from ...errors import TargetError
from ...phrasing import counted, printable, untypeset
from ...suite import Suite
from ...targets.base import Failure, Pace
from ...targets.chat import ChatModel
from . import setbacks
from .novelty import are_new
from .review import Review
from .shares import Shares
from .subjects import Subject
from .suggestion import Suggestion, frame_of
from .writer import Request, Writer

_CASES_A_REQUEST = 10
_BUDGET_FACTOR, _SPARE_REQUESTS = 3, 4
_FRUITLESS_ROUNDS = 3


@dataclass(repr=False)
class Batch:
    """What one call of a `Generator` made. Its suggestions now wait in the review."""

    suggestions: pd.DataFrame
    wanted: int
    notes: list[str]
    """What went wrong or was left out, and what to try."""
    requests: int
    stopped: bool

    def __len__(self) -> int:
        return len(self.suggestions)

    @property
    def headline(self) -> str:
        made = f"{len(self):,} of " * (len(self) < self.wanted) + counted(self.wanted, "suggestion")
        return f"Stopped with {made}." if self.stopped else f"Made {made}."

    def __repr__(self) -> str:
        shown = self._filled().drop(columns=["source_passage", "generated_by"], errors="ignore")
        table = shown.to_string(na_rep="", max_rows=60, max_colwidth=70).split("\n") if len(self) else []
        return "\n".join(map(printable, [*table, self.headline, *self.notes]))

    def _repr_html_(self) -> str:
        said = "".join(f"<p>{escape(line)}</p>" for line in (self.headline, *self.notes))
        return untypeset(said + (self._filled().to_html(na_rep="", max_rows=100) if len(self) else ""))

    def _filled(self) -> pd.DataFrame:
        shown = self.suggestions.dropna(axis="columns", how="all")
        return shown if any(self.suggestions["entities"]) else shown.drop(columns="entities", errors="ignore")


class Rounds:
    """`go_on` is told how many have been made, a few times a second, and returns False to stop."""

    def __init__(
        self,
        model: ChatModel,
        pace: Pace,
        review: Review,
        suites: Sequence[Suite],
        go_on: Callable[[int], bool],
    ) -> None:
        self._model, self._pace, self._review, self._suites = model, pace, review, suites
        self._go_on = go_on
        self._before = list(review.everything())
        self._written: dict[Subject, list[str]] = {}
        self._new: list[Suggestion] = []
        self._made: Counter[Subject] = Counter()
        self._dropped: Counter[str] = Counter()
        self._failures: list[tuple[str, Failure]] = []
        self._closed: set[Subject] = set()
        self._size, self._turn, self._asked = _CASES_A_REQUEST, len(self._before), 0

    def batch(self, shares: Shares, wanted: int, notes: Sequence[str]) -> Batch:
        """Raise a `TargetError` only if the model can't be asked at all."""
        stopped = True
        with contextlib.suppress(KeyboardInterrupt):
            stopped = not self._go_through(shares)
        is_short = len(self._new) < wanted
        for _, failure in self._failures:
            if failure.systemic and not self._new:
                raise TargetError(failure.message)
        stopped &= is_short
        said = [*notes, *setbacks.failure_notes(self._failures)]
        said += setbacks.sifting_notes(self._dropped, is_short=is_short and not (stopped or self._failures))
        return Batch(frame_of(self._new), wanted, said, self._asked, stopped)

    def _go_through(self, shares: Shares) -> bool:
        """Return False if the user stopped it."""
        requests = self._requests(shares)
        budget, fruitless = _BUDGET_FACTOR * len(requests) + _SPARE_REQUESTS, 0
        while requests and fruitless < _FRUITLESS_ROUNDS:
            before = len(self._new)
            writer = Writer(self._model, self._pace, requests, self._earlier)
            run = writer.carry_out(partial(self._take_in, writer))
            self._asked += int(run.predictions["asked"].sum())
            failures = list(writer.failures.values())
            self._failures += [(request.subject.name, each) for request, each in writer.failures.items()]
            self._closed |= {r.subject for r, each in writer.failures.items() if setbacks.is_final(each)}
            is_down = len(failures) == len(requests) and all(each.retry for each in failures)
            if run.stop_reason or is_down or any(each.systemic for each in failures):
                break
            if run.stopped or not self._go_on(len(self._new)):
                return False
            if any(map(setbacks.may_be_too_long, failures)):
                self._size = max(1, max(request.size for request in requests) // 3)
            fruitless = 0 if len(self._new) > before else fruitless + 1
            budget -= len(requests)
            requests = self._requests(shares)[:budget]
        return True

    def _requests(self, shares: Shares) -> list[Request]:
        """Every subject gets its first request before any gets its second, so a stop leaves a fair sample."""
        missing, requests = shares(self._made, self._closed), []
        while missing := {subject: count for subject, count in missing.items() if count > 0}:
            for subject, count in missing.items():
                requests.append(Request(subject, min(count, self._size), self._turn))
                self._turn += requests[-1].size
                missing[subject] -= self._size
        return requests

    def _earlier(self, subject: Subject) -> list[str]:
        if subject not in self._written:
            self._written[subject] = [each.first_text for each in self._before if subject.owns(each)]
        return self._written[subject]

    def _take_in(self, writer: Writer, _answers: object) -> bool:
        """Keep what has arrived at once, so that nothing paid for is lost to a crash."""
        arrived: list[tuple[Subject, Suggestion, int]] = []
        while writer.replies:
            subject, cases = writer.replies.popleft()
            for written in cases:
                if suggestion := subject.suggestion(written, self._model.name):
                    arrived.append((subject, suggestion, len(written.entities) - len(suggestion.entities)))
                    self._earlier(subject).append(suggestion.text)
                else:
                    self._dropped["unusable"] += 1
        if arrived:
            verdicts = are_new([each.text for _, each, _ in arrived], self._suites, self._review.everything())
            fresh = [each for each, is_new in zip(arrived, verdicts, strict=True) if is_new]
            self._review.keep([each for _, each, _ in fresh])
            self._new += [each for _, each, _ in fresh]
            self._made.update(subject for subject, _, _ in fresh)
            self._dropped.update(repeats=len(arrived) - len(fresh), labels=sum(lost for _, _, lost in fresh))
        is_hopeless = any(failure.systemic for failure in list(writer.failures.values()))
        return self._go_on(len(self._new)) and not is_hopeless
