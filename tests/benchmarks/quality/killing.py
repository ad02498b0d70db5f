"""Kills a stored run at 20 random moments, and resumes it: python -m tests.benchmarks.quality.killing"""

import random
import subprocess
import sysconfig
import tempfile
import time
from pathlib import Path

import nlu_batch_widgets as nbw
from tests.benchmarks.timing import show
from tests.mocks.faults import always, delay
from tests.mocks.rasa import RasaMock
from tests.mocks.server import Reading

CASES, KILLS = 12_000, 20
COMMAND = [
    Path(sysconfig.get_path("scripts"), "nlu-batch"),
    "run",
    "tests.csv",
    "--target",
    "bot",
    "--resume",
]


def main():
    chance = random.Random(0)
    mock = RasaMock(lambda text: Reading(f"i{int(text) % 11}"), interfere=always(delay(0.05)))
    with mock, tempfile.TemporaryDirectory() as folder:
        settings = f'[targets.bot]\ntype = "rasa"\nurl = "{mock.url}"\nconcurrency = 16'
        Path(folder, "nlu-batch.toml").write_text(settings)
        Path(folder, "tests.csv").write_text(
            "text,intent\n" + "".join(f"{n},i{n % 7}\n" for n in range(CASES))
        )
        workspace, oldest_lost = nbw.Workspace(folder), 0.0
        for _ in range(KILLS):
            first_call = len(mock.calls)
            process = subprocess.Popen(COMMAND, cwd=folder, stdout=subprocess.DEVNULL)
            time.sleep(chance.uniform(0.2, 2.5))
            process.kill()
            killed_at = time.monotonic()
            process.wait()
            if len(workspace.runs()):
                run = workspace.load_run(1)
                assert run.status == "interrupted"
                saved = run.predictions["asked"].to_numpy()
                lost = [call.time for call in mock.calls[first_call:] if not saved[int(call.json["text"])]]
                oldest_lost = max(oldest_lost, killed_at - min(lost, default=killed_at))
        subprocess.run(COMMAND, cwd=folder, stdout=subprocess.DEVNULL, check=True)
        repeated, resumed = len(mock.calls) - CASES, workspace.load_run(1)
        clean = nbw.run_suite(resumed.suite, workspace.target("bot"), concurrency=64, progress=False)
    same = nbw.score(resumed).summary == nbw.score(clean).summary
    show(f"figures after {KILLS} kills", "the same" if same else "different", "the clean run's", same)
    show(f"oldest of {repeated:,} calls made again", f"{oldest_lost:.2f} s", "1 s or less", oldest_lost <= 1)


if __name__ == "__main__":
    main()
