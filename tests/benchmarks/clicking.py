"""Times the dashboard in Chromium, from a click to the frame that has the finished screen."""

import contextlib
import statistics
import time

import psutil

from tests.benchmarks.timing import Timing, seconds_of
from tests.browser.support import chromium
from tests.browser.workbench import dashboard, visiting

CLICK_SECONDS, TARGET_CASES = 0.2, 100_000
WARMING_SECONDS = 4
"""A spare kernel waits this long before it warms up, so a shorter rest could be just that wait."""

# The clock starts in the page, at the event itself, so Playwright's own time is left out.
_START_CLOCK = """finished => {
  const isDone = () => document.querySelector('.nbw-workbench[aria-busy=false]')
    && document.querySelector(finished);
  window.clock = new Promise((started) => {
    for (const type of ['click', 'input', 'change'])
      addEventListener(type, started, { capture: true, once: true });
  }).then(async ({ timeStamp }) => {
    do await new Promise(requestAnimationFrame); while (!isDone() && performance.now() - timeStamp < 170_000);
    await new Promise((painted) => setTimeout(painted));
    return isDone() ? (performance.now() - timeStamp) / 1000 : null;
  });
}"""


class Clicker:
    def __init__(self, page, workload):
        self.page, self.cases = page, workload.cases
        self._kernel_times = []

    def seconds(self, act, finished):
        """Time what `act` sets off, until no request is out and something matches the selector."""
        wait_for_rest()
        self.page.evaluate(_START_CLOCK, finished)
        before = _of_kernels(lambda kernel: sum(kernel.cpu_times()[:2]))
        act()
        seconds = self.page.evaluate("window.clock")
        self._kernel_times.append(sum(_of_kernels(lambda kernel: sum(kernel.cpu_times()[:2]))) - sum(before))
        assert seconds, f"Nothing came to match {finished}:\n{self.page.inner_text('body')}"
        return seconds

    def press(self, name, finished, role="button"):
        return self.seconds(self.page.get_by_role(role, name=name, exact=True).first.click, finished)

    def tab(self, name, finished):
        return self.press(name, finished, "link")

    def mark_old(self, selector):
        """Return a selector for the elements that will take the place of these."""
        self.page.locator(selector).evaluate_all("all => all.forEach((each) => (each.dataset.old = ''))")
        return f"{selector}:not([data-old])"

    def row(self, what, times, beside, call, *, is_job=False, patience=0.3):
        """A job, such as an import, shows its progress, and is not held to the time of a click."""
        times = times if isinstance(times, list) else [times]
        seconds, in_kernel = statistics.median(times), statistics.median(self._kernel_times[-len(times) :])
        met = None if is_job or self.cases > TARGET_CASES else seconds < CLICK_SECONDS
        return Timing(what, "widget", seconds, beside, seconds_of(call, patience), met, in_kernel=in_kernel)


@contextlib.contextmanager
def clicking(folder, workload):
    with dashboard(folder) as url, chromium() as browser, visiting(browser, url) as watched:
        wait_for_rest(WARMING_SECONDS)
        yield Clicker(watched.page, workload)
        assert watched.take_faults() == []


def _of_children(read):
    found = []
    for process in psutil.Process().children(recursive=True):
        with contextlib.suppress(psutil.Error):
            found.append(read(process))
    return found


def _of_kernels(read):
    return _of_children(lambda each: read(each) * ("ipykernel" in " ".join(each.cmdline())))


def wait_for_rest(seconds=0.2):
    """Wait until kernels have started, warmed up and read ahead, as they have when a person clicks."""

    def worked():
        return sum(_of_children(lambda process: sum(process.cpu_times()[:2])))

    while True:
        before = worked()
        time.sleep(seconds)
        if abs(worked() - before) < 0.03 + seconds / 12:
            return


def kernel_gigabytes():
    return max(_of_kernels(lambda kernel: kernel.memory_info().rss)) / 1e9
