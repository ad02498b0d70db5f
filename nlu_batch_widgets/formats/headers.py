"""Knows what people call the columns of a table, and which row is its header."""

import re
from collections.abc import Sequence

from ..errors import Remedy, SuiteError
from ..phrasing import listed, quoted
from .answer_headers import ACTUAL_RESPONSE, ANSWER_ROLES, Roles, Seen, with_answers, with_replies
from .source import Source

_TRUTH = ("expected", "true", "gold", "golden", "correct", "groundtruth", "labeled", "labelled", "target")
_GUESS = ("predicted", "pred", "detected", "matched", "top", "recognized", "recognised", "bot", "model")
_INTENT = ("intent", "intentname", "label", "class", "category", "node")


def _compounds(firsts: Sequence[str], seconds: Sequence[str]) -> str:
    return " ".join(f"{first}{second} {second}{first}" for first in firsts for second in seconds)


# For each role, its names in order of preference; names on one line are equally good.
_SUITE_ROLES = {
    "text": (
        "text utterance utterances utterancetext testutterance userutterance",
        "input userinput inputtext sentence query userquery phrase trainingphrase testphrase question prompt "
        "usersays usermessage usertext userquestion",
        "message messagetext example examples sample request sentences queries phrases questions texts utt",
        "customerquery customermessage instruction transcript transcription content pattern patterns",
    ),
    "intent": (
        f"expected groundtruth truth gold ytrue {_compounds(_TRUTH, _INTENT)}",
        "intent intentname intentlabel intents",
        "labeltext labelname",
        "label labels actualintent actuallabel actual",
        "category class classname tag topic target node",
    ),
    "id": ("id", "caseid testid testcaseid utteranceid uid uuid"),
    "other_intents": ("otherintents",),
    "traits": ("traits expectedtraits",),
    "parent_intents": ("parentintents parentintent",),
    "entity_order": ("entityorder expectedentityorder",),
    "entities": ("entities expectedentities",),
    "fully_labelled": ("fullylabelled",),
    "none_intents": ("noneintents",),
}
_RESULT_ROLES = {
    "predicted": (f"predicted prediction predictions pred ypred {_compounds(_GUESS, _INTENT)}",),
    "confidence": (
        "confidence",
        "confidencescore intentconfidence predictedconfidence predictionconfidence predictednodescore "
        "predictedscore predictionscore predictedintentscore intentscore topscore "
        "predscore predconfidence predprob predproba predictedprobability conf probability prob proba",
        "score",
    ),
    "error": ("error errormessage",),
    "predicted_entities": ("predictedentities",),
    "predicted_traits": ("predictedtraits",),
    "tied_intents": ("tiedintents",),
    "ranking": ("ranking intentranking",),
    "reason": ("reason",),
    "response": (ACTUAL_RESPONSE, "response"),
    "capabilities": ("capabilities",),
    "sources": ("sources",),
    "judgements": ("judgements",),
    "latency": ("latencyseconds",),
    "asked": ("asked",),
    "skipped_rows": ("skippedrows",),
}
# Beside a column that is plainly the expectation, these are what the bot said.
_PREDICTED_BESIDE_EXPECTED = ("actualintent actuallabel actual", "intent intentname")
_ROLE_WORDS = {
    "text": "the utterance",
    "intent": "the expected intent",
    "predicted": "the predicted intent",
    "expected_response": "the expected response",
    "response": "the bot's response",
}
_ROLE_SYNONYMS = {
    "expected": "intent",
    "utterance": "text",
    "prediction": "predicted",
    "expected_answer": "expected_response",
    "actual_response": "response",
    "method": "methods",
}


def squeezed(name: str) -> str:
    """Return a column's name without case, spaces or punctuation."""
    return re.sub(r"[\W_]+", "", name.casefold())


def roles_for(*, results: bool) -> Roles:
    return _SUITE_ROLES | _RESULT_ROLES if results else _SUITE_ROLES


def chosen_columns(source: Source) -> dict[str, str | None]:
    chosen = {_ROLE_SYNONYMS.get(role, role): name for role, name in source.columns.items()}
    roles = {**roles_for(results=source.wants_run), **ANSWER_ROLES}
    if unknown := [role for role in chosen if role not in roles]:
        raise source.error(
            f"can't take {quoted(unknown[0])} in columns=. Map one of ours to one of yours, as in "
            f"{{'text': 'Wording'}}. Ours are {listed(roles, 40)}."
        )
    return chosen


def find_header(source: Source, rows: Sequence[Sequence[str]]) -> tuple[int, int] | None:
    """Return the index of the row that is the header, and how many roles it names. Rows above are titles."""
    chosen = {role: squeezed(str(name)) for role, name in chosen_columns(source).items() if name is not None}
    roles = {**ANSWER_ROLES, **roles_for(results=source.wants_run)}
    known = {name: role for role, tiers in roles.items() for tier in tiers for name in tier.split()}
    known |= {name: role for role, name in chosen.items()}
    widest, lone, commented = 0, None, None
    for index, row in enumerate(rows):
        cells = [cell for cell in row if cell.strip()]
        if not cells or (cells[0].startswith("# ") and len(cells[0]) > 12):
            continue
        named = {known.get(squeezed(cell)) for cell in cells} - {None}
        is_header = len(named) > 1 and named & {"text", "predicted", "id" if source.suite else "text"}
        if is_header and not cells[0].startswith("# "):
            return index, len(named)
        if is_header or commented:
            # A short comment that names columns is the header, unless the real one follows the comments.
            commented = (index, len(named)) if is_header else commented
            if cells[0].startswith("#"):
                continue
            break
        # One familiar word could be an intent's name, so it counts only above narrower rows.
        if "text" in named and (len(cells) > widest or (widest == 1 and lone is None and index < 5)):
            lone = index, 1
        widest = max(widest, len(cells))
    return commented or lone


def assign_roles(source: Source, header: Sequence[str], seen: Seen) -> dict[str, int]:
    """Return the position of the column that plays each role."""
    names = [squeezed(name) for name in header]
    chosen = chosen_columns(source)
    assigned: dict[str, int] = {}
    for role, name in chosen.items():
        if name is not None:
            exact = [index for index, cell in enumerate(header) if cell.strip() == str(name).strip()]
            close = [index for index, cell in enumerate(names) if cell == squeezed(str(name))]
            if not close:
                raise source.error(f"has no column {quoted(name)} (found: {found_names(header)}).")
            assigned[role] = (exact or close)[0]

    def assign(role: str, tiers: Sequence[str]) -> None:
        for tier in () if role in chosen or role in assigned else tiers:
            free = [
                index
                for index, name in enumerate(names)
                if index not in assigned.values() and name in tier.split()
            ]
            if len(free) > 1:
                raise source.error(
                    f"has {len(free)} columns that could be {_ROLE_WORDS.get(role, 'the ' + role)}: "
                    f"{found_names([header[index] for index in free])}.",
                    _naming(role, header[free[0]]),
                )
            if free:
                assigned[role] = free[0]
                return

    roles = roles_for(results=source.wants_run)
    if source.suite is not None:
        # The suite has the expectations, so a column named just "intent" or "entities" is what the bot said.
        roles = {
            **{role: roles[role] for role in ("text", "id", *_RESULT_ROLES)},
            "predicted": (*roles["predicted"], *_PREDICTED_BESIDE_EXPECTED, "label labels"),
        }
        if not {"predictedentities", "expected"} & set(names):
            roles["predicted_entities"] = ("entities",)
        if source.suite.tests_answers:
            has_intents = bool(source.suite.cases["intent"].count())
            roles = {**with_replies(roles, has_intents=has_intents)}
            if not has_intents:
                roles = {"response": roles["response"], **roles}
    else:
        free = {name for index, name in enumerate(names) if index not in assigned.values()}
        roles = with_answers(roles, free, chosen, seen)
    for role, tiers in roles.items():
        assign(role, tiers)
    if (
        source.wants_run
        and "intent" in assigned
        and names[assigned["intent"]] in _SUITE_ROLES["intent"][0].split()
    ):
        assign("predicted", _PREDICTED_BESIDE_EXPECTED)
    return assigned


def missing_column(source: Source, role: str, header: Sequence[str]) -> SuiteError:
    other_cause = {
        "text": "If the file has no header row, add one such as text,intent. If it has one:",
        "predicted": "If it is a suite, run it against a bot first. If not:",
    }
    fault = f"has no column that looks like {_ROLE_WORDS[role]} (found: {found_names(header)})."
    in_code = f"{other_cause.get(role, '')} {_naming(role, '…').in_code}".lstrip()
    no_header = " If the file has no header row, add one such as text,intent." * (role == "text")
    return source.error(fault, Remedy("columns", in_code, f"Choose which it is.{no_header}"))


def _naming(role: str, example: str) -> Remedy:
    name = quoted(example.strip(), 30)
    in_code = f"Name the right one, as in columns={{'{role}': {name}}} or --column {role}={name}."
    return Remedy("columns", in_code, "Choose the right column.")


def found_names(header: Sequence[str]) -> str:
    return listed([quoted(name.strip(), 40) for name in header if name.strip()], 20)
