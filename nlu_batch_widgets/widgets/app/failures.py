"""Turns any failure into a sentence for the page."""

from ...errors import SuiteError, TargetError


def sentence_for(error: Exception, what_failed: str) -> str:
    """Return our own errors as they are written. Any other follows `what_failed`, with no traceback."""
    if isinstance(error, SuiteError):
        return error.headline
    if isinstance(error, TargetError):
        return str(error)
    if isinstance(error, MemoryError):
        return f"{what_failed}: there is not enough memory. Try a smaller file."
    detail = str(error).partition("\n")[0][:300].rstrip(".")
    return f"{what_failed}: {detail or type(error).__name__}."
