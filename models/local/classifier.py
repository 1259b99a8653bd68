"""The local classifier: category, sentiment, urgency, signals and entities."""

import re
import unicodedata
from collections.abc import Mapping, Sequence
from functools import cache
from math import sqrt
from typing import get_args

import numpy as np

from tierone.domain.conversation.entities import find_entities
from tierone.domain.conversation.intent import ESCALATING_SIGNALS, Intent, Reading, Sentiment, Signal, Urgency
from tierone.domain.conversation.questions import asks
from tierone.domain.conversation.turn import Recalled
from tierone.domain.settings.categories import BUILT_IN, Category
from tierone.models.local.head import Head, best, read_examples
from tierone.models.local.language import language_of
from tierone.models.local.team_examples import TeamExamples
from tierone.models.text.embedder import Embedder, Vectors
from tierone.models.text.words import pack, sentences

# The chance from which a label applies. It is lower where a miss costs more than a false alarm.
_USUAL_CUT = 0.5
_CUTS = {"asked_for_human": 0.25, "unhappy": 0.35, "greeting": 0.6, "vague": 0.6}
_CUTS |= {"aside": 0.3, "praise": 0.35, "asks_if_bot": 0.3, "asks_status": 0.3}
# A question with a topic of its own often mentions people in passing, and an unclear one is seldom a complaint.
_PERSON_BESIDE_TOPIC, _COMPLAINT = 0.4, 0.3
_SURE = 0.75
_AFTER_STEPS = {"aside": 0.15, "thanks": 0.35}
_FROM_A_CUSTOMER, _AFTER_A_PITCH = {"sales_pitch": _SURE}, {"sales_pitch": 0.2}

# One clause is enough for these, and the rest of a message can drown it out.
_ANYWHERE = (*ESCALATING_SIGNALS, "answer_failed", "needs_action")
_CLAUSE_END = re.compile(r"[,;:]\s|\s(?:[-–—]+|and|but|or|so|because)\s", re.I)
# A clause out of context can mislead ("how do I cancel and get a refund"), so the whole message keeps a say.
_SAY_OF_WHOLE = 0.25
_LEAST_DOUBT = 0.015
# A long message says little as a whole, so a sentence counts alone. With many come many chances to be wrong.
_SENTENCE_DISCOUNT = 0.7
_WHOLE_MESSAGE_ONLY = ("greeting", "thanks", "vague", "follow_up", "aside", "praise", "asks_if_bot", "asks_status")
_LONG, _OPENING = 120, 200
_MOST_READ, _MOST_SKIMMED = 12, 300


class Classifier:
    def __init__(self, embedder: Embedder, categories: Mapping[str, Category]) -> None:
        self._embedder, self._categories = embedder, categories
        self._from_settings = [
            (text, name)
            for name, category in categories.items()
            for text in [*category.examples, *([category.description] if name not in BUILT_IN else [])]
            if text
        ]
        self._head = built_in_head(embedder)
        self._ordinary = self._head.vectors.mean(axis=0)
        self.learn([])

    def learn(self, corrections: Sequence[tuple[str, str]]) -> None:
        """Take in these texts, the latest first, with the categories that staff gave them. They replace the last."""
        examples = [(text, name) for text, name in corrections if name in self._categories] + self._from_settings
        vectors = np.array([self._embedder.embed(plain(text)) for text, _ in examples])
        self._team = TeamExamples([name for _, name in examples], vectors, self._ordinary) if examples else None

    def classify(self, turn: Recalled) -> Reading:
        """What the conversation is waiting for makes some readings likelier."""
        text, cuts = turn.message.words, {}
        is_unanswered = len(turn.messages) > 1 and all(line.role == "customer" for line in turn.messages)
        if turn.message.channel == "email":
            cuts = _FROM_A_CUSTOMER if turn.issues else _AFTER_A_PITCH if is_unanswered else {}
        return self.read(text, cuts | _AFTER_STEPS if turn.awaits_outcome and not asks(text) else cuts)

    def read(self, text: str, cuts: Mapping[str, float] | None = None) -> Reading:
        words, cuts = plain(text), cuts or {}
        chances = self._chances(words)
        if "thanks" in cuts and chances["pressing"] < _USUAL_CUT and len(words) <= _LONG:
            # People say what the cause was, and then that it works now.
            (last,) = self._head.chances(_clauses(sentences(words))[-1:] or [words])
            chances["thanks"] = max(chances["thanks"], sqrt(chances["thanks"] * last["thanks"]))
        found = {label for label, chance in chances.items() if chance >= cuts.get(label, _cut(label))}
        if {"thanks", "aside"} <= found:
            found.remove("aside" if chances["thanks"] > max(chances["aside"], _SURE) else "thanks")
        if chances["sales_pitch"] >= cuts.get("sales_pitch", _SURE):
            # A seller asks for a call, and warns of what will be lost.
            found -= {"asked_for_human", "churn_risk"}
        if {"thanks", "answer_failed"} <= found:
            # They exclude each other, yet share most of their words: "Thanks, that worked", "Thanks, that didn't".
            found.remove(min("thanks", "answer_failed", key=chances.__getitem__))
        category, confidence = self._category(words, chances)
        if category != "other" and asks(words) and chances["asked_for_human"] < _PERSON_BESIDE_TOPIC:
            found.discard("asked_for_human")
        if category != "other" and confidence >= _USUAL_CUT:
            found -= {"aside", "asks_status", "asks_if_bot"}
        if "asks_if_bot" in found and chances["asks_if_bot"] > chances["asked_for_human"]:
            found.discard("asked_for_human")
        intent = Intent(
            category=category,
            confidence=round(confidence, 3),
            sentiment=_sentiment(found),
            urgency=_urgency(found),
            entities=find_entities(text),
            signals=[signal for signal in get_args(Signal) if signal in found],
        )
        return Reading(intent=intent, language=language_of(text) if "other_language" in found else "en")

    def reworded(self, text: str) -> tuple[str, float] | None:
        """The category of the team's example or correction that this repeats, with a confidence."""
        return self._team.reworded(self._embedder.embed(plain(text))) if self._team else None

    def rough_categories(self, texts: Sequence[str]) -> list[str]:
        """From the opening of each text, which takes a fraction of the time of reading it."""
        openings = [plain(text[:_OPENING]) for text in texts]
        return [self._category(*read)[0] for read in zip(openings, self._head.chances(openings), strict=True)]

    def _category(self, text: str, chances: Mapping[str, float]) -> tuple[str, float]:
        doubted = ["category:complaint"] * (chances["category:complaint"] < _COMPLAINT)
        built_in = best({label: chance for label, chance in chances.items() if label not in doubted}, "category")
        if not (team := self._team):
            return built_in
        vector = self._embedder.embed(text)
        # A complaint is one whatever its topic, and must reach a person.
        return team.reworded(vector) or (built_in[0] != "complaint" and team.topic(vector)) or built_in

    def _chances(self, text: str) -> dict[str, float]:
        (whole,) = self._head.chances([text])
        chances, parts = dict(whole), sentences(text)
        if len(text) > _LONG and len(parts) > 1:
            read = self._read_parts(parts)
            for label in (*_ANYWHERE, "high"):
                chances[label] = max(whole[label], _SENTENCE_DISCOUNT * max(part[label] for part in read))
            for label in _WHOLE_MESSAGE_ONLY:
                chances[label] *= all(best(part, "category")[0] == "other" for part in read)
        # Most messages leave no doubt that a clause could settle, and are read only once.
        unsure = [label for label in _ANYWHERE if whole[label] >= _LEAST_DOUBT]
        doubted = [label for label in unsure if chances[label] < _cut(label) <= _blend(whole[label], 1)]
        if doubted and (clauses := _clauses(parts)) not in ([], [text]):
            read = self._read_parts(clauses)
            for label in doubted:
                chances[label] = _blend(whole[label], max(part[label] for part in read))
        return chances

    def _read_parts(self, parts: list[str]) -> list[dict[str, float]]:
        """The chances of the most telling parts, which bounds the work for a text of any length."""
        if len(parts) > _MOST_SKIMMED:
            parts = pack(parts, 2 * sum(len(part) + 1 for part in parts) // _MOST_SKIMMED)
        if len(parts) > _MOST_READ:
            telling = np.argsort(-self._head.skim(parts, (*_ANYWHERE, "high")).max(axis=1))
            parts = [parts[place] for place in telling[:_MOST_READ]]
        return self._head.chances(parts)


def _cut(label: str) -> float:
    return _CUTS.get(label, _USUAL_CUT)


def _blend(whole: float, clause: float) -> float:
    return float(whole**_SAY_OF_WHOLE * clause ** (1 - _SAY_OF_WHOLE))


def plain(text: str) -> str:
    """Decorative letters and a phone's curly apostrophes, as the examples spell them."""
    return unicodedata.normalize("NFKC", text).replace("’", "'")


def _clauses(parts: list[str]) -> list[str]:
    clauses = [clause.strip() for part in parts for clause in _CLAUSE_END.split(part)]
    return list(dict.fromkeys([*parts, *(clause for clause in clauses if " " in clause)]))


def _sentiment(found: set[str]) -> Sentiment:
    if "frustrated" in found:
        return "frustrated"
    return "negative" if "unhappy" in found else "positive" if "positive" in found else "neutral"


def _urgency(found: set[str]) -> Urgency:
    return "high" if "high" in found else "medium" if "pressing" in found else "low"


def _labels(row: Mapping[str, str]) -> set[str]:
    """Sentiment and urgency are steps of a scale, so a higher step also carries the lower one's label."""
    steps = {"frustrated": ["unhappy", "frustrated"], "negative": ["unhappy"], "positive": ["positive"]}
    steps |= {"high": ["pressing", "high"], "medium": ["pressing"]}
    signals = set(row["signals"].split(",")) - {"-"}
    return {f"category:{row['category']}", *steps.get(row["sentiment"], []), *steps.get(row["urgency"], []), *signals}


@cache
def built_in_examples() -> tuple[list[str], dict[str, Vectors]]:
    rows = read_examples("messages")
    texts, labels = [row["text"] for row in rows], [_labels(row) for row in rows]
    targets = {name: np.array([name in own for own in labels], np.float32) for name in sorted(set().union(*labels))}
    return texts, targets


@cache
def built_in_head(embedder: Embedder) -> Head:
    return Head("messages", embedder, *built_in_examples())
