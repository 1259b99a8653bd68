"""Walking a site, by its sitemap or else by its links."""

import re
from collections import Counter, defaultdict, deque
from collections.abc import Mapping
from dataclasses import dataclass, field

from tierone.domain.progress import report_progress
from tierone.domain.records.sites import SitePage
from tierone.knowledge.ingest.copies import locale_in
from tierone.knowledge.ingest.sites.fetching import Elsewhere, Failed, Fetcher, Stopped
from tierone.knowledge.ingest.sites.pages import page_of
from tierone.knowledge.ingest.sites.sitemaps import listed_pages

MAX_DEPTH = 20

_SIGN_IN = re.compile(r"(?i)log-?in|sign[-_]?in|\bsso\b|\bo?auth|/access/")
_FAILURES_IN_A_ROW = 10
# So many pages of a folder such as /de/ must be in another language, before the rest of it is not asked for.
_PROOF_OF_LANGUAGE = 3


@dataclass
class Reading:
    pages: dict[str, SitePage] = field(default_factory=dict)
    """By the address that was asked for."""
    passed_over: dict[str, list[str]] = field(default_factory=lambda: defaultdict(list))
    """Addresses, by the reason."""
    failed: dict[str, str] = field(default_factory=dict)
    stopped: str | None = None
    """Why it ended before the site did."""
    language: str = ""


class Crawl:
    def __init__(self, fetcher: Fetcher, known: Mapping[str, SitePage], most_pages: int) -> None:
        self._fetcher, self._scope, self._known, self._most = fetcher, fetcher.scope, known, most_pages
        self._foreign, self._failures = Counter[str](), 0
        self.reading = Reading()

    def visit(self, url: str) -> SitePage | None:
        """A page that fails is taken to be as it last was, so that the walk still reaches what it links."""
        reading, known = self.reading, self._known.get(url)
        try:
            page, self._failures = self._read(url, known), 0
        except Elsewhere as redirect:
            page = None
            if _SIGN_IN.search(redirect.url):
                page = SitePage(url=url, unusable="sign_in")
            else:
                reading.passed_over["redirect"].append(f"{url} (to {redirect.url})")
        except Failed as cause:
            page, reading.failed[url], self._failures = known, str(cause), self._failures + 1
        if page:
            reading.pages[url] = page
            self._note_language(url, page)
        if self._failures >= _FAILURES_IN_A_ROW:
            raise Stopped(f"The site failed {_FAILURES_IN_A_ROW} times in a row, so the reading ended.")
        return page

    def walk(self, start: SitePage | None) -> None:
        """The start has been visited."""
        listed, first = listed_pages(self._fetcher), str(self._scope.start)
        follows = not set(listed) - {first}
        waiting = deque((url, 1) for url in (start.links if start and follows else listed))
        seen, asked = {first, *(url for url, _ in waiting)}, 1
        while waiting:
            url, depth = waiting.popleft()
            if url == first:
                continue
            if why := self._why_not(url):
                self.reading.passed_over[why].append(url)
            elif asked >= self._most:
                raise Stopped(
                    f"The reading ended at its limit of {self._most:,} pages. If the site has no endless links, "
                    "such as a calendar's, raise TIERONE_SITE_MAX_PAGES. Otherwise give a narrower address."
                )
            elif depth > MAX_DEPTH:
                raise Stopped(f"The reading ended at its limit of {MAX_DEPTH} links from the start, at {url}.")
            else:
                page, asked = self.visit(url), asked + 1
                new = [link for link in page.links if link not in seen] if page and follows else []
                seen.update(new)
                waiting.extend((link, depth + 1) for link in new)
                report_progress("Reading pages", asked, min(asked + len(waiting), self._most))

    def _why_not(self, url: str) -> str | None:
        if not self._fetcher.allows(url):
            return "robots"
        return "language" if self._foreign[locale_in(self._scope.path_of(url))] >= _PROOF_OF_LANGUAGE else None

    def _note_language(self, url: str, page: SitePage) -> None:
        language, folder = page.language.partition("-")[0], locale_in(self._scope.path_of(url))
        if url == str(self._scope.start):
            self.reading.language = language
        elif (
            folder
            and self.reading.language
            and folder.startswith(language or "?")
            and language != self.reading.language
        ):
            self._foreign[folder] += 1

    def _read(self, url: str, known: SitePage | None) -> SitePage | None:
        since = {"If-None-Match": known.etag, "If-Modified-Since": known.modified} if known else {}
        conditions = {name: value for name, value in since.items() if value and value.isascii()}
        fetched = self._fetcher.get(url, self._fetcher.allows, conditions)
        if fetched.status == 304 and known:
            return known
        if fetched.status in (401, 403):
            return SitePage(url=url, unusable="sign_in")
        if fetched.status in (404, 410):
            self.reading.passed_over["missing"].append(url)
        elif fetched.status != 200:
            raise Failed(f"the site answered {fetched.status}")
        elif "html" in fetched.headers.get("content-type", "html").lower():
            return page_of(fetched, self._scope)
        return None
