import json

import pandas as pd
import pytest
from click.testing import CliRunner

from nlu_batch_widgets.cli import main


@pytest.fixture
def audit(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "tests.csv").write_text("text,intent\nseen it before,a\nbrand new,a\n")
    (tmp_path / "train.csv").write_text("text,intent\nSeen it before!,a\n")
    (tmp_path / "said.csv").write_text("text,predicted\nseen it before,a\nbrand new,b\n")
    return lambda *more: CliRunner().invoke(main, ["audit", "tests.csv", *more])


def test_findings_are_printed_and_saved(audit):
    result = audit("--train", "train.csv", "--out", "findings.csv")

    assert result.exit_code == 0
    assert "'seen it before' is in the training data, as 'Seen it before!'" in result.stdout
    assert pd.read_csv("findings.csv")["kind"][0] == "leak"


def test_json_has_the_findings_and_the_score_without_leaks(audit):
    printed = json.loads(audit("--train", "train.csv", "--results", "said.csv", "--json").stdout)

    assert [printed["findings"][0][name] for name in ("kind", "case")] == ["leak", 0]
    assert printed["findings"][-1]["case"] is None
    assert (printed["leaks"]["with"], printed["leaks"]["without"]) == (0.5, 0)


@pytest.mark.parametrize(
    ("options", "status"),
    [
        ("--fail-on high", 0),
        ("--fail-on medium", 1),
        ("--fail-on high --train train.csv", 1),
        ("--train absent.csv", 2),
        ("--out tests.csv", 2),
    ],
)
def test_exit_status(audit, options, status):
    assert audit(*options.split()).exit_code == status
