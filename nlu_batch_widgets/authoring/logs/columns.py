"""Knows what logs call their columns, and the words in them for who spoke and how it ended."""

import unicodedata
from collections.abc import Mapping, Sequence

from ...errors import Remedy, SuiteError
from ...formats.headers import found_names, roles_for, squeezed
from ...phrasing import listed, quoted

_OF_RESULTS = roles_for(results=True)

# For each role, its names in order of preference; names on one line are equally good.
ROLES = {
    "text": (*_OF_RESULTS["text"], "body msg messagebody messagecontent querytext inputtranscript usersaid"),
    "speaker": (
        "speaker role speakerrole sendertype senderrole authorrole authortype participantrole fromrole",
        "isuser fromuser isbot frombot direction",
        "sender author from participant actor who",
        "event source type messagetype",
    ),
    "intent": (
        *_OF_RESULTS["predicted"],
        "intent intentname intentdisplayname nluintent winningintent identifiedintent topscoringintent",
        "taskname task topicname topic",
    ),
    "confidence": (*_OF_RESULTS["confidence"], "intentdetectionconfidence nluconfidence"),
    "outcome": (
        "success successful issuccess issuccessful succeeded outcome",
        "completed iscompleted taskcompleted taskstatus resolved isresolved handled fulfilled intentstate",
        "sessionoutcome conversationoutcome resolution",
        "status result",
    ),
    "failure": (
        "failed failure isfallback fallback escalated isescalated handoff handover abandoned nomatch "
        "error iserror haserror errormessage errorcode missedutterance",
    ),
    "entities": (*_OF_RESULTS["predicted_entities"], "entities"),
    "session": ("session sessionid conversation conversationid chatid dialogid threadid", "senderid userid"),
    "time": ("timestamp datetime createdat createdon sentat ts eventtime", "time"),
}


def _words(spaced: str) -> frozenset[str]:
    return frozenset(spaced.split())


USERS = _words(
    "user enduser customer human visitor client caller guest member inbound incoming in usermessage"
)
OTHERS = _words(
    "bot chatbot assistant agent virtualagent liveagent humanagent operator system tool function ai model "
    "developer outbound outgoing out botmessage action slot"
)
YES = _words("true yes y t 1")
NO = _words("false no n f 0")
SUCCESSES = YES | _words(
    "success successful succeeded ok completed complete resolved handled fulfilled answered done pass "
    "passed contained matched intentfound 200"
)
FAILURES = (
    NO
    | _words(
        "fail failed failure error fallback escalated abandoned unresolved unhandled unanswered incomplete "
        "timeout cancelled canceled dropped dropoff handoff handover nomatch intentnotfound unsuccessful"
    )
    | set(map(str, range(400, 600)))
)
_VAGUE = {*ROLES["speaker"][-1].split(), *ROLES["outcome"][-1].split()}
_PLAINEST_NESTED = {"confidence": "intentconfidence", "intent": "intentdisplayname", "outcome": "intentstate"}
_SYNONYMS = {"utterance": "text", "predicted": "intent", "role": "speaker", "success": "outcome"}


def word_of(value: str) -> str:
    """Return a cell as the word lists have it. A spreadsheet may have made 1.0 of 1."""
    return squeezed(unicodedata.normalize("NFKC", value).strip().removesuffix(".0"))


def chosen_roles(columns: Mapping[str, str | None]) -> dict[str, str | None]:
    chosen = {_SYNONYMS.get(role, role): name for role, name in columns.items()}
    if unknown := [role for role in chosen if role not in ROLES]:
        raise SuiteError(f"A log has no role {quoted(unknown[0])} to give a column. It has {listed(ROLES)}.")
    return chosen


def assign_roles(
    name: str, header: Sequence[str], samples: Sequence[Sequence[str]], chosen: Mapping[str, str | None]
) -> dict[int, str]:
    """Return the role of each column that has one. Only `failure` may be that of several."""
    names, roles = list(map(squeezed, header)), {}
    for role, heading in chosen.items():
        if heading is not None:
            if squeezed(heading) not in names:
                remedy = Remedy("columns", "Name one of those.", "Choose one of those.")
                raise SuiteError(
                    f"{name} has no column {quoted(heading)} (found: {found_names(header)}).", remedy=remedy
                )
            roles[header.index(heading) if heading in header else names.index(squeezed(heading))] = role
    for role in ROLES:
        free = [at for at in range(len(header)) if at not in roles and _fits(role, names[at], samples[at])]
        found = [] if role in chosen else _likeliest(role, {at: header[at] for at in free})
        if role == "speaker" and role not in chosen and not found:
            found = [at for at in free if names_speakers(samples[at])][:1]
        if len(found) > 1 and role not in ("failure", "session", "time"):
            rivals = found_names([header[at] for at in found])
            raise SuiteError(
                f"{name} has {len(found)} columns that could be the {role}: {rivals}.", remedy=naming(role)
            )
        roles |= dict.fromkeys(found if role == "failure" else found[:1], role)
    if "text" not in roles.values():
        raise SuiteError(
            f"{name} has no column that looks like what was said (found: {found_names(header)}). "
            "It needs a header row.",
            remedy=naming("text"),
        )
    return roles


def names_speakers(samples: Sequence[str]) -> bool:
    words = {*map(word_of, samples)} - {""}
    return bool(words & USERS and words & OTHERS) and words <= USERS | OTHERS


def _fits(role: str, name: str, samples: Sequence[str]) -> bool:
    """A heading such as "type" or "status" could mean anything, so its cells must tell."""
    if name not in _VAGUE:
        return True
    return bool({*map(word_of, samples)} & (USERS | OTHERS if role == "speaker" else SUCCESSES | FAILURES))


def _likeliest(role: str, headings: Mapping[int, str]) -> list[int]:
    """A whole heading counts before the end of a nested one, such as `nlu.intent.name`."""
    # Rasa also gives its actions a `confidence`, and Dialogflow's `intent.name` is an id.
    ends = {
        at: squeezed("".join(heading.split(".")[-2:])) for at, heading in headings.items() if "." in heading
    }
    if found := [at for at, end in ends.items() if end == _PLAINEST_NESTED.get(role)]:
        return found[:1]
    for last_parts in (0, 2, 1):
        names = {at: squeezed("".join(heading.split(".")[-last_parts:])) for at, heading in headings.items()}
        tiers = ROLES[role][:1] if last_parts and role in ("speaker", "outcome") else ROLES[role]
        for tier in tiers:
            if found := [at for at, name in names.items() if name in tier.split()]:
                return found
    return []


def naming(role: str) -> Remedy:
    in_code = f"Name the right column, as in columns={{'{role}': NAME}} or --column {role}=NAME."
    return Remedy("columns", in_code, "Choose the right column.")
