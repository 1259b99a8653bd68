"""Splitting a message into its questions by their shape, and by whether they are on one topic."""

import re
from collections.abc import Sequence
from itertools import dropwhile

from tierone.domain.conversation.questions import ASKING, INDIRECT, MOST_QUESTIONS, POINTS_BACK, Asked, asks
from tierone.domain.conversation.turn import Turn
from tierone.models.local.classifier import plain
from tierone.models.local.likeness import continuity_head
from tierone.models.text.embedder import Embedder
from tierone.models.text.words import sentences, terms, words_of

_MARKER = re.compile(
    r"(?i)(?:\d[.)] |[-•*] )|(?:(?:oh|and|also|plus|btw|by the way|second(?:ly)?|third(?:ly)?|separately|lastly|finally"
    r"|unrelated|(?:one|an) ?(?:more|other) (?:thing|question))\b[ ,:-]*)+"
)
_ASIDE = r"(?:(?:while|before|by the) [\w' ]{3,20}, )?"
_JOINT = re.compile(rf"(?i)(?<!\band)[,;]? (?=(?:and(?: also)?|also|plus),? {_ASIDE}(?:{ASKING}|{INDIRECT}))")
_UNWANTED = re.compile(
    r"(?i)\b(?:I|we) (?:don't|do not|dont) (?:want|need|mean) [^,.;]{3,80}[,.;] ?(?=(?:but )?(?:I|we|just) )"
)
_GREETING = re.compile(r"(?i)\A(?:hi|hello|hey|dear|good \w+)\b[^\n.?!,]{0,30}(?:,|!|\.|\n)\s*")
_SIGN_OFF = re.compile(r"\n\s*\n[^\n?]{2,30}(?:\n[^\n?]{1,60}){1,5}\s*\Z")
# The stems of words that ask for help and name no subject.
_GENERAL = frozenset(
    terms(
        "help fix possible idea advice advise wrong happen going thanks tell know let explain look need want does did "
        "doing way problem issue solve right normal mean work supposed just things question quick check t s"
    )
)
# Under these cosines two questions are on different topics. A word such as "also" says as much by itself.
_APART, _APART_IF_MARKED = 0.35, 0.65
_CHANGES = 0.5
_MOST_SENTENCES, _CHAT_LENGTH, _FOCUS_LENGTH = 80, 220, 300


class Splitter:
    def __init__(self, embedder: Embedder) -> None:
        self._embedder = embedder

    def split(self, turn: Turn) -> list[Asked]:
        return self.questions_in(turn.reading.translation or turn.message.words)

    def questions_in(self, text: str) -> list[Asked]:
        """A message with one question keeps all its words. What is past the limit stays with the last question."""
        body = _UNWANTED.sub("", _SIGN_OFF.sub("", _GREETING.sub("", plain(text)))).strip() or text
        parts = [part for one in sentences(_unwrapped(body))[:_MOST_SENTENCES] for part in _clauses(one)]
        groups: list[list[str]] = [[]]
        for part in parts:
            if len(groups) < MOST_QUESTIONS and self._begins_another(groups[-1], part, len(body)):
                # What was told since the last question leads up to this one, unless this one announces itself.
                asking = [place for place, one in enumerate(groups[-1]) if asks(one)]
                cut = asking[-1] + 1 if asking and not _MARKER.match(part) else len(groups[-1])
                groups[-1:] = [groups[-1][:cut], groups[-1][cut:]]
            groups[-1].append(part)
        if len(groups) == 1:
            return [Asked(text=body if _UNWANTED.search(plain(text)) else text, focus=_focus(parts) or text)]
        return [Asked(text=_unmarked(" ".join(group)), focus=_focus(group)) for group in groups]

    def _begins_another(self, before: Sequence[str], part: str, length: int) -> bool:
        marker, has_asked, own = _MARKER.match(part), any(map(asks, before)), _subject(part)
        if min(len(own), len(_subject(" ".join(before)))) < (1 if marker else 2) or re.match("(?i)(?:or|if) ", part):
            return False
        is_announced = marker is not None and bool(set(words_of(marker[0])) - {"and", "oh"}) and part[0].isalpha()
        is_added = is_announced or (marker is not None and marker[0].lower().startswith("and") and asks(part))
        if not ((has_asked and asks(part)) or (is_added and length <= _CHAT_LENGTH)):
            return False
        is_announced = is_announced or continuity_head(self._embedder).chances([part])[0]["changes"] >= _CHANGES
        if POINTS_BACK.search(_unmarked(part)) and not (is_announced or (marker and len(own) > 1)):
            return False
        likeness = self._embedder.embed(_focus(before)) @ self._embedder.embed(_unmarked(part))
        return bool(likeness < (_APART_IF_MARKED if (marker and has_asked) or is_announced else _APART))


def _unwrapped(text: str) -> str:
    return re.sub(r"(?<=[\w,])\n(?=[a-z])", " ", text)


def _clauses(sentence: str) -> list[str]:
    """Two questions in one sentence each get a question mark."""
    *first, last = _JOINT.split(sentence) if asks(sentence) or re.search(INDIRECT, sentence) else [sentence]
    return [*(f"{clause}?" for clause in first), last]


def _subject(text: str) -> set[str]:
    return set(terms(_unmarked(text))) - _GENERAL


def _unmarked(text: str) -> str:
    marker = _MARKER.match(text)
    return text[marker.end() :] or text if marker else text


def _focus(parts: Sequence[str]) -> str:
    """The sentences that ask, with as many before them as it takes to give them a subject."""
    parts = list(dropwhile(lambda part: not (_subject(part) or asks(part)), parts)) or parts
    asking = [place for place, part in enumerate(parts) if asks(part)]
    if not asking or sum(map(len, parts)) <= _CHAT_LENGTH // 2:
        return _unmarked(" ".join(parts))[-_FOCUS_LENGTH * 2 :]
    start, end = asking[0], asking[-1] + 1
    if start and POINTS_BACK.search(parts[start]):
        start -= 1
    while start and len(_subject(" ".join(parts[start:end]))) < 3:
        start -= 1
    return _unmarked(" ".join(parts[start:end] if len(_subject(" ".join(parts[start:end]))) > 1 else parts))[
        : _FOCUS_LENGTH * 2
    ]
