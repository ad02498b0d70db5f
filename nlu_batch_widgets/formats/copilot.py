"""Copilot Studio's test sets: single questions under any of its headers, and its conversation template."""

from ..errors import Remedy
from ..frames import where
from ..methods import GENERAL_QUALITY
from .answer_cells import stated_of_set
from .draft import Draft
from .headers import squeezed
from .plain_table import read_cases
from .source import Source
from .tables import header_of, read_table

_OWN_COLUMNS = {"expectedresponse", "testingmethod", "testmethodtype"}


def recognises_questions(source: Source) -> bool:
    if source.wants_run or not _asks_only_questions(source):
        return False
    return bool(header_of(source) & _OWN_COLUMNS or stated_of_set(read_table(source)))


def recognises_conversations(source: Source) -> bool:
    header = header_of(source)
    if source.wants_run:
        # The template's `response` is the reference reply, and must not pass for the agent's.
        return header - {""} == {"conversationnumber", "question", "response"} and not source.columns
    return "conversationnumber" in header and _asks_only_questions(source)


def _asks_only_questions(source: Source) -> bool:
    if not header_of(source) & {"question", "prompt"}:
        return False
    table = read_table(source)
    has_labels = table.roles.keys() & {"intent", "entities", "traits"}
    return not has_labels and squeezed(table.header[table.roles["text"]]) in ("question", "prompt")


def read_questions(source: Source) -> Draft:
    return read_cases(read_table(source), tests_answers=True)


def read_conversations(source: Source) -> Draft:
    if source.wants_run:
        raise source.error(
            "is Copilot Studio's conversation template, with no predictions in it. Run it against a bot "
            "first or, if its responses are the bot's,",
            Remedy("columns", "say columns={'response': 'response'}.", "choose that use for their column."),
        )
    draft = read_cases(read_table(source), tests_answers=True, usual_methods=(GENERAL_QUALITY,))
    alone = where(draft.cases["conversation"].isna())
    draft.warn(alone, lambda _: "it has no conversation number, so it is a conversation of its own.")
    return draft
