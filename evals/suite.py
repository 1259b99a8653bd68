"""Playing scripted conversations, and checking each reply against what was expected."""

from collections.abc import Iterator, Sequence
from typing import Literal

from pydantic import BaseModel

from tierone.desk.runtime.scratch import Scratch
from tierone.domain.conversation.inquiry import Channel, Inquiry, Reply
from tierone.domain.errors import Refused
from tierone.domain.learning.eval_cases import Conversation, Expected
from tierone.domain.policy.escalation import RULES
from tierone.domain.progress import report_progress
from tierone.domain.records.tickets import Resolution
from tierone.evals.questions import STAFF, new_address


class PlayedTurn(BaseModel):
    role: Literal["customer", "staff"]
    channel: Channel
    text: str
    reply: Reply | None = None
    failures: list[str] = []


class Played(BaseModel):
    name: str
    place: str
    passed: bool
    turns: list[PlayedTurn]

    @property
    def failures(self) -> list[str]:
        return [f"turn {number}: {failure}" for number, turn in enumerate(self.turns, 1) for failure in turn.failures]


class SuiteResult(BaseModel):
    kind: Literal["suite"] = "suite"
    file: str
    model: str
    passed: bool
    failures: list[str]
    notes: list[str]
    conversations: list[Played]

    @property
    def summary(self) -> str:
        return f"{sum(one.passed for one in self.conversations)} of {len(self.conversations)} conversations passed."


def play_suite(scratch: Scratch, file: str, conversations: Sequence[Conversation]) -> SuiteResult:
    sources = {source.id for source in scratch.desk.knowledge.titles()}
    for conversation in conversations:
        _check_names(conversation, sources, list(scratch.desk.settings.all_categories))
    played = []
    for conversation in conversations:
        played.append(_play(scratch, conversation))
        report_progress("Playing conversations", len(played), len(conversations))
    failures = [f"{one.name} ({one.place}), {failure}" for one in played for failure in one.failures]
    notes = list(scratch.cautions())
    return SuiteResult(
        file=file, model=scratch.model, passed=not failures, failures=failures, notes=notes, conversations=played
    )


def _check_names(conversation: Conversation, sources: set[str], categories: list[str]) -> None:
    for number, step in enumerate(conversation.turns, 1):
        place, expect = f"{conversation.place}, turn {number}", step.expect
        if unknown := set(expect.source or []) - sources:
            raise Refused(f"{place}: there is no source {min(unknown)}; ingest it first, or pass --knowledge")
        if unknown := set(expect.reasons or []) - RULES.keys():
            raise Refused(f"{place}: there is no reason {min(unknown)}; the reasons are: {', '.join(RULES)}")
        if expect.category and expect.category not in categories:
            raise Refused(f"{place}: there is no category {expect.category}; they are: {', '.join(categories)}")


def _play(scratch: Scratch, conversation: Conversation) -> Played:
    """With a new customer, who is forgotten afterwards, so that the order of conversations does not matter."""
    desk, start, email = scratch.desk, scratch.clock.now, new_address()
    if conversation.customer:
        desk.customers.put(email, conversation.customer)
    turns: list[PlayedTurn] = []
    for step in conversation.turns:
        scratch.clock.now += step.after
        channel = step.channel or (turns[-1].channel if turns else "chat")
        if step.text:
            verified = conversation.verified
            visit = None if verified else email
            reply = desk.ask(
                Inquiry(email=email, text=step.text, channel=channel, verified=verified, conversation_id=visit)
            )
            failures = list(differences(step.expect, reply))
            turns.append(PlayedTurn(role="customer", channel=channel, text=step.text, reply=reply, failures=failures))
        elif step.staff:
            issues = [turn.reply.issue_id for turn in turns if turn.reply and turn.reply.issue_id]
            if issues:
                desk.issues.resolve(issues[-1], Resolution(response=step.staff), STAFF)
            failures = [] if issues else ["there is no issue for staff to resolve"]
            turns.append(PlayedTurn(role="staff", channel=channel, text=step.staff, failures=failures))
    scratch.forget(email)
    scratch.clock.now = start
    passed = not any(turn.failures for turn in turns)
    return Played(name=conversation.name, place=conversation.place, passed=passed, turns=turns)


def differences(expected: Expected, reply: Reply) -> Iterator[str]:
    facts = {
        "type": reply.type,
        "category": reply.intent and reply.intent.category,
        "priority": reply.priority,
        "contact_count": reply.contact_count,
    }
    for name, actual in facts.items():
        if (wanted := getattr(expected, name)) not in (None, actual):
            why = f" ({', '.join(reply.reasons)})" if name == "type" and reply.reasons else ""
            yield f"expected {name} {wanted}, got {'none' if actual is None else actual}{why}"
    main = [source.id for source in reply.sources[:1]]
    if expected.source is not None and expected.source != main and set(main).isdisjoint(expected.source):
        yield f"expected source {' or '.join(expected.source) or 'none'}, got {_listed(main)}"
    if expected.reasons is not None and (
        set(expected.reasons) - set(reply.reasons) or (reply.reasons and not expected.reasons)
    ):
        yield f"expected reasons {_listed(expected.reasons)}, got {_listed(reply.reasons)}"
    said = _plain(reply.message)
    yield from (f'the reply does not say "{words}"' for words in expected.says if _plain(words) not in said)
    yield from (f'the reply says "{words}"' for words in expected.never_says if _plain(words) in said)


def _listed(names: Sequence[str]) -> str:
    return ", ".join(names) or "none"


def _plain(text: str) -> str:
    """Letter case, spacing and the shape of an apostrophe make no difference."""
    return " ".join(text.casefold().replace("’", "'").split())
