"""What a draft may draw on, cut up so that a sentence can be held against it."""

import re
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import accumulate, chain, pairwise, repeat
from typing import Literal

from tierone.models.support.numbers import digits_for_words
from tierone.models.text.words import sentences, terms

Polarity = Literal["affirmed", "denied", "excluded", "neither"]
"""In "we do not accept cash", `accept` is denied and `cash` is excluded."""

_NEAR = 8
_SAME_CLAIM = 0.6
_SAID_AGAIN = 0.3
_NO_PROSE = re.compile(r"(?i)^(?:\d{1,2}[.)] |[-*•] |(?:yes|no)[,.!] )|\*\*|!?\[|\]|\(?https?://\S+")

# The words with which people talk, as opposed to what they talk about. A paraphrase adds and swaps these freely.
_FILLERS = frozenset(
    terms(
        "yes yeah okay ok sure absolutely certainly definitely course actually really simply just easily unfortunately "
        "fortunately luckily sadly afraid sorry worry good great fine news note mind remember additionally finally "
        "alternatively currently typically generally usually like want wish need able make let know try help does did "
        "doing got getting goes going come comes thing way right long soon using use used total came went made ll ve"
    )
)
_CONTRACTED_NOT = re.compile(r"(?i)\b(?:can['’]t|won['’]t|(\w+)n['’]t)\b")
_NEGATOR = re.compile(r"\b(?:not|no|never|cannot|unable|neither|nothing|non|stops|stop(?= \w+ing))\b")
_ASIDE = r"\b(?:if|unless|until|when|without|except|excluding|rather|instead|avoid\w*)\b"
_CLAUSE_END = re.compile(rf"[;:()—]| – |, (?:and|so|then|which)\b|\b(?:but|because|although|however)\b|(?={_ASIDE})")
_CONDITION = re.compile(rf"{_ASIDE}[^,]*")
_ANY_NAME = re.compile(r"(?<=[a-z,] )[A-Z]\w\w")
_NAME = re.compile(r"(?<=[a-z,] )(?<!\byour )(?<!\bthe )[A-Z][a-z]\w+")


@dataclass(frozen=True)
class Sentence:
    text: str
    words: list[str]
    polarity: dict[str, Polarity]

    @classmethod
    def of(cls, text: str) -> "Sentence":
        said = list(_senses(text))
        polarity: dict[str, Polarity] = {}
        for word, sense in said:
            polarity[word] = sense if polarity.get(word, sense) == sense else "neither"
        return cls(text, [word for word, _ in said], polarity)

    @property
    def denies(self) -> bool:
        return "denied" in self.polarity.values()

    def shared_with(self, other: "Sentence") -> int:
        return len(self.polarity.keys() & other.polarity.keys())


class Evidence:
    def __init__(self, text: str) -> None:
        self.text = text
        self._sentences = [Sentence.of(one) for one in dict.fromkeys(sentences(text))]
        self._plain = {_plain(one.text) for one in self._sentences}
        self._lower = text.lower()
        self._places: dict[str, set[int]] = defaultdict(set)
        for place, word in enumerate(word for one in self._sentences for word in one.words):
            self._places[word].add(place)

    def quotes(self, sentence: Sentence) -> bool:
        """Only a whole sentence counts: a part of one may have lost its "not" or its "if"."""
        return _plain(sentence.text) in self._plain

    def supports(self, words: list[str]) -> float:
        """The share of the words that it has, and of their neighbouring pairs that it has near each other."""
        present = sum(word in self._places for word in words) / max(len(words), 1)
        pairs = [self._near(*pair) for pair in pairwise(words)]
        return (3 * present + sum(pairs) / len(pairs)) / 4 if pairs else present

    def closest(self, sentence: Sentence, count: int) -> list[str]:
        ranked = sorted(self._sentences, key=sentence.shared_with, reverse=True)
        return [one.text for one in ranked[:count] if sentence.shared_with(one)]

    def premise(self, sentence: Sentence, words: int) -> str:
        """The few sentences that together cover most of its words, in their own order. Rare words count more."""
        own = [_marks(one) for one in self._sentences]
        worth = {mark: count**-0.5 for mark in _marks(sentence) if (count := sum(mark in one for one in own))}
        left, chosen, length = dict(enumerate(own)), list[int](), 0
        while left:
            gain, place = max((sum(worth.get(mark, 0) for mark in marks), -at) for at, marks in left.items())
            length += len(self._sentences[-place].text.split())
            if not gain or (chosen and length > words):
                break
            chosen.append(-place)
            worth |= {mark: worth[mark] * _SAID_AGAIN for mark in left.pop(-place) if mark in worth}
        return " ".join(as_prose(self._sentences[place].text) for place in sorted(chosen))

    def around(self, sentence: Sentence, words: int) -> str:
        """The unbroken stretch of text that has most of its words, and in which an "it" still has its subject."""
        marks, stretches = set(_marks(sentence)), list[list[Sentence]]()
        for start in range(len(self._sentences)):
            lengths = accumulate(len(one.text.split()) for one in self._sentences[start : start + words])
            count = max(sum(length <= words for length in lengths), 1)
            stretches.append(self._sentences[start : start + count])
        best = max(stretches, key=lambda own: len(marks & {word for one in own for word in one.words}), default=[])
        return " ".join(as_prose(one.text) for one in best)

    def contradicts(self, sentence: Sentence) -> bool:
        """Whether it affirms a word that the sentence most like it denies, or the other way round."""
        overlaps = [(shared, one.polarity) for one in self._sentences if (shared := sentence.shared_with(one))]
        for word, sense in sentence.polarity.items():
            against = {"affirmed": ("denied", "excluded"), "denied": ("affirmed",)}.get(sense, ())
            uses = [(shared, own[word] in against) for shared, own in overlaps if word in own]
            opposed = max((shared for shared, opposes in uses if opposes), default=0)
            agreeing = max((shared for shared, opposes in uses if not opposes), default=0)
            if opposed > agreeing and opposed >= _SAME_CLAIM * len(sentence.polarity):
                return True
        return False

    def foreign_names(self, sentence: Sentence) -> list[str]:
        """Names that it lacks or only excludes, put where it has others: "we ship to Brazil"."""
        if not any(map(_ANY_NAME.search, self.closest(sentence, 2))):
            return []
        return [name for name in _NAME.findall(sentence.text) if not self._has_name(name, sentence)]

    def _has_name(self, name: str, sentence: Sentence) -> bool:
        for word in _words(name):
            senses = {one.polarity[word] for one in self._sentences if word in one.polarity}
            if senses and senses <= {"denied", "excluded"} and sentence.polarity.get(word) == "affirmed":
                return False
        return name.lower() in self._lower or all(word in self._places for word in _words(name))

    def _near(self, one: str, other: str) -> bool:
        others = self._places.get(other, set())
        return any(not others.isdisjoint(range(at - _NEAR, at + _NEAR + 1)) for at in self._places.get(one, ()))


def as_prose(sentence: str) -> str:
    """An entailment model reads a list's number as a fact, and spends its time on links."""
    text = " ".join(_NO_PROSE.sub("", sentence).split())
    return text if text.endswith((".", "!", "?", ":")) else f"{text}."


def _marks(sentence: Sentence) -> list[str]:
    return list(dict.fromkeys([*sentence.words, *re.findall(r"\d+", as_prose(sentence.text))]))


def _senses(sentence: str) -> Iterator[tuple[str, Polarity]]:
    """A condition claims nothing, and nor does what leads up to a negation."""
    text = _CONTRACTED_NOT.sub(r"\1 not", digits_for_words(sentence).lower())
    for clause in _CLAUSE_END.split(re.sub(r"^no[,!]", "", text)):
        if condition := _CONDITION.match(clause):
            yield from ((word, "neither") for word in _words(condition[0]))
            clause = clause[condition.end() :]
        if negator := _NEGATOR.search(clause):
            yield from ((word, "neither") for word in _words(clause[: negator.start()]))
            yield from _negated(clause[negator.end() :])
        else:
            yield from ((word, "affirmed") for word in _words(clause))


def _negated(scope: str) -> Iterator[tuple[str, Polarity]]:
    """A negation bears on the next word and its object, which may be a list. Further on its reach is unsure."""
    first, *items = (_words(item) for item in re.split(r",|\bn?or\b", scope))
    senses: list[Polarity] = ["denied", "excluded"]
    yield from zip(first, chain(senses, repeat("neither")), strict=False)
    yield from ((word, "excluded" if len(item) <= 2 else "neither") for item in items for word in item)


def _words(text: str) -> list[str]:
    """Numbers are left to the check of figures."""
    return [word for word in terms(text) if len(word) > 1 and not word[0].isdigit() and word not in _FILLERS]


def _plain(text: str) -> str:
    return " ".join(re.findall(r"[^\W_]+", re.sub(r"^\d+[.)] ", "", text.lower())))
