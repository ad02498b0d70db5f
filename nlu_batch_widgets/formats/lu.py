"""LUIS's `.lu` files, and the test output that adds predictions to them as comments."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field

import pandas as pd

from ..errors import counted, listed
from ..frames import texts
from .draft import Draft
from .examples import Examples, Label, label_frame, unix_text
from .lu_markup import Roles, unmarked
from .records import suite_details
from .rewording import adopt_wording
from .source import Source

_OPENING = re.compile(r"\s*+(?:>[^\r\n]*+\s*+)*+(?:[#@$]|\[[^\r\n]*\]\()")
_LINK = re.compile(r"\[[^\]]*+\]\((?=[^)|]*(?:\.lu\b|\.qna\b|\*))[^)|]*+\)", re.IGNORECASE)
_DETAIL = re.compile(r"> *!# *@app\.(name|desc) *= *(.*)")
_PREDICTED = re.compile(r">\s*(?:PASS|FAIL)\.\s*Predicted\s(intent|entities):\s*(.*)")
_CANDIDATE = re.compile(r"(.+)\((\d++\.?\d*+(?:[eE]-\d+)?)\)")
_DEFINITION = re.compile(
    r"""\$ *(?:PREBUILT *: *)?(?P<old>[^:\s]++).*?\broles *= *(?P<old_roles>.+)"""
    r"""|@ *(?:(?:ml|prebuilt|list|regex|composite|patternany) +)?(?P<new>"[^"]++"|[^\s=]++) +"""
    r"""(?:hasRoles? +)?(?P<new_roles>(?!usesFeature)[^=]+?)(?: usesFeature|=|$)""",
    re.IGNORECASE,
)
_HEAD = 100_000


def recognises(source: Source) -> bool:
    if not source.is_text or source.is_json:
        return False
    head = source.text[:_HEAD].replace("\r", "\n")
    return source.name.lower().endswith(".lu") or bool(_OPENING.match(head) and _has_an_example(head))


def _has_an_example(head: str) -> bool:
    marks = "".join(line[0] for written in head.split("\n") if (line := written.strip()) and line[0] != ">")
    return bool(re.search(r"#[-*+]", marks))


@dataclass
class _Recorded:
    """What the comments above each utterance say was predicted for it."""

    intents: dict[int, str] = field(default_factory=dict)
    entities: dict[int, str] = field(default_factory=dict)


def read(source: Source) -> Draft:
    lines = [line.strip(" \t") for line in unix_text(source).split("\n")]
    roles = dict(_declared_roles(lines))
    examples, recorded, details, patterns = Examples(), _Recorded(), {}, []
    intent, in_definition = None, False
    for number, line in enumerate(lines, 1):
        mark, rest = line[:1], line[1:].lstrip(" \t")
        if mark == ">":
            if detail := _DETAIL.match(line):
                details[detail[1]] = detail[2]
            elif predicted := _PREDICTED.match(line):
                getattr(recorded, "intents" if predicted[1] == "intent" else "entities")[len(examples)] = (
                    predicted[2]
                )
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
            examples.refuse(
                number,
                line,
                'this is not an utterance under an intent. Write "# Intent", then "- utterance".',
            )
        elif rest and not _add(examples, number, rest, intent, roles):
            patterns.append(number)
    draft = examples.draft()
    draft.details = suite_details(details.get("name"), details.get("desc"))
    if patterns:
        draft.note(f"Patterns are not cases: {counted(len(patterns), 'line')} left out ({listed(patterns)}).")
    if source.wants_run and recorded.intents:
        _read_predictions(draft, recorded, roles)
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
        if line.startswith(("@", "$")) and (found := _DEFINITION.match(line[:1000])):
            entity = (found["old"] or found["new"]).strip('"')
            if entity.lower() not in (
                "ml",
                "prebuilt",
                "list",
                "regex",
                "composite",
                "patternany",
                "phraselist",
                "intent",
            ):
                yield from (
                    (role.strip(' "'), entity)
                    for role in (found["old_roles"] or found["new_roles"]).split(",")
                )


def _read_predictions(draft: Draft, recorded: _Recorded, roles: Roles) -> None:
    tops: list[tuple[str | None, float | None]] = []
    ranks, owners = [], []
    found: list[Label] = []
    for case, text in enumerate(draft.cases["text"].tolist()):
        stated = re.split(r"(?<=\)), ", recorded.intents.get(case, ""))
        ranking = [(one[1], float(one[2])) for part in stated if (one := _CANDIDATE.fullmatch(part))]
        try:
            said, labels = (
                unmarked(recorded.entities[case], roles) or (None, [])
                if case in recorded.entities
                else (text, [])
            )
        except ValueError:
            said, labels = None, []
        if len(ranking) < len(stated) or said != text:
            draft.reject(case, 'the "> … Predicted" lines above it are missing, or are not about it.')
            ranking, labels = [], []
        tops.append(ranking[0] if ranking else (None, None))
        ranks += [(case, *candidate) for candidate in ranking]
        owners += [case] * len(labels)
        found += labels
    draft.results = {
        "predictions": pd.DataFrame(
            {"intent": texts([top[0] for top in tops]), "confidence": [top[1] for top in tops]}
        ),
        "entities": label_frame(owners, found).drop(columns="other_values"),
        "rankings": pd.DataFrame(ranks, columns=["case", "intent", "confidence"]),
    }
