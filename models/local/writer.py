"""The writers that need no key. They quote, and so cannot invent."""

from tierone.domain.conversation import tone
from tierone.domain.conversation.drafts import Draft
from tierone.domain.conversation.notices import notice
from tierone.domain.conversation.turn import Meter, Turn
from tierone.domain.policy.hand_off_note import Case, compose_note
from tierone.domain.records.history import History, plain_summary
from tierone.domain.settings.rule_settings import Rules


class QuotingWriter:
    def __init__(self, rules: Rules) -> None:
        self._rules = rules

    def draft(self, turn: Turn) -> Draft | None:
        facts, passages = turn.question.facts, turn.question.passages[:1]
        # The customer's own facts are the answer to a question about them; an article would only bury them.
        if facts.confidence >= self._rules.confidence_line or (facts.confidence and not passages):
            passages, score = [], facts.confidence
        elif passages:
            score = passages[0].source.relevance
        elif turn.question.intent.is_upset:
            score = 0.0
        else:
            return None
        parts = [tone.opening(turn, self._rules), "\n".join(facts.lines)]
        for passage in passages:
            parts += [passage.text, notice("more", "en", url=passage.source.url) if passage.source.url else ""]
        text = "\n\n".join(filter(None, [*parts, tone.closing(turn)]))
        return Draft(text=text, writer="local", passages=passages, score=score)

    def check(self, turn: Turn) -> Draft | None:
        """A quotation needs no check."""
        return turn.question.draft


class PlainNotes:
    def note(self, case: Case, meter: Meter) -> str:
        return compose_note(case)

    def summarise(self, history: History, meter: Meter) -> str:
        return plain_summary(history)
