import io
from dataclasses import replace

import pytest

import nlu_batch_widgets as nbw
from nlu_batch_widgets.formats.registry import READERS
from nlu_batch_widgets.widgets.workbench.pages import import_findings
from tests.widgets.workbench import RefusedError, Visitor

TESTS = "text,intent\nhello,greet\ntwo teas,order\n"


@pytest.fixture
def visitor(workspace):
    return Visitor(workspace)


def upload(visitor, content, name="tests.csv", **choices):
    content = content.encode() if isinstance(content, str) else content
    file = visitor.ask("imports.begin", name=name, size=len(content))["file"]
    for offset in range(0, len(content), 5_000):
        visitor.ask("imports.chunk", file=file, offset=offset, buffers=[content[offset : offset + 5_000]])
    return file, visitor.ask("imports.read", file=file, **choices)


def test_nothing_is_stored_before_the_reader_says_so_and_then_the_bytes_are(visitor, workspace):
    content = "My tests\r\ntext;intent\r\n今日;order\r\n".encode("cp932")
    file, found = upload(visitor, content, encoding="cp932")
    assert (found["name"], found["suite"]["preview"][0]["parts"]) == ("tests", [["今日", []]])
    assert workspace.suites().empty

    assert visitor.ask("imports.store", file=file, name=" Menu ", description="Ours") == {
        "suite": 1,
        "run": None,
    }

    assert (workspace.original("Menu"), workspace.suite(1).description) == (("tests.csv", content), "Ours")
    with pytest.raises(RefusedError, match="no longer here"):
        visitor.ask("imports.read", file=file)


def test_offered_names_are_free_and_a_taken_one_loses_no_upload(visitor, workspace):
    workspace.add_suite(io.StringIO(TESTS), "tests")
    (file, first), (_, second) = upload(visitor, TESTS), upload(visitor, TESTS, "tests.txt")
    assert (first["name"], second["name"]) == ("tests 2", "tests 3")

    with pytest.raises(RefusedError, match="Choose another name"):
        visitor.ask("imports.store", file=file, name="tests")
    assert visitor.ask("imports.store", file=file, name="Other")["suite"] == 2


def test_every_bad_row_can_be_reached_and_good_rows_need_consent(visitor, workspace):
    file, found = upload(visitor, TESTS + ",lost\n" * 250)
    pages = [visitor.ask("imports.problems", file=file, severity="error", page=page) for page in range(3)]

    rows = [message.partition(":")[0] for page in pages for message in page["messages"]]
    assert (found["bad_rows"], rows) == (250, [f"Row {row}" for row in range(4, 254)])
    with pytest.raises(RefusedError, match="good rows only"):
        visitor.ask("imports.store", file=file, name="Some")
    assert workspace.suites().empty
    visitor.ask("imports.store", file=file, name="Some", good_rows_only=True)
    assert len(workspace.suite("Some")) == 2


@pytest.mark.parametrize("content", ["", "text,intent\n,lost\n", "{", b"PK\x03\x04", b"\x00\xff" * 9])
def test_a_file_with_no_good_row_gets_a_sentence_and_makes_no_suite(visitor, content):
    file, found = upload(visitor, content)

    assert (found["suite"], found["refusal"].split()[0]) == (None, "tests.csv")
    with pytest.raises(RefusedError, match="can't be imported"):
        visitor.ask("imports.store", file=file, name="None", good_rows_only=True)


def test_the_preview_cuts_an_utterance_at_its_labels(visitor):
    _, found = upload(visitor, "# Order\n- 🙂 {@Item={@Count=two} teas} to {@Room=9}\n", "menu.lu")

    assert found["suite"]["preview"][0]["parts"] == [
        ["🙂 ", []],
        ["two teas", ["Item", "Count"]],
        [" to ", []],
        ["9", ["Room"]],
    ]


def test_every_format_has_a_title_and_every_encoding_exists():
    assert {reader.name for reader in READERS} <= import_findings.FORMAT_TITLES.keys()
    assert {"a".encode(name).decode(name) for name in import_findings.ENCODINGS} == {"a"}


@pytest.mark.parametrize("name", ["ten_predictions.csv", "run_version_1.nlurun"])
def test_results_become_a_suite_with_its_run(visitor, workspace, samples, name):
    run = nbw.load_run(samples / name)
    if run.profile:
        (workspace.folder / "nlu-batch.toml").write_text(f"[profiles.{run.profile}]\ndashboard = true\n")
    file, _ = upload(visitor, (samples / name).read_bytes(), name)

    stored = visitor.ask("imports.store", file=file, name="Recorded")

    assert workspace.runs()[["id", "suite_id"]].to_numpy().tolist() == [[stored["run"], stored["suite"]]]
    assert workspace.load_run(stored["run"]).predictions.equals(run.predictions)


def test_results_with_no_labels_are_joined_to_a_stored_suite(visitor, workspace):
    workspace.add_suite(io.StringIO(TESTS), "Menu")
    file, found = upload(visitor, "text,predicted\ntwo teas,greet\nhello,greet\n", "monday.csv")
    assert (found["suite"], found["reason"]) == (None, "suite")

    visitor.ask("imports.read", file=file, results=True, into=1)

    assert visitor.ask("imports.store", file=file, name="") == {"suite": 1, "run": 1}
    assert workspace.runs().iloc[0][["suite_id", "target", "accuracy"]].tolist() == [1, "monday", 0.5]


@pytest.mark.parametrize("results", [True, False])
def test_a_run_under_a_profile_shows_only_while_that_profile_does(visitor, workspace, samples, results):
    path, settings = workspace.folder / "saved.nlurun", workspace.folder / "nlu-batch.toml"
    replace(nbw.load_run(samples / "ten_predictions.csv"), profile="boss").save(path)
    file, found = upload(visitor, path.read_bytes(), results=results)
    assert found["suite"] is None
    assert "may not show that profile" in found["refusal"]

    settings.write_text("[profiles.boss]\ndashboard = true\n")
    visitor.ask("imports.read", file=file, results=results)
    visitor.ask("imports.store", file=file, name="Boss")
    settings.write_text("[profiles.boss]\n")

    assert (len(workspace.suites()), visitor.ask("suites.listing")["suites"]) == (1, [])


def test_a_run_that_cannot_be_stored_leaves_no_suite(visitor, workspace, monkeypatch):
    def full(*_):
        raise OSError("The disk is full")

    monkeypatch.setattr(nbw.Workspace, "add_run", full)
    file, _ = upload(visitor, "text,intent,predicted\nhi,a,b\n")

    with pytest.raises(RefusedError, match=r"^That did not work: The disk is full\.$"):
        visitor.ask("imports.store", file=file, name="Lost")
    assert (len(workspace.suites()), len(workspace.deleted_suites())) == (0, 0)


def test_added_cases_keep_their_own_ids_conversations_and_columns_apart(visitor, workspace):
    workspace.add_suite(io.StringIO("id,conversation,text,expected_response\na,1,hi,Hello\n"), "Talk")
    more = "id,conversation,text,expected_response,team\na,1,tea,Which?,bar\nb,1,green,Coming,bar\n"
    file, _ = upload(visitor, more, results=False, into=1)

    visitor.ask("imports.store", file=file, name="")

    suite = workspace.suite(1)
    assert (list(suite.cases["text"]), suite.earlier_turns()) == (["hi", "tea", "green"], {2: [1]})
    assert (suite.cases["id"].nunique(), list(suite.cases["team"].fillna(""))) == (3, ["", "bar", "bar"])
    assert len(workspace.suite(1, revision=1)) == 1


def test_added_cases_keep_their_labels(visitor, workspace, samples):
    workspace.add_suite(io.StringIO(TESTS), "Menu")
    file, _ = upload(visitor, (samples / "kore_suite.json").read_bytes(), results=False, into=1)

    visitor.ask("imports.store", file=file, name="")

    assert workspace.suite(1).take(range(2, 11)).tests_the_same(nbw.load_suite(samples / "kore_suite.json"))


@pytest.mark.parametrize(
    "content",
    [
        "# Greet\n- hello\n[more]({path})\n- [more]({path}#Secret)\n",
        "nlu:\n- intent: greet\n  examples: !include {path}\n- intent: bye\n  examples: |\n    - bye\n",
        "## intent:greet\n- hello\n\n## lookup:words\n{path}\n",
        "{path}",
    ],
    ids=[".lu", "YAML", "Markdown", "a bare path"],
)
def test_neither_a_name_nor_a_reference_is_followed(visitor, tmp_path, content):
    path = tmp_path / "other.lu"
    path.write_text("# Secret\n- swordfish\n")

    _, found = upload(visitor, content.format(path=path), str(path))

    assert "swordfish" not in str(found)
    assert found["refusal"] or found["suite"]["cases"] == 1


def test_sizes_are_refused_before_anything_is_sent_and_leaving_makes_room(visitor):
    with pytest.raises(RefusedError, match="larger than the 100 MB"):
        visitor.ask("imports.begin", name="big.csv", size=100 * 2**20 + 1)
    for _ in range(3):
        visitor.ask("imports.begin", name="big.csv", size=100 * 2**20)
    with pytest.raises(RefusedError, match="no room"):
        visitor.ask("imports.begin", name="small.csv", size=1)
    visitor.ask("imports.discard")
    assert upload(visitor, TESTS)[1]["suite"]["cases"] == 2


@pytest.mark.parametrize(("offset", "chunk"), [(1, b"ab"), (0, b"abcde"), (0, b"")])
def test_a_chunk_out_of_place_or_too_long_is_refused_and_so_is_half_a_file(visitor, offset, chunk):
    file = visitor.ask("imports.begin", name="tests.csv", size=4)["file"]

    with pytest.raises(RefusedError, match="did not arrive whole"):
        visitor.ask("imports.chunk", file=file, offset=offset, buffers=[chunk])
    with pytest.raises(RefusedError, match="did not arrive whole"):
        visitor.ask("imports.read", file=file)


def test_training_data_is_told_from_tests_by_its_name(visitor):
    names = ["bankTest.csv", "constraints.csv", "nlu.csv", "bank_train.csv"]

    likeness = [upload(visitor, TESTS, name)[1]["trains"] for name in names]

    assert likeness[0] < likeness[1] < likeness[2] < likeness[3]


def test_a_read_only_dashboard_takes_no_file(workspace):
    with pytest.raises(RefusedError, match="results only"):
        Visitor(workspace, read_only=True).ask("imports.begin", name="tests.csv", size=1)
