import copy
import pickle
import subprocess
import sys
import tempfile
from concurrent.futures import ThreadPoolExecutor
from itertools import product

import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

import nlu_batch_widgets as nbw
from tests.targets.measures import calibration_error, entity_f1, in_scope_accuracy

CAFE = {
    "order": ["a large coffee please", "can I order a tea", "one coffee to go"],
    "hours": ["when do you open", "what time do you close", "are you open on sunday"],
}


def suite_of(examples, **settings):
    rows = [(text, intent) for intent, texts in examples.items() for text in texts]
    return nbw.Suite(pd.DataFrame(rows, columns=["text", "intent"]), **settings)


def intents(model, *texts):
    return [prediction.intent for prediction in model.predict(texts)]


@pytest.fixture(scope="module")
def rail():
    return nbw.Baseline(nbw.demo.train())


@pytest.fixture(scope="module")
def rail_texts():
    return nbw.demo.suite().cases["text"].tolist()


def test_it_says_what_it_is_and_what_it_knows():
    model = nbw.Baseline(suite_of(CAFE, name="cafe"))

    assert (model.name, model.intents, model.entities) == ("Baseline", ("order", "hours"), ())
    assert repr(model) == "<Baseline: 2 intents and 0 entities, from 6 cases of 'cafe'>"


def test_the_demo_is_mostly_right_and_knows_when(rail, rail_texts):
    suite, predictions = nbw.demo.suite(), rail.predict(rail_texts)

    assert 0.8 <= in_scope_accuracy(suite, predictions) < 1
    assert 0.85 <= entity_f1(suite, predictions) < 1
    assert calibration_error(suite, predictions) <= 0.1


@given(
    st.lists(st.text(st.characters(), max_size=30) | st.sampled_from(["two adults", "to York"]), max_size=6)
)
def test_any_text_gets_a_well_formed_prediction(rail, pieces):
    text = " ".join(pieces)

    [prediction] = rail.predict([text])

    scores = [score for _, score in prediction.ranking]
    assert len(scores) in (0, 5)
    assert scores == sorted(scores, reverse=True)
    assert 0 <= sum(scores) <= 1 + 1e-9
    assert (prediction.intent, prediction.confidence) == (prediction.ranking or [(None, 0)])[0]
    for entity in prediction.entities:
        assert entity.name in rail.entities
        assert entity.value == text[entity.start : entity.end] != ""
        assert 0 < entity.confidence <= 1


@given(st.data())
def test_a_prediction_does_not_depend_on_its_batch(rail, rail_texts, data):
    texts = data.draw(st.lists(st.sampled_from([*rail_texts, "", "你好"]), max_size=4))

    assert rail.predict(texts) == [rail.predict([text])[0] for text in texts]


def test_a_long_list_comes_back_whole_and_in_order():
    texts = ["a coffee", "when do you close", "tea please"] * 3000

    assert intents(nbw.Baseline(suite_of(CAFE)), *texts) == ["order", "hours", "order"] * 3000


def test_another_process_trains_the_same_model(rail, rail_texts):
    script = (
        "import nlu_batch_widgets as nbw;"
        "print(ascii(nbw.Baseline(nbw.demo.train()).predict(nbw.demo.suite().cases['text'])))"
    )

    printed = subprocess.run([sys.executable, "-c", script], capture_output=True, text=True, check=True)

    assert printed.stdout.strip() == ascii(rail.predict(rail_texts))
    assert printed.stderr == ""


@pytest.mark.parametrize("clone", [copy.deepcopy, lambda model: pickle.loads(pickle.dumps(model))])
def test_a_copy_predicts_the_same(rail, rail_texts, clone):
    expected = rail.predict(rail_texts)

    assert clone(rail).predict(rail_texts) == expected


def test_threads_can_share_a_model(rail, rail_texts):
    with ThreadPoolExecutor(4) as pool:
        assert list(pool.map(rail.predict, [rail_texts] * 4)) == [rail.predict(rail_texts)] * 4


def test_nothing_is_left_on_disk(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(tempfile, "tempdir", str(tmp_path))

    model = nbw.Baseline(nbw.demo.train().take(list(range(80))))

    assert model.predict(["book a ticket to York"])[0].entities
    assert list(tmp_path.iterdir()) == []


def test_importing_the_package_loads_no_model_library():
    script = "import sys, nlu_batch_widgets.targets; print({'sklearn', 'pycrfsuite'} & set(sys.modules))"

    assert subprocess.check_output([sys.executable, "-c", script], text=True).strip() == "set()"


def test_all_names_for_no_intent_are_one_class_under_the_first_spelling():
    model = nbw.Baseline(suite_of(CAFE | {"OOS": ["tell me a joke"], "None": ["who won the match"]}))

    assert model.intents == ("order", "hours", "OOS")
    assert intents(model, "who won the match") == ["OOS"]


def test_names_that_differ_by_case_or_outer_spaces_are_one_class():
    model = nbw.Baseline(suite_of(CAFE | {" ORDER ": ["two muffins"]}))

    assert model.intents == ("order", "hours")
    assert intents(model, "two muffins") == ["order"]


def test_unlabelled_and_trait_cases_teach_no_intent():
    cases = {
        "text": ["hello", "hmm", "so angry"],
        "intent": ["greet", None, "x"],
        "traits": [(), (), ("mad",)],
    }

    assert nbw.Baseline(nbw.Suite(pd.DataFrame(cases))).intents == ("greet",)


@pytest.mark.parametrize("examples", [{}, {None: ["hello"]}, {"greet": [" "]}])
def test_a_suite_with_nothing_to_learn_is_refused(examples):
    with pytest.raises(nbw.SuiteError, match="nothing to learn from 'empty'"):
        nbw.Baseline(suite_of(examples, name="empty"))


@pytest.mark.parametrize("train", ["train.csv", pd.DataFrame(), None])
def test_training_data_must_be_a_suite(train):
    with pytest.raises(TypeError, match=r"Baseline\(load_suite"):
        nbw.Baseline(train)


@pytest.mark.parametrize(
    ("texts", "message"),
    [
        ("hello", r"Use predict\(\['hello'\]\)"),
        (["hello", None], "item 1 is None"),
        (pd.DataFrame({"text": ["hello"]}), "got a DataFrame"),
        (suite_of(CAFE), "use run_suite"),
    ],
)
def test_predict_takes_only_a_list_of_texts(rail, texts, message):
    with pytest.raises(TypeError, match=message):
        rail.predict(texts)


def test_one_example_an_intent_is_enough():
    model = nbw.Baseline(
        suite_of({"greet": ["hello there"], "pay": ["pay my bill"], "bye": ["see you later"]})
    )

    predictions = model.predict(["hello", "I want to pay the bill", "see you"])

    assert [prediction.intent for prediction in predictions] == ["greet", "pay", "bye"]
    assert min(prediction.confidence for prediction in predictions) > 0.5


def test_a_single_intent_is_sure_only_of_what_resembles_it():
    model = nbw.Baseline(suite_of({"order": CAFE["order"]}))

    like, unlike = model.predict(["a coffee please", "who won the match yesterday"])

    assert like.intent == "order"
    assert like.confidence > 0.9
    assert unlike.confidence < 0.5


def test_a_rare_intent_is_not_swamped():
    common = [f"where is my parcel number {number}" for number in range(1000)]
    model = nbw.Baseline(suite_of({"track": common, "refund": ["I want a refund", "give my money back"]}))

    assert intents(model, "refund my money", "where is the parcel") == ["refund", "track"]
    assert model.predict(["sing a lullaby"])[0].confidence < 0.5


def test_a_thousand_intents_are_told_apart():
    colours = ["red", "blue", "green", "pink", "grey", "black", "white", "brown", "gold", "teal"]
    cloths = ["silk", "wool", "denim", "linen", "lace", "suede", "nylon", "tweed", "felt", "satin"]
    things = ["hat", "coat", "sock", "scarf", "glove", "shirt", "dress", "belt", "boot", "cape"]
    names = [" ".join(words) for words in product(colours, cloths, things)]

    model = nbw.Baseline(suite_of({name: [f"buy a {name}"] for name in names}))

    assert intents(model, *(f"one {name} please" for name in names)) == names


def test_one_text_labelled_two_ways_gets_even_odds():
    [prediction] = nbw.Baseline(suite_of({"yes": ["fine"], "no": ["fine"]})).predict(["fine"])

    assert [score for _, score in prediction.ranking] == pytest.approx([0.5, 0.5], abs=0.1)


@pytest.mark.parametrize(
    ("weather", "music", "questions"),
    [
        (["今天天气怎么样", "明天会下雨吗"], ["播放一首歌", "我想听音乐"], ["后天天气好吗", "放点音乐"]),
        (
            ["今日の天気は", "明日は雨ですか"],
            ["音楽をかけて", "曲を再生して"],
            ["週末の天気", "音楽が聞きたい"],
        ),
        (["วันนี้อากาศเป็นอย่างไร", "ฝนจะตกไหม"], ["เปิดเพลงหน่อย", "อยากฟังเพลง"], ["อากาศดีไหม", "ขอเพลงใหม่"]),
        (["मौसम कैसा है", "क्या बारिश होगी"], ["गाना बजाओ", "संगीत सुनाओ"], ["कल का मौसम", "नया गाना"]),
        (["☔", "🌞❓"], ["🎵", "🎸🎤"], ["☔☔", "🎸"]),
        (["???"], ["!!!"], ["?", "!!"]),
    ],
    ids=["Chinese", "Japanese", "Thai", "Hindi", "emoji", "punctuation"],
)
def test_any_script_can_be_learnt(weather, music, questions):
    model = nbw.Baseline(suite_of({"weather": weather, "music": music}))

    assert intents(model, *questions) == ["weather", "music"]


def test_case_width_and_typos_do_not_hide_an_intent():
    model = nbw.Baseline(suite_of(CAFE))

    assert intents(model, "COFFEE", "ｃｏｆｆｅｅ", "cofee plese") == ["order"] * 3


@pytest.mark.parametrize("text", ["", "  \n", "?!…", "привет", "你好", "\0", "\ud83d"], ids=ascii)
def test_text_with_nothing_familiar_gets_no_intent(rail, text):
    [prediction] = rail.predict([text])

    assert (prediction.intent, prediction.confidence, prediction.ranking) == (None, 0, [])


def test_gibberish_gets_low_confidence_even_between_two_intents():
    predictions = nbw.Baseline(suite_of(CAFE)).predict(["xkcd qzv blorp", "zebra migration routes"])

    assert max(prediction.confidence for prediction in predictions) < 0.4
