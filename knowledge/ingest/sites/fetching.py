"""Asking a site for one thing at a time, gently and within limits."""

import time
import zlib
from collections.abc import Callable, Mapping
from contextlib import suppress
from dataclasses import dataclass
from email.utils import parsedate_to_datetime
from urllib.request import getproxies

import httpx
from protego import Protego

from tierone.domain.settings.site_settings import SiteSettings
from tierone.knowledge.ingest.limits import MEGABYTE
from tierone.knowledge.ingest.sites.scope import Scope, public_address, tidy

AGENT = "Tierone"
MAX_PAGE_SIZE = 5 * MEGABYTE

_SECONDS, _REDIRECTS, _TRIES, _LONGEST_WAIT = 30, 8, 3, 120


class Failed(Exception):
    """One address cannot be read just now."""


class Stopped(Exception):
    """The reading cannot go on."""


class Elsewhere(Exception):
    """A redirect leads to where the reading may not follow."""

    def __init__(self, url: str) -> None:
        self.url = url


@dataclass(frozen=True)
class Fetched:
    url: str
    status: int
    headers: httpx.Headers
    body: bytes


class Fetcher:
    def __init__(self, http: httpx.Client, scope: Scope, limits: SiteSettings, *, may_be_private: bool) -> None:
        self._http, self.scope, self._limits, self._may_be_private = http, scope, limits, may_be_private
        self._pause, self._next_at = limits.site_pause_seconds, 0.0
        self._ends_at = time.monotonic() + 60 * limits.site_max_minutes
        self.robots = Protego.parse("")

    def read_robots(self) -> None:
        """As RFC 9309 has it, a site with no such file allows everything, and one whose file fails allows nothing."""
        with suppress(Elsewhere):
            found = self.get(str(self.scope.start.join("/robots.txt")), self.scope.has_host)
            self.robots = Protego.parse(found.body.decode("utf-8-sig", "replace") if found.status == 200 else "")
        self._pause = max(self._pause, self.robots.crawl_delay(AGENT) or 0)

    def allows(self, url: str) -> bool:
        return self.scope.holds(url) and bool(self.robots.can_fetch(url, AGENT))

    def get(
        self, url: str, may_follow: Callable[[str], bool], headers: Mapping[str, str] = {}, most: int = MAX_PAGE_SIZE
    ) -> Fetched:
        for _ in range(_REDIRECTS):
            found = self._patiently(url, headers, most)
            if found.status not in (301, 302, 303, 307, 308):
                return found
            if not (following := tidy(found.headers.get("location", ""), url)) or not may_follow(following):
                raise Elsewhere(following or url)
            url = following
        raise Failed("it redirects in a circle")

    def _patiently(self, url: str, headers: Mapping[str, str], most: int) -> Fetched:
        for tries in range(1, _TRIES + 1):
            found = self._request(url, headers, most)
            wait = _seconds_in(found.headers.get("retry-after", ""))
            if found.status != 429 and (found.status != 503 or wait is None):
                break
            if tries == _TRIES or (wait or 0) > _LONGEST_WAIT:
                raise Stopped(f"The site asks for a pause ({found.status}). It is read again later.")
            self._next_at, self._pause = (
                time.monotonic() + (wait or 2**tries),
                min(2 * self._pause, max(self._pause, 1)),
            )
        if found.status >= 500:
            raise Failed(f"the site answered {found.status}")
        return found

    def _request(self, url: str, headers: Mapping[str, str], most: int) -> Fetched:
        if max(self._next_at, time.monotonic()) >= self._ends_at:
            minutes = self._limits.site_max_minutes
            raise Stopped(f"The reading ended at its limit of {minutes:g} minutes (TIERONE_SITE_MAX_MINUTES).")
        time.sleep(max(self._next_at - time.monotonic(), 0))
        self._next_at, ends_at = time.monotonic() + self._pause, min(time.monotonic() + _SECONDS, self._ends_at + 1)
        sent = {"User-Agent": AGENT, "Accept-Encoding": "gzip", **headers}
        request = self._http.build_request("GET", url, headers=sent, timeout=ends_at - time.monotonic())
        if not self._may_be_private:
            address = public_address(host := request.url.raw_host.decode())
            if not getproxies().keys() & {request.url.scheme, "all"}:
                request.url, request.extensions["sni_hostname"] = request.url.copy_with(host=address), host
        try:
            response, body = self._http.send(request, stream=True), bytearray()
            try:
                for chunk in response.iter_raw() if response.status_code == 200 else ():
                    body += chunk
                    if len(body) > most or time.monotonic() > ends_at:
                        raise Failed(_too_large(most) if len(body) > most else "it took too long to arrive")
            finally:
                response.close()
        except httpx.HTTPError as error:
            raise Failed(_cause_of(error)) from None
        return Fetched(url, response.status_code, response.headers, _unpacked(bytes(body), most))


def _unpacked(body: bytes, most: int) -> bytes:
    """A sitemap may be a gzip file that is sent gzipped."""
    for _ in range(2):
        try:
            body = zlib.decompressobj(31).decompress(body, most + 1) if body.startswith(b"\x1f\x8b") else body
        except zlib.error:
            raise Failed("it arrived damaged") from None
        if len(body) > most:
            raise Failed(_too_large(most))
    return body


def _too_large(most: int) -> str:
    return f"it is over the limit of {most // MEGABYTE} MB"


def _cause_of(error: httpx.HTTPError) -> str:
    if isinstance(error, httpx.TimeoutException):
        return "it did not answer in time"
    return "its certificate is not trusted" if "CERTIFICATE" in str(error) else "it cannot be reached"


def _seconds_in(retry_after: str) -> float | None:
    with suppress(ValueError):
        return float(int(retry_after))
    with suppress(ValueError, OverflowError):
        return parsedate_to_datetime(retry_after).timestamp() - time.time()
    return None
