"""Copilot Studio: a test set of single questions, or of conversations."""

import math
from collections import defaultdict
from collections.abc import Iterator, Sequence

import numpy as np

from ...frames import is_written, plain, where
from ...identity import conversations
from ...keywords import alternatives, split_keywords
from ...methods import (
    CAPABILITY_USE,
    COMPARE_MEANING,
    EXACT_MATCH,
    GENERAL_QUALITY,
    KEYWORD_MATCH,
    METHODS,
    TEXT_SIMILARITY,
    Check,
    checks_of,
)
from ...phrasing import listed
from ...suite import Suite
from . import case_checks
from .csv_text import verbatim_csv
from .export import Export, has_names

_MOST_CASES = 100
_MOST_CHARACTERS = 1_000
_MOST_CONVERSATIONS = 50
_MOST_TURNS = 8
_MOST_CHARACTERS_A_TURN = 500
# As the documented header spells each method, and as the template with pass scores does.
_SPELLINGS = {
    GENERAL_QUALITY: ("General quality", "GeneralQuality"),
    COMPARE_MEANING: ("Compare meaning", "CompareMeaning"),
    TEXT_SIMILARITY: ("Similarity", "TextSimilarity"),
    EXACT_MATCH: ("Exact match", "ExactMatch"),
    KEYWORD_MATCH: ("Keyword match", "KeywordMatch"),
}


def has_conversations(suite: Suite) -> bool:
    return bool(conversations(suite.cases)) or suite.format == "copilot-conversation-csv"


def write_questions(export: Export) -> bytes:
    checks = _one_check_each(export, list(_SPELLINGS), "a case's one method, which can't be Capability use")
    case_checks.lose_earlier_turns(export)
    case_checks.limit_count(export, len(export.suite), _MOST_CASES, "case")
    case_checks.limit_length(export, _MOST_CHARACTERS)
    fault = "the file can't say that any one keyword is enough. Choose that in Copilot Studio."
    export.lose((case, fault) for case, check in enumerate(checks) if check.any_keyword)
    cases = zip(export.texts, _expected_cells(export, checks), checks, strict=True)
    scored = [check for check in checks if not math.isnan(check.pass_score)]
    if all(check.pass_score == METHODS[check.method].pass_score for check in scored):
        header = ["Question", "Expected response", "Testing method"]
        rows = [[text, cell, _SPELLINGS[check.method][0]] for text, cell, check in cases]
    else:
        export.note("Only Copilot Studio's older template holds pass scores. Check them after importing.")
        header = ["question", "expectedResponse", "testMethodType", "passingScore"]
        rows = [[text, cell, _SPELLINGS[check.method][1], _score_cell(check)] for text, cell, check in cases]
    return verbatim_csv(export, header, enumerate(rows)).encode("utf-8-sig")


def write_conversations(export: Export) -> bytes:
    checks = _one_check_each(export, [GENERAL_QUALITY], "only General quality for a conversation")
    firsts = {turn: turns[0] for turns in conversations(export.suite.cases) for turn in turns}
    groups = defaultdict(list)
    for case in range(len(export.suite)):
        groups[firsts.get(case, case)].append(case)
    case_checks.limit_count(export, len(groups), _MOST_CONVERSATIONS, "conversation")
    case_checks.limit_length(export, _MOST_CHARACTERS_A_TURN)
    export.lose(
        (
            turns[_MOST_TURNS],
            f"its conversation has {len(turns):,} turns, and Copilot Studio takes {_MOST_TURNS}. "
            "Saving anyway writes them all.",
        )
        for turns in groups.values()
        if len(turns) > _MOST_TURNS
    )
    numbered = [(str(number), case) for number, turns in enumerate(groups.values(), 1) for case in turns]
    names, expected = _column(export, "conversation"), _expected_cells(export, checks)
    if any(case != row or names[case] != number for row, (number, case) in enumerate(numbered)):
        export.note("Conversations are numbered from 1, and the turns of each are written together.")
    rows = [(case, (number, export.texts[case], expected[case])) for number, case in numbered]
    return verbatim_csv(export, ["conversationNumber", "question", "response"], rows).encode("utf-8-sig")


def _one_check_each(export: Export, allowed: Sequence[str], rule: str) -> list[Check]:
    """Say all that a row can't hold, and return the check that is left of each case."""
    case_checks.note_description(export)
    case_checks.note_ids_and_columns(export)
    _lose_labels(export)
    stated: list[list[Check]] = [[] for _ in export.texts]
    frame = checks_of(export.suite)
    for case, *fields in zip(*(frame[name].tolist() for name in ("case", *Check._fields)), strict=True):
        stated[case].append(Check(*fields))
    kept = [next((one for one in own if one.method in allowed), Check(GENERAL_QUALITY)) for own in stated]
    export.lose(
        (
            case,
            f"it is tested by {listed(METHODS[check.method].title for check in own)}, and the file holds "
            f"{rule}. Saving anyway writes {METHODS[kept[case].method].title}.",
        )
        for case, own in enumerate(stated)
        if any(check is not kept[case] for check in own)
    )
    export.note(
        "A case with no test method gets General quality.", where(np.array([not own for own in stated]))
    )
    _say_unwritten_inputs(export, stated, kept)
    return kept


def _lose_labels(export: Export) -> None:
    cases = export.suite.cases
    labelled = cases["intent"].notna().to_numpy(copy=True)
    for column in ("other_intents", "traits", "parent_intents", "entity_order"):
        labelled |= has_names(cases[column])
    labelled[export.suite.entities["case"].to_numpy()] = True
    fault = (
        "Copilot Studio tests answers, and has no place for intents or entities. Saving anyway drops them."
    )
    export.lose((case, fault) for case in where(labelled).tolist())


def _say_unwritten_inputs(export: Export, stated: list[list[Check]], kept: list[Check]) -> None:
    if not export.suite.tests_answers:
        return
    cases, method = export.suite.cases, np.array([check.method for check in kept])
    has_passage = is_written(cases["source_passage"])
    fault = "Copilot Studio has no place for the source passage that its answer is checked against."
    export.lose((case, fault) for case in where(has_passage & (method == GENERAL_QUALITY)).tolist())
    uses_capabilities = np.array([any(check.method == CAPABILITY_USE for check in own) for own in stated])
    unused = (
        (has_passage & (method != GENERAL_QUALITY))
        | (has_names(cases["keywords"]) & (method != KEYWORD_MATCH))
        | (has_names(cases["expected_capabilities"]) & ~uses_capabilities)
    )
    export.note(
        "Keywords, capabilities and passages that a case's method does not use are left out.", where(unused)
    )


def _expected_cells(export: Export, checks: list[Check]) -> list[str]:
    """Keyword match takes its keywords from the expected response's cell."""
    cells, replaced = [cell or "" for cell in _column(export, "expected_response")], []
    for case, keywords in enumerate(export.suite.cases["keywords"] if export.suite.tests_answers else ()):
        if keywords and checks[case].method == KEYWORD_MATCH:
            fitting = (
                cell for cell in _keyword_cells(cells[case], keywords) if split_keywords(cell) == keywords
            )
            if (cell := next(fitting, None)) is None:
                export.lose([(case, "its keywords have punctuation that would split them in one cell.")])
            cell = cell or ", ".join(keywords)
            replaced += [case] if cells[case] not in ("", cell) else []
            cells[case] = cell
    export.note("For Keyword match, the keywords take the expected response's place.", np.array(replaced))
    return cells


def _keyword_cells(expected: str, keywords: tuple[str, ...]) -> Iterator[str]:
    yield expected
    yield ", ".join(keywords)
    yield ", ".join("{or}".join(f'"{text}"' for text in alternatives(keyword)) for keyword in keywords)


def _column(export: Export, name: str) -> list[str | None]:
    return plain(export.suite.cases[name]) if export.suite.tests_answers else [None] * len(export.suite)


def _score_cell(check: Check) -> str:
    """A number below 1 is read as a fraction."""
    score = check.pass_score
    return "" if math.isnan(score) else f"{score / 100:f}" if 0 < score < 1 else f"{score:g}"
