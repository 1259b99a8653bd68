"""The writers that need no key. They quote, and so cannot invent."""

from tierone.domain.conversation import tone
from tierone.domain.conversation.drafts import Draft, Passage, quotable
from tierone.domain.conversation.quoting import quotation
from tierone.domain.conversation.turn import Meter, Turn
from tierone.domain.policy.hand_off_note import Case, compose_note
from tierone.domain.records.history import History, plain_summary
from tierone.domain.settings.rule_settings import Rules


class QuotingWriter:
    def __init__(self, rules: Rules) -> None:
        self._rules = rules

    def draft(self, turn: Turn) -> Draft | None:
        return self.draft_from(turn, turn.question.passages)

    def draft_from(self, turn: Turn, ranked: list[Passage]) -> Draft | None:
        question = turn.question
        facts, passages = question.facts, [best] if (best := quotable(ranked)) else []
        # The customer's own facts are the answer to a question about them; an article would only bury them.
        if facts.confidence >= self._rules.confidence_line or (facts.confidence and not passages):
            passages, score = [], facts.confidence
        elif passages:
            score = passages[0].chance
        elif question.intent.is_upset:
            score = 0.0
        else:
            return None
        parts = [tone.opening(turn, self._rules), "\n".join(facts.lines), *(quoted_for(turn, one) for one in passages)]
        text = "\n\n".join(filter(None, [*parts, turn.say("upset_closing") * question.intent.is_upset]))
        return Draft(text=text, writer="local", passages=passages, score=score)

    def check(self, turn: Turn) -> Draft | None:
        """A quotation needs no check."""
        return turn.question.draft


class PlainNotes:
    def note(self, case: Case, meter: Meter) -> str:
        return compose_note(case)

    def summarise(self, history: History, meter: Meter) -> str:
        return plain_summary(history)


def quoted_for(turn: Turn, passage: Passage) -> str:
    """Gives the section with the link to its heading."""
    link = [turn.say("more", url=passage.url)] if passage.url else []
    return "\n\n".join([quotation(passage, turn.question.focus), *link])
