"""Put the question on its issue, and count the contact."""

from tierone.domain.conversation.intent import UNREAD, Intent
from tierone.domain.conversation.issues import Issue, is_return, with_message
from tierone.domain.conversation.placement import as_part_of, issue_of_message, ongoing_issue, search_query
from tierone.domain.conversation.turn import Incoming, Turn
from tierone.models.local.likeness import clues_for
from tierone.nodes.services import Services
from tierone.nodes.state import State, with_question


def place(turn: Turn, services: Services) -> State:
    message, text, rules = turn.message, turn.question.text, services.settings
    if message.for_staff:
        known, intent = ongoing_issue(message, turn.issues, rules), turn.question.intent
    else:
        intent = _unless_knowledge_knows_better(text, turn, services)
        known = find_issue(message, turn.issues, intent, text, services)
        if message.has_unread and intent.is_courtesy and not (known and known.status != "resolved"):
            # "Hi," or "Thanks" above a photo or a forward is no mere courtesy.
            known, intent = None, intent.model_copy(update={"signals": ["vague"]})
    intent = as_part_of(known, intent, rules)
    issue, counted = known, UNREAD if message.for_staff else intent
    if not counted.is_courtesy:
        opened = known or Issue(category=counted.category, opened_at=message.sent_at, last_at=message.sent_at)
        issue = with_message(opened, text, counted, message.channel, message.sent_at, rules)
    category = issue.category if issue else intent.category
    return with_question(
        turn,
        intent=intent,
        query=search_query(known, intent, text),
        issue=issue,
        returned=is_return(known, issue),
        threshold=services.policy.threshold(category).threshold,
        draft_only=services.policy.is_draft_only(category),
    )


def find_issue(
    message: Incoming,
    issues: list[Issue],
    intent: Intent,
    text: str,
    services: Services,
    *,
    named_category: bool = False,
) -> Issue | None:
    clues = clues_for(services.embedder, text, issues)._replace(named_category=named_category)
    elsewhere = issues and intent.has_subject and intent.category != issues[0].category
    if elsewhere and clues.continuity.may_lean and _is_answered(text, services):
        clues = clues._replace(continuity=clues.continuity._replace(leans=0.0))
    return issue_of_message(message, intent, issues, clues, services.settings)


def _unless_knowledge_knows_better(text: str, turn: Turn, services: Services) -> Intent:
    """A few words that look vague in general can be a clear question to this company."""
    intent = turn.question.intent
    seems_vague = intent.says("vague") or (intent.says("follow_up") and not turn.issues)
    if seems_vague and not intent.is_courtesy and _is_answered(text, services):
        return intent.model_copy(update={"signals": [s for s in intent.signals if s not in ("vague", "follow_up")]})
    return intent


def _is_answered(text: str, services: Services) -> bool:
    """Words that find a confident answer by themselves need nothing that came before."""
    return any(hit.relevance >= services.settings.confidence_line for hit in services.library.search(text, 1))
