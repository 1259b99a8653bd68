"""Read the message: its category, mood, signals and language."""

from tierone.domain.conversation.intent import UNREAD, Reading
from tierone.domain.conversation.turn import Question, Recalled
from tierone.nodes.services import Services
from tierone.nodes.state import State


def classify(turn: Recalled, services: Services) -> State:
    message = turn.message
    if list(message.for_staff) == ["reply_cap"]:
        # A capped mail is read for its priority alone, which is not worth a remote call.
        reading = services.classifier.read(message.words)
    elif message.for_staff:
        reading = turn.reading or Reading(intent=UNREAD)
    else:
        reading = services.models.reader.classify(turn)
    intent = reading.intent
    if message.wants_person and not intent.says("asked_for_human"):
        intent = intent.model_copy(update={"signals": [*intent.signals, "asked_for_human"]})
    return {"reading": reading, "questions": [Question(text=reading.translation or message.words, intent=intent)]}
