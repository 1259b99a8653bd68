"""Finds the article in a web page, and removes what stands around and inside it."""

import re

from bs4 import BeautifulSoup, Tag

HEADINGS = ["h1", "h2", "h3", "h4", "h5", "h6"]

_NEVER_TEXT = re.compile("^(?:head|title|script|style|noscript|template|svg|iframe|object|video|audio|canvas|select)$")
# Narrowest first: the marks that help desks and site generators put on an article's body, then HTML's own.
_BODIES = (
    "[itemprop=articleBody], .article-body, .article_body, .article-content, .entry-content, .post-content,"
    " .theme-doc-markdown, .markdown-body, .md-content__inner",
    "article",
    "main, [role=main]",
    "#content, #main-content, #main",
)
_ROLES = {"navigation", "banner", "contentinfo", "search", "dialog", "complementary", "toolbar", "tooltip"}
_NAMES = re.compile(
    r"(?:^|-)(?:toc|table-of-contents|breadcrumbs?|nav|navbar|navigation|sidebar|footer|pagination|pager"
    r"|cookie-(?:banner|notice|consent|bar)|share|sharing|sharedaddy|social|feedback|votes?|reactions?|related"
    r"|relatives|relatedposts|comments|subscribe|newsletter|byline|author|(?:article|entry|post)-meta|last-updated"
    r"|edit-this-page|skip-link|headerlink|hash-link|linenos|sr-only|visually-hidden|screen-reader-text"
    r"|site-header|material-icons)(?:-|$)"
)
_CONSENT = re.compile("(?i)cookie|consent|onetrust|gdpr|cc-window")
_PROMPT = re.compile(
    r"(?i)(?:(?:was|is) this \w* ?(?:helpful|useful)|did (?:this|you find) (?:\w+ )?(?:answer|help|useful))[^.]{0,40}"
    r"|\d+ out of \d+ found this helpful|(?:back|return) to top|edit this page|skip to (?:main )?content"
)
_LINK_LIST_TITLE = re.compile(
    r"(?i)(?:(?:table of )?contents|on this page|in this (?:article|guide|page)\b.{0,40}|jump to\b.{0,20}):?"
)


def article_of(page: BeautifulSoup) -> Tag:
    whole = page.select_one("main, [role=main]") or page.body or page
    for selector in _BODIES:
        found = page.select(selector)
        longest = max(found, key=_length, default=None)
        if longest is None or not _length(longest):
            continue
        # Several of a size are the entries of one page, and a small <article> is a teaser for another.
        rivals = sum(_length(tag) for tag in found if not _holds(longest, tag))
        is_teaser = selector == "article" and _length(longest) < _length(whole) / 5
        if _length(longest) > 2 * rivals and not is_teaser:
            return longest
    return whole


def remove_code_and_media(page: BeautifulSoup) -> None:
    for icon in page.select("svg[aria-label]"):
        icon.replace_with(page.new_tag("img", alt=str(icon["aria-label"])))
    for tag in page.find_all(_NEVER_TEXT):
        tag.extract()


def remove_boilerplate(article: Tag) -> None:
    # A wrapper may be named for what stands beside the article, as in class="has-sidebar".
    most = _length(article) / 2
    for tag in article.find_all(True):
        if tag.name == "nav" or (_is_boilerplate(tag) and _length(tag) <= most):
            tag.extract()
    for tag in article.find_all(["p", "div", "span", "a", "section", "form", *HEADINGS]):
        if _PROMPT.fullmatch(tag.get_text(" ", strip=True)) and not tag.find_parent(["li", "p", "td"]):
            tag.extract()


def remove_contents_lists(article: Tag) -> None:
    """A list of nothing but links into the same page is a table of contents, whatever it is called."""
    found = []
    for tag in article.find_all(["ul", "ol"]):
        links = [one for one in tag.descendants if isinstance(one, Tag) and _leads_into_page(one)]
        if len(links) > 1 and sum(map(_length, links)) >= 0.95 * _length(tag) and not tag.find_parent("li"):
            title = tag.find_previous_sibling(True)
            words = title.get_text(" ", strip=True) if title else ""
            if title and (_LINK_LIST_TITLE.fullmatch(words) or (words.endswith(":") and "." not in words)):
                found.append(title)
            found.append(tag)
    for tag in found:
        tag.extract()


def _leads_into_page(tag: Tag) -> bool:
    return tag.name == "a" and str(tag.get("href", "")).startswith("#")


def words_of(tag: Tag) -> str:
    return " ".join(tag.get_text().split()).strip("¶# ")


def names_of(tag: Tag) -> list[str]:
    """A tag's classes, with their words joined by hyphens whichever way they were written."""
    return [_hyphenated(name) for name in tag.get_attribute_list("class") if name]


def _hyphenated(name: str) -> str:
    return re.sub(r"(?<=[a-z])(?=[A-Z])|_+", "-", name).lower()


def _is_boilerplate(tag: Tag) -> bool:
    if tag.name == "button":
        return _is_control(tag)
    if tag.name in HEADINGS or tag.name == "code" or tag.find_parent("pre"):
        return "linenos" in names_of(tag)
    if tag.name in ("aside", "header"):
        is_note = re.search("note|callout|admonition|tip|warning|aside--", " ".join(names_of(tag)))
        return not is_note and not (tag.name == "header" and tag.find(HEADINGS) and not tag.find("nav"))
    if _CONSENT.search(f"{tag.get('id', '')} {tag.get('class', '')}") and tag.find("button"):
        return True
    if tag.name in ("footer", "form", "dialog") or tag.get("role") in _ROLES:
        return True
    # An id is often made from a heading, such as "share-a-report", so it counts only when it is the whole name.
    named = tag.name != "section" and _NAMES.fullmatch(_hyphenated(str(tag.get("id", ""))))
    return bool(named or any(_NAMES.search(name) for name in names_of(tag)))


def _is_control(button: Tag) -> bool:
    """In a sentence a button is being named, and on an accordion it is a question. Others are Copy, Print or Yes."""
    if button.find_parent("pre") or "copy" in str(button.attrs).lower():
        return True
    return not (button.find_parent(["p", "li", "td", "summary", *HEADINGS]) or button.has_attr("aria-expanded"))


def _holds(outer: Tag, inner: Tag) -> bool:
    return inner is outer or any(parent is outer for parent in inner.parents)


def _length(tag: Tag) -> int:
    return len(tag.get_text(strip=True))
