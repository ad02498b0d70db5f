"""The Import page with 100 MB, beside `load_suite`. Run with `python -m tests.benchmarks.importing`.

They are CLINC150's and SNIPS's utterances from `NLU_BATCH_DATA`, repeated with a number at the end.
"""

import csv
import io
import itertools
import json
import os
import tempfile
import threading
import time
from pathlib import Path

import psutil
from playwright.sync_api import expect

import nlu_batch_widgets as nbw
from tests.benchmarks.timing import median_seconds, show
from tests.browser.support import chromium
from tests.browser.workbench import dashboard, go, visiting

SIZE = 100 * 2**20
WATCH_FRAMES = """() => {
    let last = performance.now();
    window.longestPause = 0;
    setInterval(() => {
        window.longestPause = Math.max(window.longestPause, performance.now() - last);
        last = performance.now();
    }, 10);
}"""


def csv_line(case):
    csv.writer(line := io.StringIO()).writerow(case.values())
    return line.getvalue()


def write(path, cases, opening, written, separator="", closing=""):
    with path.open("wb") as file:
        file.write(opening.encode())
        for number, case in enumerate(itertools.cycle(cases)):
            item = (separator * bool(number) + written(case | {"text": f"{case['text']} {number}"})).encode()
            if file.tell() + len(item) + len(closing) > SIZE:
                break
            file.write(item)
        file.write(closing.encode())
    return path


def note_memory(sizes, done):
    kernels = [each for each in psutil.Process().children(True) if "ipykernel" in " ".join(each.cmdline())]
    while not done.wait(0.02):
        sizes.append(max(kernel.memory_info().rss for kernel in kernels))


def measure(page, path):
    go(page, "imports")
    page.evaluate(WATCH_FRAMES)
    sizes, done = [], threading.Event()
    threading.Thread(target=note_memory, args=(sizes, done), daemon=True).start()
    with page.expect_file_chooser() as chooser:
        page.get_by_role("button", name="Choose files").click()
    times = [time.perf_counter()]
    chooser.value.set_files(path)
    page.wait_for_function("() => document.querySelector('.nbw-imports-file').innerText.includes('Reading')")
    times.append(time.perf_counter())
    page.wait_for_function("() => document.querySelector('.nbw-imports-preview')")
    times.append(time.perf_counter())
    print(path.name, page.locator(".nbw-imports-facts").inner_text().replace("\n", ": "))
    page.get_by_role("button", name="Import", exact=True).click()
    expect(page.get_by_text(f"Imported {path.name}.")).to_be_visible()
    times.append(time.perf_counter())
    done.set()
    for step, (start, end) in zip(("upload", "read", "store"), itertools.pairwise(times), strict=True):
        show(f"  {step}", f"{end - start:.1f} s")
    show("  the kernel's peak memory", f"{max(sizes) / 2**30:.2f} GB")
    pause = page.evaluate("window.longestPause")
    show("  the page's longest pause", f"{pause:.0f} ms", "under 200 ms", pause < 200)


def main():
    data = Path(os.environ["NLU_BATCH_DATA"], "benchmarks")
    with (data / "clinc150/train.csv").open(encoding="utf-8", newline="") as file:
        rows = list(csv.DictReader(file))
    records = json.loads((data / "snips/train.json").read_bytes())
    with tempfile.TemporaryDirectory() as folder, chromium() as browser:
        for path in (
            write(Path(folder, "clinc.csv"), rows, "text,intent\r\n", csv_line),
            write(Path(folder, "snips.json"), records, "[", json.dumps, ",\n", "]"),
        ):
            with dashboard(folder) as url, visiting(browser, url) as watched:
                measure(watched.page, path)
            show("  load_suite alone", f"{median_seconds(lambda path=path: nbw.load_suite(path), 1):.1f} s")


if __name__ == "__main__":
    main()
