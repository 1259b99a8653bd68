"""Asking the team's own system for a customer's account facts."""

import json
import time

import httpx
from pydantic import ValidationError

from tierone.domain.errors import Unavailable
from tierone.domain.fields import explain
from tierone.domain.records.customers import Profile

TIMEOUT_SECONDS = 4
MAX_BYTES = 1_000_000


class AccountLookup:
    def __init__(self, url: str, token: str | None) -> None:
        self._url = url
        self._client = httpx.Client(headers={"Authorization": f"Bearer {token.strip()}"} if token else {})

    def profile(self, email: str, seconds: float = TIMEOUT_SECONDS) -> Profile | None:
        """Nothing if the system has no such customer. The address goes in the body, to stay out of access logs."""
        try:
            body = self._fetch(email, max(min(seconds, TIMEOUT_SECONDS), 0.1))
        except httpx.HTTPStatusError as error:
            raise Unavailable(f"The account look-up answered {error.response.status_code}.") from None
        except (httpx.HTTPError, httpx.InvalidURL) as error:
            raise Unavailable(f"The account look-up failed ({type(error).__name__}).") from None
        return None if body is None else _profile_in(body)

    def _fetch(self, email: str, seconds: float) -> bytes | None:
        deadline, body = time.monotonic() + seconds, b""
        with self._client.stream("POST", self._url, json={"email": email}, timeout=seconds) as response:
            if response.status_code in (204, 404):
                return None
            for chunk in response.raise_for_status().iter_bytes():
                body += chunk
                if len(body) > MAX_BYTES or time.monotonic() > deadline:
                    raise Unavailable("The account look-up gave an answer that was too long or too slow.")
        return body

    def close(self) -> None:
        self._client.close()


def _profile_in(body: bytes) -> Profile:
    """A null is a field left out. An answer with no known field is an error report or an envelope, not a profile."""
    try:
        given = json.loads(
            body, object_hook=lambda one: {key: value for key, value in one.items() if value is not None}
        )
        profile = Profile.model_validate(given)
    except ValidationError as error:
        raise Unavailable(f"The account look-up's answer cannot be read ({explain(error)}).") from None
    except (ValueError, RecursionError):
        raise Unavailable("The account look-up's answer is not JSON.") from None
    if given and not profile.model_fields_set:
        raise Unavailable(f"The account look-up's answer has none of the fields {', '.join(Profile.model_fields)}.")
    return profile
