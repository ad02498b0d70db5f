"""What the runner and a target agree on: a case's context, the pace to keep, and how a call can fail."""

import math
from abc import ABC, abstractmethod
from collections.abc import Awaitable, Callable, Mapping
from contextlib import AbstractAsyncContextManager
from dataclasses import dataclass, field
from numbers import Integral, Real
from typing import Any, ClassVar, NamedTuple, TypeAlias, TypedDict

from ..errors import TargetError
from ..phrasing import listed
from ..prediction import Prediction
from ..run import Scale
from ..suite import Suite

MOST_IN_FLIGHT = 1_000
LONGEST_TIMEOUT = 86_400
LONGEST_WAIT = 3_600
"""A service that asks for a longer pause than this many seconds stops the run."""

PACE_SETTINGS: dict[str, tuple[type, Callable[[Any], bool], str]] = {
    "concurrency": (int, lambda n: 1 <= n <= MOST_IN_FLIGHT, f"a whole number from 1 to {MOST_IN_FLIGHT:,}"),
    "rate": (float, lambda n: n > 0, "a number of calls a second, above 0"),
    "timeout": (float, lambda n: 0 < n <= LONGEST_TIMEOUT, "a number of seconds, above 0 and up to a day"),
    "retries": (int, lambda n: n >= 0, "a whole number from 0 up"),
}


class Context(TypedDict):
    """What a bot may need to know besides the utterance."""

    parent_intent: str | None
    """The intent that is under way when the user says this."""
    parent_intents: tuple[str, ...]
    """The whole chain, outermost first."""
    conversation: str
    """An id that the turns of one conversation share, and that no other case or later try has."""
    turns: tuple[tuple[str, str | None], ...]
    """The earlier questions of this conversation, each with the response that it got."""
    is_last_turn: bool
    profile: Mapping[str, Any] | None
    """Whom to ask as: the profile's `name` and its variables."""


@dataclass(frozen=True)
class Profile:
    """The account that a target is asked as."""

    name: str
    variables: Mapping[str, Any] = field(repr=False)
    credentials: Mapping[str, str] = field(default_factory=dict, repr=False)
    """For a Python function. A live bot gets them as its own settings."""

    @property
    def context(self) -> Mapping[str, Any]:
        return {**self.variables, **self.credentials, "name": self.name}


class Rate(NamedTuple):
    calls: float
    seconds: float = 1.0


class Pace(NamedTuple):
    """How hard a target may be driven."""

    concurrency: int = 1
    rates: tuple[Rate, ...] = ()
    timeout: float | None = None
    retries: int = 0

    def changed(self, settings: Mapping[str, Any]) -> "Pace":
        """Return this pace with what `checked_pace` gave. A `rate` replaces all the usual limits."""
        changes = dict(settings)
        if rate := changes.pop("rate", None):
            changes["rates"] = (Rate(rate),) if math.isfinite(rate) else ()
        return self._replace(**changes)


def checked_pace(**settings: Any) -> dict[str, Any]:
    """Return the given ones of `PACE_SETTINGS`, or raise a ValueError for one that makes no sense."""
    given = {}
    for name, value in settings.items():
        if name not in PACE_SETTINGS:
            raise TypeError(f"There is no option {name}. The pace is set by {listed(PACE_SETTINGS)}.")
        if value is not None:
            kind, fits, wanted = PACE_SETTINGS[name]
            is_number = isinstance(value, Integral if kind is int else Real) and not isinstance(value, bool)
            if not (is_number and fits(value)):
                raise ValueError(f"{name} must be {wanted}.")
            given[name] = kind(value)
    return given


class Failure(NamedTuple):
    """Why a call gave no answer, and what the runner may do about it."""

    message: str
    kind: str
    """Equal for calls that failed in the same way."""
    retry: bool = False
    """Asking again is safe, and may help."""
    throttled: bool = False
    """The service asked us to slow down."""
    wait: float | None = None
    """The seconds that the service asked us to wait."""
    systemic: bool = False
    """The cause is in the settings or the account, so no other case will fare better."""


class CallError(TargetError):
    def __init__(self, failure: Failure) -> None:
        super().__init__(failure.message)
        self.failure = failure


@dataclass(slots=True)
class TimedPrediction(Prediction):
    """From a target that spends time on more than the bot's answer, such as waiting to see if more comes."""

    seconds: float = 0.0


Ask: TypeAlias = Callable[[str, Context], Awaitable[Prediction]]


class Service(ABC):
    """A bot that is reached over a network."""

    has_published_version: ClassVar[bool] = False
    """Whether `version="published"` alone reaches the published bot. Otherwise it is only a label."""

    name: str
    version: str = ""
    intents: tuple[str, ...] = ()
    entities: tuple[str, ...] = ()
    scale: Scale = "absent"
    pace: Pace

    @property
    def offers(self) -> tuple[bool, bool]:
        """Whether it can give labels, and whether answers, with no suite to name the intents."""
        return True, True

    def may_act(self, suite: Suite) -> bool:
        """Say whether a call may have effects, so that one which may have arrived must not be repeated."""
        return suite.tests_answers

    @abstractmethod
    def connect(self, suite: Suite, pace: Pace) -> AbstractAsyncContextManager[Ask]:
        """Open the connections for one run. The function raises `CallError` when a call fails."""
