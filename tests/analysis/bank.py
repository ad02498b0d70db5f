"""A small bot's training data and results, with one case for each kind of advice."""

import pandas as pd

import nlu_batch_widgets as nbw

MARKUP = "<img src=x onerror=alert(1)>"

TRAIN = [
    ("what is my balance", "Balance"),
    ("how much money do I have", "balance "),
    (f"freeze my card right now {MARKUP}", "Balance"),
    ("block my card", "Freeze"),
    ("send money to Ann", "Transfer"),
    ("pay the gas bill", "Pay"),
    ("open a savings account", "Open"),
    ("tell me a joke", "oos"),
]
# By hand: the first two leak, and 3 of 13 are right. Without the two, 2 of 11 are.
TESTS = [
    ("what is my balance", "Balance", "Balance"),
    (f"Freeze my card right now! {MARKUP}", "Freeze", "Balance"),
    ("move cash to the gas company", "Transfer", "Pay"),
    ("wire my rent", "Transfer", "Pay"),
    ("settle up with Bob", "Pay", "Transfer"),
    ("give Ann what I owe", "Pay", "Transfer"),
    ("what is the weather", "None", "Balance"),
    ("what is love", "None", "Balance"),
    ("how tall is Everest", "None", "Balance"),
    ("shift funds", "Transfers", "Transfer"),
    ("become a customer", "Open", "Balance"),
    ("start an account", "Open", "Open"),
    ("lock it", "Freeze", "Freeze"),
]


def train():
    labels = pd.DataFrame({"case": [4], "name": "Person", "start": 14, "end": 17})
    return nbw.Suite(pd.DataFrame(TRAIN, columns=["text", "intent"]), labels, name="Bank training")


def run():
    rows = pd.DataFrame(TESTS, columns=["text", "intent", "said"])
    labels = pd.DataFrame({"case": [3, 4], "name": ["Purpose", "Person"], "start": [8, 15], "end": [12, 18]})
    said = pd.DataFrame({"intent": rows["said"], "confidence": [0.9] * 12 + [0.4]})
    return nbw.Run(nbw.Suite(rows[["text", "intent"]], labels, name="Bank"), said)
