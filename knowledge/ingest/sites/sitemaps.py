"""The pages that a site lists in its sitemaps."""

from collections import deque
from collections.abc import Iterator
from contextlib import suppress
from io import BytesIO

from lxml import etree

from tierone.knowledge.ingest.limits import MEGABYTE
from tierone.knowledge.ingest.sites.fetching import Elsewhere, Failed, Fetcher, Stopped
from tierone.knowledge.ingest.sites.scope import tidy

_MAX_SIZE, _MOST_SITEMAPS, _MOST_PAGES = 50 * MEGABYTE, 100, 100_000


def listed_pages(fetcher: Fetcher) -> list[str]:
    """Those within the scope. A sitemap that fails ends the reading, since its pages would seem to be gone."""
    scope, pages = fetcher.scope, dict[str, None]()
    usual = [f"{scope.folder}sitemap.xml", "/sitemap.xml"]
    usual += [scope.start.path] if scope.start.path.endswith((".xml", ".xml.gz")) else []
    named = (tidy(one, str(scope.start)) for one in [*fetcher.robots.sitemaps, *usual])
    waiting, seen = deque(url for url in named if url), set[str]()
    while waiting and len(seen) < _MOST_SITEMAPS and len(pages) < _MOST_PAGES:
        if (url := waiting.popleft()) in seen or not scope.has_host(url):
            continue
        seen.add(url)
        try:
            body = fetcher.get(url, scope.has_host, most=_MAX_SIZE).body
        except Elsewhere:
            continue
        except Failed as cause:
            raise Stopped(f"The sitemap {url} cannot be read: {cause}.") from None
        for kind, found in _entries(body, url):
            if kind == "sitemap":
                waiting.append(found)
            elif scope.may_be_page(found):
                pages[found] = None
    return list(pages)


def _entries(body: bytes, base: str) -> Iterator[tuple[str, str]]:
    """Many sites answer any address with a page, which lists nothing."""
    with suppress(etree.XMLSyntaxError):
        kinds = ("{*}url", "{*}sitemap")
        for _, entry in etree.iterparse(BytesIO(body.lstrip()), tag=kinds, resolve_entities=False, recover=True):
            if url := tidy(entry.findtext("{*}loc") or "", base):
                yield etree.QName(entry).localname, url
            entry.clear()
