"""Reading a ticket as the events that have happened on it. A webhook says only that there may be new ones."""

from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass
from datetime import datetime
from html import unescape

from tierone.channels.help_desk import signed_address
from tierone.channels.mail.parsing.body_text import from_html
from tierone.channels.mail.parsing.quotes import new_words
from tierone.channels.zendesk.client import Client, Gone, Record
from tierone.desk.desk import Desk
from tierone.domain.conversation.entities import LINK
from tierone.domain.errors import Refused
from tierone.domain.fields import email_or_empty
from tierone.domain.learning.teaching import Feedback
from tierone.domain.records.help_desks import ThreadEvent, ThreadMessage, ThreadStatus

_MAIL_AND_FORMS = ("email", "web", "web_form", "web_widget", "help_center", "api", "mobile_sdk", "closed_ticket")
_AUTOMATIC_MAIL = 4
_RATINGS = {"good": "satisfied", "bad": "dissatisfied"}


@dataclass(frozen=True)
class Reading:
    ticket: Record
    events: list[ThreadEvent]


def is_for_the_agent(ticket: Record) -> bool:
    """A comment on a ticket from messaging or a call may never reach the customer."""
    channel = (ticket.get("via") or {}).get("channel", "email")
    return not ticket.get("from_messaging_channel") and channel in _MAIL_AND_FORMS


def read(desk: Desk, client: Client, ticket_id: str) -> Reading:
    """The ticket is read before its comments, so that an update fails if any came that were not seen."""
    ticket = client.call("GET", f"/tickets/{ticket_id}")["ticket"]
    if not is_for_the_agent(ticket):
        return Reading(ticket, [])
    pages = list(client.pages(f"/tickets/{ticket_id}/comments?include=users&page[size]=100"))
    comments = [one for page in pages for one in page["comments"]]
    users = {one["id"]: one for page in pages for one in page.get("users") or []}
    for author in {one["author_id"] for one in comments if one["author_id"] > 0} - users.keys():
        with suppress(Gone):
            users[author] = client.call("GET", f"/users/{author}")["user"]
    return Reading(ticket, list(_events(desk, client, ticket, comments, users)))


def _events(
    desk: Desk, client: Client, ticket: Record, comments: list[Record], users: dict[int, Record]
) -> Iterator[ThreadEvent]:
    about = ThreadEvent(thread_id=f"zendesk/{ticket['id']}", key="", url=f"{client.base}/agent/tickets/{ticket['id']}")
    staff_have_it = False
    for place, comment in enumerate(comments):
        event = about.model_copy(update={"key": f"comment/{comment['id']}"})
        author = users.get(comment["author_id"], {})
        # The OAuth client acts as its user, who may also write as a person.
        if author.get("id") == client.me["id"] and (comment.get("via") or {}).get("channel", "api") == "api":
            event.own_post = comment["id"]
        elif author.get("role") in ("agent", "admin"):
            text, staff_have_it = _with_links(comment), True
            event.message = ThreadMessage(by="staff", text=text, public=comment["public"], name=author.get("name"))
        elif author.get("id") == ticket["requester_id"] and comment["public"]:
            event.message = _by_requester(desk, ticket, comment, author, is_first=not place)
            event.status = "staff" if staff_have_it else None
        else:
            continue
        yield event
    status = _status_of(ticket, client.me["id"], staff_have_it=staff_have_it)
    yield about.model_copy(update={"key": f"{status}/{ticket['updated_at']}/{len(comments)}", "status": status})
    rating = ticket.get("satisfaction_rating") or {}
    if satisfaction := _RATINGS.get(rating.get("score", "")):
        said = str(rating.get("comment") or "").strip()[:1_000]
        feedback = Feedback.model_validate({"satisfaction": satisfaction, "comment": said or None})
        yield about.model_copy(update={"key": f"rating/{satisfaction}/{len(said)}", "feedback": feedback})


def _status_of(ticket: Record, me: int, *, staff_have_it: bool) -> ThreadStatus | None:
    """Zendesk has no way to give a ticket back to a bot."""
    if ticket["status"] in ("solved", "closed", "deleted"):
        return "closed"
    if staff_have_it:
        return "staff"
    return "assigned" if ticket.get("assignee_id") not in (None, me) or ticket["status"] == "hold" else None


def _by_requester(desk: Desk, ticket: Record, comment: Record, author: Record, *, is_first: bool) -> ThreadMessage:
    """Any flag is a doubt about who wrote it. The token must be for the address that the replies go to."""
    settings, email = desk.settings, email_or_empty(author.get("email"))
    flags = (comment.get("metadata") or {}).get("flags") or []
    fields = {one["id"]: one.get("value") for one in ticket.get("custom_fields") or []}
    is_proven = (
        settings.zendesk_trust_sign_in or signed_address(desk, fields.get(settings.zendesk_token_field)) == email
    )
    return ThreadMessage(
        by="customer",
        text=new_words(_shown(comment), is_reply=not is_first),
        name=author.get("name"),
        email=email,
        verified=bool(email and is_proven and not flags),
        channel="email",
        subject=ticket.get("subject") if is_first else None,
        sent_at=datetime.fromisoformat(comment["created_at"]) if comment.get("created_at") else None,
        has_attachment=any(not one.get("inline") for one in comment.get("attachments") or []),
        is_automatic=_AUTOMATIC_MAIL in flags,
    )


def _shown(comment: Record) -> str:
    """The plain body keeps text that the HTML hides."""
    with suppress(Refused):
        if markup := comment.get("html_body"):
            return from_html(markup)
    return str(comment.get("plain_body") or comment.get("body") or "")


def _with_links(comment: Record) -> str:
    text = _shown(comment).strip()
    targets = (unescape(one).partition('"')[0] for one in (comment.get("html_body") or "").split('href="')[1:])
    return "\n".join([text, *(one for one in dict.fromkeys(targets) if LINK.match(one) and one not in text)])
