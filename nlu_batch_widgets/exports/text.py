"""Makes users' text fit for a report."""

import re

_NOT_XML = re.compile(r"[\x00-\x08\x0b\x0c\x0e-\x1f\ud800-\udfff\ufffe\uffff]")


def fit_for_xml(text: str) -> str:
    """Spell out the characters that XML 1.0 has no way to hold."""
    return _NOT_XML.sub(lambda found: ascii(found[0])[1:-1], text)
