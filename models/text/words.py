"""Cutting text into sentences, stems and hashed n-grams."""

import re
import threading
from collections import Counter
from collections.abc import Iterable, Mapping, Sequence

import numpy as np
import Stemmer
from scipy.sparse import csr_array
from sklearn.feature_extraction import FeatureHasher
from sklearn.feature_extraction.text import ENGLISH_STOP_WORDS, HashingVectorizer

from tierone.models.text.embedder import Vectors

# Hashing needs no vocabulary, so nothing has to be refitted when a new word turns up.
TERM_BUCKETS = 2**20
NGRAM_BUCKETS = 2**17
_NGRAM_TEXT_LENGTH = 1_000

_WORD = re.compile(r"[^\W_]+")
_SENTENCE_END = re.compile(r"(?<=[.!?])(?<!\b[A-Za-z]\.)(?<!^\d\.)(?<!^\d\d\.)\s+|\s*\n\s*", re.M)
_NEGATION = re.compile(
    r"(?i)\b(?:not|no|never|cannot|unable|neither|non|(?:do|does|did|is|are|was|has|have|ca|wo|could)nt)\b|n['’]t\b"
)
_STEMMER = Stemmer.Stemmer("english")
_STEMMER_LOCK = threading.Lock()
_TERMS = FeatureHasher(TERM_BUCKETS, alternate_sign=False, dtype=np.float32)
_COUNTS = {"n_features": NGRAM_BUCKETS, "alternate_sign": False, "norm": None, "dtype": np.float32}
_LETTERS = HashingVectorizer(analyzer="char_wb", ngram_range=(2, 5), **_COUNTS)
_PHRASES = HashingVectorizer(ngram_range=(1, 2), token_pattern=r"\w+|[?!]", **_COUNTS)


def sentences(text: str) -> list[str]:
    return [sentence for sentence in _SENTENCE_END.split(text.strip()) if sentence]


def pack(pieces: Iterable[str], length: int) -> list[str]:
    """Join neighbouring pieces while they fit in this length."""
    packed: list[str] = []
    for piece in pieces:
        if packed and len(packed[-1]) + len(piece) < length:
            packed[-1] += f" {piece}"
        else:
            packed.append(piece)
    return packed


def words_of(text: str) -> list[str]:
    return _WORD.findall(text.lower())


def names_in(text: str) -> set[str]:
    """Gives the words that are used as the name of a thing: with a capital, after a word such as "the" or "on"."""
    return set(re.findall(r"\b(?i:the|my|your|on|for|with) ([A-Z][^\W\d_]{2,29})\b(?! [A-Z][a-z])", text))


def runs_of(text: str) -> set[tuple[str, ...]]:
    """Gives each three words in a row, by which a copy or a quotation is told from a text on the same topic."""
    words = words_of(text)
    return set(zip(words, words[1:], words[2:], strict=False))


def terms(text: str) -> list[str]:
    """The stems of the words that carry meaning."""
    words = [word for word in words_of(text) if word not in ENGLISH_STOP_WORDS]
    with _STEMMER_LOCK:
        return list(_STEMMER.stemWords(words))


def is_negative(text: str) -> bool:
    """Embeddings and stems barely notice a "not", which turns a sentence round."""
    return bool(_NEGATION.search(text))


def term_counts(texts: Sequence[str]) -> csr_array:
    return tallied_terms([Counter(terms(text)) for text in texts])


def tallied_terms(tallies: Sequence[Mapping[str, int]]) -> csr_array:
    return csr_array(_TERMS.transform(tallies) if tallies else (0, TERM_BUCKETS), dtype=np.float32)


def letter_counts(texts: Sequence[str]) -> csr_array:
    """Runs of two to five letters, which survive typos."""
    return _counts(_LETTERS, texts)


def phrase_counts(texts: Sequence[str]) -> csr_array:
    """Words and pairs of words, the small ones too: "how do I" against "please do"."""
    return _counts(_PHRASES, texts)


def rarity(counts: csr_array) -> Vectors:
    """The inverse document frequency of each column."""
    found_in = np.bincount(counts.indices, minlength=counts.shape[1])
    idf: Vectors = (np.log((1 + counts.shape[0]) / (1 + found_in)) + 1).astype(np.float32)
    return idf


def weighted(counts: csr_array, idf: Vectors) -> csr_array:
    """TF-IDF rows of unit length."""
    values = (1 + np.log(counts.data)) * idf[counts.indices]
    row_of = np.repeat(np.arange(counts.shape[0]), np.diff(counts.indptr))
    lengths = np.sqrt(np.bincount(row_of, values * values, counts.shape[0])).astype(np.float32)
    return csr_array((values / lengths[row_of], counts.indices, counts.indptr), shape=counts.shape)


def _counts(hasher: HashingVectorizer, texts: Sequence[str]) -> csr_array:
    clipped = [text[:_NGRAM_TEXT_LENGTH] for text in texts]
    return csr_array(hasher.transform(clipped) if clipped else (0, NGRAM_BUCKETS), dtype=np.float32)
