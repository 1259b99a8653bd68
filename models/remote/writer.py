"""The remote model reads the ranked sections, says which of them answer, and writes from those."""

import re

from tierone.domain.conversation.drafts import Draft, Passage
from tierone.domain.conversation.tone import touches
from tierone.domain.conversation.turn import Turn
from tierone.domain.errors import ModelFailed
from tierone.domain.settings.settings import Settings
from tierone.domain.text import clip
from tierone.models.remote.caller import ModelCaller
from tierone.models.remote.outputs import Answer, answer_citing
from tierone.models.remote.requests import inquiry_data, or_local, prompt
from tierone.models.remote.token_budget import ASIDE, affordable, quoted, said
from tierone.models.roles import DraftWriter
from tierone.models.support.quotations import is_quoted_from

_MARKUP = re.compile(r"\*\*|`|^#+ | ?[\[【(]S\d+(?:, ?S\d+)*[\]】)]", re.M)
_MARKDOWN_LINK = re.compile(r"\[([^\]\n]+)\]\((\S+?)\)")
# Some models set numbers and units with these, which would hide a link or a figure from the checks.
_TYPESETTING = str.maketrans({"\u2010": "-", "\u2011": "-", "\u00a0": " ", "\u202f": " ", "\u2009": " ", "\u200b": ""})


class RemoteWriter:
    def __init__(self, caller: ModelCaller, local: DraftWriter, settings: Settings) -> None:
        self._call, self._local, self._settings = caller.call, local, settings

    def draft(self, turn: Turn) -> Draft | None:
        """Where the best passage is too long to be rewritten, the local writer quotes it whole."""
        ranked = [one for one in turn.question.passages if not one.mismatch]
        shown = affordable(ranked, self._settings.model_sections)
        if ranked and ranked[0] not in shown:
            return self._local.draft(turn)
        return or_local(turn.meter, lambda: self._draft(turn, shown), lambda: self._local.draft(turn))

    def _draft(self, turn: Turn, shown: list[Passage]) -> Draft | None:
        question = turn.question
        needs_no_source = question.facts.confidence or question.intent.is_upset
        if not (shown or needs_no_source):
            return None
        given = {f"S{number}": one for number, one in enumerate(shown, 1)}
        answer = self._read(turn, given)
        question.read_by_model = True
        if not answer.can_answer and not question.intent.is_upset:
            return None
        # Models quote the facts as if they were a section, which is no fault where there are some.
        quotations = [one for one in answer.quotations if one.section != "account_facts" or not question.facts.lines]
        if any(one.section not in given for one in quotations):
            raise ModelFailed("the model cited a section that it was not given")
        text = _MARKDOWN_LINK.sub(r"\1 (\2)", _MARKUP.sub("", answer.reply.translate(_TYPESETTING))).strip()
        if not text or not (quotations or needs_no_source):
            raise ModelFailed("the model gave no reply, or quoted no section for it")
        return Draft(
            text=text,
            writer="groq",
            passages=[_chosen(given[name], answer) for name in dict.fromkeys(one.section for one in quotations)],
            score=answer.confidence,
            unsupported=[
                f'its quotation "{clip(one.words, 100)}" is not in "{given[one.section].label}"'
                for one in quotations
                if not is_quoted_from(one.words, quoted(given[one.section]))
            ],
        )

    def _read(self, turn: Turn, given: dict[str, Passage]) -> Answer:
        data = inquiry_data(turn) | {
            "tone": [
                *["Be formal."] * (turn.voice.tone == "formal"),
                *(one.instruction for one in touches(turn, self._settings)),
            ],
            "approaches": [said(pattern.approach, ASIDE) for pattern in turn.question.patterns],
            "sections": {name: quoted(passage) for name, passage in given.items()},
        }
        return self._call(answer_citing(tuple(given)), prompt("draft"), data, turn.meter)


def _chosen(passage: Passage, answer: Answer) -> Passage:
    source = passage.source.model_copy(update={"relevance": max(passage.source.relevance, answer.confidence)})
    return passage.model_copy(update={"source": source, "evidence": {}})
