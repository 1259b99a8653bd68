"""One ticket of Zendesk, Freshdesk, Intercom or Help Scout, as each writes it in JSON."""

from collections.abc import Callable
from typing import Any

from tierone.knowledge.ingest.exports.conversation import Conversation, NoMessages, Said
from tierone.knowledge.ingest.rows.records import id_in

Record = dict[str, Any]
Reader = Callable[[Record], Conversation | None]
"""Gives nothing for spam."""

WHAT_TO_EXPORT = {
    "Zendesk": "its JSON export, from Admin Center > Account > Tools > Reports",
    "Freshdesk": "the account export's XML, or each ticket from the API with its requester and conversations",
    "Intercom": "each conversation from the API, fetched one by one",
    "Help Scout": "the API's list of conversations, with embed=threads and status=all",
}

_ZENDESK_AUTOMATIC = 4
_FRESHDESK_CHANNELS = {"3": "phone", "7": "chat"}
# A reply, and a note, which may be public. The others are surveys, forwards and events.
_FRESHDESK_MESSAGES = ("0", "2", "5", "7", "9", "None")


def reader_for(record: Record) -> Reader | None:
    """By fields that only that help desk has."""
    if "primaryCustomer" in record or "mailboxId" in record:
        return help_scout
    if "conversation_parts" in record or (record.get("type") == "conversation" and "source" in record):
        return intercom
    if record.keys() & {"description_text", "responder_id", "fr_due_by"}:
        return freshdesk
    has_people = record.keys() & {"submitter", "submitter_id", "assignee_id"} or isinstance(
        record.get("requester"), dict
    )
    return zendesk if has_people and record.keys() & {"comments", "via"} else None


def lacking(help_desk: str) -> NoMessages:
    return NoMessages(f"this export of {help_desk} has no replies in it; use {WHAT_TO_EXPORT[help_desk]}")


def zendesk(ticket: Record) -> Conversation | None:
    """Comments name only their author's id. Whoever is not known to be a customer is taken for staff."""
    if "comments" not in ticket:
        raise lacking("Zendesk")
    requester = ticket.get("requester") or {"id": ticket.get("requester_id")}
    people = [ticket.get("submitter"), ticket.get("assignee"), *_objects(ticket.get("collaborator"))]
    people += [*_objects(ticket.get("collaborators")), *_objects(ticket.get("users"))]
    customers = {one.get("id") for one in _objects(people) if one.get("role") == "end-user"}
    customers |= {*(ticket.get("email_cc_ids") or []), *(ticket.get("collaborator_ids") or [])}
    customers -= {one.get("id") for one in _objects(people) if one.get("role") in ("agent", "admin")}
    comments = [one for one in _objects(ticket["comments"]) if "author_id" in one]
    messages = [] if comments else [Said(False, ticket.get("description") or "", False)]
    for place, one in enumerate(comments):
        author, is_rule = one["author_id"], (one.get("via") or {}).get("channel") == "rule"
        is_automatic = author == -1 or is_rule or _ZENDESK_AUTOMATIC in ((one.get("metadata") or {}).get("flags") or [])
        is_customer = author == requester.get("id") or (not place and author in customers)
        if one.get("public") is True and not is_automatic and (is_customer or author not in customers):
            body = one.get("html_body") or one.get("body") or one.get("plain_body") or ""
            messages.append(Said(not is_customer, body, bool(one.get("html_body"))))
    found = Conversation(
        ticket["id"], requester.get("email"), ticket["created_at"], ticket.get("subject"), ticket.get("via"), messages
    )
    return None if ticket.get("status") == "deleted" else found


def freshdesk(ticket: Record) -> Conversation | None:
    if "conversations" not in ticket:
        raise lacking("Freshdesk")
    is_outbound = id_in(ticket.get("source")) == "10"
    messages = [Said(is_outbound, *_body(ticket, "description", "description_text"))]
    for one in sorted(_objects(ticket["conversations"]), key=lambda one: str(one.get("created_at"))):
        if one.get("private") is False and id_in(one.get("source")) in _FRESHDESK_MESSAGES and not one.get("deleted"):
            is_customer = one.get("incoming") or (one.get("user_id") or "") == ticket.get("requester_id")
            messages.append(Said(not is_customer, *_body(one, "body", "body_text")))
    email, channel = (
        (ticket.get("requester") or ticket).get("email"),
        _FRESHDESK_CHANNELS.get(id_in(ticket.get("source"))),
    )
    found = Conversation(ticket["id"], email, ticket["created_at"], ticket.get("subject"), channel, messages)
    return None if ticket.get("spam") or ticket.get("deleted") else found


def intercom(conversation: Record) -> Conversation:
    """Of staff's parts with text, only comments and closings are known to be public."""
    if "conversation_parts" not in conversation:
        raise lacking("Intercom")
    source, parts = conversation.get("source") or {}, conversation["conversation_parts"] or {}
    public = [
        one
        for one in _objects(parts.get("conversation_parts"))
        if one.get("part_type") in ("comment", "close") or _is_customer(one)
    ]
    by_people = [one for one in [source, *public] if one.get("body") and not _is_intercoms_bot(one)]
    email = next((one["author"].get("email") for one in by_people if _is_customer(one)), None)
    messages = [Said(not _is_customer(one), one["body"], True) for one in by_people]
    channel = {"conversation": "chat", "whatsapp": "chat"}.get(str(source.get("type")), source.get("type"))
    subject = source.get("subject") if _is_customer(source) else ""
    return Conversation(conversation["id"], email, conversation["created_at"], subject, channel, messages)


def help_scout(conversation: Record) -> Conversation | None:
    threads = (conversation.get("_embedded") or {}).get("threads") or conversation.get("threads")
    if threads and not isinstance(threads, list):
        raise lacking("Help Scout")
    messages = []
    oldest_first = _objects(threads)[::-1]
    for one in sorted(oldest_first, key=lambda one: str(one.get("createdAt"))):
        author = (one.get("createdBy") or {}).get("type")
        is_public = one.get("type") in ("customer", "message", "reply", "chat", "beaconchat", "phone")
        is_customer = one.get("type") == "customer" or author == "customer"
        if is_public and one.get("state", "published") == "published" and (is_customer or author == "user"):
            messages.append(Said(not is_customer, one.get("body") or "", True))
    fields = [conversation.get(name) for name in ("createdAt", "subject", "type")]
    email = (conversation.get("primaryCustomer") or {}).get("email")
    found = Conversation(
        conversation.get("number") or conversation["id"], email, fields[0], fields[1], fields[2], messages
    )
    return None if conversation.get("status") == "spam" else found


def _objects(values: object) -> list[Record]:
    return [one for one in values if isinstance(one, dict)] if isinstance(values, list) else []


def _body(record: Record, markup: str, plain: str) -> tuple[str, bool]:
    """HTML keeps the addresses of links. Some exports have plain text under its name."""
    body = str(record.get(markup) or record.get(plain) or "")
    return body, bool(record.get(markup)) and "</" in body


def _is_customer(part: Record) -> bool:
    return (part.get("author") or {}).get("type") in ("user", "lead", "contact")


def _is_intercoms_bot(part: Record) -> bool:
    author = part.get("author") or {}
    is_operator = str(author.get("email")).startswith("operator+") and str(author.get("email")).endswith("@intercom.io")
    is_ai = part.get("from_ai_agent") or author.get("from_ai_agent")
    return not _is_customer(part) and bool(author.get("type") != "admin" or is_ai or is_operator)
