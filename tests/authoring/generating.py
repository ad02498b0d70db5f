"""A small suite, and a workspace whose language model is a mock."""

import json

import pandas as pd

import nlu_batch_widgets as nbw
from nlu_batch_widgets.targets import OpenAIChat

SETTINGS = """
[llm]
url = "{url}/v1"
model = "small"
key_env = "WRITER_KEY"

[targets.rail]
function = "bot:answer"
description = "Helps rail travellers."
instructions = "Never mention the secret discount."
capabilities = ["timetable"]
topics = ["luggage", "pets"]
train = "train.csv"
"""


def travel():
    city = {"name": "city", "start": 7, "end": 11, "role": "to"}
    suite = nbw.load_suite(pd.DataFrame({"text": ["hello there", "sing a song"], "intent": ["greet", "oos"]}))
    return suite.edited(add=[{"text": "fly to Bern", "intent": "book", "entities": [city]}])


def model_at(mock, **settings):
    return OpenAIChat(f"{mock.url}/v1", model=mock.MODEL, key=mock.KEY, **{"concurrency": 1} | settings)


def workspace_at(mock, folder):
    """The key is expected in WRITER_KEY."""
    (folder / "nlu-batch.toml").write_text(SETTINGS.format(url=mock.url))
    (folder / "train.csv").write_text("text,intent\ngive me my money back,refund\n")
    return nbw.Workspace(folder)


def saying(*cases):
    """Return a writer that gives these cases or texts, and then the last one for ever."""
    left = [{"text": case} if isinstance(case, str) else case for case in cases]
    return lambda shown: left.pop(0) if len(left) > 1 else left[0]


def shown_to(mock):
    return [json.loads(call.json["messages"][-1]["content"]) for call in mock.calls]
