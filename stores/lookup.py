"""Asking the team's own system for a customer's account facts."""

import time

import httpx
from pydantic import ValidationError

from tierone.domain.customers import Profile
from tierone.domain.errors import Unavailable
from tierone.domain.fields import explain

TIMEOUT_SECONDS = 4
MAX_BYTES = 1_000_000


class AccountLookup:
    def __init__(self, url: str, token: str | None) -> None:
        self._url = url
        self._client = httpx.Client(headers={"Authorization": f"Bearer {token}"} if token else {})

    def profile(self, email: str, seconds: float = TIMEOUT_SECONDS) -> Profile | None:
        """Nothing if the system has no such customer. The address goes in the body, to stay out of access logs."""
        seconds = max(min(seconds, TIMEOUT_SECONDS), 0.1)
        deadline, body = time.monotonic() + seconds, b""
        try:
            with self._client.stream("POST", self._url, json={"email": email}, timeout=seconds) as response:
                if response.status_code == 404:
                    return None
                for chunk in response.raise_for_status().iter_bytes():
                    body += chunk
                    if len(body) > MAX_BYTES or time.monotonic() > deadline:
                        raise Unavailable("The account look-up gave an answer that was too long or too slow.")
            return Profile.model_validate_json(body)
        except httpx.HTTPStatusError as error:
            raise Unavailable(f"The account look-up answered {error.response.status_code}.") from None
        except httpx.HTTPError as error:
            raise Unavailable(f"The account look-up failed ({type(error).__name__}).") from None
        except ValidationError as error:
            raise Unavailable(f"The account look-up's answer cannot be read ({explain(error)}).") from None

    def close(self) -> None:
        self._client.close()
