"""What a browser may ask of an Explorer. Nothing else is acted on."""

from typing import Any

from jsonschema import Draft202012Validator
from jsonschema.exceptions import best_match

from ...charts.binning import Box
from ...charts.distributions import BINS
from ...phrasing import quoted
from .choice import ORDERS, SECTION_NAMES, TABS, Leaked, OneCase, Pair, Pick, ScoreBin

_NARROWEST_WINDOW = 2**-14


def _record(properties: dict[str, Any], **rules: Any) -> dict[str, Any]:
    return {"type": "object", "properties": properties, "additionalProperties": False, **rules}


def _items(item: dict[str, Any], length: int) -> dict[str, Any]:
    return {"type": "array", "items": item, "minItems": length, "maxItems": length}


_NAME = {"type": ["string", "null"]}
_PAIR = _items({"type": "string"}, 2)
_SEARCH = {"type": "string"}
_POSITION = {"type": "integer", "minimum": 0}
_BOX = _items({"type": "number", "minimum": -2, "maximum": 2}, 4)
_PICKS = {"box": _BOX, "pair": _PAIR, "case": _POSITION, "bin": _POSITION | {"maximum": BINS - 1}}
_PICKS["leaked"] = {"const": True}
_CHANGES = {
    "threshold": {"type": ["number", "null"]},
    "intent": _NAME,
    "entity": _NAME,
    "method": _NAME,
    "pass_score": _items({}, 2) | {"prefixItems": [{"type": "string"}, {"type": ["number", "null"]}]},
    "section": {"enum": list(SECTION_NAMES)},
    "pick": _record(_PICKS, type=["object", "null"], minProperties=1, maxProperties=1),
    "search": _SEARCH,
    "order": {"enum": list(ORDERS)},
    "page": _POSITION,
    "tab": {"enum": list(TABS)},
    "window": _BOX,
    "where": {"type": "array", "items": _PAIR},
    "group_by": {"type": "string"},
    "group_search": _SEARCH,
}
_REQUESTS = {
    "choose": _record(_CHANGES),
    "describe": _POSITION,
    "training": {"anyOf": [{"enum": ["leaks", "advice"]}, _POSITION]},
    "download": {"const": True},
    "vega": {"const": True},
}
_MESSAGE = Draft202012Validator(
    _record({"id": {"type": "string"}, **_REQUESTS}, required=["id"], minProperties=2, maxProperties=2)
)


def read_request(message: Any) -> tuple[str, Any]:
    """Return what a message asks for, and its argument. Raise a `ValueError` if it makes no sense."""
    if fault := best_match(_MESSAGE.iter_errors(message)):
        raise ValueError(f"The Explorer can't read this request: {quoted(fault.message, 160)}.")
    kind = next(name for name in _REQUESTS if name in message)
    return kind, _changes(message[kind]) if kind == "choose" else message[kind]


def _changes(sent: dict[str, Any]) -> dict[str, Any]:
    changes = dict(sent)
    if "page" in sent:
        changes["page"] = int(sent["page"])
    if "where" in sent:
        changes["where"] = tuple(dict(sent["where"]).items())
    if sent.get("pick"):
        changes["pick"] = _pick(sent["pick"])
    if "window" in sent:
        window = changes["window"] = Box(*sent["window"])
        if not min(window.right - window.left, window.top - window.bottom) >= _NARROWEST_WINDOW:
            raise ValueError("The chart can't zoom in that far.")
    return changes


def _pick(sent: dict[str, Any]) -> Pick:
    if "box" in sent:
        return Box(*sent["box"])
    if "leaked" in sent:
        return Leaked()
    if "bin" in sent:
        return ScoreBin(int(sent["bin"]))
    return Pair(*sent["pair"]) if "pair" in sent else OneCase(int(sent["case"]))
