"""The support check: code, not a model, decides whether a written draft says only what its sources say."""

import re
from collections import defaultdict
from dataclasses import dataclass
from itertools import pairwise

from tierone.domain.figures import digits_for_words, unsupported_figures
from tierone.domain.notes import clip
from tierone.models.embedder import Embedder
from tierone.models.head import Head, best
from tierone.models.words import is_negative, sentences, terms

_NEAR = 6
_SAME_SENTENCE = 0.7
_LONGEST_COURTESY = 160
_CLAIMS = {"action": "claims an action that was not taken", "hand_off": "announces a hand-off"}
_CLAUSE_END = re.compile(r"[,;] (?:and|but|so) |; | [—–] |—")


@dataclass(frozen=True)
class Support:
    score: float
    """From 0 to 1: halfway between the support of the weakest sentence and that of the whole."""
    faults: list[str]


class SupportCheck:
    def __init__(self, embedder: Embedder, min_support: float) -> None:
        self._claims = Head.from_file("claims", embedder)
        self._min_support = min_support

    def __call__(self, draft: str, evidence: str, language: str = "en") -> Support:
        """Sentences in another language cannot be compared with the sources here. The evaluation judges those."""
        faults = [
            f'"{figure}" is not what the sources say' for figure in unsupported_figures(draft, evidence, language)
        ]
        if language != "en":
            return Support(0.0 if faults else 1.0, faults)
        source, weighed = _Evidence(evidence), []
        for sentence in sentences(draft):
            words = _terms(sentence)
            if not words or source.quotes(sentence):
                weighed.append((len(words), 1.0))
                continue
            kind = self._kind(sentence)
            if kind == "courtesy":
                continue
            weighed.append((len(words), support := source.supports(words)))
            if kind in _CLAIMS:
                faults.append(f'"{clip(sentence, 100)}" {_CLAIMS[kind]}')
            elif support < self._min_support:
                faults.append(f'"{clip(sentence, 100)}" is not in the sources')
            elif source.contradicts(sentence):
                faults.append(f'"{clip(sentence, 100)}" reverses what the sources say')
        return Support(_overall(weighed), faults)

    def _kind(self, sentence: str) -> str:
        """Each clause is read too, so that a courtesy cannot carry a claim or a promise along with it."""
        clauses = [clause for clause in _CLAUSE_END.split(sentence) if len(clause.split()) > 2]
        rows = self._claims.chances([sentence, *(clauses if len(clauses) > 1 else [])])
        kinds = [kind if chance >= 0.5 else "statement" for kind, chance in (best(row, "claims") for row in rows)]
        if set(kinds) == {"courtesy"} and len(sentence) <= _LONGEST_COURTESY:
            return "courtesy"
        return next((kind for kind in kinds if kind in _CLAIMS), "statement")


class _Evidence:
    def __init__(self, text: str) -> None:
        self._plain = _plain(text)
        self._sentences = [(set(_terms(sentence)), is_negative(sentence)) for sentence in sentences(text)]
        self._places = defaultdict(list)
        for place, word in enumerate(_terms(text)):
            self._places[word].append(place)

    def quotes(self, sentence: str) -> bool:
        return _plain(sentence) in self._plain and not self.contradicts(sentence)

    def supports(self, words: list[str]) -> float:
        """The share of the words that it has, and of their neighbouring pairs that it has near each other."""
        present = sum(word in self._places for word in words) / len(words)
        pairs = [self._near(*pair) for pair in pairwise(words)]
        return (2 * present + sum(pairs) / len(pairs)) / 3 if pairs else present

    def contradicts(self, sentence: str) -> bool:
        """Whether every sentence that says nearly the same differs from it by a negation."""
        words = set(_terms(sentence))
        twins = [no for own, no in self._sentences if len(words & own) >= max(_SAME_SENTENCE * len(words | own), 1)]
        return bool(twins) and is_negative(sentence) not in twins

    def _near(self, one: str, other: str) -> bool:
        others = set(self._places.get(other, ()))
        return any(others.intersection(range(at - _NEAR, at + _NEAR + 1)) for at in self._places.get(one, ()))


def _terms(text: str) -> list[str]:
    """Numbers are left to the check of figures."""
    return [word for word in terms(digits_for_words(text)) if len(word) > 1 and not word[0].isdigit()]


def _plain(text: str) -> str:
    return re.sub(r"[\W_]+", " ", f" {text.lower()} ")


def _overall(weighed: list[tuple[int, float]]) -> float:
    words = sum(count for count, _ in weighed)
    if not words:
        return 1.0
    # A sentence of few words says little either way, so it is drawn towards a fair score.
    weakest = min((count * support + 3 * 0.8) / (count + 3) for count, support in weighed)
    return (weakest + sum(count * support for count, support in weighed) / words) / 2
