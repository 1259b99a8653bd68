"""Split the message into its questions, and bring back one whose offer has had to wait."""

from tierone.domain.conversation.intent import Intent
from tierone.domain.conversation.questions import Asked
from tierone.domain.conversation.turn import Question, Turn
from tierone.nodes.requests import with_requests
from tierone.nodes.services import Services
from tierone.nodes.state import State


def split(turn: Turn, services: Services) -> State:
    whole = turn.question
    questions = [whole]
    if whole.choice is None and not whole.request and not turn.message.for_staff and not whole.intent.is_courtesy:
        first, *more = asked = services.models.splitter.split(turn)
        if not more:
            questions = [whole.model_copy(update=first.model_dump())]
        elif not _is_for_staff(turn):
            questions = [Question(**one.model_dump(), intent=_intent_of(one, turn, services)) for one in asked]
    questions = with_requests(turn, questions, services)
    waited = turn.issue_named(turn.waiting.next_offer)
    if (
        waited
        and waited.offer
        and not _is_for_staff(turn)
        and (whole.intent.says("thanks") or not whole.intent.is_courtesy)
    ):
        intent = Intent(category=waited.category, confidence=1)
        questions.append(Question(text=waited.question, focus=waited.offer.question, intent=intent, resumed=True))
    return {"questions": questions}


def _is_for_staff(turn: Turn) -> bool:
    """Staff get such a message whole."""
    intent, thread = turn.question.intent, turn.issue_named(turn.message.thread_issue_id)
    owned = turn.waiting.staff_have_chat or turn.message.issue_id or (thread and thread.status == "with_staff")
    return bool(owned or turn.message.for_staff or intent.alarms or intent.is_upset or intent.says("sales_pitch"))


def _intent_of(asked: Asked, turn: Turn, services: Services) -> Intent:
    """A question has its own topic, and the message's mood. It may say that an earlier answer failed."""
    whole, own = turn.question.intent, services.classifier.read(asked.text).intent
    on_answer = own.says("answer_failed") and any(issue.attempts for issue in turn.issues)
    kept = ["needs_action", "own_record", *(["answer_failed", "follow_up"] if on_answer else [])]
    signals = [signal for signal in own.signals if signal in kept]
    category = whole.category if own.category == "complaint" else own.category
    return own.model_copy(
        update={"category": category, "signals": signals, "sentiment": whole.sentiment, "urgency": whole.urgency}
    )
