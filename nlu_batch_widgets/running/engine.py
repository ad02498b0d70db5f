"""The one loop that every target is run by."""

import asyncio
import random
from collections.abc import Callable, Sequence
from contextlib import AbstractAsyncContextManager
from time import perf_counter
from typing import NamedTuple, TypeAlias

import pyarrow as pa

from ..targets.base import LONGEST_WAIT, Failure, Pace
from .agenda import CUT_SHORT, UNCERTAIN, Agenda, unanswered
from .answers import answers_table
from .callers import Caller, with_timeout
from .models import TURN_SECONDS, Turn
from .outages import OutageWatch
from .pacing import Pacer
from .replies import Answer, Question

_SAVE_SECONDS = 0.25
_GRACE_SECONDS = 1.0
_FIRST_BACKOFF = 0.25
_LONGEST_BACKOFF = 10.0
_REFUSALS_OF_A_CASE = 20

Save: TypeAlias = Callable[["pa.Table | None"], bool]
"""Gets the new answers, or None, a few times a second, and returns whether to go on."""


class Plan(NamedTuple):
    """How to call one target."""

    caller: AbstractAsyncContextManager[Caller]
    pace: Pace
    first_turn: int = 1
    largest_turn: int = 1
    remote: bool = False
    converses: bool = True
    """Whether the turns of a conversation go to the target in order, with their context."""
    acts: bool = False
    """Whether a call may have effects, so that one which may have arrived must never be repeated."""


class Engine:
    def __init__(self, agenda: Agenda, plan: Plan, save: Save | None) -> None:
        self._agenda, self._pending, self._plan, self._save = agenda, agenda.pending, plan, save
        self._saving = asyncio.Lock()
        self._turn_size = plan.first_turn
        self._pacer = Pacer(plan.pace)
        self._watch = OutageWatch(self._pending, can_go_down=plan.remote)
        self._unsaved = list(agenda.abandoned)
        self._calling: dict[asyncio.Task[None] | None, Turn] = {}
        self._collected: dict[Turn, int] = {}
        self.tables: list[pa.Table] = []
        self.done = 0
        self.errors = 0
        self.stopping = False
        """Set this, from any thread, to end the run with what has been answered."""
        self.cancelled = False
        self.outage: Failure | None = None

    @property
    def seconds_paused(self) -> float:
        """How much longer the service's limits, or its own word, hold up the next call."""
        return self._pacer.seconds_to_wait()

    async def run(self) -> None:
        await self._flush()
        async with self._plan.caller as caller:
            if self._plan.pace.timeout and not self._plan.remote:
                caller = with_timeout(caller, self._plan.pace.timeout)
            count = min(self._plan.pace.concurrency, len(self._pending))
            workers = {asyncio.create_task(self._work(caller)) for _ in range(count)}
            try:
                while workers and not self.stopping:
                    ended, workers = await asyncio.wait(
                        workers, timeout=_SAVE_SECONDS, return_when=asyncio.FIRST_EXCEPTION
                    )
                    for worker in ended:
                        worker.result()
                    await self._flush()
                # Calls in flight are paid for, so they get a moment to land.
                if in_flight := workers & self._calling.keys():
                    await asyncio.wait(in_flight, timeout=_GRACE_SECONDS)
            finally:
                self.stopping = True
                for worker in workers:
                    worker.cancel()
                await asyncio.gather(*workers, return_exceptions=True)
                await self._flush()

    async def _flush(self) -> None:
        async with self._saving:
            # A call that hangs must not hold back the answers before it in its turn.
            for turn in self._calling.values():
                self._collect(turn)
            answers, self._unsaved = self._unsaved, []
            table = answers_table(answers) if answers else None
            if table is not None:
                self.tables.append(table)
            if self._save and not await asyncio.to_thread(self._save, table):
                self.stopping = self.cancelled = True

    def _collect(self, turn: Turn) -> None:
        """Record the turn's good answers that have not been recorded yet."""
        before = self._collected.get(turn, 0)
        new = turn.answers[before:]
        self._collected[turn] = before + len(new)
        if good := [answer for answer in new if answer.failure is None]:
            self._watch.answered()
            self._unsaved += good
            self.done += len(good)

    async def _work(self, caller: Caller) -> None:
        while self._pending and not self.stopping:
            if self._agenda.conversations or (self._plan.acts and self._save):
                first = self._pending.popleft()
                await self._converse(caller, self._agenda.conversations.get(first, [first]))
            else:
                await self._take_turn(caller)
            # An async function that never awaits would otherwise keep the loop to itself.
            if not self._plan.remote:
                await asyncio.sleep(0)

    async def _take_turn(self, caller: Caller) -> None:
        size = min(self._turn_size, len(self._pending) // self._plan.pace.concurrency) or 1
        cases = [self._pending.popleft() for _ in range(size)]
        questions = list(map(self._agenda.question, cases))
        answers = await self._call(caller, questions)
        self._pending.extendleft(reversed(cases[len(answers) :]))
        for question, answer in zip(questions, answers, strict=False):
            if answer.failure:
                await self._retry(caller, question, answer)

    async def _converse(self, caller: Caller, cases: list[int]) -> None:
        earlier: tuple[tuple[str, str | None], ...] = ()
        for number, case in enumerate(cases, 1):
            question = self._agenda.question(case)
            question = question._replace(
                first_turn=cases[0], turns=earlier, is_last_turn=number == len(cases)
            )
            answers = await self._call(caller, [question], cases if self._plan.acts and not earlier else ())
            if not (answers and (answer := await self._retry(caller, question, answers[0]))):
                return
            if answer.failure:
                self._unsaved += [unanswered(later, CUT_SHORT) for later in cases[number:]]
                self.done += len(cases) - number
                self.errors += len(cases) - number
                return
            earlier += ((question.text, answer.response),)

    async def _call(
        self, caller: Caller, questions: Sequence[Question], at_risk: Sequence[int] = ()
    ) -> list[Answer]:
        """The cases `at_risk` are saved as errors first, so that not even a crash gets them sent twice."""
        started = await self._pacer.start()
        task, turn = asyncio.current_task(), Turn(questions)
        self._calling[task] = turn
        try:
            if not self.stopping:
                if at_risk:
                    self._unsaved += [unanswered(case, UNCERTAIN) for case in at_risk]
                    await self._flush()
                await caller(turn)
        except asyncio.CancelledError:
            turn.interrupted = True
            raise
        finally:
            if self._plan.acts and turn.interrupted:
                self._unsaved += [
                    unanswered(cut.case, UNCERTAIN) for cut in questions[len(turn.answers) :][:1]
                ]
            self._collect(turn)
            del self._calling[task], self._collected[turn]
            answers = turn.answers
            self.stopping |= turn.interrupted
            self._pacer.finish(answered=bool(answers) and answers[-1].failure is None)
        if not answers:
            return answers
        failure = answers[-1].failure
        if failure and (failure.throttled or failure.wait) and (failure.wait or 0) <= LONGEST_WAIT:
            self._pacer.slow_down(started, failure.wait)
        elif not failure and self._plan.largest_turn > 1:
            fitting = len(answers) * TURN_SECONDS / max(perf_counter() - started, 1e-6)
            size = max(self._plan.first_turn, min(int(fitting), 4 * len(answers)))
            self._turn_size = min(size, self._plan.largest_turn)
        return answers

    async def _retry(self, caller: Caller, question: Question, answer: Answer) -> Answer | None:
        """Ask again for as long as that is safe and allowed, and record the error if none of it helps.

        Returns the last answer, or None if the run stopped first.
        """
        retries = refusals = 0
        while (failure := answer.failure) and failure.retry:
            if self._pacer.is_hopeless or (failure.wait or 0) > LONGEST_WAIT:
                self._give_up(failure)
                break
            if failure.throttled and refusals < _REFUSALS_OF_A_CASE:
                refusals += 1
            elif retries < self._plan.pace.retries:
                if not self.stopping:
                    backoff = min(_LONGEST_BACKOFF, _FIRST_BACKOFF * 2**retries)
                    await asyncio.sleep(backoff * random.uniform(0.5, 1))
                retries += 1
            else:
                break
            if self.stopping or not (answers := await self._call(caller, [question])):
                return None
            answer = answers[0]
        if answer.failure is None:
            return answer
        self._unsaved.append(answer)
        self.done += 1
        self.errors += 1
        if self._watch.failed(answer.case, answer.failure) and self._pending:
            self._give_up(answer.failure)
        return answer

    def _give_up(self, failure: Failure) -> None:
        self.outage = self.outage or failure
        self.stopping = True
