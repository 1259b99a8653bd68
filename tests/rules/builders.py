"""Records for the rules, made with no model and no database."""

from datetime import UTC, datetime
from typing import get_args

from hypothesis import strategies as st

from tierone.domain.conversation.drafts import Draft, Passage
from tierone.domain.conversation.inquiry import Citation
from tierone.domain.conversation.intent import Intent, Reading, Sentiment, Signal, Urgency
from tierone.domain.conversation.issues import Attempt, Issue
from tierone.domain.conversation.turn import Incoming, Meter, Question, Turn
from tierone.domain.records.customers import Context
from tierone.domain.settings.categories import BUILT_IN
from tierone.domain.settings.rule_settings import Rules

RULES = Rules()
NOW = datetime(2026, 12, 7, 10, tzinfo=UTC)


def intent(*signals, **fields):
    return Intent(**{"category": "faq", "confidence": 0.95, "signals": list(signals)} | fields)


def issue(failures=0, **fields):
    attempts = [Attempt(source_id="hours", title="Hours", channel="chat", failed=True)] * failures
    usual = {"category": "faq", "opened_at": NOW, "last_at": NOW, "contact_count": 1, "has_subject": True}
    return Issue(**usual | {"attempts": attempts} | fields)


def draft(confidence=0.95, **fields):
    source = Citation(id="hours", type="faq", title="Hours", url=None, relevance=0.9)
    passages = [Passage(source=source, text="Nine to six.")]
    return Draft(text="Nine to six.", writer="local", passages=passages, score=0.9, confidence=confidence, **fields)


def meter(failure=None):
    return Meter(started=0, deadline=20, failure=failure)


def turn(**fields):
    """Unless told otherwise, a plain question with a confident draft."""
    message = Incoming(
        id="m", customer_id="c", conversation_id="c", verified=True, text="When?", channel="chat", sent_at=NOW
    )
    usual = {"intent": intent(), "issue": issue(), "draft": draft(), "threshold": 3, "candidates": [], "line": 0.7}
    question = Question(text="When?", query="When?", **usual | fields)
    reading = Reading(intent=question.intent, language=fields.get("language", "en"))
    return Turn(message=message, reading=reading, questions=[question], **{"meter": meter()} | fields)


shares = st.sampled_from([0, 0.7, 0.8, 0.9]) | st.floats(0, 1)
intents = st.builds(
    Intent,
    category=st.sampled_from(list(BUILT_IN)),
    confidence=shares,
    sentiment=st.sampled_from(get_args(Sentiment)),
    urgency=st.sampled_from(get_args(Urgency)),
    signals=st.lists(st.sampled_from(get_args(Signal)), unique=True, max_size=2),
)
contexts = st.builds(
    Context,
    vip=st.booleans(),
    tenure_days=st.sampled_from([0, 365, 366, 900]),
    open_tickets=st.integers(0, 4),
    earlier_tickets=st.integers(0, 4),
)
turns = st.builds(
    turn,
    intent=intents,
    context=contexts,
    issue=st.builds(
        issue,
        failures=st.integers(0, 4),
        contact_count=st.integers(1, 5),
        resolved_by=st.sampled_from([None, "staff", "customer", "quiet"]),
        has_subject=st.booleans(),
    ),
    draft=st.none() | st.builds(draft, st.none() | shares, unsupported=st.sampled_from([[], ["90 days"]])),
    threshold=st.integers(2, 4),
    line=st.sampled_from([0.7, 0.9, 1.01]),
    draft_only=st.booleans(),
    meter=st.builds(meter, st.sampled_from([None, "timeout"])),
)
