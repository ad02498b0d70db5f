"""What the training data says about a run. It is worked out when a browser asks, on a thread of its own."""

from collections.abc import Callable
from concurrent.futures import CancelledError, ThreadPoolExecutor
from contextlib import AbstractContextManager
from typing import TYPE_CHECKING, Any

import numpy as np
import pandas as pd

from ...errors import SuiteError
from ...frames import Array
from ...phrasing import shortened
from ...run import Run
from ...scoring import NO_INTENT, Report
from ...scoring.records import Row, records
from ...suite import Suite

if TYPE_CHECKING:
    from ...analysis.training.examples import Example, Examples

_STEPS_SHOWN = 200

Source = Suite | Callable[[], Suite]


class Training:
    """Analysis is imported by the methods that use it, which keeps SciPy out of the first paint."""

    def __init__(
        self, source: Source, run: Run, clicking: AbstractContextManager[Any], shows_examples: bool
    ) -> None:
        self.shows_examples = shows_examples
        self._source, self._texts, self._clicking = source, run.suite.cases["text"], clicking
        self._worker = ThreadPoolExecutor(1, "explorer-training")
        self._closed = False
        self._train: Suite | None = None
        self._copies: pd.DataFrame | None = None
        self._examples: Examples | None = None

    def fits(self, source: Source | None, run: Run) -> bool:
        """Whether what has been worked out holds for another run too, as it does after a correction."""
        return source == self._source and self._texts.equals(run.suite.cases["text"])

    def close(self) -> None:
        self._closed = True
        self._worker.shutdown(wait=False)

    def leaked(self) -> Array:
        if self._copies is None:
            raise ValueError("The leaked cases have not been looked for yet.")
        return self._copies["position"].to_numpy() >= 0

    def ask(self, question: str | int, report: Report, reply: Callable[[Row], None]) -> None:
        """Reply later with the `leaks`, the `advice`, or the neighbours of the case at a position."""
        if self.shows_examples or question == "leaks":
            self._worker.submit(self._answer, question, report, reply)
        else:
            reply({"blocks": [], "steps": [], "count": 0})

    def _answer(self, question: str | int, report: Report, reply: Callable[[Row], None]) -> None:
        from ...analysis.likeness.pacing import give_way

        give_way.set(self._give_way)
        try:
            self._give_way()
            if isinstance(question, int):
                reply(self._neighbours(report, question))
            else:
                reply(self._leaks(report) if question == "leaks" else self._advice(report))
        except CancelledError:
            reply({"trouble": "This run is no longer shown."})
        except SuiteError as error:
            reply({"trouble": f"The training data is not available. {error.headline}"})
        except Exception as failure:  # noqa: BLE001  Nobody else would ever see it.
            reply({"trouble": f"The Explorer failed: {type(failure).__name__}: {failure}"})

    def _give_way(self) -> None:
        # The lock is held while a click is answered, so the search waits for that.
        with self._clicking:
            if self._closed:
                raise CancelledError

    def _suite(self) -> Suite:
        if self._train is None:
            self._train = self._source() if callable(self._source) else self._source
        return self._train

    def _near_copies(self) -> pd.DataFrame:
        from ...analysis.likeness import near_copies

        if self._copies is None:
            self._copies = near_copies(self._texts, self._suite().cases["text"])
        return self._copies

    def _indexed(self) -> "Examples":
        from ...analysis.training.examples import Examples

        if self._examples is None:
            self._examples = Examples(self._suite())
        return self._examples

    def _leaks(self, report: Report) -> Row:
        from ...analysis.training.leaks import leaks_of

        leaks = leaks_of(report, self._suite(), self._near_copies())
        return {"count": len(leaks), "headline": leaks.headline, "effect": leaks.effect}

    def _advice(self, report: Report) -> Row:
        from ...analysis.training.advice import steps_of

        steps = steps_of(report, self._indexed())
        shown = [
            step._asdict() | {"text": shortened(self._texts.iat[step.case]), "nearest": _listed(step.nearest)}
            for step in steps[:_STEPS_SHOWN]
        ]
        return {"steps": shown, "count": len(steps), "train": self._suite().name}

    def _neighbours(self, report: Report, position: int) -> Row:
        """Return the case's copy in the training data and, for a mistake, the examples most like it."""
        from ...analysis.training.intents import WRONG_INTENT

        [case] = records(
            report.cases, np.array([position]), ["text", "expected", "predicted", "outcome", "result"]
        )
        blocks: list[tuple[str, list[Any]]] = []
        if case["outcome"] in WRONG_INTENT:
            taught = self._indexed().of_intents(report.intents["intent"], report.run.suite)
            for side in ("predicted", "expected"):
                name = "out of scope" if case[side] == NO_INTENT else case[side]
                nearest = self._indexed().nearest(case["text"], taught[case[side]])
                title = f"Nearest of {len(taught[case[side]]):,} trained as {name} ({side})"
                blocks.append((title, _listed(nearest)))
        elif case["result"] == "failed":
            blocks.append(("Nearest training examples", _listed(self._indexed().nearest(case["text"], None))))
        copy = self._near_copies().iloc[position]
        if copy["position"] >= 0:
            text = shortened(self._suite().cases["text"].iat[copy["position"]])
            title = "In the training data" if copy["exact"] else "Nearly in the training data"
            blocks.insert(0, (title, [[text, None]]))
        return {"blocks": blocks}


def _listed(examples: "list[Example]") -> list[Any]:
    return [[shortened(example.text), example.similarity] for example in examples]
