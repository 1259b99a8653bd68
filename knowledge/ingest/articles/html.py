"""HTML as clean Markdown. Markdown and Word files pass through here too, so that all come out alike."""

import re
from collections.abc import Callable
from itertools import groupby
from textwrap import indent
from typing import Any

from bs4 import BeautifulSoup, Tag
from bs4.element import NavigableString
from markdownify import MarkdownConverter

from tierone.knowledge.ingest.articles.alternatives import label_platforms, label_tabs
from tierone.knowledge.ingest.articles.anchors import ANCHORED, slug_of
from tierone.knowledge.ingest.articles.boilerplate import (
    HEADINGS,
    article_of,
    names_of,
    remove_boilerplate,
    remove_code_and_media,
    remove_contents_lists,
    words_of,
)
from tierone.knowledge.ingest.articles.pictures import replace_images
from tierone.knowledge.ingest.articles.tables import CELLS, mend_tables, span_of
from tierone.knowledge.ingest.articles.tree import tree_of
from tierone.knowledge.ingest.limits import MAX_TEXT, TOO_LONG, OverLimit

Resolver = Callable[[str], str | None]

_LISTS = ["ol", "ul"]
_SITE_NAME = re.compile(" [-|–—·•»] .")
_INVISIBLE = re.compile("[\u00ad\u200b\u2060\ufeff]")
# Only what Markdown would take for markup is escaped, so that names like my_site stay searchable.
_MARKUP = re.compile(r"[*`]|\\(?!\w)|(?<![^\W_])_|_(?![^\W_])|<(?=[A-Za-z/!?])|&(?=#?\w+;)|\](?=[(:])|~(?=~)")
_LINE_MARKUP = re.compile(r"^(\s*)(#+(?= )|>|[-+](?= )|[-=]{3,}$)")
# Comments that tell Docusaurus which lines of a sample to colour. Its readers never see them.
_HIGHLIGHT = re.compile(r"(?m)^[^\w\n]*highlight-(?:next-line|start|end)[^\w\n]*\n")


def parse(html: str) -> BeautifulSoup:
    """Raises OverLimit if it has too many tags, or they are nested too deep."""
    page = tree_of(html)
    for text in page.find_all(string=_INVISIBLE):
        text.replace_with(type(text)(_INVISIBLE.sub("", text)))
    return page


def page_title(page: BeautifulSoup) -> str:
    """The <title>, without the site's name where a heading shows which part that is."""
    title = words_of(page.head.title) if page.head and page.head.title else ""
    shared = [str(tag.get("content", "")) for tag in page.select('meta[property="og:title"]')]
    for heading in [*map(words_of, page.find_all("h1")), *shared]:
        if heading and title.startswith(heading) and _SITE_NAME.match(title, len(heading)):
            return heading
    return title


def canonical_link(page: BeautifulSoup) -> str | None:
    link = page.select_one('link[rel~=canonical i][href^="http" i]')
    return str(link["href"]).strip().replace(" ", "%20") if link else None


def to_markdown(page: BeautifulSoup, resolve: Resolver, *, is_web_page: bool = False) -> str:
    """`resolve` gives the address of a link, or None to keep only its words. Raises OverLimit."""
    remove_code_and_media(page)
    label_tabs(page)
    label_platforms(page)
    article = article_of(page) if is_web_page else page
    if is_web_page:
        remove_boilerplate(article)
    remove_contents_lists(article)
    for step in (replace_images, _mend_code, _mend_blocks, _note_anchors, _mend_lists, mend_tables):
        step(article)
    _resolve_links(article, resolve)
    _collapse_spaces(article)
    _number_items(article)
    return _Converter().convert_soup(article).strip()


class _Converter(MarkdownConverter):
    def __init__(self) -> None:
        super().__init__(heading_style="atx")
        self._written = 0

    def process_tag(self, node: Tag, parent_tags: set[str] | None = None) -> str:
        """Each list and quote indents all that it holds, so the text is measured as it grows."""
        before = self._written
        text = str(super().process_tag(node, parent_tags))  # type: ignore[misc]
        self._written = before + len(text)
        if self._written > MAX_TEXT:
            raise OverLimit(TOO_LONG)
        return text

    def escape(self, text: str, parent_tags: Any) -> str:
        return _LINE_MARKUP.sub(r"\1\\\2", _MARKUP.sub(r"\\\g<0>", text))

    def convert_hN(self, n: int, el: Tag, text: str, parent_tags: set[str]) -> str:
        anchor = f" {{#{el['id']}}}" if el.get("id") and "_inline" not in parent_tags else ""
        return str(super().convert_hN(n, el, text.strip() + anchor, parent_tags))  # type: ignore[misc]

    def convert_pre(self, el: Tag, text: str, parent_tags: set[str]) -> str:
        code = el.get_text().strip("\n").rstrip()
        fence = "`" * max(3, 1 + max(map(len, re.findall("`+", code)), default=0))
        if "_inline" in parent_tags:
            return f" {fence} {' '.join(code.split())} {fence} "
        return f"\n\n{fence}\n{code}\n{fence}\n\n" if code else ""

    def convert_li(self, el: Tag, text: str, parent_tags: set[str]) -> str:
        """The library would count the items above each one."""
        marker = f"{el.get('data-marker', '-')} "
        return f"{marker}{indent(text.strip(), ' ' * len(marker)).lstrip()}\n" if text.strip() else "\n"

    def convert_tr(self, el: Tag, text: str, parent_tags: set[str]) -> str:
        """The library would search the table for each row."""
        if not el.has_attr("data-top"):
            return f"|{text}\n"
        width = sum(span_of(cell, "colspan") for cell in el.find_all(CELLS))
        rule = f"|{' --- |' * width}\n"
        return f"|{text}\n{rule}" if el["data-top"] == "header" else f"|{'  |' * width}\n{rule}|{text}\n"

    def convert_td(self, el: Tag, text: str, parent_tags: set[str]) -> str:
        width = span_of(el, "colspan")
        words = " ".join(text.replace("|", r"\|").split()).replace(" ; ", "; ")
        return f" {words}{' |' * width}"

    convert_th = convert_td

    def convert_b(self, el: Tag, text: str, parent_tags: set[str]) -> str:
        return _emphasised(el, text, "**", parent_tags)

    def convert_em(self, el: Tag, text: str, parent_tags: set[str]) -> str:
        return _emphasised(el, text, "*", parent_tags)

    convert_strong = convert_b
    convert_i = convert_em


def _emphasised(tag: Tag, text: str, mark: str, parent_tags: set[str]) -> str:
    """Markdown leaves the stars showing in **Note:**this and **a****b**, so only safe emphasis is kept."""
    neighbours = (tag.previous_sibling, tag.next_sibling)
    apart = all(node is None or isinstance(node, NavigableString) for node in neighbours)
    nested = parent_tags & {"b", "strong", "i", "em", "_noformat"}
    after = tag.next_sibling.get_text()[:1] if tag.next_sibling else ""
    if text.endswith(":") and after.isalnum():
        return f"{text} "
    safe = apart and not nested and "\n" not in text and text[:1].isalnum() and text[-1:].isalnum()
    return f"{mark}{text}{mark}" if safe else text


def _mend_code(article: Tag) -> None:
    for pre in article.find_all("pre"):
        for line_break in pre.find_all("br"):
            line_break.replace_with("\n")
        for line in pre.find_all("div"):
            if not line.get_text().endswith("\n"):
                line.append("\n")
        pre.string = _HIGHLIGHT.sub("", pre.get_text())
    for key in article.find_all("kbd"):
        key.name = "span"


def _mend_blocks(article: Tag) -> None:
    for tag in article.find_all(["dl", "dt", "dd", "summary", "details", "aside", "header", "figure", "figcaption"]):
        is_question = tag.name in ("summary", "dt") and words_of(tag).endswith("?")
        if is_question and not tag.find(HEADINGS) and not tag.find_parent("li"):
            tag.name = "h6"
            continue
        if tag.name in ("summary", "dt") and not tag.find(HEADINGS):
            _end_with_colon(tag)
        tag.name = "div"
    for tag in article.find_all(class_=True):
        if any(re.match(r"(admonition|callout|alert)-(title|heading)", name) for name in names_of(tag)):
            _end_with_colon(tag)
    for tag in article.find_all(["hr", "del", "s", "strike"]):
        # Struck-out words would read as true once the line through them is gone.
        tag.replace_with(" ")
    for heading in article.find_all(HEADINGS):
        if not words_of(heading):
            heading.extract()


def _note_anchors(article: Tag) -> None:
    """Leaves an id on each heading whose page links to it by something other than its slug."""
    for heading in article.find_all(HEADINGS):
        marked = heading if heading.get("id") else heading.select_one("[id], a[name]")
        anchor = str(marked.get("id") or marked.get("name")) if marked else ""
        is_own = heading.name != "h1" and anchor != slug_of(words_of(heading)) and ANCHORED.fullmatch(f"{{#{anchor}}}")
        heading.attrs = {"id": anchor} if is_own else {}


def _end_with_colon(label: Tag) -> None:
    """The colon keeps a label with what it introduces."""
    texts = [text for text in label.find_all(string=True) if text.strip()]
    if texts and texts[-1].rstrip()[-1].isalnum():
        words = texts[-1].rstrip()
        # A page's styles often supply the capital of a label such as "note".
        is_bare_word = len(texts) == 1 and words.isalpha() and words.islower()
        texts[-1].replace_with(f"{words.capitalize() if is_bare_word else words}:")


def _mend_lists(article: Tag) -> None:
    """Editors put sub-lists and notes beside the item that they belong to, and items inside wrappers."""
    for wrapper in reversed(article.find_all(["div", "span"])):
        if wrapper.parent and wrapper.parent.name in _LISTS and wrapper.find("li", recursive=False):
            wrapper.unwrap()
    for holder in article.find_all(_LISTS):
        above = None
        for child in holder.find_all(True, recursive=False):
            if child.name == "li":
                above = child
            elif above:
                above.append(child)
    for item in article.find_all("li"):
        if not item.get_text(strip=True):
            item.extract()


def _number_items(article: Tag) -> None:
    for steps in article.find_all("ol"):
        start = int(given) if re.fullmatch("[0-9]{1,9}", given := str(steps.get("start", ""))) else 1
        for number, item in enumerate(steps.find_all("li", recursive=False), start):
            item["data-marker"] = f"{number}."


def _resolve_links(article: Tag, resolve: Resolver) -> None:
    written = 0
    for link in article.find_all("a"):
        target = resolve(str(link.get("href", "")).strip())
        if (written := written + len(target or "")) > MAX_TEXT:
            raise OverLimit(TOO_LONG)
        if link.get_text().strip() in ("#", "¶", "§", "🔗"):
            link.extract()
        elif target and not link.find(["p", "div", *HEADINGS]) and not link.find_parent(HEADINGS):
            link.attrs = {"href": target.replace(" ", "%20").replace("(", "%28").replace(")", "%29")}
        else:
            link.unwrap()


def _collapse_spaces(article: Tag) -> None:
    """As a browser does, since a line break that reaches the Markdown is shown to the customer."""
    for span in article.find_all("span"):
        span.unwrap()
    _join_texts(article)
    for text in article.find_all(string=re.compile(r"[^\S ]|  ")):
        if type(text) is NavigableString and not text.find_parent("pre"):
            text.replace_with(re.sub(r"\s+", " ", text))


def _join_texts(article: Tag) -> None:
    """The library's `smooth` joins them two at a time, and so copies a long run again and again."""
    for tag in [article, *article.find_all(True)]:
        for is_text, run in groupby(list(tag.children), lambda node: type(node) is NavigableString):
            if is_text and len(texts := list(run)) > 1:
                texts[0].replace_with("".join(map(str, texts)))
                for text in texts[1:]:
                    text.extract()
