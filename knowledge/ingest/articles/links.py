"""The addresses of a folder's pages, and of the links between them."""

import posixpath
import re
from collections.abc import Mapping
from dataclasses import dataclass
from urllib.parse import quote, unquote, urljoin, urlsplit

_PAGE_EXTENSION = re.compile(r"(?i)\.(?:mdx?|markdown|html?)$")


def absolute(href: str, page_url: str | None = None) -> str | None:
    """Where a link leads, or None if it stays in the page or leads nowhere that a customer can follow."""
    if not href or href.startswith("#"):
        return None
    try:
        url = urljoin(page_url or "", href)
    except ValueError:
        return None
    return url if re.match(r"(?i)https?://\S|mailto:|tel:", url) else None


@dataclass(frozen=True)
class Site:
    """`slugs` has every document's id, with the slug from its front matter or else an empty string."""

    base_url: str | None
    slugs: Mapping[str, str]

    def url_of(self, page_id: str) -> str | None:
        slug = self.slugs.get(page_id)
        # As in Docusaurus, a slug takes the place of the file's name, or of its whole path if it starts with a slash.
        return self._address(posixpath.join(posixpath.dirname(page_id), unquote(slug)) if slug else page_id)

    def resolve(self, href: str, page_id: str, page_url: str | None) -> str | None:
        url = absolute(href, page_url)
        if url is None or not self.base_url or absolute(href) or href.startswith("//"):
            return url
        link = urlsplit(href)
        path = unquote(link.path)
        target = posixpath.normpath(posixpath.join(posixpath.dirname(page_id), _PAGE_EXTENSION.sub("", path)))
        # Site generators also look for a page from the top of the folder.
        for candidate in (target.lstrip("/"), _PAGE_EXTENSION.sub("", path).strip("/")):
            if candidate in self.slugs:
                return f"{self.url_of(candidate)}{'#' if link.fragment else ''}{link.fragment}"
        return re.sub(r"(?i)\.mdx?(?=$|[#?])", "", url)

    def _address(self, path: str) -> str | None:
        # Web servers show an index page at the address of its folder.
        path = re.sub(r"(^|/)_?index$", r"\1", path.lstrip("/"))
        return f"{self.base_url.rstrip('/')}/{quote(path, errors='replace')}" if self.base_url else None
