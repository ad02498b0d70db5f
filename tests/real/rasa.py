"""Checks `targets.Rasa` against a real server: `python -m tests.real.rasa [--train FILE --test FILE]`."""

import argparse
import json
import math
import secrets
import tempfile
import warnings
from dataclasses import replace
from pathlib import Path

import numpy as np
import pandas as pd
import yaml

import nlu_batch_widgets as nbw
from nlu_batch_widgets.targets import Rasa

from .rasa_process import RasaProcess
from .rasa_webhook import check_webhook

LIGHT_PIPELINE = [
    {"name": "WhitespaceTokenizer"},
    {"name": "CountVectorsFeaturizer"},
    {"name": "LogisticRegressionClassifier"},
    {"name": "CRFEntityExtractor"},
]
EDGE_PIPELINE = [
    *LIGHT_PIPELINE,
    {"name": "RegexEntityExtractor"},
    {"name": "ResponseSelector", "epochs": 60, "random_seed": 1},
    {"name": "FallbackClassifier", "threshold": 0.72, "ambiguity_threshold": 0.0},
]
CITIES = ("Oslo", "Bern", "Riga", "Lyon", "Graz", "Cork")
EDGE_EXAMPLES = {
    "book": [f"{verb} to [{city}](city)" for city in CITIES for verb in ("fly", "book a flight")],
    "greet": [f"{word} {rest}" for word in ("hello", "hi", "hey") for rest in ("there", "bot", "you", "all")],
    "faq/hours": [f"what opening hours {rest}" for rest in ("today", "now", "apply", "hold", "are", "exist")],
    "faq/pets": [
        f"what about dogs {rest}" for rest in ("onboard", "aboard", "inside", "then", "too", "here")
    ],
}


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--train", type=Path, help="Rasa YAML; by default the demo's training data")
    parser.add_argument("--test", type=Path, help="Rasa YAML; by default the demo's suite")
    parser.add_argument("--environment", type=Path, default=Path("build/rasa"), help="where to install Rasa")
    options = parser.parse_args()
    if bool(options.train) != bool(options.test):
        parser.error("give both --train and --test, or neither")
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        rasa = RasaProcess(options.environment.resolve(), folder)
        rasa.install()
        if options.train:
            check_figures(rasa, folder, options.train.resolve(), options.test.resolve())
        else:
            # Rasa has no place for the demo's nested entities, which is beside the point here.
            warnings.filterwarnings("ignore", "Saving")
            nbw.demo.train().save(folder / "train.yml", allow_loss=True)
            nbw.demo.suite().save(folder / "test.yml", allow_loss=True)
            check_figures(rasa, folder, folder / "train.yml", folder / "test.yml")
            check_edges(rasa, folder)
            check_webhook(rasa, folder, LIGHT_PIPELINE)
    print("All checks passed.")


def trained(rasa, folder, name, pipeline, data):
    config = {"recipe": "default.v1", "assistant_id": name, "language": "en", "pipeline": pipeline}
    (folder / "config.yml").write_text(yaml.safe_dump(config), "utf-8")
    rasa.run("train", "nlu", "--nlu", data, "--config", "config.yml", "--fixed-model-name", name)
    return f"models/{name}.tar.gz"


def check_figures(rasa, folder, train, test):
    model = trained(rasa, folder, "light", LIGHT_PIPELINE, train)
    rasa.run("test", "nlu", "--nlu", test, "--model", model, "--no-plot")
    theirs = json.loads((folder / "results" / "intent_report.json").read_text("utf-8"))

    suite, token = as_rasa_counts(nbw.load_suite(test, none_intents=[])), secrets.token_hex(16)
    with rasa.server("--model", model, "--auth-token", token) as url:
        report = nbw.score(nbw.run_suite(suite, Rasa(url, token=token)))
        check_refusal(suite, Rasa(url, token="not-the-token"))
        check_refusal(suite, Rasa(url))

    assert report.summary["errors"] == 0
    averages = {"accuracy", "macro avg", "micro avg", "weighted avg"}
    ours = report.intents.set_index("intent")
    assert theirs.keys() - averages == set(suite.intent_names)
    for intent in suite.intent_names:
        for our_name, their_name in ("precision", "precision"), ("recall", "recall"), ("f1", "f1-score"):
            # Rasa writes 0 where a figure is undefined.
            figure = 0 if pd.isna(ours.loc[intent, our_name]) else ours.loc[intent, our_name]
            assert math.isclose(figure, theirs[intent][their_name]), (
                intent,
                our_name,
                figure,
                theirs[intent],
            )
        assert ours.loc[intent, "support"] == theirs[intent]["support"], intent
    assert math.isclose(report.summary["weighted_f1"], theirs["weighted avg"]["f1-score"])
    print(
        f"{len(suite)} cases, accuracy {report.summary['accuracy']:.4f}: precision, recall, F1 and support "
        f"equal those of `rasa test nlu` for all {len(suite.intent_names)} intents."
    )


def as_rasa_counts(suite):
    """Rasa's intent report drops repeated examples, and counts `faq/hours` as `faq`."""
    suite = suite.take(np.flatnonzero(~suite.cases.duplicated(["text", "intent"])))
    return replace(
        suite, cases=suite.cases.assign(intent=suite.cases["intent"].str.replace("/.*", "", regex=True))
    )


def check_refusal(suite, target):
    try:
        nbw.run_suite(suite, target)
    except nbw.TargetError as error:
        assert "401" in str(error) and "--auth-token" in str(error) and "not-the-token" not in str(error), (
            error
        )
    else:
        raise AssertionError("The server let us in without its token.")


def check_edges(rasa, folder):
    examples = [
        {"intent": intent, "examples": "".join(f"- {text}\n" for text in texts)}
        for intent, texts in EDGE_EXAMPLES.items()
    ]
    lookup = {"lookup": "city", "examples": "".join(f"- {city}\n" for city in CITIES)}
    responses = {f"utter_{name}": [{"text": name}] for name in EDGE_EXAMPLES if "/" in name}
    data = {"version": "3.1", "nlu": [*examples, lookup], "responses": responses}
    (folder / "edges.yml").write_text(yaml.safe_dump(data), "utf-8")
    model, secret = trained(rasa, folder, "edges", EDGE_PIPELINE, "edges.yml"), secrets.token_hex(32)

    cases = {
        "  \t fly to Oslo ": "book",
        "👩‍👩‍👧 🎉 fly to Oslo": "book",
        "/fly to Oslo": "book",
        "/hello": "greet",
        "hello": "greet",
        "hello what fly to": "None",
        "what opening hours today": "faq/hours",
        "what about dogs onboard": "faq/pets",
    }
    suite = nbw.load_suite(pd.DataFrame({"text": list(cases), "intent": list(cases.values())}))
    with rasa.server("--model", model, "--jwt-secret", secret) as url:
        run = nbw.run_suite(suite, Rasa(url, secret=secret))
        check_refusal(suite, Rasa(url, secret=secret[::-1]))

    said = run.predictions
    assert said["error"].isna().all(), said["error"].dropna().tolist()
    assert said["intent"].fillna("None").tolist() == list(cases.values()), run.rankings
    assert said["confidence"][said["intent"].isna()].isna().all()
    assert said["confidence"][3] == said["confidence"][4] < 1
    assert "best guess" in said["reason"][5]
    found = [(e.case, list(cases)[e.case][e.start : e.end]) for e in run.entities.itertuples()]
    assert found == [(0, "Oslo"), (1, "Oslo"), (2, "Oslo")], found
    print("Offsets, repeated spans, slashes, the fallback, retrieval intents and JWTs are all right.")


if __name__ == "__main__":
    main()
