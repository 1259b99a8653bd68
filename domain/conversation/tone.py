"""How an answer opens."""

from dataclasses import dataclass

from tierone.domain.conversation.turn import Turn
from tierone.domain.settings.rule_settings import Rules


@dataclass(frozen=True)
class Touch:
    instruction: str
    """For a model that writes."""
    notice: str
    """For a draft that only quotes."""


def touches(turn: Turn, rules: Rules) -> list[Touch]:
    """What the opening should do, in order. A nod to who the customer is comes once in a sitting."""
    question, context = turn.question, turn.context
    intent, is_first = question.intent, question is turn.questions[0]
    opens = is_first and not turn.has_answered
    has_failed = bool(question.issue and question.issue.attempts and intent.says("answer_failed"))
    due = [
        (intent.is_upset, "Acknowledge their frustration first.", "upset"),
        (opens and intent.sentiment == "negative" and not intent.is_upset, "Show that you see the trouble.", "trouble"),
        (opens and intent.sentiment == "positive", "Match their good mood.", "pleased"),
        (opens and context.tenure_days > rules.loyal_days, "Thank them for being a long-standing customer.", "loyal"),
        (
            opens and context.open_tickets > rules.many_tickets,
            "Acknowledge that they have other open tickets.",
            "other_tickets",
        ),
        (has_failed, "Say that this is the next thing to try.", "next_try"),
    ]
    return [Touch(instruction, notice) for applies, instruction, notice in due if applies]


def opening(turn: Turn, rules: Rules) -> str:
    return " ".join(turn.say(touch.notice) for touch in touches(turn, rules))
