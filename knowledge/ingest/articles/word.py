"""A Word file as the HTML of what it shows."""

from io import BytesIO
from pathlib import Path
from typing import Any
from zipfile import ZipFile

import mammoth
from bs4 import BeautifulSoup
from lxml import etree

from tierone.knowledge.ingest.articles import html
from tierone.knowledge.ingest.limits import parsing, read_office_file

_WORD_STYLES = """
p[style-name='Title'] => h1:fresh
p[style-name='List Number'] => ol > li:fresh
p[style-name='List Bullet'] => ul > li:fresh
p[style-name='List Number 2'] => ul|ol > li > ol > li:fresh
p[style-name='List Bullet 2'] => ul|ol > li > ul > li:fresh
p[style-name^='toc'] => !
"""
_NAMES = {"w": "http://schemas.openxmlformats.org/wordprocessingml/2006/main"}
_VANISHES = 'w:rPr/w:vanish[not(@w:val = "0" or @w:val = "false" or @w:val = "off")]'
_PARTS = ("word/document.xml", "word/footnotes.xml", "word/endnotes.xml")


def word_page(path: Path) -> BeautifulSoup:
    with parsing(path, "a Word file"):
        file, no_image = _shown(path), mammoth.images.img_element(lambda image: {})
        page = html.parse(mammoth.convert_to_html(file, style_map=_WORD_STYLES, convert_image=no_image).value)
    # Word rarely marks a table's first row as its header, though it nearly always is.
    for cell in page.select("table:not(:has(th)) tr:first-child > td"):
        cell.name = "th"
    return page


def has_hidden_text(path: Path) -> bool:
    with parsing(path, "a Word file"), ZipFile(read_office_file(path)) as archive:
        return bool(_without_hidden(archive))


def _shown(path: Path) -> BytesIO:
    """Mammoth would read hidden text like any other."""
    with ZipFile(file := read_office_file(path)) as archive:
        if not (cleaned := _without_hidden(archive)):
            return file
        with ZipFile(shown := BytesIO(), "w") as copy:
            for name in dict.fromkeys(archive.namelist()):
                copy.writestr(name, cleaned.get(name) or archive.read(name))
    return shown


def _without_hidden(archive: ZipFile) -> dict[str, bytes]:
    """Gives the parts that have hidden text, without it."""
    styles, cleaned = _tree(archive, "word/styles.xml"), dict[str, bytes]()
    hiding = set(styles.xpath(f"//w:style[{_VANISHES}]/@w:styleId", namespaces=_NAMES))
    for name in _PARTS:
        tree = _tree(archive, name)
        hidden = tree.xpath(f"//w:r[{_VANISHES}][w:t]", namespaces=_NAMES)
        styled = tree.xpath("//w:rStyle | //w:pStyle", namespaces=_NAMES) if hiding else []
        hidden += [one.getparent().getparent() for one in styled if one.get(f"{{{_NAMES['w']}}}val") in hiding]
        for one in hidden:
            one.clear()
        cleaned |= {name: etree.tostring(tree, encoding="utf-8")} if hidden else {}
    return cleaned


def _tree(archive: ZipFile, name: str) -> Any:
    content = archive.read(name) if name in archive.namelist() else b"<none/>"
    return etree.fromstring(content, etree.XMLParser(resolve_entities=False))
