"""Making staff's answers reusable: their cleaned text, and their pattern."""

import re
from collections.abc import Collection, Sequence
from functools import cache, partial
from typing import NamedTuple

import numpy as np

from tierone.domain.conversation.drafts import Pattern
from tierone.domain.learning.personal_details import Known, impersonal, sentences_of, without_frame
from tierone.domain.learning.teaching import Removal
from tierone.domain.text import clip
from tierone.knowledge.search.library import Library
from tierone.models.local.head import read_examples
from tierone.models.support.claims import claim_reader
from tierone.models.text.embedder import Embedder, Vectors
from tierone.models.text.ngrams import term_counts
from tierone.models.text.words import is_negative, sentences, terms
from tierone.stores.learning import proposals

_FEWEST_TERMS, _MOST_SENTENCES = 3, 80
_WHY = {"courtesy": "aside", "action": "done for this customer", "hand_off": "promised to this customer"}
_FAVOUR = re.compile(r"(?i)\b(?:this (?:one )?time|this once|one[- ]off|goodwill|an exception|in your case)\b")
# What is said in the plain present, such as "we refund the fee", holds for everyone.
_DONE_OR_TO_COME = re.compile(
    r"(?i)\bI\b|['’](?:ve|ll)\b|\b(?:has|have|was|were|will|now|on its way|left|sent|\w+ed)\b"
)
_YES_OR_NO = re.compile(r"(?i)(?:yes|no)\b(?! (?:problem|worries))")
# The embedder puts people's names on one side of the line between these.
_PEOPLE = "John Maria Ahmed Priya Chen Sophie Carlos Yuki Olga David Fatima Kwame Emma Lars Giulia Smith Patel Garcia"
_THINGS = "Slack Dropbox Android Bluetooth PayPal Excel Kindle Premium Starter Settings Canada Berlin Firefox Visa Sync"
_LIKE_A_NAME, _SAME_ANSWER, _LIKE_QUESTION = 0.12, 0.82, 0.5


class Reusable(NamedTuple):
    text: str
    """Empty if it is too slight to be an answer, such as "Done!"."""
    removed: list[Removal]


def cleaned(response: str, personal: Collection[str], signature: str, library: Library) -> Reusable:
    """Whole sentences are left out, so that what stays has no placeholder."""
    embedder, (body, removed) = library.index.embedder, without_frame(response, signature)
    known = Known(personal, partial(_is_common, library), partial(_is_name, embedder), _everyday_words())
    lines = [sentences_of(line) for line in body.split("\n")]
    kinds = claim_reader(embedder).kinds(
        [one.strip() for line in lines for one in line if one.strip()][:_MOST_SENTENCES]
    )
    kept = []
    for line in lines:
        own = []
        for sentence in line:
            why, plain = _WHY.get(kinds.get(sentence.strip(), "")), impersonal(sentence, known)
            is_general = _YES_OR_NO.match(sentence) if why == "aside" else not _DONE_OR_TO_COME.search(sentence)
            why = None if is_general else why
            why = why or ("a favour" if _FAVOUR.search(sentence) else None if plain == sentence else "personal details")
            own += [plain] if plain and why in (None, "personal details") else []
            removed += [Removal(words=sentence.strip(), why=why)] if why else []
        kept += ["".join(own).rstrip()] if own or not line else []
    text = re.sub(r"\n{3,}", "\n\n", "\n".join(kept)).strip()
    return Reusable(text if len(terms(text)) >= _FEWEST_TERMS else "", removed)


def _is_common(library: Library, words: str) -> bool:
    """A number, link or address counts only if an article has it as it stands."""
    if not re.search(r"[\d@/]", words):
        return not terms(words) or library.matcher.catalogue.words.has(term_counts([words]))
    articles = filter(None, (library.article(hit.id) for hit in library.search(words, 5)))
    return any(words in article.source.text for article in articles)


def _is_name(embedder: Embedder, word: str) -> bool:
    return bool(embedder.embed(word) @ _towards_people(embedder) >= _LIKE_A_NAME)


@cache
def _towards_people(embedder: Embedder) -> Vectors:
    people, things = (np.mean([*map(embedder.embed, words.split())], axis=0) for words in (_PEOPLE, _THINGS))
    return np.asarray(people - things)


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


def vectors_of(embedder: Embedder, question: str, answer: str) -> bytes:
    return np.array([embedder.embed(question), embedder.embed(answer)], np.float16).tobytes()


def same_answer(answer: str, vectors: bytes, known: Sequence[proposals.Known]) -> str | None:
    """Gives the proposal that says the same to a like question. Other figures or a negation make another answer."""
    comparable = [one for one in known if len(one.vectors) == len(vectors)]
    theirs = np.frombuffer(b"".join([vectors, *(one.vectors for one in comparable)]), np.float16).astype(np.float32)
    pairs = theirs.reshape(len(comparable) + 1, 2, -1)
    questions, answers = np.einsum("pkd,kd->kp", pairs[1:], pairs[0])
    for place in np.argsort(-answers).tolist():
        if answers[place] < _SAME_ANSWER:
            break
        text = comparable[place].text
        is_alike = is_negative(text) == is_negative(answer) and {*re.findall(r"\d+", text)} == {
            *re.findall(r"\d+", answer)
        }
        if is_alike and (questions[place] >= _LIKE_QUESTION or text == answer):
            return str(comparable[place].id)
    return None
