"""Finding a promise that has lost its condition. An entailment model takes such a promise for true."""

import re

from tierone.models.support.evidence import Evidence, Sentence
from tierone.models.support.numbers import digits_for_words

_LIMITS = (
    r"(?:only )?(?:if|unless|provided|as long as|so long as|subject to|except)|only (?:when|for|on|with|in)"
    r"|(?:within|(?:for )?up to|after|for the first|in the first|during)(?= (?:\w+ ){0,2}(?:[$€£]?\d|period|trial))"
    r"|(?:on|for) (?:\w+ ){1,2}(?:over|above|under|below|of at least)(?= [$€£]?\d)"
)
_TERMS = r"(?:(?! (?:you|we) (?:get|can|will|may)\b| then )(?:[^,.;:()]|[.,]\d))+"
_CONDITION = re.compile(rf"(?i)\b(?:{_LIMITS})\b(?P<terms>{_TERMS})")
_ANY_CONDITION = re.compile(
    r"(?i)\b(?:if|unless|provided|as long as|so long as|only|except|when|once|until|need|must)\b"
)
# "If you want a copy, ..." names the reader's purpose, and a bare order promises nothing.
_PURPOSE = re.compile(r"(?i) *(?:you(?:['’]d| \w+)? (?:want|need|like|prefer|wish|decide|choose)|needed|necessary)")
_PROMISE = re.compile(r"(?i)\b(?:can|may|will|gets?|receives?|free|refund\w*|is|are|we \w+)\b|['’](?:ll|re|s)\b")
_SWEEPING = re.compile(
    r"(?i)\b(?:any(?:one|body|time|where)?|every(?:one|body)?|always|wh\w+ever|regardless|no matter)\b"
)
_REQUIREMENT = re.compile(
    r"(?i)\b(?:only|must|needs? to (?:be|have)|requires?|ha(?:ve|s) to (?:be|have))\b(?P<terms>[^.;]+)"
)
_AND = re.compile(r"; |, (?:and|but) ")
_SAME_PROMISE, _KEPT = 0.6, 0.5


def dropped_condition(sentence: Sentence, draft: Evidence, sources: Evidence) -> str | None:
    """Gives the condition that the source puts on this sentence, if the draft has it nowhere."""
    if _ANY_CONDITION.search(sentence.text) or not _PROMISE.search(sentence.text):
        return None
    closest = [Sentence.of(text) for text in sources.closest(sentence, 3)]
    lost = [
        _lost(one, sentence, draft) for one in closest if sentence.shared_with(one) == sentence.shared_with(closest[0])
    ]
    return lost[0] if lost and all(lost) else _swept_aside(sentence, draft, sources)


def is_sweeping(sentence: Sentence, sources: Evidence) -> bool:
    """Whether it says "any" or "always" where the sentences most like it do not."""
    theirs = _SWEEPING.findall(" ".join(sources.closest(sentence, 2)).lower())
    return not set(_SWEEPING.findall(sentence.text.lower())) <= set(theirs)


def _lost(source: Sentence, sentence: Sentence, draft: Evidence) -> str | None:
    text = digits_for_words(source.text)
    for part in _AND.split(text):
        promise = Sentence.of(_CONDITION.sub("", part))
        if sentence.shared_with(promise) >= max(_SAME_PROMISE * min(len(promise.polarity), len(sentence.polarity)), 1):
            for found in _CONDITION.finditer(part):
                if not (_PURPOSE.match(found["terms"]) or _keeps(draft, found["terms"], promise)):
                    return found[0].strip()
    return None


def _swept_aside(sentence: Sentence, draft: Evidence, sources: Evidence) -> str | None:
    """A requirement often has a sentence of its own, which "anyone can" goes against."""
    if not is_sweeping(sentence, sources) or _ANY_CONDITION.search(draft.text):
        return None
    for text in sources.closest(Sentence.of(draft.text), 8):
        if (found := _REQUIREMENT.search(text)) and not _keeps(draft, found["terms"], sentence):
            return text
    return None


def _keeps(draft: Evidence, terms: str, promise: Sentence) -> bool:
    if numbers := re.findall(r"\d+", terms):
        return numbers[0] in re.findall(r"\d+", digits_for_words(draft.text))
    words = [word for word in Sentence.of(terms).words if word not in promise.polarity]
    return sum(draft.supports([word]) for word in words) >= _KEPT * len(words)
