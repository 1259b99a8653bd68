"""What happens in another help desk, in terms that all of them share.

A thread is one conversation or ticket there. Its id is the help desk's name, a slash, and that help desk's own key.
"""

from datetime import datetime
from typing import Annotated, Literal

from pydantic import BaseModel, BeforeValidator

from tierone.domain.conversation.inquiry import Channel
from tierone.domain.fields import storable
from tierone.domain.learning.teaching import Feedback

HELP_DESKS = ("chatwoot", "zendesk")
CHANGED = "thread.changed"
"""The outbox's entry for reading a thread, which so gets the same retries as writing to one."""

ThreadStatus = Literal["agent", "assigned", "staff", "closed"]
"""Who has the thread. One that is only `assigned` to a person still takes a private note."""

_Words = Annotated[str, BeforeValidator(storable)]


class ThreadMessage(BaseModel):
    by: Literal["customer", "staff"]
    text: _Words
    public: bool = True
    name: _Words | None = None
    email: str = ""
    verified: bool = False
    channel: Channel = "chat"
    subject: _Words | None = None
    sent_at: datetime | None = None
    has_attachment: bool = False
    is_automatic: bool = False
    can_reply: bool = True


class ThreadEvent(BaseModel):
    thread_id: str
    key: str
    """Tells it from the thread's other events, and is the same when it comes again."""
    url: str
    """Of the thread, for staff."""
    status: ThreadStatus | None = None
    as_of: float | None = None
    """When the thread had this status, by the help desk's clock."""
    message: ThreadMessage | None = None
    feedback: Feedback | None = None
    own_post: int | None = None
    """The id of a message of Tierone's own, which shows that it arrived."""


class ThreadLink(BaseModel):
    help_desk: str
    url: str


class Connection(BaseModel):
    """The health of the connection to one help desk."""

    name: str
    heard_at: datetime | None = None
    reached_at: datetime | None = None
    failed_at: datetime | None = None
    error: str | None = None
    is_locked_out: bool = False
    """Whether the error is that the help desk refuses the credentials."""
    paused_until: datetime | None = None
    waiting: int = 0


class Agreement(BaseModel):
    """How staff's replies in a help desk compared with the drafts."""

    agreed: int
    differed: int
    unclear: int
    verdicts_missing: int
    days_to_budget: int | None
    """At the present pace of verdicts on confident drafts."""


def help_desk_of(thread_id: str) -> str:
    return thread_id.partition("/")[0]
