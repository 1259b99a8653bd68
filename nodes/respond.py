"""Send the draft."""

from tierone.domain.conversation.issues import Attempt
from tierone.domain.conversation.turn import Turn
from tierone.nodes.services import Services
from tierone.nodes.state import State, with_question


def respond(turn: Turn, services: Services) -> State:
    draft, issue = turn.question.draft, turn.question.issue
    assert draft and issue, "only a turn with a draft is routed here"
    title = draft.sources[0].title if draft.sources else "their account facts"
    attempt = Attempt(source_id=draft.source_id, title=title, channel=turn.message.channel)
    return with_question(turn, ending="automated", answer=draft.text, issue=issue.answered(attempt))
