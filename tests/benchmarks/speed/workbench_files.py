"""The dashboard's longer jobs, from a click to the finished screen: import, download, audit and logs."""

import tempfile
from dataclasses import replace

import nlu_batch_widgets as nbw
from nlu_batch_widgets.widgets.workbench.upload import MAX_BYTES
from tests.benchmarks.clicking import TARGET_CASES, clicking
from tests.browser.workbench import go


def choosing(clicker, button, path, finished):
    assert path.stat().st_size <= MAX_BYTES
    with clicker.page.expect_file_chooser() as chooser:
        clicker.page.get_by_role("button", name=button).click()

    def choose():
        # The file input is outside the document, so its own event would not start the clock.
        clicker.page.dispatch_event("body", "change")
        chooser.value.set_files(path)

    return clicker.seconds(choose, finished)


def importing(clicker, workspace, workload):
    page, path = clicker.page, workload.file("tests.csv")
    go(page, "imports")
    read = choosing(clicker, "Choose files", path, ".nbw-imports-preview")
    yield clicker.row(
        "Choosing a CSV file to import", read, "`load_suite`", lambda: nbw.load_suite(path), is_job=True
    )
    stored, suite = clicker.press("Import", ".nbw-suite-heading"), nbw.load_suite(path)

    def store():
        with tempfile.TemporaryDirectory() as other:
            nbw.Workspace(other).add_loaded(suite, (path.name, path.read_bytes()))

    yield clicker.row("Storing it", stored, "`add_loaded`", store, is_job=True)
    page.get_by_role("button", name="Actions for tests").click()
    page.get_by_role("menuitem", name="Download…").click()
    with page.expect_download(timeout=0):
        saved = clicker.press("Download", "body")
    yield clicker.row(
        "Downloading the original", saved, "`original`", lambda: workspace.original("tests"), is_job=True
    )


def auditing(clicker, workspace, workload):
    page, suite = clicker.page, workspace.suite("tests")
    copies = [{"text": text, "intent": "intent_1"} for text in workload.train.cases["text"][:10]]
    workspace.save_edited(suite.edited(add=copies))
    train = workspace.suite_id(workspace.add_loaded(replace(workload.train, name="lessons"), None).name)
    workspace.remember("tests", audit_semantic=False)
    found = clicker.tab("Audit", ".nbw-audit-finding")

    def audit():
        return workspace.audit("tests", train=train, semantic=False)

    yield clicker.row("An audit", found, "`audit`", audit, is_job=True)
    page.locator("[data-key=leak]").click()
    ids = iter(suite.cases["id"][:20])
    fixes = [
        clicker.press("Remove", f".nbw-audit-finding:nth-child({place})[data-settled=true]")
        for place in (1, 2, 3)
    ]
    yield clicker.row(
        "Fixing a finding", fixes, "`edit_suite`", lambda: workspace.edit_suite("tests", remove=next(ids))
    )


def reading_a_log(clicker, _workspace, workload):
    path = workload.file("log.csv")
    go(clicker.page, "logs")
    read = choosing(clicker, "Choose a log", path, ".nbw-logs-account")
    yield clicker.row("Reading a log", read, "`load_log`", lambda: nbw.load_log(path), is_job=True)


def measure(workload):
    """A log of a million turns is past the limit of an upload, and their audit takes minutes."""
    jobs = (importing, auditing, reading_a_log) if workload.cases <= TARGET_CASES else (importing,)
    with tempfile.TemporaryDirectory() as folder:
        workspace = nbw.Workspace(folder)
        workspace.add_suite(nbw.demo.SUITE_FILE, "demo")
        with clicking(folder, workload) as clicker:
            for job in jobs:
                yield from job(clicker, workspace, workload)
