"""What the mail servers are shown: a password or an OAuth2 token, and only over TLS that has been verified."""

import hashlib
import json
import ssl
import tempfile
import threading
import time
from contextlib import suppress
from functools import cached_property
from pathlib import Path

import httpx
from pydantic import BaseModel, ValidationError

from tierone.domain.errors import Unavailable
from tierone.domain.settings.settings import Settings, revealed

TIMEOUT = 30

_MARGIN_SECONDS = 60


class _Grant(BaseModel):
    access_token: str
    expires_in: float = 600
    refresh_token: str | None = None


class SignIn:
    def __init__(self, settings: Settings) -> None:
        self._settings, self._lock = settings, threading.Lock()
        self._token, self._good_until = "", 0.0
        self.user = settings.mail_user or settings.mail_address or ""
        self.password = revealed(settings.mail_password)
        self.uses_oauth = bool(settings.mail_oauth_url)

    @cached_property
    def tls(self) -> ssl.SSLContext:
        context = ssl.create_default_context()
        if file := self._settings.mail_ca_file:
            try:
                context.load_verify_locations(file.expanduser())
            except OSError as error:
                raise Unavailable(f"TIERONE_MAIL_CA_FILE: no certificate can be read from {file}.") from error
        return context

    def token(self) -> str:
        with self._lock:
            if time.monotonic() >= self._good_until:
                grant = self._refresh()
                self._token, self._good_until = (
                    grant.access_token,
                    time.monotonic() + grant.expires_in - _MARGIN_SECONDS,
                )
            return self._token

    def forget(self) -> None:
        """After a server has refused the token."""
        self._good_until = 0.0

    def _refresh(self) -> _Grant:
        settings, refresh_token = self._settings, self._refresh_token()
        form = {
            "grant_type": "refresh_token" if refresh_token else "client_credentials",
            "refresh_token": refresh_token,
            "client_id": settings.mail_oauth_client_id,
            "client_secret": revealed(settings.mail_oauth_client_secret),
            "scope": settings.mail_oauth_scope,
        }
        try:
            data = {name: value for name, value in form.items() if value}
            response = httpx.post(settings.mail_oauth_url or "", data=data, timeout=TIMEOUT, verify=self.tls)
        except (httpx.HTTPError, httpx.InvalidURL) as error:
            raise Unavailable(f"The OAuth2 endpoint cannot be reached ({error}).") from error
        try:
            grant = _Grant.model_validate_json(response.content)
        except ValidationError:
            raise Unavailable(f"The OAuth2 endpoint gave no token ({_fault_in(response)}).") from None
        if grant.refresh_token and grant.refresh_token != refresh_token:
            self._keep(grant.refresh_token)
        return grant

    @property
    def _file(self) -> Path:
        """Named for the token in the settings, so that a new one there wins."""
        first = revealed(self._settings.mail_oauth_refresh_token) or ""
        return self._settings.home.expanduser() / f"mail_token_{hashlib.sha256(first.encode()).hexdigest()[:12]}"

    def _refresh_token(self) -> str | None:
        with suppress(FileNotFoundError):
            return self._file.read_text()
        return revealed(self._settings.mail_oauth_refresh_token)

    def _keep(self, refresh_token: str) -> None:
        """Microsoft replaces the refresh token at each use, and lets the old one run out."""
        self._file.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
        with tempfile.NamedTemporaryFile("w", dir=self._file.parent, delete=False) as draft:
            draft.write(refresh_token)
        Path(draft.name).replace(self._file)


def _fault_in(response: httpx.Response) -> str:
    with suppress(json.JSONDecodeError, UnicodeError, KeyError, TypeError):
        return f"{response.status_code}, {response.json()['error']}"[:100]
    return str(response.status_code)


def cause_of(error: Exception) -> str:
    if isinstance(error, ssl.SSLCertVerificationError):
        return (
            f"its certificate is not trusted: {error.verify_message}; a private authority goes in TIERONE_MAIL_CA_FILE"
        )
    if isinstance(error, ssl.SSLError):
        return "TLS failed; the scheme may not fit the port"
    if isinstance(error, UnicodeError):
        return "the name or the password has characters that cannot be sent"
    return str(getattr(error, "strerror", None) or error)[:200]
