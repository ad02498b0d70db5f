import pandas as pd

import nlu_batch_widgets as nbw


def numbered(count):
    """Return a suite whose utterances are "0", "1", … and whose intents are "i0", "i1", …"""
    texts = [str(number) for number in range(count)]
    return nbw.load_suite(pd.DataFrame({"text": texts, "intent": [f"i{text}" for text in texts]}))


def right(text):
    return f"i{text}"


def all_right(run):
    return run.predictions["intent"].tolist() == run.suite.cases["intent"].tolist()
