"""The Python examples of the README and the docs run as written, beside the sample files."""

import re
import shutil
from pathlib import Path

import pytest

import nlu_batch_widgets as nbw
from tests import reference

ROOT = Path(__file__).parent.parent
PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]


def examples(page):
    return re.findall(r"^```python\n(.*?)^```", page.read_text("utf-8"), re.DOTALL | re.MULTILINE)


@pytest.mark.parametrize("page", [page for page in PAGES if examples(page)], ids=lambda page: page.name)
def test_examples_run_and_print_what_they_say(page, samples, tmp_path, monkeypatch, capsys, request):
    if page.name == "semantic.md":
        request.getfixturevalue("semantic")
    shutil.copytree(samples, tmp_path, dirs_exist_ok=True)
    monkeypatch.chdir(tmp_path)
    namespace = {"__name__": "example"}
    for example in examples(page):
        exec(compile(example, page.name, "exec"), namespace)
        printed = capsys.readouterr().out
        for promised in re.findall(r"#> (.*)", example):
            assert promised in printed


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_lead_somewhere(page):
    prose = re.sub(r"```.*?```|`[^`]*`", "", page.read_text("utf-8"), flags=re.DOTALL)
    targets = re.findall(r"\]\((?!https?:|#)([^)#]+)", prose)
    assert [target for target in targets if not (page.parent / target).exists()] == []


def test_the_reference_is_current_and_has_every_public_name():
    written = reference.PAGE.read_text("utf-8")

    assert written == reference.page(), "Run: python -m tests.reference"
    targets = [f"targets.{name}" for name in nbw.targets.__all__ if "_" not in name and name != "SERVICES"]
    assert sorted(re.findall(r"^### (.*)", written, re.MULTILINE)) == sorted([*nbw.__all__, *targets])
