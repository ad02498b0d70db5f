"""The part of `python -m tests.real.rasa` that talks to an assistant through the REST webhook."""

import secrets

import pandas as pd
import yaml

import nlu_batch_widgets as nbw
from nlu_batch_widgets.targets import Rasa

_EXAMPLES = {
    "greet": ["hello", "hello there", "hi", "hi bot"],
    "book": ["fly to [Oslo](city)", "fly to [Bern](city)", "fly to [Riga](city)", "fly to [Lyon](city)"],
    "recall": ["where am I going", "where was that", "say where again"],
    "mute": ["be quiet", "quiet now", "keep quiet"],
}
_DOMAIN = {
    "version": "3.1",
    "intents": list(_EXAMPLES),
    "entities": ["city"],
    "slots": {
        "city": {
            "type": "text",
            "initial_value": "nowhere",
            "influence_conversation": False,
            "mappings": [{"type": "from_entity", "entity": "city"}],
        }
    },
    "responses": {
        "utter_greet": [{"text": "Hello.\n\nWhere to?"}],
        "utter_book": [{"text": "Booked."}],
        "utter_recall": [{"text": "You fly to {city}."}],
    },
}
_CASES = [
    ("one", "hello", "greet", "Hello.\n\nWhere to?"),
    ("one", "fly to Oslo", "book", "Booked."),
    ("one", "where am I going", "recall", "You fly to Oslo."),
    ("two", "fly to Bern", "book", "Booked."),
    ("two", "where was that", "recall", "You fly to Bern."),
    ("three", "say where again", "recall", "You fly to nowhere."),
    ("four", "be quiet", "mute", "Anything."),
]


def check_webhook(rasa, folder, pipeline):
    nlu = [
        {"intent": name, "examples": "".join(f"- {t}\n" for t in texts)} for name, texts in _EXAMPLES.items()
    ]
    rules = [
        {"rule": name, "steps": [{"intent": name}, {"action": f"utter_{name}"}]}
        for name in ("greet", "book", "recall")
    ]
    policy = {"name": "RulePolicy", "enable_fallback_prediction": False}
    config = {"recipe": "default.v1", "assistant_id": "talk", "language": "en"}
    files = {
        "talk.yml": {"version": "3.1", "nlu": nlu, "rules": rules},
        "domain.yml": _DOMAIN,
        "config.yml": config | {"pipeline": pipeline, "policies": [policy]},
        "channels.yml": {"rest": None},
    }
    for name, content in files.items():
        (folder / name).write_text(yaml.safe_dump(content), "utf-8")
    rasa.run("train", "--data", "talk.yml", "--fixed-model-name", "talk")

    cases = pd.DataFrame(_CASES, columns=["conversation", "text", "intent", "expected_response"])
    suite = nbw.load_suite(cases.assign(expected_capabilities="utter_" + cases["intent"]))
    token = secrets.token_hex(16)
    with rasa.server(
        "--model", "models/talk.tar.gz", "--credentials", "channels.yml", "--auth-token", token
    ) as url:
        run = nbw.run_suite(suite, Rasa(url, token=token), methods=["exact_match", "capability_use"])

    said, answered = run.predictions[:-1], cases[:-1]
    assert said["response"].tolist() == answered["expected_response"].tolist(), run.predictions
    assert said["intent"].tolist() == answered["intent"].tolist()
    assert list(map(list, said["capabilities"])) == [[f"utter_{name}"] for name in answered["intent"]]
    assert "no reply" in run.predictions["error"].iloc[-1]
    print("The webhook keeps conversations apart, and answers, intents, actions and silence are all right.")
