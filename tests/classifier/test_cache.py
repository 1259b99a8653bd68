import numpy as np
import pytest

from scripts.fit_models import fit_all
from tierone.models.local.head import Head, best
from tierone.models.text import cache as caching

TEXTS = ["the sky is blue", "grass is green", "a red rose", "two plus two", "seven times six", "half of ten"]
TARGETS = {"kind:colour": np.repeat([1.0, 0.0], 3), "kind:sum": np.repeat([0.0, 1.0], 3)}


@pytest.fixture(autouse=True)
def cache(tmp_path, monkeypatch):
    monkeypatch.setattr(caching, "user_cache_path", lambda name: tmp_path / name)
    return tmp_path / "tierone"


def chances(embedder, texts=TEXTS):
    return Head("kinds", embedder, texts, TARGETS).chances(["a blue rose"])[0]


def test_a_second_start_reads_the_cache_and_says_the_same(embedder, cache):
    first = chances(embedder)
    files = {path: path.stat().st_ino for path in cache.iterdir()}
    assert chances(embedder) == first
    assert {path: path.stat().st_ino for path in cache.iterdir()} == files


def test_changed_examples_are_fitted_anew(embedder):
    assert best(chances(embedder), "kind")[0] == "colour"
    assert best(chances(embedder, TEXTS[::-1]), "kind")[0] == "sum"


@pytest.mark.parametrize("kept", [0, 3, 300])
def test_a_cache_file_that_was_cut_short_is_made_again(embedder, cache, kept):
    first = chances(embedder)
    for path in cache.iterdir():
        path.write_bytes(path.read_bytes()[:kept])
    assert chances(embedder) == first


def test_a_cache_that_cannot_be_written_does_no_harm(embedder, cache):
    cache.write_text("a file where the folder should be")
    assert best(chances(embedder), "kind")[0] == "colour"


def test_the_shipped_models_fit_the_examples(embedder, cache):
    fit_all(embedder)
    assert not list(cache.glob(f"*-{embedder.fingerprint}.npz")), "Run scripts/fit_models.py."
