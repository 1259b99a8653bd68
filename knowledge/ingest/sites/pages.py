"""One fetched page as an article, or as the reason why it is none."""

import re
from functools import partial

from bs4 import BeautifulSoup
from bs4.dammit import EncodingDetector

from tierone.domain.encoding import decode
from tierone.domain.records.sites import SitePage, Unusable
from tierone.knowledge.ingest.articles import html
from tierone.knowledge.ingest.articles.links import absolute
from tierone.knowledge.ingest.limits import OverLimit
from tierone.knowledge.ingest.outline import first_heading
from tierone.knowledge.ingest.sites.fetching import Failed, Fetched
from tierone.knowledge.ingest.sites.scope import Scope, tidy

MARKDOWN_LINK = re.compile(r"\[[^\]\n]{0,500}+\]\([^)\s]{0,2000}+\)|<https?://[^\s<>]+>")

_MOST_LINKS = 3_000
# In words.
_SHELL, _SIGN_IN_FORM, _MANY_LINKS = 30, 60, 15


def page_of(fetched: Fetched, scope: Scope) -> SitePage:
    try:
        return _read(fetched, scope)
    except OverLimit as cause:
        raise Failed(str(cause)) from None


def _read(fetched: Fetched, scope: Scope) -> SitePage:
    charset = re.search(r"""charset=["']?([\w-]+)""", fetched.headers.get("content-type", ""))
    declared = charset[1] if charset else EncodingDetector.find_declared_encoding(fetched.body, is_html=True)
    page = html.parse(decode(fetched.body, declared).replace("\0", ""))
    base = next((tidy(str(tag["href"]), fetched.url) for tag in page.select("base[href]")), None) or fetched.url
    links = [tidy(str(tag["href"]), base) for tag in page.select("a[href]", limit=_MOST_LINKS)] + _refreshed_to(
        page, base
    )
    title, heading = html.page_title(page), page.h1.get_text(" ", strip=True) if page.h1 else ""
    language, canonical = str(page.html.get("lang", "")) if page.html else "", html.canonical_link(page)
    has_script, has_password = bool(page.script), bool(page.select_one("input[type=password i]"))
    text = html.to_markdown(page, partial(absolute, page_url=base), is_web_page=True)
    return SitePage(
        url=fetched.url,
        title=" ".join((_without_site_name(title, heading) or first_heading(text)).split())[:1_000],
        text=text,
        language=language.strip().lower().replace("_", "-")[:12],
        canonical=tidy(canonical) if canonical else None,
        links=[url for url in dict.fromkeys(links) if url and scope.may_be_page(url)],
        unusable=_why_unusable(text, has_script=has_script, has_password=has_password),
        etag=fetched.headers.get("etag"),
        modified=fetched.headers.get("last-modified"),
    )


def _refreshed_to(page: BeautifulSoup, base: str) -> list[str | None]:
    contents = (str(tag.get("content", "")) for tag in page.select("meta[http-equiv=refresh i]"))
    return [tidy(found[1], base) for one in contents if (found := re.search(r"""(?i)url=['"]?([^'"]+)""", one))]


def _without_site_name(title: str, heading: str) -> str:
    parts = re.split(r" [|–—·•»] ", title)
    return heading if heading in parts or title.endswith(f" - {heading}") else parts[0]


def without_content(text: str) -> Unusable | None:
    """A front page or a category's is little but links."""
    words, links = _size(text)
    return "links" if words < 2 * min(links, _MANY_LINKS) else None if words else "empty"


def _why_unusable(text: str, *, has_script: bool, has_password: bool) -> Unusable | None:
    words, links = _size(text)
    if has_password and words < _SIGN_IN_FORM:
        return "sign_in"
    is_shell = not (links or words) or (words < _SHELL and re.search(r"(?im)enable javascript|^loading\W*$", text))
    return "script" if has_script and is_shell else None


def _size(text: str) -> tuple[int, int]:
    """Gives the number of its words outside headings and links, and the number of its links."""
    body = re.sub(r"(?m)^#+ .*$", "", text)
    return len(re.findall(r"[^\W\d_]{1,12}", MARKDOWN_LINK.sub("", body))), len(MARKDOWN_LINK.findall(body))
