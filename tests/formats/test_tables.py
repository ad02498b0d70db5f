import io

import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

import nlu_batch_widgets as nbw
from tests.formats.support import covered, messages, pairs, refusal, rows, suite_of

CLEAN = 'text,intent\n"Café, s\'il vous plaît",order\n"two\nlines",note\n"say ""hi""",None\n'
CLEAN_CASES = [("Café, s'il vous plaît", "order"), ("two\nlines", "note"), ('say "hi"', "None")]


def saved_with(separator, terminator="\n", cases=CLEAN_CASES):
    quoted = [['"' + cell.replace('"', '""') + '"' for cell in row] for row in [("text", "intent"), *cases]]
    return "".join(separator.join(row) + terminator for row in quoted)


@pytest.mark.parametrize(
    "content",
    [
        CLEAN,
        CLEAN.rstrip("\n"),
        *(saved_with(separator) for separator in ";\t|"),
        *(saved_with(",", terminator) for terminator in ("\r\n", "\r", "\r\r\n", "\n\n", "\n,\n")),
        *(CLEAN.encode(encoding) for encoding in ("utf-8-sig", "utf-16", "cp1252")),
        "Café tests, March\n\n" + CLEAN,
        f"```csv\n{CLEAN}```\n",
        "sep=;\n" + saved_with(";"),
        CLEAN.replace("text,intent", " TEXT ,Intent "),
        CLEAN.replace("text,intent", "User Utterance,Expected_Intent"),
        CLEAN.replace("text,intent", "sentence,label,,"),
    ],
)
def test_a_file_reads_the_same_however_it_was_saved(content):
    assert pairs(suite_of(content)) == CLEAN_CASES


utterances = st.text(st.sampled_from("ab ,;\t|\"'\n\ré🙂\u0301="), min_size=1).filter(str.strip)


@given(st.lists(st.tuples(utterances, st.sampled_from("AB")), min_size=1), st.sampled_from(",;\t"))
def test_any_table_that_the_csv_module_writes_is_read_back(cases, separator):
    assert pairs(suite_of(saved_with(separator, "\r\n", cases))) == cases


@given(st.text('a,"\n\r ', max_size=30))
def test_one_ragged_row_changes_nothing_about_the_others(body):
    """Well-formed files take a faster way through the reader, which must end in the same place."""
    content = f'"A title,\non two lines"\n\ntext,intent\nfirst,a\n{body}\n'
    regular, ragged = (
        suite_of(content.replace("first,a", first), skip_invalid=True) for first in ("first,a", "first,a,")
    )
    assert regular.cases.equals(ragged.cases)
    assert regular.problems.equals(ragged.problems)


@pytest.mark.parametrize(
    "content",
    [
        "text,intent\nhi,greet\ntext,intent\nbye,leave\n",
        "| text | intent |\n|---|:---:|\n| hi | greet |\n| bye | leave |\n",
        "text,label,label_text\nhi,0,greet\nbye,1,leave\n",
        pd.DataFrame({"text": ["hi", "bye"], "intent": ["greet", "leave"]}).to_json(),
    ],
    ids=["joined files", "Markdown", "numbered labels", "pandas JSON"],
)
def test_tables_as_other_programs_leave_them(content):
    assert pairs(suite_of(content)) == [("hi", "greet"), ("bye", "leave")]


def test_a_list_of_intents_in_a_frame_is_not_taken_for_a_name():
    with pytest.raises(nbw.SuiteError, match=r"Row 1 \('bye'\): intent is a list"):
        nbw.load_suite(pd.DataFrame({"text": ["hi", "bye"], "intent": ["a", ["a", "b"]]}))


def test_text_that_looks_like_something_else_stays_text():
    words = ["NA", "null", "007", "1e3", "TRUE", "  padded ", "A | B"]
    suite = suite_of("text,intent\n" + "".join(f"{word},{word}\n" for word in words))
    assert pairs(suite) == [(word, word.strip()) for word in words]


def test_duplicates_are_kept_and_a_conflict_names_both_rows():
    suite = suite_of("text,intent\nhi,greet\nbye,leave\nhi,greet\n\nhi,thank\n")
    assert len(suite) == 4
    assert suite.cases["id"].is_unique
    assert suite.problems["row"].tolist() == [6]
    assert "'thank' here, but 'greet' in row 2" in messages(suite)


def test_ids_come_from_the_text_and_never_from_labels_or_position():
    before = suite_of("text,intent\nhi,greet\nbye,leave\nhi,greet\n").cases["id"].tolist()
    after = suite_of("text,intent\nnew,x\nbye,other\nhi,other\nhi,other\n").cases["id"].tolist()
    assert after[1:] == [before[1], before[0], before[2]]


@given(st.lists(utterances | st.text(min_size=1).filter(str.strip), min_size=1, unique=True))
def test_ids_follow_their_written_definition(texts):
    def mixed(number):
        number %= 2**64
        for shift, factor in ((30, 0xBF58476D1CE4E5B9), (27, 0x94D049BB133111EB)):
            number = (number ^ number >> shift) * factor % 2**64
        return number ^ number >> 31

    def id_of(data):
        places = range(0, len(data) + 1, 8)
        words = (int.from_bytes(data[at : at + 8], "little") + (at + 8) * 0x9E3779B97F4A7C15 for at in places)
        return f"{mixed(sum(map(mixed, words)) + len(data)):016x}"

    suite = nbw.load_suite(pd.DataFrame({"text": texts, "intent": "a"}))
    assert suite.cases["id"].tolist() == [id_of(text.encode()) for text in texts]


def test_the_files_own_ids_are_used_and_made_distinct():
    suite = suite_of("id,text,intent\n007,hi,greet\n007,bye,leave\n")
    assert suite.cases["id"].tolist() == ["007", "007#2"]
    assert "'007' is taken" in messages(suite)


def test_all_unusable_rows_are_reported_at_once_with_the_editors_numbers():
    content = f"My tests\ntext,intent\n,greet\nhi,greet\nyes, please,confirm\n{'x' * 20_001},long\n"
    with pytest.raises(nbw.SuiteError, match=r"cases\.csv has 3 rows") as caught:
        suite_of(content)
    assert [problem.row for problem in caught.value.problems] == [3, 5, 6]

    suite = suite_of(content, skip_invalid=True)
    assert pairs(suite) == [("hi", "greet")]
    assert nbw.run_suite(suite, lambda text: "greet").status == "success with warning"


def test_a_stray_quote_spoils_only_its_own_row():
    content = 'text,intent\n"open,a\nfine,b\n"Hi" she said,c\n'
    assert "Row 2" in refusal(content)
    assert pairs(suite_of(content, skip_invalid=True)) == [("fine", "b"), ('"Hi" she said', "c")]


def test_an_empty_intent_is_not_labelled_unless_told_otherwise():
    content = "text,intent\nhi,greet\nhmm,\n"
    assert pairs(suite_of(content))[1] == ("hmm", None)
    assert "not labelled" in messages(suite_of(content))
    assert pairs(suite_of(content, blank_intent="none"))[1] == ("hmm", "None")


def test_a_missing_intent_in_a_frame_is_ambiguous():
    frame = pd.read_csv(io.StringIO("text,intent\nhi,greet\nsing,None\n"))
    with pytest.raises(nbw.SuiteError, match=r"keep_default_na=False.*blank_intent"):
        nbw.load_suite(frame)
    assert pairs(nbw.load_suite(frame, blank_intent="none"))[1] == ("sing", "None")
    assert pairs(nbw.load_suite(frame, blank_intent="unlabelled"))[1] == ("sing", None)


def test_a_frames_numbers_read_as_a_csv_of_them_would():
    frame = pd.DataFrame({"text": ["a", "b"], "label": [3.0, 12.0]})
    assert pairs(nbw.load_suite(frame)) == [("a", "3"), ("b", "12")]


def test_unknown_columns_are_kept():
    suite = suite_of("Language,text,intent,Priority\nen,hi,greet,1\nde,hallo,greet,\n")
    assert rows(suite.cases, *suite.extra_columns) == [("en", "1"), ("de", None)]


def test_an_unrecognised_column_can_be_named():
    content = "Ref,Wording,Goal\n1,hi,greet\n"
    message = refusal(content)
    assert "'Ref', 'Wording', 'Goal'" in message
    assert "--column text=" in message
    assert pairs(suite_of(content, columns={"text": "wording", "intent": "Goal"})) == [("hi", "greet")]
    assert "no column 'Phrase'" in refusal(content, columns={"text": "Phrase"})


def test_two_equally_likely_columns_are_not_guessed_between():
    assert "2 columns that could be the utterance" in refusal("text,utterance,intent\na,b,c\n")


def test_entities_can_be_given_as_spans_or_as_values():
    spans = [{"entity": "city", "start": 7, "end": 11}]
    suite = nbw.load_suite(pd.DataFrame({"text": ["fly to Oslo"], "intent": "book", "entities": [spans]}))
    assert covered(suite) == [("city", "Oslo")]
    suite = suite_of('text,intent,entities\nfly to Oslo,book,"{""city"": ""OSL""}"\n')
    assert rows(suite.entities, "name", "start", "value") == [("city", None, "OSL")]


def test_windows_1252_is_announced_with_a_sample_and_other_code_pages_can_be_named():
    assert "Windows-1252. Line 2 has" in messages(suite_of(CLEAN.encode("cp1252")))
    japanese = "text,intent\n東京行きの切符をください,予約\n".encode("shift_jis")
    assert "encoding=" in refusal(japanese)
    assert pairs(suite_of(japanese, encoding="shift_jis")) == [("東京行きの切符をください", "予約")]


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (b"", "is empty"),
        (" \n\n", "is empty"),
        ("text,intent\n", "no cases"),
        (b"\x1f\x8b\x08\x00", "gzip"),
        (bytes(range(256)) * 8, "is not text"),
        ("hello there,greet\nbye,leave\n", "no header row"),
    ],
)
def test_a_file_that_is_no_suite_is_refused_by_name(content, cause):
    message = refusal(content)
    assert message.startswith("cases.csv")
    assert cause in message


def test_a_missing_or_oversized_file_is_refused(tmp_path):
    with pytest.raises(nbw.SuiteError, match=r"absent\.csv.*can't be opened"):
        nbw.load_suite(tmp_path / "absent.csv")
    with (tmp_path / "huge.csv").open("wb") as file:
        file.truncate(1024**3 + 1)
    with pytest.raises(nbw.SuiteError, match="limit of 1 GB"):
        nbw.load_suite(tmp_path / "huge.csv")
