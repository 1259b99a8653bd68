"""The data folder, which one process owns at a time."""

import secrets
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from filelock import FileLock, Timeout

from tierone.domain.errors import FolderInUse, Unavailable


class DataFolder:
    def __init__(self, path: Path) -> None:
        self.path = path.expanduser().absolute()
        self.database = self.path / "tierone.sqlite3"
        self.checkpoints = self.path / "checkpoints.sqlite3"
        self.chroma = self.path / "chroma"

    @contextmanager
    def owned(self) -> Iterator[None]:
        """Two processes on one embedded Chroma would corrupt it, with no error."""
        lock = FileLock(self.path / "lock", thread_local=False)
        with self._writable():
            try:
                lock.acquire(blocking=False)
            except Timeout:
                raise FolderInUse(f"Another Tierone process is using the data folder {self.path}.") from None
        try:
            yield
        finally:
            lock.release()

    def api_key(self) -> str:
        """Made on first use."""
        file = self.path / "api_key"
        if not file.exists():
            self.write_secret(file.name, secrets.token_urlsafe(32))
        return file.read_text().strip()

    def write_secret(self, name: str, text: str) -> None:
        """Whole or not at all, and for the owner's eyes only."""
        draft = self.path / f"{name}.{secrets.token_hex(4)}"
        with self._writable():
            draft.touch(mode=0o600)
            draft.write_text(text)
            draft.replace(self.path / name)

    @contextmanager
    def _writable(self) -> Iterator[None]:
        try:
            self.path.mkdir(mode=0o700, parents=True, exist_ok=True)
            yield
        except OSError as error:
            raise Unavailable(
                f"The data folder {self.path} cannot be written ({error.strerror}). Mend that, or set TIERONE_HOME."
            ) from error
