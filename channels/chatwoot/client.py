"""The calls that Chatwoot allows a bot."""

from typing import Any

import httpx

from tierone.channels.help_desk import json_of, request
from tierone.domain.errors import LockedOut, Refused, Unavailable
from tierone.domain.settings.settings import Settings, revealed


class Gone(Refused):
    """The conversation has been deleted."""


class Client:
    def __init__(self, settings: Settings, http: httpx.Client) -> None:
        self._http, self._base = http, f"{(settings.chatwoot_url or '').rstrip('/')}/api/v1"
        # The documented name has underscores, and nginx drops such headers.
        self._headers = {"api-access-token": (revealed(settings.chatwoot_bot_token) or "").strip()}

    def call(self, lane: str, name: str = "", body: dict[str, Any] | None = None) -> dict[str, Any] | None:
        """`lane` is the ids of the account and the conversation. Gives nothing if this version keeps bots from it."""
        account, conversation = lane.split("/")
        path = f"/accounts/{account}/conversations/{conversation}/{name}".rstrip("/")
        response = self._request("GET" if body is None else "POST", path, body)
        if _is_closed_to_bots(response):
            return None
        if response.status_code in (401, 403):
            raise LockedOut(_locked_out(response))
        if response.status_code == 404:
            raise Gone("Chatwoot no longer has this conversation.")
        if not response.is_success:
            raise Refused(f"Chatwoot refused the call to {name or 'the conversation'} ({response.status_code}).")
        return json_of(response)

    def check(self) -> str:
        """A bot may not read a profile, and Chatwoot says so only once it has accepted the token."""
        response = self._request("GET", "/profile", None)
        if _is_closed_to_bots(response):
            return "Chatwoot knows the bot's token."
        if response.is_success and "id" in json_of(response):
            raise Unavailable("The token is a user's, whose replies would be taken for staff's. Use the bot's own")
        if response.status_code in (401, 403):
            raise LockedOut(_locked_out(response))
        raise Unavailable(f"What is at that address answered {response.status_code}, and not as Chatwoot does")

    def _request(self, method: str, path: str, body: dict[str, Any] | None) -> httpx.Response:
        return request(self._http, "Chatwoot", method, self._base + path, headers=self._headers, json=body)


def _is_closed_to_bots(response: httpx.Response) -> bool:
    return response.status_code == 401 and "for bots" in str(json_of(response).get("error"))


def _locked_out(response: httpx.Response) -> str:
    if response.status_code == 403:
        return "Chatwoot forbids the call. A Cloud plan must include API access."
    return "Chatwoot does not accept TIERONE_CHATWOOT_BOT_TOKEN, or the bot is not in this inbox."
