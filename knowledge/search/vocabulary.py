"""The words that the knowledge uses, by which typos are mended and the names of products are known."""

import re
from collections import Counter, defaultdict
from collections.abc import Callable, Sequence
from itertools import chain

from rapidfuzz import process
from rapidfuzz.distance import OSA

from tierone.models.text.words import is_negative

_LONG_WORD = 10
_MOST_MENDED = 10
# A name that more sources have than this is the company's or the product's, and tells none of them apart.
_EVERYWHERE = 0.4


class Vocabulary:
    def __init__(self, spellings: Sequence[str]) -> None:
        """Takes each source's `Analysis.spellings`."""
        written = Counter(chain.from_iterable(map(str.split, spellings)))
        self._sources: Counter[str] = Counter()
        for word, count in written.items():
            self._sources[word.lstrip("^").lower()] += count
        self._by_initial: dict[str, list[str]] = defaultdict(list)
        for word, _ in self._sources.most_common():
            self._by_initial[word[0]].append(word)
        names = {word.lower() for word in written if word[0].isupper()}.difference(written)
        self.names = {name for name in names if self._sources[name] <= max(_EVERYWHERE * len(spellings), 2)}
        """In small letters. The knowledge itself writes them only with a capital."""

    def __contains__(self, word: str) -> bool:
        return word.lower() in self._sources

    def mended(self, text: str, is_english: Callable[[str], bool]) -> str:
        """Replaces what is no word by a word of the knowledge that is a slip or two away, the commonest first."""
        words = dict.fromkeys(re.findall(r"(?<![\w@/.'’-])[a-z]{4,30}(?![\w@/'’-])", text))
        unknown = [word for word in words if word not in self and not is_negative(word) and not is_english(word)]
        for word in unknown[:_MOST_MENDED]:
            slips = 1 + (len(word) >= _LONG_WORD)
            # The first letter is seldom the wrong one, and "un" or "de" before a word turns it round.
            near = process.extractOne(word, self._by_initial.get(word[0], []), scorer=OSA.distance, score_cutoff=slips)
            text = re.sub(rf"\b{word}\b", near[0], text) if near else text
        return text
