"""Inputs shared by the tests of Baseline's answers and of the semantic extra."""

import json

import pandas as pd

import nlu_batch_widgets as nbw

FAQ = {
    "What is the delivery cost?": "Delivery costs $5.",
    "When does the shop open?": "We open at 9 am.",
    "Can I return an item?": "You can return an item within 30 days.",
    "I can't sign in": "Use the forgot password link.",
}
REFUSAL = "Sorry, I don't know the answer to that."


def faq_suite(**columns):
    return nbw.Suite(pd.DataFrame({"text": list(FAQ), "expected_response": list(FAQ.values()), **columns}))


def exhibit(expected, answer, question="", method="compare_meaning"):
    return json.dumps([method, question, answer, expected, [], []])
