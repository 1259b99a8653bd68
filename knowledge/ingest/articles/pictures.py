"""Taking pictures out of a page, with the words that make no sense without them."""

import re
from collections.abc import Iterable
from itertools import islice

from bs4.element import NavigableString, PageElement, Tag

_POINTS_TO_PICTURE = re.compile(
    r"(?i)(?:^|(?<=[.!?] ))[^.!?]{0,80}\b(?:looks? (?:something )?like(?: this| so| below)?|screenshot(?: below)?"
    r"|here['’]s an example[^.!?]{0,40}):\s*$"
)
_ITALICS = ("em", "i")
# How far from a picture its words are looked for, in nodes and in characters. A page may have thousands in a row.
_NEAR, _SENTENCE = 100, 400


def replace_images(article: Tag) -> None:
    """An icon in a sentence is often the only name of a button, as in "click <img alt=Settings>"."""
    for figure in article.select("figure:not(:has(table, pre, blockquote, ol, ul))"):
        for caption in figure.find_all("figcaption"):
            caption.extract()
    for image in article.find_all("img"):
        name = " ".join(str(image.get("alt", "")).split())
        line = image.find_parent(["p", "li", "td", "dd", "div"])
        before = _first_words(image.previous_elements)
        in_sentence = line and before and any(parent is line for parent in before.parents)
        is_name = re.fullmatch(r"[^\d_./]{1,30}", name) and not re.search(
            r"(?i:^image$|screenshot)|[a-z][A-Z]|^[A-Z]{2} [a-z]", name
        )
        lead = before[-_SENTENCE:].rstrip() if before else ""
        if in_sentence and is_name and lead[-1:] not in ".:!?)" and not _is_named(lead, name):
            image.replace_with(f" {name} ")
        else:
            _remove_pointers(image, before)
            image.extract()


def _first_words(nodes: Iterable[PageElement]) -> NavigableString | None:
    texts = (node for node in islice(nodes, _NEAR) if isinstance(node, NavigableString))
    return next((text for text in texts if text[:_SENTENCE].strip() or text[-_SENTENCE:].strip()), None)


def _first_tag(nodes: Iterable[PageElement], names: tuple[str, ...] = ()) -> Tag | None:
    tags = (node for node in islice(nodes, _NEAR) if isinstance(node, Tag))
    return next((tag for tag in tags if tag.name in names or not names), None)


def _opening(tag: Tag) -> str:
    return "".join(node[:_SENTENCE].strip() for node in islice(tag.descendants, _NEAR) if type(node) is NavigableString)


def _is_named(before: str, name: str) -> bool:
    """Whether the words before an icon already say what it is."""
    return bool(set(before.lower().split()[-3:]) & set(name.lower().split()) - {"the"})


def _remove_pointers(image: Tag, before: NavigableString | None) -> None:
    """A sentence may lead into the picture, and Markdown's caption is a line in italics under it."""
    holder = image.find_parent("p")
    is_alone = holder is not None and not _opening(holder)
    under = _first_tag((holder if holder and is_alone else image).next_siblings)
    caption = under if under is None or under.name in _ITALICS else _first_tag(under.descendants, _ITALICS)
    if under and caption and _opening(caption) == _opening(under if is_alone else holder or under):
        under.extract()
    following = _first_words(image.next_elements)
    introduces_more = following and following.find_parent(["pre", "code", "li", "table"])
    pointer = _POINTS_TO_PICTURE.search(before, max(len(before) - _SENTENCE, 0)) if before else None
    if before and before.parent and pointer and not introduces_more:
        kept = before[: pointer.start()]
        # Where the sentence began before this piece of text, cutting it would leave half.
        before.replace_with(kept if kept or not before.previous_sibling else str(before))
