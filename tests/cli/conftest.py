import pytest
from click.testing import CliRunner

from nlu_batch_widgets.cli import main


@pytest.fixture
def cli(tmp_path, monkeypatch):
    """Run `nlu-batch` in an empty folder. An exception that would print a traceback fails the test."""
    monkeypatch.chdir(tmp_path)
    return lambda *words: CliRunner().invoke(main, list(map(str, words)), catch_exceptions=False)
