"""JUnit XML. A test case is a check of the gates, so that CI is red exactly when the command fails."""

from xml.etree.ElementTree import Element, SubElement, indent, tostring

from ..analysis.gates import GateResult
from ..analysis.gates.result import Check
from ..phrasing import printable, shortened
from .evidence import Evidence, run_title
from .summary import summary_text
from .text import fit_for_xml

_MOST_CASES = 2_000
_MOST_EXPLAINED = 50
_EXAMPLES = 20


def junit_report(gates: GateResult) -> bytes:
    report, evidence = gates.report, Evidence(gates)
    checks = _capped(gates.rows)
    failures = sum(not check.passed for check in checks)
    counts = {"tests": str(len(checks)), "failures": str(failures), "errors": "0", "time": "0"}
    title = _clean(run_title(report.run))
    root = Element("testsuites", counts, name="nlu-batch")
    suite = SubElement(root, "testsuite", counts, name=title, skipped="0")
    if report.run.started:
        suite.set("timestamp", report.run.started.strftime("%Y-%m-%dT%H:%M:%S"))
    properties = SubElement(suite, "properties")
    for name, value in report.summary.items():
        if value is not None:
            SubElement(properties, "property", name=name, value=str(value))
    for number, check in enumerate(checks):
        name = _clean(shortened(check.name, 250))
        case = SubElement(suite, "testcase", classname=f"{title}.{check.kind}", name=name, time="0")
        if check.passed:
            SubElement(case, "system-out").text = _clean(check.message)
            continue
        examples = evidence.behind(check, _EXAMPLES) if number < _MOST_EXPLAINED else []
        failure = SubElement(case, "failure", message=_clean(check.message), type=check.kind)
        failure.text = _lines([check.message, *(f"{text}: {why}" for text, why in examples)])
    mistakes = [f"  {text}: {why}" for text, why in evidence.mistakes(_EXAMPLES)]
    output = [*summary_text(report).split("\n"), *(["", "Most confident mistakes"] if mistakes else [])]
    SubElement(suite, "system-out").text = _lines(output + mistakes)
    indent(root)
    content: bytes = tostring(root, "utf-8", xml_declaration=True)
    return content + b"\n"


def _capped(checks: list[Check]) -> list[Check]:
    """Failures come first, and one case stands for all that are left out."""
    if not (rest := checks[_MOST_CASES:]):
        return checks
    failed = sum(not check.passed for check in rest)
    message = f"Of {len(rest):,} more checks, {failed:,} failed."
    return [*checks[:_MOST_CASES], Check("intent", "the other checks", not failed, message)]


def _lines(lines: list[str]) -> str:
    return "\n".join(map(_clean, lines))


def _clean(text: str) -> str:
    # Jenkins and GitLab would take this mark in a user's text as an order to attach a file.
    text = text.replace("[[ATTACHMENT|", "[ [ATTACHMENT|")
    return fit_for_xml(printable(text))
