import json


def exhibit(expected, answer, question="", method="compare_meaning"):
    return json.dumps([method, question, answer, expected, [], []])
