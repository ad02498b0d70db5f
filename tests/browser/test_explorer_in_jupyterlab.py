from playwright.sync_api import expect

from tests.browser.support import jupyterlab, write_notebook

CELLS = (
    "import nlu_batch_widgets as nbw\nfrom tests.widgets.explorer_runs import *\n"
    "explorer = nbw.Explorer(shop())\nexplorer",
    "print('selected:', list(explorer.selection['text']))",
    "explorer.close()",
)
CHART_IS_DARK = """() => {
  const canvas = document.querySelector(".nbw-explorer canvas");
  const [red, green, blue] = canvas.getContext("2d").getImageData(canvas.width - 5, 2, 1, 1).data;
  return Math.max(red, green, blue) < 60;
}"""
# As on a very busy machine, anywidget's two seconds for a model to start run out.
LATE_START = """
  const timeout = AbortSignal.timeout;
  AbortSignal.timeout = (time) => timeout.call(AbortSignal, time === 2000 ? 0 : time);
  addEventListener("unhandledrejection", (event) => {
    if (!String(event.reason).includes("Failed to initialize model")) return;
    event.preventDefault();
    window.startedLate = true;
  });
"""


def command(page, name, **arguments):
    page.evaluate(
        "([name, arguments_]) => void jupyterapp.commands.execute(name, arguments_)", [name, arguments]
    )


def test_after_a_late_start_a_click_reaches_the_next_cell_and_the_chart_follows_the_theme(page, tmp_path):
    page.add_init_script(LATE_START)
    write_notebook(tmp_path / "explore.ipynb", *CELLS)
    explorer = page.locator(".nbw-explorer")

    def run_cell(number):
        page.locator(".jp-Cell .jp-InputPrompt").nth(number).click()
        command(page, "notebook:run-cell")

    with jupyterlab(tmp_path) as address:
        page.goto(f"{address}/lab/tree/explore.ipynb")
        page.get_by_text("| Idle").wait_for()
        run_cell(0)
        expect(explorer).to_have_attribute("aria-busy", "false", timeout=90_000)
        assert page.evaluate("window.startedLate")
        assert not page.evaluate(CHART_IS_DARK)
        expect(page.locator(".nbw-summary")).to_have_css("display", "none")

        explorer.get_by_role("button", name="True negative").click()
        expect(explorer.locator(".nbw-row")).to_have_count(1)
        run_cell(1)
        expect(page.get_by_text("selected: ['tell me a joke']")).to_be_visible()

        command(page, "apputils:change-theme", theme="JupyterLab Dark")
        page.wait_for_function(CHART_IS_DARK)

        run_cell(2)
        expect(explorer).to_have_count(0)
        # A page that outlives its server fills the console with errors.
        page.goto("about:blank")
