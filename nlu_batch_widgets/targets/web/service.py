"""The settings that every live target has, and the steps that they share."""

import inspect
import warnings
from abc import abstractmethod
from collections.abc import AsyncIterator, Mapping, Sequence
from contextlib import asynccontextmanager
from dataclasses import replace
from typing import Any, ClassVar, Literal, TypedDict

from ...errors import TargetError
from ...prediction import Prediction
from ...suite import Suite
from ..base import PACE_SETTINGS, Ask, Context, Pace, Service, checked_pace
from .connection import Connection, connected
from .endpoint import Endpoint
from .settings import checked, optional, reject_unknown


class Common(TypedDict, total=False):
    name: str
    """What runs and reports call the target."""
    version: Literal["development", "published"]
    intents: Sequence[str]
    """The intents that the bot knows, so that reports can list those which a suite never tests."""
    entities: Sequence[str]
    concurrency: int
    rate: float
    """Calls a second. It replaces the service's usual limits; `inf` lifts them."""
    timeout: float
    """Seconds for one call."""
    retries: int


_VERSION = Literal["development", "published"], '"development" or "published"'
_NAMES = tuple[str, ...], "a list of names"


class WebService(Service):
    """A subclass sets `endpoint`, and says in `asker` how to put a case to it."""

    usual_pace: ClassVar[Pace] = Pace(concurrency=4, timeout=30.0, retries=3)
    endpoint: Endpoint
    method = "POST"
    safe_to_retry = True
    """Whether a turn can be sent again. It can for a service that only labels text."""
    gives_labels = True
    lacks_answers: str | None = "Test them against a target that replies, such as DirectLine or Http."
    """What to do about it, if the service gives no answers."""

    def __init__(self, common: Mapping[str, Any]) -> None:
        own = [name for name in inspect.signature(type(self)).parameters if name != "common"]
        reject_unknown(type(self).__name__, common, [*own, *Common.__annotations__])
        given = {name: value for name, value in common.items() if value is not None}
        self.name = optional("name", given.get("name")) or type(self).__name__
        self.version = checked("version", given.get("version", "development"), *_VERSION)
        self.intents = checked("intents", given.get("intents", ()), *_NAMES)
        self.entities = checked("entities", given.get("entities", ()), *_NAMES)
        try:
            pace = checked_pace(**{name: given.get(name) for name in PACE_SETTINGS})
        except ValueError as error:
            raise TargetError(f"The setting {error}") from None
        self.pace = self.usual_pace.changed(pace)

    def __repr__(self) -> str:
        return f"<{type(self).__name__} {self.name!r} ({self.version}) at {self.endpoint.place}>"

    @property
    def offers(self) -> tuple[bool, bool]:
        return self.gives_labels, not self.lacks_answers

    def may_act(self, suite: Suite) -> bool:
        return suite.tests_answers and not self.safe_to_retry

    def _check_fit(self, suite: Suite) -> None:
        """Refuse a suite of which nothing can be tested, and warn of one of which only a part can."""
        if suite.tests_answers and self.lacks_answers:
            gap = f"This suite tests answers, and {self.name} gives none. {self.lacks_answers}"
        elif wants_labels(suite) and not self.gives_labels:
            gap = (
                f"This suite tests intents or entities, and {self.name} reports none. It can be tested on "
                "expected responses and capabilities."
            )
        else:
            return
        if not (suite.tests_answers and suite.has_labels):
            raise TargetError(gap)
        warnings.warn(gap, stacklevel=1)

    @asynccontextmanager
    async def connect(self, suite: Suite, pace: Pace) -> AsyncIterator[Ask]:
        self._check_fit(suite)
        async with connected(self.endpoint, pace, self.method) as connection:
            yield self.asker(connection, suite)

    @abstractmethod
    def asker(self, connection: Connection, suite: Suite) -> Ask:
        """Return the function that asks one case of this suite."""


def wants_labels(suite: Suite) -> bool:
    return suite.has_labels or not suite.tests_answers


def labelled_and_answered(label: Ask, answer: Ask) -> Ask:
    """Labelling goes first, since it can fail and be repeated without the agent hearing anything twice."""

    async def ask(text: str, context: Context) -> Prediction:
        labels, said = await label(text, context), await answer(text, context)
        reason = " ".join(filter(None, [labels.reason, said.reason])) or None
        return replace(
            labels,
            response=said.response,
            capabilities=said.capabilities,
            sources=said.sources,
            reason=reason,
        )

    return ask


def no_intent_as(vendors_name: str, suite: Suite) -> str | None:
    """Return what to record when the bot says this: no intent, unless the suite tests it as an intent."""
    is_tested = vendors_name in suite.intent_names and not suite.means_no_intent(vendors_name)
    return vendors_name if is_tested else None
