"""Which issue a message belongs to."""

from collections.abc import Mapping, Sequence
from datetime import timedelta

from tierone.domain.entities import same_order
from tierone.domain.intent import Intent
from tierone.domain.issues import Issue
from tierone.domain.rules import Rules
from tierone.domain.turn import Incoming

# What each pointer adds to the likeness of a message and an issue.
_SAME_ORDER, _OTHER_ORDER = 0.4, -0.4
_SAME_THREAD = 0.3
_ANSWERS_QUESTION = 0.2
_SAME_SITTING = 0.05
_LATEST_FAILED = 0.25
_SAME_CATEGORY = 0.05
_NAMED_CATEGORY = 0.25


def place(
    message: Incoming,
    intent: Intent,
    issues: Sequence[Issue],
    likeness: Mapping[str, float],
    rules: Rules,
    *,
    named_category: bool = False,
) -> Issue | None:
    """One of `issues`, which come latest first, or nothing if the message is about something new.

    With `named_category`, a person has said that the message is of the category of all these issues.
    """
    if message.issue_id or not issues:
        return next((issue for issue in issues if issue.id == message.issue_id), None)
    latest = next((issue for issue in issues if issue.id == message.thread_issue_id), issues[0])
    ongoing = latest.awaits_answer or latest.id == message.thread_issue_id or _in_sitting(latest, message, rules)
    if intent.is_courtesy:
        return latest if intent.says("thanks") or (ongoing and latest.status == "with_staff") else None
    if ongoing and latest.status == "open" and not latest.has_subject:
        return latest

    def score(issue: Issue) -> float:
        is_latest = issue is latest
        return (
            likeness[issue.id]
            + _order_evidence(issue, intent)
            + _SAME_THREAD * (issue.id == message.thread_issue_id)
            + _ANSWERS_QUESTION * (is_latest and issue.awaits_answer)
            + _SAME_SITTING * (is_latest and ongoing)
            + _LATEST_FAILED * (is_latest and intent.says("answer_failed"))
            + _SAME_CATEGORY * (issue.category == intent.category)
            + _NAMED_CATEGORY * (named_category and issue.status != "resolved")
        )

    likeliest = max(issues, key=score)
    if score(likeliest) >= rules.same_issue_likeness:
        return likeliest
    if intent.has_subject:
        return None
    wants_person = intent.says("asked_for_human") and latest.status != "resolved"
    return latest if ongoing or wants_person or intent.says("follow_up", "answer_failed") else None


def ongoing_issue(message: Incoming, issues: Sequence[Issue], rules: Rules) -> Issue | None:
    """For a message that is not read: the issue that it points to, or else that of its sitting."""
    pointed = [issue for issue in issues if issue.id == (message.issue_id or message.thread_issue_id)]
    sitting = [issue for issue in issues if issue.status != "resolved" and _in_sitting(issue, message, rules)]
    return next(iter(pointed + sitting), None)


def _in_sitting(issue: Issue, message: Incoming, rules: Rules) -> bool:
    return abs(message.sent_at - issue.last_at) < timedelta(minutes=rules.contact_gap_minutes)


def _order_evidence(issue: Issue, intent: Intent) -> float:
    if not (issue.order_ids and intent.order_ids):
        return 0.0
    shared = any(same_order(known, named) for known in issue.order_ids for named in intent.order_ids)
    return _SAME_ORDER if shared else _OTHER_ORDER


def as_part_of(issue: Issue | None, intent: Intent, rules: Rules) -> Intent:
    """A follow-up takes its issue's category, unless it is plainly a complaint of its own."""
    if issue is None or not issue.has_subject or issue.category not in rules.all_categories:
        return intent
    complains = intent.category == "complaint" and intent.confidence >= rules.urgent_category_confidence
    return intent if complains and intent.has_subject else intent.model_copy(update={"category": issue.category})


def search_query(issue: Issue | None, intent: Intent, text: str) -> str:
    """A message that leans on its issue is searched with the issue's question."""
    if issue is None or not issue.question:
        return text
    if not issue.has_subject:
        return f"{issue.question} {text}" if issue.category != "other" else text
    if intent.says("answer_failed") and not intent.has_subject:
        return issue.question
    return f"{issue.question} {text}"
