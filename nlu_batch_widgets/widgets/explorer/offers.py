"""Which parts of the bot's reply could be accepted as a case's labels, for a page that corrects them."""

from ...frames import Array
from ...methods import COMPARE_MEANING, EXACT_MATCH, TEXT_SIMILARITY
from ...scoring import Report
from ...scoring.records import Row, records

_READ_THE_EXPECTED_ANSWER = (EXACT_MATCH, TEXT_SIMILARITY, COMPARE_MEANING)


def offers(report: Report, positions: Array, rows: list[Row]) -> list[Row]:
    """Return the `Offer` of static/explorer/types.js for each of these rows of the table."""
    run = report.run
    ids = [case["id"] for case in records(run.suite.cases, positions, ["id"])]
    replies = records(run.predictions, positions, ["response", "error", "tied_intents"])
    found = []
    for case_id, row, reply, checks in zip(
        ids, rows, replies, report._answers.of_cases(positions), strict=True
    ):
        differs = {
            # A tie names no one intent to accept.
            "intent": row["outcome"] in ("fp", "fn", "confused") and not reply["tied_intents"],
            "entities": row["entities_differ"],
            "answer": (reply["response"] or "").strip() and _answer_differs(checks),
        }
        parts = [part for part, does in differs.items() if does and reply["error"] is None]
        found.append({"id": case_id, "parts": parts})
    return found


def _answer_differs(checks: list[Row]) -> bool:
    return any(check["method"] in _READ_THE_EXPECTED_ANSWER and check["state"] == "fail" for check in checks)
