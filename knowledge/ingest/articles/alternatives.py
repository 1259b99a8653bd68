"""Text that a page shows to only some readers. Without the page's scripts it would run together, so it is labelled."""

import re
from collections import defaultdict
from itertools import islice

from bs4 import BeautifulSoup, Tag

from tierone.knowledge.ingest.articles.boilerplate import HEADINGS

_CONDITIONS = ("data-for", "data-platform", "data-platforms", "data-os")
_PLATFORMS = {
    "win": "Windows", "windows": "Windows", "mac": "Mac", "macos": "Mac", "osx": "Mac", "linux": "Linux",
    "android": "Android", "ios": "iOS", "web": "Web", "desktop": "Desktop", "mobile": "Mobile",
}  # fmt: skip
# The selectors of a set of tabs' labels and of its panels: by ARIA role, as Material for MkDocs has it, and by name.
_TABS = (
    ("[role=tab]", "[role=tabpanel]"),
    (".tabbed-labels > label", ".tabbed-block"),
    (".tabs-link, .tab-link, .nav-tabs a", ".tab, .tab-pane"),
)
_TABS_DEPTH = 5


def label_tabs(page: BeautifulSoup) -> None:
    """Moves the name of each tab from the row of tabs to the top of its panel."""
    for label_selector, panel_selector in _TABS:
        labels, panels_in = page.select(label_selector), defaultdict[int, list[Tag]](list)
        for panel in page.select(panel_selector) if labels else ():
            for parent in panel.parents:
                panels_in[id(parent)].append(panel)
        # Backwards, so that tabs inside a panel are paired before the tabs around it.
        for label in reversed(labels):
            for panels in (panels_in[id(parent)] for parent in islice(label.parents, _TABS_DEPTH)):
                while panels and panels[-1].has_attr("data-labelled"):
                    panels.pop()
                if panels:
                    panels[-1]["data-labelled"] = "yes"
                    panels[-1].insert(0, _caption(page, label.extract().get_text(" ", strip=True)))
                    break


def label_platforms(page: BeautifulSoup) -> None:
    tags = page.select(", ".join(f"[{name}]" for name in _CONDITIONS))
    for tag in tags:
        # "Not version 122" is for those who have yet to update, and the present wording stands beside it.
        if re.fullmatch(r"not [a-z]+\d+", _condition(tag)) and not _platforms(tag):
            tag.extract()
    labelled = [tag for tag in tags if _platforms(tag) and tag.get_text(strip=True)]
    followed = [_is_followed(tag) for tag in labelled]
    for tag, is_followed in zip(labelled, followed, strict=True):
        if tag.name == "span" and not tag.find(["p", "ul", "ol", "div"]):
            _label_words(tag, is_followed)
        elif tag.name in ("li", "p", "td"):
            tag.insert(0, f"({_platforms(tag)}) ")
        elif items := tag.find_all("li", recursive=False):
            for item in items:
                item.insert(0, f"({_platforms(tag)}) ")
        else:
            _label_passage(page, tag)


def _condition(tag: Tag) -> str:
    return next((str(tag[name]).strip().lower() for name in _CONDITIONS if tag.has_attr(name)), "")


def _platforms(tag: Tag) -> str:
    """Such as "Windows 10, Mac" or "not Linux". Empty if the condition names no platform."""
    condition = _condition(tag)
    terms = re.findall(r"([a-z]+)(\d*)", condition)
    names = ", ".join(f"{_PLATFORMS[name]} {version}".strip() for name, version in terms if name in _PLATFORMS)
    return f"not {names}" if names and condition.startswith("not ") else names


def _is_followed(tag: Tag) -> bool:
    """Whether the next words are the same thing said for another platform."""
    following = next((node for node in tag.next_siblings if node.get_text().strip() or _is_break(node)), None)
    return isinstance(following, Tag) and _platforms(following) not in ("", _platforms(tag))


def _is_break(node: object) -> bool:
    return isinstance(node, Tag) and node.name == "br"


def _label_words(tag: Tag, is_followed: bool) -> None:
    """Gives "Exit (Windows) / Quit (Mac)". Whole sentences read better with the label first."""
    words = tag.get_text()
    if words.strip()[0].isupper() and words.strip().endswith(".") and len(words.split()) > 2:
        tag.insert(0, f" ({_platforms(tag)}) ")
        tag.append(" ")
        return
    last = [text for text in tag.find_all(string=True) if text.strip()][-1]
    ending = last[len(last.rstrip().rstrip(",.:;")) :] if len(words.strip()) > 1 and last.parent is tag else ""
    last.replace_with(last.removesuffix(ending))
    tag.append(f" ({_platforms(tag)}){' / ' if is_followed else ending}")


def _label_passage(page: BeautifulSoup, tag: Tag) -> None:
    headings = tag.find_all(HEADINGS)
    if not headings or not tag.get_text().strip().startswith(headings[0].get_text().strip()):
        tag.insert(0, _caption(page, _platforms(tag).replace("not ", "Except on ")))
    for heading in headings:
        heading.append(f" ({_platforms(tag)})")


def _caption(page: BeautifulSoup, words: str) -> Tag:
    return page.new_tag("p", string=f"{words}:" if words else "")
