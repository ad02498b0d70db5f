"""Baseline with embeddings, the zero-shot target, and how their models are loaded."""

import json
import pickle
import shutil
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor

import pytest

import nlu_batch_widgets as nbw
from nlu_batch_widgets.targets import ZeroShot
from nlu_batch_widgets.targets.semantic import MeaningJudge
from tests.targets.meanings import FAQ, REFUSAL, faq_suite
from tests.targets.measures import calibration_error, in_scope_accuracy


def intents(model, *texts):
    return [prediction.intent for prediction in model.predict(texts)]


@pytest.fixture(scope="module")
def shop(semantic):
    return nbw.Baseline(faq_suite(intent=["price", "hours", "returns", "login"]), semantic=True)


@pytest.fixture(scope="module")
def saved_model(semantic, tmp_path_factory):
    """A model saved as a user would, with a layer after the transformer that has weights of its own."""
    model = semantic.SentenceTransformer("sentence-transformers/all-MiniLM-L6-v2")
    from sentence_transformers.sentence_transformer.modules import Dense
    from torch import eye, zeros

    model.append(Dense(384, 384, init_weight=eye(384), init_bias=zeros(384)))
    folder = tmp_path_factory.mktemp("models") / "mine"
    model.save(str(folder), create_model_card=False)
    return folder


@pytest.fixture
def folder(saved_model, tmp_path):
    return shutil.copytree(saved_model, tmp_path / "mine")


def test_a_paraphrase_with_no_word_in_common_is_understood(shop):
    [prediction] = shop.predict(["trouble logging into my account"])

    assert (prediction.intent, prediction.response) == ("login", FAQ["I can't sign in"])
    assert shop.name == "Baseline with all-MiniLM-L6-v2"


def test_unrelated_and_blank_texts_are_declined(shop):
    unrelated, blank, broken = shop.predict(["Penguins huddle in winter", " ", "\ud83d"])

    assert [unrelated.response, blank.response, broken.response] == [REFUSAL] * 3
    assert unrelated.confidence < 0.5
    assert (blank.intent, blank.confidence) == (None, 0)
    assert shop.predict([]) == []


def test_it_pickles_without_the_embedding_model_and_serves_threads(shop):
    pickled = pickle.dumps(shop)

    with ThreadPoolExecutor(4) as pool:
        found = list(pool.map(lambda text: intents(pickle.loads(pickled), text), FAQ))

    assert len(pickled) < 1_000_000
    assert found == [["price"], ["hours"], ["returns"], ["login"]]


def test_it_beats_the_best_vendor_on_real_messages(semantic, data):
    train, test = (
        nbw.load_suite(data / f"benchmarks/hint3/sofmattress_{part}.csv") for part in ("train", "test")
    )

    predictions = nbw.Baseline(train, semantic=True).predict(test.cases["text"].tolist())

    assert in_scope_accuracy(test, predictions) > 0.736
    assert calibration_error(test, predictions) <= 0.15


def test_zero_shot_reads_names_however_they_are_joined(semantic):
    model = ZeroShot(["BookFlight", "weather.forecast", "PLAY_MUSIC", "None"])

    found = intents(model, "I need a plane ticket to Rome", "will it rain tomorrow", "put on some jazz", "")

    assert found == ["BookFlight", "weather.forecast", "PLAY_MUSIC", None]
    assert model.intents == ("BookFlight", "weather.forecast", "PLAY_MUSIC")
    assert model.predict(["what is the square root of nine"])[0].confidence < 0.3


def test_zero_shot_reads_descriptions_where_names_say_nothing(semantic):
    model = ZeroShot({"i1": "The customer wants their money back", "i2": "Opening hours", "greeting": None})

    found = intents(pickle.loads(pickle.dumps(model)), "refund me", "when do you close", "hello there")

    assert found == ["i1", "i2", "greeting"]


@pytest.mark.parametrize(
    ("given", "error", "message"),
    [
        ("refund", TypeError, "got 'refund'"),
        (["refund", 3], TypeError, "one name is 3"),
        ({"refund": ["money back"]}, TypeError, "description of 'refund'"),
        (["None"], nbw.TargetError, "no intent to choose"),
    ],
)
def test_zero_shot_says_what_is_wrong_with_its_intents(given, error, message):
    with pytest.raises(error, match=message):
        ZeroShot(given)


def test_a_model_loads_from_a_folder(folder):
    model = nbw.Baseline(faq_suite(), semantic=folder)

    assert model.name == "Baseline with mine"
    assert model.predict(["how much is shipping"])[0].response == "Delivery costs $5."


def test_a_missing_folder_is_named(semantic, tmp_path):
    with pytest.raises(nbw.TargetError, match=r"can't find the model's folder.*absent"):
        ZeroShot(["refund"], model=tmp_path / "absent")


@pytest.mark.parametrize("layer", [".", "*Dense"])
def test_pickled_weights_are_refused(folder, layer):
    [weights] = folder.glob(f"{layer}/model.safetensors")
    weights.rename(weights.with_name("pytorch_model.bin"))

    with pytest.raises(nbw.TargetError, match="is a pickle"):
        ZeroShot(["refund"], model=folder)


def test_a_models_own_code_is_not_run(folder):
    (folder / "custom.py").write_text(f"open({str(folder / 'ran')!r}, 'w').close()\nclass Layer: ...")
    modules = json.loads((folder / "modules.json").read_text())
    modules[-1]["type"] = "custom.Layer"
    (folder / "modules.json").write_text(json.dumps(modules))

    with pytest.raises(nbw.TargetError, match="no code of its own"):
        ZeroShot(["refund"], model=folder)
    assert not (folder / "ran").exists()


@pytest.mark.parametrize(
    "make", [MeaningJudge, lambda: ZeroShot(["refund"]), lambda: nbw.Baseline(faq_suite(), semantic=True)]
)
def test_without_the_extra_the_error_gives_the_install_command(make, monkeypatch):
    monkeypatch.setitem(sys.modules, "sentence_transformers", None)

    with pytest.raises(nbw.TargetError, match=r'pip install "\.\[semantic\]"'):
        make()


def test_making_a_judge_loads_no_model_library(semantic):
    code = (
        "import sys; from nlu_batch_widgets.targets.semantic import MeaningJudge; "
        "MeaningJudge(); print('torch' in sys.modules)"
    )

    assert subprocess.check_output([sys.executable, "-c", code], text=True).strip() == "False"
