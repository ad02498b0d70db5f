from tests.mocks import CLUMock, Reading
from tests.targets.live import error_from, intents, run_on, spans, suite_of


def conversation(**entity):
    return {
        "projectKind": "Conversation",
        "topIntent": "book",
        "intents": [{"category": "book", "confidenceScore": 0.7}],
        "entities": [{"category": "city", "text": "Oslo", "offset": 7, "length": 4, **entity}],
    }


def orchestration(top, result=None):
    routes = {
        "travel": {"targetProjectKind": "Conversation", "result": result or {"prediction": conversation()}},
        "faq": {"targetProjectKind": "QuestionAnswering", "result": {"answers": [{"answer": "At nine."}]}},
        "None": {"targetProjectKind": "NonLinked"},
    }
    routes = {
        name: route | {"confidenceScore": 0.9 if name == top else 0.1} for name, route in routes.items()
    }
    return CLUMock(lambda text: {"projectKind": "Orchestration", "topIntent": top, "intents": routes})


def test_an_entra_token_works_and_azure_is_told_to_keep_no_query():
    mock = CLUMock()

    assert intents(run_on(mock, key=None, token=CLUMock.KEY, language="nb")) == ["book"]
    assert mock.calls[0].json["parameters"]["isLoggingEnabled"] is False
    assert mock.calls[0].json["analysisInput"]["conversationItem"]["language"] == "nb"


def test_the_projects_threshold_wins_over_the_best_score():
    run = run_on(CLUMock(lambda text: Reading("book", 0.2)))

    assert intents(run) == [None]
    assert run.rankings["intent"].tolist() == ["book", "None"]


def test_a_suite_can_test_none_as_an_ordinary_intent():
    assert intents(run_on(CLUMock(), suite_of({"sing": "None"}, none_intents=[]))) == ["None"]


def test_a_list_key_or_a_resolution_is_the_entitys_value():
    listed = conversation(extraInformation=[{"extraInformationKind": "ListKey", "key": "OSL"}])
    resolved = conversation(resolutions=[{"resolutionKind": "NumberResolution", "value": 0}])

    run = run_on(CLUMock(lambda text: listed if "Oslo" in text else resolved), ["fly to Oslo", "fly to zero"])

    assert run.entities["value"].tolist() == ["OSL", "0"]


def test_a_suite_of_routes_tests_the_routing():
    run = run_on(orchestration("travel"), {"fly to Oslo": "faq"})

    assert (intents(run), run.predictions["confidence"][0]) == (["travel"], 0.9)
    assert spans(run) == [("city", "Oslo")]
    assert run_on(orchestration("faq"), {"open?": "faq"}).predictions["response"][0] == "At nine."
    assert intents(run_on(orchestration("None"), {"sing": "faq"})) == [None]


def test_any_other_suite_tests_the_connected_project():
    run = run_on(orchestration("travel"), {"fly to Oslo": "book", "fly to Bern": "None"})

    assert (intents(run), run.predictions["confidence"][0]) == (["book", "book"], 0.7)


def test_a_connected_projects_broken_result_is_an_error():
    assert "connected project" in error_from(orchestration("travel", {"prediction": {}}))


def test_a_text_that_is_too_long_fails_alone():
    run = run_on(CLUMock(), ["fly", "x" * 1_001, "fly on"])

    assert run.predictions["error"].notna().tolist() == [False, True, False]
