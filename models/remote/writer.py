"""Drafting an answer with a remote model."""

import re

from tierone.domain.conversation.drafts import Draft, citable
from tierone.domain.conversation.tone import touches
from tierone.domain.conversation.turn import Turn
from tierone.domain.errors import ModelFailed
from tierone.domain.settings.rule_settings import Rules
from tierone.models.remote.groq_calls import GroqCaller
from tierone.models.remote.outputs import answer_citing
from tierone.models.remote.requests import inquiry_data, or_local, prompt
from tierone.models.remote.token_budget import ASIDE, affordable, quoted, said
from tierone.models.roles import DraftWriter

_MARKUP = re.compile(r"\*\*|`|^#+ | ?[\[【(]S\d+(?:, ?S\d+)*[\]】)]", re.M)
_MARKDOWN_LINK = re.compile(r"\[([^\]\n]+)\]\((\S+?)\)")
# Some models set numbers and units with these, which would hide a link or a figure from the checks.
_TYPESETTING = str.maketrans({"\u2010": "-", "\u2011": "-", "\u00a0": " ", "\u202f": " ", "\u2009": " ", "\u200b": ""})


class RemoteWriter:
    def __init__(self, caller: GroqCaller, local: DraftWriter, rules: Rules) -> None:
        self._call, self._local, self._rules = caller.call, local, rules

    def draft(self, turn: Turn) -> Draft | None:
        """A passage that is too long to be rewritten within a turn's tokens is quoted whole."""
        passages = citable(turn.question.passages, self._rules)
        if passages and not affordable(passages, turn.question.facts.lines):
            return self._local.draft(turn)
        return or_local(turn.meter, lambda: self._draft(turn), lambda: self._local.draft(turn))

    def _draft(self, turn: Turn) -> Draft | None:
        given = {
            f"S{number}": one
            for number, one in enumerate(
                affordable(citable(turn.question.passages, self._rules), turn.question.facts.lines), 1
            )
        }
        needs_no_source = turn.question.facts.confidence or turn.question.intent.is_upset
        if not (given or needs_no_source):
            return None
        data = inquiry_data(turn) | {
            "tone": [
                *["Be formal."] * (turn.voice.tone == "formal"),
                *(one.instruction for one in touches(turn, self._rules)),
            ],
            "approaches": [said(pattern.approach, ASIDE) for pattern in turn.question.patterns],
            "sources": {name: quoted(passage) for name, passage in given.items()},
        }
        answer = self._call(answer_citing(tuple(given)), prompt("draft"), data, turn.meter)
        # Models name the facts among their sources, which is no fault where there are some.
        allowed = {*given, "account_facts"} if turn.question.facts.lines else {*given}
        if not allowed.issuperset(answer.cited):
            raise ModelFailed("the model cited a source that it was not given")
        if not answer.can_answer and not turn.question.intent.is_upset:
            return None
        cited = [passage for name, passage in given.items() if name in answer.cited]
        text = _MARKDOWN_LINK.sub(r"\1 (\2)", _MARKUP.sub("", answer.reply.translate(_TYPESETTING))).strip()
        if not text or not (cited or needs_no_source):
            raise ModelFailed("the model gave no reply, or cited no source for it")
        return Draft(text=text, writer="groq", passages=cited, score=0.0)
