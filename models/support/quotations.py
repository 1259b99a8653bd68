"""Whether the words that a model says it relies on are really in their section."""

import re
import unicodedata

_PIECE = re.compile(r"\d+(?:[.,]\d+)*|[^\W\d_]|[$€£%]")
_LINK = re.compile(r" ?\((?:https?://|mailto:)\S+\)")
_LIST_NUMBER = re.compile(r"(?m)^ *\d{1,2}[.)] ")
# In letters. Less than this is found in any text.
_SHORTEST = 8


def is_quoted_from(quotation: str, section: str) -> bool:
    """Case, spacing, punctuation, links and list numbers may differ, and an ellipsis may stand for a gap."""
    parts = unicodedata.normalize("NFKC", quotation).split("...")
    return any(_holds(plain(section), [plain(part) for part in parts]) for plain in (_pieces, _bare_pieces))


def _holds(section: str, parts: list[str]) -> bool:
    at = 0
    for part in parts:
        if (at := section.find(part, at)) < 0:
            return False
        at += len(part)
    return sum(map(len, parts)) >= max(min(_SHORTEST, len(section)), 1)


def _pieces(text: str) -> str:
    """A number is fenced, so that 30 is not found in 300."""
    pieces = _PIECE.findall(unicodedata.normalize("NFKC", text).casefold())
    return "".join(f"<{piece}>" if piece[0].isdigit() else piece for piece in pieces)


def _bare_pieces(text: str) -> str:
    return _pieces(_LIST_NUMBER.sub("", _LINK.sub("", text)))
