"""Fit the small models on their examples with the default embedder, and keep the results in the package."""

import tempfile
from pathlib import Path
from unittest.mock import patch

import numpy as np

from tierone import Settings
from tierone.models.local.classifier import built_in_head
from tierone.models.local.head import Head
from tierone.models.local.likeness import continuity_head
from tierone.models.local.request_model import request_model
from tierone.models.support.claims import ClaimReader
from tierone.models.text import cache
from tierone.models.text.embedder import Embedder, load_embedder


def fit_all(embedder: Embedder) -> None:
    for fit in (built_in_head.__wrapped__, continuity_head.__wrapped__, request_model.__wrapped__, ClaimReader):
        fit(embedder)
    Head.from_file("records", embedder)


if __name__ == "__main__":
    embedder = load_embedder(*(Settings.model_fields[name].default for name in ("embedder", "embedder_file")))
    with tempfile.TemporaryDirectory() as folder, patch.object(cache, "user_cache_path", lambda _: Path(folder)):
        # Only what the package does not already hold is made.
        fit_all(embedder)
        for made in Path(folder).glob(f"*-{embedder.fingerprint}.npz"):
            np.savez_compressed(cache.SHIPPED / made.name, **np.load(made))
            print(f"Wrote {made.name}")
