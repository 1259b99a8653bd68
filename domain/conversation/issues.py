"""One problem of one customer, and how its contacts are counted."""

from datetime import datetime, timedelta
from typing import Literal

from pydantic import BaseModel, Field

from tierone.domain.conversation.inquiry import Channel
from tierone.domain.conversation.intent import Intent
from tierone.domain.conversation.offers import Offer
from tierone.domain.records.customers import new_id
from tierone.domain.settings.rule_settings import Rules

IssueStatus = Literal["open", "with_staff", "resolved"]
Resolver = Literal["customer", "staff", "quiet"]

QUESTION_LENGTH = 2_000
_TOPIC_LENGTH = 600
_KEPT = 20


class Contact(BaseModel):
    channel: Channel
    first_at: datetime
    last_at: datetime
    counted: bool = True
    """Not so for a sitting that only answers a question."""


class Attempt(BaseModel):
    """An answer that the agent sent."""

    source_id: str | None
    title: str
    channel: Channel
    failed: bool = False
    section_id: str | None = None
    question: str = ""
    """What it answered, worded to stand alone."""
    picked: bool = False
    """Whether the customer picked it from an offer."""
    at: datetime | None = None


class AskedOrder(BaseModel):
    """The request for which the agent has asked "which order?"."""

    action: str
    chance: float
    words: str
    listed: list[str] = []


class IssueView(BaseModel):
    """What the API shows of an issue."""

    id: str = Field(default_factory=new_id)
    category: str
    status: IssueStatus = "open"
    question: str = ""
    opened_at: datetime
    last_at: datetime
    resolved_at: datetime | None = None
    resolved_by: Resolver | None = None
    """Kept when the issue is reopened, so that the rules can see who had resolved it."""
    contact_count: int = 0
    channels: list[Channel] = []
    order_ids: list[str] = []
    attempts: list[Attempt] = []


class Issue(IssueView):
    version: int = 0
    """Counts saves, so that a turn can tell that staff changed the issue under it."""
    contacts: list[Contact] = []
    """Only the latest, which is enough to place a message that arrives out of order."""
    topic: str = ""
    """The customer's first words on the issue, to compare later messages with."""
    has_subject: bool = False
    clarified: bool = False
    awaits_answer: bool = False
    asking: str = ""
    """The latest follow-up question, worded to stand alone."""
    offer: Offer | None = None
    offered_for: str = ""
    """The question that has had its one offer."""
    staff_at: datetime | None = None
    """When staff last wrote in its chat, or took that over."""
    told_at: datetime | None = None
    """When the customer was last told that it still waits for staff."""
    asked_order: AskedOrder | None = None
    asked_for_order: bool = False
    """It has had its one such question."""

    @property
    def open_question(self) -> str:
        return self.asking or self.question

    @property
    def failures(self) -> int:
        return sum(attempt.failed for attempt in self.attempts)

    @property
    def reopened(self) -> bool:
        return self.status != "resolved" and self.resolved_by is not None

    @property
    def has_asked(self) -> bool:
        """Whether the customer has a question or an offer of ours to answer."""
        return self.awaits_answer or bool(self.offer and self.offer.shown_at)

    def can_go_on(self, at: datetime, rules: Rules) -> bool:
        """An open issue that has gone quiet counts as resolved then, whether or not the job has seen it yet."""
        if self.status == "with_staff" or (self.status == "open" and self.awaits_answer):
            return True
        ended = self.resolved_at or self.last_at + timedelta(days=rules.quiet_days)
        return at - ended <= timedelta(days=rules.reopen_days)

    def resolved(self, by: Resolver, at: datetime) -> "Issue":
        """Silence withdraws no question, since its answer may still come."""
        settled = {} if by == "quiet" else {"awaits_answer": False, "offer": None, "asked_order": None}
        ended = {"status": "resolved", "resolved_by": by, "resolved_at": at, "staff_at": None}
        return self.model_copy(update=ended | settled)

    def still_asking(self) -> "Issue":
        """The issue as the next message finds it: open, if only silence after a question had resolved it."""
        if self.status == "resolved" and self.has_asked:
            return self.model_copy(update={"status": "open", "resolved_by": None, "resolved_at": None})
        return self

    def handed_back(self) -> "Issue":
        return self.model_copy(update={"status": "open", "resolved_by": None, "awaits_answer": False, "staff_at": None})

    def answered(self, attempt: Attempt) -> "Issue":
        return self.model_copy(update={"attempts": [*self.attempts, attempt][-_KEPT:], "offer": None})


def with_message(issue: Issue, text: str, intent: Intent, channel: Channel, at: datetime, rules: Rules) -> Issue:
    """The issue once it has taken in a customer's message."""
    issue = with_contact(issue, channel, at, rules)
    if not issue.has_subject:
        issue.question = (
            f"{issue.question} {text}".strip()[-QUESTION_LENGTH:] if issue.question else text[:QUESTION_LENGTH]
        )
        issue.has_subject = intent.has_subject
        if intent.category != "other" and issue.status == "open":
            issue.category = intent.category
    if intent.has_subject or not issue.has_subject:
        issue.topic = f"{issue.topic} {text}".strip()[:_TOPIC_LENGTH]
    if intent.says("answer_failed") and issue.attempts:
        issue.attempts[-1].failed = True
    issue.order_ids = list(dict.fromkeys(issue.order_ids + intent.order_ids))[:_KEPT]
    if issue.status == "resolved":
        issue.status, issue.resolved_at = "open", None
    return issue


def with_contact(issue: Issue, channel: Channel, at: datetime, rules: Rules) -> Issue:
    """Count a message. One that arrives late can join two sittings into one."""
    issue = issue.model_copy(deep=True)
    gap = timedelta(minutes=rules.contact_gap_minutes)
    near = [c for c in issue.contacts if c.channel == channel and c.first_at - gap < at < c.last_at + gap]
    apart = [contact for contact in issue.contacts if contact not in near]
    answers_question = issue.awaits_answer and at >= issue.last_at
    counted = any(contact.counted for contact in near) if near else not (answers_question and apart)
    issue.contact_count += counted - sum(contact.counted for contact in near)
    times = [at, *(moment for contact in near for moment in (contact.first_at, contact.last_at))]
    merged = Contact(channel=channel, first_at=min(times), last_at=max(times), counted=counted)
    issue.contacts = sorted([*apart, merged], key=lambda contact: contact.last_at)[-_KEPT:]
    issue.channels = list(dict.fromkeys([*issue.channels, channel]))
    issue.awaits_answer = issue.awaits_answer and not answers_question
    issue.opened_at, issue.last_at = min(issue.opened_at, at), max(issue.last_at, at)
    return issue


def is_return(before: Issue | None, after: Issue | None) -> bool:
    """Whether a message made a new contact on a known issue, or reopened one."""
    return bool(before and after and (after.contact_count > before.contact_count or after.status != before.status))
