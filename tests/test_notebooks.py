from pathlib import Path

import nbformat
import pytest
from nbclient import NotebookClient

NOTEBOOKS = sorted((Path(__file__).parents[1] / "notebooks").glob("*.ipynb"))
TUTORIALS = [path for path in NOTEBOOKS if path.name != "app.ipynb"]
WIDGET = "application/vnd.jupyter.widget-view+json"
# What a tutorial's prose tells the reader that its cells have found.
FINDINGS = {"shipping.ipynb": ["Candidate is worse", "Use a threshold of", "Gates failed", "Gates passed"]}


@pytest.mark.parametrize("path", NOTEBOOKS, ids=lambda path: path.name)
def test_a_notebook_is_valid_and_stored_without_outputs(path):
    notebook = nbformat.read(path, as_version=4)

    nbformat.validate(notebook)
    assert not any(cell.get("outputs") or cell.get("execution_count") for cell in notebook.cells)


# The browser tests run app.ipynb.
@pytest.mark.parametrize("path", TUTORIALS, ids=lambda path: path.name)
def test_a_tutorial_runs_without_warnings_shows_a_widget_and_writes_nothing(path, tmp_path, monkeypatch):
    folder = tmp_path / "work"
    folder.mkdir()
    # Keep the developer's own kernels and IPython profile out of it.
    for name in ("JUPYTER_DATA_DIR", "IPYTHONDIR"):
        monkeypatch.setenv(name, str(tmp_path))
    notebook = nbformat.read(path, as_version=4)

    NotebookClient(notebook, timeout=300, startup_timeout=120, store_widget_state=False).execute(cwd=folder)

    outputs = [output for cell in notebook.cells for output in cell.get("outputs", [])]
    assert any(WIDGET in output.get("data", {}) for output in outputs)
    assert [output.text for output in outputs if "Warning" in output.get("text", "")] == []
    shown = "\n".join(output.get("data", {}).get("text/plain", "") for output in outputs)
    assert [finding for finding in FINDINGS.get(path.name, []) if finding not in shown] == []
    assert list(folder.iterdir()) == []
