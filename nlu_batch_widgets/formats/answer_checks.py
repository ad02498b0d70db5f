"""The checks that every format shares for a suite that tests answers."""

from collections.abc import Iterable

import pandas as pd

from ..errors import SuiteError
from ..frames import nonempty, plain, where
from ..identity import conversations
from ..methods import METHODS, check_of, checks_of
from ..suite import Suite
from . import limits
from .draft import Draft
from .source import Source

_INPUTS = {
    "expected_response": "an expected response",
    "keywords": "keywords or an expected response",
    "expected_capabilities": "expected capabilities, in a column of that name",
}


def lowered(error: SuiteError) -> str:
    """Return an error's message as it goes after a row's number."""
    return str(error)[0].lower() + str(error)[1:]


def check_answers(draft: Draft, source: Source, set_methods: Iterable[str]) -> None:
    try:
        methods = tuple(str(check_of(text)) for text in set_methods)
    except SuiteError as error:
        raise source.error(f"has a fault in the methods of the set. {error}") from None
    _reject_unknown_methods(draft)
    _check_conversations(draft, source)
    if draft.judged_against is not None:
        return  # A vendor's verdict stands without the inputs that it does not export.
    usable = where(~draft.rejected)
    suite = Suite(draft.cases, draft.entities, methods=methods)
    checks = checks_of(suite.take(usable) if draft.rejected.any() else suite).dropna(subset="lacks")
    method, lacks = plain(checks["method"]), plain(checks["lacks"])
    draft.warn(
        usable[checks["case"].to_numpy()],
        lambda index: (
            f"{METHODS[method[index]].title} needs {_INPUTS[lacks[index]]}, and the case has none. "
            "Write it in, or choose another method."
        ),
    )


def _reject_unknown_methods(draft: Draft) -> None:
    positions = nonempty(draft.cases["methods"])
    codes, lists = pd.factorize(draft.cases["methods"].take(positions))
    for code, texts in enumerate(lists):
        try:
            for text in texts:
                check_of(text)
        except SuiteError as error:
            draft.reject_all((position, lowered(error)) for position in positions[codes == code])


def _check_conversations(draft: Draft, source: Source) -> None:
    for turns in conversations(draft.cases):
        if len(turns) > limits.TURNS:
            raise source.error(
                f"has a conversation of {len(turns):,} turns from {draft.place(turns[0])} on; the limit is "
                f"{limits.TURNS:,}. If these are separate questions, leave their conversation empty."
            )
        # Without one of its turns, the rest of a conversation would test something else.
        for first in where(draft.rejected[turns])[:1]:
            fault = f"it continues the conversation of {draft.place(turns[first])}, which can't be used."
            draft.reject_all((turn, fault) for turn in turns[first:] if not draft.rejected[turn])
