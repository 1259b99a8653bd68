"""Taking pictures out of a page, with the words that make no sense without them."""

import re

from bs4.element import NavigableString, Tag

_POINTS_TO_PICTURE = re.compile(
    r"(?i)(?:^|(?<=[.!?] ))[^.!?]{0,80}\b(?:looks? (?:something )?like(?: this| so| below)?|screenshot(?: below)?"
    r"|here['’]s an example[^.!?]{0,40}):\s*$"
)


def replace_images(article: Tag) -> None:
    """An icon in a sentence is often the only name of a button, as in "click <img alt=Settings>"."""
    for figure in article.select("figure:not(:has(table, pre, blockquote, ol, ul))"):
        for caption in figure.find_all("figcaption"):
            caption.extract()
    for image in article.find_all("img"):
        name = " ".join(str(image.get("alt", "")).split())
        line = image.find_parent(["p", "li", "td", "dd", "div"])
        before = image.find_previous(string=re.compile(r"\S"))
        in_sentence = line and before and any(parent is line for parent in before.parents)
        is_name = re.fullmatch(r"[^\d_./]{1,30}", name) and not re.search(
            r"(?i:^image$|screenshot)|[a-z][A-Z]|^[A-Z]{2} [a-z]", name
        )
        if in_sentence and is_name and before and before.rstrip()[-1] not in ".:!?)" and not _is_named(before, name):
            image.replace_with(f" {name} ")
        else:
            _remove_pointers(image, before)
            image.extract()


def _is_named(before: str, name: str) -> bool:
    """Whether the words before an icon already say what it is."""
    return bool(set(before.lower().split()[-3:]) & set(name.lower().split()) - {"the"})


def _remove_pointers(image: Tag, before: NavigableString | None) -> None:
    """A sentence may lead into the picture, and Markdown's caption is a line in italics under it."""
    holder = image.find_parent("p")
    is_alone = holder is not None and not holder.get_text(strip=True)
    under = holder.find_next_sibling() if holder and is_alone else image.find_next_sibling()
    caption = under if under is None or under.name in ("em", "i") else under.find(["em", "i"])
    if (
        under
        and caption
        and caption.get_text(strip=True) == (under if is_alone else holder or under).get_text(strip=True)
    ):
        under.extract()
    following = image.find_next(string=re.compile(r"\S"))
    introduces_more = following and following.find_parent(["pre", "code", "li", "table"])
    if before and before.parent and not introduces_more and (kept := _POINTS_TO_PICTURE.sub("", before)) != before:
        # Where the sentence began before this piece of text, cutting it would leave half.
        before.replace_with(kept if kept or not before.previous_sibling else str(before))
