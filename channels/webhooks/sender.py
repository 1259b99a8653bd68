"""Calling webhooks, signed as Standard Webhooks, or in the format of Slack's incoming webhooks."""

import json
import ssl
from collections.abc import Collection
from datetime import UTC, datetime, timedelta
from functools import cached_property
from html import escape

import httpx
from standardwebhooks.webhooks import Webhook as Signer

from tierone.desk.desk import Desk
from tierone.desk.runtime.deliveries import Delivery
from tierone.domain.errors import Refused, Unavailable
from tierone.domain.records.tickets import Ticket
from tierone.domain.records.webhooks import EVENTS, WEBHOOKS, SignedWebhook
from tierone.domain.text import clip

_TIMEOUT, _QUOTED_LENGTH = 10, 300
# A proxy can answer 404 for a receiver that is down, and a wrong secret can be mended.
_PATIENCE = timedelta(days=3)


class WebhookSender:
    name, in_order = WEBHOOKS, False
    events: Collection[str] = EVENTS

    def __init__(self, desk: Desk) -> None:
        self._desk = desk

    def send(self, delivery: Delivery) -> None:
        hook = self._desk.webhooks.get(delivery.lane)
        subject = self._desk.webhooks.subject_of(delivery.event, delivery.subject_id)
        if hook.format == "slack" and isinstance(subject, Ticket):
            body = slack_notice(subject)
        else:
            at = delivery.created_at.isoformat().replace("+00:00", "Z")
            body = {"type": delivery.event, "timestamp": at, "data": subject.model_dump(mode="json")}
        status = self._post(hook, delivery.id, json.dumps(body))
        if not httpx.codes.is_success(status):
            is_down = status >= 500 or status in (408, 429)
            is_final = status == 410 or (not is_down and self._desk.clock() - delivery.created_at > _PATIENCE)
            raise (Refused if is_final else Unavailable)(f"The receiver answered {status}.")

    @cached_property
    def _tls(self) -> ssl.SSLContext:
        return httpx.create_ssl_context()

    def _post(self, hook: SignedWebhook, delivery_id: str, body: str) -> int:
        """A redirect is not followed, and the answer's body is not read."""
        now = datetime.now(UTC)
        headers = {
            "content-type": "application/json",
            "webhook-id": delivery_id,
            "webhook-timestamp": str(int(now.timestamp())),
            "webhook-signature": Signer(hook.secret).sign(delivery_id, now, body),
        }
        try:
            with httpx.stream(
                "POST", hook.url, content=body, headers=headers, timeout=_TIMEOUT, verify=self._tls
            ) as got:
                return got.status_code
        except httpx.HTTPError as error:
            raise Unavailable(f"The receiver cannot be reached ({str(error) or type(error).__name__}).") from error


def slack_notice(ticket: Ticket) -> dict[str, object]:
    """Escaped, so that a customer's words can neither mention anyone nor pose as a link."""
    writer = ticket.email if ticket.verified else f"{ticket.email} (unverified)"
    lines = [
        f"New {ticket.priority} ticket for {ticket.team}: {ticket.category}, from {writer}",
        clip(ticket.inquiry, _QUOTED_LENGTH),
        f"Why: {', '.join(ticket.reasons)}. Ticket {ticket.id}",
    ]
    return {
        "text": escape("\n".join(lines), quote=False),
        "mrkdwn": False,
        "unfurl_links": False,
        "unfurl_media": False,
    }
