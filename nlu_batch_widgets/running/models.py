"""Targets that are Python objects: a function, a model that predicts in batches, a scikit-learn pipeline."""

import asyncio
import inspect
import re
from abc import ABC, abstractmethod
from collections.abc import Awaitable, Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from functools import partial
from numbers import Real
from time import perf_counter
from typing import Any, TypeAlias

import numpy as np
import pandas as pd

from ..errors import TargetError
from ..phrasing import counted, quoted
from ..prediction import Prediction
from .replies import Answer, Question, answer_to, failure_to
from .threads import on_another_thread

TURN_SECONDS = 0.25
"""How long one turn at a model should take: answers are saved and shown between turns."""

_RANKING_LENGTH = 5
_LOOP_IN_THE_WAY = re.compile("from a running event loop|while another loop is running")

Settle: TypeAlias = Callable[[Awaitable[Any]], Any]


@dataclass(eq=False, slots=True)
class Turn:
    """One visit to a target. It answers the first questions, in order, and may leave the rest."""

    questions: Sequence[Question]
    answers: list[Answer] = field(default_factory=list)
    interrupted: bool = False


async def awaited(reply: Awaitable[Any]) -> Any:
    return await reply


def _settle_here(reply: Awaitable[Any]) -> Any:
    return asyncio.run(awaited(reply))


class _BesideAnyLoop:
    """Moves a function to another thread once it turns out to start an event loop, which it can't do on a
    notebook's. Every other function stays, with the objects that belong to that thread."""

    def __init__(self, function: Callable[..., Any]) -> None:
        self._function, self._moved = function, False

    def __call__(self, *arguments: Any, **keywords: Any) -> Any:
        if not self._moved:
            try:
                return self._function(*arguments, **keywords)
            except RuntimeError as error:
                if not _LOOP_IN_THE_WAY.search(str(error)):
                    raise
                self._moved = True
        return on_another_thread(partial(self._function, *arguments, **keywords))


class Model(ABC):
    first_turn = 1
    """How many questions to bring before its speed is known."""

    def take(self, turn: Turn, settle: Settle = _settle_here) -> None:
        """`settle` waits for a reply that turns out to be awaitable."""
        try:
            self._answer(turn.questions, turn.answers, settle)
        except KeyboardInterrupt:
            turn.interrupted = True

    @abstractmethod
    def _answer(self, questions: Sequence[Question], answers: list[Answer], settle: Settle) -> None: ...


class Function(Model):
    def __init__(self, function: Callable[..., Any]) -> None:
        self._function = _BesideAnyLoop(function)
        try:
            self._wants_context = "context" in inspect.signature(function).parameters
        except ValueError:  # Some built-in functions have no signature.
            self._wants_context = False
        self.is_async = any(map(inspect.iscoroutinefunction, (function, type(function).__call__)))

    def call(self, question: Question) -> Any:
        if self._wants_context:
            return self._function(question.text, context=question.context)
        return self._function(question.text)

    def _answer(self, questions: Sequence[Question], answers: list[Answer], settle: Settle) -> None:
        deadline = perf_counter() + TURN_SECONDS
        for question in questions:
            start = perf_counter()
            if start > deadline and answers:
                return
            try:
                reply = self.call(question)
                if hasattr(reply, "__await__"):
                    reply = settle(reply)
                answers.append(answer_to(question, reply, perf_counter() - start))
            except KeyboardInterrupt:
                raise
            except BaseException as error:  # noqa: BLE001  Whatever it is, it is this case's error.
                answers.append(failure_to(question, error, perf_counter() - start))


class Batches(Model):
    first_turn = 64

    def __init__(self, predict: Callable[[list[str]], Any]) -> None:
        self._predict = _BesideAnyLoop(predict)

    def _answer(self, questions: Sequence[Question], answers: list[Answer], settle: Settle) -> None:
        start = perf_counter()
        try:
            replies = self._predict([question.text for question in questions])
            replies = _one_each(settle(replies) if hasattr(replies, "__await__") else replies, len(questions))
        except KeyboardInterrupt:
            raise
        except BaseException as error:  # noqa: BLE001  Halving the batch finds the cases at fault.
            if len(questions) == 1:
                answers.append(failure_to(questions[0], error, perf_counter() - start))
                return
        else:
            # A share of a batch's time is not how long a user would wait, so none is recorded.
            answers.extend(answer_to(*pair, np.nan) for pair in zip(questions, replies, strict=True))
            return
        middle = len(questions) // 2
        self._answer(questions[:middle], answers, settle)
        self._answer(questions[middle:], answers, settle)


def model_of(target: Any) -> Model:
    if isinstance(target, type):
        raise TargetError(
            f"The target is the class {target.__name__}. Give an instance: {target.__name__}(…)."
        )
    if hasattr(target, "predict_proba") and hasattr(target, "classes_"):
        return Batches(partial(_classify, target))
    if callable(getattr(target, "predict", None)):
        return Batches(target.predict)
    if callable(target):
        return Function(target)
    raise TargetError(
        f"{quoted(target)} can't be asked anything. Give a function of the text, an object with "
        "predict(list), such as Baseline or a scikit-learn pipeline, or one of nlu_batch_widgets.targets."
    )


def _one_each(replies: Any, wanted: int) -> list[Any]:
    if isinstance(replies, pd.DataFrame):
        replies = replies.to_dict("records")
    # (intent, confidence) would pass for the replies to a batch of two.
    numbers = [isinstance(part, Real) for part in replies] if isinstance(replies, tuple) else []
    is_one_reply = numbers == [False, True]
    if is_one_reply or isinstance(replies, str | Mapping) or not isinstance(replies, Iterable):
        raise TargetError(f"predict gets a list of texts and must return a list, but gave {quoted(replies)}.")
    replies = replies.tolist() if hasattr(replies, "tolist") else list(replies)
    if len(replies) != wanted:
        raise TargetError(f"predict gave {counted(len(replies), 'result')} for {counted(wanted, 'text')}.")
    return list(replies)


def _classify(model: Any, texts: list[str]) -> list[Prediction]:
    features: Any = texts
    if len(getattr(model, "steps", ())) > 1:
        features, model = model[:-1].transform(texts), model[-1]
    # `predict` is what the bot would act on, and is not always the most probable class.
    winners, chances = model.predict(features), np.asarray(model.predict_proba(features))
    names = np.array([str(name) for name in model.classes_], object)
    if np.asarray(model.classes_).dtype.kind == "f":
        names = np.array([name.removesuffix(".0") for name in names], object)
    chosen = pd.Index(model.classes_).get_indexer(winners)
    if (chosen < 0).any():
        return [Prediction(winner) for winner in winners]
    best = np.argsort(-chances, kind="stable")[:, :_RANKING_LENGTH]
    rows = zip(
        names[chosen].tolist(),
        chances[np.arange(len(texts)), chosen].tolist(),
        names[best].tolist(),
        np.take_along_axis(chances, best, 1).tolist(),
        strict=True,
    )
    return [
        Prediction(intent, confidence, ranking=list(zip(candidates, scores, strict=True)))
        for intent, confidence, candidates, scores in rows
    ]
