import json
import re

import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import nlu_batch_widgets as nbw
from nlu_batch_widgets.authoring.logs import mask

PERSONAL = {
    "[email]": "kim@example.com|Kim.O'Neil+bot@mail.example.co.uk"
    "|kim @ example.com|kim@ example.com|kim @example.com"
    "|kim(at)example(dot)com|kim [at] example.com|kim dot lee at example dot com|kim at gmail.com|kim@gmail"
    "|kim@example,com|jörg@bücher.example|kim＠example．com|5551234567@example.com|kim%40example.com"
    "|kim@例え.jp|राम@उदाहरण.भारत|kim@company..com|kim@@example.com|kim&#64;example.com|kim﹫example.com"
    "|kim\u00a0@\u00a0example.com|kim\u200b@example.com",
    "[phone]": "+44 7700 900123|+44 (0)20 7946 0958|(555) 010-4477"
    "|555.010.4477|555 - 010 - 4477|5550104477|555-0104"
    "|06.12.34.56.78|06 12 34 56 78|0044 20 7946 0958|030/1234567|+1 (555) 010–4477|٠٥٠١٢٣٤٥٦٧|९८७६५ ४३२१०"
    "|０９０ー１２３４ー５６７８|20 12 34 56|+45 20123456|5 5 5 0 1 0 4 4 7 7|(11) 91234-5678|0470/12.11.10"
    "|+7 912 345-10-11|(+34) 612 345 678|555\u00a0010\u00a04477|612 345 678|1-800-555-0104|06-12345678"
    "|20123456|5550104|912 34567|22 123 456|03 123456|555/0104|555,010,4477|555%20010%204477",
    "[card]": "4111111111111111|4111 1111 1111 1111|4111-1111-1111-1111|4111.1111.1111.1111|3782 822463 10005"
    "|4111, 1111, 1111, 1111|٤١١١ ١١١١ ١١١١ ١١١١|4111  1111  1111  1112|4111 2019 2020 1111"
    "|4111+1111+1111+1111",
    "[account]": "GB29 NWBK 6016 1331 9268 19|DE89370400440532013000",
}
HARMLESS = (
    "2025-03-01|01/03/2025|1.3.2025|01-03-25|2025-03-01 09:30:15|2025-03-01T09:30:15.123Z"
    "|12/03/2025 10.30|9:30-17:00|9.30-10.30|0900-1700|2019-2023|£1,250,000.00|$125000000|1 250 000 €"
    "|1.250.000,50 EUR|12.50 13.75 14.00|500-1000|order 123456|order 12345678|room 101|2 @ 3.50"
    "|meet @ 5|@support|look at example.com|51.5073509|version 10.2.3|01/03/2025 - 05/03/2025"
    "|2025-03-01 2025-03-05|٢٠٢٥/٠٣/٠١|1,234,567,890|(2025-03-01)|2025-03-01T09:30:15+01:00"
    "|20250301|2025 03 01|March 15 2025 10 am|01 03 2025|1500000"
    "|ORD-1234567|#1234567|ticket number is 1234567"
    "|2500000000 VND|100 000 000|100000-200000|75000000 yen|a salary of 1234567"
    "|2 tickets for the high street|a 3 hour drive|my name is misspelled|my name is not on it|I am Sorry"
)
EXAMPLES = [(typed, word) for word, all_typed in PERSONAL.items() for typed in all_typed.split("|")]
SEEDED = settings(max_examples=150, derandomize=True, deadline=None)


def as_logged(texts):
    return nbw.load_log(pd.DataFrame({"text": texts})).turns["text"].tolist()


@pytest.mark.parametrize("around", ["{}", "it is {}.", "it is {}, thanks", "我的是{}谢谢", "use '{}' now"])
def test_details_are_masked_as_people_type_them(around):
    typed, expected = ([around.format(each) for each in column] for column in zip(*EXAMPLES, strict=True))

    assert dict(zip(typed, map(mask, typed), strict=True)) == dict(zip(typed, expected, strict=True))
    assert as_logged(typed) == expected


def test_dates_times_prices_and_short_numbers_stay():
    texts = [f"it was {each} then" for each in HARMLESS.split("|")]

    assert list(map(mask, texts)) == texts


@pytest.mark.parametrize(
    ("typed", "expected"),
    [
        ("call 20123456", "call [phone]"),
        ("请发到 张伟@例子.中国", "请发到 [email]"),
        ("たろう@example.jp", "[email]"),
        ("สมชาย@ตัวอย่าง.ไทย", "[email]"),
        ("my email is kim at acme.org", "my email is [email]"),
        ("$ 555 010 4477", "$ [phone]"),
        ("555 010 4477 12/03/2025 10:30", "[phone] 12/03/2025 10:30"),
        ("2025-03-01 555 010 4477", "2025-03-01 [phone]"),
        ("send £20 555 010 4477", "send £20 [phone]"),
        ("send 555 010 4477 £20", "send [phone] £20"),
        ("4111 1111 1111 1111 12/27", "[card] 12/27"),
        ("4111 1111 1111 1111 $", "[card] $"),
        ("555 010 4477 20 euros", "[phone] 20 euros"),
        ("07700 900123 10am", "[phone] 10am"),
        ("call about 1 000 000", "call about 1 000 000"),
        ("use four one five five five five zero one three two", "use [phone]"),
        ("to Flat 3, 45 Elm Rd, Leeds LS1 4AP by noon", "to [address] by noon"),
        ("it's 350 5th Ave, Apt 4B", "it's [address]"),
        ("12 rue de la Paix, Hauptstraße 5 or Calle Mayor 15", "[address], [address] or [address]"),
        ("zip code 94107", "zip code [address]"),
        ("hi, my name is john smith and I need help", "hi, my name is [name] and I need help"),
        ("Mrs. Van der Berg is at 7 Acacia Close", "Mrs. [name] is at [address]"),
        ("I'm Priya Raman, on 555 010 4477", "I'm [name], on [phone]"),
        ("a@example.com,b@example.com", "[email],[email]"),
    ],
)
def test_neighbours_are_told_apart(typed, expected):
    assert [mask(typed), *as_logged([typed])] == [expected, expected]


@pytest.mark.parametrize("unit", ["straße", "ﬁ", "a-", "1 Aa ", "Mr ", "a dot ", "1,"])
def test_the_longest_lines_do_not_make_the_patterns_backtrack(unit):
    text = unit * (20_000 // len(unit))

    assert mask(f"{text} @ ! kim@example.com").endswith("! [email]")


@st.composite
def numbers(draw):
    zero = ord(draw(st.sampled_from("0٠۰०０")))
    sizes = draw(
        st.sampled_from([(10,), (3, 3, 4), (5, 6), (2, 2, 2, 2, 2), (2, 4, 4), (4, 4, 4, 4), (4, 6, 5)])
    )
    digits = st.integers(0, 9).map(lambda digit: chr(zero + digit))
    groups = ["".join(draw(st.lists(digits, min_size=size, max_size=size))) for size in sizes]
    return draw(st.sampled_from(["", "+", "+1 "])) + draw(
        st.sampled_from([" ", "-", ".", " - ", "\u2011"])
    ).join(groups)


words = st.text("abcdefé🙂", min_size=1, max_size=6)
addresses = st.from_regex(r"[a-z0-9][a-z0-9._+-]{0,9}@[a-z0-9]{1,8}\.[a-z]{2,4}", fullmatch=True)


@SEEDED
@given(words, numbers() | addresses, words)
def test_nothing_is_left_of_a_detail_and_nothing_else_changes(before, detail, after):
    masked = mask(f"{before} {detail} {after}")

    assert re.fullmatch(rf"{before} \[(phone|card|email)\] {after}", masked)
    assert mask(masked) == masked


@SEEDED
@given(
    st.datetimes(pd.Timestamp("1950-01-01"), pd.Timestamp("2050-01-01")), st.integers(0, 10**10), st.data()
)
def test_any_date_and_price_stay(moment, pennies, data):
    shape = data.draw(
        st.sampled_from(["%Y-%m-%d %H:%M:%S", "%d/%m/%Y %H:%M", "%m-%d-%Y", "%d.%m.%Y", "%d.%m.%y"])
    )
    text = f"call on {moment:{shape}} about ${pennies / 100:.2f} or {pennies / 100:,.2f} euros"

    assert mask(text) == text


@settings(SEEDED, max_examples=15)
@given(st.lists(words | numbers() | addresses, min_size=4, max_size=12))
def test_labels_stay_on_their_words(parts):
    text, labels = "", []
    for part in parts:
        labels.append({"name": "part", "start": len(text), "end": len(text) + len(part), "value": part})
        text += part + " and "

    suite = nbw.load_log(
        pd.DataFrame({"text": [text], "intent": "a", "entities": json.dumps(labels)})
    ).successful()

    masked, found = suite.cases["text"][0], suite.entities
    assert [masked[start:end] for start, end in zip(found["start"], found["end"], strict=True)] == list(
        map(mask, parts)
    )
    assert found["value"].dropna().tolist() == [part for part in parts if mask(part) == part]
