import io

import docx
import openpyxl
import pandas as pd
import pytest
from docx.oxml import parse_xml
from docx.oxml.ns import nsdecls
from fpdf import FPDF
from hypothesis import given
from hypothesis import strategies as st

import nlu_batch_widgets as nbw
from nlu_batch_widgets.authoring.knowledge import Knowledge, read_knowledge
from nlu_batch_widgets.formats import limits

PROSE = "A refund takes five days."
TABLE = [["Ticket", "Price", "Changes"], ["Saver", "£20", ""], ["Flex", "£45", "Free"]]
ROWS = "Ticket: Saver; Price: £20\nTicket: Flex; Price: £45; Changes: Free"


def named(name, content):
    file = io.BytesIO(content.encode() if isinstance(content, str) else content)
    file.name = name
    return file


def saved(document):
    document.save(file := io.BytesIO())
    return file.getvalue()


def word():
    document = docx.Document()
    document.add_heading("Fares", 1)
    document.add_paragraph(PROSE)
    table = document.add_table(3, 3)
    for row, cells in zip(table.rows, TABLE, strict=True):
        for cell, text in zip(row.cells, cells, strict=True):
            cell.text = text
    return document


def workbook():
    book = openpyxl.Workbook()
    book.active.title = "Fares"
    for row in ([PROSE], [], *TABLE):
        book.active.append(row)
    hidden = book.create_sheet("Costs")
    hidden.append(["Not for customers"])
    hidden.sheet_state = "hidden"
    return saved(book)


def pdf(password=None):
    document = FPDF()
    if password:
        document.set_encryption(owner_password="owner", user_password=password)
    document.add_page()
    document.set_font("Helvetica")
    document.multi_cell(0, text=f"Fares\n{PROSE}", new_x="LMARGIN")
    document.ln(10)
    with document.table(TABLE):
        pass
    return bytes(document.output())


MARKDOWN = f"# Fares\n\n{PROSE}\n\n|Ticket|Price|Changes|\n|-|-|-|\n|Saver|£20||\n|Flex|£45|Free|\n"


@pytest.mark.parametrize(
    ("name", "content", "place"),
    [
        ("a.md", lambda: MARKDOWN, "Fares"),
        ("a.MD", lambda: MARKDOWN.replace("\n", "\r\n").encode("utf-16"), "Fares"),
        ("a.docx", lambda: saved(word()), "Fares"),
        ("a.xlsx", workbook, "sheet Fares"),
        ("a.pdf", pdf, "page 1"),
        ("a.csv", lambda: "\n".join(["Fares", PROSE, *map(";".join, TABLE)]), ""),
    ],
)
def test_one_document_reads_the_same_in_every_format(name, content, place):
    knowledge = read_knowledge(named(name, content()))

    assert knowledge.passages.to_numpy().tolist() == [[name, place, f"Fares\n{PROSE}\n{ROWS}"]]
    assert knowledge.problems == []


def test_word_is_read_with_its_changes_accepted_and_its_merged_cells_filled():
    document = word()
    document.add_heading("Delays", 2)
    changed = (
        f"<w:p {nsdecls('w')}><w:del><w:r><w:delText>Ten</w:delText></w:r></w:del>"
        "<w:ins><w:r><w:t>Twenty</w:t></w:r></w:ins><w:r><w:rPr><w:vanish/></w:rPr><w:t>hidden</w:t></w:r></w:p>"
    )
    document.element.body.insert(-1, parse_xml(changed))
    table = document.tables[0]
    table.cell(1, 2).merge(table.cell(2, 2))

    first, second = read_knowledge(named("a.docx", saved(document))).passages["text"]

    assert first.count("Changes: Free") == 2
    assert second == "Fares › Delays\nTwenty"


def test_a_table_with_no_head_keeps_its_first_row():
    text = read_knowledge(named("a.csv", "Monday,9 to 5\nSunday,closed\n")).passages["text"][0]

    assert text == "Monday | 9 to 5\nSunday | closed"


@pytest.mark.parametrize(
    ("name", "content", "cause"),
    [
        ("cut.docx", lambda: saved(word())[:900], "damaged"),
        ("cut.pdf", lambda: pdf()[:300], "damaged"),
        ("text.xlsx", lambda: "no workbook", "can't be read as a workbook"),
        ("sheet.docx", workbook, "not a .docx file"),
        ("locked.pdf", lambda: pdf("secret"), "password"),
        ("locked.docx", lambda: b"\xd0\xcf\x11\xe0" + "EncryptedPackage".encode("utf-16-le"), "password"),
        ("deep.md", lambda: f"{'>' * 70} Deep.\n\nAfter.", "nested past the limit"),
        ("huge.txt", lambda: bytes(100 * 2**20 + 1), "limit of 100 MB"),
        ("blank.txt", lambda: " \n", "is empty"),
        ("slides.pptx", lambda: "x", "Save it as one of"),
    ],
)
def test_a_file_that_cannot_be_used_is_named_and_the_others_are_used(name, content, cause):
    knowledge = read_knowledge([named(name, content()), named("good.txt", PROSE)])

    [problem] = knowledge.problems
    assert (problem.message.startswith(name), cause in problem.message) == (True, True)
    assert knowledge.passages["text"].tolist() == [PROSE]


def test_a_deep_list_does_not_cut_a_markdown_page_short():
    page = "".join(f"{'  ' * depth}- Step {depth}\n" for depth in range(15)) + f"\n{PROSE}"

    assert read_knowledge(named("a.md", page)).passages["text"][0].endswith(f"Step 14\n{PROSE}")


def test_a_head_that_is_repeated_in_every_row_counts_towards_the_limit(monkeypatch):
    monkeypatch.setattr("nlu_batch_widgets.authoring.knowledge.reading.MOST_CHARACTERS", 50_000)

    with pytest.raises(nbw.SuiteError, match="limit of 50,000 characters"):
        read_knowledge(named("a.csv", "h" * 1_000 + ",b\n" + "a,b\n" * 100))


def test_a_pdf_that_takes_too_long_is_given_up(monkeypatch):
    monkeypatch.setattr(limits, "PARSER_SECONDS", 0)
    monkeypatch.setattr(limits, "PARSER_SECONDS_A_MEGABYTE", 0)
    document = FPDF()
    document.add_page()
    for step in range(1_500):
        document.line(step, 0, step, 1_500)
        document.line(0, step, 1_500, step)

    with pytest.raises(nbw.SuiteError, match=r"a\.pdf takes more than 0 seconds"):
        read_knowledge(named("a.pdf", bytes(document.output())))


def test_a_folder_is_read_without_its_hidden_files(tmp_path):
    (tmp_path / "more").mkdir()
    for name in ("a.txt", "more/b.txt", ".secret.txt", "~$a.docx"):
        (tmp_path / name).write_text(PROSE)

    assert read_knowledge(tmp_path).passages["file"].tolist() == ["a.txt", "more/b.txt"]
    with pytest.raises(nbw.SuiteError, match=r"No knowledge file could be used\.\n.*missing\.txt"):
        read_knowledge([tmp_path / "missing.txt"])


@given(st.lists(st.tuples(st.sampled_from(["word ", "An end. ", "\n", "\n\n", "字"]), st.integers(1, 900))))
def test_passages_are_short_and_hold_every_character_once(runs):
    text = "Start " + "".join(piece * times for piece, times in runs)

    passages = read_knowledge(named("a.txt", text)).passages["text"]

    assert passages.str.len().max() <= 1_500
    assert "".join("".join(passages).split()) == "".join(text.split())


@given(st.lists(st.integers(1, 30), min_size=1, max_size=5), st.integers(0, 200))
def test_a_spread_reaches_every_file_and_repeats_nothing_until_it_must(sizes, count):
    files = [str(file) for file, size in enumerate(sizes) for _ in range(size)]
    knowledge = Knowledge(pd.DataFrame({"file": files}), [])

    chosen = knowledge.spread(count)

    assert (len(chosen), len(set(chosen))) == (count, min(count, len(files)))
    assert len({files[position] for position in chosen}) == min(count, len(sizes))
    assert set(knowledge.spread(len(files) - len(set(chosen)), chosen)).isdisjoint(chosen)


def test_a_spread_reaches_the_end_of_a_long_file():
    assert Knowledge(pd.DataFrame({"file": ["a"] * 100}), []).spread(5) == [10, 30, 50, 70, 90]


@pytest.mark.parametrize(
    ("table", "text"),
    [
        ("Day,Open\nMon,yes\n\nPet,Fee\nDog,free", "Day: Mon; Open: yes\nPet | Fee\nDog | free"),
        ("Fare,Price\nSaver,20\n\nFlex,45", "Fare: Saver; Price: 20\nFare: Flex; Price: 45"),
        ("Fare,2025,2026\nSaver,20,22", "Fare: Saver; 2025: 20; 2026: 22"),
        ("Mail,help@example.com\nPost,Oslo", "Mail | help@example.com\nPost | Oslo"),
    ],
)
def test_a_cell_is_named_only_by_its_own_tables_head(table, text):
    assert read_knowledge(named("a.csv", table)).passages["text"].tolist() == [text]


def test_markdown_is_read_without_front_matter_and_comments():
    page = f"---\nlayout: page\n---\n<!-- Not for\n\ncustomers -->\n{PROSE}"

    assert read_knowledge(named("a.md", page)).passages["text"].tolist() == [PROSE]


def test_a_pdfs_contents_are_left_out_and_its_price_list_is_not():
    document = FPDF()
    document.add_page()
    document.set_font("Helvetica")
    document.multi_cell(0, text=f"2.1. Meals {'. ' * 30}7\nSoup{'.' * 30}5")

    assert read_knowledge(named("a.pdf", bytes(document.output()))).passages["text"].tolist() == ["Soup … 5"]
