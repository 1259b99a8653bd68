"""Put the question on its issue, and count the contact."""

from tierone.domain.conversation.intent import UNREAD, Intent
from tierone.domain.conversation.issues import Issue, is_return, with_contact, with_message
from tierone.domain.conversation.offers import likely
from tierone.domain.conversation.placement import (
    as_part_of,
    awaited_issue,
    issue_of_message,
    ongoing_issue,
)
from tierone.domain.conversation.questions import Asked, Search, search_for
from tierone.domain.conversation.turn import Incoming, Turn
from tierone.domain.conversation.waiting import Waiting
from tierone.knowledge.search.section_search import SectionQuery
from tierone.models.local.likeness import clues_for
from tierone.nodes.services import Services
from tierone.nodes.state import State, with_question

_REWORDING, _LIKELY_ANSWER = 0.6, 0.3
# In words. A seller says who they are and what they sell.
_SHORTEST_PITCH = 14


def place(turn: Turn, services: Services) -> State:
    message, question, rules = turn.message, turn.question, services.settings
    known, intent = _issue_and_intent(turn, services)
    intent = as_part_of(known, intent, rules)
    before = [one.focus for one in turn.questions if one.ending][-1:] or [one.question for one in turn.sent[:1]]
    search = search_for(Asked(text=question.text, focus=question.focus), intent, known, *before)
    issue, counted = known, UNREAD if message.for_staff else intent
    if known and known.offer and (question.choice is not None or question.resumed):
        search = Search(known.open_question, known.offer.question)
        # The answer to an offer belongs to the contact that had the offer, however late it comes.
        issue = with_contact(known.model_copy(update={"awaits_answer": True}), message.channel, message.sent_at, rules)
    elif not (counted.is_courtesy or counted.says("sales_pitch")):
        opened = known or Issue(category=counted.category, opened_at=message.sent_at, last_at=message.sent_at)
        issue = with_message(opened, question.text, counted, message.channel, message.sent_at, rules)
        # A question that is put again after its offer is still the same question.
        if search.follows == "question" and issue.status == "open" and not _is_reworded(known, search, services):
            issue.asking = search.focus
    category = issue.category if issue else intent.category
    return with_question(
        turn,
        intent=intent,
        **search._asdict(),
        issue=issue,
        returned=is_return(known, issue),
        threshold=services.policy.threshold(category).threshold,
        draft_only=services.policy.is_draft_only(category),
    )


def _issue_and_intent(turn: Turn, services: Services) -> tuple[Issue | None, Intent]:
    message, question, waiting = turn.message, turn.question, turn.waiting
    taken = {one.issue.id for one in turn.questions if one.ending and one.issue}
    kept_back = {*taken, waiting.next_offer} if not question.resumed else taken
    issues = [issue for issue in turn.issues if issue.id not in kept_back]
    if question.resumed or question.choice is not None:
        return turn.issue_named(waiting.next_offer if question.resumed else waiting.pick), question.intent
    if question.request and question.request.order_id:
        return turn.issues[0], question.intent
    if message.for_staff:
        known = turn.issue_named(waiting.staff_have_chat) or ongoing_issue(message, issues, services.settings)
        return known, question.intent
    intent = _in_context(turn, services)
    if intent.says("sales_pitch"):
        return None, intent
    known = find_issue(
        message, issues, intent, question.text, services, waiting=waiting if len(turn.questions) == 1 else None
    )
    if message.has_unread and intent.is_courtesy and not (known and known.status != "resolved"):
        # "Hi," or "Thanks" above a photo or a forward is no mere courtesy.
        return None, intent.model_copy(update={"signals": ["vague"]})
    if (
        known
        and known.clarified
        and not known.has_subject
        and _finds_sections(f"{known.question} {question.text}", services)
    ):
        return known, intent.without("vague", "follow_up", "answer_failed") if not intent.is_courtesy else intent
    return known, intent


def _in_context(turn: Turn, services: Services) -> Intent:
    """The classifier reads a message alone. The knowledge and the conversation may know better."""
    intent, text, message = turn.question.intent, turn.question.text, turn.message
    if intent.says("sales_pitch") and not _is_pitch(turn, services):
        intent = intent.without("sales_pitch")
    if (
        intent.says("asks_status")
        and message.channel == "chat"
        and not turn.waiting.for_staff
        and (turn.has_replied or not turn.issues)
    ):
        return intent.plus("greeting")
    # A few words that look vague in general can be a clear question to this company.
    seems_vague = intent.says("vague") or (intent.says("follow_up") and not turn.issues)
    if seems_vague and not intent.is_courtesy and _is_answered(text, services):
        return intent.without("vague", "follow_up", "asks_status")
    return intent


def _is_pitch(turn: Turn, services: Services) -> bool:
    """A mail that gets no reply must not be a customer's, so anything that suggests one counts against it."""
    message, question = turn.message, turn.question
    is_long_enough = len(message.text.split()) >= _SHORTEST_PITCH
    if message.channel != "email" or message.thread_issue_id or question.intent.alarms or not is_long_enough:
        return False
    found = services.sections.retrieve(SectionQuery(question.text, question.focus))
    return not found or found[0].chance < _LIKELY_ANSWER


def _is_reworded(issue: Issue | None, search: Search, services: Services) -> bool:
    embed = services.embedder.embed
    return bool(issue and issue.offer and embed(issue.offer.question) @ embed(search.focus) >= _REWORDING)


def _finds_sections(text: str, services: Services) -> bool:
    return bool(likely(services.sections.retrieve(SectionQuery(text, text)), (), services.settings.offer_floor))


def find_issue(
    message: Incoming,
    issues: list[Issue],
    intent: Intent,
    text: str,
    services: Services,
    *,
    named_category: bool = False,
    waiting: Waiting | None = None,
) -> Issue | None:
    # One that is only kept for a late pick takes no other message.
    issues = [one for one in issues if one.id == message.issue_id or one.can_go_on(message.sent_at, services.settings)]
    answerable = bool(waiting and waiting.staff_asked) and _is_answered(text, services)
    clues = clues_for(services.embedder, text, issues)._replace(named_category=named_category, answerable=answerable)
    if waiting and (awaited := awaited_issue(message, intent, waiting, issues, clues)):
        return next((issue for issue in issues if issue.id == awaited), None)
    elsewhere = issues and intent.has_subject and intent.category != issues[0].category
    if elsewhere and clues.continuity.may_lean and _is_answered(text, services):
        clues = clues._replace(continuity=clues.continuity._replace(leans=0.0))
    return issue_of_message(message, intent, issues, clues, services.settings)


def _is_answered(text: str, services: Services) -> bool:
    """Words that find a confident answer by themselves need nothing that came before."""
    return any(hit.relevance >= services.settings.confidence_line for hit in services.library.search(text, 1))
