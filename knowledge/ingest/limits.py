"""The way from a path to its bytes or text, and the limits that every file is held to."""

import io
import zipfile
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path

from bs4.dammit import EncodingDetector

from tierone.domain.encoding import decode
from tierone.domain.errors import Refused, UnreadableFile

MEGABYTE = 1024 * 1024
MAX_FILE_SIZE = 25 * MEGABYTE
MAX_HISTORY_SIZE = 100 * MEGABYTE
"""For a table of past tickets."""
MAX_UNPACKED_SIZE = 200 * MEGABYTE
MAX_NESTING = 100
TOO_DEEP = f"it is nested more than {MAX_NESTING} levels deep"
MAX_TAGS = 25_000
MAX_TEXT = 2_000_000
TOO_LONG = f"its text is over the limit of {MAX_TEXT:,} characters; split it"


class OverLimit(Refused):
    """Reading on would take time or memory out of all proportion. Whoever catches it names the file or page."""


def require_file(path: Path, most: int) -> int:
    """Gives its size."""
    try:
        if not path.is_file():
            raise UnreadableFile(path, "it is not a file" if path.exists() else "there is no such file or folder")
        path.open("rb").close()
    except OSError as error:
        raise UnreadableFile(path, f"it cannot be opened ({error.strerror})") from None
    if (size := path.stat().st_size) > most:
        raise UnreadableFile(path, f"it is over the limit of {most // MEGABYTE:,} MB; split it")
    return size


def read_bytes(path: Path, most: int = MAX_FILE_SIZE) -> bytes:
    require_file(path, most)
    return path.read_bytes()


def read_text(path: Path, *, is_html: bool = False, most: int = MAX_FILE_SIZE) -> str:
    """The file's text, with Unix line ends. An HTML page may declare its own encoding."""
    data = read_bytes(path, most)
    text = decode(data, EncodingDetector.find_declared_encoding(data, is_html=True) if is_html else None)
    if text.count("\0") > 1 + len(text) // 500:
        raise UnreadableFile(path, "it is not a text file; save it as UTF-8 text")
    return text.replace("\r\n", "\n").replace("\r", "\n")


def read_office_file(path: Path) -> io.BytesIO:
    """A Word or Excel file. Most are zip archives, which may unpack to far more than they weigh."""
    file = io.BytesIO(read_bytes(path))
    if zipfile.is_zipfile(file):
        with parsing(path, "an Office file"), zipfile.ZipFile(file) as archive:
            if sum(member.file_size for member in archive.infolist()) > MAX_UNPACKED_SIZE:
                raise UnreadableFile(path, f"it unpacks to over the limit of {MAX_UNPACKED_SIZE // MEGABYTE} MB")
    file.seek(0)
    return file


def with_parts(archive: zipfile.ZipFile, changed: Mapping[str, bytes]) -> io.BytesIO:
    """A copy of an Office file in which some parts are replaced."""
    with zipfile.ZipFile(file := io.BytesIO(), "w") as copy:
        for name in dict.fromkeys(archive.namelist()):
            copy.writestr(name, changed.get(name) or archive.read(name))
    return file


@contextmanager
def parsing(path: Path, kind: str) -> Iterator[None]:
    """Names the file when a library fails on it. For a damaged file they raise errors of every type."""
    try:
        yield
    except UnreadableFile:
        raise
    except OverLimit as cause:
        raise UnreadableFile(path, str(cause)) from None
    except RecursionError:
        raise UnreadableFile(path, TOO_DEEP) from None
    except Exception as error:
        raise UnreadableFile(path, f"it cannot be read as {kind}; it may be damaged or have a password") from error
