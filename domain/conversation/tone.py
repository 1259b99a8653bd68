"""How an answer opens and closes."""

from dataclasses import dataclass

from tierone.domain.conversation.turn import Turn
from tierone.domain.settings.rule_settings import Rules


@dataclass(frozen=True)
class Touch:
    instruction: str
    """For a model that writes."""
    sentence: str
    """For a draft that only quotes."""


def touches(turn: Turn, rules: Rules) -> list[Touch]:
    """What the opening should do, in order."""
    intent, context = turn.question.intent, turn.context
    upset = intent.is_upset
    due = [
        (upset, "Acknowledge their frustration first.", "I'm sorry about this. I can see how frustrating it has been."),
        (intent.sentiment == "negative" and not upset, "Show that you see the trouble.", "Sorry for the trouble."),
        (intent.sentiment == "positive", "Match their good mood.", "Lovely to hear from you!"),
        (
            context.tenure_days > rules.loyal_days,
            "Thank them for being a long-standing customer.",
            "Thank you for being with us for so long.",
        ),
        (
            context.open_tickets > rules.many_tickets,
            "Acknowledge that they have other open tickets.",
            "I know you have other requests open with us, too.",
        ),
        (
            bool(turn.question.issue and turn.question.issue.attempts and intent.says("answer_failed")),
            "Say that this is the next thing to try.",
            "Since that didn't help, here is the next thing to try.",
        ),
    ]
    return [Touch(instruction, sentence) for applies, instruction, sentence in due if applies]


def opening(turn: Turn, rules: Rules) -> str:
    return " ".join(touch.sentence for touch in touches(turn, rules)) or "Thanks for getting in touch."


def closing(turn: Turn) -> str:
    if turn.question.intent.is_upset:
        return "Please tell us what would put this right for you."
    return "If that doesn't solve it, just let me know."
