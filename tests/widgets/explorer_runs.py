"""Runs for the Explorer's tests and benchmark. Notebooks import them too."""

from dataclasses import replace

import numpy as np
import pandas as pd

import nlu_batch_widgets as nbw

MARKUP = "<img src=x onerror=alert(1)>"

# By hand: 4 of 8 pass, 3 fail and 1 is an error.
_SHOP = [
    ("where is my parcel", "Track", "Track", 0.95, None, "en", "web"),
    ("wo ist mein Paket", "Track", "Refund", 0.90, None, "de", "web"),
    ("I want my money back", "Refund", "Refund", 0.80, None, "en", "app"),
    ("Geld zurück bitte", "Refund", "Refund", 0.40, None, "de ", "app"),
    ("has it shipped", "Track", "None", 0.30, None, "en", None),
    ("sing me a song", "None", "Track", 0.60, None, None, "web"),
    ("tell me a joke", "None", "None", 0.70, None, " ", "app"),
    ("refund order 7", "Refund", None, None, "TimeoutError: no reply", "en", "web"),
]


def shop():
    columns = ["text", "intent", "predicted", "confidence", "error", "language", "channel"]
    rows = pd.DataFrame(_SHOP, columns=columns)
    suite = nbw.Suite(rows[["text", "intent", "language", "channel"]], name="Shop")
    said = rows[["confidence", "error"]].assign(intent=rows["predicted"])
    return nbw.Run(suite, said.assign(reason=[None, "Matched the rule 'Paket'.", *[None] * 6]), target="bot")


def with_predictions(run, **columns):
    return replace(run, predictions=run.predictions.assign(**columns), scale="absent")


def _spans(*rows):
    return pd.DataFrame(rows, columns=["case", "name", "start", "end", "parent"])


def pizza():
    """`Order` and its child `Size` are found; its child `Topping` is missed. An emoji comes first."""
    cases = pd.DataFrame({"text": ["🍕 a large ham pizza"], "intent": "Buy", "fully_labelled": True})
    found = [(0, "Order", 4, 19, None), (0, "Size", 4, 9, "Order")]
    suite = nbw.Suite(cases, _spans(*found, (0, "Topping", 10, 13, "Order")), name="Pizza")
    return nbw.Run(suite, pd.DataFrame({"intent": ["Buy"], "confidence": 0.5}), _spans(*found))


def marked_up():
    """Markup, and what Jupyter would typeset, in every place that holds somebody's text."""
    text = f"{MARKUP} </script> $5 or $6"
    cases = pd.DataFrame({"text": [text], "intent": f"a{MARKUP}", "fully_labelled": True, MARKUP: MARKUP})
    problems = pd.DataFrame({"row": [1], "severity": "warning", "message": MARKUP})
    suite = nbw.Suite(cases, _spans((0, f"e{MARKUP}", 0, 4, None)), name=MARKUP, problems=problems)
    said = pd.DataFrame({"intent": [f"b{MARKUP}"], "confidence": 0.5, "reason": MARKUP, "response": MARKUP})
    ranking = pd.DataFrame({"case": 0, "intent": [f"b{MARKUP}", f"a{MARKUP}"], "confidence": [0.5, 0.4]})
    return nbw.Run(suite, said, rankings=ranking, target=MARKUP)


def large(size, intents=150):
    """A tenth of the intents are wrong. A case has two or three entity labels, and a twentieth are missed."""
    random = np.random.default_rng(0)
    names = np.array([f"intent_{number:03}" for number in range(intents)])
    expected = random.integers(intents, size=size)
    wrong = random.random(size) < 0.1
    predicted = np.where(wrong, (expected + random.integers(1, 6, size)) % intents, expected)
    confidence = np.where(wrong, random.beta(2, 2, size), random.beta(8, 1.2, size))
    cases = pd.DataFrame(
        {
            "text": [f"from Leeds to Derby on Monday, booking {number}" for number in range(size)],
            "intent": names[expected],
            "fully_labelled": True,
            "channel": random.choice(["web", "app", "phone"], size),
            "customer": [f"customer {number}" for number in range(size)],
        }
    )
    each = _spans((0, "Origin", 5, 10, None), (0, "Destination", 14, 19, None), (0, "Date", 23, 29, None))
    labels = each.take(np.tile([0, 1, 2], size)).assign(case=np.repeat(np.arange(size), 3))
    labels = labels[(labels["name"] != "Date") | (labels["case"] % 2 == 0)]
    said = pd.DataFrame({"intent": names[predicted], "confidence": confidence})
    return nbw.Run(
        nbw.Suite(cases, labels, name="Generated"), said, labels[random.random(len(labels)) > 0.05]
    )
