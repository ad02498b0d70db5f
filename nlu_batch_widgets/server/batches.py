"""Reads a body as a LUIS batch, and as nothing else: a file's reader forgives more than an API should."""

import hashlib
import json
from typing import Any, NamedTuple

from ..errors import SuiteError
from ..formats import luis
from ..formats.draft import Draft
from ..formats.finishing import finish
from ..formats.json_documents import json_error
from ..formats.loading import reading
from ..formats.records import find_key
from ..formats.source import Source
from ..frames import is_written, where
from ..phrasing import counted
from ..suite import Suite
from .refusals import with_problems

_MOST_UTTERANCES = 1_000
_MOST_LABELS = 20_000
_LONGEST_NAME = 200
_NAME = "The body"
_KEYS = ("text", "intent", "entities")
_SHAPE = '{"LabeledTestSetUtterances": [{"text": "…", "intent": "…", "entities": []}]}'


class Batch(NamedTuple):
    suite: Suite
    digest: str


def read_batch(body: bytes) -> Batch:
    """Raise a `SuiteError` for a body that is not a whole and usable batch."""
    with reading(sent := Source(_NAME, body)):
        utterances = _utterances(sent)
        content = json.dumps({"LabeledTestSetUtterances": utterances}, sort_keys=True)
        digest = hashlib.sha256(content.encode()).hexdigest()
        draft = luis.read_batch(source := Source(_NAME, content))
        _reject_incomplete(draft, utterances)
        labels = len(draft.entities)
        name = f"API batch {digest[:8]}"
        suite = finish(draft, source, skip_invalid=True, format="luis", name=name)
    problems = suite.problems
    if suite.skipped_rows:
        faults = problems["message"][problems["severity"] == "error"].tolist()
        headline = f"{_NAME} has {counted(suite.skipped_rows, 'case')} that can't be used."
        raise SuiteError(with_problems(headline, faults))
    if lost := labels - len(suite.entities):
        headline = f"{_NAME} has {counted(lost, 'label')} outside the text. Correct startPos and endPos."
        raise SuiteError(with_problems(headline, problems["message"].tolist()))
    return Batch(suite, digest)


def _utterances(sent: Source) -> list[Any]:
    assert isinstance(sent.content, bytes)
    try:
        document = json.loads(sent.content.decode("utf-8-sig"))
    except UnicodeDecodeError:
        raise sent.error("is not text in UTF-8.") from None
    except json.JSONDecodeError as error:
        if error.pos == 0:
            raise sent.error(f"is not JSON. Send {_SHAPE}.") from None
        raise json_error(sent, error) from None
    except ValueError:
        raise sent.error("holds a number with thousands of digits.") from None
    items = document if isinstance(document, list) else find_key(document, "LabeledTestSetUtterances")
    if not (isinstance(items, list) and items):
        raise sent.error(f"has no list of utterances. Send {_SHAPE}.")
    if len(items) > _MOST_UTTERANCES:
        raise sent.error(f"has {len(items):,} utterances. Send at most {_MOST_UTTERANCES:,} in a batch.")
    return list(map(_without_other_keys, items))


def _without_other_keys(item: Any) -> Any:
    """Clients pass their own keys through, and those must not become ids or columns."""
    if not isinstance(item, dict):
        return item
    return {key.lower(): value for key, value in item.items() if key.lower() in _KEYS}


def _reject_incomplete(draft: Draft, utterances: list[Any]) -> None:
    if len(draft.entities) > _MOST_LABELS:
        raise SuiteError(f"{_NAME} has more than {_MOST_LABELS:,} labels. Send smaller batches.")
    for position in where(~draft.rejected):
        if utterances[position].get("entities") is None:
            draft.reject(position, 'it has no "entities". Add a list of labels, or [] to test none.')
    for position in where(~is_written(draft.cases["intent"]) & ~draft.rejected):
        draft.reject(position, 'its intent is empty. Name one, or "None".')
    for position in draft.entities["case"][draft.entities["name"].str.len() > _LONGEST_NAME].unique():
        draft.reject(position, f"an entity's name is longer than {_LONGEST_NAME} characters.")
