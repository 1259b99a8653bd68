"""A scripted customer who is offered sections."""

from collections.abc import Sequence

from tierone.desk.desk import Desk
from tierone.domain.conversation.inquiry import Inquiry, Reply
from tierone.domain.conversation.replies import listing
from tierone.domain.learning.eval_cases import holds_any


def pick_from_offers(desk: Desk, inquiry: Inquiry, reply: Reply, phrases: Sequence[str], most: int) -> list[Reply]:
    """Picks the section that holds one of the phrases, or else says that none fits. Gives the replies to that."""
    replies: list[Reply] = []
    while reply.type == "clarification" and reply.suggestions and len(replies) < most:
        fitting = (str(number) for number, one in enumerate(reply.suggestions, 1) if holds_any(one.text, phrases))
        reply = desk.ask(inquiry.model_copy(update={"text": next(fitting, "None of these")}))
        replies.append(reply)
    return replies


def without_offer(reply: Reply) -> str:
    """The first words of a section on offer are no answer yet."""
    return reply.message.replace(listing(reply.suggestions), "")
