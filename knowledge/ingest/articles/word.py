"""A Word file as the HTML of what it shows."""

import re
from collections import Counter
from pathlib import Path
from typing import Any
from zipfile import ZipFile

from bs4 import BeautifulSoup
from lxml import etree

from tierone.knowledge.ingest.articles import html
from tierone.knowledge.ingest.limits import OverLimit, parsing, read_office_file, with_parts

_WORD_STYLES = """
p[style-name='Title'] => h1:fresh
p[style-name='List Number'] => ol > li:fresh
p[style-name='List Bullet'] => ul > li:fresh
p[style-name='List Number 2'] => ul|ol > li > ol > li:fresh
p[style-name='List Bullet 2'] => ul|ol > li > ul > li:fresh
p[style-name^='toc'] => !
"""
_NAMES = {"w": "http://schemas.openxmlformats.org/wordprocessingml/2006/main"}
_W = f"{{{_NAMES['w']}}}"
_VANISHES = 'w:rPr/w:vanish[not(@w:val = "0" or @w:val = "false" or @w:val = "off")]'
_PARTS = ("word/document.xml", "word/footnotes.xml", "word/endnotes.xml")
_MAX_ELEMENTS = 150_000
# Characters for private use, which carry a step's number through the conversion.
_NUMBER = re.compile("\ue000([0-9]+)\ue001")


def word_page(path: Path) -> BeautifulSoup:
    import mammoth

    with parsing(path, "a Word file"), ZipFile(read_office_file(path)) as archive:
        _check_size(archive)
        file, no_image = with_parts(archive, _as_shown(archive)), mammoth.images.img_element(lambda image: {})
        page = html.parse(mammoth.convert_to_html(file, style_map=_WORD_STYLES, convert_image=no_image).value)
    _resume_lists(page)
    # Word rarely marks a table's first row as its header, though it nearly always is.
    for cell in page.select("table:not(:has(th)) tr:first-child > td"):
        cell.name = "th"
    return page


def has_hidden_text(path: Path) -> bool:
    with parsing(path, "a Word file"), ZipFile(read_office_file(path)) as archive:
        styles = _tree(archive, "word/styles.xml")
        return any(_hidden(_tree(archive, name), styles) for name in _PARTS)


def _check_size(archive: ZipFile) -> None:
    """Mammoth holds each element several times over."""
    parts = (archive.read(name) for name in archive.namelist() if name.endswith((".xml", ".rels")))
    if sum(xml.count(b"<") - xml.count(b"</") for xml in parts) > _MAX_ELEMENTS:
        raise OverLimit(f"it has over the limit of {_MAX_ELEMENTS:,} XML elements; split it, or save it as a PDF")


def _as_shown(archive: ZipFile) -> dict[str, bytes]:
    """Mammoth would read hidden text like any other, and count from 1 again after a note between two steps."""
    styles, trees = _tree(archive, "word/styles.xml"), {name: _tree(archive, name) for name in _PARTS}
    for tree in trees.values():
        for one in _hidden(tree, styles):
            one.clear()
    _write_numbers(trees["word/document.xml"], styles)
    return {name: etree.tostring(tree, encoding="utf-8") for name, tree in trees.items()}


def _hidden(tree: Any, styles: Any) -> list[Any]:
    hiding = set(styles.xpath(f"//w:style[{_VANISHES}]/@w:styleId", namespaces=_NAMES))
    styled = tree.iter(f"{_W}rStyle", f"{_W}pStyle") if hiding else []
    by_style = [one.getparent().getparent() for one in styled if one.get(f"{_W}val") in hiding]
    return [*tree.xpath(f"//w:r[{_VANISHES}][w:t]", namespaces=_NAMES), *by_style]


def _write_numbers(document: Any, styles: Any) -> None:
    """Ends each item of an outermost list with its number. A paragraph names its list, or else its style does."""
    of_styles = {one.get(f"{_W}styleId"): _list_of(one) for one in styles.iter(f"{_W}style")}
    counts: Counter[str] = Counter()
    for paragraph in list(document.iter(f"{_W}p")):
        name = _list_of(paragraph) or of_styles.get(_property(paragraph, "w:pStyle"))
        if name and _property(paragraph, "w:numPr/w:ilvl") in ("", "0") and paragraph.find(f".//{_W}t") is not None:
            counts[name] += 1
            etree.SubElement(etree.SubElement(paragraph, f"{_W}r"), f"{_W}t").text = f"\ue000{counts[name]}\ue001"


def _list_of(element: Any) -> str:
    return _property(element, "w:numPr/w:numId")


def _property(element: Any, path: str) -> str:
    found = element.find(f"w:pPr/{path}", _NAMES)
    return "" if found is None else str(found.get(f"{_W}val", ""))


def _resume_lists(page: BeautifulSoup) -> None:
    for text in page.find_all(string=_NUMBER):
        item = text.parent
        if item and item.parent and item.parent.name == "ol" and not (item.previous_sibling or item.find_parent("li")):
            item.parent["start"] = _NUMBER.findall(text)[0]
        text.replace_with(_NUMBER.sub("", text))


def _tree(archive: ZipFile, name: str) -> Any:
    content = archive.read(name) if name in archive.namelist() else b"<none/>"
    return etree.fromstring(content, etree.XMLParser(resolve_entities=False))
