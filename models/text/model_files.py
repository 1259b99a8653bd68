"""Finding a small model's files, and opening them in ONNX Runtime."""

import hashlib
import os
from pathlib import Path
from typing import Any

import numpy as np

from tierone.domain.errors import Unavailable
from tierone.models.text.cache import Arrays, cached

THREADS = min(os.cpu_count() or 1, 8)


def find_file(name: str, file: str, role: str) -> Path:
    """Gives the file from a folder of that name, else from the download cache, else from Hugging Face."""
    if Path(name, file).is_file():
        return Path(name, file)
    os.environ.setdefault("HF_HUB_DISABLE_TELEMETRY", "1")
    from huggingface_hub import hf_hub_download, try_to_load_from_cache

    try:
        cached = try_to_load_from_cache(name, file)
        return Path(cached if isinstance(cached, str) else hf_hub_download(name, file))
    except Exception as error:  # The hub's client raises its own errors, its HTTP library's and the system's.
        raise Unavailable(
            f"The {role} {name} could not be downloaded: put its files, such as {file} and tokenizer.json, in a folder "
            f"and set TIERONE_{role.upper()} to that folder."
        ) from error


def open_session(model: Path | bytes) -> Any:
    os.environ.setdefault("ORT_DISABLE_TELEMETRY", "1")
    import onnxruntime

    options = onnxruntime.SessionOptions()
    # Texts run side by side. Threads inside one short text would only contend with that.
    options.intra_op_num_threads = 1
    return onnxruntime.InferenceSession(model, options, providers=["CPUExecutionProvider"])


def fingerprint_of(model: Path) -> str:
    """A hash of the file, which is read again only when it has changed."""

    def read() -> Arrays:
        with model.open("rb") as weights:
            return {"hash": np.array(hashlib.file_digest(weights, "sha256").hexdigest()[:12])}

    place, status = hashlib.sha256(bytes(model.absolute())).hexdigest()[:12], model.stat()
    return str(cached(f"fingerprint-{place}", [status.st_size, status.st_ctime_ns], read)["hash"])
