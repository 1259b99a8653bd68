"""What every handler does: search all the knowledge, and have the model draft from it."""

from collections.abc import Sequence

from tierone.domain.conversation.drafts import Facts
from tierone.domain.conversation.turn import Turn
from tierone.nodes.services import Services, Update
from tierone.stores.learning import patterns


def draft_from_knowledge(
    turn: Turn, services: Services, facts: Facts | None = None, without: Sequence[str] = ()
) -> Update:
    rules, attempts = services.settings, turn.issue.attempts if turn.issue else []
    failed = [attempt.source_id for attempt in attempts if attempt.failed and attempt.source_id]
    # The embedder reads English. Another language would find an article by chance.
    passages = services.library.passages(turn.query, rules, [*failed, *without]) if turn.language != "und" else []
    with services.db.read() as session:
        proven = patterns.most_successful(session, turn.intent.category, rules)
    found = {"searched": True, "passages": passages, "patterns": proven, "facts": facts or Facts()}
    return found | {"draft": services.model.draft(turn.model_copy(update=found))}
