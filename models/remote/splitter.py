"""Splitting a message into the questions that the remote model found in it."""

from tierone.domain.conversation.entities import words_in
from tierone.domain.conversation.questions import Asked
from tierone.domain.conversation.turn import Turn
from tierone.models.roles import QuestionSplitter


class RemoteSplitter:
    def __init__(self, local: QuestionSplitter) -> None:
        self._local = local

    def split(self, turn: Turn) -> list[Asked]:
        """The customer's own words are kept for each question, where the local splitter finds as many."""
        own, worded = self._local.split(turn), turn.reading.questions
        if not worded or (words_in(" ".join(worded)) == words_in(turn.message.words) and len(worded) == 1):
            return own
        if len(own) == len(worded):
            return [one.model_copy(update={"standalone": text}) for one, text in zip(own, worded, strict=True)]
        if len(worded) == 1:
            return [Asked(text=turn.question.text, focus=worded[0], standalone=worded[0])]
        return [Asked(text=text, focus=text, standalone=text) for text in worded]
