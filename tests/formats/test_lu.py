import pytest

import nlu_batch_widgets as nbw
from tests.formats.support import covered, messages, pairs, refusal, rows, run_of, suite_of


def test_nested_labels_come_outermost_first():
    suite = suite_of("> !# @app.name = Café\n# Order\n- bring {@Item={@Count = two} teas} now\n")
    assert (suite.name, pairs(suite)) == ("Café", [("bring two teas now", "Order")])
    assert covered(suite) == [("Item", "two teas"), ("Count", "two")]
    assert rows(suite.entities, "parent") == [(None,), ("Item",)]


@pytest.mark.parametrize(
    ("label", "definition"),
    [
        ("City:to", ""),
        ("@to", "@ ml City hasRoles from, to"),
        ("@to", "@ prebuilt City from,to usesFeature Towns"),
        ("to", "$City:simple Roles=from, to"),
    ],
)
def test_a_role_is_found_in_each_spelling(label, definition):
    suite = suite_of(f"## Go\n- to {{{label}=Oslo}}\n\n{definition}\n")
    assert rows(suite.entities, "name", "role") == [("City", "to")]


def test_patterns_definitions_questions_and_links_are_not_cases():
    suite = suite_of(
        "[more](./more.lu)\n# Order\n- a {Item}\n- (a|one) tea\n- tea [please]\n* a \\{tea\\} (hot)\n"
        "@ list Item =\n  - tea :\n    - chai\n"
        "# ? When do you open\n- opening hours\n```\nAt 9.\n```\n# Deny\n+ no\n"
    )
    assert pairs(suite) == [("a {tea} (hot)", "Order"), ("no", "Deny")]
    for notice in ("3 lines left out (3, 4, 5)", "Line 1 ('[more](./more.lu)'): links", "a QnA question"):
        assert notice in messages(suite)


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        ("- a {@Drink=te", "braces don't pair up"),
        ("- a tea}", "braces don't pair up"),
        ("a tea", "not an utterance under an intent"),
        ("- " + "{a=" * 33 + "x" + "}" * 33, "limit of 32"),
    ],
)
def test_a_bad_line_is_named(line, cause):
    message = refusal(f"# Order\n- fine\n{line}\n")
    assert "Line 3" in message
    assert cause in message


TEST_OUTPUT = """> Total passed: 1/2
# Order
> PASS. Predicted intent: Order(0.9), None(1e-5)
> PASS. Predicted entities: a {@Drink=tea}
- a {@Drink=tea}
- a {@Drink}
> FAIL. Predicted intent: None(0.6)
> FAIL. Predicted entities: {@Drink=one} milk
- one {@Drink=milk}
"""


def test_test_output_is_a_run():
    run = run_of(TEST_OUTPUT)
    assert rows(run.predictions, "intent", "confidence") == [("Order", 0.9), ("None", 0.6)]
    assert rows(run.rankings, "case", "confidence") == [(0, 0.9), (0, 1e-5), (1, 0.6)]
    assert rows(run.entities, "case", "start", "end") == [(0, 2, 5), (1, 0, 3)]
    assert covered(suite_of(TEST_OUTPUT)) == [("Drink", "tea"), ("Drink", "milk")]


def test_an_utterance_without_its_prediction_is_refused():
    assert "Line 10 ('water')" in refusal(TEST_OUTPUT + "- water\n", run_of)


def test_the_public_test_output_passes_as_it_says(data):
    summary = nbw.score(nbw.load_run(data / "formats" / "luis" / "calendar-test-results.lu")).summary
    assert (summary["cases"], summary["pass_rate"], summary["entity_tp"]) == (17, 1, 22)
