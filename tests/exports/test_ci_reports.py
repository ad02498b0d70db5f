from xml.etree import ElementTree

import pandas as pd
import pytest
from bs4 import BeautifulSoup
from markdown_it import MarkdownIt

import nlu_batch_widgets as nbw

AWKWARD = [
    "a | b || c",
    "<img src=x> </details> ]]> &amp;",
    "[link](https://example.com) www.example.com",
    "@octocat #12 :smile: $x$ deadbeef",
    "`` tick ` **bold** _it_",
    "`",
    "line\nbreak \x00\x1b[31m \uffff",
    "[[ATTACHMENT|notes.txt]]",
]


def wrong_on(texts, intents="wanted"):
    suite = nbw.load_suite(pd.DataFrame({"text": texts, "intent": intents}))
    return nbw.run_suite(suite, lambda text: "other")


def junit(result, folder):
    result.save(folder / "junit.xml")
    suite = ElementTree.parse(folder / "junit.xml").getroot().find("testsuite")
    assert int(suite.get("tests")) == len(suite.findall("testcase"))
    assert int(suite.get("failures")) == len(suite.findall("testcase/failure"))
    return suite


def test_junit_is_green_when_the_gates_pass_or_there_are_none(tmp_path):
    run = wrong_on(["a", "b"])

    for result in (nbw.check_gates(run, minimum={"accuracy": 0}), nbw.score(run)):
        suite = junit(result, tmp_path)
        assert suite.get("failures") == "0"
        assert "a: Expected wanted, got other." in suite.find("system-out").text


def test_junit_with_no_gates_is_red_for_an_error(tmp_path):
    run = nbw.run_suite(wrong_on(["a", "b"]).suite, lambda text: {"a": "wanted"}[text])

    assert "KeyError" in junit(nbw.score(run), tmp_path).find("testcase/failure").text


def test_junit_holds_any_text(tmp_path):
    result = nbw.check_gates(wrong_on(AWKWARD, AWKWARD), each_intent={"recall": 1})

    suite = junit(result, tmp_path)

    assert suite.get("failures") == str(len(AWKWARD))
    assert AWKWARD[1] in suite.findall("testcase/failure")[1].text
    assert "[[ATTACHMENT|" not in (tmp_path / "junit.xml").read_text("utf-8")


def test_markdown_keeps_text_as_text(tmp_path):
    nbw.check_gates(wrong_on(AWKWARD, AWKWARD), each_intent={"recall": 1}).save(tmp_path / "summary.md")

    rendered = MarkdownIt().enable("table").render((tmp_path / "summary.md").read_text("utf-8"))
    page = BeautifulSoup(rendered, "html.parser")

    assert not page.select("a, img, strong, em")
    mistakes = page.find("summary", string="Most confident mistakes").parent
    assert [row.td.text for row in mistakes.select("tbody tr")][:6] == AWKWARD[:6]
    for code in page.select("code"):
        code.decompose()
    assert not set(page.text) & set("@#$|")


def test_both_stay_small_with_thousands_of_long_failures(tmp_path):
    names = [f"{number}{'😀' * 300}" for number in range(2_100)]
    result = nbw.check_gates(wrong_on(names, names), each_intent={"recall": 1})
    result.save(tmp_path / "summary.md")

    assert (tmp_path / "summary.md").stat().st_size < 65_536
    last = junit(result, tmp_path).findall("testcase")[-1]
    assert last.find("failure").get("message") == "Of 101 more checks, 100 failed."


def test_another_runs_gates_are_refused(tmp_path):
    result = nbw.check_gates(wrong_on(["a"]), minimum={"accuracy": 0})

    with pytest.raises(nbw.SuiteError, match="for this report's run"):
        nbw.score(wrong_on(["b"])).save(tmp_path / "junit.xml", gates=result)
