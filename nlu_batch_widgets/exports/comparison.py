"""How a comparison and a leaderboard show themselves, in a terminal and in a notebook."""

import html
from collections.abc import Iterable, Sequence
from typing import NamedTuple

import pandas as pd

from ..analysis.comparison import Comparison, Leaderboard
from ..analysis.comparison.wording import p_text, points
from ..phrasing import printable, shortened, untypeset

SHOWN = 10
_WIDEST = 60
_OURS = ("intent", "entity", "method")


class _Table(NamedTuple):
    title: str
    heads: list[str]
    rows: list[list[str]]
    aligns: str
    """`<` or `>` for each column."""
    unlisted: int = 0


def comparison_text(comparison: Comparison, by: Sequence[str] = (), limit: int = SHOWN) -> str:
    return _text(comparison.sentence, _remarks(comparison), _tables(comparison, by, limit))


def comparison_html(comparison: Comparison) -> str:
    return _html(comparison.sentence, _remarks(comparison), _tables(comparison, (), SHOWN))


def leaderboard_text(board: Leaderboard) -> str:
    return _text(board.sentence, board.notes, [_standings(board)])


def leaderboard_html(board: Leaderboard) -> str:
    return _html(board.sentence, board.notes, [_standings(board)])


def _remarks(comparison: Comparison) -> list[str]:
    summary = comparison.summary
    return [f"Pass rate: {summary['before']:.1%} before, {summary['after']:.1%} after.", *comparison.notes]


def _tables(comparison: Comparison, by: Sequence[str], limit: int) -> list[_Table]:
    groupings = dict.fromkeys([*(name for name in comparison.groupings if name in _OURS), *by])
    tables = [_groups(comparison.by(name), name, limit) for name in groupings]
    traffic = comparison.traffic
    moves = [[a, b, *(f"{n:,}" for n in counts)] for a, b, *counts in traffic.head(limit).to_numpy().tolist()]
    heads = ["From", "To", "Cases", "Fixed", "Broke"]
    tables.append(_Table("Traffic that moved", heads, moves, "<<>>>", len(traffic) - len(moves)))
    broke = comparison.find("broke")
    shown = comparison.side_by_side(broke[:limit])[["text", "why_b"]].to_numpy().tolist()
    tables.append(_Table("What broke", ["Utterance", "Now"], shown, "<<", len(broke) - len(shown)))
    return [table for table in tables if table.rows]


def _groups(table: pd.DataFrame, grouping: str, limit: int) -> _Table:
    changed = table[table["fixed"] + table["broke"] > 0]
    rows = [
        [
            row[table.columns[0]] or "(blank)",
            *(f"{row[name]:,}" for name in ("paired", "fixed", "broke")),
            *(f"{row[name]:.1%}" for name in ("before", "after")),
            "within noise" if row["verdict"] == "same" else row["verdict"],
        ]
        for row in changed.head(limit).to_dict("records")
    ]
    heads = [grouping.capitalize(), "Cases", "Fixed", "Broke", "Before", "After", "Verdict"]
    return _Table(f"By {grouping}", heads, rows, "<>>>>><", len(changed) - len(rows))


def _standings(board: Leaderboard) -> _Table:
    rows = [
        [
            str(row["rank"]),
            row["run"],
            f"{row['pass_rate']:.1%}",
            f"{row['low']:.1%} to {row['high']:.1%}",
            *(
                ("", "leader")
                if row["standing"] == "leader"
                else (points(row["difference"]), row["standing"])
            ),
            "" if row["standing"] == "leader" else p_text(row["adjusted_p_value"]),
        ]
        for row in board.table.to_dict("records")
    ]
    heads = ["#", "Run", "Pass rate", "95% interval", "Points", "Standing", "Adjusted"]
    return _Table("Leaderboard", heads, rows, "><>>><<")


def _text(sentence: str, remarks: Iterable[str], tables: Iterable[_Table]) -> str:
    lines = [printable(line) for line in (sentence, *remarks)]
    for table in tables:
        rows = [[shortened(printable(cell), _WIDEST) for cell in row] for row in (table.heads, *table.rows)]
        widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
        lines += ["", printable(table.title)]
        for row in rows:
            cells = zip(row, table.aligns, widths, strict=True)
            lines.append("".join(f"  {cell:{align}{width}}" for cell, align, width in cells).rstrip())
        if table.unlisted:
            lines.append(f"  … and {table.unlisted:,} more.")
    return "\n".join(lines)


def _html(sentence: str, remarks: Iterable[str], tables: Iterable[_Table]) -> str:
    def row(tag: str, cells: list[str], aligns: str) -> str:
        sides = ("left" if align == "<" else "right" for align in aligns)
        return "<tr>{}</tr>".format(
            "".join(
                f'<{tag} style="text-align:{side}">{html.escape(cell)}</{tag}>'
                for cell, side in zip(cells, sides, strict=True)
            )
        )

    parts = [f"<p><b>{html.escape(sentence)}</b>{''.join(f'<br>{html.escape(x)}' for x in remarks)}</p>"]
    for table in tables:
        body = "".join(row("td", cells, table.aligns) for cells in table.rows)
        parts.append(
            f"<p><b>{html.escape(table.title)}</b></p>"
            f"<table><thead>{row('th', table.heads, table.aligns)}</thead><tbody>{body}</tbody></table>"
            + (f"<p>… and {table.unlisted:,} more.</p>" if table.unlisted else "")
        )
    return untypeset("".join(parts))
