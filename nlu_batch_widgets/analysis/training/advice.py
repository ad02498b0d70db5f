"""`what_to_train`, and how its result shows itself."""

import textwrap
from dataclasses import dataclass
from html import escape
from typing import Any

import pandas as pd

from ...errors import SuiteError
from ...phrasing import counted, printable, quoted, untypeset
from ...run import Run
from ...scoring import Report, score
from ...suite import Suite, checked_train
from ..likeness import near_copies
from .entities import entity_steps
from .examples import Examples
from .intents import IntentAdvisor
from .leaks import Leaks, leaks_of
from .steps import Step

_SHOWN = 10
_WIDTH = 100
_NOTHING = "Nothing to train: no intent or entity was wrong."


@dataclass(eq=False, repr=False)
class TrainingAdvice:
    """What to train next. Make it with `what_to_train`."""

    steps: pd.DataFrame
    """A row for each failing intent or entity, most `mistakes` first. `tested` and `trained` count its cases
    or labels in each suite. `text` is a telling mistake, at position `case`, and `nearest` has the training
    utterances most like it under `taken_for`, the name that won most often."""

    examples: pd.DataFrame
    """A row for each of those utterances: its `step`, `position` in the training suite, `text`, `intent`
    and `similarity`."""

    leaks: Leaks
    """The test cases that are in the training data, and the score without them."""

    def __repr__(self) -> str:
        return "\n\n".join([*[repr(self.leaks)] * bool(self.leaks), self.in_full(_SHOWN)])

    def in_brief(self, most: int = 3) -> str:
        """Return a line for each of the worst few."""
        lines = [f"  {_heading(step)}" for step in self.steps.head(most).to_dict("records")]
        return self._titled(lines, most)

    def in_full(self, most: int | None = None) -> str:
        """Return each step with its advice, its telling mistake and the nearest examples."""
        lines = []
        for step in self.steps.iloc[:most].to_dict("records"):
            lines += ["", _heading(step)]
            lines += textwrap.wrap(step["advice"], _WIDTH, initial_indent="  ", subsequent_indent="  ")
            lines += [f"  Test:    {quoted(step['text'], _WIDTH)}"]
            lines += [f"  Trained: {quoted(text, _WIDTH)}" for text in step["nearest"]]
        return self._titled(lines, most)

    def _titled(self, lines: list[str], most: int | None) -> str:
        return "\n".join(map(printable, [self._title(most), *lines]))

    def _title(self, most: int | None) -> str:
        total = len(self.steps)
        part = f" (the worst {most} of {total:,})" if most is not None and most < total else ""
        return f"What to train next{part}" if total else _NOTHING

    def _repr_html_(self) -> str:
        warning = f"<p>⚠ {escape(repr(self.leaks))}</p>" if self.leaks else ""
        shown = self.steps.head(_SHOWN).drop(columns=["kind", "case"]).fillna("")
        shown["nearest"] = [" · ".join(texts) for texts in shown["nearest"]]
        table = shown.to_html(index=False, border=0, justify="left") if len(shown) else ""
        title = f"<p><strong>{self._title(_SHOWN)}</strong></p>"
        return untypeset(warning + title + table)


def what_to_train(run_or_report: Run | Report, train: Suite | None = None) -> TrainingAdvice:
    """Say, for each intent and entity that fails, what in the training data to change.

    Args:
        train: The suite that trained the bot. A run of `Baseline`, or of a target that declares `train`,
            knows its own.

    Raises:
        SuiteError: If there is no training data to go by.
    """
    report = run_or_report if isinstance(run_or_report, Report) else score(run_or_report)
    train = report.run.train if train is None else checked_train(train)
    if train is None:
        raise SuiteError(
            "This run does not know what its bot was trained on. Give the training data: "
            'train=load_suite("train.csv"), or --train FILE.'
        )
    steps = steps_of(report, Examples(train))
    table = pd.DataFrame(steps, columns=Step._fields).astype({"taken_for": "str", "case": "int64"})
    table.insert(
        len(table.columns) - 1, "text", report.run.suite.cases["text"].array[table["case"].to_numpy()]
    )
    table["nearest"] = pd.Series([tuple(one.text for one in step.nearest) for step in steps], dtype=object)
    examples = pd.DataFrame(
        [(number, *example) for number, step in enumerate(steps) for example in step.nearest],
        columns=["step", "position", "text", "intent", "similarity"],
    )
    copies = near_copies(report.run.suite.cases["text"], train.cases["text"])
    return TrainingAdvice(table, examples, leaks_of(report, train, copies))


def steps_of(report: Report, examples: Examples) -> list[Step]:
    """Return the advice, most mistakes first, and among equals the one that fails most often."""
    steps = [*IntentAdvisor(report, examples).steps(), *entity_steps(report, examples)]
    return sorted(steps, key=lambda step: (-step.mistakes, step.tested, step.name))


def _heading(step: dict[Any, Any]) -> str:
    is_entity = step["kind"] == "entity"
    name = f"{step['name']} (entity)" if is_entity else step["name"]
    trained = counted(step["trained"], "training label" if is_entity else "training example")
    other = f", most often as {step['taken_for']}" if pd.notna(step["taken_for"]) else ""
    return f"{name}: {step['action']} ({counted(step['mistakes'], 'mistake')}{other}; {trained})"
