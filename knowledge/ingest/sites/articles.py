"""Choosing a site's articles from among its pages, and saying what was passed over."""

import re
from collections import Counter
from collections.abc import Iterator, Mapping
from functools import partial

from tierone.domain.learning.sources import Source
from tierone.domain.records.sites import SitePage
from tierone.knowledge.ingest.copies import locale_in, old_versions, without_locale
from tierone.knowledge.ingest.sites.crawl import Reading
from tierone.knowledge.ingest.sites.pages import MARKDOWN_LINK, without_content
from tierone.knowledge.ingest.sites.scope import Scope
from tierone.models.local.language import language_of

WHY = {
    "script": "needing JavaScript to show any text",
    "sign_in": "needing a sign-in, or closed to robots",
    "language": "in another language",
    "version": "of an old version",
    "unpublished": "in draft or restricted",
    "robots": "forbidden by robots.txt",
    "redirect": "leading to another site or path",
    "missing": "not found",
    "links": "holding only links",
    "empty": "holding no text",
}

_SMALL_PRINT = re.compile(r"(?i)©|copyright|all rights reserved|\bcookies?\b|powered by")
_ON_MOST_PAGES, _FEWEST_PAGES, _NAMED, _LONGEST_ID = 0.6, 2, 3, 400


def articles_of(reading: Reading, scope: Scope, known: Mapping[str, SitePage]) -> list[Source]:
    """What it leaves out is added to the reading's `passed_over`."""
    pages = _once_each(reading.pages, scope)
    common = _common_blocks({page.text for page in [*known.values(), *pages.values()] if not page.unusable})
    texts = {path: _without_boilerplate(page.text, common) for path, page in pages.items()}
    for choose in (partial(_unusable, texts), partial(_translations, own=reading.language), _old):
        for path, why in list(choose(pages)):
            reading.passed_over[why].append(pages.pop(path).url)
    distinct = {(pages[path].title, texts[path]): path for path in sorted(pages, key=lambda one: (-len(one), one))}
    return [
        Source(id=path[:_LONGEST_ID], title=title or path[:_LONGEST_ID], text=text[:2_000_000], url=pages[path].url)
        for (title, text), path in sorted(distinct.items(), key=lambda pair: pair[1])
    ]


def notes_on(reading: Reading) -> Iterator[str]:
    for why, words in WHY.items():
        if found := reading.passed_over.get(why):
            named = ", ".join(found[:_NAMED]) + f", and {len(found) - _NAMED:,} more" * (len(found) > _NAMED)
            yield f"Passed over {len(found):,} page{'s' * (len(found) > 1)} as {words}: {named}."


def _once_each(fetched: Mapping[str, SitePage], scope: Scope) -> dict[str, SitePage]:
    """By path. A page that names another as its original goes if that has the same title."""
    pages = {page.key or scope.path_of(page.url): page for page in reversed(list(fetched.values()))}
    titles = {page.url: page.title for page in pages.values() if page.canonical in (None, page.url)}
    return {
        path: page
        for path, page in pages.items()
        if page.url in titles or titles.get(page.canonical or "") != page.title
    }


def _unusable(texts: Mapping[str, str], pages: Mapping[str, SitePage]) -> list[tuple[str, str]]:
    return [(path, why) for path, page in pages.items() if (why := page.unusable or without_content(texts[path]))]


def _old(pages: Mapping[str, SitePage]) -> list[tuple[str, str]]:
    return [(path, "version") for path in sorted(old_versions(pages))]


def _translations(pages: Mapping[str, SitePage], own: str) -> Iterator[tuple[str, str]]:
    """The site's language is that of its start, or else English, or else the most used."""
    languages = {path: _language_of(path, page) for path, page in pages.items() if not page.key}
    used = Counter(languages.values())
    own = next((one for one in (own, "en") if one in used), max(used, key=used.__getitem__, default=""))
    yield from ((path, "language") for path, language in languages.items() if language != own)
    kept = set[str]()
    for path in sorted(
        (one for one in languages if languages[one] == own), key=lambda one: (len(one), "-us/" not in one)
    ):
        if without_locale(path) in kept and locale_in(path).startswith(own):
            yield path, "language"
        kept.add(without_locale(path))


def _language_of(path: str, page: SitePage) -> str:
    """A template may name one language on every page, so the words decide where the folder suggests another."""
    declared, folder = page.language.partition("-")[0], locale_in(path)[:2]
    if declared and folder in ("", declared):
        return declared
    found = language_of(MARKDOWN_LINK.sub("", page.text)).replace("und", "en")
    return found if found == folder or not declared else declared


def _common_blocks(texts: set[str]) -> set[str]:
    counts = Counter(block for text in texts for block in set(text.split("\n\n")))
    return {block for block, count in counts.items() if count >= max(_ON_MOST_PAGES * len(texts), _FEWEST_PAGES)}


def _without_boilerplate(text: str, common: set[str]) -> str:
    """Menus and small print that no markup names are known by standing at the edges of most pages."""
    blocks = text.split("\n\n")
    own = [place for place, block in enumerate(blocks) if block not in common] or [0, len(blocks)]
    start = own[0] if blocks[own[0]].startswith("#") else 0
    ending = [block for block in blocks[own[-1] + 1 :] if not _is_small_print(block)]
    return "\n\n".join([*blocks[start : own[-1] + 1], *ending]).strip()


def _is_small_print(block: str) -> bool:
    words = re.findall(r"[^\W\d_]+", MARKDOWN_LINK.sub("", block))
    return not re.match(r"\d+\. |\|", block) and (bool(_SMALL_PRINT.search(block)) or len(words) < 3)
