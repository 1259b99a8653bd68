"""Putting words into a line of a message or a page."""

from collections.abc import Sequence


def listed(words: Sequence[str]) -> str:
    return " and ".join(filter(None, [", ".join(words[:-1]), *words[-1:]]))


def clip(text: str, length: int) -> str:
    """On one line, and cut at a word."""
    line = " ".join(text.split())
    return line if len(line) <= length else f"{line[:length].rsplit(' ', 1)[0]}…"
