"""A PDF as Markdown. It holds only lines at positions, so headings, paragraphs and lists are told by their look."""

import io
import logging
import re
import unicodedata
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass, replace
from html import escape
from itertools import pairwise
from math import inf
from pathlib import Path
from typing import TypeVar

from pdfminer.high_level import extract_pages
from pdfminer.layout import LAParams, LTChar, LTContainer, LTCurve, LTPage, LTTextLine

from tierone.knowledge.ingest.articles.pdf_drawings import Drawings
from tierone.knowledge.ingest.limits import parsing, read_bytes

# It warns of every flaw in a font, none of which a user can act on.
logging.getLogger("pdfminer").setLevel(logging.ERROR)

_BULLET = re.compile(r"(?:[•◦▪●○■\uf0b7\uf0a7]|\(cid:\d+\)|[-–*](?= )) *")
_ITEM = re.compile(r"(?:-|\d{1,2}[.)]) ")
_PAGE_NUMBER = re.compile(r"(?i)(?:page |- )?\d+(?: ?(?:of|/) ?\d+| -)?")
_MARGIN = 0.1
# In characters, and in points.
_PROSE_LINE, _SLACK = 22, 3
# In heights of the type: the usual step from line to line at most, and double spacing.
_SPACING, _WIDEST_SPACING = 1.7, 2.6

Item = TypeVar("Item")


@dataclass(frozen=True)
class _Line:
    text: str
    page: int
    left: float
    right: float
    bottom: float
    size: int
    is_bold: bool
    in_margin: bool
    is_row: bool = False
    edge: float | None = None
    """The right edge of its column, where the page has several."""


def pdf_to_markdown(path: Path) -> str:
    file = io.BytesIO(read_bytes(path))
    with parsing(path, "a PDF"):
        # The lines are put in order here, and pdfminer's own ordering takes the square of their number.
        pages = extract_pages(file, laparams=LAParams(all_texts=True, boxes_flow=None))
        kept = _without_running_lines([list(_lines(page)) for page in pages])
        lines = [line for page in kept for line in _in_order(page)]
    if not lines:
        return ""
    body_size = Counter(line.size for line in lines for _ in line.text).most_common(1)[0][0]
    sizes = sorted({line.size for line in lines if line.size > body_size}, reverse=True)
    margin = min(line.left for line in lines)
    return "\n\n".join(_markdown(paragraph, sizes, margin) for paragraph in _paragraphs(lines))


def _all(kind: type[Item], item: object) -> Iterator[Item]:
    if isinstance(item, kind):
        yield item
    elif isinstance(item, LTContainer) and not isinstance(item, LTTextLine):
        for child in item:
            yield from _all(kind, child)


def _lines(page: LTPage) -> Iterator[_Line]:
    """A row of a ruled table counts as one line, however its cells wrap."""
    drawings = Drawings(list(_all(LTCurve, page)))
    free = [line for line in _all(LTTextLine, page) if line.get_text().strip()]
    for row in drawings.rows:
        if inside := [line for line in free if row.holds(line)]:
            free = [line for line in free if not row.holds(line)]
            text = " | ".join(_tidy(_unwrapped(cell)) for cell in row.cells(inside))
            first = _line(page, max(inside, key=lambda line: line.y0), text)
            yield replace(first, left=min(line.x0 for line in inside), right=max(x.x1 for x in inside), is_row=True)
    for line in free:
        text = _tidy(line.get_text())
        if bullet := _BULLET.match(text):
            text = f"- {text[bullet.end() :]}"
        elif drawings.has_bullet(line):
            text = f"- {text}"
        elif re.match(r"\d\d? ", text) and _has_gap(_letters(line)):
            text = text.replace(" ", ". ", 1)
        yield _line(page, line, text)


def _line(page: LTPage, line: LTTextLine, text: str) -> _Line:
    letters = _letters(line)
    size = Counter(round(letter.size) for letter in letters).most_common(1)[0][0]
    is_bold = all("bold" in str(letter.fontname).lower() for letter in letters)
    in_margin = not _MARGIN * page.height < line.y0 < (1 - _MARGIN) * page.height
    return _Line(text, page.pageid, line.x0, line.x1, line.y0, size, is_bold, in_margin)


def _letters(line: LTTextLine) -> list[LTChar]:
    return [letter for letter in line if isinstance(letter, LTChar)]


def _tidy(text: str) -> str:
    """NFKC takes ligatures apart, so that "ﬁle" is found as "file"."""
    return " ".join(re.sub("[\ufb00-\ufb06]", lambda match: unicodedata.normalize("NFKC", match[0]), text).split())


def _unwrapped(text: str) -> str:
    return re.sub(r"(?<=\w-)\n", "", text).replace("\n", " ")


def _has_gap(letters: list[LTChar]) -> bool:
    """Whether a line's opening number is set apart by more than a space, as a step's is."""
    return any(right.x0 - left.x1 > left.size / 2 for left, right in pairwise(letters[:3]))


def _in_order(lines: list[_Line]) -> list[_Line]:
    """Columns of prose are read one after the other. A line that crosses them, such as a title, starts them afresh."""
    if not (starts := _column_starts(lines)):
        return _in_rows(lines)
    ordered, band = list[_Line](), list[_Line]()
    for line in sorted(lines, key=lambda one: -one.bottom):
        if any(_crosses(line, start) for start in starts[1:]):
            ordered, band = [*ordered, *_by_column(band, starts), line], []
        else:
            band.append(line)
    return [*ordered, *_by_column(band, starts)]


def _column_starts(lines: list[_Line]) -> list[float]:
    """A column has several long lines that begin at one place, beside another such. A table has short cells too."""
    lines = [line for line in lines if not line.is_row]
    long = [line for line in lines if len(line.text) >= _PROSE_LINE]
    places = Counter(round(line.left) for line in long)
    starts = [min((line.left for line in lines), default=0)]
    for place in sorted(place for place, count in places.items() if count > 1):
        own = [line for line in lines if abs(line.left - place) <= _SLACK]
        top, bottom = max(line.bottom for line in own), min(line.bottom for line in own)
        beside = [
            line for line in lines if bottom <= line.bottom <= top and starts[-1] - _SLACK <= line.left < place - _SLACK
        ]
        apart = [line for line in beside if not _crosses(line, place)]
        if len(apart) > len(beside) * 2 / 3 and _is_prose(apart) and _is_prose(own):
            starts.append(place)
    return starts if len(starts) > 1 else []


def _is_prose(lines: list[_Line]) -> bool:
    """Headings and lists are short too, so a tall column needs a smaller share of long lines."""
    wraps = any(line.text[0].islower() for line in lines)
    long = sum(len(line.text) >= _PROSE_LINE for line in lines)
    return wraps and long >= max(min(len(lines) / 2, 8), len(lines) / 3, 2)


def _crosses(line: _Line, start: float) -> bool:
    return line.left < start - _SLACK and line.right > start


def _by_column(band: list[_Line], starts: list[float]) -> Iterator[_Line]:
    for start, end in pairwise([*starts, inf]):
        own = [line for line in band if start - _SLACK <= line.left < end - _SLACK]
        edge = max((line.right for line in own), default=0)
        yield from (replace(line, left=line.left - start + starts[0], edge=edge) for line in _in_rows(own))


def _in_rows(lines: list[_Line]) -> list[_Line]:
    """pdfminer reads down each column, which is wrong for tables and bullets."""
    rows: list[list[_Line]] = []
    for line in sorted(lines, key=lambda line: -line.bottom):
        if rows and rows[-1][0].bottom - line.bottom < line.size / 2:
            rows[-1].append(line)
        else:
            rows.append([line])
    return [_joined(sorted(row, key=lambda line: line.left)) for row in rows]


def _joined(row: list[_Line]) -> _Line:
    first, *rest = row
    if len(rest) == 1 and re.fullmatch(r"- |\d{1,2}[.)]?", first.text):
        marker = first.text if first.text == "- " else f"{first.text.rstrip('.)')}. "
        return replace(rest[0], text=marker + rest[0].text, left=first.left)
    return replace(first, text=" | ".join(cell.text for cell in row), is_row=True) if rest else first


def _without_running_lines(pages: list[list[_Line]]) -> list[list[_Line]]:
    """Drops page numbers, and the headers and footers that most pages repeat."""

    def shape(line: _Line) -> tuple[str, int]:
        return re.sub(r"\d+", "0", line.text), round(line.bottom)

    def body_of(page: list[_Line]) -> list[_Line]:
        page = [line for line in page if not (line.in_margin and _PAGE_NUMBER.fullmatch(line.text))]
        running = {line for line in page if line.in_margin and repeats[shape(line)] > most}
        body = [line for line in page if line not in running]
        return [line for line in page if line not in running or any(_is_beside(line, one) for one in body)]

    repeats = Counter(one for page in pages for one in {shape(line) for line in page if line.in_margin})
    most = max(1, sum(map(bool, pages)) / 2)
    return [body_of(page) for page in pages]


def _is_beside(line: _Line, other: _Line) -> bool:
    """With narrow margins, a paragraph's line may stand where headers do."""
    is_alike = line.size == other.size and abs(line.left - other.left) <= _SLACK and not other.is_row
    return is_alike and 0 < abs(line.bottom - other.bottom) < 1.4 * line.size


def _paragraphs(lines: list[_Line]) -> list[list[_Line]]:
    right_edge, spacing = max(line.right for line in lines), _spacing(lines)
    paragraphs = [[lines[0]]]
    for line in lines[1:]:
        if _continues(paragraphs[-1][-1], line, right_edge, spacing):
            paragraphs[-1].append(line)
        else:
            paragraphs.append([line])
    return paragraphs


def _spacing(lines: list[_Line]) -> float:
    """The widest step within a paragraph. Sentences that run on from line to line show what is usual."""
    pairs = ((above, line) for above, line in pairwise(lines) if line.size and _runs_on(above, line))
    steps = Counter(round((above.bottom - line.bottom) / line.size, 1) for above, line in pairs)
    usual = next((step for step, _ in steps.most_common() if 0 < step < _WIDEST_SPACING), 0)
    return max(_SPACING, usual + 0.15)


def _runs_on(above: _Line, line: _Line) -> bool:
    return line.text[0].islower() and above.text[-1] not in ".:!?"


def _continues(above: _Line, line: _Line, right_edge: float, spacing: float) -> bool:
    if _ITEM.match(line.text) or above.is_row or line.is_row or above.size != line.size:
        return False
    if _runs_on(above, line):
        return True
    is_close = above.page == line.page and 0 < above.bottom - line.bottom < spacing * line.size
    # A line was wrapped only if the next word had no room on it.
    was_full = above.right + (len(line.text.split()[0]) + 2) * line.size * 0.6 > (above.edge or right_edge)
    return is_close and was_full and above.is_bold == line.is_bold


def _markdown(paragraph: list[_Line], heading_sizes: list[int], margin: float) -> str:
    first = paragraph[0]
    text = escape(_unwrapped("\n".join(line.text for line in paragraph)), quote=False)
    text = re.sub(r"[*_`\\]|^#", r"\\\g<0>", text)
    if first.is_row:
        return f"- {text}"
    if len(text) < 120 and first.size in heading_sizes:
        return f"{'#' * min(heading_sizes.index(first.size) + 1, 5)} {text}"
    if _ITEM.match(text):
        return f"   {text}" if text[0] == "-" and first.left > margin + first.size else text
    return f"###### {text}" if first.is_bold and len(text) < 120 and text[-1] not in ".:" else text
