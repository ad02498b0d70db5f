import io
import zipfile

import docx
import pytest
from docx.oxml import parse_xml
from docx.oxml.ns import nsdecls

import nlu_batch_widgets as nbw
from nlu_batch_widgets.formats import inspect_file, limits

BOTH = [("Is it free?", "Yes."), ("When?", "At nine.")]


def word(*parts):
    """A list is a table, a pair is a style and its text, `<` opens a paragraph's XML, and *this* is bold."""
    document = docx.Document()
    for part in parts:
        if isinstance(part, list):
            table = document.add_table(0, len(part[0]))
            for row in part:
                for cell, text in zip(table.add_row().cells, row, strict=True):
                    cell.text = text
        elif isinstance(part, tuple):
            document.add_paragraph(part[1], part[0])
        elif part.startswith("<"):
            document.element.body.sectPr.addprevious(parse_xml(f"<w:p {nsdecls('w')}>{part}</w:p>"))
        else:
            paragraph = document.add_paragraph()
            for number, text in enumerate(part.split("*")):
                paragraph.add_run(text).bold = bool(number % 2)
    document.save(file := io.BytesIO())
    return io.BytesIO(file.getvalue())


def entries(suite):
    return list(zip(suite.cases["text"], suite.cases["expected_response"], strict=True))


@pytest.mark.parametrize(
    "parts",
    [
        [("Heading 2", "Is it free?"), "Yes.", ("Heading 2", "1.2 When?"), "At nine."],
        ["*Q:* Is it free?", "*A:* Yes.", "*Q2. When?*", "Answer: At nine."],
        ["Q: Is it free? A: Yes.", "Q: When?\nA: At nine."],
        ["Question 1:", "Is it free?", "Answer:", "Yes.", "Question 2:", "When?", "Answer:", "At nine."],
        ["*Is it free?*", "Yes.", "*When?* At nine."],
        [("List Number", "Is it free?"), "Yes.", ("List Number", "When?"), "At nine."],
        ["1. Is it free? Yes.", "2) When? At nine."],
        [[["No.", "Answer", "Question"], ["1", "Yes.", "Is it free?"], ["2", "At nine.", "When?"]]],
        [[["Frage", "Antwort"], *map(list, BOTH)]],
        [[*map(list, BOTH)]],
        [[["Q", "Is it free?"], ["A", "Yes."], ["Q", "When?"], ["A", "At nine."]]],
        ["1. Is it free?", "2. When?", "*Is it free?*", "Yes.", "*When?*", "At nine."],
    ],
)
def test_an_faq_is_a_suite_however_its_questions_are_set(parts):
    suite = nbw.load_suite(word(("Title", "Any questions?"), "Read on.", *parts))
    assert (suite.format, entries(suite), len(suite.problems)) == ("word", BOTH, 0)


def test_an_answer_keeps_its_paragraphs_lists_and_tables_up_to_the_next_section():
    suite = nbw.load_suite(
        word(
            ("Heading 1", "Delivery"),
            ("Heading 2", "Where to?"),
            "*These:*",
            ("List Bullet", "Oslo"),
            [["Rome", "£5"], ["Bern", "£6"]],
            '<w:hyperlink w:anchor="top"><w:r><w:t>Back to top</w:t></w:r></w:hyperlink>',
            ("Heading 1", "Prices"),
            "All include tax.",
            "Q: How much?",
            "<w:del><w:r><w:delText>£3</w:delText></w:r></w:del><w:ins><w:r><w:t>£4</w:t></w:r></w:ins>",
        )
    )
    assert entries(suite) == [("Where to?", "These:\nOslo\nRome | £5\nBern | £6"), ("How much?", "£4")]
    assert suite.cases["section"].tolist() == ["Delivery", "Prices"]


@pytest.mark.parametrize(
    ("parts", "count", "warning"),
    [
        (["*Why?*", "So.", "*It broke*", "Call.", "*When?*", "Now."], 3, "no question mark"),
        (["*Why?*", "So.", "In a hurry?", "Call."], 1, "'In a hurry?' was read as part of its answer"),
        (["Q: Why?", "A: So.", "It broke", "A: Call."], 1, "a second answer"),
        (["Q: Why?", "Q: When?", "Now."], 1, "for want of an answer: 'Why?'"),
        (["Why?", "So.", "When?", "Now."], 2, "only by their question mark"),
    ],
)
def test_every_guess_is_listed(parts, count, warning):
    suite = nbw.load_suite(word(*parts))
    [message] = suite.problems["message"]
    assert len(suite) == count
    assert warning in message


def test_bold_words_between_entries_are_a_section_and_no_part_of_an_answer():
    suite = nbw.load_suite(word("*Prices*", "Q: Is it free?", "*Yes.*", "*Hours*", "Q: When?", "At nine."))
    assert (entries(suite), suite.cases["section"].tolist()) == (BOTH, ["Prices", "Hours"])


def test_prose_is_sent_on_to_generating():
    found = inspect_file(word("We sell tea."))
    assert (found.format, found.columns) == ("word", [])
    assert "generate knowledge" in str(found.error)


def test_another_word_processors_file_is_told_how_to_become_one(tmp_path):
    (tmp_path / "faq.doc").write_bytes(b"\xd0\xcf\x11\xe0")
    with zipfile.ZipFile(tmp_path / "faq.odt", "w") as archive:
        archive.writestr("mimetype", "application/vnd.oasis.opendocument.text")
    for name in ("faq.doc", "faq.odt"):
        with pytest.raises(nbw.SuiteError, match=r"save it as \.docx"):
            nbw.load_suite(tmp_path / name)


def test_a_damaged_or_swelling_document_is_refused(monkeypatch):
    with zipfile.ZipFile(file := io.BytesIO(), "w", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr("word/document.xml", " " * 10_000)
    with pytest.raises(nbw.SuiteError, match="is damaged"):
        nbw.load_suite(io.BytesIO(file.getvalue()))
    monkeypatch.setattr(limits, "FILE_BYTES", 5_000)
    with pytest.raises(nbw.SuiteError, match="unpacks to more"):
        nbw.load_suite(io.BytesIO(file.getvalue()))
