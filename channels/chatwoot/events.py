"""Reading the events that Chatwoot sends to a bot."""

import hmac
from collections.abc import Mapping
from datetime import datetime
from typing import Any

from pydantic import BaseModel, Field, NonNegativeInt, TypeAdapter

from tierone.channels.help_desk import WrongSignature, require_signature, signed_address
from tierone.channels.mail.parsing.quotes import new_words
from tierone.desk.desk import Desk
from tierone.domain.fields import email_or_empty
from tierone.domain.learning.teaching import Feedback
from tierone.domain.records.help_desks import ThreadEvent, ThreadMessage, ThreadStatus

STATUSES: dict[str, ThreadStatus] = {"pending": "agent", "open": "staff", "snoozed": "staff", "resolved": "closed"}

_OF_MESSAGES = ("message_created", "message_updated")
_OF_STATUS = ("conversation_opened", "conversation_resolved", "conversation_status_changed", "conversation_updated")
_TOKEN = "tierone_token"
_OBJECT = TypeAdapter(dict[str, Any])


class Conversation(BaseModel):
    id: NonNegativeInt
    status: str = ""
    channel: str | None = None
    can_reply: bool | None = True
    updated_at: float | None = None
    meta: dict[str, Any] = {}
    custom_attributes: dict[str, Any] | None = None


class _Message(BaseModel):
    id: NonNegativeInt = Field(lt=2**63)
    content: str | None = None
    message_type: str
    content_type: str | None = None
    content_attributes: dict[str, Any] | None = None
    private: bool | None = False
    created_at: datetime | None = None
    sender: dict[str, Any] | None = None
    attachments: list[Any] | None = None
    conversation: Conversation


def verify(headers: Mapping[str, str], body: bytes, secret: str, now: datetime) -> None:
    stamp = headers.get("x-chatwoot-timestamp", "")
    if not (stamp.isascii() and stamp.isdecimal() and len(stamp) < 20):
        raise WrongSignature("The event is not signed. Bots' events are signed from Chatwoot 4.13.")
    digest = hmac.new(secret.encode(), f"{stamp}.".encode() + body, "sha256").hexdigest()
    require_signature(headers.get("x-chatwoot-signature", ""), f"sha256={digest}", int(stamp), now)


def event_in(desk: Desk, body: bytes, delivery: str) -> ThreadEvent | None:
    """Nothing, for one that is of no use. Raises `ValueError` for one that cannot be read."""
    payload = _OBJECT.validate_json(body)
    if (kind := payload.get("event")) in _OF_STATUS:
        conversation = Conversation.model_validate(payload)
        if not (account := _account_in(payload)):
            return None
        return status_event(desk, account, conversation, delivery)
    if kind not in _OF_MESSAGES:
        return None
    message = _Message.model_validate(payload)
    if not (account := _account_in(payload)):
        raise ValueError("it names no account")
    event = status_event(desk, account, message.conversation, delivery)
    # With no time to it, "pending" may be from before a hand-off.
    event.status = None if event.status == "agent" and event.as_of is None else event.status
    return _created(desk, message, event) if kind == "message_created" else _updated(desk, message, event)


def status_event(desk: Desk, account: int, conversation: Conversation, occasion: str) -> ThreadEvent:
    base = (desk.settings.chatwoot_url or "").rstrip("/")
    return ThreadEvent(
        thread_id=f"chatwoot/{account}/{conversation.id}",
        key=f"{conversation.status}/{conversation.updated_at or occasion}"[:200],
        url=f"{base}/app/accounts/{account}/conversations/{conversation.id}",
        status=STATUSES.get(conversation.status),
        as_of=conversation.updated_at,
    )


def _account_in(payload: dict[str, Any]) -> int | None:
    """A conversation's events name it only in newer versions, and else in their last message."""
    places = [(payload.get("account") or {}).get("id"), payload.get("account_id")]
    places += [one.get("account_id") for one in payload.get("messages") or []]
    return next((one for one in places if isinstance(one, int)), None)


def _created(desk: Desk, message: _Message, event: ThreadEvent) -> ThreadEvent | None:
    sender, event.key = message.sender or {}, f"message/{message.id}"
    if message.message_type == "incoming":
        event.message = _by_customer(desk, message, _words_of(message))
    elif sender.get("type") == "user":
        name = sender.get("available_name") or sender.get("name")
        event.message = ThreadMessage(by="staff", text=message.content or "", public=not message.private, name=name)
    elif sender.get("type") == "agent_bot":
        event.own_post = message.id
    else:
        return None
    return event


def _updated(desk: Desk, message: _Message, event: ThreadEvent) -> ThreadEvent | None:
    """Every later update of a message repeats what was submitted in it."""
    submitted = (message.content_attributes or {}).get("submitted_values")
    if message.content_type == "input_select" and isinstance(submitted, list) and submitted:
        event.key, words = f"pick/{message.id}", str(submitted[0].get("value") or submitted[0].get("title"))
        event.message = _by_customer(desk, message, words).model_copy(update={"sent_at": None})
        return event
    if isinstance(submitted, dict) and (survey := submitted.get("csat_survey_response")) and survey.get("rating"):
        rating, comment = int(survey["rating"]), str(survey.get("feedback_message") or "").strip()[:1_000]
        satisfaction = "satisfied" if rating > 3 else "dissatisfied" if rating < 3 else "neutral"
        event.key = f"rating/{message.id}/{rating}/{len(comment)}"
        event.feedback = Feedback.model_validate({"satisfaction": satisfaction, "comment": comment or None})
        return event
    return None


def _by_customer(desk: Desk, message: _Message, words: str) -> ThreadMessage:
    """The token is read from the conversation alone: typing an address merges a visitor into that contact."""
    conversation, mail = message.conversation, (message.content_attributes or {}).get("email") or {}
    own = message.sender if message.message_type == "incoming" else None
    contact = (conversation.meta.get("sender") or {}) | (own or {})
    proven = signed_address(desk, (conversation.custom_attributes or {}).get(_TOKEN))
    typed = email_or_empty(contact.get("email"))
    is_trusted = desk.settings.chatwoot_trust_sign_in and conversation.meta.get("hmac_verified") is True
    return ThreadMessage(
        by="customer",
        text=words,
        name=contact.get("name"),
        email=proven or typed,
        verified=bool(proven or (typed and is_trusted)),
        channel="email" if conversation.channel == "Channel::Email" else "chat",
        subject=mail.get("subject"),
        sent_at=message.created_at if message.created_at and message.created_at.tzinfo else None,
        has_attachment=bool(message.attachments),
        is_automatic=bool(mail.get("auto_reply")),
        can_reply=conversation.can_reply is not False,
    )


def _words_of(message: _Message) -> str:
    if message.conversation.channel != "Channel::Email":
        return message.content or ""
    mail = (message.content_attributes or {}).get("email") or {}
    trimmed = ((mail.get(part) or {}).get("quoted") for part in ("text_content", "html_content"))
    return new_words(str(next(filter(None, trimmed), message.content or "")), is_reply=bool(mail.get("in_reply_to")))
