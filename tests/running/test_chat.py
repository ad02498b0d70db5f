import pytest

import nlu_batch_widgets as nbw
from nlu_batch_widgets.running import Chat
from nlu_batch_widgets.targets import DirectLine
from tests.mocks import DirectLineMock


def router(text):
    entities = [nbw.Entity("city", text.index("Oslo"), text.index("Oslo") + 4)] if "Oslo" in text else []
    if text == "crash":
        raise ConnectionError("down")
    return nbw.Prediction(ranking={"book": 0.7, "cancel": 0.3}, entities=entities) if "to" in text else None


def test_an_agent_hears_each_turn_once_and_in_one_conversation():
    with (
        DirectLineMock() as mock,
        Chat(DirectLine(mock.url, secret=mock.SECRET, quiet=0.02, poll=0.01)) as chat,
    ):
        replies = [chat.say(text).response for text in "abc"]
        suite = chat.run().suite

    assert replies == ["a", "a + b", "a + b + c"]
    assert mock.turns == ["a", "b", "c"]
    assert suite.cases["expected_response"].tolist() == replies
    assert (suite.earlier_turns(), suite.has_labels) == ({1: [0], 2: [0, 1]}, False)


def test_a_function_gets_the_earlier_turns_and_a_bare_string_is_what_was_wanted():
    def bot(text, context):
        return f"{len(context['turns'])} before"

    with Chat(bot, "answers") as answering, Chat(bot) as labelling:
        assert [answering.say(text).response for text in "ab"] == ["0 before", "1 before"]
        assert labelling.say("a").intent == "0 before"


def test_a_failed_turn_is_no_part_of_the_conversation():
    with Chat(router) as chat:
        with pytest.raises(nbw.SuiteError, match="Nothing has been said"):
            chat.run()
        with pytest.raises(nbw.TargetError, match="ConnectionError: down"):
            chat.say("crash")
        chat.say("to Oslo")

        assert chat.run().suite.cases["text"].tolist() == ["to Oslo"]


def test_the_chat_is_scored_against_what_should_have_been_said():
    with Chat(router) as chat:
        for text in ("🚆 to Oslo", "sing", "stop my trip to Oslo"):
            chat.say(text)
        run = chat.run({2: {"intent": "cancel", "entities": False}})

    assert run.suite.cases["intent"].tolist() == ["book", "None", "cancel"]
    assert run.suite.entities[["case", "start", "end"]].to_numpy().tolist() == [[0, 5, 9]]
    assert nbw.score(run).cases["passed"].tolist() == [True, True, False]
    assert not run.suite.tests_answers


def test_a_closed_chat_refuses_another_turn():
    with Chat(router) as chat:
        chat.say("to Oslo")
    with pytest.raises(nbw.TargetError, match="has ended"):
        chat.say("to Rome")
