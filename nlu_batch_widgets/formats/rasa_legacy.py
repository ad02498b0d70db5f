"""The JSON and the Markdown that Rasa used before version 2."""

import re

from ..frames import plain
from .dialects import checked_examples, flat_labels
from .draft import Draft
from .examples import Examples, Label, label_frame, unix_text
from .rasa_markup import add_example
from .records import as_text, find_key
from .source import Source

_LABEL_KEYS = dict.fromkeys(("entity", "start", "end", "value", "role", "group"), ())
_SECTION = re.compile(r"(?:\A|(?<=[\r\n]))[ \t]*+##[ \t]*+(intent|synonym|regex|lookup) *:", re.IGNORECASE)
_HEAD = 20_000


def recognises_json(source: Source) -> bool:
    return find_key(source.document, "rasa_nlu_data") is not None


def recognises_markdown(source: Source) -> bool:
    section = _SECTION.search(source.head, 0, _HEAD) if source.is_text and not source.is_json else None
    # After an open quote, the heading is a line of a table's cell.
    return section is not None and source.head.count('"', 0, section.start()) % 2 == 0


def read_json(source: Source) -> Draft:
    data = find_key(source.document, "rasa_nlu_data")
    items = find_key(data, "common_examples")
    if not isinstance(data, dict) or not isinstance(items, list | None):
        raise source.error('has no list of cases under "rasa_nlu_data" and "common_examples".')
    draft, records = checked_examples(source, items or [], "rasa-json", _LABEL_KEYS)
    owners, stated = flat_labels(records)
    utterances, labels = plain(draft.cases["text"]), []
    for case, label in zip(owners.tolist(), stated, strict=True):
        start, end, value = int(label["start"]), int(label["end"]), label.get("value")
        # The format repeats the covered text as the value, so only another one is an expectation.
        value = None if value == utterances[case][start:end] else value
        role, group = as_text(label.get("role")), as_text(label.get("group"))
        labels.append(Label(label["entity"], start, end, value, role, group))
    draft.entities = label_frame(owners, labels)
    return draft


def read_markdown(source: Source) -> Draft:
    examples, kind, name = Examples(), "", ""
    for line, written in enumerate(_without_comments(unix_text(source)).split("\n"), 1):
        written = written.strip(" \t")
        if section := _SECTION.match(written):
            kind, name = section[1].lower(), written[section.end() :].strip()
        elif written.startswith("##"):
            kind = "unknown"
            examples.refuse(line, written, 'this heading is not Rasa\'s. Write "## intent:name".')
        elif written.startswith(("-", "*", "+")) and kind in ("intent", ""):
            if not kind:
                examples.skip(line, written, "this is above the first intent, so it is left out.")
            elif marked := written[1:].lstrip(" \t"):
                add_example(examples, line, marked, name)
        elif written and kind == "intent":
            examples.skip(line, written, 'an example opens with "- ", so this is left out, as Rasa does.')
    return examples.draft()


def _without_comments(text: str) -> str:
    """Take out `<!-- … -->`, and leave its line ends so that lines keep their numbers."""
    parts, position = [], 0
    while (start := text.find("<!--", position)) >= 0 and (end := text.find("-->", start)) >= 0:
        parts += [text[position:start], "\n" * text.count("\n", start, end)]
        position = end + 3
    return "".join(parts) + text[position:]
