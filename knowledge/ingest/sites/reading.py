"""Reading a whole site, and judging what its absences prove."""

from collections.abc import Mapping
from dataclasses import dataclass

import httpx

from tierone.domain.errors import Refused
from tierone.domain.learning.sources import Source
from tierone.domain.records.sites import SitePage
from tierone.domain.settings.site_settings import SiteSettings
from tierone.knowledge.ingest.sites.articles import articles_of, notes_on
from tierone.knowledge.ingest.sites.crawl import Crawl, Reading
from tierone.knowledge.ingest.sites.fetching import Failed, Fetcher, Stopped
from tierone.knowledge.ingest.sites.help_centres import ListFailed, read_help_centre
from tierone.knowledge.ingest.sites.scope import Scope

# Above this share of failed pages, the site is taken to be having an outage.
_FAILING = 0.1
_FAILURES_NAMED = 10


@dataclass(frozen=True)
class SiteResult:
    sources: list[Source]
    pages: dict[str, SitePage]
    is_whole: bool
    """Whether a page that it lacks is really gone."""
    unsure_of: set[str]
    """The addresses that could not be read this time."""
    errors: list[str]
    warnings: list[str]


def read_site(url: str, known: Mapping[str, SitePage], limits: SiteSettings, *, may_be_private: bool) -> SiteResult:
    scope = Scope.of(url)
    with httpx.Client() as http:
        reading = _read(Fetcher(http, scope, limits, may_be_private=may_be_private), url, known, limits.site_max_pages)
    sources = articles_of(reading, scope, known)
    errors = [f"{one}: {cause}" for one, cause in list(reading.failed.items())[:_FAILURES_NAMED]]
    errors += [f"{len(reading.failed):,} pages failed in all."] * (len(reading.failed) > _FAILURES_NAMED)
    errors += [reading.stopped] if reading.stopped else []
    is_whole = not reading.stopped and len(reading.failed) <= max(_FAILING * len(reading.pages), 1) and bool(sources)
    unsure_of = {*reading.failed, *reading.passed_over["script"]}
    notes = list(notes_on(reading))
    if not (sources or errors):
        errors, notes = [" ".join([f"{url} gave no article.", *notes])], []
    return SiteResult(sources, reading.pages, is_whole, unsure_of, errors, notes)


def _read(fetcher: Fetcher, url: str, known: Mapping[str, SitePage], most: int) -> Reading:
    crawl = Crawl(fetcher, known, most)
    try:
        fetcher.read_robots()
        if found := read_help_centre(fetcher, url, most):
            return found
        start = crawl.visit(url) if fetcher.allows(url) else None
        if url in crawl.reading.failed:
            raise Stopped(f"{url}: {crawl.reading.failed.pop(url)}")
        # A help centre's own host leads on to its front page, and Zendesk may keep robots off that.
        front = str(httpx.URL(url).join("/hc")) if start and start.unusable == "sign_in" else start and start.url
        if front and front != url and fetcher.scope.holds(front) and (found := read_help_centre(fetcher, front, most)):
            return found
        crawl.reading.passed_over["robots"] += [] if fetcher.allows(url) else [url]
        crawl.walk(start)
    except ListFailed as cause:
        return Reading(stopped=str(cause))
    except Failed as cause:
        crawl.reading.stopped = f"{url}: {cause}"
    except (Stopped, Refused) as cause:
        crawl.reading.stopped = str(cause)
    return crawl.reading
