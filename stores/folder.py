"""The data folder, which one process owns at a time."""

import json
import secrets
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from filelock import FileLock, Timeout

from tierone.domain.errors import FolderInUse, Unavailable


class DataFolder:
    def __init__(self, path: Path) -> None:
        self.path = path.expanduser().absolute()
        self.database = self.path / "tierone.sqlite3"
        self.checkpoints = self.path / "checkpoints.sqlite3"
        self.chroma = self.path / "chroma"
        self._server = self.path / "server.json"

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
            with self._writable():
                # A server that was killed left it, or it came with a copy.
                self._server.unlink(missing_ok=True)
            yield
        finally:
            lock.release()

    @contextmanager
    def served_at(self, url: str, token: str) -> Iterator[None]:
        """Tells commands where to find the folder's owner meanwhile."""
        self.write_secret(self._server.name, json.dumps({"url": url, "token": token, "folder": self._identity()}))
        try:
            yield
        finally:
            self._server.unlink(missing_ok=True)

    def server(self) -> tuple[str, str] | None:
        """The address and token of this very folder's server, and not of the one that it was copied from."""
        with suppress(FileNotFoundError):
            told = json.loads(self._server.read_text())
            if "folder" not in told:
                raise Unavailable("The running server is another release than this command. Restart it.")
            if told["folder"] == self._identity():
                return told["url"], told["token"]
        return None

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

    def _identity(self) -> str:
        """It is the same by every path to the folder, and differs for a copy."""
        facts = self.path.stat()
        return f"{facts.st_dev}:{facts.st_ino}"

    @contextmanager
    def _writable(self) -> Iterator[None]:
        try:
            self.path.mkdir(mode=0o700, parents=True, exist_ok=True)
            yield
        except OSError as error:
            raise Unavailable(
                f"The data folder {self.path} cannot be written ({error.strerror}). Mend that, or set TIERONE_HOME."
            ) from error
