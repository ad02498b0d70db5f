"""Knows what people call the columns that test an answer, and whether a table means them so."""

import re
from collections.abc import Collection, Mapping, Sequence
from typing import NamedTuple

from ..frames import Column

Roles = Mapping[str, Sequence[str]]
"""For each role, its names in order of preference; names on one line are equally good."""


def _of_answers(kinds: str) -> str:
    return " ".join(kind + noun for kind in kinds.split() for noun in ("response", "answer", "reply"))


# For each role, the names that can mean nothing else, and then those that an intent suite may have too.
ANSWER_ROLES = {
    "expected_response": (
        _of_answers("expected reference gold golden groundtruth correct ideal"),
        "expectedoutput",
        "reference",
        "answer",
        "response reply",
    ),
    "methods": (
        "testingmethod testingmethods testmethod testmethods testmethodtype evaluationmethod",
        "methods method",
    ),
    "set_methods": ("setmethods",),
    "pass_score": ("passscore passingscore passmark",),
    "keywords": ("expectedkeywords expectedkeyword", "keywords keyword"),
    "expected_capabilities": ("expectedcapabilities expectedcapability", "capabilities capability"),
    "expected_tools": ("expectedtools expectedtool", "tools tool"),
    "expected_topics": ("expectedtopics expectedtopic", "topics"),
    "source_passage": ("sourcepassage", "passage", "context"),
    "conversation": ("conversationnumber", "conversation", "conversationid"),
}
CAPABILITY_ROLES = ("expected_capabilities", "expected_tools", "expected_topics")
ACTUAL_RESPONSE = _of_answers("actual bot agent generated predicted")

_NO_SIGN = ("source_passage", "conversation", "pass_score")
_SIGNS_WITHOUT_LABELS = {
    "expected_response": "expectedoutput reference response reply",
    "keywords": "keywords keyword",
    "expected_capabilities": "capabilities capability",
    "expected_tools": "tools tool",
    "expected_topics": "topics",
    "source_passage": "sourcepassage",
    "conversation": "conversation conversationnumber",
}
_BARE_TRUTH = "expected groundtruth truth gold"
_SENTENCE = re.compile(r"\s\S{1,40}[.!](\s|$)|。")


class Seen(NamedTuple):
    """What a table's cells show, where its header leaves a doubt."""

    methods: bool = False
    sentences: bool = False


def holds_sentences(name: str, cells: Column) -> bool:
    """Whether a column such as "expected" holds answers. An intent may be a question, but has no stop."""
    if name not in words_of(_BARE_TRUTH):
        return False
    written = [cell for cell in cells.head(100) if isinstance(cell, str) and cell.strip()]
    return 2 * sum(bool(_SENTENCE.search(cell)) for cell in written) > len(written)


def words_of(*tiers: str) -> set[str]:
    return set(" ".join(tiers).split())


def plain_signs(left_out: Collection[str] = ()) -> set[str]:
    """Return the names that make a table test answers, whatever else it has."""
    roles = ANSWER_ROLES.keys() - {*_NO_SIGN, *left_out}
    return words_of(*(ANSWER_ROLES[role][0] for role in roles))


def with_answers(roles: Roles, names: set[str], chosen: Mapping[str, str | None], seen: Seen) -> Roles:
    """Return the roles to look for among these names: with those of answers, if the table tests any."""

    def has(role: str, *tiers: str) -> bool:
        return bool(chosen[role] if role in chosen else names & words_of(*(tiers or roles.get(role, ()))))

    is_run, has_methods = "response" in roles, seen.methods
    is_plain = has_methods or bool(names & plain_signs(chosen)) or any(map(chosen.get, ANSWER_ROLES))
    answers: dict[str, Sequence[str]] = dict(ANSWER_ROLES)
    if _has_bare_truth(roles, names, seen) and not {"intent", "expected_response"} & chosen.keys():
        is_plain, answers["expected_response"] = True, (_BARE_TRUTH,)
    has_labels = any(map(has, ("intent", "entities", "traits")))
    has_response = has("response")
    if not (
        is_plain
        or (has("expected_response", "answer") and (has_response or not is_run))
        or (not has_labels and (has_response or any(has(*sign) for sign in _SIGNS_WITHOUT_LABELS.items())))
    ):
        return roles
    # Beside an expected answer, a "category" or "topic" only sorts the questions.
    changed = {"intent": roles["intent"][:-1]} if is_plain else {}
    if is_run or names & words_of(ACTUAL_RESPONSE) or {"expectedresponse", "response"} <= names:
        answers |= {role: ANSWER_ROLES[role][:1] for role in CAPABILITY_ROLES}
    if not is_run:
        if has_labels and not has_methods:
            answers["expected_response"] = answers["expected_response"][:4]
        return {**answers, **roles, **changed}
    answers["expected_response"] = answers["expected_response"][:4]
    has_intents = bool(chosen.get("intent")) or any("intent" in name or "label" in name for name in names)
    replies = with_replies(roles, has_intents=has_intents or "predicted" in names)
    return {**answers, "response": replies["response"], **replies, **changed}


def with_replies(roles: Roles, *, has_intents: bool) -> Roles:
    """Return a run's roles, with the names that stand for what an agent said once that is what is tested."""
    return {
        **roles,
        "response": (*roles["response"], "answer reply", "output" if has_intents else "output actual"),
        "capabilities": (
            *roles["capabilities"],
            "capabilitiesused usedcapabilities actualcapabilities",
            "toolsused usedtools actualtools tools",
            "topicsused usedtopics actualtopics topics",
        ),
        "sources": (*roles["sources"], "retrievedcontexts contexts citations"),
    }


def _has_bare_truth(roles: Roles, names: set[str], seen: Seen) -> bool:
    """With no word of intents, "ground truth" is the right answer if it holds sentences, or stands between
    a question and its answer."""
    is_between = names & {"question", "prompt"} and names & words_of(ACTUAL_RESPONSE, "answer response")
    return bool(
        (is_between or seen.sentences)
        and names & words_of(_BARE_TRUTH)
        and not names & words_of(ANSWER_ROLES["expected_response"][0], "actual", roles["intent"][1])
        and not any("intent" in name or name.startswith("pred") for name in names - words_of(ACTUAL_RESPONSE))
    )
