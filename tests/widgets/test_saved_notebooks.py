"""What a notebook keeps of the widgets, for a reader who has no kernel."""

import nbformat
from bs4 import BeautifulSoup
from nbclient import NotebookClient
from nbconvert import HTMLExporter

from tests.browser.support import ROOT

CELLS = (
    f"import sys; sys.path.append({str(ROOT)!r})\n"
    "import nlu_batch_widgets as nbw\nfrom tests.widgets.explorer_runs import *\n"
    "nbw.Explorer(large(20_000, intents=1_000))",
    "nbw.Explorer(marked_up())",
    "workspace = nbw.Workspace('desk')\nworkspace.add_suite(shop().suite, 'post')\nnbw.Workbench(workspace)",
)


def test_a_page_with_no_scripts_shows_each_widgets_summary_and_the_notebook_stays_small(tmp_path):
    notebook = nbformat.v4.new_notebook(cells=list(map(nbformat.v4.new_code_cell, CELLS)))

    NotebookClient(notebook, kernel_name="python3", startup_timeout=120).execute(cwd=tmp_path)

    page = BeautifulSoup(HTMLExporter(template_name="basic").from_notebook_node(notebook)[0], "html.parser")
    large, marked_up, workbench = page.select(".nbw-summary")
    assert "20,000 cases" in large.text
    assert "Weakest intents" in large.text
    assert "<img src=x" in marked_up.text
    assert not marked_up.select("img")
    assert "post" in workbench.text
    assert notebook.metadata.widgets
    assert len(nbformat.writes(notebook)) < 500_000 * len(CELLS)
    del notebook.metadata["widgets"]
    assert len(nbformat.writes(notebook)) < 20_000 * len(CELLS)
