"""What staff see as they browse."""

from datetime import datetime
from itertools import takewhile
from typing import Literal

from pydantic import BaseModel, Field

from tierone.domain.conversation.inquiry import Channel, Priority, Reply
from tierone.domain.conversation.issues import IssueView
from tierone.domain.conversation.trace import Trace
from tierone.domain.fields import Line
from tierone.domain.learning.teaching import Feedback, Taught
from tierone.domain.records.customers import Message, Profile
from tierone.domain.records.help_desks import ThreadLink
from tierone.domain.records.tickets import Note, Ticket

QueueView = Literal["open", "mine", "unassigned", "waiting", "resolved", "all"]


class Search(BaseModel):
    q: Line = Field("", description="Words that must all be there, or part of an address.")
    customer: Line = Field("", description="A customer's id. Whoever claimed the same address is included.")


class QueueFilter(Search):
    view: QueueView = Field("open", description="`open` is what needs staff. `mine` includes the caller's `waiting`.")
    priority: Priority | Literal[""] = ""
    team: Line = ""
    category: Line = ""
    channel: Channel | Literal[""] = ""


class Writer(BaseModel):
    """A customer, or an unverified conversation."""

    id: str
    email: str
    verified: bool
    name: str | None
    vip: bool
    plan: str | None
    first_seen_at: datetime


class QueuedTicket(Ticket):
    customer: Writer


class ListedIssue(IssueView):
    customer: Writer
    satisfaction: str | None


class Explanation(BaseModel):
    """Why one turn went as it did."""

    message_id: str = Field(description="The customer's message.")
    reply_message_id: str | None
    reply: Reply
    trace: Trace
    seconds: float | None


class CustomerView(BaseModel):
    customer: Writer
    conversation_id: str
    profile: Profile | None
    issues: list[ListedIssue]
    """The latest first."""
    messages: list[Message]
    explanations: dict[str, Explanation]
    """By the message under which each is shown: the reply, or else the customer's own."""
    namesakes: list[Writer]
    """The others who have or claim the address."""


class CaseView(CustomerView):
    """An issue, amid all else that its customer has said."""

    issue: IssueView
    ticket: Ticket | None
    last_seen: str | None
    """The id of the conversation's latest message."""
    thread: ThreadLink | None
    """Where the customer wrote, if that was in another help desk."""
    taught: Taught | None
    answered_by: str | None
    """The source that its gap was filled with."""
    notes: list[Note]
    feedback: Feedback | None

    @property
    def earlier(self) -> list[Message]:
        """What was said before the issue began."""
        return list(takewhile(lambda message: message.issue_id != self.issue.id, self.messages))

    @property
    def timeline(self) -> list[Message | Note]:
        entries: list[Message | Note] = [*self.messages[len(self.earlier) :], *self.notes]
        return sorted(entries, key=lambda one: one.sent_at if isinstance(one, Message) else one.created_at)


class Pulse(BaseModel):
    """What every page keeps up to date."""

    tickets: int
    reviews: int
    proposals: int
    disputed: int
    mail: int
    urgent: list[str]
    sample: bool


class Estimate(BaseModel):
    share: float
    low: float
    high: float
    count: int


class Period(BaseModel):
    """A share is null where there is nothing to work it out from. Each bound is one-sided, at `bound_level`."""

    start: datetime
    end: datetime
    reviews_since: datetime
    automated: Estimate | None = Field(description="Automatic answers, of those and hand-offs.")
    wrong: Estimate | None = Field(description="Of the reviewed answers since `reviews_since`, weighted by their draw.")
