"""The help centres of Zendesk and Chatwoot, read through the lists of articles that they give anyone."""

import json
import re
from collections.abc import Iterator
from functools import partial
from itertools import count
from typing import Any

import httpx

from tierone.domain.progress import report_progress
from tierone.domain.records.sites import SitePage
from tierone.knowledge.ingest.articles import html, markdown
from tierone.knowledge.ingest.articles.links import absolute
from tierone.knowledge.ingest.limits import MAX_FILE_SIZE, OverLimit
from tierone.knowledge.ingest.publication import is_unpublished
from tierone.knowledge.ingest.sites.crawl import Reading
from tierone.knowledge.ingest.sites.fetching import Elsewhere, Failed, Fetcher, Stopped
from tierone.knowledge.ingest.sites.scope import tidy

_LOCALE = r"[a-z]{2}(?:[-_]\w{2,4})?"
_ZENDESK = re.compile(rf"(?i)/(?:hc|api/v2/help_center)(?:/({_LOCALE}))?(?:/articles(?:\.json)?)?/?")
_CHATWOOT = re.compile(rf"(?i)/hc/([\w-]+)(?:/({_LOCALE}))?(?:/articles(?:\.json)?)?/?")
_SIZE = 100

Record = dict[str, Any]


class ListFailed(Stopped):
    """The site is a help centre, and its list of articles cannot be had whole."""


def read_help_centre(fetcher: Fetcher, url: str, most: int) -> Reading | None:
    """Gives nothing unless the address is the front of one."""
    start, reading = httpx.URL(url), Reading()
    lists = []
    if found := _ZENDESK.fullmatch(start.path):
        path = "/".join(filter(None, ["/api/v2/help_center", found[1], "articles"]))
        lists.append(_zendesk(fetcher, f"{start.join(path)}?page[size]={_SIZE}"))
    if found := _CHATWOOT.fullmatch(start.path):
        lists.append(_chatwoot(fetcher, str(start.join(f"/hc/{found[1]}/{found[2] or 'en'}/articles.json"))))
    for number, (record, page) in enumerate((one for articles in lists for one in articles), 1):
        if number > most:
            raise ListFailed(f"The help centre has more than {most:,} articles: raise TIERONE_SITE_MAX_PAGES.")
        if is_unpublished(record):
            reading.passed_over["unpublished"].append(page.title)
        else:
            _convert(page, reading, is_markdown="content" in record)
        report_progress("Reading articles", number, 0)
    return reading if reading.pages or reading.passed_over else None


def _convert(page: SitePage, reading: Reading, *, is_markdown: bool) -> None:
    try:
        parsed = html.parse(markdown.to_html(page.text) if is_markdown else page.text)
        page.text = html.to_markdown(parsed, partial(absolute, page_url=page.url))
    except OverLimit as cause:
        reading.failed[page.url] = str(cause)
    else:
        reading.pages[page.url] = page


def _zendesk(fetcher: Fetcher, first: str) -> Iterator[tuple[Record, SitePage]]:
    url: str | None = first
    seen = set[str]()
    while url and url not in seen:
        seen.add(url)
        listing, records = _list(fetcher, url, "articles", is_first=url == first)
        yield from ((one, _page(one, one.get("id"), one.get("html_url"), "body", url)) for one in records)
        meta, links = (one if isinstance(one := listing.get(name), dict) else {} for name in ("meta", "links"))
        following = (links.get("next") if meta.get("has_more") else listing.get("next_page")) if records else None
        url = tidy(str(following), url) if following else None


def _chatwoot(fetcher: Fetcher, url: str) -> Iterator[tuple[Record, SitePage]]:
    """Older versions give the same page whatever is asked for."""
    seen = set[str]()
    for number in count(1):
        records = _list(fetcher, f"{url}?page={number}&per_page={_SIZE}", "payload", is_first=number == 1)[1]
        if not (new := [one for one in records if str(one.get("id")) not in seen]):
            return
        seen.update(str(one.get("id")) for one in new)
        for one in new:
            yield (
                one,
                _page(one, one.get("slug") or one.get("id"), f"/{str(one.get('link')).lstrip('/')}", "content", url),
            )


def _list(fetcher: Fetcher, url: str, name: str, *, is_first: bool) -> tuple[Record, list[Record]]:
    """A first page that is no such list shows that the site is of another kind."""
    try:
        if not fetcher.scope.has_host(url):
            raise Elsewhere(url)
        listing = json.loads(fetcher.get(url, fetcher.scope.has_host, most=MAX_FILE_SIZE).body)
        return listing, [dict(one) for one in listing[name]]
    except Failed as cause:
        raise ListFailed(f"The list of articles cannot be read: {cause}.") from None
    except (Elsewhere, ValueError, TypeError, KeyError, RecursionError):
        if not is_first:
            raise ListFailed(f"The list of articles broke off at {url}.") from None
        return {}, []


def _page(record: Record, key: object, link: object, body: str, base: str) -> SitePage:
    title = " ".join(str(record.get("title") or "").split())[:1_000]
    return SitePage(url=tidy(str(link), base) or base, key=str(key), title=title, text=str(record.get(body) or ""))
