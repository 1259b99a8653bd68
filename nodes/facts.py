"""Reading the writer's own record. The key is the message's verified customer, never anything in its text."""

from tierone.domain.conversation.account_facts import needs_record, purchases, standing
from tierone.domain.conversation.drafts import Facts
from tierone.domain.conversation.intent import Entity
from tierone.domain.conversation.turn import Turn
from tierone.domain.records.customers import Profile
from tierone.models.local.head import best
from tierone.nodes.services import Services
from tierone.stores.conversations import customers
from tierone.stores.sql.tables import CustomerRow


def read_standing(turn: Turn, services: Services) -> Facts:
    return _read(turn, services, usually_orders=False)


def read_purchases(turn: Turn, services: Services) -> Facts:
    return _read(turn, services, usually_orders=True)


def _read(turn: Turn, services: Services, *, usually_orders: bool) -> Facts:
    """A wrong category does not hide the fact that was asked for."""
    asked, confidence = _asked_for(turn, services)
    if not (profile := _profile(turn, services)):
        # A double charge is for staff, and pressing, also where there is no record to check it against.
        facts = Facts(double_charge=usually_orders and asked == "double_charge")
        if not turn.message.verified and needs_record(turn.question.intent, asked, confidence, services.settings):
            facts.needs_staff = "Only their own record can answer it, and they are unverified."
        return facts
    if asked in ("plan", "locked") or (asked == "none" and not usually_orders):
        return standing(profile, asked, confidence)
    earlier = turn.question.issue.order_ids if turn.question.issue and not turn.question.intent.order_ids else []
    pointers = turn.question.intent.entities + [Entity(type="order_id", value=one, confidence=1) for one in earlier]
    return purchases(profile, pointers, turn.message.words, asked, confidence, services.settings)


def _profile(turn: Turn, services: Services) -> Profile | None:
    """After a failed look-up the stored one may be stale, so it is not used."""
    if not turn.message.verified or turn.context.lookup_failed:
        return None
    with services.db.read() as session:
        return customers.profile_of(session.get_one(CustomerRow, turn.message.customer_id))


def _asked_for(turn: Turn, services: Services) -> tuple[str, float]:
    """Facts that were given already, and did not help, are not the answer a second time."""
    asked, confidence = best(services.record_questions.chances([turn.question.query])[0], "records")
    given = turn.question.issue and any(
        attempt.failed and not attempt.source_id for attempt in turn.question.issue.attempts
    )
    return ("none", 0.0) if confidence < 0.5 or (given and asked != "double_charge") else (asked, confidence)
