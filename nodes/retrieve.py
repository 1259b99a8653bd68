"""Search all the knowledge, whatever the category, for sections that may answer the question."""

from tierone.domain.conversation.turn import Turn
from tierone.knowledge.search.section_search import SectionQuery
from tierone.models.text.words import terms
from tierone.nodes.services import Services
from tierone.nodes.state import State, with_question


def retrieve(turn: Turn, services: Services) -> State:
    question, search = turn.question, services.sections
    # The embedder reads English. Another language would find an article by chance.
    if turn.language != "en" and not turn.reading.translation:
        return with_question(turn, candidates=[])
    attempts = question.issue.attempts if question.issue else []
    without = [*question.skip, *search.ruled_out([one for one in attempts if one.failed])]
    if question.follows != "question":
        queries = [SectionQuery(question.query, question.focus, without, turn.message.words)]
    else:
        # Beside the last question its answer would always win, so that stays in only if it has the new words too.
        sent = [one for one in [*attempts, *turn.sent[:1]] if not search.covers(one, question.text)]
        answered = [*without, *search.ruled_out(sent)]
        # The same holds for a follow-up whose "it" was replaced by the last question's words.
        is_completed = not set(terms(question.focus)) <= set(terms(question.text))
        queries = [
            SectionQuery(question.query, question.focus, answered, follows=True),
            SectionQuery(question.focus, question.focus, answered if is_completed else without, question.text),
        ]
    queries += [SectionQuery(text, text, without) for text in turn.other_wordings]
    return with_question(turn, candidates=[search.retrieve(query) for query in queries])
