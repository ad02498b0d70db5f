"""Random suites and runs that use every field, with the characters that break writers."""

from dataclasses import replace

import pandas as pd
from hypothesis import strategies as st

import nlu_batch_widgets as nbw
from nlu_batch_widgets.suite import CASE_COLUMNS

PIECES = [*"ab ,;\t\"'\n\r=+-@|é🙂\u0301\x01<&", "_x0041_", "<r>", "</r>", "NA", "007", "Total"]
words = st.lists(st.sampled_from(PIECES), min_size=1, max_size=6).map("".join).filter(str.strip)
names = words.map(str.strip).filter(lambda name: name == name.strip("\x01"))
name_lists = st.lists(names, max_size=2).map(tuple)
values = st.none() | words | st.integers(-5, 5) | st.dictionaries(names, words, max_size=2)
confidences = st.floats(0, 1)


@st.composite
def entities(draw, text):
    entity = {"name": draw(names), "role": draw(st.none() | names), "value": draw(values)}
    solid = [index for index, character in enumerate(text) if not character.isspace()]
    if entity["value"] is None or draw(st.booleans()):
        first, last = sorted(draw(st.lists(st.sampled_from(solid), min_size=2, max_size=2)))
        entity |= {"start": first, "end": last + 1}
    return entity


@st.composite
def cases(draw):
    text = draw(words)
    return {
        "text": text,
        "intent": draw(names),
        "other_intents": draw(name_lists),
        "parent_intents": draw(name_lists),
        "entities": draw(st.lists(entities(text), max_size=2)),
        "fully_labelled": draw(st.booleans()),
        "channel": draw(st.none() | words),
    }


METHODS = ["exact_match", "keyword_match:any", "keyword_match", "text_similarity:82.5", "compare_meaning"]
method_lists = st.lists(
    st.sampled_from([*METHODS, "capability_use", "general_quality"]), max_size=2, unique=True
).map(tuple)
answers = st.fixed_dictionaries(
    {
        "expected_response": st.none() | words,
        "methods": method_lists,
        "keywords": name_lists,
        "expected_capabilities": name_lists,
        "source_passage": st.none() | words,
        "conversation": st.sampled_from([None, "1", "=b"]),
    }
)


@st.composite
def answer_suites(draw):
    asked = draw(st.sampled_from([cases(), st.fixed_dictionaries({"text": words})]))
    rows = [case | draw(answers) for case in draw(st.lists(asked, min_size=1, max_size=4))]
    return replace(nbw.load_suite(pd.DataFrame(rows)), methods=draw(method_lists))


intent_suites = st.lists(cases(), min_size=1, max_size=4).map(lambda rows: nbw.load_suite(pd.DataFrame(rows)))
suites = intent_suites | answer_suites()
judgements = st.fixed_dictionaries(
    {
        "method": st.sampled_from(["compare_meaning", "general_quality"]),
        "key": st.just("007e1"),
        "judge": names,
        "score": st.none() | st.floats(0, 100),
        "verdict": st.sampled_from([None, "pass", "invalid"]),
        "reason": st.none() | words,
        "error": st.none() | words,
    }
)


@st.composite
def predictions(draw, text):
    return nbw.Prediction(
        draw(st.none() | names | st.lists(names, min_size=2, max_size=2)),
        draw(st.none() | confidences),
        draw(st.lists(entities(text), max_size=2)),
        draw(st.dictionaries(names, confidences, max_size=2)),
        traits=draw(st.none() | name_lists),
        reason=draw(st.none() | names),
        response=draw(st.none() | words),
        capabilities=draw(st.none() | name_lists),
        sources=draw(st.lists(words, max_size=2)),
        details=draw(st.dictionaries(names, st.just({"scores": {"ML": 0.5}}), max_size=1)),
    )


@st.composite
def runs(draw):
    suite = draw(suites)
    replies = {text: draw(predictions(text)) for text in suite.cases["text"] if draw(st.integers(0, 5))}
    # These suites may lack what their methods need, which running would refuse.
    questions = replace(suite, cases=suite.cases[[*CASE_COLUMNS]])
    run = nbw.run_suite(questions, lambda text: replies.get(text) or 1 / 0, progress=False)
    judged = [
        {"case": case, **found}
        for case in range(len(suite) * suite.tests_answers)
        for found in draw(st.lists(judgements, max_size=2))
    ]
    return replace(run, suite=suite, judgements=pd.DataFrame(judged))


def assert_same_suite(left, right):
    pd.testing.assert_frame_equal(left.cases, right.cases, check_like=True)
    pd.testing.assert_frame_equal(left.entities, right.entities)
    assert left.methods == right.methods


def assert_same_results(left, right, exact=True):
    assert_same_suite(left.suite, right.suite)
    for name in ("predictions", "entities", "rankings", "judgements"):
        pd.testing.assert_frame_equal(getattr(left, name), getattr(right, name), check_exact=exact)
