"""A chat line as HTML. Only lists, emphasis, code and web links are markup, and all else stays text."""

import re
from collections.abc import Sequence
from html import escape
from textwrap import dedent, indent

from markdown_it import MarkdownIt

from tierone.domain.conversation.entities import split_at_links
from tierone.domain.conversation.quoting import Mark

_PARSER = MarkdownIt("zero", {"breaks": True}).enable(
    ["list", "fence", "emphasis", "backticks", "link", "autolink", "escape", "newline"]
)
_PARSER.validateLink = lambda url: bool(re.match("(?i)https?://", url))  # type: ignore[method-assign]
_MARKUP = re.compile(r"[\\`*_\[\]<>~]")
_BARE_LINK = re.compile(
    r"""(?<!`)(`++).*?(?<!`)\1(?!`)|\]\([^)\s]{0,2000}+\)|<http[^<>\s]*>|(https?://[^\s<>"]*[^\s<>".,;:!?)\]'*])""",
    re.S,
)


def customer_html(text: str) -> str:
    return f"<p>{escape(text).replace(chr(10), '<br>')}</p>"


def staff_html(text: str) -> str:
    """Staff may type Markdown."""
    return str(_PARSER.render(_BARE_LINK.sub(lambda found: f"<{found[2]}>" if found[2] else found[0], text)))


def agent_html(text: str, marks: Sequence[Mark]) -> str:
    """The agent writes plain text. `marks` say what its source had as emphasis, code and links."""
    spans: list[tuple[int, int, Mark]] = []
    for mark in sorted(marks, key=lambda one: one.kind != "block"):
        for found in re.finditer(_pattern(mark), text):
            if all(found.end(1) <= start or end <= found.start(1) for start, end, _ in spans):
                spans.append((*found.span(1), mark))
    parts, at = [], 0
    for start, end, mark in sorted(spans, key=lambda span: span[0]):
        parts += [_literal(text[at:start]), _markdown(mark, text[start:end])]
        at = end
    return str(_PARSER.render("".join([*parts, _literal(text[at:])])))


def _pattern(mark: Mark) -> str:
    if mark.kind == "block":
        return (
            "(?m)^( *"
            + r"\s*\n\s*".join(re.escape(one.strip()) for one in mark.text.splitlines() if one.strip())
            + ")$"
        )
    if mark.text.endswith("\n"):
        return f"(?m)^({re.escape(mark.text.strip())})$"
    # A link's address follows its words where the reply has no link of its own to the section.
    address = r"(?: \(https?://[^\s()]+\))?" if mark.kind == "link" else ""
    lead = re.escape(mark.before) or (r"(?<=: )" if mark.label else r"(?m:^|(?<=[-.:] ))")
    return rf"{lead}({re.escape(mark.text)}{address})(?![\w/#])"


def _markdown(mark: Mark, found: str) -> str:
    if mark.kind in ("block", "code"):
        ticks = "`" * (3 + max(map(len, re.findall("`+", found)), default=0))
        margin = found[: len(found) - len(found.lstrip(" "))]
        return (
            indent(f"{ticks}\n{dedent(found)}\n{ticks}", margin) if mark.kind == "block" else f"{ticks} {found} {ticks}"
        )
    if mark.kind == "link":
        return f"[{_escaped(mark.label or mark.text)}](<{mark.url}>)"
    stars = "**" if mark.kind == "strong" else "*"
    return f"{stars}{_escaped(found)}{stars}" if found[0].isalnum() else _escaped(found)


def _literal(text: str) -> str:
    return "".join(f"<{part}>" if place % 2 else _escaped(part) for place, part in enumerate(split_at_links(text)))


def _escaped(text: str) -> str:
    return _MARKUP.sub(r"\\\g<0>", text)
