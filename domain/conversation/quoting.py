"""A section as a customer reads it."""

import re
from typing import Literal

from pydantic import BaseModel

from tierone.domain.conversation.drafts import Passage
from tierone.domain.conversation.entities import LINK, words_in

_INLINE_LINK = re.compile(r"(?<=\S) \(https?://[^\s()]+\)")


class Mark(BaseModel, frozen=True):
    """Formatting that plain text cannot carry. The chat page puts it back."""

    kind: Literal["strong", "em", "code", "block", "link"]
    text: str
    before: str = ""
    """The words before it, which tell it from the same text elsewhere."""
    url: str = ""
    label: str = ""
    """Shown in place of a link's text."""


def quotation(passage: Passage, question: str) -> str:
    """The heading says what the words are about. Where the reply links the section, that is its one link."""
    repeats = passage.whole or words_in(passage.heading) in (words_in(question), words_in(passage.source.title))
    text = without_links(passage.text) if passage.url and passage.source.type == "doc" else passage.text
    return text if repeats else f"{passage.heading}\n{text}"


def without_links(text: str) -> str:
    return _INLINE_LINK.sub("", text)


def shortened(text: str, length: int, notice: str) -> str:
    """Cuts at the end of a line or a sentence and says so. A last line with a link stays."""
    if len(text) <= length:
        return text
    last = text.rpartition("\n")[2]
    ending = f"\n\n{notice} {last if LINK.search(last) and len(last) < length // 2 else ''}".rstrip()
    kept = text[: max(length - len(ending), 0)]
    cut = max(kept.rfind("\n"), 0) or kept.rfind(". ") + 1 or len(kept)
    return kept[:cut].rstrip() + ending
