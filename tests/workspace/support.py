"""A workspace whose target is a function that logs its calls, and can be held up or made to fail."""

import sys
import time

import pytest

import nlu_batch_widgets as nbw

SETTINGS = """
[targets.rules]
type = "python"
function = "bot:classify"
intents = ["untested"]

[targets.rules.published]
function = "bot:older"

[targets.draft]
function = "bot.py:classify"
"""
BOT = """
import time
from pathlib import Path

HERE = Path(__file__).parent


def classify(text):
    with (HERE / "calls").open("a") as log:
        log.write(f"{text} {time.time()}\\n")
    print("the bot talks")
    if (HERE / f"fail {text}").exists():
        raise ConnectionError("down")
    while (HERE / f"hold {text}").exists():
        time.sleep(0.01)
    if (HERE / "slow").exists():
        time.sleep(0.02)
    return f"i{text}"


def older(text):
    return "i0"
"""


@pytest.fixture
def folder(tmp_path, monkeypatch):
    monkeypatch.setattr(sys, "path", list(sys.path))
    (tmp_path / "nlu-batch.toml").write_text(SETTINGS)
    (tmp_path / "bot.py").write_text(BOT)
    yield tmp_path
    for gate in tmp_path.glob("hold *"):
        gate.unlink()


@pytest.fixture
def workspace(folder):
    return nbw.Workspace(folder)


def calls(folder):
    """Return the utterances that the bot has been asked, in order."""
    log = folder / "calls"
    return [line.split()[0] for line in log.read_text().splitlines()] if log.exists() else []


def until(condition, seconds=40):
    deadline = time.monotonic() + seconds
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.02)
