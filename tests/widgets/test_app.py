"""The kernel's side of the dashboard page, driven by the requests that the browser sends."""

import pytest

from nlu_batch_widgets.widgets.app import App
from nlu_batch_widgets.widgets.app.slot import Slot

RECORDED = b"text,expected,predicted\nhello,greet,greet\nbye,leave,greet\n"


@pytest.fixture(scope="module")
def app():
    app = App()
    yield app
    app.close()


def ask(app, *buffers, **request):
    app.children[0]._handle_custom_msg(request, buffers)


def upload(app, slot, data):
    ask(app, type="begin", slot=slot, name="file.csv", size=len(data))
    ask(app, data, type="chunk", slot=slot, offset=0)


def test_a_replaced_explorer_is_closed(app):
    ask(app, type="tab", tab="recorded")
    upload(app, "predictions", RECORDED)
    first = app.children[1]

    upload(app, "predictions", RECORDED)

    assert first.comm is None
    assert app.children[1].comm is not None


def test_a_run_reports_training_and_then_its_cases(app):
    labels = []
    app.children[0].observe(lambda change: change.new and labels.append(change.new["label"]), "progress")
    upload(app, "test", b"text,intent\nhello you,greet\n")
    upload(app, "train", b"text,intent\nhello,greet\nbye,leave\n")

    ask(app, type="run")

    assert labels == ["Training on 2 examples…", "Running: 0 of 1 case", "Running: 1 of 1 case", "Scoring…"]
    assert app.children[0].progress is None


@pytest.mark.parametrize(("offset", "chunk"), [(1, b"ab"), (0, b"abcde"), (0, b"")])
def test_a_chunk_out_of_place_too_long_or_unreadable_ends_the_upload(offset, chunk):
    slot = Slot(pytest.fail)
    slot.begin("tests.csv", 4)

    slot.add(offset, chunk)

    assert slot.describe()["refusal"] == "tests.csv did not arrive whole. Choose it again."
    assert slot.wanted_offset is None


def test_an_unforeseen_failure_is_one_sentence():
    def load(file):
        raise RecursionError("nested too deeply\nand a second line")

    slot = Slot(load)
    slot.begin("tests.json", 0)

    assert slot.describe()["refusal"] == "tests.json could not be read: nested too deeply."
