"""Mail whose point is in what it passes on."""

import re

from tierone.domain.conversation.entities import words_in
from tierone.domain.records.mail import Letter, bare_subject

_FORWARDED = re.compile(r"(?i)(?:fwd?|wg|tr|rv|enc|转发) ?[:：]")
_POINTS = frozenset(words_in("attached attachment attachments attaching enclosed below following forwarded forwarding"))
_LONGEST_NOTE, _TOO_SHORT = 12, 2
_FRAME = re.compile(
    r"(?im)^(?:hi|hello|hey|dear|good \w+)\b[^\n,]{0,30}(?:,|$)|^(?:thanks|thank you|(?:\w+ )?regards)\b[\s\S]*"
)


def is_forward(letter: Letter) -> bool:
    """By its subject, or by a quoted mail's header in one that answers none."""
    is_first = bare_subject(letter.subject) == letter.subject and not letter.references
    return bool(_FORWARDED.match(letter.subject)) or (is_first and bool(re.search(r"(?m)^\W*From: ", letter.text)))


def is_cover_note(words: str) -> bool:
    said = words_in(_FRAME.sub("", words))
    return len(said) <= _TOO_SHORT or (len(said) <= _LONGEST_NOTE and not _POINTS.isdisjoint(said))
