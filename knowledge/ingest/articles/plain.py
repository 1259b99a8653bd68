"""Parsed Markdown as the plain text that a customer reads in chat or mail."""

import re
from collections.abc import Iterable, Iterator
from itertools import pairwise
from textwrap import indent
from urllib.parse import unquote

from markdown_it.tree import SyntaxTreeNode as Node

from tierone.domain.conversation.quoting import Mark

LISTS = ("bullet_list", "ordered_list")
CODE = ("fence", "code_block")
_ONE_LINE = 100
_CONTEXT = 10
_LONGEST_NAME = 200
_MARKED = {"strong": "strong", "em": "em", "code_inline": "code", "link": "link"}


def render(node: Node) -> str:
    if node.type in CODE:
        return node.content.strip("\n").rstrip()
    if node.type in LISTS:
        return _list(node)
    if node.type == "table":
        return _table(node)
    if node.type == "inline":
        lines = (re.sub(r"[ \xa0]+", " ", line).strip() for line in _inline(node.children).split("\n"))
        return "\n".join(filter(None, lines))
    return "\n".join(filter(None, map(render, node.children)))


def _inline(nodes: Iterable[Node]) -> str:
    return "".join(map(_span, nodes))


def _span(node: Node) -> str:
    if node.type in ("softbreak", "hardbreak"):
        return "\n"
    if node.type in ("image", "s"):
        return ""
    if node.type == "link":
        return _link(_inline(node.children), str(node.attrs["href"]))
    if node.type == "text":
        # An icon that was taken out leaves a gap before the punctuation, or empty brackets.
        return re.sub(r"(?<![+=])[ \xa0](?=[.,](?:\s|$))| \( ?\)", "", node.content)
    return _inline(node.children) if node.is_nested else node.content


def _link(words: str, url: str) -> str:
    if not words.strip() or not re.match(r"(?i)https?://|mailto:|tel:", url):
        return words
    address = re.sub(r"(?i)^(?:mailto|tel):([^?]*).*", r"\1", url)
    return address if _bare(words) == _bare(address) else f"{words} ({address})"


def _bare(address: str) -> str:
    return re.sub(r"^https?://(?:www\.)?|^www\.|/$", "", unquote(address).strip().lower())


def _list(node: Node) -> str:
    items = []
    for marker, item in zip(_markers(node), node.children, strict=True):
        if text := render(item):
            items.append(marker + indent(text, " " * len(marker))[len(marker) :])
    return "\n".join(items)


def _markers(node: Node) -> list[str]:
    if node.type == "bullet_list":
        return ["- "] * len(node.children)
    numbers = [int(item.info) for item in node.children]
    # Markdown's authors often number every step 1, and leave the counting to the renderer.
    if len(set(numbers)) < len(numbers):
        numbers = list(range(numbers[0], numbers[0] + len(numbers)))
    return [f"{number}. " for number in numbers]


def _table(node: Node) -> str:
    """A line for each row. Columns do not line up in a chat, so each cell carries its column's name."""
    header, *rows = [[render(cell) for cell in row.children] for part in node.children for row in part.children]
    if any(len(name) > _LONGEST_NAME for name in header):
        header, rows = [""] * len(header), [header, *rows]
    lines = [_table_row(header, row) for row in rows if any(row)]
    return "\n".join(f"- {line}" for line in lines) or ", ".join(filter(None, header))


def _table_row(header: list[str], row: list[str]) -> str:
    cells = [f"{name.rstrip(':')}: {cell}" if name else cell for name, cell in zip(header, row, strict=True) if cell]
    if sum(map(len, cells)) > _ONE_LINE or any(";" in cell for cell in cells):
        return "\n  ".join(cells)
    if row[0] and not header[0] and len(cells) > 1:
        return f"{row[0].rstrip(':')}: {'; '.join(cells[1:])}"
    return "; ".join(cells)


def marks_of(node: Node) -> Iterator[Mark]:
    """Gives the emphasis, code and links that `render` leaves plain."""
    for inner in node.walk():
        if inner.type in CODE:
            yield Mark(kind="block", text=render(inner))
        for above, span in pairwise([None, *inner.children] if inner.type == "inline" else []):
            assert span
            before = above.content[-_CONTEXT:] if above and above.type == "text" else ""
            words, url = _inline(span.children) or span.content, str(span.attrs.get("href", ""))
            if span.type in _MARKED and words.strip() and (span.type != "link" or re.match("(?i)https?://", url)):
                yield Mark(kind=_MARKED[span.type], text=words, before=before, url=url)
