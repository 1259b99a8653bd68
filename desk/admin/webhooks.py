"""Where the team's other systems listen, and what they are told."""

import base64
import secrets

from tierone.desk.runtime.engine import Engine
from tierone.domain.errors import NotFound
from tierone.domain.records.actions import Action
from tierone.domain.records.customers import Message, new_id
from tierone.domain.records.tickets import Ticket
from tierone.domain.records.webhooks import SentReply, SignedWebhook, Webhook, WebhookRequest
from tierone.stores.actions import actions
from tierone.stores.conversations import messages
from tierone.stores.delivery import outbox
from tierone.stores.escalation import tickets
from tierone.stores.mail.mail_tables import WebhookRow
from tierone.stores.sql.database import Transaction
from tierone.stores.sql.tables import CustomerRow


class Webhooks:
    def __init__(self, engine: Engine) -> None:
        self._db, self._has_actions = engine.db, bool(engine.settings.actions)

    def add(self, request: WebhookRequest) -> SignedWebhook:
        """It hears of what happens from now on."""
        secret = f"whsec_{base64.b64encode(secrets.token_bytes(32)).decode()}"
        with self._db.write() as session:
            fields = request.model_dump(mode="json") | {"events": request.wanted(has_actions=self._has_actions)}
            row = WebhookRow(id=new_id(), secret=secret, created_at=session.now, **fields)
            session.add(row)
        return SignedWebhook.model_validate(row, from_attributes=True)

    def all(self) -> list[Webhook]:
        with self._db.read() as session:
            rows = outbox.webhooks(session)
            return [Webhook.model_validate(row, from_attributes=True) for row in rows]

    def get(self, webhook_id: str) -> SignedWebhook:
        with self._db.read() as session:
            return SignedWebhook.model_validate(_row(session, webhook_id), from_attributes=True)

    def remove(self, webhook_id: str) -> None:
        """With all that it was still to be told."""
        with self._db.write() as session:
            session.delete(_row(session, webhook_id))
            outbox.drop_lane(session, outbox.lane_of(webhook_id))

    def subject_of(self, event: str, subject_id: str) -> Ticket | SentReply | Action:
        """As it is now, so that nothing erased is ever sent."""
        with self._db.snapshot() as session:
            if event.startswith("action."):
                return actions.action_of(actions.get(session, subject_id))
            if event != "reply.sent":
                return tickets.ticket_of(tickets.get(session, subject_id))
            if not (row := messages.find(session, subject_id)):
                raise NotFound("This reply has been erased.")
            customer = session.get_one(CustomerRow, row.customer_id)
            ticket = tickets.handling(session, row.issue_id) if row.issue_id else None
            return SentReply(
                **dict(Message.model_validate(row, from_attributes=True)),
                email=customer.email,
                verified=customer.verified,
                conversation_id=customer.conversation_id,
                ticket_id=ticket.id if ticket else None,
            )


def _row(session: Transaction, webhook_id: str) -> WebhookRow:
    if row := session.get(WebhookRow, webhook_id):
        return row
    raise NotFound(f"There is no webhook {webhook_id}.")
