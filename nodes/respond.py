"""Send the draft."""

from tierone.domain.conversation.issues import Attempt
from tierone.domain.conversation.turn import Turn
from tierone.nodes.services import Services, Update


def respond(turn: Turn, services: Services) -> Update:
    draft, issue = turn.draft, turn.issue
    assert draft and issue, "only a turn with a draft is routed here"
    title = draft.sources[0].title if draft.sources else "their account facts"
    attempt = Attempt(source_id=draft.source_id, title=title, channel=turn.message.channel)
    return {"outcome": "automated", "answer": draft.text, "issue": issue.answered(attempt)}
