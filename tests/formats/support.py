"""Short ways to load text, and to look at what came of it."""

import io
import json

import pytest

import nlu_batch_widgets as nbw


def file_of(content, name="cases.csv"):
    if not isinstance(content, str | bytes):
        content, name = json.dumps(content), "cases.json"
    file = io.BytesIO(content if isinstance(content, bytes) else content.encode())
    file.name = name
    return file


def suite_of(content, **options):
    return nbw.load_suite(file_of(content), **options)


def run_of(content, **options):
    return nbw.load_run(file_of(content), **options)


def refusal(content, load=suite_of, **options):
    with pytest.raises(nbw.SuiteError) as caught:
        load(content, **options)
    return str(caught.value)


def rows(frame, *columns):
    cells = frame[list(columns)].astype(object)
    return list(cells.where(cells.notna(), None).itertuples(index=False, name=None))


def pairs(suite):
    return rows(suite.cases, "text", "intent")


def covered(suite):
    """Return each label's name and the words that it covers."""
    texts = suite.cases["text"].tolist()
    spans = rows(suite.entities, "case", "name", "start", "end")
    return [(name, texts[case][start:end]) for case, name, start, end in spans]


def messages(suite):
    return "\n".join(suite.problems["message"])
