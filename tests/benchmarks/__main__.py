"""Times every feature at every size, and can write the table of docs/performance.md."""

import json
import multiprocessing
import pkgutil
import secrets
import tempfile
import time
from concurrent.futures import ProcessPoolExecutor
from itertools import product
from pathlib import Path

import click

from tests.benchmarks import table
from tests.benchmarks.measuring import measured

NAMES = [module.name for module in pkgutil.iter_modules([str(Path(__file__).parent / "speed")])]


@click.command(help=__doc__, epilog=f"NAMES: {', '.join(NAMES)}. Left out, all are timed.")
@click.argument("names", metavar="[NAMES]...", nargs=-1, type=click.Choice(NAMES))
@click.option("--cases", multiple=True, type=int, default=table.CASES, show_default=True)
@click.option("--intents", multiple=True, type=int, default=table.INTENTS, show_default=True)
@click.option("--seed", type=int, help="Draw the input from this seed, in place of a fresh one.")
@click.option("--keep", type=Path, help="Keep the input and figures in this folder, to add to them later.")
@click.option("--write", is_flag=True, help="Put the figures into docs/performance.md.")
def main(names, cases, intents, seed, keep, write):
    seed = secrets.randbelow(1_000_000) if seed is None else seed
    failed = []
    with tempfile.TemporaryDirectory() as scratch:
        folder = keep or Path(scratch)
        folder.mkdir(parents=True, exist_ok=True)
        results = folder / "results.jsonl"
        for size, breadth, name in product(cases, intents, names or NAMES):
            print(f"\n{name}: {size:,} cases, {breadth:,} intents, seed {seed}", flush=True)
            start = time.perf_counter()
            # A process of its own keeps one benchmark's garbage and caches out of the next one's figures.
            with ProcessPoolExecutor(1, multiprocessing.get_context("spawn")) as pool:
                if error := pool.submit(measured, name, size, breadth, seed, folder, results).exception():
                    failed.append(name)
                    print(error.__cause__ or error)
            print(f"({time.perf_counter() - start:.0f} s)")
        if write:
            table.write(map(json.loads, results.read_text("utf-8").splitlines()))
    if failed:
        raise click.ClickException(f"These did not finish: {', '.join(dict.fromkeys(failed))}.")


if __name__ == "__main__":
    main()
