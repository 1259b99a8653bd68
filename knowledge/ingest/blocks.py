"""Cutting the blocks under one heading into pieces that a customer can read at once."""

import re
from collections.abc import Iterator, Sequence
from math import ceil
from textwrap import wrap
from typing import NamedTuple

LONGEST_SECTION = 3_000
"""In characters. It leaves room in a reply for a greeting and a link."""
# A list is for looking things up when it is this long, or has this many entries and is not short.
_LONG_LIST, _MANY_ENTRIES, _SHORT_LIST = 2_000, 15, 1_000
_LONGEST_INTRODUCTION = 300
_STEPS = re.compile(r"(?m)^[^\S\n]*2\. ")
_CAVEAT = re.compile(r"(?i)(?:note|warning|caution|important|danger|tip|info)s?\b[^\n.]{0,20}[:!]")


class Piece(NamedTuple):
    blocks: tuple[str, ...]
    row: str = ""
    """The entry that it is, where it is one row of a long table or list."""


def is_steps(block: str) -> bool:
    return bool(_STEPS.search(block))


def pieces_of(blocks: Sequence[str], usual: int) -> Iterator[Piece]:
    prose: list[str] = []
    for block in blocks:
        if rows := _rows(block):
            yield from _packed(prose, usual)
            yield from rows
            prose = []
        else:
            prose += _within_limit(block)
    yield from _packed(prose, usual)


def _rows(block: str) -> list[Piece]:
    """Each row comes under the end of the sentence that introduces its list. A table's cells carry their headings."""
    introduction, *entries = re.split(r"(?m)^(?=- )", block)
    is_long = len(block) > _LONG_LIST or (len(entries) >= _MANY_ENTRIES and len(block) > _SHORT_LIST)
    if not is_long or len(entries) < _MANY_ENTRIES // 3 or is_steps(block):
        return []
    lead = introduction if len(introduction) <= _LONGEST_INTRODUCTION else ""
    rows = [Piece((lead + part,), part) for entry in entries for part in _within_limit(entry.rstrip())]
    return rows if lead == introduction else [*(Piece((one,)) for one in _within_limit(introduction.strip())), *rows]


def _within_limit(block: str) -> list[str]:
    """Only a block that no reply could hold is cut: between its steps if possible, and each part says so."""
    if len(block) <= LONGEST_SECTION:
        return [block]
    room, parts = LONGEST_SECTION - 2 * _LONGEST_INTRODUCTION, [""]
    for step in re.split(r"\n(?=\S)", block):
        for line in wrap(step, room, replace_whitespace=False) if len(step) > room else [step]:
            if parts[-1] and len(parts[-1]) + len(line) >= room:
                parts.append("")
            parts[-1] += f"{line}\n"
    return [f"{part}(Part {number} of {len(parts)}.)" for number, part in enumerate(parts, 1)]


def _packed(blocks: Sequence[str], usual: int) -> list[Piece]:
    """Gives pieces of about equal length. Steps keep the condition before them and the warnings around them."""
    units: list[list[str]] = []
    for above, block in zip(["", *blocks], blocks, strict=False):
        leads_in = is_steps(block) and not is_steps(above) and (len(above) < 400 or _CAVEAT.match(above))
        if units and (leads_in or _CAVEAT.match(block)) and _length([*units[-1], block]) <= LONGEST_SECTION:
            units[-1].append(block)
        else:
            units.append([block])
    even = _length(blocks) / max(ceil(_length(blocks) / usual), 1)
    pieces: list[list[str]] = []
    for unit in units:
        both = _length([*pieces[-1], *unit]) if pieces else LONGEST_SECTION + 1
        is_scrap = pieces and min(_length(pieces[-1]), _length(unit)) < usual // 8
        if both <= LONGEST_SECTION and (is_scrap or (both <= usual and both - _length(unit) / 2 <= even)):
            pieces[-1] += unit
        else:
            pieces.append(unit)
    return [Piece(tuple(piece)) for piece in pieces]


def _length(blocks: Sequence[str]) -> int:
    return sum(len(block) + 2 for block in blocks)
