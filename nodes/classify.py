"""Read the message: its category, mood, signals and language, or the section that it picks."""

from tierone.domain.conversation.intent import UNREAD, Intent, Reading
from tierone.domain.conversation.offers import choice_in
from tierone.domain.conversation.turn import Question, Recalled
from tierone.domain.fields import MAX_TEXT_LENGTH
from tierone.nodes.requests import order_answer
from tierone.nodes.services import Services
from tierone.nodes.state import State


def classify(turn: Recalled, services: Services) -> State:
    message, choice = turn.message, None
    if answered := order_answer(turn, services):
        return {"reading": answered[0], "questions": [answered[1]]}
    is_passed_on = message.for_staff and message.has_unread and len(message.text) <= MAX_TEXT_LENGTH
    if list(message.for_staff) == ["reply_cap"] or (is_passed_on and "model_error" not in message.for_staff):
        # A capped or forwarded mail is read for its priority alone, which is not worth a remote call.
        reading = services.classifier.read(message.words)
    elif message.for_staff:
        reading = turn.reading or Reading(intent=UNREAD)
    elif picked := _pick_in(turn):
        reading, choice = picked
    else:
        reading = services.models.reader.classify(turn)
    intent = reading.intent.plus("asked_for_human") if message.wants_person else reading.intent
    text = reading.translation or message.words
    return {"reading": reading, "questions": [Question(text=text, focus=text, intent=intent, choice=choice)]}


def _pick_in(turn: Recalled) -> tuple[Reading, int] | None:
    issue = turn.issue_named(turn.waiting.pick)
    if (
        not (issue and issue.offer)
        or turn.waiting.staff_have_chat
        or turn.message.wants_person
        or turn.message.issue_id
    ):
        return None
    offer = issue.offer
    just_made = all(one.last_at <= (offer.shown_at or one.last_at) for one in turn.issues if one is not issue)
    choice = choice_in(turn.message.text, offer, turn.voice.say("none_of_these", offer.language), just_made=just_made)
    intent = Intent(category=issue.category, confidence=1, signals=["follow_up"])
    return None if choice is None else (Reading(intent=intent, language=offer.language), choice)
