import os
import signal
from pathlib import Path

import pytest
from hypothesis import HealthCheck, settings

pytest_plugins = ["tests.workspace.support"]

settings.register_profile(
    "seeded",
    derandomize=True,
    database=None,
    deadline=None,
    max_examples=60,
    suppress_health_check=[HealthCheck.too_slow, HealthCheck.function_scoped_fixture],
)
settings.load_profile("seeded")


@pytest.fixture(scope="session", autouse=True)
def ctrl_c_works():
    """A shell starts a background job with Ctrl-C ignored, and our subprocesses would inherit that."""
    signal.signal(signal.SIGINT, signal.default_int_handler)


@pytest.fixture(scope="session")
def data():
    """The folder of public benchmarks and vendor files, which are not ours to ship."""
    folder = os.environ.get("NLU_BATCH_DATA")
    if not folder:
        pytest.skip("set NLU_BATCH_DATA to the folder that holds benchmarks/ and formats/")
    return Path(folder)


@pytest.fixture(scope="session")
def semantic():
    """For tests that run the pretrained models."""
    return pytest.importorskip("sentence_transformers", reason='needs pip install ".[semantic]"')


@pytest.fixture(scope="session")
def samples():
    return Path(__file__).parent / "samples"


@pytest.hookimpl(wrapper=True)
def pytest_runtest_makereport():
    report = yield
    if report.skipped and os.environ.get("CI") == "true":
        report.outcome = "failed"
        report.longrepr = f"Nothing may skip in CI: {report.longrepr}"
    return report
