"""Which addresses belong to a site, and which of them the server may be made to read."""

import ipaddress
import re
import socket
from dataclasses import dataclass
from urllib.parse import unquote

import httpx

from tierone.domain.errors import Refused

_TRACKING = re.compile(r"(?i)(?:utm_\w+|fbclid|gclid|ref|source|\w*sess\w*|sid)(?:=|$)")
_NO_PAGE = re.compile(
    r"(?i)\.(?:png|jpe?g|gif|svg|webp|ico|pdf|zip|gz|css|js|json|xml|rss|atom|mp[34]|webm|woff2?|docx?|xlsx?|csv|exe|dmg)$"
)
_LONGEST_ADDRESS = 1_500
_NAT64 = ipaddress.ip_network("64:ff9b::/96")


def is_address(text: object) -> bool:
    return isinstance(text, str) and bool(re.match(r"(?i)https?://", text))


def tidy(url: str, base: str = "") -> str | None:
    """One spelling for each page. Gives nothing for what is no web address."""
    try:
        found = httpx.URL(base).join(url.strip())
        query = "&".join(one for one in found.query.decode().split("&") if one and not _TRACKING.match(one))
        plain = found.copy_with(fragment=None, raw_path=found.raw_path.partition(b"?")[0] or b"/")
        is_web = found.scheme in ("http", "https") and found.host and not found.userinfo and (found.port or 1) < 2**16
    except (httpx.InvalidURL, ValueError):
        return None
    return f"{plain}{'?' * bool(query)}{query}" if is_web and len(url) <= _LONGEST_ADDRESS else None


def site_address(given: str) -> str:
    if not (is_address(given.strip()) and (url := tidy(given))):
        raise Refused("Give the site's full address, such as https://help.example.com, with no name or password in it.")
    return url


@dataclass(frozen=True)
class Scope:
    """A host, and a path on it. `www.` and a move from http to https make no other site."""

    start: httpx.URL
    folder: str

    @classmethod
    def of(cls, url: str) -> "Scope":
        start = httpx.URL(url)
        return cls(start, re.sub(r"(?i)/[^/]*\.(?:html?|php|aspx?|xml(?:\.gz)?)$", "", start.path).rstrip("/") + "/")

    def has_host(self, url: str) -> bool:
        ours, theirs = ((one.host.removeprefix("www."), one.port) for one in (self.start, httpx.URL(url)))
        return ours == theirs

    def holds(self, url: str) -> bool:
        path = httpx.URL(url).path
        return self.has_host(url) and f"{path}/".startswith(self.folder) and ".." not in re.split(r"[/\\]", path)

    def may_be_page(self, url: str) -> bool:
        return self.holds(url) and not _NO_PAGE.search(httpx.URL(url).path)

    def path_of(self, url: str) -> str:
        """Under the site's own folder, with no extension, as the id of a file is."""
        found = httpx.URL(url)
        path = re.sub(r"(?i)(?:(?:^|/)index)?\.(?:html?|php|aspx?)$", "", found.path[len(self.folder) :]).strip("/")
        return (path or "index") + (f"?{unquote(found.query.decode())}" if found.query else "")


def public_address(host: str) -> str:
    """Gives the address to connect to, so that a name cannot lead elsewhere once it has been checked."""
    try:
        found = [ipaddress.ip_address(one[4][0]) for one in socket.getaddrinfo(host, None, type=socket.SOCK_STREAM)]
    except (OSError, UnicodeError):
        raise Refused(f"The host {host} cannot be found.") from None
    if not all(map(_is_public, found)):
        raise Refused(
            f"{host} is on this machine or a private network. An admin can load it with `tierone ingest`, "
            "or allow such addresses with TIERONE_SITE_ALLOW_PRIVATE."
        )
    return str(min(found, key=lambda one: one.version))


def _is_public(address: ipaddress.IPv4Address | ipaddress.IPv6Address) -> bool:
    if isinstance(address, ipaddress.IPv6Address):
        translated = ipaddress.IPv4Address(int(address) % 2**32) if address in _NAT64 else None
        address = address.ipv4_mapped or address.sixtofour or translated or address
    return address.is_global and not address.is_multicast
