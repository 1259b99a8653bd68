"""Playing scripted conversations, and checking each reply against what was expected."""

from collections.abc import Iterator, Sequence
from contextlib import nullcontext
from typing import Literal

from pydantic import BaseModel

from tierone.desk.runtime.scratch import Scratch
from tierone.domain.conversation.inquiry import Channel, Inquiry, Reply
from tierone.domain.conversation.questions import MOST_QUESTIONS
from tierone.domain.errors import Refused
from tierone.domain.learning.eval_cases import Conversation, Expected, Step, holds_any
from tierone.domain.policy.escalation import RULES
from tierone.domain.progress import report_progress
from tierone.domain.records.tickets import Resolution
from tierone.domain.settings.settings import Settings
from tierone.evals.comparison import BaseReport
from tierone.evals.picking import pick_from_offers, without_offer
from tierone.evals.questions import STAFF, new_address


class PlayedTurn(BaseModel):
    role: Literal["customer", "staff"]
    channel: Channel
    text: str
    reply: Reply | None = None
    after_picks: list[Reply] = []
    failures: list[str] = []

    @property
    def outcome(self) -> Reply | None:
        """The last reply, with the ticket that any of them named."""
        replies = [one for one in [self.reply, *self.after_picks] if one]
        ticket_id = next((one.ticket_id for one in replies if one.ticket_id), None)
        return replies[-1].model_copy(update={"ticket_id": ticket_id}) if replies else None


class Played(BaseModel):
    name: str
    place: str
    passed: bool
    turns: list[PlayedTurn]

    @property
    def failures(self) -> list[str]:
        return [f"turn {number}: {failure}" for number, turn in enumerate(self.turns, 1) for failure in turn.failures]


class SuiteResult(BaseReport):
    kind: Literal["suite"] = "suite"
    conversations: list[Played]

    @property
    def summary(self) -> str:
        return f"{sum(one.passed for one in self.conversations)} of {len(self.conversations)} conversations passed."


def play_suite(scratch: Scratch, file: str, conversations: Sequence[Conversation]) -> SuiteResult:
    sources = {source.id for source in scratch.desk.knowledge.titles()}
    for conversation in conversations:
        _check_names(conversation, sources, scratch.desk.settings)
    played = []
    for conversation in conversations:
        played.append(_play(scratch, conversation))
        report_progress("Playing conversations", len(played), len(conversations))
    failures = [f"{one.name} ({one.place}), {failure}" for one in played for failure in one.failures]
    notes = list(scratch.cautions())
    return SuiteResult(
        file=file, model=scratch.model, passed=not failures, failures=failures, notes=notes, conversations=played
    )


def _check_names(conversation: Conversation, sources: set[str], settings: Settings) -> None:
    categories = list(settings.all_categories)
    for number, step in enumerate(conversation.turns, 1):
        place, expect = f"{conversation.place}, turn {number}", step.expect
        if unknown := set(expect.source or []) - sources:
            raise Refused(f"{place}: there is no source {min(unknown)}; ingest it first, or pass --knowledge")
        if unknown := set(expect.reasons or []) - RULES.keys():
            raise Refused(f"{place}: there is no reason {min(unknown)}; the reasons are: {', '.join(RULES)}")
        if unknown := set(expect.action or []) - settings.actions.keys():
            raise Refused(f"{place}: there is no action {min(unknown)} in TIERONE_ACTIONS")
        if expect.category and expect.category not in categories:
            raise Refused(f"{place}: there is no category {expect.category}; they are: {', '.join(categories)}")


def _play(scratch: Scratch, conversation: Conversation) -> Played:
    """With a new customer, who is forgotten afterwards, so that the order of conversations does not matter."""
    desk, start, email = scratch.desk, scratch.clock.now, new_address()
    if conversation.customer:
        desk.customers.put(email, conversation.customer)
    turns: list[PlayedTurn] = []
    with scratch.drafting_only() if conversation.draft_only else nullcontext():
        for step in conversation.turns:
            scratch.clock.now += step.after
            channel = step.channel or (turns[-1].channel if turns else "chat")
            if step.text:
                visit = None if conversation.verified else email
                inquiry = Inquiry(
                    email=email, text=step.text, channel=channel, verified=not visit, conversation_id=visit
                )
                turns.append(_customer_turn(scratch, step, inquiry, turns))
            else:
                turns.append(_staff_turn(scratch, step, channel, turns))
    scratch.forget(email)
    scratch.clock.now = start
    passed = not any(turn.failures for turn in turns)
    return Played(name=conversation.name, place=conversation.place, passed=passed, turns=turns)


def _customer_turn(scratch: Scratch, step: Step, inquiry: Inquiry, earlier: Sequence[PlayedTurn]) -> PlayedTurn:
    expect, desk = step.expect, scratch.desk
    replies = [desk.turns.finish(*desk.turns.accept([inquiry], wants_person=step.person))]
    if expect.answer or expect.handed_over:
        replies += pick_from_offers(desk, inquiry, replies[0], expect.answer, MOST_QUESTIONS)
    turn = PlayedTurn(
        role="customer", channel=inquiry.channel, text=inquiry.text, reply=replies[0], after_picks=replies[1:]
    )
    turn.failures = [
        *differences(expect, turn.outcome or replies[0]),
        *_in_conversation(scratch, expect, turn, earlier),
    ]
    return turn


def _staff_turn(scratch: Scratch, step: Step, channel: Channel, earlier: Sequence[PlayedTurn]) -> PlayedTurn:
    desk, replies = scratch.desk, [turn.outcome for turn in earlier if turn.outcome]
    turn = PlayedTurn(role="staff", channel=channel, text=step.staff or step.staff_reply or f"({step.staff_does})")
    still_open = [
        one.ticket_id for one in replies if one.ticket_id and desk.queue.get(one.ticket_id).status != "resolved"
    ]
    issues = [desk.queue.get(key).issue_id for key in still_open] or [one.issue_id for one in replies if one.issue_id]
    if not issues:
        turn.failures = ["there is no issue for staff to resolve"]
    elif step.staff:
        desk.issues.resolve(issues[-1], Resolution(response=step.staff), STAFF)
    else:
        ticket = desk.issues.take_over(issues[-1], STAFF, step.staff_reply)
        if step.staff_does == "hand_back":
            desk.queue.hand_back(ticket.id)
    return turn


def _in_conversation(
    scratch: Scratch, expect: Expected, turn: PlayedTurn, earlier: Sequence[PlayedTurn]
) -> Iterator[str]:
    """Checks what takes more than the reply to tell."""
    desk, reply = scratch.desk, turn.outcome
    assert reply
    tickets = {one.outcome.ticket_id for one in [*earlier, turn] if one.outcome} - {None}
    status = desk.views.case(reply.issue_id).issue.status if reply.issue_id else None
    for name, actual in (
        ("tickets", len(tickets)),
        ("resolved", status == "resolved"),
        ("handed_over", bool(reply.ticket_id)),
    ):
        if (wanted := getattr(expect, name)) not in (None, actual):
            yield f"expected {name} {wanted}, got {actual}".lower()
    for field, number in (("issue_id", expect.same_issue_as), ("ticket_id", expect.same_ticket_as)):
        if number and not getattr(reply, field) == getattr(earlier[number - 1].outcome, field, None) is not None:
            yield f"expected the {field.removesuffix('_id')} of turn {number}"
    asked = _plain(" ".join(one.inquiry for one in desk.queue.get(reply.ticket_id).issues)) if reply.ticket_id else ""
    yield from (f'the ticket does not say "{words}"' for words in expect.ticket_says if _plain(words) not in asked)
    answers = [one for one in [turn.reply, *turn.after_picks] if one]
    if expect.answer and not any(holds_any(without_offer(one), expect.answer) for one in answers):
        yield f'no answer says "{expect.answer[0]}"'
    if expect.language and (language := scratch.language_of(reply.message)) != expect.language:
        yield f"expected language {expect.language}, got {language}"


def differences(expected: Expected, reply: Reply) -> Iterator[str]:
    facts = {
        "category": reply.intent and reply.intent.category,
        "priority": reply.priority,
        "contact_count": reply.contact_count,
        "silent": not reply.message,
    }
    if expected.type and reply.type not in expected.type:
        why = f" ({', '.join(reply.reasons)})" if reply.reasons else ""
        yield f"expected type {' or '.join(expected.type)}, got {reply.type}{why}"
    for name, actual in facts.items():
        if (wanted := getattr(expected, name)) not in (None, actual):
            yield f"expected {name} {wanted}, got {'none' if actual is None else actual}"
    main = [source.id for source in reply.sources[:1]]
    if expected.source is not None and expected.source != main and set(main).isdisjoint(expected.source):
        yield f"expected source {' or '.join(expected.source) or 'none'}, got {_listed(main)}"
    if expected.reasons is not None and (
        set(expected.reasons) - set(reply.reasons) or (reply.reasons and not expected.reasons)
    ):
        yield f"expected reasons {_listed(expected.reasons)}, got {_listed(reply.reasons)}"
    proposed = [reply.action.name] if reply.action else []
    if expected.action is not None and expected.action != proposed and set(proposed).isdisjoint(expected.action):
        yield f"expected action {' or '.join(expected.action) or 'none'}, got {_listed(proposed)}"
    for name, value in expected.arguments.items():
        if (given := reply.action.arguments.get(name) if reply.action else None) != value:
            yield f"expected the argument {name} {value}, got {given or 'none'}"
    said = _plain(reply.message)
    yield from (f'the reply does not say "{words}"' for words in expected.says if _plain(words) not in said)
    yield from (f'the reply says "{words}"' for words in expected.never_says if _plain(words) in said)


def _listed(names: Sequence[str]) -> str:
    return ", ".join(names) or "none"


def _plain(text: str) -> str:
    """Letter case, spacing and the shape of an apostrophe make no difference."""
    return " ".join(text.casefold().replace("’", "'").split())
