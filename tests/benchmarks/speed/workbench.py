"""The dashboard's pages, from a click to the finished screen, with 200 stored runs (12 at a million)."""

import sqlite3
import tempfile
from contextlib import closing
from dataclasses import replace
from itertools import count
from pathlib import Path

import nlu_batch_widgets as nbw
from nlu_batch_widgets.authoring.generation.suggestion import Suggestion
from tests.benchmarks.clicking import TARGET_CASES, clicking, kernel_gigabytes
from tests.benchmarks.timing import Timing
from tests.browser.workbench import go, unfold_history
from tests.mocks.openai import OpenAIMock

SETTINGS = """
[targets.bot]
function = "bot:classify"
[llm]
model = "small"
url = "{url}/v1"
"""
BOT = "import time\ndef classify(text):\n    time.sleep(0.1)\n    return 'intent_1'\n"
EXPLORER = ".nbw-explorer .nbw-canvas[data-drawn]"
NUMBERS = count()


def filled(folder, workload, model):
    """Return a workspace and how many runs it has. Neighbours in its history are of different bots."""
    Path(folder, "nlu-batch.toml").write_text(SETTINGS.format(url=model.url))
    Path(folder, "bot.py").write_text(BOT)
    workspace = nbw.Workspace(folder)
    suite = workspace.add_loaded(workload.suite, None)
    bots, runs = (6, 200) if workload.cases <= TARGET_CASES else (3, 12)
    for bot in range(bots):
        workspace.add_run(replace(workload.run_of(f"bot {bot}"), suite=suite))
    # Copying rows spares making and scoring 200 runs.
    with closing(sqlite3.connect(Path(folder, ".nlu-batch", "store.sqlite"))) as db, db:
        names = [row[1] for row in db.execute("PRAGMA table_info(runs)") if row[1] not in ("id", "started")]
        names, started = ", ".join(names), db.execute("SELECT max(started) FROM runs").fetchone()[0]
        for run in range(bots + 1, runs + 1):
            source = (run - 1) % bots + 1
            db.execute(
                f"INSERT INTO runs (started, {names}) SELECT ?, {names} FROM runs WHERE id = ?",
                [started, source],
            )
            for table, columns in (("snapshots", "facts"), ("layouts", "frame, name, digest")):
                query = f"INSERT INTO {table} SELECT ?, {columns} FROM {table} WHERE owner = ? ORDER BY rowid"
                db.execute(query, [f"run {run}", f"run {source}"])
    return workspace, runs


def scored(workspace, run):
    """A workspace remembers what it read last, so the library is timed on a new one."""
    return nbw.score(nbw.Workspace(workspace.folder).load_run(run))


def results(clicker, workspace, runs):
    page = clicker.page

    def explore():
        nbw.Explorer(scored(workspace, 1)).close()

    def opening(run):
        row = page.locator(f"tr[data-run='{run}']")
        # With no pointer over the row first, nothing is read ahead.
        return clicker.seconds(lambda: row.dispatch_event("click"), clicker.mark_old(EXPLORER))

    beside = "`load_run`, `Explorer`"
    yield clicker.row("Results, first opened", clicker.tab("tests", EXPLORER), beside, explore)
    older = [clicker.press("Older run", clicker.mark_old(EXPLORER)) for _ in range(3)]
    yield clicker.row("The run before", older, beside, explore)
    unfold_history(page)
    turned = clicker.press("Next page of runs", clicker.mark_old("tr[data-run]"))
    yield clicker.row("A page of the history", turned, "`runs`", workspace.runs)
    yield clicker.row("A run not read ahead", [opening(runs - back) for back in (9, 7, 5)], beside, explore)
    if clicker.cases > TARGET_CASES:
        return
    page.get_by_role("button", name="Download report").click()
    with page.expect_download(timeout=0):
        saving = clicker.press("CSV report (.csv)", "body", "menuitem")
    report, file = scored(workspace, 1), workspace.folder / "report.csv"
    yield clicker.row(
        "Downloading a CSV report", saving, "`Report.save`", lambda: report.save(file), is_job=True
    )


def comparing(clicker, workspace, runs):
    page, chart = clicker.page, ".nbw-chart-drawing[data-drawn]"

    def compare():
        return nbw.compare(scored(workspace, 1), scored(workspace, 2)).intents

    def another(run):
        finished = clicker.mark_old(".nbw-compare-utterances")
        return clicker.seconds(
            lambda: page.get_by_label("Before", exact=True).select_option(str(run)), finished
        )

    beside, large = "`load_run` twice, `compare`", clicker.cases > TARGET_CASES
    yield clicker.row("Compare, first opened", clicker.tab("Compare", chart), beside, compare)
    yield clicker.row(
        "Another pair", [another(run) for run in (1, 3, 4)[: 1 if large else 3]], beside, compare
    )
    board = clicker.press("Leaderboard", f"{chart}[aria-label^=Each]")
    ranked = range(1, page.locator(".nbw-compare-ticks :checked").count() + 1)
    yield clicker.row(
        "A leaderboard of six (three at a million)",
        board,
        "`load_run`, `leaderboard`",
        lambda: nbw.leaderboard([workspace.load_run(run) for run in ranked]),
    )

    def tune():
        return repr(nbw.tune_threshold(nbw.Workspace(workspace.folder).load_run(runs)))

    opened = clicker.tab("Threshold", f".nbw-threshold-pictures > :last-child {chart}")
    yield clicker.row("Threshold, first opened", opened, "`load_run`, `tune_threshold`", tune)
    goal = page.get_by_label("Aim for")
    aimed = clicker.seconds(
        lambda: goal.select_option("cost"), clicker.mark_old(".nbw-threshold-figures table")
    )
    yield clicker.row("Another goal for the threshold", aimed, "`load_run`, `tune_threshold`", tune)


def correcting(clicker, workspace, _runs):
    page = clicker.page
    clicker.tab("Results", EXPLORER)

    def correct():
        case = page.locator(".nbw-row:has(.nbw-accept)").first.get_attribute("data-case")
        part = page.locator(".nbw-accept").first.get_attribute("data-part")
        control = f"[data-case='{case}'] [data-part={part}]"
        return clicker.seconds(page.locator(control).click, f".nbw-table:not(:has({control}))")

    times = [correct() for _ in range(3)]
    ids = iter(workspace.suite(1).cases["id"][:20])
    report = scored(workspace, 1)
    yield clicker.row(
        "Correcting a label", times, "`correct`", lambda: workspace.correct(report, next(ids), intent="other")
    )


def editing(clicker, workspace, _runs):
    page, rows = clicker.page, ".nbw-cases-table tbody tr"
    suite = workspace.suite(1)

    def read():
        return nbw.Workspace(workspace.folder).suite(1)

    def search(words):
        return clicker.seconds(lambda: page.get_by_label("Search cases").fill(words), clicker.mark_old(rows))

    def add():
        page.get_by_label("Utterances", exact=True).fill(f"new case {next(NUMBERS)}")
        return clicker.press("Add 1 case", "tr[data-state=new]"), clicker.press(
            "Save", "body:not(:has(tr[data-state=new]))"
        )

    yield clicker.row("Cases, opened", clicker.tab("Cases", rows), "`suite`", read)
    texts = suite.cases["text"]
    found = [search(text[:8]) for text in texts[:3]]
    yield clicker.row(
        "Searching the cases",
        found,
        "pandas, text only",
        lambda: texts.str.contains(texts.iat[0][:8], case=False, regex=False),
    )
    added, saved = map(list, zip(*(add() for _ in range(3)), strict=True))
    yield clicker.row("Adding a case", added, "`edited`", lambda: suite.edited(add=[{"text": "new"}]))
    clicker.tab("Run", ".nbw-runs-start")
    yield clicker.row(
        "Saving the cases", saved, "`edit_suite`", lambda: workspace.edit_suite(1, add=[{"text": "new"}])
    )


def generating(clicker, workspace, _runs):
    def suggest():
        texts = [f"suggestion {next(NUMBERS)}" for _ in range(20)]
        marks = {"generated_by": "benchmark", "generated_from": "nothing", "intent": "intent_1"}
        workspace.review(1).keep([Suggestion(text=text, first_text=text, **marks) for text in texts])

    suggest()
    opened = clicker.tab("Generate", ".nbw-generate-table tbody tr")
    yield clicker.row("Generate, opened", opened, "`review`", lambda: workspace.review(1).waiting)
    added = clicker.press("Add 20 cases", ".nbw-generate-table .nbw-empty")
    yield clicker.row(
        "Adding 20 generated cases",
        added,
        "`add_suggestions`",
        lambda: (suggest(), workspace.add_suggestions(1)),
    )


def running(clicker, workspace, _runs):
    def stop():
        for run in workspace.runs().query("status == 'running'")["id"]:
            workspace.cancel(run)
            workspace.wait(run)

    opened = clicker.tab("Run", ".nbw-runs-start")
    yield clicker.row("Run, opened", opened, "`check`", lambda: workspace.check(1))
    try:
        started = clicker.press("Run", ".nbw-runs-card[data-status=running]")
        stop()
        row = clicker.row("Starting a run", started, "`start`", lambda: workspace.start(1, "bot"), patience=0)
    finally:
        stop()
    yield row


def import_the_library(workload):
    small = replace(workload, cases=100)
    nbw.Explorer(small.run).close()
    repr((nbw.compare(small.run, small.other_run), nbw.tune_threshold(small.run)))


def measure(workload):
    import_the_library(workload)
    with tempfile.TemporaryDirectory() as folder, OpenAIMock() as model:
        workspace, runs = filled(folder, workload, model)
        with clicking(folder, workload) as clicker:
            go(clicker.page, "chat")
            listed = clicker.tab("Suites", ".nbw-grid tbody tr")
            yield clicker.row("The suite list", listed, "`suites`", workspace.suites)
            for page in (results, comparing, correcting, editing, generating, running):
                yield from page(clicker, workspace, runs)
            yield Timing("The kernel's memory after all of these", "widget", kernel_gigabytes(), unit="GB")
