"""Which issue a message belongs to."""

from collections import Counter
from collections.abc import Collection, Mapping, Sequence
from datetime import timedelta
from math import fsum
from typing import NamedTuple

from tierone.domain.conversation.entities import same_order, words_in
from tierone.domain.conversation.intent import Intent
from tierone.domain.conversation.issues import Issue
from tierone.domain.conversation.questions import asks
from tierone.domain.conversation.turn import Incoming
from tierone.domain.conversation.waiting import Waiting
from tierone.domain.settings.rule_settings import Rules

# What each pointer adds to the likeness of a message and an issue.
_SAME_ORDER, _OTHER_ORDER = 0.5, -0.5
_SAME_THREAD = 0.4
_ANSWERS_QUESTION = 0.3
_LATEST_FAILED = 0.3
_NAMED_CATEGORY = 0.3
_LEANS, _RETURNS, _CHANGES = 0.1, 0.35, -0.4
# People retell a problem in new words, while two questions in much the same words are still two questions.
_SAME_TROUBLE, _QUESTION = 0.17, -0.15
_RESOLVED = -0.05

# The chance from which a message is taken to lean on the last one, within a sitting and after it.
_LEANS_IN_SITTING, _LEANS_LATER, _SURELY_LEANS = 0.3, 0.5, 0.8
_CHANGES_SUBJECT = 0.5
# In words. A remark this short needs more to show that it is not the answer to a question that is waiting for one.
_SHORT = 8
# In characters: how much of an issue's question is compared by its words, and how much of each word.
_OPENING, _STEM = 300, 5


class Continuity(NamedTuple):
    """The chances, from its wording alone, of the ways in which a message can go on from earlier ones."""

    leans: float = 0.0
    """It needs the last message to make sense: "on the second floor", "does that include tax?"."""
    returns: float = 0.0
    """It names a matter that was raised before: "the oven is still cold"."""
    changes: float = 0.0
    """It announces a new matter: "also, ...", "another question"."""

    @property
    def may_lean(self) -> bool:
        """The "it" of "Does it work offline?" can be the last subject, or simply the product."""
        return _LEANS_IN_SITTING <= self.leans < _SURELY_LEANS


class Clues(NamedTuple):
    """What the models make of a message beside the customer's issues."""

    likeness: Mapping[str, float]
    """To each issue, by its id."""
    continuity: Continuity = Continuity()
    troubles: Collection[str] = ()
    """The ids of issues that are known to have begun with a problem, and not with a question."""
    named_category: bool = False
    """A person has said that the message is of the category of all these issues."""
    answerable: bool = False
    """The knowledge has a confident answer to the message alone. It is looked up only where staff await an answer."""


def awaited_issue(
    message: Incoming, intent: Intent, waiting: Waiting, issues: Sequence[Issue], clues: Clues
) -> str | None:
    """Gives the id of the issue that the message is for because of what the conversation is waiting for."""
    if message.issue_id or waiting.staff_have_chat:
        return message.issue_id or waiting.staff_have_chat
    if message.thread_issue_id or not issues:
        return None
    if intent.says("asks_status") and waiting.for_staff:
        return waiting.for_staff
    if not intent.has_subject and intent.says("asked_for_human"):
        failed = (one.id for one in issues if one.status == "open" and one.attempts and one.attempts[-1].failed)
        return next(failed, None) if waiting.sitting_since and issues[0].last_at >= waiting.sitting_since else None
    agent_asked = issues[0].status == "open" and issues[0].awaits_answer
    on_answer = intent.says("answer_failed", "thanks") and issues[0].status == "open" and issues[0].attempts
    if agent_asked or on_answer or intent.says("greeting", "asks_if_bot") or asks(message.text):
        return None
    return None if _is_own_matter(message, intent, clues) else waiting.staff_asked


def _is_own_matter(message: Incoming, intent: Intent, clues: Clues) -> bool:
    """Whether a message that asks nothing still raises something: a problem, or what the knowledge answers."""
    if clues.continuity.changes >= _CHANGES_SUBJECT:
        return True
    if not intent.has_subject or clues.continuity.leans >= _LEANS_IN_SITTING:
        return False
    signs = (intent.urgency != "low", clues.answerable)
    return all(signs) if len(message.text.split()) <= _SHORT else any(signs)


def issue_of_message(
    message: Incoming, intent: Intent, issues: Sequence[Issue], clues: Clues, rules: Rules
) -> Issue | None:
    """One of `issues`, which come latest first, or nothing if the message is about something new."""
    if message.issue_id or not issues:
        return next((issue for issue in issues if issue.id == message.issue_id), None)
    latest = next((issue for issue in issues if issue.id == message.thread_issue_id), issues[0])
    # The agent must not speak up in a mail thread that staff are answering, whatever it turns to.
    if latest.id == message.thread_issue_id and latest.status == "with_staff":
        return latest
    ongoing = latest.awaits_answer or latest.id == message.thread_issue_id or _in_sitting(latest, message, rules)
    if intent.is_courtesy:
        waits = ongoing and latest.status == "with_staff" and intent.says("greeting")
        return latest if intent.says("thanks") or waits else None
    # After a bare request for a person, a remark tells that person what it is about. A question can still be answered.
    explains = latest.status == "with_staff" and not asks(message.text)
    if ongoing and not latest.has_subject and (latest.status == "open" or explains):
        return latest

    def score(issue: Issue) -> float:
        return (
            _same_matter(issue, intent, clues)
            + _SAME_THREAD * (issue.id == message.thread_issue_id)
            + _ANSWERS_QUESTION * (issue is latest and issue.awaits_answer)
            + _LATEST_FAILED * (issue is latest and intent.says("answer_failed"))
        )

    likeliest = max(issues, key=score)
    if score(likeliest) >= rules.same_issue_likeness:
        return likeliest
    return latest if _goes_on_from(latest, intent, clues.continuity, ongoing=ongoing) else None


def _same_matter(issue: Issue, intent: Intent, clues: Clues) -> float:
    unresolved, is_problem = issue.status != "resolved", intent.urgency != "low"
    like_trouble = unresolved and issue.id in clues.troubles and issue.category == intent.category
    leans, returns, changes = clues.continuity
    return (
        clues.likeness[issue.id]
        + _order_evidence(issue, intent)
        + _SAME_TROUBLE * (is_problem and like_trouble)
        + _QUESTION * (not (is_problem or like_trouble)) * (1 - max(leans, returns))
        + _RESOLVED * (not unresolved)
        + _LEANS * leans
        + _RETURNS * returns
        + _CHANGES * changes
        + _NAMED_CATEGORY * (clues.named_category and unresolved)
    )


def _goes_on_from(latest: Issue, intent: Intent, continuity: Continuity, *, ongoing: bool) -> bool:
    """Whether a message that is like no issue has no subject of its own, and so takes the latest's."""
    if continuity.changes >= max(_CHANGES_SUBJECT, continuity.leans):
        return False
    if intent.has_subject:
        needed = _LEANS_IN_SITTING if ongoing and latest.status != "resolved" else _LEANS_LATER
        return continuity.leans >= needed and _order_evidence(latest, intent) >= 0
    if intent.says("follow_up", "answer_failed") or (intent.says("asked_for_human") and latest.status != "resolved"):
        return True
    # "My invoice" says too little to search, but enough to leave a question about passwords.
    return ongoing and (intent.category in ("other", latest.category) or not latest.has_subject)


def ongoing_issue(message: Incoming, issues: Sequence[Issue], rules: Rules) -> Issue | None:
    """For a message that is not read: the issue that it points to, or else that of its sitting."""
    pointed = [issue for issue in issues if issue.id == (message.issue_id or message.thread_issue_id)]
    sitting = [issue for issue in issues if issue.status != "resolved" and _in_sitting(issue, message, rules)]
    return next(iter(pointed + sitting), None)


def nearest_by_words(text: str, questions: Mapping[str, str], count: int) -> list[str]:
    """The keys of the questions that share the rarest words with the text. It needs no model, and so costs little."""
    own = _stems(text)
    shared = {key: own & _stems(question[:_OPENING]) for key, question in questions.items()}
    uses = Counter(stem for stems in shared.values() for stem in stems)
    return sorted(shared, key=lambda key: -fsum(1 / uses[stem] for stem in shared[key]))[:count]


def _stems(text: str) -> set[str]:
    return {word[:_STEM] for word in words_in(text)}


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
    if not intent.has_subject and intent.says("asked_for_human", "answer_failed"):
        # With the issue's category it would seem to have a subject of its own.
        intent = intent.plus("follow_up")
    complains = intent.category == "complaint" and intent.confidence >= rules.urgent_category_confidence
    return intent if complains and intent.has_subject else intent.model_copy(update={"category": issue.category})
