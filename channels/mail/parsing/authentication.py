"""Whether the team's own server vouches for a mail's sender (RFC 8601)."""

import re
from collections.abc import Iterator

from tierone.domain.settings.mail_settings import ChannelSettings

UNNAMED = "unnamed"

_PAIR = re.compile(r"([\w.]+)(?:/\d+)?=(\S*)")
_DOMAIN_IN = {"dmarc": ("header.from",), "dkim": ("header.d", "header.i"), "spf": ("smtp.mailfrom",)}


def is_verified(sender: str, topmost: str | None, settings: ChannelSettings) -> bool:
    """`topmost` is the first `Authentication-Results` header. Any below it may have come with the mail."""
    server, results = server_in(topmost or ""), list(_results(topmost or ""))
    if any((method, result) == ("dmarc", "fail") for method, result, _ in results):
        return False
    if settings.mail_trust_senders:
        return True
    if not is_named(server, settings):
        return False
    domain = sender.rpartition("@")[2]
    return any(
        result == "pass" and "." in vouched and f".{domain}".endswith(f".{vouched}") for _, result, vouched in results
    )


def is_named(server: str, settings: ChannelSettings) -> bool:
    """Microsoft 365 gives its name on newer mail and none on older, so either setting takes both."""
    named = (settings.mail_auth_server or "").casefold()
    return bool(server) and (server == named or {server, named} == {UNNAMED, "mx.microsoft.com"})


def server_in(header: str) -> str:
    first = _plain(header).partition(";")[0]
    return UNNAMED if "=" in first else next(iter(first.split()), "")


def _results(header: str) -> Iterator[tuple[str, str, str]]:
    """Each method, with its result and the domain that it is for."""
    for clause in _plain(header).split(";"):
        if pairs := [(found[1], found[2]) for word in clause.split() if (found := _PAIR.fullmatch(word))]:
            (method, result), properties = pairs[0], dict(reversed(pairs[1:]))
            names = (properties[name] for name in _DOMAIN_IN.get(method, ()) if name in properties)
            yield method, result, next(names, "").rpartition("@")[2]


def _plain(header: str) -> str:
    """Without comments, and with quoted strings made harmless: a sender can choose what stands in both."""
    kept, depth, quoted = [], 0, False
    for character in re.sub(r"\\.", "_", header):
        if character == '"' and not depth:
            quoted = not quoted
        elif quoted:
            kept.append(character if character.isalnum() or character in "@.-" else "_")
        elif character in "()":
            depth = max(depth + (1 if character == "(" else -1), 0)
        elif not depth:
            kept.append(character)
    return "".join(kept).casefold()
