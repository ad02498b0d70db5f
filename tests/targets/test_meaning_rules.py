"""The parts of Compare meaning that need no model."""

import pytest
from hypothesis import given
from hypothesis import strategies as st

from nlu_batch_widgets.targets.semantic.figures import figures, respelled
from nlu_batch_widgets.targets.semantic.roles import swapped
from nlu_batch_widgets.targets.semantic.statements import LONGEST_STATEMENT, statements

PIECES = ["a", "one", "twenty", "first", "hundred", "and", "half", "1", "30", "$", ":", ",", ".", "-", "pm"]
TEXTS = st.text() | st.lists(st.sampled_from([*PIECES, "hour", "m", "k", "|", "*", "\n", " ", " "])).map(
    "".join
)


@pytest.mark.parametrize(
    ("one", "same", "different"),
    [
        ("14 days", "a fortnight", "14 weeks"),
        ("90 minutes", "1 hour and 30 minutes", "half an hour"),
        ("an hour and a half", "1 1/2 hours", "1 hour"),
        ("$1,250", "one thousand two hundred and fifty dollars", "€1,250"),
        ("US$2.5k", "2500 USD", "$250"),
        ("£5", "five pounds", "5 kg"),
        ("50 lb", "22.7 kg", "50 kg"),
        ("100 kg", "100 kilos", "101 kg"),
        ("3 pm", "15:00", "3 a.m."),
        ("noon", "12 pm", "midnight"),
        ("7:30", "7.30 in the evening", "7:45"),
        ("monthly", "per month", "weekly"),
        ("5 business days", "five working days", "5 calendar days"),
        ("21st", "twenty-first", "twelfth"),
        ("-5 °C", "-5 degrees Celsius", "5 °C"),
        ("0800 123 456", "0800-123-456", "0800 123 465"),
    ],
)
def test_figures_are_compared_by_value(one, same, different):
    [first], [second], [third] = map(figures, (one, same, different))

    assert first.equals(second)
    assert not first.equals(third)


def test_a_pronoun_or_part_of_a_word_is_no_figure():
    assert figures("First, someone often picks the new one for B2B.") == []


@given(TEXTS)
def test_any_text_agrees_with_itself(text):
    assert respelled(text, figures(text)) == text
    assert swapped(text, text) is None
    assert all(0 < len(statement) <= LONGEST_STATEMENT for statement in statements(text))


@given(st.lists(st.sampled_from(["tea", "milk.", "Sugar", "cups,"]), min_size=100, max_size=400))
def test_no_word_of_a_long_answer_is_dropped(words):
    assert " ".join(statements(" ".join(words))).split() == words


def test_markdown_becomes_statements_that_stand_alone():
    answer = (
        "Sure!\n## Rules\nYou **can't** bring:\n- knives [1]\n- [gas](https://example.com/9)\n\n"
        "Ask Dr. Lee by 9 a.m. Monday. It is\nfree.\n\n"
        "| Bag | Fee |\n|---|---|\n| Small | $5 |\n\nHope this helps!"
    )

    assert statements(answer) == [
        "Rules",
        "You can't bring:",
        "You can't bring: knives",
        "You can't bring: gas",
        "Ask Dr. Lee by 9 a.m. Monday.",
        "It is free.",
        "Bag, Fee",
        "Bag: Small, Fee: $5.",
    ]


def test_parties_that_change_places_are_noticed_but_a_reordering_is_not():
    assert swapped("Fly from Oslo to Rome.", "Fly from Rome to Oslo.") == ("Oslo", "Rome")
    assert swapped("Fly from Oslo to Rome.", "Fly to Oslo from Rome.") == ("from", "to")
    assert swapped("Fly from Oslo to Rome.", "Fly to Rome from Oslo.") is None
    assert swapped("We take Visa and Mastercard.", "We take Mastercard and Visa.") is None
