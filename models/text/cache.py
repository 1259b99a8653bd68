"""Arrays that are slow to make. They hold nothing that a customer wrote."""

import hashlib
import json
import tempfile
from collections.abc import Callable
from contextlib import suppress
from importlib.resources import files
from pathlib import Path
from typing import Any
from zipfile import BadZipFile

import numpy as np
from numpy.typing import NDArray
from platformdirs import user_cache_path

Arrays = dict[str, NDArray[Any]]

SHIPPED = Path(str(files("tierone.models") / "fitted"))
"""What is fitted for the default embedder, so that a first start need not. `scripts/fit_models.py` writes it."""


def cached(name: str, recipe: object, make: Callable[[], Arrays]) -> Arrays:
    """From the package or the user's cache folder, and made anew when their recipe has changed."""
    path, digest = user_cache_path("tierone") / f"{name}.npz", hashlib.sha256(json.dumps(recipe).encode()).hexdigest()
    for kept in (SHIPPED / path.name, path):
        with suppress(OSError, EOFError, ValueError, BadZipFile), kept.open("rb") as stored, np.load(stored) as saved:
            if saved["digest"] == digest:
                return dict(saved)
    arrays = make()
    # A cache that cannot be written only makes the next start slower.
    with suppress(OSError):
        path.parent.mkdir(parents=True, exist_ok=True)
        with tempfile.NamedTemporaryFile(dir=path.parent, delete=False) as file:
            np.savez(file, allow_pickle=False, digest=digest, **arrays)
        Path(file.name).replace(path)
    return arrays
