"""Kore.ai suites, as JSON and as CSV. Kore's syntax and its merging of rows apply here and nowhere else."""

import re
from collections import Counter
from typing import Any

import numpy as np
import pandas as pd

from ..frames import Column, folded, objects, plain, texts, where
from ..phrasing import quoted
from .draft import Draft, with_extras
from .finishing import check_count
from .headers import squeezed
from .records import Record, as_text, extra_fields, find_key, nested, respell, text_field
from .source import Source
from .tables import header_of, read_table
from .validation import check_records

_CASE_KEYS = dict.fromkeys(("input", "intent", "parentIntent", "entities", "entityOrder", "id"), ())
_ENTITY_KEYS = dict.fromkeys(("entityName", "entityValue"), ())
_OWN_COLUMNS = {"parentintent", "entityname", "entityvalue", "entityorder"}
_TRAITS = re.compile(r"\s*traits?\s*:", re.IGNORECASE)

Entities = list[tuple[str, str]]


def recognises_json(source: Source) -> bool:
    return find_key(source.document, "testCases") is not None


def recognises_csv(source: Source) -> bool:
    if source.is_json or source.wants_run:
        return False
    header = header_of(source) - {""}
    return header == {"input", "intent"} or ("input" in header and bool(header & _OWN_COLUMNS))


def read_json(source: Source) -> Draft:
    items = find_key(source.document, "testCases")
    if not isinstance(items, list):
        raise source.error('is not a Kore.ai suite: that has a list of cases under "testCases".')
    check_count(source, len(items))
    respell(nested(respell(items, _CASE_KEYS), "entities"), _ENTITY_KEYS)
    records, faults = check_records(items, "kore")
    orders = [record.get("entityOrder") for record in records]
    cases = _cases(orders, *(text_field(records, key) for key in ("id", "input", "intent", "parentIntent")))
    cases = with_extras(cases, extra_fields(source, records, list(_CASE_KEYS)))
    draft = Draft(cases, np.arange(len(records)) + 1, "case")
    draft.reject_all(faults)
    return _merged(draft, [list(map(_entity, record.get("entities") or ())) for record in records])


def read_csv(source: Source) -> Draft:
    table = read_table(source)
    text, intent, parent = (table.column(role) for role in ("text", "intent", "parent_intents"))
    names, values = (table.named(name).fillna("").str.strip() for name in ("entityName", "entityValue"))
    has_input = (text.fillna("").str.strip() != "").to_numpy()
    # A row with no input continues the case above, unless it names an intent of its own.
    own = intent.fillna("").str.strip()
    repeats_intent = own == own.where(has_input).ffill()
    opens = has_input | ((own != "") & ~repeats_intent).to_numpy() | (np.arange(len(text)) == 0)
    starts, owner = where(opens), np.cumsum(opens) - 1
    table.refuse_missing_intents(starts)

    entities: list[Entities] = [[] for _ in starts]
    faults = list(table.faults)
    stated = where((names != "") | (values != ""))
    for row, name, value in zip(stated, plain(names.take(stated)), plain(values.take(stated)), strict=True):
        if name and value:
            entities[owner[row]].append((name, value))
        else:
            has, lacks = ("entityName", "entityValue") if name else ("entityValue", "entityName")
            fault = f"{has} is {quoted(name or value)} but {lacks} is empty. Fill it in or, if the cells are"
            faults.append((row, f"{fault} one column too far left, add an empty parentIntent cell."))
    order = table.column("entity_order")
    orders = order.where(order.str.strip() != "").groupby(owner).first()

    def of_cases(column: Column) -> Column:
        return column.take(starts).reset_index(drop=True)

    cases = _cases(plain(orders), *map(of_cases, (table.column("id"), text, intent, parent)))
    used = ("id", "text", "intent", "parent_intents", "entity_order")
    extras = [
        (name, of_cases(column)) for name, column in table.others(used) if squeezed(name) not in _OWN_COLUMNS
    ]
    draft = Draft(with_extras(cases, extras), table.rows[starts], "row")
    for row, fault in faults:
        draft.reject(owner[row], fault if opens[row] else f"in row {table.rows[row]} below it, {fault}")
    return _merged(draft, entities)


def _entity(entity: Record) -> tuple[str, str]:
    return entity["entityName"].strip(), str(as_text(entity["entityValue"])).strip()


def _split(text: str, separator: str) -> tuple[str, ...]:
    return tuple(name for part in re.split(separator, text) if (name := part.strip()))


def _each_distinct(column: Column, parse: Any) -> Column:
    codes, cells = pd.factorize(column.fillna(""))
    return objects(map(parse, cells)).take(codes).reset_index(drop=True)


def _cases(orders: list[Any], ids: Column, text: Column, intent: Column, parent: Column) -> pd.DataFrame:
    def intents(cell: str) -> tuple[str, ...]:
        return () if _TRAITS.match(cell) else _split(cell, r"\|")

    def traits(cell: str) -> tuple[str, ...]:
        return _split(_TRAITS.sub("", cell), r"\|") if _TRAITS.match(cell) else ()

    order = texts([">".join(names) if isinstance(names, list) else names for names in orders])
    return pd.DataFrame(
        {
            "id": ids,
            "text": text,
            "intent": _each_distinct(intent, lambda cell: next(iter(intents(cell)), None)),
            "other_intents": _each_distinct(intent, lambda cell: intents(cell)[1:]),
            "traits": _each_distinct(intent, traits),
            "parent_intents": _each_distinct(parent, lambda cell: _split(cell, r"\|\||>>")),
            "entity_order": _each_distinct(order, lambda cell: _split(cell, ">")),
        }
    )


def _merged(draft: Draft, entities: list[Entities]) -> Draft:
    """Make one case of consecutive cases that differ only in their entity values; either value will do."""
    cases = draft.cases
    assertions = list(
        zip(
            *(plain(cases[name]) for name in ("text", "intent", "other_intents", "traits", "parent_intents")),
            strict=True,
        )
    )
    rejected, orders = draft.rejected.tolist(), plain(cases["entity_order"])
    kept: list[int] = []
    values: dict[tuple[int, str, int], tuple[str, dict[str, None]]] = {}
    for position, stated in enumerate(entities):
        above = position - 1
        if (
            kept
            and stated
            and entities[above]
            and assertions[position] == assertions[above]
            and sorted(stated) != sorted(entities[above])
            and not (rejected[position] or rejected[above])
        ):
            orders[kept[-1]] = orders[kept[-1]] or orders[position]
        else:
            kept.append(position)
        if stated:
            seen: Counter[str] = Counter()
            for name, value in stated:
                seen[same := folded(name)] += 1
                values.setdefault((len(kept) - 1, same, seen[same]), (name, {}))[1][value] = None
    accepted = [tuple(choices) for _, choices in values.values()]
    labels = pd.DataFrame(
        {
            "case": np.array([case for case, _, _ in values], np.int64),
            "name": texts([name for name, _ in values.values()]),
            "value": texts([choices[0] for choices in accepted]),
            "other_values": objects(choices[1:] for choices in accepted),
            "syntax": "kore",
        }
    )
    cases = cases.assign(entity_order=objects(orders)).take(kept)
    merged = Draft(cases, draft.rows[kept], draft.unit, labels, draft.problems)
    merged.rejected = draft.rejected[kept]
    return merged
