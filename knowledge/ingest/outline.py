"""An article's outline: what stands under each heading, as the blocks that an answer may quote but never cut."""

import re
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from typing import Literal

from markdown_it import MarkdownIt
from markdown_it.rules_inline import StateInline
from markdown_it.tree import SyntaxTreeNode as Node

from tierone.domain.conversation.quoting import Mark
from tierone.knowledge.ingest.articles import html, markdown
from tierone.knowledge.ingest.articles.anchors import slug_of, without_anchor
from tierone.knowledge.ingest.articles.links import absolute
from tierone.knowledge.ingest.articles.markdown_limits import with_budget
from tierone.knowledge.ingest.articles.plain import CODE, LISTS, marks_of, render
from tierone.knowledge.ingest.articles.unglue import unglue
from tierone.knowledge.ingest.limits import OverLimit

# Longer than any line that an editor wrapped.
_LONG_LINE = 120
# A heading further down than this is no title.
_OPENING = 20_000
_STEP = re.compile(r"(?i)(?:step )?(\d{1,3})(?:[.)]| ?[:|–-]) ")
_POINT = re.compile(r"[^.:\n]{2,40}: ")
# A sum such as 2*3*4 and a network path such as \\server mean no markup.
_LITERAL = re.compile(r"(?<=\d)\*(?=\d)|(?<!\S)\\\\(?=\w)")


@dataclass(frozen=True)
class Division:
    """`headings` runs from the outermost heading to the section's own. `blocks` are plain text."""

    headings: tuple[str, ...]
    blocks: tuple[str, ...]
    anchors: tuple[str, ...] = field(default=(), compare=False)
    """The fragment that links to each heading on its page."""
    marks: tuple[Mark, ...] = field(default=(), compare=False)


@dataclass(frozen=True)
class _Part:
    kind: Literal["heading", "paragraph", "list", "code", "table"]
    text: str
    level: int = 0
    anchor: str = ""
    marks: tuple[Mark, ...] = ()


def split(text: str) -> list[Division]:
    """The divisions of an article in Markdown or plain text, without those that hold nothing."""
    groups: list[tuple[list[_Part], list[_Part]]] = [([], [])]
    seen: Counter[str] = Counter()
    for part in _parts(text):
        if part.kind == "heading":
            slug = slug_of(part.text)
            # Site generators number a heading that comes again.
            anchored = replace(part, anchor=part.anchor or (f"{slug}-{seen[slug]}" if seen[slug] else slug))
            seen[slug] += 1
            groups.append(([*(outer for outer in groups[-1][0] if outer.level < part.level), anchored], []))
        else:
            groups[-1][1].append(part)
    return [
        Division(
            tuple(one.text for one in path),
            _blocks(parts),
            tuple(one.anchor for one in path),
            tuple(dict.fromkeys(mark for one in parts for mark in one.marks)),
        )
        for path, parts in groups
        if parts
    ]


def first_heading(text: str) -> str:
    return next((part.text for part in _parts(text[:_OPENING]) if part.kind == "heading"), "")


def _literal(state: StateInline, silent: bool) -> bool:
    match = _LITERAL.match(state.src, state.pos, state.posMax)
    if match:
        state.pending += "" if silent else match[0]
        state.pos = match.end()
    return bool(match)


# With HTML off, a placeholder such as <your domain> is text. Real tags are dealt with before parsing.
_PARSER = with_budget(MarkdownIt("js-default"))
_PARSER.inline.ruler.before("escape", "literal", _literal)


def _parts(text: str) -> list[_Part]:
    text = _with_title(unglue(_standard(text.replace("\r\n", "\n"))))
    # Word processors' bullets are lists too.
    text = text if "```" in text else re.sub(r"(?m)^( *)[•◦▪●]\s+", r"\1- ", text)
    try:
        tokens = _PARSER.parse(text)
    except OverLimit:
        # A source that was accepted must have sections, so it is cut as it stands.
        return [_Part("paragraph", text.strip())] if text.strip() else []
    marked = ((node, tuple(marks_of(node))) for node in Node(tokens).children)
    return [replace(part, marks=marks) for node, marks in marked for part in _parts_of(node) if part.text]


def _standard(text: str) -> str:
    """Text that came through the API, or in a row, may still hold HTML or a site generator's additions."""
    if not markdown.has_additions(text):
        return text
    try:
        return html.to_markdown(html.parse(markdown.to_html(text, keep_lines=True)), absolute)
    except OverLimit:
        return text


def _with_title(text: str) -> str:
    """Plain text has no mark for its title but a short first line, directly above the prose."""
    title, *lines = text.split("\n")
    looks_right = re.fullmatch(r"\w.{0,100}[\w)?]", title) and not _STEP.match(title) and ". " not in title
    # Where lines are wrapped, a short first line is just the start of a sentence.
    is_unwrapped = any(len(line) > _LONG_LINE for line in lines)
    return f"# {text}" if looks_right and is_unwrapped and lines[0][:1].isupper() else text


def _parts_of(node: Node) -> Iterator[_Part]:
    if node.type == "blockquote":
        for child in node.children:
            yield from _parts_of(child)
    elif node.type == "heading":
        words, anchor = without_anchor(" ".join(render(node).split()))
        yield _Part("heading", words, int(node.tag[1]), anchor)
    elif node.type == "paragraph":
        yield from (_Part("paragraph", text) for text in _paragraphs(render(node)))
    else:
        yield _Part("code" if node.type in CODE else "list" if node.type in LISTS else "table", render(node))


def _paragraphs(text: str) -> list[str]:
    """Plain text often has a paragraph on each line, with no empty line between them."""
    # After a line that ends in a colon, the lines may be its steps.
    prose, colon, steps = text.partition(":\n")
    paragraphs = re.split(rf"(?<=[.!])\n(?<=[^\n]{{{_LONG_LINE}}}\n)(?=[A-Z])", prose)
    return [*paragraphs[:-1], paragraphs[-1] + colon + steps]


def _blocks(parts: list[_Part]) -> tuple[str, ...]:
    inside_lists = _between_steps(parts) | _labelled_points(parts)
    blocks = [parts[0].text]
    for index, part in enumerate(parts[1:], 1):
        if index in inside_lists or _belongs(parts[index - 1], part):
            blocks[-1] += _gap(parts[index - 1], part) + part.text
        else:
            blocks.append(part.text)
    return tuple(blocks)


def _gap(above: _Part, part: _Part) -> str:
    if "code" in (above.kind, part.kind):
        return "\n\n"
    is_label = part.kind == "paragraph" and re.fullmatch(r"\w+:", above.text) and ":" not in part.text[:40]
    return " " if is_label else "\n"


def _belongs(above: _Part, part: _Part) -> bool:
    """Whether a part would make no sense apart from the one above it, or that one without it."""
    if part.kind == "code":
        return True
    if above.kind != "paragraph":
        return above.kind == part.kind == "list" and not part.text.startswith("1. ")
    is_label = len(above.text) < 60 and "\n" not in above.text and above.text[-1] not in ".!)"
    is_question = len(above.text) < _LONG_LINE and above.text.endswith("?")
    return part.kind != "paragraph" or above.text.endswith(":") or is_label or is_question


def _labelled_points(parts: list[_Part]) -> set[int]:
    """Paragraphs such as "Monthly: ..." that follow an introduction are a list in all but their markup."""
    points: set[int] = set()
    for index, part in enumerate(parts[1:], 1):
        is_introduced = index - 1 in points or parts[index - 1].text.endswith(":")
        if is_introduced and part.kind == "paragraph" and _POINT.match(part.text):
            points.add(index)
    return points


def _between_steps(parts: list[_Part]) -> set[int]:
    """The parts that carry on a numbered list, with the notes and code that interrupted it."""
    inside: set[int] = set()
    last_index, last_number = 0, None
    for index, part in enumerate(parts):
        numbers = [int(step[1]) for line in part.text.split("\n") if (step := _STEP.match(line))]
        if numbers and part.kind != "code":
            if numbers[0] - 1 == last_number:
                inside.update(range(last_index + 1, index + 1))
            last_index, last_number = index, numbers[-1]
    return inside
