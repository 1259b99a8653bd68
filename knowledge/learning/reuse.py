"""Making staff's answers reusable: their cleaned text, and their pattern."""

import re
from collections.abc import Collection, Sequence
from functools import cache

from tierone.domain.conversation.drafts import Pattern
from tierone.domain.learning.personal_details import without_personal_details
from tierone.domain.policy.hand_off_note import clip
from tierone.knowledge.search.library import Library
from tierone.models.local.head import read_examples
from tierone.models.text.embedder import Embedder
from tierone.models.text.words import is_negative, sentences, term_counts, terms

_FEWEST_TERMS = 3


def cleaned(response: str, personal: Collection[str], library: Library) -> str:
    """Empty if it is too slight to be an answer, such as "Done!"."""

    def is_common(word: str) -> bool:
        return not terms(word) or library.matcher.catalogue.words.has(term_counts([word]))

    text = without_personal_details(response, personal, is_common, _everyday_words())
    return text if len(terms(re.sub(r"\[[a-z ]+\]", "", text))) >= _FEWEST_TERMS else ""


def pattern_of(answer: str, category: str, source_titles: Sequence[str]) -> Pattern:
    """Made from staff's cleaned words alone, since a pattern enters prompts and a customer's question may not."""
    return Pattern(
        description=title_of(answer),
        applies_to=f"{category}: {', '.join(source_titles)}" if source_titles else category,
        approach=clip(answer, 300),
    )


def title_of(answer: str) -> str:
    return clip(max(sentences(answer)[:2], key=len), 80)


def pattern_likeness(embedder: Embedder, one: str, other: str) -> float:
    return float(embedder.embed(one) @ embedder.embed(other)) if is_negative(one) == is_negative(other) else 0.0


@cache
def _everyday_words() -> frozenset[str]:
    """Those that the classifier's examples have in small letters in the middle of a sentence that starts properly."""
    texts = (row["text"] for row in read_examples("messages") if row["text"][0].isupper())
    return frozenset(word for text in texts for word in re.findall(r"(?<= )[a-z]+\b", text))
