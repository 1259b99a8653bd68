"""Recognising a request for one of the team's actions, and a withdrawal.

An action takes the common topic that its examples have or, where they have none, whatever is near them.
"""

import re
from collections.abc import Mapping
from typing import NamedTuple

import numpy as np

from tierone.domain.conversation.questions import POINTS_BACK
from tierone.domain.conversation.turn import Request
from tierone.domain.settings.action_settings import ActionRule
from tierone.models.local.classifier import plain
from tierone.models.local.head import best
from tierone.models.local.request_model import request_model
from tierone.models.text.embedder import Embedder, Vectors, unit
from tierone.models.text.words import pack, sentences

_ASKS, _WITHDRAWS, _ON_TOPIC = 0.75, 0.4, 0.55
_KNOWN_TOPIC, _NEAR = 0.7, 0.5
# A sentence such as "Please cancel it" leans on the whole message, and far more for its topic than for what it does.
_SAY_OF_WHOLE = {"act": 0.3, "topic": 0.6}
_MOST_READ, _LONGEST_WHOLE = 40, 600
_CLAUSE_END = re.compile(r"[,;]? but |[,;] ")
_SHORTEST_CLAUSE, _MOST_CLAUSES = 3, 6


class RequestReading(NamedTuple):
    request: Request | None
    sentence: str
    withdraws: bool


class _Action(NamedTuple):
    name: str
    topic: str | None
    examples: Vectors


class RequestReader:
    def __init__(self, embedder: Embedder, rules: Mapping[str, ActionRule]) -> None:
        self._embedder, self._model = embedder, request_model(embedder)
        self._actions = [self._action(name, rule) for name, rule in rules.items()]

    def read(self, text: str) -> RequestReading:
        parts = sentences(text := plain(text)) or [text]
        parts = parts if len(parts) <= _MOST_READ else pack(parts, 2 * len(text) // _MOST_READ)
        *each, whole = self._model.chances([*parts, text[:_LONGEST_WHOLE]])
        request, sentence, withdraws = None, "", False
        for part, own in zip(parts, each, strict=True):
            chances = _in_context(own, whole if len(text) <= _LONGEST_WHOLE else own)
            if own["act:withdraw"] >= _WITHDRAWS:
                withdraws = True
                # "Never mind" takes back what came before it, and so does "don't" on the same topic.
                if request and (self._about(part, own) == request.name or best(own, "topic")[0] == "none"):
                    request = None
            elif chances["act:request"] >= (request.chance if request else _ASKS) and (
                name := self._about(*self._asking_clause(part) or (part, chances))
            ):
                request, sentence = Request(name=name, chance=round(chances["act:request"], 3)), part
        return RequestReading(request, sentence, withdraws)

    def _asking_clause(self, sentence: str) -> tuple[str, Mapping[str, float]] | None:
        """In "keep my plan, but cancel the order" one clause asks, and only its topic counts if it has its own."""
        clauses = [one for one in _CLAUSE_END.split(sentence) if len(one.split()) >= _SHORTEST_CLAUSE][:_MOST_CLAUSES]
        if len(clauses) < 2:
            return None
        clause, own = max(
            zip(clauses, self._model.chances(clauses), strict=True), key=lambda one: one[1]["act:request"]
        )
        return (clause, own) if own["act:request"] >= _ASKS and not POINTS_BACK.search(clause) else None

    def _about(self, text: str, chances: Mapping[str, float]) -> str | None:
        """Of the actions that the text may be about, the one whose example is nearest."""
        vector, (topic, sure) = unit(self._embedder.embed(text) - self._model.ordinary), _topic_in(chances)
        near = [(float((one.examples @ vector).max()), one) for one in self._actions]
        fitting = [
            (closeness, one.name)
            for closeness, one in near
            if ((topic == one.topic and sure >= _ON_TOPIC) if one.topic else closeness >= _NEAR)
        ]
        return max(fitting)[1] if fitting else None

    def _action(self, name: str, rule: ActionRule) -> _Action:
        read = self._model.chances(texts := [plain(one) for one in rule.examples])
        topic, sure = best({label: float(np.mean([one[label] for one in read])) for label in read[0]}, "topic")
        vectors = unit(np.array([self._embedder.embed(one) for one in texts]) - self._model.ordinary)
        return _Action(name, topic if topic != "none" and sure >= _KNOWN_TOPIC else None, vectors)


def _in_context(own: Mapping[str, float], whole: Mapping[str, float]) -> dict[str, float]:
    return {
        label: chance + _SAY_OF_WHOLE[label.partition(":")[0]] * (whole[label] - chance)
        for label, chance in own.items()
    }


def _topic_in(chances: Mapping[str, float]) -> tuple[str, float]:
    """Many examples have no topic, so that label is given less weight."""
    topics = {label.removeprefix("topic:"): one for label, one in chances.items() if label.startswith("topic:")}
    topics["none"] /= 2
    return (winner := max(topics, key=topics.__getitem__)), topics[winner] / sum(topics.values())
