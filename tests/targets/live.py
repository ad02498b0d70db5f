"""What the tests of live targets share."""

import math

import pandas as pd

import nlu_batch_widgets as nbw
from nlu_batch_widgets import targets
from nlu_batch_widgets.running.plans import NamedTarget
from nlu_batch_widgets.targets.base import Profile
from tests.mocks import CLUMock, DirectLineMock, JsonMock, KoreMock, OpenAIMock, RasaMock

_SETTINGS = {
    CLUMock: ("clu", {"project": CLUMock.PROJECT, "deployment": CLUMock.DEPLOYMENT, "key": CLUMock.KEY}),
    JsonMock: ("http", {}),
    KoreMock: (
        "kore",
        {
            "bot_id": KoreMock.BOT_ID,
            "bot_name": KoreMock.BOT_NAME,
            "client_id": KoreMock.CLIENT_ID,
            "secret": KoreMock.SECRET,
        },
    ),
    OpenAIMock: ("openai", {"model": OpenAIMock.MODEL, "key": OpenAIMock.KEY}),
    RasaMock: ("rasa", {}),
}
MOCKS = list(_SETTINGS)
"""Those that label text."""
_SETTINGS[DirectLineMock] = "directline", {"secret": DirectLineMock.SECRET, "quiet": 0.02, "poll": 0.01}


def client(mock, **settings):
    """Return the right client for a mock, at full speed unless `rate=None`."""
    kind, usual = _SETTINGS[type(mock)]
    url = f"{mock.url}/v1" if kind == "openai" else mock.url
    return targets.SERVICES[kind](**{"url": url, "rate": math.inf} | usual | settings)


def suite_of(cases, **options):
    """Return a suite of a mapping from text to intent, or of texts that all expect "book"."""
    pairs = cases.items() if isinstance(cases, dict) else [(text, "book") for text in cases]
    return nbw.load_suite(pd.DataFrame(list(pairs), columns=["text", "intent"]), **options)


def flights(count):
    return suite_of([f"fly {number}" for number in range(count)])


def run_on(mock, cases=("fly to Oslo",), **settings):
    with mock:
        return nbw.run_suite(
            cases if isinstance(cases, nbw.Suite) else suite_of(cases), client(mock, **settings)
        )


def questions(*conversations, **columns):
    """Return a suite that tests answers. A conversation is one text, or a list of them."""
    groups = [[turns] if isinstance(turns, str) else turns for turns in conversations]
    rows = [(text, f"c{number}") for number, turns in enumerate(groups) for text in turns]
    cases = pd.DataFrame(rows, columns=["text", "conversation"])
    return nbw.load_suite(cases.assign(**{"expected_response": "yes", "methods": "exact_match"} | columns))


def talk(mock, suite=None, variables=None, **settings):
    """Return what an agent says. With `variables`, it is asked as the profile "alice"."""
    with mock:
        target = client(mock, **settings)
        if variables is not None:
            target = NamedTarget(target, "agent", "development", profile=Profile("alice", variables))
        return nbw.run_suite(suite or questions("hi"), target, judge=False).predictions


def error_from(mock, **settings):
    """Return the error that one case ends in."""
    run = run_on(mock, **{"retries": 0} | settings)
    assert run.status == "failed"
    return run.predictions["error"][0]


def intents(run):
    assert run.predictions["error"].dropna().tolist() == []
    return [None if pd.isna(name) else name for name in run.predictions["intent"]]


def spans(run):
    texts = run.suite.cases["text"]
    return [(found.name, texts[found.case][found.start : found.end]) for found in run.entities.itertuples()]
