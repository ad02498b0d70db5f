"""Word documents: what they say, and the suite that an FAQ among them makes."""

from typing import Any

import numpy as np
import pandas as pd

from ..frames import conform, where
from ..phrasing import listed, quoted
from ..suite import ANSWER_COLUMNS, CASE_COLUMNS
from .archives import is_zip, opened_zip
from .confined import parsed_apart
from .draft import Draft
from .faq import entries_in
from .source import Source

_ADVICE = {
    "damaged": "is damaged, or not a .docx file ({}). Save it again.",
    "heavy": "Split it into smaller files, or save it as text.",
}


def parts_of(source: Source) -> list[dict[str, Any]]:
    """Return the paragraphs and tables, as `confined.word` describes them."""
    opened_zip(source)
    parts: list[dict[str, Any]] = parsed_apart(source, "word", advice=_ADVICE)
    return parts


def recognises(source: Source) -> bool:
    return is_zip(source) and any(name.startswith("word/document") for name in opened_zip(source).namelist())


def read(source: Source) -> Draft:
    entries = entries_in(parts_of(source))
    answered = [entry for entry in entries if entry.answer]
    if not answered:
        raise source.error(
            "is a Word document in which no question with an answer was found. Start each question with "
            '"Q:" or end it with a question mark, and put its answer below it. From other text, a language '
            "model can write questions: use the Generate tab, or `nlu-batch generate knowledge`."
        )
    cases = pd.DataFrame(
        {
            "text": [entry.question for entry in answered],
            "expected_response": ["\n".join(entry.answer) for entry in answered],
        }
    )
    if any(sections := [entry.section for entry in answered]):
        cases["section"] = pd.Series(sections, dtype="str")
    draft = Draft(conform(cases, CASE_COLUMNS | ANSWER_COLUMNS), np.arange(len(cases)) + 1, "question")
    doubted = where(pd.Series([bool(entry.doubt) for entry in answered]))
    draft.warn(doubted, lambda index: answered[doubted[index]].doubt)
    # A list of contents that was typed by hand repeats the questions.
    asked = {entry.question for entry in answered}
    if bare := [entry.question for entry in entries if entry.is_asked and entry.question not in asked]:
        draft.note(f"Left out, for want of an answer: {listed(map(quoted, bare), 20)}.")
    if any(entry.is_plain for entry in answered):
        draft.note(
            "Some questions stand out only by their question mark, so one without it would be read as part "
            'of the answer above. Check the count, or start each question with "Q:".'
        )
    return draft
