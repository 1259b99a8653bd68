"""HTML as a tree that is small enough to work on, and quick to change."""

import warnings
from collections.abc import Mapping

from bs4 import BeautifulSoup, Tag, UnusualUsageWarning
from bs4.element import PageElement
from lxml import etree

from tierone.knowledge.ingest.limits import MAX_NESTING, MAX_TAGS, OverLimit

# Many steps look at all of a tag's ancestors, so one that stands deeper than this counts for more than one.
_USUAL_DEPTH = 20
_MOST_ATTRIBUTES = 1_000


def tree_of(html: str) -> BeautifulSoup:
    check_size(html, MAX_NESTING)
    with warnings.catch_warnings(action="ignore", category=UnusualUsageWarning):
        return BeautifulSoup(html, "lxml", element_classes={Tag: _Tag})


def check_size(html: str, deepest: int) -> None:
    """Raises OverLimit before any tree is built."""
    parser = etree.HTMLParser(target=_SizeCheck(deepest), encoding="utf-8")
    parser.feed(html.encode(errors="replace") or b" ")
    parser.close()


class _SizeCheck:
    """Takes a parser's events, and raises OverLimit at the first tag that is past a limit."""

    def __init__(self, deepest: int) -> None:
        self._deepest, self._depth, self._tags = deepest, 0, 0.0

    def start(self, name: str, attributes: Mapping[str, str]) -> None:
        self._depth += 1
        if self._depth > self._deepest:
            raise OverLimit(f"it is nested more than {self._deepest:,} levels deep")
        if len(attributes) > _MOST_ATTRIBUTES:
            raise OverLimit(f"one of its tags has over the limit of {_MOST_ATTRIBUTES:,} attributes")
        self._count(len(attributes))

    def end(self, name: str) -> None:
        self._depth -= 1

    def comment(self, text: str) -> None:
        self._count(0)

    def close(self) -> None:
        pass

    def _count(self, attributes: int) -> None:
        self._tags += max(1, self._depth / _USUAL_DEPTH, attributes / 10)
        if self._tags > MAX_TAGS:
            raise OverLimit(f"it has over the limit of {MAX_TAGS:,} tags")


class _Tag(Tag):
    """The library looks for a child from the first one on, so changing them all takes the square of their number."""

    _last_found = 0

    def index(self, element: PageElement) -> int:
        """Changes run through a page in order, so the child is looked for around the last one."""
        children, reach = self.contents, 4
        while True:
            for place in range(max(self._last_found - reach, 0), min(self._last_found + reach, len(children))):
                if children[place] is element:
                    self._last_found = place
                    return place
            if reach > len(children) + self._last_found:
                raise ValueError("it is not a child of this tag")
            reach *= 4
