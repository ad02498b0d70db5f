"""Files that sit beside suites and results, and would give wrong figures if they were read as one."""

import re

from ..errors import Remedy
from . import rasa_folder
from .archives import is_zip
from .dialects import first_keys
from .records import find_key
from .source import Source
from .tables import header_of

_RUN_IT = "Give the test data that it came from, and run that against the bot."
_LISTS = {
    ("text", "intentprediction"): (
        "is Rasa's list of wrong intents (intent_errors.json), or of right ones (intent_successes.json). "
        f"Alone, it would score 0% or 100%. {_RUN_IT}"
    ),
    ("data", "istemplate"): (
        "is one intent's training phrases from a Dialogflow ES agent, and names the intent only in the "
        "file's name. Give a table with the columns text and intent."
    ),
}
_RASA_ENTITY_KEYS = {"text", "entities", "predictedentities"}
_PROJECT_FILE = re.compile(
    r"^(?:(?P<domain>intents|responses|slots)|(?P<stories>stories|rules)|(?P<configuration>pipeline|policies)):"
    r"[ \t]*(?:#.*)?\r*$",
    re.MULTILINE,
)
_STORY = re.compile(r"^\* .*\n[ \t]+- (utter|action)_", re.MULTILINE)
_OPEN_DOCUMENT = re.compile(rb"PK.{28}mimetypeapplication/vnd\.oasis\.opendocument\.text", re.DOTALL)
_HEAD = 20_000


def refuse(source: Source) -> None:
    """Raise a `SuiteError` that says what the file is, if it is one of these."""
    if source.is_packed and _is_other_document(source):
        raise source.error(
            "is a kind of document that can't be read as a suite. If it holds questions and their answers, "
            "open it in a word processor and save it as .docx."
        )
    if source.is_json:
        _refuse_json(source)
    elif source.is_text:
        _refuse_rasa_project_file(source)


def _is_other_document(source: Source) -> bool:
    is_old_word = not is_zip(source) and source.name.lower().endswith(".doc")
    return is_old_word or bool(_OPEN_DOCUMENT.match(source.raw))


def _refuse_json(source: Source) -> None:
    document = source.document
    keys = first_keys(document)
    for telling, message in _LISTS.items():
        if keys >= set(telling):
            raise source.error(message)
    if keys == _RASA_ENTITY_KEYS and _has_rasa_labels(document[0]):
        raise source.error(
            "is a Rasa entity extractor's list of failures (such as DIETClassifier_errors.json), or of its "
            f"successes, and not a whole test. {_RUN_IT}",
            Remedy("format", "If it does hold every case, use format='jsonl'."),
        )
    if find_key(find_key(document, "weighted avg", "macro avg"), "f1-score") is not None:
        raise source.error(
            f"is a report of scores, such as Rasa's intent_report.json, with no utterances in it. {_RUN_IT}"
        )
    if find_key(document, "documentsStats", "classificationModelsStats") is not None:
        raise source.error(
            "is the evaluation of an Azure custom text model, which classifies documents and does not keep "
            'their text. Give a LUIS evaluation result (it has "utterancesStats"), or a table of predictions.'
        )


def _has_rasa_labels(record: object) -> bool:
    labels = [find_key(record, key) for key in ("entities", "predicted_entities")]
    return any("entity" in first_keys(found) for found in labels)


def _refuse_rasa_project_file(source: Source) -> None:
    head, kind = source.head[:_HEAD], None
    if source.is_yaml and (found := _PROJECT_FILE.search(head)) and not rasa_folder.recognises(source):
        kind = found.lastgroup
    elif head.lstrip().startswith(("##", "<!--")) and _STORY.search(head):
        kind = "stories"
    if kind:
        raise source.error(
            f"is a Rasa project's {kind} file, which has no examples of intents. Give its NLU data, such as "
            "data/nlu.yml, or the folder that holds it."
        )


def refuse_table(source: Source) -> None:
    if header_of(source) >= {"trainingphrase", "part", "text"}:
        raise source.error(
            "holds Dialogflow CX training phrases cut into parts, so a row is not an utterance. Join each "
            "phrase's parts, and give a table with the columns text and intent."
        )
