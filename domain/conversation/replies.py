"""Composing the one reply of a turn from how each of its questions ended."""

import re
from collections.abc import Sequence
from itertools import zip_longest
from math import ceil

from babel import Locale
from babel.dates import format_date

from tierone.domain.conversation.inquiry import ReplyType, Suggestion
from tierone.domain.conversation.notices import TEMPLATES
from tierone.domain.conversation.offers import MOST_OFFERED
from tierone.domain.conversation.quoting import shortened, without_links
from tierone.domain.conversation.turn import Question, Turn
from tierone.domain.policy.wait_times import Wait
from tierone.domain.settings.voice import Voice
from tierone.domain.text import clip

LONGEST_REPLY = 4_000
_QUOTED, _PREVIEW, _LABEL = 80, 90, 140
_OPENING_REMARKS = re.compile(r"(?i)\A(?:(?:note:|tip:|this article )[^\n]*\n+)+")
_SAYS_MOST: tuple[ReplyType, ...] = ("clarification", "escalation", "automated", "acknowledgement", "ignored")


def reply_type(questions: Sequence[Question]) -> ReplyType:
    return next(kind for kind in _SAYS_MOST if any(one.ending == kind for one in questions))


def reply_text(turn: Turn, acknowledgement: str) -> str:
    """Answers come first, then what went to staff, and last what the customer is asked."""
    questions, several = turn.questions, len(turn.questions) > 1
    told = [one for one in questions if one.answer and one.ending != "clarification"]
    asked = [one for one in questions if one.ending == "clarification"]
    rest = [_hand_off(turn, acknowledgement), *(_asking(turn, one) for one in asked)]
    quotes = questions[0].ending == "automated" and questions[0].draft and questions[0].draft.writer == "local"
    if quotes and not (several or turn.has_answered):
        rest.append(turn.say("closing") if turn.language == "en" else "")
    if not (told or any(rest)):
        return ""
    leads = [
        turn.say("about", question=clip(one.focus, _QUOTED)) + "\n" if several and not one.choice else ""
        for one in told
    ]
    room = LONGEST_REPLY - len(framed(turn, "\n\n".join([*leads, *rest]))) - 2
    answers = {}
    for done, place in enumerate(sorted(range(len(told)), key=lambda at: len(told[at].answer))):
        answers[place] = shortened(told[place].answer, room // (len(told) - done), turn.say("continues"))
        room -= len(answers[place])
    body = "\n\n".join(filter(None, [*(lead + answers[place] for place, lead in enumerate(leads)), *rest]))
    return framed(turn, body)[:LONGEST_REPLY]


def framed(turn: Turn, body: str) -> str:
    """A mail has a greeting and the signature. A chat greets once in a sitting, where it knows the name."""
    name, is_mail = turn.context.name or turn.message.sender_name or "", turn.message.channel == "email"
    if is_mail:
        return as_letter(body, name, turn.voice, turn.language)

    if turn.has_replied or not (short := _addressed(name, turn.voice)):
        return body
    body = turn.say("greeting_again") if body == turn.say("greeting") else body
    return f"{turn.say('salutation_by_name', name=short)}\n\n{body}"


def as_letter(body: str, name: str, voice: Voice, language: str) -> str:
    short = _addressed(name, voice)
    greeting = voice.say("salutation_by_name", language, name=short) if short else voice.say("salutation", language)
    ending = [voice.say("sign_off", language), voice.agent_name, voice.signature or voice.company]
    # A team's signature often has its own parting words.
    ending = ending[2:] if "\n" in voice.signature else ending if any(ending[1:]) else [ending[0].rstrip(",")]
    return "\n\n".join([greeting, body, "\n".join(filter(None, ending))])


def _addressed(name: str, voice: Voice) -> str:
    """Whoever writes a mail chooses its sender's name, so only what is shaped like a name is repeated."""
    words = " ".join(reversed(name.split(",", 1))).split()
    if not 0 < len(words) <= 4 or not all(
        re.fullmatch(r"[^\W\d_]{1,25}(?:['’-][^\W\d_]{1,25})*\.?", one) for one in words
    ):
        return ""
    return " ".join(words) if voice.tone == "formal" or len(words[0]) < 3 or words[0].endswith(".") else words[0]


def _hand_off(turn: Turn, acknowledgement: str) -> str:
    if not acknowledgement:
        return ""
    handed = [one for one in turn.questions if one.ending == "escalation"]
    named = [turn.say("passed_on", question=clip(one.focus, _QUOTED)) for one in handed if len(turn.questions) > 1]
    links = [f"- {clip(label_of(one), _LABEL)}: {one.url}" for one in suggestions_of(turn.questions) if one.url]
    is_linked = links and turn.message.channel != "chat"
    return " ".join([*named, acknowledgement]) + (
        "\n\n" + "\n".join([turn.say("may_help"), *links]) if is_linked else ""
    )


def _asking(turn: Turn, question: Question) -> str:
    about = clip(question.focus, _QUOTED)
    if question.queued:
        return turn.say("next_question", question=about)
    lead = [turn.say("about", question=about)] if len(turn.questions) > 1 or question.resumed else []
    if not question.suggestions:
        return "\n".join([*lead, question.answer])
    opening = turn.say("offer" if len(question.suggestions) > 1 else "offer_one")
    return "\n".join([*lead, opening, listing(question.suggestions), "", turn.say("how_to_pick")])


def suggestions_of(questions: Sequence[Question]) -> list[Suggestion]:
    """Gives the open offer, or the best sections of each question that a mail's acknowledgement links."""
    by_rank = zip_longest(*(one.suggestions for one in questions if not one.queued))
    return [one for rank in by_rank for one in rank if one][:MOST_OFFERED]


def listing(suggestions: Sequence[Suggestion]) -> str:
    return "\n".join(
        f"{number}. {clip(label_of(one), _LABEL)}: {preview_of(one)}" for number, one in enumerate(suggestions, 1)
    )


def label_of(suggestion: Suggestion) -> str:
    return " › ".join(dict.fromkeys(filter(None, [suggestion.title, suggestion.heading])))


def preview_of(suggestion: Suggestion) -> str:
    """A section is told from the others by its own words, not by the notes or the introduction that they share."""
    text = without_links(suggestion.text)
    text = _OPENING_REMARKS.sub("", text) or text
    entries = re.split(r"(?m)^- ", text)
    return clip(entries[1] if len(entries) == 2 else text, _PREVIEW)


def with_timing(notice: str, wait: Wait, voice: Voice, language: str) -> str:
    """Adds the wait to a notice, where there is anything to go on."""
    if back := wait.back_at:
        day = format_date(back, "EEEE", locale=Locale(language if language in TEMPLATES else "en"))
        return f"{notice} {voice.say('closed', language, day=day, time=f'{back:%H:%M}', zone=back.tzinfo)}"
    if wait.seconds is None:
        return notice
    minutes = 5 * max(ceil(wait.seconds / 300), 1)
    unit, size = ("minutes", 1) if minutes <= 90 else ("hours", 60) if minutes <= 48 * 60 else ("days", 24 * 60)
    return f"{notice} {voice.say(f'wait_{unit}', language, count=ceil(minutes / size))}"
