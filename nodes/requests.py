"""Reading a message for what it says about actions: a request, a choice of order, or a withdrawal."""

from tierone.domain.actions.calls import order_picked
from tierone.domain.conversation.intent import Intent, Reading
from tierone.domain.conversation.turn import Question, Recalled, Request, Turn
from tierone.nodes.services import Services
from tierone.stores.conversations import customers
from tierone.stores.sql.tables import CustomerRow

_SHORT = 25


def order_answer(turn: Recalled, services: Services) -> tuple[Reading, Question] | None:
    """The message as the answer to "which order?", if it is one."""
    message, issue = turn.message, next((one for one in turn.issues[:1] if one.status == "open"), None)
    if not (issue and (asked := issue.asked_order) and services.requests and asked.action in services.settings.actions):
        return None
    if message.for_staff or message.wants_person or "?" in message.text or len(message.text.split()) > _SHORT:
        return None
    with services.db.read() as session:
        profile = customers.profile_of(session.get_one(CustomerRow, message.customer_id))
    order = order_picked(message.text, asked.listed, profile.orders if profile else [])
    if not order or services.classifier.read(message.text).intent.alarms:
        return None
    read = services.requests.read(message.text)
    if read.withdraws or (read.request and read.request.name != asked.action):
        return None
    intent = Intent(category=issue.category, confidence=1, signals=["follow_up"])
    words = f"{asked.words}\n{message.text}"
    request = Request(name=asked.action, chance=asked.chance, words=words, order_id=order.id)
    return Reading(intent=intent), Question(text=message.text, focus=message.text, intent=intent, request=request)


def with_requests(turn: Turn, questions: list[Question], services: Services) -> list[Question]:
    """A message is read whole, since one of its sentences may take back another."""
    if not services.requests or questions[0].request or questions[0].choice is not None:
        return questions
    message, first = turn.message, questions[0]
    is_readable = turn.language == "en" or turn.reading.translation
    read = services.requests.read(turn.reading.translation or message.words) if is_readable else None
    # What cannot be read may be a withdrawal.
    first.withdraws = not read or read.withdraws or message.has_unread
    if read and read.request and not message.for_staff:
        asking = next((one for one in questions if read.sentence[:40] in one.text), first)
        asking.request = read.request.model_copy(update={"words": message.words})
        asking.intent = asking.intent.without("vague", "follow_up", "asks_status", "sales_pitch").plus("needs_action")
    return questions
