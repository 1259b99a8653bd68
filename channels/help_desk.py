"""What the connectors of help desks share: checking a signature, making a call, and keeping text from being run."""

import hmac
import re
from collections.abc import Callable, Sequence
from contextlib import suppress
from dataclasses import dataclass
from datetime import datetime
from typing import Any

import httpx

from tierone.desk.desk import Desk
from tierone.domain.errors import LockedOut, NotTaken, Outage, Throttled, TieroneError
from tierone.domain.settings.settings import Settings
from tierone.domain.text import listed

_FRESH_SECONDS, _TIMEOUT = 300, 15
_USUAL_PAUSE, _LONGEST_PAUSE = 60, 3_600


class WrongSignature(TieroneError):
    """The event is not shown to come from the help desk."""


@dataclass(frozen=True)
class Accepted:
    """An event that is safely stored."""

    then: Callable[[], object] | None = None
    """The work that it leads to, for after the answer. A job does it if the server does not."""
    problem: str | None = None
    """Why the help desk should be told that Tierone has failed, so that it calls a person."""


def require_signature(given: str, expected: str, signed_at: float, now: datetime) -> None:
    if not hmac.compare_digest(given.encode(errors="replace"), expected.encode()):
        raise WrongSignature("The signature is wrong. Check the webhook's secret.")
    if not abs(now.timestamp() - signed_at) <= _FRESH_SECONDS:
        raise WrongSignature("The signature is more than five minutes from this server's time.")


def request(http: httpx.Client, name: str, method: str, url: str, **options: Any) -> httpx.Response:
    """Raises `NotTaken` where the call surely had no effect, and `Outage` where it may have had one."""
    try:
        response = http.request(method, url, timeout=_TIMEOUT, **options)
    except (httpx.ConnectError, httpx.ConnectTimeout, httpx.InvalidURL, httpx.LocalProtocolError) as error:
        raise NotTaken(f"{name} cannot be reached ({type(error).__name__}).") from None
    except httpx.HTTPError as error:
        raise Outage(f"{name} did not answer ({type(error).__name__}).") from None
    status, pause = response.status_code, response.headers.get("retry-after", "")
    if status == 429 or (status == 503 and pause.isdecimal()):
        seconds = min(int(pause[:9]), _LONGEST_PAUSE) if pause.isdecimal() else _USUAL_PAUSE
        raise Throttled(f"{name} asks for a pause of {seconds} s.", seconds)
    if response.is_redirect:
        raise LockedOut(f"{name} redirects the call. Check its address in the settings.")
    if status >= 500:
        raise (NotTaken if status == 503 else Outage)(f"{name} answered {status}.")
    return response


def json_of(response: httpx.Response) -> dict[str, Any]:
    """Nothing, for an answer that is no JSON object."""
    with suppress(ValueError):
        if isinstance(found := response.json(), dict):
            return found
    return {}


def with_templates_escaped(text: str) -> str:
    """Both help desks run `{{ }}` and `{% %}` in a message as a template. A space of no width stops that."""
    return re.sub(r"\{(?=[{%])", "{\u200b", text)


def signed_address(desk: Desk, token: object) -> str:
    """The address in a chat token that the team's own site has signed."""
    with suppress(TieroneError):
        if isinstance(token, str) and not (visitor := desk.chat.visitor(token.strip())).conversation_id:
            return visitor.email
    return ""


def missing_settings(settings: Settings, needed: Sequence[str]) -> str:
    """Says in a sentence which are not set."""
    names = [f"TIERONE_{name.upper()}" for name in needed if not getattr(settings, name)]
    return f"Set {listed(names)}." if names else ""
