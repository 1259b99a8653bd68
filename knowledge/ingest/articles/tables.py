"""Bringing a page's tables into the shape that Markdown has: one header, and one line in each cell."""

import re
from copy import copy
from itertools import pairwise

from bs4 import Tag
from bs4.element import NavigableString

from tierone.knowledge.ingest.articles.boilerplate import words_of
from tierone.knowledge.ingest.limits import MAX_TAGS, MAX_TEXT, OverLimit

CELLS = ["td", "th"]


def mend_tables(article: Tag) -> None:
    """Marks each table's first row with `data-top`, which says whether it is a header."""
    tags, characters = 0, 0
    for table in reversed(article.find_all("table")):
        rows = table.find_all("tr")
        # A table of one row or column, or around another, is a frame for a note or for the page.
        if table.find("table") or len(rows) < 2 or all(len(row.find_all(CELLS)) < 2 for row in rows):
            for part in [table, *table.find_all(["thead", "tbody", "tr", *CELLS])]:
                if part is table or part.find_parent("table") is None:
                    part.name = "div"
            continue
        for cell, copies in _repeated(rows):
            tags += copies * (1 + sum(1 for _ in cell.descendants))
            characters += copies * len(cell.get_text())
        if tags > MAX_TAGS or characters > MAX_TEXT:
            raise OverLimit("the merged cells of its tables span too many rows and columns")
        _repeat_tall_cells(_with_one_header(rows))
        for cell in table.find_all(CELLS):
            _join_lines(cell)
        is_header = not rows[0].find("td") or (rows[0].parent or table).name == "thead"
        rows[0]["data-top"] = "header" if is_header else "row"


def span_of(cell: Tag, name: str) -> int:
    return int(span) if re.fullmatch("[1-9][0-9]?", span := str(cell.get(name, ""))) else 1


def _height(cell: Tag) -> int:
    return max(int(span), 1) if re.fullmatch("[0-9]{1,4}", span := str(cell.get("rowspan", ""))) else 1


def _repeated(rows: list[Tag]) -> list[tuple[Tag, int]]:
    """Gives the cells that will be copied, and how often at most."""
    counts = (
        (cell, min(_height(cell), len(rows) - index) - 1 + (span_of(cell, "colspan") - 1 if index < 2 else 0))
        for index, row in enumerate(rows)
        for cell in row.find_all(CELLS)
    )
    return [(cell, copies) for cell, copies in counts if copies]


def _with_one_header(rows: list[Tag]) -> list[Tag]:
    """A heading that spans several columns is put before each of the headings under it."""
    upper, lower = (row.find_all(CELLS) for row in rows[:2])
    is_header = all(cell.name == "th" for cell in lower) or not words_of(upper[0]) if upper else False
    is_header = is_header or any(span_of(cell, "rowspan") > 1 for cell in upper)
    if len(rows) < 3 or len(upper) < 2 or not is_header or all(span_of(cell, "colspan") == 1 for cell in upper):
        return rows
    below = iter([words_of(cell) for cell in lower for _ in range(span_of(cell, "colspan"))])
    for cell in upper:
        for _ in range(span_of(cell, "colspan")):
            own = [words_of(cell), "" if span_of(cell, "rowspan") > 1 else next(below, "")]
            cell.insert_before(heading := Tag(name="th"))
            heading.string = ", ".join(dict.fromkeys(filter(None, own)))
        cell.extract()
    rows[1].extract()
    return [rows[0], *rows[2:]]


def _repeat_tall_cells(rows: list[Tag]) -> None:
    for row, next_row in pairwise(rows):
        below = next_row.find_all(CELLS)
        for position, cell in enumerate(row.find_all(CELLS)):
            if _height(cell) > 1:
                twin = copy(cell)
                twin["rowspan"] = str(_height(cell) - 1)
                if position < len(below):
                    below[position].insert_before(twin)
                else:
                    next_row.append(twin)
                below.insert(position, twin)


def _join_lines(cell: Tag) -> None:
    """A Markdown cell is one line, so its lines need something else between them."""
    before, line_break = "", None
    for node in list(cell.descendants):
        if isinstance(node, Tag) and node.name in ("br", "li", "p"):
            line_break = line_break or node
            node.name = "span"
            node.insert(0, " ")
        elif isinstance(node, NavigableString) and (words := node.strip()):
            if line_break and before and before[-1] not in ".,:;!?/" and words[0] not in "-(":
                line_break.insert(0, ";")
            before, line_break = words, None
