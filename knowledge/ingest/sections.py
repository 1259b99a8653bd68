"""Cutting a source into sections: the smallest parts that answer by themselves."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import takewhile

from tierone.domain.conversation.quoting import Mark, without_links
from tierone.domain.learning.sources import Source
from tierone.knowledge.ingest.articles.anchors import slug_of
from tierone.knowledge.ingest.blocks import is_steps, pieces_of
from tierone.knowledge.ingest.outline import Division, split

# In characters. A customer reads this much at once, and an article this short is one section, whatever its headings.
_USUAL = 1_300
# A guide whose steps are headings comes whole up to this length.
_WHOLE_GUIDE = 2_600
# A text this short only leads into what stands under it.
_LEAD_IN = 250
_KEY_LENGTH = 150
_ONLY_LINKS = 0.85
_STEP_HEADING = re.compile(r"(?i)(?:step )?\d{1,2}\b ?[.):|–-]|step \d")


# A reply has nothing above or below it, and no icon before a colon.
_CROSS_REFERENCE = re.compile(
    r"(?im) ?\((?:see|(?:as )?(?:shown|pictured|described)) [^()\n]{0,30}(?:above|below)\)"
    r"| ?\([^()\n]{0,30}\b(?:screenshot|image|picture|video)s? (?:above|below)\)"
    r"|,? (?:as|like) (?:shown |pictured |described )?(?:in the (?:screenshot|image|picture|video) )(?:above|below)"
    r"|,? as (?:shown|pictured|described|mentioned) above"
    r"|(?:^|(?<=[.!?]) )(?:see|watch) (?:the (?:screenshot|image|picture|video) )?(?:above|below)\."
    r"|(?:^|(?<=[.!?]) )click an? \w+ below to learn more[^.:\n]{0,80}\."
    r"|(?<=^- ): "
)


@dataclass(frozen=True)
class Section:
    headings: tuple[str, ...]
    """From the outermost to the section's own, without the source's title."""
    anchor: str
    blocks: tuple[str, ...]
    key: str = ""
    """Names it within its source. It is made of its own headings or words, so an edit elsewhere leaves it alone."""
    is_row: bool = False
    nearby_marks: tuple[Mark, ...] = ()
    """Those of all that stands under its heading."""

    @property
    def marks(self) -> list[Mark]:
        return [mark for mark in self.nearby_marks if mark.before + mark.text.partition("\n")[0] in self.text]

    @cached_property
    def text(self) -> str:
        # What a last colon introduced was a picture.
        return re.sub(r":$", ".", _CROSS_REFERENCE.sub("", "\n\n".join(self.blocks)).strip() or self.blocks[0])

    @cached_property
    def is_only_links(self) -> bool:
        """Such as "Related articles", which has the words of many questions and answers none."""
        linked = sum(len(without_links(mark.text)) for mark in self.marks if mark.kind == "link")
        return linked >= _ONLY_LINKS * len(without_links(self.text))

    @cached_property
    def has_steps(self) -> bool:
        return any(map(is_steps, self.blocks))


def sections_of(source: Source) -> list[Section]:
    divisions = _divisions(source)
    is_faq = sum(_is_question(one) for one in divisions) > 1
    # A saved reply was written to be sent as it is.
    longest = _USUAL if source.type == "doc" else _WHOLE_GUIDE
    groups = [divisions] if _length(divisions) <= longest and not is_faq else list(_groups(divisions))
    sections = [section for group in groups for section in _cut(group, whole=len(groups) == 1, longest=longest)]
    seen: Counter[str] = Counter()
    keyed = []
    for section in sections:
        seen[section.key] += 1
        keyed.append(replace(section, key=f"{section.key}~{seen[section.key]}") if seen[section.key] > 1 else section)
    return keyed


def _divisions(source: Source) -> list[Division]:
    """Leaves out a first line or an outermost heading that only repeats the title."""
    first, _, rest = source.text.partition("\n")
    text = rest if first.strip() == source.title and rest.strip() else source.text
    divisions = split(text) or [Division((), (source.text,))]
    title = (source.title,) if divisions[0].headings[:1] == (source.title,) else None
    return [
        replace(one, headings=one.headings[1:], anchors=one.anchors[1:]) if one.headings[:1] == title else one
        for one in divisions
    ]


def _groups(divisions: Sequence[Division]) -> Iterator[list[Division]]:
    """Divisions that make no sense apart stay together."""
    at = 0
    while at < len(divisions):
        group = _guide_at(divisions, at) or [divisions[at]]
        for following in divisions[at + len(group) :]:
            if not _leads_into(group, following):
                break
            group.append(following)
        yield group
        at += len(group)


def _guide_at(divisions: Sequence[Division], at: int) -> list[Division]:
    """Where steps are headings and begin here, gives all of them, if they are short enough."""
    depth = _step_depth(divisions[at])
    if depth is None or (at and _step_depth(divisions[at - 1]) == depth):
        return []
    parent = divisions[at].headings[:depth]
    steps = list(takewhile(lambda one: _step_depth(one) == depth and one.headings[:depth] == parent, divisions[at:]))
    return steps if _length(steps) <= _WHOLE_GUIDE and not any(map(_is_question, steps)) else []


def _step_depth(division: Division) -> int | None:
    return next((depth for depth, heading in enumerate(division.headings) if _STEP_HEADING.match(heading)), None)


def _leads_into(group: Sequence[Division], following: Division) -> bool:
    own = group[0].headings
    if following.headings[: len(own)] != own or _is_question(following) or _length([*group, following]) > _USUAL:
        return False
    if len(group) > 1:
        # Short alternatives under one heading, such as one for each platform, are read together.
        return bool(own)
    return group[0].blocks[-1].endswith(":") or (_length(group) < _LEAD_IN and not any(map(is_steps, group[0].blocks)))


def _cut(group: Sequence[Division], *, whole: bool, longest: int) -> Iterator[Section]:
    first = group[0]
    depth = _shared([one.headings for one in group])
    # An introduction and the one division that it leads into go by that one's name.
    named = group[1] if len(group) == 2 and not whole and not depth and not first.headings else None
    headings, anchors = (named.headings, named.anchors) if named else (first.headings[:depth], first.anchors[:depth])
    anchor = anchors[-1] if anchors else "" if whole or not first.anchors else first.anchors[-1]
    key = "/".join(map(slug_of, headings or (() if whole else first.headings)))[-_KEY_LENGTH:] or "top"
    if len(group) > 1:
        inner = [Mark(kind="strong", text=f"{heading}\n") for one in group for heading in one.headings[depth:]]
        yield Section(
            headings,
            anchor,
            _with_headings(group, depth),
            key,
            nearby_marks=(*inner, *(mark for one in group for mark in one.marks)),
        )
        return
    for number, (blocks, row) in enumerate(pieces_of(first.blocks, longest)):
        opening = "-".join(re.findall(r"\w+", (row or blocks[0]).lower())[:6])[:60]
        yield Section(headings, anchor, blocks, f"{key}~{opening}" if number or row else key, bool(row), first.marks)


def _with_headings(group: Sequence[Division], depth: int) -> tuple[str, ...]:
    """Gives the blocks of several divisions, each under those of its headings that have not been shown."""
    blocks: list[str] = []
    shown: tuple[str, ...] = group[0].headings[:depth]
    for division in group:
        fresh = division.headings[_shared([shown, division.headings]) :]
        blocks += ["\n".join([*fresh, division.blocks[0]]), *division.blocks[1:]]
        shown = division.headings
    return tuple(blocks)


def _shared(paths: Sequence[tuple[str, ...]]) -> int:
    """Counts the outer headings that all of these have."""
    return len(list(takewhile(lambda level: len(set(level)) == 1, zip(*paths, strict=False))))


def _is_question(division: Division) -> bool:
    return bool(division.headings) and division.headings[-1].endswith("?")


def _length(divisions: Sequence[Division]) -> int:
    return sum(len(block) for division in divisions for block in division.blocks)
