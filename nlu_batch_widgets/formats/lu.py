"""LUIS's `.lu` files, and the test output that adds predictions to them as comments."""

import re
from collections.abc import Iterator

from ..phrasing import counted, listed
from .draft import Draft
from .examples import Examples, unix_text
from .lu_markup import Roles, unmarked
from .lu_results import PREDICTION, Comments, read_predictions
from .records import suite_details
from .rewording import adopt_wording
from .source import Source

_OPENING = re.compile(r"\s*+(?:>[^\r\n]*+\s*+)*+(?:[#@$]|\[[^\r\n]*\]\()")
_LINK = re.compile(r"\[[^\]]*+\]\((?=[^)|]*(?:\.lu\b|\.qna\b|\*))[^)|]*+\)", re.IGNORECASE)
_DETAIL = re.compile(r"> *!# *@app\.(name|desc) *= *(.*)")
# "$City:simple Roles=from, to", and "@ ml City hasRoles from, to", whose kind and keyword are optional.
_OLD_ROLES = re.compile(r"\$ *(?:PREBUILT *: *)?([^:\s]++).*?\broles *= *(.+)", re.IGNORECASE)
_ROLES = re.compile(
    r"@ *+(?!phraselist |intent )(?:(?:ml|prebuilt|list|regex|composite|patternany) +)?+"
    r'("[^"]++"|[^\s=]++) ++(?:hasRoles? +)?(?!usesFeature)([^=]+?)(?: usesFeature|=|$)',
    re.IGNORECASE,
)
_STRAY = 'this is not an utterance under an intent. Write "# Intent", then "- utterance".'
_HEAD = 100_000


def recognises(source: Source) -> bool:
    if not source.is_text or source.is_json:
        return False
    head = source.head[:_HEAD].replace("\r", "\n")
    return source.name.lower().endswith(".lu") or bool(_OPENING.match(head) and _has_an_example(head))


def _has_an_example(head: str) -> bool:
    marks = "".join(line[0] for written in head.split("\n") if (line := written.strip()) and line[0] != ">")
    return bool(re.search(r"#[-*+]", marks))


def read(source: Source) -> Draft:
    lines = [line.strip(" \t") for line in unix_text(source).split("\n")]
    roles = dict(_declared_roles(lines))
    examples, details, patterns = Examples(), {}, []
    comments: Comments = {}
    intent, in_definition = None, False
    for number, line in enumerate(lines, 1):
        mark, rest = line[:1], line[1:].lstrip(" \t")
        if mark == ">":
            if detail := _DETAIL.match(line):
                details[detail[1]] = detail[2]
            elif predicted := PREDICTION.match(line):
                comments[len(examples), predicted[1]] = predicted[2]
        elif mark == "#":
            intent = line.lstrip("#").strip()
            if in_definition := intent.startswith("?"):
                examples.skip(number, line, "a QnA question has no intent, so it is left out.")
        elif mark in ("@", "$"):
            in_definition = True
        elif "](" in line and _LINK.fullmatch(rest if mark in "-*+" else line):
            examples.skip(number, line, "links to other files are not followed. Load that file too.")
        elif in_definition or not line:
            continue
        elif mark not in "-*+" or intent is None:
            examples.refuse(number, line, _STRAY)
        elif rest and not _add(examples, number, rest, intent, roles):
            patterns.append(number)
    draft = examples.draft()
    draft.details = suite_details(details.get("name"), details.get("desc"))
    if patterns:
        draft.note(f"Patterns are not cases: {counted(len(patterns), 'line')} left out ({listed(patterns)}).")
    if source.wants_run and comments:
        read_predictions(draft, comments, roles)
        if source.suite is not None:
            adopt_wording(draft, source.suite)
    return draft


def _add(examples: Examples, number: int, marked: str, intent: str, roles: Roles) -> bool:
    """Add a line's case, unless it is a pattern."""
    try:
        example = unmarked(marked, roles)
    except ValueError as error:
        examples.refuse(number, marked, str(error))
        return True
    if example:
        examples.add(number, example[0], intent, example[1])
    return bool(example)


def _declared_roles(lines: list[str]) -> Iterator[tuple[str, str]]:
    for line in lines:
        if line.startswith(("@", "$")) and (found := _ROLES.match(line) or _OLD_ROLES.match(line)):
            yield from ((role.strip(' "'), found[1].strip('"')) for role in found[2].split(","))
