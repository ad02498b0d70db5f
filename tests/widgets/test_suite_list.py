import io
import json

import pytest

from nlu_batch_widgets.widgets.workbench import actions
from tests.widgets.workbench import RefusedError, Visitor

UPLOAD = "My tests\r\ntext;intent\r\ncafé;order\r\n".encode("utf-16")


@pytest.fixture
def visitor(workspace):
    file = io.BytesIO(UPLOAD)
    file.name = "menu.csv"
    workspace.add_suite(file)
    return Visitor(workspace)


def test_a_download_is_the_original_or_says_first_what_its_format_loses(visitor, workspace, samples):
    assert visitor.ask("suites.original", suite=1) == ("menu.csv", UPLOAD)
    assert visitor.ask("suites.prepare", suite=1, format="kore-json")["problems"] == []
    name, content = visitor.ask("suites.prepared")
    assert (name, json.loads(content)) == ("menu.json", {"testCases": [{"input": "café", "intent": "order"}]})

    workspace.add_suite(io.StringIO("text,intent,expected_response\nhi,greet,Hello\n"), "Answers")
    assert visitor.ask("suites.prepare", suite=2, format="luis-batch")["loses"]


def test_a_new_suite_is_empty_and_needs_a_name_of_its_own(visitor, workspace):
    made = visitor.ask("suites.create", name=" FAQ ", description="Ours", tests_answers=True)

    assert (len(workspace.suite(made)), workspace.suite("FAQ").tests_answers) == (0, True)
    with pytest.raises(RefusedError, match="There is a suite 'menu' already"):
        visitor.ask("suites.retitle", suite=made, name="menu")


@pytest.mark.parametrize(
    ("action", "arguments"),
    [
        ("suites._rows", {}),
        ("os.system", {}),
        ("suites.about", {"suite": "menu"}),
        ("suites.about", {"x": 1}),
    ],
)
def test_only_actions_are_reached_and_only_with_their_own_arguments(visitor, action, arguments):
    with pytest.raises(RefusedError) as refusal:
        visitor.ask(action, **arguments)

    assert "Traceback" not in str(refusal.value)


def test_a_read_only_workbench_refuses_every_other_action_whatever_the_browser_sets(visitor, workspace):
    reader = Visitor(workspace, read_only=True)
    reader.workbench.set_state({"_hides_controls": False})
    for page in actions.PAGES:
        with pytest.raises(RefusedError, match="no action"):
            reader.ask(f"{page}.")
    others = [name for name, action in actions._ACTIONS.items() if not action.when_read_only]

    assert {"suites.delete", "suites.original", "chat.say"} <= set(others)
    for name in others:
        with pytest.raises(RefusedError, match="results only"):
            reader.ask(name)
    assert len(reader.ask("suites.listing")["suites"]) == 1


def test_a_description_that_would_swell_every_listing_is_refused(tmp_path):
    visitor = Visitor(tmp_path)
    with pytest.raises(RefusedError, match="2,000 characters"):
        visitor.ask("suites.create", name="Mine", description="x" * 2_001, tests_answers=False)
    suite = visitor.ask("suites.create", name="Mine", description="x" * 2_000, tests_answers=False)
    with pytest.raises(RefusedError, match="2,000 characters"):
        visitor.ask("suites.retitle", suite=suite, description="x" * 2_001)
