"""The command where the system's encoding lacks the letters of the utterances, and of its own folders."""

import os
import subprocess
import sysconfig
from pathlib import Path

import pytest

TRAINING = """nlu:
- intent: билет
  examples: |
    - билет в [Москву](город)
    - билет в [東京](город)
- intent: привет
  examples: |
    - привет 🙂
    - добрый день
"""
LEGACY = {"LC_ALL": "C", "PYTHONUTF8": "0"}


@pytest.mark.parametrize(
    ("settings", "city"),
    [
        ({}, "город".encode()),
        (LEGACY | {"PYTHONIOENCODING": "cp1252"}, rb"\u0433\u043e\u0440\u043e\u0434"),
    ],
    ids=["usual", "legacy"],
)
def test_a_model_is_trained_and_its_report_piped(tmp_path, settings, city):
    home = tmp_path / "José 山田 #1 100%"
    home.mkdir()
    (home / "nlu.yml").write_text(TRAINING, encoding="utf-8")
    (home / "suite.yml").write_text(TRAINING.replace("день", "[день](город)"), encoding="utf-8")
    command = [Path(sysconfig.get_path("scripts"), "nlu-batch"), "run", "suite.yml", "--train", "nlu.yml"]
    environment = os.environ | {"TMPDIR": str(home)} | settings

    done = subprocess.run(command, cwd=home, env=environment, capture_output=True)

    assert done.returncode == 0, done.stderr
    assert city in done.stdout
