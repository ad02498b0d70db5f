"""The examples of the README and the docs work as written, in order, beside the sample files.

A block that needs a live service, or never ends, is marked `no-run`, and is checked as far as it can be.
"""

import ast
import importlib.util
import re
import shlex
import shutil
import sys
import textwrap
from pathlib import Path

import aiohttp
import click
import pytest
from click.testing import CliRunner

import nlu_batch_widgets as nbw
from nlu_batch_widgets.cli import main
from nlu_batch_widgets.workspace.settings import Settings
from tests import reference

ROOT = Path(__file__).parent.parent
PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]
FENCED = re.compile(r"^( *)```([^\n]*)\n(.*?)^\1```", re.DOTALL | re.MULTILINE)

every_page = pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)


def blocks(page):
    return [(kind, textwrap.dedent(text)) for _, kind, text in FENCED.findall(page.read_text("utf-8"))]


def examples(page):
    return [text for kind, text in blocks(page) if kind == "python"]


def prose(page):
    return FENCED.sub("", page.read_text("utf-8"))


def commands(script):
    return [shlex.split(line, comments=True) for line in re.findall(r"(?:^| )nlu-batch (.*)", script, re.M)]


def command_named(words):
    """Return the command that these words start with, and the words that are left."""
    command = main
    while isinstance(command, click.Group) and words and re.fullmatch("[a-z][a-z-]*", words[0]):
        command, words = command.get_command(click.Context(command), words[0]), words[1:]
        assert command
    return command, words


class Reader:
    """Follows one page. Its Python blocks share a namespace, and a TOML block becomes the settings."""

    def __init__(self, monkeypatch, capsys):
        self.monkeypatch, self.capsys = monkeypatch, capsys
        self.namespace = {"__name__": "example"}

    def follow(self, kind, text):
        for variable in re.findall(r'_env ?= ?"(\w+)"', text):
            self.monkeypatch.setenv(variable, "a-secret-that-is-long-enough-to-sign-with")
        steps = {
            "python": self.run_python,
            "python no-run": self.construct_targets,
            "sh": self.run_commands,
            "sh no-run": self.parse_commands,
            "toml": self.use_settings,
            "json": self.load_suite,
        }
        if kind not in ("text", "yaml", "nginx"):
            steps[kind](text)

    def run_python(self, text):
        exec(text, self.namespace)
        printed = self.capsys.readouterr().out
        for promised in re.findall(r"#> (.*)", text):
            assert promised in printed

    def construct_targets(self, text):
        for node in ast.walk(ast.parse(text)):
            if isinstance(node, ast.Call) and ast.unparse(node.func).startswith("nbw.targets."):
                eval(ast.unparse(node), {"nbw": nbw})

    def run_commands(self, text):
        for words in commands(text):
            result = CliRunner().invoke(main, words, catch_exceptions=False)
            assert result.exit_code == 0, f"{words}: {result.output}"

    def parse_commands(self, text):
        for command, words in map(command_named, commands(text)):
            command.make_context("nlu-batch", words)

    def use_settings(self, text):
        Path("nlu-batch.toml").write_text(text, "utf-8")
        settings = Settings(Path.cwd())
        for name, versions in settings.versions().items():
            for version in versions:
                for profile in (None, *settings.profiles()):
                    settings.outline(name, version, profile)
        settings.language_model()
        nbw.Workspace(".").gates()

    def load_suite(self, text):
        Path("example.json").write_text(text, "utf-8")
        assert nbw.load_suite("example.json").problems.empty


@pytest.fixture(autouse=True)
def no_live_service(monkeypatch):
    """An example's address may be a real service on the machine that runs the tests."""

    async def refuse(connector, request, *_, **__):
        raise AssertionError(f"An example calls {request.url}. Mark its block no-run.")

    monkeypatch.setattr(aiohttp.BaseConnector, "connect", refuse)


@pytest.mark.parametrize("page", [page for page in PAGES if blocks(page)], ids=lambda page: page.name)
def test_examples_work_and_print_what_they_say(page, samples, tmp_path, monkeypatch, capsys, request):
    if page.name == "semantic.md":
        request.getfixturevalue("semantic")
    for folder in (samples, samples / "manual"):
        shutil.copytree(folder, tmp_path, dirs_exist_ok=True)
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(sys, "path", [*sys.path])
    reader = Reader(monkeypatch, capsys)
    for kind, text in blocks(page):
        reader.follow(kind, text)


@every_page
def test_commands_options_and_modules_that_are_named_exist(page):
    for span in re.findall(r"`nlu-batch\s([^`]*)`", prose(page)):
        command, words = command_named(span.split())
        known = {name for each in command.params for name in (*each.opts, *each.secondary_opts)}
        assert set(re.findall(r"--[a-z-]+", " ".join(words))) <= {*known, "--help"}, span
    for module in re.findall(r"python\s-m\s(tests[\w.]*\w)", page.read_text("utf-8")):
        assert module.endswith("NAME") or importlib.util.find_spec(module), module


def anchors(page):
    headings = re.findall(r"^#+ (.*)", prose(page), re.MULTILINE)
    return {re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings}


@every_page
def test_links_lead_somewhere(page):
    for file, anchor in re.findall(r"\]\((?!https?:)([^)#]*)#?([^)]*)\)", re.sub("`[^`]*`", "", prose(page))):
        target = page.parent / file if file else page
        assert target.exists(), file
        assert not anchor or anchor in anchors(target), f"{file}#{anchor}"


def test_the_readme_lists_every_page():
    assert [page.name for page in PAGES[1:] if f"(docs/{page.name})" not in prose(PAGES[0])] == []


def test_the_reference_is_current_and_has_every_public_name():
    written = reference.PAGE.read_text("utf-8")

    assert written == reference.page(), "Run: python -m tests.reference"
    targets = [f"targets.{name}" for name in nbw.targets.__all__ if "_" not in name and name != "SERVICES"]
    assert sorted(re.findall(r"^### (.*)", written, re.MULTILINE)) == sorted([*nbw.__all__, *targets])
