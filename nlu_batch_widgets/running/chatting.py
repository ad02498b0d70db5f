"""`Chat`: one conversation with a target, a turn at a time, and the tests that it can become."""

import asyncio
import threading
from collections.abc import Mapping
from contextlib import AsyncExitStack
from dataclasses import replace
from typing import Any, Literal

import numpy as np
import pandas as pd

from ..errors import SuiteError, TargetError
from ..formats.limits import UTTERANCE_CHARACTERS
from ..frames import where
from ..run import Run
from ..suite import LABEL_COLUMNS, NONE_INTENTS, Suite
from ..targets.base import Service
from .agenda import setting_for
from .answers import answers_table, with_answers
from .callers import Caller, with_timeout
from .models import Turn
from .plans import NamedTarget, plan_for, profile_of, unasked_run
from .replies import Answer, Question
from .threads import Jobs, result_of, start_thread

Wanted = Literal["both", "labels", "answers"]

_PATIENCE_SECONDS = 120


class Chat:
    """A conversation that stays open until `close()`, or the end of a `with` block.

    Args:
        target: Anything that `run_suite` takes.
        wanted: `labels` for intents and entities alone, or `answers` for those alone, and then a bare string
            from a function is its answer. `both` asks for all that the target has.
    """

    def __init__(self, target: Any, wanted: Wanted = "both") -> None:
        self._target, self._sample = target, _sample_suite(target, wanted)
        self._setting = setting_for(self._sample, profile_of(target))
        self._texts: list[str] = []
        self._answers: list[Answer] = []
        self._jobs, self._is_closed = Jobs(), False
        self._caller: Caller | None = None
        self._connections, self._one_at_a_time = AsyncExitStack(), threading.Lock()
        self._loop = asyncio.new_event_loop()
        self._jobs.add_threads(1)
        start_thread(self._serve)

    def __len__(self) -> int:
        return len(self._texts)

    def __enter__(self) -> "Chat":
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def say(self, text: str) -> Answer:
        """Send the next turn, once, and return the reply's `intent`, `ranking`, `entities` and `response`.

        Raises:
            TargetError: If the call failed. The turn is then no part of the conversation.
        """
        if not text.strip() or len(text) > UTTERANCE_CHARACTERS:
            raise SuiteError(f"A message needs from 1 to {UTTERANCE_CHARACTERS:,} characters.")
        with self._one_at_a_time:
            if self._is_closed:
                raise TargetError("This conversation has ended. Start a new one.")
            earlier = tuple(zip(self._texts, (answer.response for answer in self._answers), strict=True))
            question = Question(len(self), text, (), self._setting, 0, earlier, is_last_turn=False)
            answer = result_of(asyncio.run_coroutine_threadsafe(self._ask(question), self._loop))
            if answer.failure:
                raise TargetError(answer.failure.message)
            self._texts.append(text)
            self._answers.append(answer)
        return answer

    def run(self, expected: Mapping[int, Mapping[str, Any]] | None = None, *, name: str = "Chat") -> Run:
        """Return the conversation as a run, whose suite expects what the target said. No call is made.

        Args:
            expected: By turn, from 0, what should have been said instead: `intent`, `expected_response`,
                or `entities=False` where those that were found are not to be expected.
        """
        if not self._texts:
            raise SuiteError("Nothing has been said in this chat yet.")
        said = with_answers(
            unasked_run(Suite(pd.DataFrame({"text": self._texts})), self._target),
            [answers_table(self._answers)],
        )
        return replace(said, suite=_expecting(said, expected or {}, name))

    def close(self) -> None:
        self._is_closed = True
        self._jobs.close()
        if not self._loop.is_closed():
            self._loop.call_soon_threadsafe(self._loop.stop)

    def _serve(self) -> None:
        with asyncio.Runner(loop_factory=lambda: self._loop) as runner:
            runner.get_loop().run_forever()
            runner.run(self._connections.aclose())

    async def _ask(self, question: Question) -> Answer:
        if self._caller is None:
            plan = plan_for(self._target, self._sample, self._jobs, None, {"concurrency": 1})
            caller = await self._connections.enter_async_context(plan.caller)
            self._caller = (
                caller if plan.remote else with_timeout(caller, plan.pace.timeout or _PATIENCE_SECONDS)
            )
        await self._caller(turn := Turn([question]))
        if not turn.answers:
            raise TargetError("The call was interrupted.")
        return turn.answers[0]


def _sample_suite(target: Any, wanted: Wanted) -> Suite:
    """A target works out what to give from the suite that it is run on."""
    inner = target.target if isinstance(target, NamedTarget) else target
    labels, answers = inner.offers if isinstance(inner, Service) else (True, True)
    if wanted != "both":
        labels, answers = wanted == "labels", wanted == "answers"
    cases = {"text": ["hello"], "intent": [NONE_INTENTS[0] if labels else None]}
    return Suite(pd.DataFrame(cases | ({"expected_response": [None]} if answers else {})))


def _expecting(said: Run, expected: Mapping[int, Mapping[str, Any]], name: str) -> Suite:
    replies = said.predictions
    cases = said.suite.cases[["text"]].assign(intent=replies["intent"], expected_response=replies["response"])
    if replies["intent"].count() or len(said.rankings) or not replies["response"].count():
        cases["intent"] = cases["intent"].fillna(NONE_INTENTS[0])
    keeps_entities = np.ones(len(cases), bool)
    for turn, changes in expected.items():
        if turn not in range(len(cases)):
            raise SuiteError(f"This chat has no turn {turn}.")
        for column in {"intent", "expected_response"} & changes.keys():
            cases.loc[turn, column] = (changes[column] or "").strip() or None
        keeps_entities[turn] = changes.get("entities", True)
    labels = said.entities.take(where(keeps_entities[said.entities["case"].to_numpy()]))
    cases["fully_labelled"] = keeps_entities & bool(len(labels))
    if cases["expected_response"].count() or replies["response"].count():
        cases["conversation"] = "1"
    else:
        cases = cases.drop(columns="expected_response")
    description = f"From a test chat with {said.target}. It expects what was said there, unless corrected."
    return Suite(cases, labels[labels.columns.intersection(list(LABEL_COLUMNS))], name, description)
