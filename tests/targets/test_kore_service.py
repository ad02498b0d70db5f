import io
import json

import jwt
import pytest

import nlu_batch_widgets as nbw
from tests.mocks import KoreMock
from tests.targets.live import error_from, intents, run_on


def kore_suite(*cases):
    return nbw.load_suite(io.BytesIO(json.dumps({"testCases": cases}).encode()))


def answering(result="successintent", winners=(), **resolver):
    winning = [{"intent": name, "state": "published", "score": 7_000} for name in winners]
    return {"result": result, "finalResolver": {"winningIntent": winning, **resolver}}


def test_only_the_development_version_knows_unpublished_tasks():
    assert intents(run_on(KoreMock(unpublished=["book"]))) == ["book"]
    assert intents(run_on(KoreMock(unpublished=["book"]), version="published")) == [None]


def test_the_innermost_parent_and_the_language_are_sent():
    mock = KoreMock()

    run_on(mock, kore_suite({"input": "fly", "intent": "book", "parentIntent": "trip||plan"}), language="de")

    assert (mock.calls[0].json["parentIntent"], mock.calls[0].headers["bot-language"]) == ("plan", "de")


def test_a_jwt_that_was_signed_elsewhere_works():
    token = jwt.encode({"appId": KoreMock.CLIENT_ID, "sub": "me"}, KoreMock.KEY, "HS256")

    assert intents(run_on(KoreMock(), secret=None, token=token)) == ["book"]


def test_scores_are_points_and_entities_are_checked_by_value():
    case = {
        "input": "fly to Oslo",
        "intent": "book",
        "entities": [{"entityName": "city", "entityValue": "oslo"}],
    }

    run = run_on(KoreMock(), kore_suite(case))

    assert (run.scale, run.predictions["confidence"][0]) == ("points", 7_200)
    assert nbw.score(run).summary["entity_success"] == 1


@pytest.mark.parametrize(
    "response",
    [
        {"result": "failintent"},
        {"result": "successintent", "finalResolver": {}},
        answering("failintent", ["book"]),
        answering("unsure", ["book"]),
        answering(winners=["Default Fallback Intent"]),
    ],
)
def test_every_way_to_say_no_intent(response):
    assert intents(run_on(KoreMock(lambda text: response))) == [None]


def test_a_success_with_no_resolver_names_its_task():
    assert intents(run_on(KoreMock(lambda text: {"result": "successintent", "task": "book"}))) == ["book"]


def test_several_winners_are_a_tie():
    suite = kore_suite({"input": "a", "intent": "book"}, {"input": "b", "intent": "book | pay"})

    run = run_on(KoreMock(lambda text: answering(winners=["book", "pay"])), suite)

    assert nbw.score(run).cases["passed"].tolist() == [False, True]


def test_a_report_says_why_the_expected_intent_lost(tmp_path):
    ranking = [
        {"intent": "pay", "totalScore": 7_000, "scoring": {"score": 7_000}},
        {"intent": "book", "totalScore": 900, "scoring": {"score": 900, "mlScore": 41.5, "faqScore": 0}},
    ]
    response = answering(winners=["pay"], ranking=ranking)
    response["ml"] = {"eliminated": [{"task": "book", "reason": "belowDependencyThreshold"}]}
    response["fm"] = {"eliminated": [{"task": "cancel", "score": 80, "reason": "verbMatchOnly"}]}
    suite = kore_suite({"input": "a", "intent": "book"}, {"input": "b", "intent": "cancel"})

    run = run_on(KoreMock(lambda text: response), suite)
    nbw.score(run).save(tmp_path / "report.csv")

    details = dict(zip(run.rankings["intent"], map(json.loads, run.rankings["details"]), strict=True))
    assert details["pay"] == {"scores": {"FM": 7_000}, "state": "published"}
    assert details["cancel"] == {"scores": {"FM": 80}, "eliminated": "verbMatchOnly"}
    written = (tmp_path / "report.csv").read_text("utf-8-sig")
    assert "FM: 900, ML: 41.5, FAQ: 0" in written and "verbMatchOnly" in written


@pytest.mark.parametrize("traits", [["angry"], {"mood": ["angry"]}, {"angry": True}])
def test_traits_are_read(traits):
    response = {"result": "failintent", "traits": traits}
    suite = kore_suite({"input": "a", "intent": "trait: angry"}, {"input": "b", "intent": "trait: calm"})

    assert nbw.score(run_on(KoreMock(lambda text: response), suite)).cases["passed"].tolist() == [True, False]


def test_a_400_is_an_error_and_not_no_intent():
    assert "3000 characters" in error_from(KoreMock(), cases=["x" * 3_001])
