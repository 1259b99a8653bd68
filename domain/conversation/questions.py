"""What a message asks, worded so that it stands alone."""

import re
from typing import Literal, NamedTuple

from pydantic import BaseModel

from tierone.domain.conversation.entities import LINK, words_in
from tierone.domain.conversation.intent import Intent
from tierone.domain.conversation.issues import Issue

MOST_QUESTIONS = 3
_CONTEXT = 200
_PRONOUN = re.compile(r"(?i)\b(?:(its|their)|it|them|(?:that|this|those|these|one)(?= ?[?.!,]|$))(?![\w'])")
_DETERMINER = "the|my|our|your|an?"
_THING = re.compile(
    rf"(?i)\b(?:{_DETERMINER}) (?:(?!(?:{_DETERMINER}|on|in|to|for|of|from|with|is|are|and|or)\b)[\w-]+\b ?){{1,3}}"
)
_ELLIPSIS = re.compile(
    r"(?i)(?:(?:and|but|what about|how about|same) )+(?:(on|for|with|in|to) )?((?:[\w-]+\b ?){1,4})\??"
)
_VERB_FIRST = re.compile(r"(?i)(?:how|what|where|when|why|which|who|can|do|does|is|are|will|if)\b")


_AUXILIARY = r"(?:can|could|do|does|did|is|are|will|would|should|may|has|have)"
ASKING = rf"(?:(?:how|what|where|when|why|which|who)(?:'?s)?\b|{_AUXILIARY} (?:i|we|you|it|that|there|{_DETERMINER})\b)"
_LEAD_IN = r"(?:[^:]{1,30}: |[-•*] |\d[.)] )?(?:(?:oh|ok|and|also|plus|but|so|btw)\b[ ,:-]*)*"
_OPENS_QUESTION = re.compile(rf"(?i){_LEAD_IN}{ASKING}")
INDIRECT = r"I\S* (?:\w+ ){0,2}(?:to know|wondering) (?:how|what|where|when|why|which|who|if|whether)\b"
POINTS_BACK = re.compile(r"(?i)\b(?:it|its|that|this|them|they|these|those|so|one|instead|else|then|afterwards)\b")
_POLITE_REQUEST = re.compile(r"(?i)\b(?:please|kindly|let (?:me|us) know)\b")


class Asked(BaseModel):
    text: str
    """With the story that leads up to it."""
    focus: str
    """The words that ask."""
    standalone: str = ""
    """A remote model's wording of it."""


def asks(sentence: str) -> bool:
    """Whether it is shaped like a question. In a chat the question mark is often left out."""
    is_indirect = re.search(rf"(?i)^{_LEAD_IN}{INDIRECT}|\bquestion is\b", sentence)
    return "?" in sentence or bool(is_indirect or (_OPENS_QUESTION.match(sentence) and not sentence.endswith(".")))


def calls_for_answer(reply: str) -> bool:
    """Whether staff's reply has a question or a polite request. The question mark of a link is neither."""
    words = LINK.sub("", reply).strip()
    return asks(words) or bool(_POLITE_REQUEST.search(words))


class Search(NamedTuple):
    query: str
    focus: str
    follows: Literal["question", "detail"] | None = None


def search_for(asked: Asked, intent: Intent, issue: Issue | None, earlier: str = "") -> Search:
    """Words a question for the search. `issue` is the one that it joins, as it was before.

    A new topic can still point back to the sitting's `earlier` question.
    """
    if issue is None or not issue.question or (not issue.has_subject and issue.category == "other"):
        if not (earlier and asks(asked.focus) and POINTS_BACK.search(asked.text) and len(asked.text) < _CONTEXT // 2):
            return Search(asked.text, asked.focus)
        focus = completed(asked.focus, earlier) if _names_product(earlier) else asked.focus
        return Search(f"{earlier} {asked.text}", focus, "question")
    if not issue.has_subject:
        return Search(f"{issue.question} {asked.text}", f"{issue.question} {asked.focus}")
    last = issue.open_question
    if words_in(asked.text) == words_in(last):
        return Search(asked.text, asked.focus)
    if intent.says("answer_failed", "asks_status", "asked_for_human") and not intent.has_subject:
        return Search(last, last)
    if asks(asked.focus) and not intent.says("answer_failed"):
        return Search(f"{last} {asked.text}", completed(asked.focus, last), "question")
    return Search(f"{last} {asked.text}", f"{last[-_CONTEXT:]} {asked.focus}", "detail")


def _names_product(question: str) -> bool:
    return any(thing.split()[-1][0].isupper() for thing in _THING.findall(question)[-1:])


def completed(follow_up: str, last_question: str) -> str:
    """Gives a follow-up the thing that the last question was about, or gives that question the new thing."""
    things = list(_THING.finditer(last_question))
    if not things:
        return follow_up
    thing, other = things[-1], _ELLIPSIS.fullmatch(follow_up.strip())
    if other and not _VERB_FIRST.match(other[2]) and _names_product(last_question):
        return f"{last_question[: thing.start()]}{other[2].strip()} {last_question[thing.end() :]}".replace(" ?", "?")
    name = thing[0].strip()
    return _PRONOUN.sub(lambda pronoun: f"{name}'s" if pronoun[1] else name, follow_up, count=1)
