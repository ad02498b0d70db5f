import pickle

import pandas as pd
import pytest

import nlu_batch_widgets as nbw
from tests.targets.meanings import FAQ, REFUSAL, faq_suite


def responses(model, *texts):
    return [prediction.response for prediction in model.predict(texts)]


def test_a_reworded_question_gets_the_answer_of_its_closest_match():
    model = nbw.Baseline(faq_suite())

    [prediction] = model.predict(["how much does the delivery cost"])

    assert prediction.response == "Delivery costs $5."
    assert list(prediction.sources) == ["Delivery costs $5."]
    assert (prediction.intent, prediction.capabilities) == (None, None)
    assert responses(model, *FAQ) == list(FAQ.values()) == list(model.answers)
    assert "4 answers" in repr(model)


@pytest.mark.parametrize("question", ["What is the capital of France?", "qwxz", "", "🙂", "Can I have a go?"])
def test_a_question_like_none_in_training_is_declined(question):
    [prediction] = nbw.Baseline(faq_suite()).predict([question])

    assert (prediction.response, list(prediction.sources)) == (REFUSAL, [])


def test_a_question_may_match_the_words_of_an_answer():
    assert responses(nbw.Baseline(faq_suite()), "forgot password link") == [FAQ["I can't sign in"]]


def test_the_match_gives_its_passage_and_capabilities():
    passages = ["Price list: delivery, $5.", None, None, None]
    model = nbw.Baseline(faq_suite(source_passage=passages, expected_capabilities=[("Prices",), (), (), ()]))

    found, declined = model.predict(["What is the delivery cost?", "qwxz"])

    assert (list(found.sources), list(found.capabilities)) == (passages[:1], ["Prices"])
    assert list(declined.capabilities) == []


def test_intents_are_predicted_beside_answers_and_survive_pickling():
    model = pickle.loads(pickle.dumps(nbw.Baseline(faq_suite(intent=["price", "hours", "returns", "login"]))))

    [prediction] = model.predict(["when does your shop open"])

    assert (prediction.intent, prediction.response) == ("hours", "We open at 9 am.")


def test_a_script_without_spaces_is_matched():
    cases = pd.DataFrame({"text": ["运费是多少", "几点开门"], "expected_response": ["五元", "九点"]})

    assert responses(nbw.Baseline(nbw.Suite(cases)), "请问运费是多少钱", "天气怎么样") == ["五元", REFUSAL]


def test_questions_with_blank_answers_teach_nothing():
    suite = nbw.Suite(pd.DataFrame({"text": ["hi", "bye"], "expected_response": [" ", None]}))

    with pytest.raises(nbw.SuiteError, match="nothing to learn"):
        nbw.Baseline(suite)
