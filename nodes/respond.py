"""Send the draft, or point to it where this sitting has had it already."""

from tierone.domain.conversation.issues import QUESTION_LENGTH, Attempt
from tierone.domain.conversation.quoting import without_links
from tierone.domain.conversation.turn import Turn
from tierone.nodes.services import Services
from tierone.nodes.state import State, with_question


def respond(turn: Turn, services: Services) -> State:
    question, message = turn.question, turn.message
    draft, issue = question.draft, question.issue
    assert draft and issue, "only a question with a draft is routed here"
    if turn.repeats_answer and question.follows == "detail":
        return with_question(turn, ending="acknowledgement", answer=turn.say("nothing_more"), review_chance=0)
    if draft.section_id in [
        one.draft.section_id
        for one in turn.questions
        if one.ending == "automated" and one.draft and one.draft.section_id
    ]:
        answer = turn.say("same_answer")
    elif turn.repeats_answer and draft.writer == "local":
        words = services.sections.nearest_words(draft.passages[0], question.focus)
        answer = turn.say("said_before", words=without_links(words))
    else:
        answer = draft.text
    attempt = Attempt(
        source_id=draft.source_id,
        title=draft.passages[0].label if draft.passages else "their account facts",
        channel=message.channel,
        section_id=draft.section_id,
        question=question.wording[:QUESTION_LENGTH],
        picked=bool(question.choice),
        at=message.sent_at,
    )
    marks = [mark for one in draft.passages[:1] for mark in services.sections.marks(one)]
    return with_question(turn, ending="automated", answer=answer, marks=marks, issue=issue.answered(attempt))
