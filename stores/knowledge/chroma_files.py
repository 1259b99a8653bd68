"""Clearing the unused parts of embedded Chroma's index files.

Chroma writes a new index's whole buffer from memory that it never cleared, so the files can hold whatever this process
freed earlier, such as a customer's mail.
"""

import shutil
import sqlite3
import struct
from contextlib import closing, suppress
from pathlib import Path

# The start of header.bin: a version, an offset, the capacity, the number of vectors, and the bytes that each takes.
_HEADER = struct.Struct("<I4Q")
_BLOCK = 2**20


def scrub(folder: Path) -> None:
    """No write to Chroma may run meanwhile."""
    for header in folder.glob("*/header.bin"):
        if len(fields := header.read_bytes()) >= _HEADER.size:
            *_, count, size = _HEADER.unpack_from(fields)
            _zero_from(header.with_name("data_level0.bin"), count * size)
            # It has the vectors' lengths, which only an index that normalises them fills in.
            _zero_from(header.with_name("length.bin"), count * 4)


def remove_dropped(folder: Path) -> None:
    """Chroma leaves the files of a collection that it drops. No write to Chroma may run meanwhile."""
    # As immutable, so that this copy of SQLite never touches a journal of the copy inside Chroma.
    address = f"{(folder / 'chroma.sqlite3').absolute().as_uri()}?immutable=1"
    with closing(sqlite3.connect(address, uri=True)) as catalogue:
        in_use = {name for (name,) in catalogue.execute("SELECT id FROM segments")}
    for header in list(folder.glob("*/header.bin")):
        if header.parent.name not in in_use:
            shutil.rmtree(header.parent)


def _zero_from(path: Path, start: int) -> None:
    with suppress(FileNotFoundError), path.open("r+b") as file:
        for at in range(start, path.stat().st_size, _BLOCK):
            file.seek(at)
            if (block := file.read(_BLOCK)).strip(b"\0"):
                file.seek(at)
                file.write(bytes(len(block)))
