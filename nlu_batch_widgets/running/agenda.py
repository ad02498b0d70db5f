"""What a run has yet to ask: single cases, and conversations, which are asked whole or not at all."""

import math
import os
import uuid
from collections import deque

from ..frames import Array, plain, where
from ..identity import conversations
from ..run import Run
from ..suite import Suite
from ..targets.base import Failure, Profile
from ..targets.secrets import Secrets, looks_secret
from .replies import Answer, Question, Setting

# A shorter value, such as "password", may well be a word of a good answer.
_SHORTEST_KEY = 12

_REPLAY = "Retrying the errors asks it again, in a new conversation from the first turn."
UNCERTAIN = Failure(
    f"The run stopped when this may have reached the agent, so it was not resent. {_REPLAY}", ""
)
CUT_SHORT = Failure(f"Not sent, because its conversation had stopped at an earlier turn. {_REPLAY}", "")


def unanswered(case: int, failure: Failure) -> Answer:
    return Answer(case, math.nan, failure=failure, provisional=failure is UNCERTAIN)


def setting_for(suite: Suite, profile: Profile | None) -> Setting:
    keys = (value.strip() for name, value in os.environ.items() if looks_secret(name, value))
    secrets = [key for key in keys if len(key) >= _SHORTEST_KEY]
    secrets += profile.credentials.values() if profile else ()
    return Setting(
        uuid.uuid4().hex[:16],
        profile.context if profile else None,
        suite.tests_answers and not suite.has_labels,
        Secrets(secrets) if secrets else None,
    )


class Agenda:
    def __init__(
        self, run: Run, lacking: Array, profile: Profile | None, *, converses: bool, acts: bool
    ) -> None:
        suite, asked, wanted = run.suite, run.predictions["asked"].to_numpy(), lacking.copy()
        retried, groups = asked & lacking, conversations(suite.cases) if converses else []
        self.conversations = {turns[0]: turns for turns in groups if lacking[turns].any()}
        self.abandoned: list[Answer] = []
        """The later turns of conversations that an agent has begun, and so can't be taken through again."""
        openers = wanted.copy()
        for first, turns in self.conversations.items():
            goes_on = not (acts and asked[turns].any()) or retried[turns].any()
            if not goes_on:
                self.abandoned += [unanswered(case, CUT_SHORT) for case in turns if not asked[case]]
            wanted[turns], openers[turns] = goes_on, False
            openers[first] = goes_on
        self.pending = deque[int](where(openers).tolist())
        """The cases to ask; for a conversation, its first turn."""
        self.size = int(wanted.sum())

        self._setting = setting_for(suite, profile)
        self._texts = plain(suite.cases["text"])
        self._parents = suite.cases["parent_intents"].to_numpy()

    def question(self, case: int) -> Question:
        return Question(case, self._texts[case], self._parents[case], self._setting, case)
