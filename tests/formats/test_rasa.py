import pytest

import nlu_batch_widgets as nbw
from tests.formats.support import covered, messages, pairs, refusal, rows, suite_of


def nlu(*examples, intent="order"):
    return f"nlu:\n- intent: {intent}\n  examples: |\n" + "".join(f"    - {one}\n" for one in examples)


def test_roles_groups_and_synonyms():
    suite = suite_of(
        nlu(
            '[two]{"entity": "count", "value": 2, "group": 1} [chais](drink:tea) for '
            '[room 9]{"entity": "place", "role": " to", "value": "{9}"} [now](time)'
        )
        + "- synonym: tea\n  examples: |\n    - cuppa\n- regex: room\n  examples: |\n    - [0-9](a)\n"
    )
    assert pairs(suite) == [("two chais for room 9 now", "order")]
    assert covered(suite) == [("count", "two"), ("drink", "chais"), ("place", "room 9"), ("time", "now")]
    assert rows(suite.entities, "value", "syntax", "role", "group") == [
        ("2", "json", None, "1"),
        ("tea", "text", None, None),
        ("{9}", "text", "to", None),
        (None, "text", None, None),
    ]


def test_the_same_words_can_have_two_labels():
    suite = suite_of(nlu('a [tea][{"entity": "drink"}, {"entity": "meal"}] now'))
    assert pairs(suite) == [("a tea now", "order")]
    assert covered(suite) == [("drink", "tea"), ("meal", "tea")]


def test_every_scalar_stays_text():
    suite = suite_of(
        "nlu:\n- intent: no\n  examples:\n  - text: 007\n  - null\n  - text: |\n      a [b](c)\n"
    )
    assert pairs(suite) == [("007", "no"), ("null", "no"), ("a b", "no")]


@pytest.mark.parametrize("example", ["a [tea] (drink)", "a [tea](dri"])
def test_a_broken_label_stays_as_text_and_is_listed(example):
    suite = suite_of(nlu("hi", example))
    assert (suite.cases["text"][1], len(suite.entities)) == (example, 0)
    assert f"Line 5 ({example!r})" in messages(suite)


def test_a_line_without_a_dash_is_left_out_and_listed():
    suite = suite_of(nlu("hi") + "    # a comment\n    -tight\n    stray\n")
    assert suite.cases["text"].tolist() == ["hi", "tight"]
    assert suite.problems["row"].tolist() == [7]


def test_files_that_were_pasted_together_lose_nothing():
    assert len(suite_of(nlu("a") + nlu("b") + "---\n" + nlu("c"))) == 3


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (
            nlu('a [tea]{"entity": "dri'),
            "Line 4 ('a [tea]{\"entity\": \"dri'): the label of 'tea' is not valid",
        ),
        (nlu('a [tea]{"role": "x"}'), "names no entity"),
        (nlu("a", "b").replace("|", ">"), "Line 3: the examples of 'order' are not one a line"),
        (nlu("a") + "  intent: other\n", "Line 2: this block has a key twice"),
        (nlu("a") + "- intent: cut\n", "Line 5: the intent 'cut' has no \"examples\""),
        (nlu("a") + "- intnet: b\n", "Line 5: this block names no intent (it has 'intnet')"),
        (
            "nlu:\n- intent: a\n  examples:\n  - time: now\n",
            "Line 4: YAML does not read this example as text",
        ),
        ("nlu: 3\n", 'no list under "nlu" in line 1'),
        ("nlu:\n- intent: a\n\texamples: b\n", "at line 3"),
        (nlu("a\x07"), "control character in line 4"),
        ("nlu:\n- lookup: cities\n  examples: |\n    - Oslo\n", "no examples of intents"),
        ("nlu:\n- " + "[" * 99 + "]" * 99, "nested more than 64 deep at line 2"),
        ("nlu:\n- " + "[" * 200_000, "at line 2"),
        ("nlu: &a [*a]\n", "aliases that multiply"),
        (
            "a0: &a0 x\n"
            + "".join(f"a{n + 1}: &a{n + 1} [{f'*a{n},' * 9}]\n" for n in range(20))
            + "nlu: *a20\n",
            "aliases that multiply",
        ),
    ],
    ids=lambda value: value[-30:],
)
def test_bad_yaml_says_where_and_why(content, cause):
    assert cause in refusal(content)


def test_an_ordinary_alias_is_followed():
    suite = suite_of("nlu:\n- intent: a\n  examples: &both |\n    - hi\n- intent: b\n  examples: *both\n")
    assert pairs(suite) == [("hi", "a"), ("hi", "b")]


@pytest.fixture
def project(tmp_path):
    contents = {
        "config.yml": "pipeline:\n- name: DIETClassifier\n",
        "credentials.yml": "",
        "domain.yml": "intents:\n- greet\n",
        "endpoints.yml": "nlu:\n  url: http://localhost:5005\n",
        "README.md": "# Bot\n- not an utterance\n",
        "broken.json": "{",
        "data/a.yml": nlu("hi", intent="greet"),
        "data/lookups.yml": "nlu:\n- lookup: cities\n  examples: |\n    - Oslo\n",
        "data/more/b.yaml": nlu("a [tea](drink)"),
        "data/old.md": "## intent:thank\n- thanks\n",
        "data/stories.yml": "stories:\n- story: a\n  steps:\n  - intent: greet\n",
        ".venv/sample.yml": nlu("not ours"),
    }
    for name, content in contents.items():
        (path := tmp_path / "bot" / name).parent.mkdir(parents=True, exist_ok=True)
        path.write_text(content, "utf-8")
    return tmp_path / "bot"


def test_a_folder_gives_the_cases_of_its_nlu_files_alone(project):
    suite = nbw.load_suite(project)
    assert rows(suite.cases, "text", "file") == [
        ("hi", "data/a.yml"),
        ("thanks", "data/old.md"),
        ("a tea", "data/more/b.yaml"),
    ]
    assert (suite.name, suite.format, covered(suite), messages(suite)) == (
        "bot",
        "rasa-yaml",
        [("drink", "tea")],
        "",
    )


def test_a_folders_problems_name_their_files(project):
    (project / "test_nlu.yml").write_text(nlu("hi", '[a]{"entity"'), "utf-8")
    assert "test_nlu.yml: Line 5" in refusal(project, nbw.load_suite)
    listed = messages(nbw.load_suite(project, skip_invalid=True))
    assert (
        "Line 4 of data/a.yml ('hi'): labelled 'greet' here, but 'order' in line 4 of test_nlu.yml" in listed
    )
    assert "mix test data (test_nlu.yml) with training data" in listed


def test_any_other_use_of_a_folder_is_refused(project, tmp_path):
    (tmp_path / "empty").mkdir()
    assert "no Rasa examples" in refusal(tmp_path / "empty", nbw.load_suite)
    assert "is a folder" in refusal(project, nbw.load_suite, format="csv")
    assert "no predictions" in refusal(project, nbw.load_run)


def test_markdown_has_three_bullets_comments_and_other_sections():
    suite = suite_of(
        "## intent:order <!-- new -->\n- a\n* [b](drink:tea) <!-- x\n- gone -->\n+ c\n\n"
        "## synonym:tea\n- cuppa\n"
    )
    assert pairs(suite) == [("a", "order"), ("b", "order"), ("c", "order")]
    assert rows(suite.entities, "case", "value") == [(1, "tea")]
    assert "Line 3 ('## intnet:b')" in refusal("## intent:a\n- hi\n## intnet:b\n- ho\n")


def test_legacy_json_states_a_value_only_where_it_differs_from_the_words():
    labels = [
        {"entity": "drink", "start": 0, "end": 4, "value": "tea", "role": "first"},
        {"entity": "time", "start": 5, "end": 8, "value": "now"},
    ]
    case = {"text": "chai now", "intent": "order", "entities": labels}
    suite = suite_of({"rasa_nlu_data": {"common_examples": [case]}})
    assert rows(suite.entities, "value", "role") == [("tea", "first"), (None, None)]
