"""How much text each request may carry."""

import re

from tierone.domain.conversation.drafts import Passage
from tierone.domain.conversation.masking import mask_secrets

# In tokens.
MESSAGE_TO_CLASSIFY, MESSAGE_TO_ANSWER, ASIDE = 300, 300, 40
SECTION = 320
"""On average: a short section leaves room for a long one."""

# Groq's models have tokenizers of their own. None makes many more pieces of a text than this does.
_TOKEN = re.compile(r"[A-Za-z]{1,8}|\d{1,3}|[\x80-\u07ff]{1,2}|\S|\n")


def tokens(text: str) -> int:
    return len(_TOKEN.findall(text))


def said(text: str, most: int) -> str:
    """Masked, and with the middle of a long text left out, since people come to the point first or last."""
    text = " ".join(mask_secrets(text).split())
    starts = [token.start() for token in _TOKEN.finditer(text)]
    return text if len(starts) <= most else f"{text[: starts[most * 3 // 5]]}… {text[starts[-most * 2 // 5] :]}"


def quoted(passage: Passage) -> str:
    return f"{passage.label}\n{passage.text}"


def affordable(passages: list[Passage], most: int) -> list[Passage]:
    """The best passages that fit. None is cut, since it may be a list of steps."""
    room, kept = SECTION * most, list[Passage]()
    for passage in passages:
        if len(kept) < most and (cost := tokens(quoted(passage))) <= room:
            kept.append(passage)
            room -= cost
    return kept
