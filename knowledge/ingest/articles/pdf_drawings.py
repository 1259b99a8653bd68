"""What a PDF draws and does not write: the rules of its tables, and a browser's bullets."""

from bisect import bisect
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import pairwise
from typing import NamedTuple

from pdfminer.layout import LTChar, LTCurve, LTRect, LTTextLine

# A page with more is a chart or a map.
_MOST_SHAPES = 3_000
# In points.
_THIN, _TALLEST_ROW = 3, 250


class Box(NamedTuple):
    left: float
    bottom: float
    right: float
    top: float

    def touches(self, other: "Box") -> bool:
        across = self.left - _THIN <= other.right and other.left - _THIN <= self.right
        return across and self.bottom - _THIN <= other.top and other.bottom - _THIN <= self.top


@dataclass(frozen=True)
class RuledRow:
    box: Box
    dividers: list[float]

    def holds(self, line: LTTextLine) -> bool:
        across = self.box.left - _THIN <= line.x0 and line.x1 <= self.box.right + _THIN
        return across and self.box.bottom <= (line.y0 + line.y1) / 2 < self.box.top

    def cells(self, lines: Sequence[LTTextLine]) -> list[str]:
        """Each with its line breaks. One of pdfminer's lines may run through several cells."""
        cells = [""] * (len(self.dividers) + 1)
        for line in sorted(lines, key=lambda one: (-round(one.y0), one.x0)):
            column = 0
            for letter in line:
                if isinstance(letter, LTChar):
                    column = bisect(self.dividers, (letter.x0 + letter.x1) / 2)
                cells[column] += letter.get_text()
            cells = [f"{cell.rstrip()}\n" for cell in cells]
        return cells


class Drawings:
    def __init__(self, shapes: Sequence[LTCurve]) -> None:
        shapes = shapes if len(shapes) <= _MOST_SHAPES else []
        self._dots = [one for one in shapes if one.width > 2 and abs(one.width - one.height) < 1]
        self.rows = [row for rules in _connected([*_rules(shapes)]) for row in _rows(rules)]

    def has_bullet(self, line: LTTextLine) -> bool:
        return any(
            line.y0 < dot.y0 and dot.y1 < line.y1 and dot.height < line.height / 2
            for dot in self._dots
            if 0 < line.x0 - dot.x1 < 1.5 * line.height
        )


def _rules(shapes: Sequence[LTCurve]) -> Iterator[Box]:
    for shape in shapes:
        left, bottom, right, top = shape.bbox
        if min(shape.width, shape.height) < _THIN < max(shape.width, shape.height):
            yield Box(left, bottom, right, top)
        elif isinstance(shape, LTRect) and shape.stroke:
            yield from (Box(left, level, right, level) for level in (bottom, top))
            yield from (Box(side, bottom, side, top) for side in (left, right))


def _connected(rules: list[Box]) -> Iterator[list[Box]]:
    groups: dict[Box, list[Box]] = {}
    for rule in rules:
        near = [box for box in groups if box.touches(rule)]
        groups[_around([rule, *near])] = [rule, *(one for box in near for one in groups.pop(box))]
    yield from groups.values()


def _around(boxes: list[Box]) -> Box:
    lefts, bottoms, rights, tops = zip(*boxes, strict=True)
    return Box(min(lefts), min(bottoms), max(rights), max(tops))


def _rows(rules: list[Box]) -> Iterator[RuledRow]:
    """A frame with no divider in it, or a very tall one, lays out the page and is no row."""
    left, _, right, _ = _around(rules)
    uprights = [one for one in rules if one.right - one.left < _THIN and left + _THIN < one.left < right - 2 * _THIN]
    for bottom, top in pairwise(sorted({one.bottom for one in rules if one.top - one.bottom < _THIN})):
        if 2 * _THIN < top - bottom < _TALLEST_ROW:
            dividers = sorted(one.left for one in uprights if one.bottom < (bottom + top) / 2 < one.top)
            apart = [place for before, place in pairwise([left, *dividers]) if place - before > 2 * _THIN]
            if apart:
                yield RuledRow(Box(left, bottom, right, top), apart)
