"""Kore.ai suites, as JSON and as CSV. A label there is a name and a value, and has no span."""

from collections.abc import Iterator
from itertools import pairwise
from typing import NamedTuple

import numpy as np

from ...frames import folded, objects, plain, texts, where
from ...phrasing import quoted
from ...suite import NONE_INTENTS
from . import case_checks, label_checks
from .csv_text import verbatim_csv
from .export import Export, has_names, quoted_names
from .json_text import json_list

_MOST_CASES = 1_000
_MOST_CHARACTERS = 3_000
_MOST_INTENTS = 3
_HEADER = ("input", "intent", "parentIntent", "entityName", "entityValue", "entityOrder")

Entities = list[tuple[str, str]]


class _Case(NamedTuple):
    position: int
    text: str
    intent: str
    parent: str
    entities: Entities
    order: tuple[str, ...]


def write_json(export: Export) -> bytes:
    def record(case: _Case) -> dict[str, object]:
        entities = [{"entityName": name, "entityValue": value} for name, value in case.entities]
        optional = {"parentIntent": case.parent, "entities": entities, "entityOrder": case.order}
        return {"input": case.text, "intent": case.intent} | {k: v for k, v in optional.items() if v}

    return f'{{"testCases": {json_list(map(record, _fitted(export)))}}}\n'.encode()


def write_csv(export: Export) -> bytes:
    rows = [(case.position, row) for case in _fitted(export) for row in _rows(case)]
    return verbatim_csv(export, _HEADER, rows).encode()


def _rows(case: _Case) -> Iterator[tuple[str, ...]]:
    entities = case.entities or [("", "")]
    for index, entity in enumerate(entities):
        opening = ("", "", "") if index else (case.text, case.intent, case.parent)
        yield *opening, *entity, ">".join(case.order) if index == len(entities) - 1 else ""


def _fitted(export: Export) -> list[_Case]:
    case_checks.note_description(export)
    case_checks.note_ids_and_columns(export)
    case_checks.lose_answers(export)
    _fit_intents(export)
    _fit_labels(export)
    case_checks.note_spurious_rule(export, False)
    case_checks.limit_length(export, _MOST_CHARACTERS)
    cases = _cases(export)
    case_checks.limit_count(export, len(cases), _MOST_CASES, "case")
    export.lose(
        (
            case.position,
            f"only its entities differ from case {export.number(above.position)}'s, so Kore.ai would merge "
            "the two and accept either's values. Put another case between them.",
        )
        for above, case in pairwise(cases)
        if above.position != case.position
        and above[1:4] == case[1:4]
        and _merge(above.entities, case.entities)
    )
    return cases


def _merge(above: Entities, below: Entities) -> bool:
    return bool(above and below) and sorted(above) != sorted(below)


def _fit_intents(export: Export) -> None:
    case_checks.require_intents(export)
    cases = export.suite.cases
    both = cases["intent"].notna().to_numpy() & has_names(cases["traits"])
    export.lose(
        (position, f"Kore.ai has no place for the trait {quoted_names(traits)} beside an intent.")
        for position, traits in export.cases_with(both, "traits")
    )
    cases["traits"] = cases["traits"].mask(both, objects([()] * len(cases)))
    others = plain(cases["other_intents"])
    export.lose(
        (position, f"Kore.ai takes {_MOST_INTENTS} intents, so has no place for {quoted_names(surplus)}.")
        for position, names in enumerate(others)
        if (surplus := names[_MOST_INTENTS - 1 :])
    )
    cases["other_intents"] = objects(names[: _MOST_INTENTS - 1] for names in others)
    # Kore.ai documents no name for "no intent", so any that reads back as that will do.
    suite, usual = export.suite, set(map(folded, NONE_INTENTS))
    in_use = [name for name in suite.intent_names if suite.means_no_intent(name) and folded(name) in usual]
    case_checks.respell_no_intent(export, ["None", *in_use])
    for columns, forbidden, rule in (
        (("intent", "other_intents"), r"(?i)\||(?<=^trait)\s*:|(?<=^traits)\s*:", "| and a leading trait:"),
        (("traits",), r"(?i)\||(?<=trait)\s*:|(?<=traits)\s*:", "| and trait:"),
        (("parent_intents",), r"\|\||>>|^\||\|$", "|| and >>"),
        (("entity_order",), ">", "the > in an entity order"),
    ):
        case_checks.mend_names(export, columns, forbidden, f"Kore.ai reads {rule} as syntax")


def _fit_labels(export: Export) -> None:
    label_checks.drop_fields(export, "role", "group")
    label_checks.note_parents(export)
    labels = export.suite.entities
    label_checks.drop_values(export, label_checks.is_structure(export) | (labels["value"].str.strip() == ""))
    covered = texts(export.covered())
    labels["syntax"] = labels["syntax"].mask(labels["value"].isna(), "text")
    labels["value"] = labels["value"].fillna(covered)
    export.lose(
        (case, f"Kore.ai has no place for the span of {quoted(name)}, only for the value {quoted(value)}.")
        for case, name, value in export.labels("case", "name", "value", mask=covered.notna())
    )
    export.leave_out_labels(where(labels["value"].isna()))
    labels = export.suite.entities
    literal = (labels["syntax"] != "kore").to_numpy()
    export.lose(
        (case, f"Kore.ai would read the value {quoted(value)} of {quoted(name)} as a list or a pattern.")
        for case, name, *values in export.labels("case", "name", "value", "other_values", mask=literal)
        for value in (values[0], *values[1])
        if label_checks.is_kore_syntax(value)
    )
    # Either value is accepted by repeating the case, which only works where each repeat differs.
    unwritable = [
        position
        for position, repeats in _entities(export).items()
        if len(repeats) > 1 and not (all(map(_merge, repeats, repeats[1:])) and all(map(_filled, repeats)))
    ]
    label_checks.drop_other_values(export, np.isin(labels["case"], unwritable))


def _filled(entities: Entities) -> bool:
    return all(value for _, value in entities)


def _entities(export: Export) -> dict[int, list[Entities]]:
    """Return each case's entities, once for each further value that one of them accepts."""
    stated: dict[int, Entities] = {}
    further: dict[int, dict[int, tuple[str, ...]]] = {}
    for case, name, value, others in export.labels("case", "name", "value", "other_values"):
        entities = stated.setdefault(case, [])
        if others:
            further.setdefault(case, {})[len(entities)] = others
        entities.append((name, value.strip()))
    repeats = {case: [entities] for case, entities in stated.items()}
    for case, choices in further.items():
        for turn in range(max(map(len, choices.values()))):
            chosen = {index: others[turn].strip() for index, others in choices.items() if turn < len(others)}
            repeats[case].append(
                [(name, chosen.get(index, value)) for index, (name, value) in enumerate(stated[case])]
            )
    return repeats


def _cases(export: Export) -> list[_Case]:
    columns = ("text", "intent", "other_intents", "traits", "parent_intents", "entity_order")
    rows, repeats = (
        zip(*(plain(export.suite.cases[name]) for name in columns), strict=True),
        _entities(export),
    )
    return [
        _Case(
            position,
            text,
            "trait: " + "||".join(traits) if traits else " | ".join((intent, *others)),
            "||".join(parents),
            entities,
            order,
        )
        for position, (text, intent, others, traits, parents, order) in enumerate(rows)
        for entities in repeats.get(position, [[]])
    ]
