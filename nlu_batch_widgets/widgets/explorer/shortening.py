"""Cuts text to what fits on screen."""


def shortened(text: str, length: int = 240) -> str:
    return text if len(text) <= length else text[: length - 1] + "…"
