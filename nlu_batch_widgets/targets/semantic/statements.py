"""An answer in Markdown as plain statements, each short enough for a model to read whole."""

import html
import re
import textwrap
from collections.abc import Iterator

from ...prediction import optional_text

LONGEST_STATEMENT = 300
"""In characters. Three in a row and the one they are compared with fit a model's 512 tokens."""

_MARKUP = [
    (re.compile(pattern, re.MULTILINE), replacement)
    for pattern, replacement in (
        (r"^ {0,3}(?:\[[^\]\n]{1,80}\]:.*|```.*|[-=*_|: ]{3,})$", ""),
        (r"!?\[([^\[\]\n]*)\]\([^()\n]*\)", r"\1"),
        (r" ?(?:\[\^?\d{1,3}\]|【[^【】\n]*】)", ""),
        (r"</?(?:p|br|li|ul|ol|div|tr)\b[^<>]*>", "\n"),
        (r"</?(?:a|b|i|em|strong|span|code|table|td|th)\b[^<>@]*>", " "),
        (r"\*+(?=\S)|(?<=\S)\*+|`|(?<!\w)_+|_\b|^ {0,3}(?:#{1,6} |>)", ""),
    )
]
_BULLET = re.compile(r"\s*(?:[-*+•]|\d{1,2}[.)])\s+")
_SENTENCE_END = re.compile(
    r"(?<=[.!?])(?<!\b[A-Za-z]\.[a-z]\.)(?<!\b(?:Mr|Ms|Dr|St|vs)\.)(?<!\bMrs\.) (?=[^a-z])|(?<=[。！？])"
)
_COURTESY = re.compile(
    r"(?:hi|hello|sure|certainly|of course|great question|thanks|thank you)(?: there| for \w+(?: us)?)?\W*$"
    r"|(?:i )?hope (?:this|that) helps|(?:please )?let (?:me|us) know if|(?:is there )?anything else",
    re.IGNORECASE,
)


def statements(text: str) -> list[str]:
    """Return the sentences, list items and table rows, less greetings unless those are all there is."""
    text = html.unescape(optional_text(text) or "").replace("\r\n", "\n").replace("’", "'")
    for markup, replacement in _MARKUP:
        text = markup.sub(replacement, text)
    found = [
        piece
        for line in _lines(text)
        for sentence in _SENTENCE_END.split(" ".join(line.split()))
        for piece in textwrap.wrap(sentence, LONGEST_STATEMENT)
    ]
    return [statement for statement in found if not _COURTESY.match(statement)] or found


def _lines(text: str) -> Iterator[str]:
    """Give each list item the words that lead into it, and each table cell its heading."""
    lead_in = ""
    headings: list[str] = []
    # A line that goes on in lower case is the same sentence, wrapped.
    for line in filter(None, map(str.strip, re.sub(r"(?<=[\w,])\n(?=[a-z])", " ", text).splitlines())):
        if line.startswith("|"):
            cells = [cell.strip() for cell in line.strip("|").split("|")]
            if len(cells) == len(headings):
                yield ", ".join(f"{name}: {cell}" for name, cell in zip(headings, cells, strict=True)) + "."
            else:
                headings = [cell[:LONGEST_STATEMENT] for cell in cells]
                yield ", ".join(cells)
            continue
        headings = []
        if bullet := _BULLET.match(line):
            yield f"{lead_in} {line[bullet.end() :]}"
        else:
            lead_in = _SENTENCE_END.split(line)[-1][-LONGEST_STATEMENT:] if line.endswith(":") else ""
            yield line
