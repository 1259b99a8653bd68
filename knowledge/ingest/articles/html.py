"""HTML as clean Markdown. Markdown and Word files pass through here too, so that all come out alike."""

import re
import warnings
from collections.abc import Callable
from copy import copy
from typing import Any

from bs4 import BeautifulSoup, Tag, UnusualUsageWarning
from bs4.element import NavigableString
from markdownify import MarkdownConverter

from tierone.knowledge.ingest.articles.alternatives import label_platforms, label_tabs
from tierone.knowledge.ingest.articles.anchors import ANCHORED, slug_of
from tierone.knowledge.ingest.articles.furniture import (
    HEADINGS,
    article_of,
    names_of,
    remove_code_and_media,
    remove_contents_lists,
    remove_furniture,
)
from tierone.knowledge.ingest.articles.pictures import replace_images
from tierone.knowledge.ingest.limits import MAX_NESTING

Resolver = Callable[[str], str | None]

_INVISIBLE = re.compile("[\u00ad\u200b\u2060\ufeff]")
# Only what Markdown would take for markup is escaped, so that names like my_site stay searchable.
_MARKUP = re.compile(r"[*`]|\\(?!\w)|(?<![^\W_])_|_(?![^\W_])|<(?=[A-Za-z/!?])|&(?=#?\w+;)|\](?=[(:])|~(?=~)")
_LINE_MARKUP = re.compile(r"^(\s*)(#+(?= )|>|[-+](?= )|[-=]{3,}$)")
# Comments that tell Docusaurus which lines of a sample to colour. Its readers never see them.
_HIGHLIGHT = re.compile(r"(?m)^[^\w\n]*highlight-(?:next-line|start|end)[^\w\n]*\n")


def parse(html: str) -> BeautifulSoup:
    """Raises RecursionError if the tags are nested deeper than the limit."""
    with warnings.catch_warnings(action="ignore", category=UnusualUsageWarning):
        page = BeautifulSoup(html, "lxml")
    level: list[Tag] = [page]
    for _ in range(MAX_NESTING + 1):
        level = [child for tag in level for child in tag.children if isinstance(child, Tag)]
    if level:
        raise RecursionError
    for text in page.find_all(string=_INVISIBLE):
        text.replace_with(type(text)(_INVISIBLE.sub("", text)))
    return page


def page_title(page: BeautifulSoup) -> str:
    """The <title>, without the site's name where a heading shows which part that is."""
    title = _words(page.head.title) if page.head and page.head.title else ""
    shared = [str(tag.get("content", "")) for tag in page.select('meta[property="og:title"]')]
    for heading in [*map(_words, page.find_all("h1")), *shared]:
        if heading and re.fullmatch(rf"{re.escape(heading)} [-|–—·•»] .+", title):
            return heading
    return title


def canonical_link(page: BeautifulSoup) -> str | None:
    link = page.select_one('link[rel~=canonical i][href^="http" i]')
    return str(link["href"]).strip().replace(" ", "%20") if link else None


def to_markdown(page: BeautifulSoup, resolve: Resolver, *, is_web_page: bool = False) -> str:
    """`resolve` gives the address of a link, or None to keep only its words."""
    remove_code_and_media(page)
    label_tabs(page)
    label_platforms(page)
    article = article_of(page) if is_web_page else page
    if is_web_page:
        remove_furniture(article)
    remove_contents_lists(article)
    for step in (replace_images, _mend_code, _mend_blocks, _note_anchors, _mend_lists, _mend_tables):
        step(article)
    _resolve_links(article, resolve)
    _collapse_spaces(article)
    return _Converter().convert_soup(article).strip()


class _Converter(MarkdownConverter):
    def __init__(self) -> None:
        super().__init__(heading_style="atx", bullets="-", table_infer_header=False)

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

    def convert_td(self, el: Tag, text: str, parent_tags: set[str]) -> str:
        width = _span(el, "colspan")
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


def _words(tag: Tag) -> str:
    return " ".join(tag.get_text().split()).strip("¶# ")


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
        is_question = tag.name in ("summary", "dt") and _words(tag).endswith("?")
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
        if not _words(heading):
            heading.extract()


def _note_anchors(article: Tag) -> None:
    """Leaves an id on each heading whose page links to it by something other than its slug."""
    for heading in article.find_all(HEADINGS):
        marked = heading if heading.get("id") else heading.select_one("[id], a[name]")
        anchor = str(marked.get("id") or marked.get("name")) if marked else ""
        is_own = heading.name != "h1" and anchor != slug_of(_words(heading)) and ANCHORED.fullmatch(f"{{#{anchor}}}")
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
    for wrapper in reversed(article.select(":is(ol, ul) > :is(div, span):has(> li)")):
        wrapper.unwrap()
    for stray in article.select(":is(ol, ul) > :not(li)"):
        if item := stray.find_previous_sibling("li"):
            item.append(stray)
    for item in article.find_all("li"):
        if not item.get_text(strip=True):
            item.extract()


def _mend_tables(article: Tag) -> None:
    for table in reversed(article.find_all("table")):
        rows = table.find_all("tr")
        # A table of one row or column, or around another, is a frame for a note or for the page.
        if table.find("table") or len(rows) < 2 or all(len(row.find_all(["td", "th"])) < 2 for row in rows):
            for part in [table, *table.find_all(["thead", "tbody", "tr", "td", "th"])]:
                if part is table or part.find_parent("table") is None:
                    part.name = "div"
            continue
        _repeat_tall_cells(_with_one_header(rows))
        for cell in table.find_all(["td", "th"]):
            _join_lines(cell)


def _with_one_header(rows: list[Tag]) -> list[Tag]:
    """A heading that spans several columns is put before each of the headings under it."""
    upper, lower = (row.find_all(["td", "th"]) for row in rows[:2])
    is_header = all(cell.name == "th" for cell in lower) or not _words(upper[0]) if upper else False
    is_header = is_header or any(_span(cell, "rowspan") > 1 for cell in upper)
    if len(rows) < 3 or len(upper) < 2 or not is_header or all(_span(cell, "colspan") == 1 for cell in upper):
        return rows
    below = iter([_words(cell) for cell in lower for _ in range(_span(cell, "colspan"))])
    for cell in upper:
        for _ in range(_span(cell, "colspan")):
            own = [_words(cell), "" if _span(cell, "rowspan") > 1 else next(below, "")]
            cell.insert_before(heading := Tag(name="th"))
            heading.string = ", ".join(dict.fromkeys(filter(None, own)))
        cell.extract()
    rows[1].extract()
    return [rows[0], *rows[2:]]


def _span(cell: Tag, name: str) -> int:
    return int(span) if re.fullmatch("[1-9][0-9]?", span := str(cell.get(name, ""))) else 1


def _repeat_tall_cells(rows: list[Tag]) -> None:
    for index, row in enumerate(rows[:-1]):
        for position, cell in enumerate(row.find_all(["td", "th"])):
            span = str(cell.get("rowspan", ""))
            if re.fullmatch("[0-9]{1,4}", span) and int(span) > 1:
                twin = copy(cell)
                twin["rowspan"] = str(int(span) - 1)
                below = rows[index + 1].find_all(["td", "th"])
                if position < len(below):
                    below[position].insert_before(twin)
                else:
                    rows[index + 1].append(twin)


def _join_lines(cell: Tag) -> None:
    """A Markdown cell is one line, so its lines need something else between them."""
    before, line_break = "", None
    for node in list(cell.descendants):
        if isinstance(node, Tag) and node.name in ("br", "li", "p"):
            line_break = line_break or node
            node.name = "span"
            node.insert(0, " ")
        elif isinstance(node, NavigableString) and (words := node.strip()):
            if line_break and before and before[-1] not in ".,:;!?/" and words[0] not in "-(":
                line_break.insert(0, ";")
            before, line_break = words, None


def _resolve_links(article: Tag, resolve: Resolver) -> None:
    for link in article.find_all("a"):
        target = resolve(str(link.get("href", "")).strip())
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
    article.smooth()
    for text in article.find_all(string=re.compile(r"[^\S ]|  ")):
        if type(text) is NavigableString and not text.find_parent("pre"):
            text.replace_with(re.sub(r"\s+", " ", text))
