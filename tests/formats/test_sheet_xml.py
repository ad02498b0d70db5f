"""Workbooks as an independent reader sees them."""

import io

import numpy as np
import openpyxl
import pandas as pd
import pytest

import nlu_batch_widgets as nbw
from nlu_batch_widgets.formats.workbook_writing import workbook_bytes


def test_every_kind_of_cell_keeps_its_type_and_format():
    table = pd.DataFrame(
        {
            "text": [" =1+1 <b>&amp;\n", None, "007"],
            "rate": [0.25, np.nan, 1e-9],
            "count": pd.array([1, None, 2**40], "Int64"),
            "flag": pd.array([True, None, False], "boolean"),
            "kind": pd.Categorical(["a", None, "b"]),
            "mixed": pd.Series([3, "3", True], dtype=object),
        }
    )

    book = openpyxl.load_workbook(io.BytesIO(workbook_bytes({"Empty": table[:0], "Full": table})), True)

    assert list(book["Empty"].values) == [tuple(table.columns)]
    assert list(book["Full"].values)[1:] == [
        (" =1+1 <b>&amp;\n", 0.25, 1, True, "a", 3),
        (None, None, None, None, None, "3"),
        ("007", 1e-9, 2**40, False, "b", True),
    ]
    assert [cell.number_format for cell in book["Full"][2][:3]] == ["@", "0.000", "General"]


def test_rows_follow_on_across_blocks_and_odd_characters_come_back():
    texts = [f"case {number}" for number in range(20_000)] + ["a\x01\r\nb _x0041_ _x005F_x0041_"]

    content = workbook_bytes({"Cases": pd.DataFrame({"text": texts, "intent": "a"})})

    assert nbw.load_suite(io.BytesIO(content)).cases["text"].tolist() == texts


def test_a_row_too_many_is_refused():
    with pytest.raises(nbw.SuiteError, match="holds 1,048,575 rows, not 1,048,576"):
        workbook_bytes({"Cases": pd.DataFrame({"number": np.zeros(1_048_576)})})
