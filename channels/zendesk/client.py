"""Zendesk's Tickets API, signed in to by OAuth client credentials."""

from collections.abc import Iterator
from datetime import datetime, timedelta
from functools import cached_property
from typing import Any

import httpx

from tierone.channels.help_desk import json_of, request
from tierone.domain.errors import LockedOut, Outage, Refused
from tierone.domain.settings.settings import Settings, revealed
from tierone.stores.sql.database import Clock

Record = dict[str, Any]

_TOKEN_SECONDS, _MOST_PAGES = 1_800, 100


class Gone(Refused):
    """The ticket has been deleted."""


class UpdateConflict(Refused):
    """The ticket has changed since it was read."""


class Client:
    def __init__(self, settings: Settings, http: httpx.Client, clock: Clock) -> None:
        self._settings, self._http, self._clock = settings, http, clock
        self.base = (settings.zendesk_url or "").rstrip("/").removesuffix("/api/v2")
        self._token: tuple[str, datetime] | None = None

    @cached_property
    def me(self) -> Record:
        """Zendesk answers this with an anonymous user where it does not know the caller."""
        user: Record = self.call("GET", "/users/me").get("user") or {}
        if not user.get("id") or user.get("role") == "end-user":
            raise LockedOut("Zendesk does not take the OAuth client for an agent or an admin.")
        return user

    def call(self, method: str, path: str, body: Record | None = None) -> Record:
        for renew in (False, True):
            headers = {"Authorization": f"Bearer {self._signed_in(renew=renew)}"}
            response = request(self._http, "Zendesk", method, f"{self.base}/api/v2{path}", headers=headers, json=body)
            if (status := response.status_code) != 401:
                break
        if status in (401, 403):
            raise LockedOut(f"Zendesk answered {status}. The OAuth client needs the scopes read and tickets:write.")
        if status == 404:
            raise Gone("Zendesk has no such record.")
        if status == 409:
            raise UpdateConflict("The ticket changed meanwhile.")
        if not response.is_success:
            raise Refused(f"Zendesk refused the call ({status}).")
        if not (found := json_of(response)):
            raise Outage("What is at TIERONE_ZENDESK_URL does not answer as Zendesk does.")
        return found

    def pages(self, path: str) -> Iterator[Record]:
        """Only the query of a `next` link is used, so that the token goes to no other address."""
        for _ in range(_MOST_PAGES):
            yield (page := self.call("GET", path))
            if not (page.get("meta") or {}).get("has_more"):
                return
            path = f"{path.partition('?')[0]}?{page['links']['next'].partition('?')[2]}"

    def _signed_in(self, *, renew: bool) -> str:
        if renew or not self._token or self._token[1] <= self._clock():
            grant = {
                "grant_type": "client_credentials",
                "client_id": self._settings.zendesk_client_id,
                "client_secret": revealed(self._settings.zendesk_client_secret),
                "scope": "read tickets:write",
                "expires_in": _TOKEN_SECONDS,
            }
            response = request(self._http, "Zendesk", "POST", f"{self.base}/oauth/tokens", json=grant)
            if not (response.is_success and (token := json_of(response).get("access_token"))):
                raise LockedOut(
                    f"Zendesk gave no token ({response.status_code}). The OAuth client must be confidential, "
                    "with TIERONE_ZENDESK_CLIENT_ID and TIERONE_ZENDESK_CLIENT_SECRET as it shows them."
                )
            self._token = token, self._clock() + timedelta(seconds=_TOKEN_SECONDS - 60)
        return self._token[0]
