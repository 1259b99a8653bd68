from hypothesis import given
from hypothesis import strategies as st
from sklearn.feature_extraction.text import HashingVectorizer

from tierone.models.text.ngrams import NGRAM_BUCKETS, letter_counts, phrase_counts

PLAIN = {"n_features": NGRAM_BUCKETS, "alternate_sign": False, "norm": None}


@given(st.lists(st.text("aAbé語 \n?!-1", max_size=30), min_size=1, max_size=3))
def test_the_counts_are_scikit_learns(texts):
    letters = HashingVectorizer(analyzer="char_wb", ngram_range=(2, 5), **PLAIN).transform(texts)
    phrases = HashingVectorizer(ngram_range=(1, 2), token_pattern=r"\w+|[?!]", **PLAIN).transform(texts)
    assert ((letter_counts(texts) - letters).nnz, (phrase_counts(texts) - phrases).nnz) == (0, 0)
