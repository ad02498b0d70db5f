"""Lays timings out: a line for the terminal, and the tables of docs/performance.md."""

import re
from importlib import import_module
from itertools import product
from pathlib import Path

CASES, INTENTS = (1_000, 100_000, 1_000_000), (10, 1_000)
PAGE = Path(__file__).parents[2] / "docs" / "performance.md"
_TABLES = re.compile(r"(?<=<!-- tables -->\n).*(?=<!-- end of tables -->)", re.DOTALL)


def amount(value, unit="s"):
    if unit == "s" and value < 0.9995:
        value, unit = value * 1000, "ms"
    return f"{value:.{1 if value < 9.95 else 0}f}\N{NO-BREAK SPACE}{unit}"


def line(row):
    beside = (
        f"{amount(row['beside_seconds'], row['unit']):>8}  {row['beside']}" if row["beside_seconds"] else ""
    )
    verdict = {None: "", True: "met", False: "MISSED"}[row["met"]]
    ours = amount(row["seconds"], row["unit"])
    kernel = "" if row["in_kernel"] is None else f"; {amount(row['in_kernel'])} in the kernel"
    return f"  {row['what']:<48} {row['interface']:<8} {ours:>8} {verdict:<7} {beside}{kernel}".rstrip()


def write(rows):
    """Replace the page's tables. Of a cell that was timed twice, the later figure stands."""
    parts = {}
    for row in rows:
        cells = parts.setdefault(row["part"], {}).setdefault((row["what"], row["interface"]), {})
        cells[row["cases"], row["intents"]] = row
    tables = "".join(_table(name, parts[name]) for name in sorted(parts))
    PAGE.write_text(_TABLES.sub(lambda _: tables + "\n", PAGE.read_text("utf-8")), "utf-8", newline="\n")


def _table(name, rows):
    title = import_module(f"tests.benchmarks.speed.{name}").__doc__.splitlines()[0]
    sizes = list(product(CASES, INTENTS))
    lines = [
        ["What", "Through", "Beside", *(f"{cases:,} × {intents:,}" for cases, intents in sizes)],
        ["---"] * 3 + ["---:"] * len(sizes),
    ]
    for (what, interface), cells in rows.items():
        beside = max((cell["beside"] for cell in cells.values()), key=len)
        lines.append([what, interface, beside, *(_cell(cells.get(size)) for size in sizes)])
    return f"\n### `{name}`\n\n{title}\n\n" + "".join(f"| {' | '.join(cells)} |\n" for cells in lines)


def _cell(row):
    if row is None:
        return "–"
    ours = amount(row["seconds"], row["unit"])
    ours = f"**{ours}**" if row["met"] is False else ours
    return f"{ours} ({amount(row['beside_seconds'], row['unit'])})" if row["beside_seconds"] else ours
