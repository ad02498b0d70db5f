"""Dialogflow CX evaluation sheets, as dfcx-scrapi reads them and as it fills them in."""

import pandas as pd

from ..frames import Column, where
from . import cells
from .answer_headers import ANSWER_ROLES
from .dialects import predicted_keys
from .draft import Draft, with_extras
from .examples import Label, label_frame
from .headers import squeezed
from .source import Source
from .tables import header_of, read_table

_OWN_COLUMNS = {"expectedparameters", "detectedintent", "detectedparameters"}


def recognises(source: Source) -> bool:
    header = header_of(source)
    if source.wants_run and "detectedintent" not in header and header & predicted_keys():
        return False
    return header >= {"utterance", "expectedintent"} and bool(
        header & {"flowdisplayname", "expectedparameters"}
    )


def read(source: Source) -> Draft:
    table = read_table(source)
    table.require("text")
    cases = pd.DataFrame({role: table.column(role) for role in ("id", "text", "intent")})
    table.refuse_missing_intents(where(table.named("expected_parameters").isna()))
    cases["intent"] = _intents(cases["intent"])
    extras = (
        item
        for item in table.others(table.roles.keys() - ANSWER_ROLES)
        if squeezed(item[0]) not in _OWN_COLUMNS
    )
    draft = Draft(with_extras(cases, extras), table.rows, table.unit)
    draft.reject_all(table.faults)
    draft.entities = _parameters(draft, table.named("expected_parameters"), "expected_parameters")
    if source.wants_run and "detectedintent" in header_of(source):
        predictions = pd.DataFrame({"intent": _intents(table.named("detected_intent"))})
        if "confidence" in table.roles:
            predictions["confidence"] = cells.numbers(draft, table.column("confidence"), "confidence")
        found = _parameters(draft, table.named("detected_parameters"), "detected_parameters")
        draft.results = {"predictions": predictions, "entities": found.drop(columns="other_values")}
    return draft


def _intents(column: Column) -> Column:
    """A dash marks a row that tests only parameters."""
    names = column.str.strip()
    return names.mask(names.isin(["", "-"]))


def _parameters(draft: Draft, column: Column, what: str) -> pd.DataFrame:
    def parse(cell: str) -> list[Label]:
        surplus = cell.count("}") - cell.count("{") == 1 and cell.endswith("}")
        try:
            stated = {} if cell == "-" else cells.structure(cell)
        except SyntaxError:
            if not surplus:
                raise
            stated = cells.structure(cell[:-1])
        if not isinstance(stated, dict):
            raise TypeError
        return [Label(str(name), None, None, value) for name, value in stated.items() if value is not None]

    fault = f'{what} is {{}}. Write names and values, as in {{{{"city": "Oslo"}}}}.'
    rows = [(case, label) for case, labels in cells.parsed(draft, column, parse, fault) for label in labels]
    return label_frame((case for case, _ in rows), [label for _, label in rows])
