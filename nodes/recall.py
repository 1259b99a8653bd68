"""Start a turn: clear the last one's fields, and catch the conversation up from SQL where the two differ."""

from typing import Any

from langchain_core.messages import convert_to_messages
from langgraph.config import get_config
from pydantic import BaseModel

from tierone.domain.conversation.inquiry import Inquiry
from tierone.domain.conversation.intent import Reading
from tierone.domain.conversation.turn import Incoming, Line, Meter
from tierone.domain.conversation.waiting import waiting_for
from tierone.domain.errors import Unavailable
from tierone.nodes.services import Services
from tierone.nodes.state import State
from tierone.stores.conversations import customers, issues, messages, turns
from tierone.stores.escalation import tickets
from tierone.stores.sql.tables import CustomerRow


class Accepted(BaseModel):
    message: Incoming
    meter: Meter
    reading: Reading | None = None
    """What a run that failed had made of the message."""


class Arrival(BaseModel):
    """The desk passes a message that it has `accepted`. Studio passes an `inquiry`, or `messages` from its chat."""

    messages: list[Any] = []
    inquiry: Inquiry | None = None
    accepted: Accepted | None = None


def recall(arrival: Arrival, services: Services) -> State:
    accepted = arrival.accepted or _accept_from_studio(arrival, services)
    message, rules = accepted.message, services.settings
    window = [Line.model_validate(line) for line in arrival.messages if _is_saved(line)]
    lookup_failed = not _refresh_profile(accepted, services)
    with services.db.read() as session:
        lines = messages.caught_up(session, message.customer_id, [*window, messages.line_of(message, "customer")])
        candidates = issues.candidates(session, message, rules)
        written = [
            one.sent_at for one in lines if one.sent_at and (one.role, one.channel) == ("customer", message.channel)
        ]
        waiting = waiting_for(candidates, message.channel, message.sent_at, rules, written)
        customer = session.get_one(CustomerRow, message.customer_id)
        context = customers.context(session, customer, message.sent_at, waiting.sitting_since)
        return {
            "messages": lines,
            "message": message,
            "meter": accepted.meter,
            "context": context.model_copy(update={"lookup_failed": lookup_failed}),
            "issues": candidates,
            "waiting": waiting,
            "voice": services.policy.voice,
            "queue_full": tickets.is_full(session, rules),
            "reading": accepted.reading,
            "questions": [],
            "reply": None,
            "path": ["recall"],
        }


def _refresh_profile(accepted: Accepted, services: Services) -> bool:
    """Ask the team's system about the verified address, and about no other. False if it fails."""
    message = accepted.message
    if message.for_staff or not (services.lookup and message.verified):
        return True
    with services.db.read() as session:
        email = session.get_one(CustomerRow, message.customer_id).email
    try:
        profile = services.lookup.profile(email, accepted.meter.remaining / 2)
    except Unavailable:
        return False
    if profile:
        with services.db.write() as session:
            customers.save_profile(session, message.customer_id, profile)
    return True


def _is_saved(line: object) -> bool:
    return isinstance(line, dict) and "seq" in line


def _accept_from_studio(arrival: Arrival, services: Services) -> Accepted:
    """Each of Studio's chat threads is one customer."""
    thread = get_config()["configurable"].get("thread_id", "studio")
    typed = convert_to_messages([line for line in arrival.messages if not _is_saved(line)])
    inquiry = arrival.inquiry or Inquiry(
        email=f"{thread}@example.com", text=typed[-1].text if typed else "", verified=True
    )
    with services.db.write() as session:
        row = turns.accept(session, inquiry)
        message = turns.incoming(session, row)
    return Accepted(message=message, meter=Meter.start(services.settings.turn_deadline_seconds))
