"""The kernel's side of the dashboard page, driven by the requests that the browser sends."""

import pytest

from nlu_batch_widgets import load_run, load_suite
from nlu_batch_widgets.widgets.app import App
from nlu_batch_widgets.widgets.app.slot import Slot

RECORDED = b"text,expected,predicted\nhello,greet,greet\nbye,leave,greet\n"
GOOD_CASE = b'{"text": "hi", "intent": "greet", "entities": []}'
BAD_CASE = b'{"text": ["not text"], "intent": "greet", "entities": []}'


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


def test_intents_that_training_never_shows_are_named(app):
    ask(app, type="tab", tab="files")
    upload(app, "test", b"text,intent\nhello you,GREET\npay up,pay\nsing,None\n")
    upload(app, "train", b"text,intent\nhello,greet\nbye,leave\n")

    ask(app, type="run")

    assert "no example of 1 intent" in app.children[0].warning
    assert app.children[0].warning.endswith(": 'pay'.")


@pytest.mark.filterwarnings("ignore:These will count as invalid")
@pytest.mark.parametrize(
    ("train", "warning"),
    [
        (b"text,intent\nhello,greet\nbye,leave\n", "the training file has none"),
        (b"text,expected_response\nhello,Hi\nbye,Goodbye\n", "no model to judge General quality"),
    ],
)
def test_answers_that_the_page_cannot_give_or_judge_are_explained(app, train, warning):
    ask(app, type="tab", tab="files")
    upload(app, "test", b"text,expected_response,methods\nhello you,Hi,General quality\n")
    upload(app, "train", train)

    ask(app, type="run")

    assert warning in app.children[0].warning


def test_tests_with_no_labels_are_refused_with_the_way_out(app):
    upload(app, "test", b"text,goal\nhello you,greet\n")
    upload(app, "train", b"text,intent\nhello,greet\nbye,leave\n")

    ask(app, type="run")

    assert app.children[0].failure.endswith("head their column 'intent'.")


def card_of(data, load=load_suite):
    slot = Slot(load)
    slot.begin("file.txt", len(data))
    slot.add(0, data)
    return slot.describe()


@pytest.mark.parametrize(
    ("load", "data", "advice"),
    [
        (load_suite, b"Ref,Wording\n1,hello\n", "Give the right one the heading 'text'."),
        (load_run, b"text,intent,said\nhello,greet,greet\n", "Give the right one the heading 'predicted'."),
        (load_run, b"text,expected,predicted,error\nhi,a,b,true\nho,a,a,false\n", "rename the column."),
        (load_suite, b"[%s, %s]" % (GOOD_CASE, BAD_CASE), "go on without them."),
        (load_suite, "text,intent\nun café très chaud,a\n".encode("cp1252"), "save the file as UTF-8."),
        (load_suite, "text,intent\n今日の天気はどうですか,a\n".encode("shift_jis"), "save it as UTF-8."),
    ],
    ids=["text", "predicted", "error", "bad row", "Windows-1252", "Shift JIS"],
)
def test_advice_is_for_a_visitor_who_has_no_arguments_or_flags(load, data, advice):
    card = card_of(data, load)

    said = " ".join([card["refusal"], *card["problems"]])
    assert advice in said
    assert "--" not in said


def test_good_rows_are_not_offered_when_there_are_none():
    card = card_of(b"[%s]" % BAD_CASE)

    assert (card["error_count"], card["has_good_rows"]) == (1, False)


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
