"""A mail's body as plain lines, with `>` before those that it quotes."""

import re

from inscriptis import Inscriptis
from inscriptis.css_profiles import CSS_PROFILES
from inscriptis.model.config import ParserConfig
from lxml import etree, html

# Characters for private use, which carry a quote's bounds through the layout.
_OPEN, _CLOSE = "\ue000", "\ue001"
_LAYOUT = ParserConfig(css=CSS_PROFILES["strict"])
_INDENT_ONLY = re.compile(r"border: ?(?:medium )?none")


def from_html(markup: str) -> str:
    markup = re.sub(f"[{_OPEN}{_CLOSE}\ufffe\uffff]", "", markup)
    parser = html.HTMLParser(encoding="utf-8", remove_comments=True, remove_pis=True, huge_tree=True)
    tree = etree.fromstring(markup.encode(), parser) if markup.strip() else None
    if tree is None:
        return ""
    for element in list(tree.iter("blockquote", "div", "table", "tr", "td", "th")):
        if element.tag == "blockquote" and not _INDENT_ONLY.search(element.get("style", "")):
            _put_between(element, _OPEN, _CLOSE)
        elif "gmail_signature" in element.get("class", "").split():
            _put_between(element, "--", "")
        # Mail uses tables for layout. Set side by side, their cells would mix their lines.
        element.tag = "span" if element.tag in ("td", "th") else "div"
        element.tail = f" {element.tail or ''}"
    return "\n".join(_marked(Inscriptis(tree, _LAYOUT).get_text().split("\n")))


def _put_between(element: html.HtmlElement, first: str, last: str) -> None:
    before, after = html.Element("div"), html.Element("div")
    before.text, before.tail, after.text, element.text = first, element.text, last, None
    element.insert(0, before)
    element.append(after)


def _marked(lines: list[str]) -> list[str]:
    marked, depth = [], 0
    for line in map(str.strip, lines):
        depth += line.count(_OPEN) - line.count(_CLOSE)
        if line not in (_OPEN, _CLOSE):
            line = line.replace(_OPEN, "").replace(_CLOSE, "")
            marked.append(f"> {line}" if depth > 0 else line)
    return marked


def from_flowed(text: str, *, delete_space: bool) -> str:
    """Joins the lines that the writer's program wrapped (RFC 3676)."""
    paragraphs: list[list[str]] = []
    open_depth = None
    for line in text.split("\n"):
        depth = len(line) - len(line.lstrip(">"))
        words = line[depth:].removeprefix(" ")
        flows = words.endswith(" ") and words != "-- "
        if depth != open_depth or words == "-- ":
            paragraphs.append([">" * depth + " " * bool(depth)])
        paragraphs[-1].append(words[:-1] if flows and delete_space else words)
        open_depth = depth if flows else None
    return "\n".join(map("".join, paragraphs))
