import pytest
from hypothesis import given
from hypothesis import strategies as st

from tests.rules.builders import RULES, contexts, draft, intent, intents, issue, meter, turn, turns
from tierone.domain.conversation.drafts import Facts
from tierone.domain.policy.escalation import case_of, hand_off_for, priority_of, reasons_for, waived_for
from tierone.domain.policy.routing import ending_for, route
from tierone.domain.records.customers import Context
from tierone.domain.settings.rule_settings import Rules


@pytest.mark.parametrize(
    ("facts", "reasons"),
    [
        ({}, []),
        ({"draft": draft(0.7)}, []),
        ({"draft": draft(0.69)}, ["low_confidence"]),
        ({"draft": draft(None)}, ["low_confidence"]),
        ({"draft": draft(0), "line": 0}, ["low_confidence"]),
        ({"draft": draft(1), "line": 1.01}, ["low_confidence"]),
        ({"draft": None}, ["cannot_handle", "low_confidence"]),
        ({"intent": intent("needs_action")}, ["cannot_handle"]),
        ({"facts": Facts(needs_staff="Charged twice.")}, ["cannot_handle"]),
        ({"language": "es"}, ["cannot_handle"]),
        ({"draft": draft(unsupported=["90 days"])}, ["unsupported_claim"]),
        ({"intent": intent(sentiment="negative")}, []),
        ({"intent": intent(sentiment="frustrated")}, ["frustrated"]),
        ({"intent": intent(category="complaint")}, ["complaint"]),
        ({"intent": intent(urgency="high"), "draft": draft(0.9)}, []),
        ({"intent": intent(urgency="high"), "draft": draft(0.89)}, ["urgent"]),
        ({"context": Context(earlier_tickets=1)}, []),
        ({"context": Context(earlier_tickets=2)}, ["open_tickets"]),
        ({"issue": issue(failures=1), "threshold": 2}, []),
        ({"issue": issue(failures=2)}, ["failed_attempts"]),
        ({"issue": issue(failures=2), "threshold": 4}, []),
        ({"issue": issue(failures=3), "threshold": 4}, ["failed_attempts"]),
        ({"issue": issue(contact_count=2)}, []),
        ({"issue": issue(contact_count=3)}, ["repeat_contact"]),
        ({"issue": issue(resolved_by="customer")}, []),
        ({"issue": issue(resolved_by="staff")}, ["reopened"]),
        ({"context": Context(vip=True)}, ["vip"]),
        *(({"intent": intent(signal)}, [signal]) for signal in ("asked_for_human", "security", "legal", "churn_risk")),
        ({"draft_only": True}, ["draft_only"]),
        ({"meter": meter("timeout")}, []),
        ({"meter": meter("timeout"), "draft": draft(0.5)}, ["low_confidence", "model_error"]),
    ],
)
def test_each_reason_at_its_edge(facts, reasons):
    assert sorted(reasons_for(turn(**facts), RULES)) == reasons


@given(turns)
def test_all_reasons_that_apply_are_reported_with_a_sentence(one):
    reasons, read = reasons_for(one, RULES), one.question.intent
    applies = {
        "low_confidence": one.question.confidence < one.question.line,
        "unsupported_claim": bool(one.question.draft and one.question.draft.unsupported),
        "frustrated": read.sentiment == "frustrated",
        "complaint": read.category == "complaint",
        "urgent": read.urgency == "high" and one.question.confidence < 0.9,
        "open_tickets": one.context.earlier_tickets >= 2,
        "failed_attempts": one.question.issue.failures >= (3 if one.question.threshold == 4 else 2),
        "repeat_contact": one.question.issue.contact_count >= one.question.threshold,
        "reopened": one.question.issue.resolved_by == "staff",
        "vip": one.context.vip,
        "draft_only": one.question.draft_only,
    } | {signal: signal in read.signals for signal in ("asked_for_human", "security", "legal", "churn_risk")}
    assert {code: code in reasons for code in applies} == applies
    assert all(" " in sentence for sentence in reasons.values())
    assert ending_for(one, RULES) == ("escalate" if reasons else "respond")


@given(turns)
def test_a_full_queue_waives_the_discretionary_reasons_and_no_others(one):
    usual, full = set(reasons_for(one, RULES)), one.model_copy(update={"queue_full": True})
    assert set(reasons_for(full, RULES)) == usual - {"vip", "open_tickets"}
    assert set(waived_for(full, RULES)) == usual & {"vip", "open_tickets"}
    assert waived_for(one, RULES) == []


@given(intents, contexts, st.sets(st.sampled_from(["low_confidence", "urgent", "vip"])))
def test_priority_is_a_sum(read, context, reasons):
    points = [
        3 * (read.urgency == "high"),
        2 * (read.sentiment == "frustrated"),
        2 * (read.category == "complaint"),
        context.tenure_days > 365,
        context.open_tickets > 2,
        bool(reasons - {"vip"}),
    ]
    expected = ["low", "low", "medium", "medium", "high", "high", "urgent"][min(sum(points), 6)]
    if read.says("security", "legal") and expected != "urgent":
        expected = "high"
    assert priority_of(read, context, reasons, RULES) == expected


@given(turns)
def test_the_team_follows_the_category(one):
    teams = {"technical": "technical_support", "billing": "billing_specialist", "complaint": "customer_success"}
    assert hand_off(one, RULES).team == teams.get(one.question.intent.category, "general_support")


def hand_off(one, rules):
    return hand_off_for(case_of(one, rules), one.question.intent, one.context, rules)


def classified(**facts):
    return turn(draft=None, line=None, candidates=None, **facts)


@pytest.mark.parametrize(
    ("facts", "stage"),
    [
        ({"intent": intent("greeting"), "issue": None}, "acknowledge"),
        ({"intent": intent("thanks")}, "acknowledge"),
        ({"intent": intent("thanks", "answer_failed", category="technical")}, "technical"),
        ({"intent": intent(category="complaint", urgency="high", confidence=0.1)}, "complaint"),
        ({"intent": intent(category="billing", sentiment="frustrated")}, "complaint"),
        ({"intent": intent(urgency="high", confidence=0.79)}, "escalate"),
        ({"intent": intent(urgency="high", confidence=0.8)}, "faq"),
        ({"intent": intent(category="other")}, "faq"),
        *(({"intent": intent(category=name)}, name) for name in ("faq", "account", "technical", "billing")),
        ({"intent": intent("vague"), "issue": issue(has_subject=False)}, "clarify"),
        ({"intent": intent("vague"), "issue": issue(has_subject=False, clarified=True)}, "escalate"),
        ({"intent": intent("vague", "asked_for_human"), "issue": issue(has_subject=False)}, "escalate"),
    ],
)
def test_routes(facts, stage):
    assert route(classified(**facts), RULES) == stage


@given(intents)
def test_nothing_is_drafted_while_staff_own_the_issue(read):
    assert route(classified(intent=read, issue=issue(status="with_staff")), RULES) == "acknowledge"


@given(intents, st.sampled_from(["asked_for_human", "security", "legal", "churn_risk"]), st.booleans())
def test_a_signal_that_escalates_is_never_met_with_a_courtesy_or_a_question(read, signal, has_subject):
    read.signals.append(signal)
    stage = route(classified(intent=read, issue=issue(has_subject=has_subject)), RULES)
    assert stage not in ("acknowledge", "clarify")


@given(intents, contexts, st.booleans())
def test_going_straight_to_staff_always_has_a_reason(read, context, has_subject):
    one = classified(intent=read, context=context, issue=issue(has_subject=has_subject))
    assert route(one, RULES) != "escalate" or reasons_for(one, RULES)


def test_a_teams_own_category_has_its_handler_and_team():
    rules = Rules(categories={"api": {"examples": ["401 from the API"], "handler": "technical", "team": "platform"}})
    one = classified(intent=intent(category="api"))
    assert (route(one, rules), hand_off(one, rules).team) == ("technical", "platform")


def test_a_teams_own_kind_of_complaint_ranks_as_a_complaint():
    rules = Rules(categories={"rudeness": {"examples": ["Your driver was rude"], "handler": "complaint"}})
    assert hand_off(classified(intent=intent(category="rudeness")), rules).priority == "medium"


def test_an_unknown_category_is_an_error_and_no_default():
    with pytest.raises(KeyError, match="weather"):
        route(classified(intent=intent(category="weather")), RULES)
