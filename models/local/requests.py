"""Recognising a request for one of the team's actions, and a withdrawal.

A head trained on packaged examples tells a request from a question and from its opposite, whatever it is about. It
also knows common topics. An action takes the topic of its examples, or, where they have none, what is near them.
"""

from collections.abc import Mapping
from functools import cache
from random import Random
from typing import NamedTuple

import numpy as np

from tierone.domain.conversation.turn import Request
from tierone.domain.settings.action_settings import ActionRule
from tierone.models.local.classifier import plain
from tierone.models.local.head import Features, Head, best, read_examples
from tierone.models.text.embedder import Embedder, Vectors, unit
from tierone.models.text.words import pack, sentences

_ASKS, _WITHDRAWS, _ON_TOPIC = 0.6, 0.4, 0.5
_KNOWN_TOPIC, _NEAR = 0.75, 0.5
_FILLINGS, _MOST_READ = 6, 40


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
        self._embedder, (self._head, self._ordinary) = embedder, _trained(embedder)
        self._actions = [self._action(name, rule) for name, rule in rules.items()]

    def read(self, text: str) -> RequestReading:
        parts = sentences(plain(text)) or [text]
        parts = parts if len(parts) <= _MOST_READ else pack(parts, 2 * len(text) // _MOST_READ)
        found: tuple[Request | None, str] = None, ""
        withdraws = False
        for part, chances in zip(parts, self._head.chances(parts), strict=True):
            name = self._about(part, chances)
            if chances["act:withdraw"] >= _WITHDRAWS:
                withdraws = True
                # "Never mind" takes back what came before it, and so does "don't" on the same topic.
                if found[0] and (name == found[0].name or best(chances, "topic")[0] == "none"):
                    found = None, ""
            elif name and chances["act:request"] >= max(_ASKS, found[0].chance if found[0] else 0):
                found = Request(name=name, chance=round(chances["act:request"], 3)), part
        return RequestReading(*found, withdraws)

    def _about(self, text: str, chances: Mapping[str, float]) -> str | None:
        """Of the actions that the text may be about, the one whose example is nearest."""
        vector, (topic, sure) = unit(self._embedder.embed(text) - self._ordinary), best(chances, "topic")
        fitting = [
            (closeness, one.name)
            for one in self._actions
            if (closeness := float((one.examples @ vector).max())) is not None
            and ((topic == one.topic and sure >= _ON_TOPIC) if one.topic else closeness >= _NEAR)
        ]
        return max(fitting)[1] if fitting else None

    def _action(self, name: str, rule: ActionRule) -> _Action:
        texts = [plain(one) for one in rule.examples]
        read = self._head.chances(texts)
        topic, sure = best({label: float(np.mean([one[label] for one in read])) for label in read[0]}, "topic")
        vectors = unit(np.array([self._embedder.embed(one) for one in texts]) - self._ordinary)
        return _Action(name, topic if topic != "none" and sure >= _KNOWN_TOPIC else None, vectors)


@cache
def _trained(embedder: Embedder) -> tuple[Head, Vectors]:
    """Also gives the average example, since what all requests share says nothing of which one is meant."""
    rows, phrases, draw = read_examples("requests.tsv"), read_examples("request_topics.tsv"), Random(0)
    for frame in read_examples("request_frames.tsv"):
        for one in draw.sample(phrases, _FILLINGS):
            rows.append({"act": frame["act"], "topic": one["topic"], "text": frame["text"].format(**one)})
    labels = [{f"act:{row['act']}", f"topic:{row['topic']}"} for row in rows]
    targets = {name: np.array([name in own for own in labels], np.float32) for name in sorted(set().union(*labels))}
    features = Features.packaged("requests", embedder, [row["text"] for row in rows])
    return Head("requests", embedder, features, targets), features.vectors.mean(axis=0)
