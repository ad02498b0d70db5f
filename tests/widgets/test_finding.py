"""The Explorer's search and paging, against the plain Python way to do each."""

import numpy as np
import pandas as pd
import pyarrow as pa
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import nlu_batch_widgets as nbw
from nlu_batch_widgets.widgets.explorer import search
from nlu_batch_widgets.widgets.explorer.index import CaseIndex
from tests.widgets.explorer_runs import large, shop, with_predictions

LETTERS = "aAbB@`.*éÉяЯрР東🍕"
words = st.text(LETTERS, max_size=6)


@settings(max_examples=120, deadline=None)
@given(st.lists(st.none() | words, max_size=12), st.text(LETTERS, min_size=1, max_size=3), st.integers(0, 40))
def test_a_search_finds_what_python_finds_in_the_lowered_text(cells, wanted, padding):
    # Padding makes matches rare, which takes another path than common ones do.
    cells = [*cells, *["-" * 20] * padding, *cells]
    chunks = pa.chunked_array([cells[:3], cells[3:]], pa.large_string())
    column = pd.Series(pd.array(chunks, "str"))[1:]

    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(search, "_BLOCK_BYTES", 300)
        found = search.containing(column, wanted)

    assert found.tolist() == [wanted.lower() in (cell or "").lower() for cell in cells[1:]]


@pytest.mark.parametrize(
    ("text", "wanted"),
    [("İstanbul", "ist"), ("ΟΔΟΣ", "οδος"), ("(a+)+$", "(A+)+$"), ("é" * 1000, "É" * 1000)],
)
def test_a_search_knows_odd_letter_cases_and_no_pattern(text, wanted):
    assert search.containing(pd.Series([text, "a" * 5000 + "!"]), wanted).tolist() == [True, False]


def test_too_long_a_search_is_refused():
    with pytest.raises(ValueError, match="may have 1,000 characters"):
        nbw.Explorer(shop()).search = "a" * 1001


@pytest.mark.parametrize("order", ["confident", "unsure"])
def test_pages_join_up_to_a_stable_sort_with_missing_confidences_last(order):
    confidence = pd.Series(np.random.default_rng(0).choice([0, 0.2, 0.5, 1, np.nan], 95))
    index = CaseIndex(with_predictions(large(95), confidence=confidence), None, with_answers=False)

    pages = [
        index.ordered(np.arange(95), order, None, slice(first, first + 10)) for first in range(0, 95, 10)
    ]

    expected = confidence.sort_values(ascending=order == "unsure", kind="stable").index
    assert np.concatenate(pages).tolist() == expected.tolist()
