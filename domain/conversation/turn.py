"""What is known at each point of a turn. The graph's state is these fields, as plain JSON."""

import time
from datetime import datetime
from typing import Literal

from pydantic import BaseModel

from tierone.domain.conversation.drafts import Draft, Facts, Passage, Pattern
from tierone.domain.conversation.inquiry import Channel, Priority, Reply, ReplyType
from tierone.domain.conversation.intent import Intent
from tierone.domain.conversation.issues import Issue
from tierone.domain.records.customers import Context, Role


class Line(BaseModel):
    """A message in the conversation's window, in the shape that Studio's chat shows."""

    id: str
    seq: int
    type: Literal["human", "ai"]
    role: Role
    content: str


class Incoming(BaseModel):
    """An accepted message."""

    id: str
    customer_id: str
    conversation_id: str
    verified: bool
    text: str
    subject: str | None = None
    channel: Channel
    sent_at: datetime
    issue_id: str | None = None
    """Set where staff have already put it on an issue."""
    thread_issue_id: str | None = None
    """The issue that its mail thread points to."""
    wants_person: bool = False
    """The writer pressed the button for one, whatever their words say."""
    has_unread: bool = False
    """It came with attachments or forwarded text, which no model reads."""

    @property
    def words(self) -> str:
        """A reply's subject only repeats the thread's, so it is left out."""
        fresh = self.subject and not self.thread_issue_id and self.subject not in self.text
        return f"{self.subject}\n{self.text}" if fresh else self.text


class Meter(BaseModel):
    """A turn's use of time and of the model. Model calls add to it."""

    started: float
    deadline: float
    calls: int = 0
    input_tokens: int = 0
    output_tokens: int = 0
    failure: str | None = None

    @classmethod
    def start(cls, seconds: float) -> "Meter":
        return cls(started=time.monotonic(), deadline=time.monotonic() + seconds)

    @property
    def remaining(self) -> float:
        return self.deadline - time.monotonic()


class HandOff(BaseModel):
    reasons: dict[str, str]
    """Each code with its sentence."""
    priority: Priority
    team: str
    note: str = ""
    inquiry: str = ""
    facts: list[str] = []


class Recalled(BaseModel):
    """After `recall`."""

    messages: list[Line] = []
    message: Incoming
    context: Context = Context()
    issues: list[Issue] = []
    """Those that the message might belong to, the latest first."""
    queue_full: bool = False
    meter: Meter
    path: list[str] = []


class Turn(Recalled):
    """After `classify`. The later stages fill in the fields that have defaults."""

    intent: Intent
    language: str = "en"
    query: str
    issue: Issue | None
    """With this message counted. A greeting has none, and nor has thanks for nothing."""
    returned: bool = False
    """Whether the message is a new contact on a known issue, or reopens one."""
    threshold: int
    draft_only: bool = False

    searched: bool = False
    passages: list[Passage] = []
    patterns: list[Pattern] = []
    facts: Facts = Facts()
    draft: Draft | None = None
    line: float | None = None
    review_chance: float = 0.0

    outcome: ReplyType | None = None
    answer: str = ""
    hand_off: HandOff | None = None
    reply: Reply | None = None

    @property
    def confidence(self) -> float:
        """A missing confidence is a low one."""
        return (self.draft.confidence or 0.0) if self.draft else 0.0
