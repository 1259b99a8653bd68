"""A customer's history over all channels, and its summary in plain code."""

from pydantic import BaseModel

from tierone.domain.conversation.inquiry import Channel
from tierone.domain.conversation.issues import Issue, IssueView
from tierone.domain.learning.teaching import Feedback
from tierone.domain.policy.decisions import Decision
from tierone.domain.records.actions import Action
from tierone.domain.records.customers import Message, Profile
from tierone.domain.records.mail import KeptMail
from tierone.domain.records.tickets import Note, Ticket
from tierone.domain.text import clip, listed

_LISTED = 8
_STATES = {"open": "still open", "with_staff": "with staff"}
_ENDINGS = {"customer": "confirmed as solved", "staff": "resolved by staff", "quiet": "gone quiet"}


class CustomerRecord(Profile):
    """Everything held on a customer."""

    email: str
    conversation_id: str
    verified: bool
    hindsight_bank: str | None
    """Where the team's other agents can retain and recall memories of them."""
    issues: list[IssueView]
    messages: list[Message]
    mails: list[KeptMail]
    """With their quoted history, and the names of their attachments."""
    tickets: list[Ticket]
    actions: list[Action]
    notes: list[Note]
    decisions: list[Decision]
    feedback: dict[str, Feedback]
    """By issue."""
    learned_from: list[str]
    """Their questions that serve as examples."""


class Extent(BaseModel):
    """How much an erasure takes."""

    issues: int
    messages: int
    mails: int
    unverified_conversations: int
    approved_answers: int


class History(BaseModel):
    issues: list[Issue]
    """The oldest first."""
    messages: list[Message]
    memories: list[str] = []


class Summary(BaseModel):
    summary: str
    issue_count: int
    open_issues: int
    contact_count: int
    channels: list[Channel]
    memories: list[str]
    """Recalled from Hindsight, where other agents may have left them."""


def channels_of(history: History) -> list[Channel]:
    return list(dict.fromkeys(channel for issue in history.issues for channel in issue.channels))


def plain_summary(history: History) -> str:
    """What is unresolved comes first, and then the latest."""
    issues = sorted(history.issues, key=lambda issue: (issue.status != "resolved", issue.last_at), reverse=True)
    unresolved = sum(issue.status != "resolved" for issue in issues)
    lines = [
        f"{_count(len(issues), 'issue')}, {unresolved} unresolved, in "
        f"{_count(sum(issue.contact_count for issue in issues), 'contact')} by {listed(channels_of(history))}."
        if issues
        else "No issues so far."
    ]
    lines += [_line(issue, history.messages) for issue in issues[:_LISTED]]
    return "\n".join(lines + [f"Remembered: {clip(memory, 200)}" for memory in history.memories])


def _line(issue: Issue, messages: list[Message]) -> str:
    state = _STATES.get(issue.status) or _ENDINGS[issue.resolved_by or "quiet"]
    line = (
        f'- {issue.opened_at:%Y-%m-%d}, {issue.category}: "{clip(issue.question, 160)}" '
        f"{_count(issue.contact_count, 'contact')} by {listed(issue.channels)}; {state}."
    )
    later = [message for message in messages if message.issue_id == issue.id and message.role != "agent"][1:]
    return line + "".join(f' Latest, from {one.role} by {one.channel}: "{clip(one.text, 160)}"' for one in later[-1:])


def _count(number: int, noun: str) -> str:
    return f"{number} {noun}{'s' * (number != 1)}"
