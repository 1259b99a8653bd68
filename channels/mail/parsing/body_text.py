"""A mail's body as plain lines, with `>` before those that it quotes."""

import re
from itertools import accumulate

from inscriptis import Inscriptis
from inscriptis.css_profiles import CSS_PROFILES
from inscriptis.model.config import ParserConfig
from lxml import etree, html

from tierone.domain.errors import Refused

MAX_HTML_DEPTH = 400

# Characters for private use, which carry a quote's bounds through the layout.
_OPEN, _CLOSE = "\ue000", "\ue001"
_LAYOUT = ParserConfig(css=CSS_PROFILES["strict"])
_INDENT_ONLY = re.compile(r"border: ?(?:medium )?none")
_KEPT_STYLE = re.compile(r"display: ?none|white-space: ?pre")


def from_html(markup: str) -> str:
    markup = re.sub(f"[{_OPEN}{_CLOSE}\ufffe\uffff]", "", markup)
    parser = html.HTMLParser(encoding="utf-8", remove_comments=True, remove_pis=True, huge_tree=True)
    tree = etree.fromstring(markup.encode(), parser) if markup.strip() else None
    if tree is None:
        return ""
    depths = accumulate(1 if event == "start" else -1 for event, _ in etree.iterwalk(tree, ("start", "end")))
    if max(depths) > MAX_HTML_DEPTH:
        raise Refused(f"The mail's HTML is nested more than {MAX_HTML_DEPTH} deep.")
    for element in list(tree.iter(etree.Element)):
        _simplify(element)
    return "\n".join(_marked(Inscriptis(tree, _LAYOUT).get_text().split("\n")))


def _simplify(element: html.HtmlElement) -> None:
    """Of its style, only what hides text or keeps line breaks stays: the library would obey a margin of any size."""
    style = element.get("style", "")
    if element.tag == "blockquote" and not _INDENT_ONLY.search(style):
        _put_between(element, _OPEN, _CLOSE)
    elif "gmail_signature" in element.get("class", "").split():
        _put_between(element, "--", "")
    element.attrib.clear()
    if kept := _KEPT_STYLE.findall(style):
        element.set("style", ";".join(kept))
    # Mail uses tables for layout. Set side by side, their cells would mix their lines.
    if element.tag in ("td", "th"):
        element.tag, element.tail = "span", f" {element.tail or ''}"
    elif element.tag in ("table", "tr", "blockquote"):
        element.tag = "div"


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
