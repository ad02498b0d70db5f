import nlu_batch_widgets as nbw
from nlu_batch_widgets.targets import Rasa
from tests.mocks import RasaMock, Reading
from tests.targets.live import error_from, flights, intents, run_on, spans, suite_of


def unsure(text):
    return Reading("book", 0.2)


def test_a_token_or_a_jwt_lets_us_in():
    assert intents(run_on(RasaMock(token="a&b=c d"), token="a&b=c d")) == ["book"]
    assert intents(run_on(RasaMock(jwt_secret="s" * 32), secret="s" * 32)) == ["book"]


def test_the_url_may_end_in_a_slash_or_in_the_route():
    with RasaMock() as mock:
        for ending in ("/", "/model/parse"):
            assert intents(nbw.run_suite(flights(1), Rasa(mock.url + ending))) == ["book"]


def test_a_slash_does_not_make_a_text_a_command():
    run = run_on(RasaMock(), ["/book", " / /fly to Oslo"])

    assert intents(run) == [None, "book"]
    assert spans(run) == [("city", "Oslo")]


def test_a_span_that_two_extractors_find_counts_once():
    assert run_on(RasaMock()).entities[["value", "confidence"]].to_numpy().tolist() == [["Oslo", 0.8]]


def test_the_fallback_is_no_intent_and_its_threshold_is_no_confidence():
    run = run_on(RasaMock(unsure))

    assert intents(run) == [None]
    assert run.predictions["confidence"].isna().all()
    assert run.rankings[["intent", "confidence"]].to_numpy().tolist() == [["book", 0.2], ["other", 0.05]]
    assert "best guess was book" in run.predictions["reason"][0]


def test_a_suite_can_test_the_fallback_as_an_ordinary_intent():
    suite = suite_of({"eh": "nlu_fallback"}, none_intents=[])

    assert intents(run_on(RasaMock(unsure), suite)) == ["nlu_fallback"]


def test_a_retrieval_intent_is_named_as_fully_as_the_suite_names_it():
    def bot(text):
        return Reading("faq/hours")

    run = run_on(RasaMock(bot), {"open?": "faq/pets"})

    assert intents(run) == ["faq/hours"] and run.rankings["intent"][0] == "faq/hours"
    assert intents(run_on(RasaMock(bot), {"open?": "faq"})) == ["faq"]


def test_a_text_that_breaks_the_pipeline_is_asked_once():
    def bot(text):
        raise RuntimeError("no tokens")

    mock = RasaMock(bot)

    assert "no tokens" in error_from(mock, retries=3)
    assert len(mock.calls) == 1
