"""A mail's body as plain lines, with `>` before those that it quotes."""

import re
from collections.abc import Mapping
from copy import copy

from inscriptis import Inscriptis
from inscriptis.css_profiles import CSS_PROFILES
from inscriptis.model.config import ParserConfig
from lxml import etree, html

from tierone.domain.errors import Refused

MAX_HTML_DEPTH, MAX_HTML_TAGS, MAX_HTML_ATTRIBUTES = 400, 50_000, 1_000

# Characters for private use, which carry a quote's bounds through the layout.
_OPEN, _CLOSE = "\ue000", "\ue001"
_INDENT_ONLY = re.compile(r"border: ?(?:medium )?none")
# The parser lets these into a tree, but refuses to move text that has one.
_CONTROL = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\ufffe\uffff]")
_KEPT_STYLE = re.compile(r"display: ?none|white-space: ?pre")


def _unindented() -> ParserConfig:
    """Lines lose their indents in the end, and those of deep lists would take far more room than the mail."""
    styles = {name: copy(style) for name, style in CSS_PROFILES["strict"].items()}
    for style in styles.values():
        style.padding_inline = 0
    return ParserConfig(css=styles)


_LAYOUT = _unindented()


class _SizeCheck:
    """Takes a parser's events, and refuses the mail before a tree is built."""

    def __init__(self) -> None:
        self._depth, self._tags = 0, 0

    def start(self, name: str, attributes: Mapping[str, str]) -> None:
        self._depth, self._tags = self._depth + 1, self._tags + 1
        if self._depth > MAX_HTML_DEPTH:
            raise Refused(f"The mail's HTML is nested more than {MAX_HTML_DEPTH} deep.")
        if self._tags > MAX_HTML_TAGS:
            raise Refused(f"The mail's HTML has more than {MAX_HTML_TAGS:,} tags.")
        if len(attributes) > MAX_HTML_ATTRIBUTES:
            raise Refused(f"A tag in the mail's HTML has more than {MAX_HTML_ATTRIBUTES:,} attributes.")

    def end(self, name: str) -> None:
        self._depth -= 1

    def close(self) -> None:
        pass


def from_html(markup: str) -> str:
    data = re.sub(f"[{_OPEN}{_CLOSE}\ufffe\uffff]", "", markup).encode(errors="replace")
    if not data.strip():
        return ""
    etree.fromstring(data, etree.HTMLParser(encoding="utf-8", huge_tree=True, target=_SizeCheck()))
    parser = html.HTMLParser(encoding="utf-8", remove_comments=True, remove_pis=True, huge_tree=True)
    if (tree := etree.fromstring(data, parser)) is None:
        return ""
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
        element.tag, element.tail = "span", f" {_movable(element.tail)}"
    elif element.tag in ("table", "tr", "blockquote"):
        element.tag = "div"


def _put_between(element: html.HtmlElement, first: str, last: str) -> None:
    before, after = html.Element("div"), html.Element("div")
    before.text, before.tail, after.text, element.text = first, _movable(element.text), last, None
    element.insert(0, before)
    element.append(after)


def _movable(text: str | None) -> str:
    return _CONTROL.sub(" ", text or "")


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
