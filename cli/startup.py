"""What makes a command's own process start quickly. A program that imports Tierone keeps its own defaults."""

import gc
import os

# Imports make a million objects that stay, and by default the collector would go through them again and again.
_WHILE_STARTING, _WHILE_WORKING = 2_000_000, 50_000


def prepare() -> None:
    # A turn's matrices are small, and threads inside them only contend with other turns.
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    gc.set_threshold(_WHILE_STARTING)


def started() -> None:
    gc.freeze()
    gc.set_threshold(_WHILE_WORKING)
