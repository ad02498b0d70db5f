"""The four methods that need no model."""

import random
import re

import numpy as np
import pytest
from sklearn.feature_extraction.text import CountVectorizer
from sklearn.metrics.pairwise import cosine_similarity

import nlu_batch_widgets as nbw
from nlu_batch_widgets.keywords import split_keywords
from tests.scoring.answer_runs import answers, states

MANY_OTHERS = "{or}".join(f"absent{number}" for number in range(300))


def passes(method, responses, expected=None, **cases):
    return [
        state == "pass" for state in states(nbw.score(answers(responses, expected, **cases), methods=method))
    ]


def similarities(responses, expected):
    return nbw.score(answers(responses, expected), methods="Text similarity").answers["score"].tolist()


def test_exact_match_sets_aside_only_outer_spaces_line_ends_and_unicode_form():
    same = [" Café\nau lait\n", "Cafe\u0301\r\nau lait", "Café\rau lait"]
    different = ["café\nau lait", "Café au lait", "Café\nau  lait", "Café\nau lait.", "Cafe\nau lait"]
    assert passes("Exact match", same + different, "Café\nau lait") == [True] * 3 + [False] * 5


@pytest.mark.parametrize(
    ("cell", "keywords"),
    [
        ("refund, 30 days; receipt\r\nstore", ("refund", "30 days", "receipt", "store")),
        ("1,000 dollars", ("1,000", "dollars")),
        ("1,000 dollars,5 days", ("1,000 dollars", "5 days")),
        ('refund "30 days" “gift card”', ("refund", "30 days", "gift card")),
        ('"Smith, John"', ("Smith, John",)),
        ('5" screen, 7" screen', ('5" screen', '7" screen')),
        ('tea {OR} "iced coffee" milk', ("tea{or}iced coffee", "milk")),
        ("退款，收据、商店", ("退款", "收据", "商店")),
        (" , ;", ()),
    ],
)
def test_a_keyword_cell_is_split(cell, keywords):
    assert split_keywords(cell) == keywords


@pytest.mark.parametrize("others", ["", "{or}" + MANY_OTHERS], ids=["few", "many"])
def test_keywords_are_whole_words_in_any_case_and_script(others):
    rows = [
        ("rate", "That is accurate.", False),
        ("rate", "Accurate rates, and one RATE.", True),
        ("caf", "Un café", False),
        ("CAFÉ", "un cafe\u0301", True),
        ("Straße", "STRASSE 5", True),
        ("refund", "A _refund_ or **credit**", True),
        ("30 days", "within 30\u00a0\n days", True),
        ("30 days", "within 130 days", False),
        ("5", "It costs 3.5 or 5,000", False),
        ("you can", "No, you can’t return it", False),
        ("Ann", "That is Ann's seat", True),
        ("5", "It costs 5.", True),
        ("C++", "We use C++17", True),
        ("$5", "Only $50", False),
        ("a.c", "abc", False),
        ("don't", "I don’t know", True),
        ("days.", "Five days at most", True),
        ("tea{or}coffee", "Coffee?", True),
        ("退款", "我们会在五天内退款给您", True),
        ("iPhone", "请重启iPhone后再试", True),
        ("30日", "３０日以内です", True),
        ("30日", "130日以内です", False),
        ("คืนเงิน", "เราจะคืนเงินให้", True),
        ("ไม", "ไม่ได้", False),
        ("कम", "कमी है", False),
        ("✔", "Done ✔\ufe0f", True),
    ]
    found = passes("Keyword match", [row[1] for row in rows], keywords=[(row[0] + others,) for row in rows])
    assert [(*row[:2], result) for row, result in zip(rows, found, strict=True)] == rows


@pytest.mark.parametrize("others", ["", "{or}" + MANY_OTHERS], ids=["few", "many"])
def test_overlapping_phrases_are_found_as_a_regex_finds_them(others):
    choose = random.Random(0)

    def phrase(longest):
        return " ".join(choose.choices(["a", "b", "ab", "a-b"], k=choose.randint(1, longest)))

    rows = [(phrase(15), (phrase(3), phrase(3), phrase(2))) for _ in range(120)]
    expected = [all(re.search(rf"\b{keyword}\b", text) for keyword in wanted) for text, wanted in rows]
    keywords = [(wanted[0] + others, *wanted[1:]) for _, wanted in rows]
    assert passes("keyword_match", [text for text, _ in rows], keywords=keywords) == expected
    assert 10 < sum(expected) < 110


def test_all_keywords_are_needed_unless_any_will_do_and_the_expected_answer_can_list_them():
    run = answers(["refund with a receipt", "a refund", "no"], "refund, receipt")
    report = nbw.score(run, methods="Keyword match")
    assert states(report) == ["pass", "fail", "fail"]
    assert report.answers["reason"][1] == "Found 1 of 2 keywords. Missing “receipt”."
    assert states(nbw.score(run, methods="Keyword match:any")) == ["pass", "pass", "fail"]
    assert states(nbw.score(answers(["yes"], ", ;"), methods="Keyword match")) == ["invalid"]


def test_a_keyword_is_found_after_thousands_of_near_misses():
    assert passes("keyword_match", ["a" * 20_000 + " aaa", "a" * 20_000], "aaa") == [True, False]


@pytest.mark.parametrize(
    ("words", "gaps", "options"),
    [
        (["The", "the", "a", "rate", "30", "été", "ДОМ", "дом", "x2"], [" ", ", ", "-", "_", "!\n"], {}),
        (
            ["退款", "五天", "内可以", "ひらがな", "カード", "คืนเงิน"],
            [""],
            {"analyzer": "char", "ngram_range": (2, 2)},
        ),
    ],
    ids=["words", "pairs"],
)
def test_text_similarity_is_scikit_learns_cosine(words, gaps, options):
    choose = random.Random(1)
    texts = [
        "".join(choose.choice(words) + choose.choice(gaps) for _ in range(choose.randint(1, 120)))
        for _ in range(800)
    ]
    counts = CountVectorizer(**(options or {"token_pattern": r"[^\W_]+"})).fit_transform(texts)
    cosines = np.diag(cosine_similarity(counts[:400], counts[400:]))
    assert similarities(texts[:400], texts[400:]) == pytest.approx(100 * cosines)


def test_text_similarity_of_mixed_and_wordless_texts():
    # 重启, iphone and 吧, against 重启 and iphone.
    assert similarities(["重启iPhone吧"], "重启 IPHONE") == pytest.approx([100 * 2 / 6**0.5])
    assert similarities(["👍", "👎", "yes"], "👍") == [100, 0, 0]
    assert similarities(["…"], "yes") == [0]


def test_a_similarity_of_exactly_70_passes():
    assert passes("similarity", ["a b c d e f g x y z", "a b c d e f w x y z"], "a b c d e f g h i j") == [
        True,
        False,
    ]


def test_capability_use_needs_every_expected_one_and_a_target_that_can_tell():
    used = [("search", "REFUND ", "chat"), ("Search",), (), None, ("Search", "Refund")]
    run = answers(
        [*"abcd", None], said={"capabilities": used}, expected_capabilities=[("Search", "Refund")] * 5
    )
    report = nbw.score(run)
    assert states(report) == ["pass", "fail", "fail", "invalid", "pass"]
    assert report.answers["reason"][1] == "Did not use Refund. Used Search."
    assert "return `capabilities`" in report.answers["reason"][3]
