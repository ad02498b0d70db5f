"""A summary for a pull request, in GitHub's and GitLab's Markdown."""

import re
from collections.abc import Iterable, Sequence

from ..analysis.gates import GateResult
from ..phrasing import printable, shortened
from .evidence import Evidence, run_title
from .summary import figures, heading, worst_rows

_ROWS = 20
# GitHub refuses a comment of over 65,536 characters. The rest is left for what a workflow adds.
_MOST_BYTES = 60_000
# Words and numbers that no host makes anything of. Seven hex digits in a row could name a commit.
_PLAIN = re.compile(
    r"""(?!.*[0-9a-fA-F]{7})
    (?: [^\W_] | [ ,'()=–−] | [.:/%](?=[ ),]|$) | (?<=\d)\.(?=\d) | (?<=[^\W_])_(?=[^\W_])
      | (?<=[a-z])-(?=[a-z]) )*""",
    re.VERBOSE,
)


def markdown_report(gates: GateResult) -> bytes:
    report = gates.report
    verdict = f"{'✅' if gates else '❌'} {gates.sentence}" if gates.gated else "Test results, with no gates"
    if not (gates.gated or gates):
        verdict = f"❌ {_text(gates.failures[0].message)}"
    blocks = [f"## {verdict}", f"Ran {_text(run_title(report.run))}: {_text(heading(report)[1])}"]
    if gates.gated:
        blocks.append(_checks(gates))
    blocks.append(_folded("Figures", ["Figure", "Value"], figures(report).items(), is_open=not gates.gated))
    evidence = Evidence(gates)
    tables = {
        "Cases that broke": evidence.broken(_ROWS),
        "Most confident mistakes": evidence.mistakes(_ROWS),
    }
    blocks += [
        _folded(title, ["Utterance", "What went wrong"], rows) for title, rows in tables.items() if rows
    ]
    for title, table in worst_rows(report).items():
        blocks.append(_folded(title, list(table.columns), table.itertuples(index=False)))
    return _within_limit(blocks)


def _checks(gates: GateResult) -> str:
    rows = [
        f"| {'✅ Passed' if check.passed else '❌ Failed'} | {_text(check.message, 400)} |"
        for check in gates.rows[:_ROWS]
    ]
    lines = ["| Result | Check |", "|---|---|", *rows]
    if rest := gates.rows[_ROWS:]:
        lines += [
            "",
            f"… and {len(rest):,} more, of which {sum(not check.passed for check in rest):,} failed.",
        ]
    return "\n".join(lines)


def _folded(
    title: str, columns: Sequence[str], rows: Iterable[Sequence[object]], is_open: bool = False
) -> str:
    cells = [columns, ["---"] * len(columns), *([_text(str(cell)) for cell in row] for row in rows)]
    table = "\n".join(f"| {' | '.join(row)} |" for row in cells)
    return f"<details{' open' * is_open}><summary>{title}</summary>\n\n{table}\n\n</details>"


def _text(text: str, limit: int = 200) -> str:
    """Return all but plain words as code, the one place where GitHub makes no link or mention."""
    text = shortened(printable(text), limit).encode("utf-8", "replace").decode()
    if _PLAIN.fullmatch(text):
        return text
    fence = "`" * (max(map(len, re.findall("`+", text)), default=0) + 1)
    # Parsers disagree on a backslash before an escaped pipe, so a space parts the two.
    return f"{fence} {text} {fence}".replace("\\|", "\\ |").replace("|", "\\|")


def _within_limit(blocks: list[str]) -> bytes:
    """Whole tables are left out, the least important first, so that no markup is cut in two."""
    content = "\n\n".join(blocks).encode()
    while len(content) > _MOST_BYTES:
        blocks.pop()
        content = "\n\n".join([*blocks, "Some tables are left out, for length."]).encode()
    return content + b"\n"
