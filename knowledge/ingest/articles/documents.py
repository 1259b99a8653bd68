"""A file that is one article: Markdown, HTML, text, PDF or Word."""

import re
from functools import partial
from pathlib import Path

from pydantic import ValidationError

from tierone.domain.errors import UnreadableFile
from tierone.domain.fields import explain
from tierone.domain.learning.sources import Source
from tierone.knowledge.ingest.articles import html, markdown
from tierone.knowledge.ingest.articles.links import Site
from tierone.knowledge.ingest.articles.word import word_page
from tierone.knowledge.ingest.limits import parsing, read_text
from tierone.knowledge.ingest.outline import first_heading
from tierone.knowledge.ingest.publication import is_unpublished

MARKDOWN = frozenset({".md", ".mdx", ".markdown"})
HTML = frozenset({".html", ".htm"})
DOCUMENTS = MARKDOWN | HTML | {".txt", ".pdf", ".docx"}


def read_document(path: Path, page_id: str, site: Site) -> Source:
    with parsing(path, "a document"):
        title, text, url = _read(path, page_id, site)
    if not text.strip():
        scanned = "; if it is a scan, run it through text recognition (OCR)" if path.suffix.lower() == ".pdf" else ""
        raise UnreadableFile(path, f"it has no text{scanned}")
    title = " ".join(title.split()) or first_heading(text) or re.sub(r"[-_\s]+", " ", path.stem)
    try:
        return Source(id=page_id, title=title[:1000], text=text, url=url)
    except ValidationError as error:
        raise UnreadableFile(path, explain(error)) from None


def read_slug(path: Path) -> str:
    if path.suffix.lower() not in MARKDOWN:
        return ""
    with parsing(path, "Markdown"):
        return _setting(markdown.front_matter(read_text(path))[0], "slug")


def is_draft(path: Path) -> bool:
    if path.suffix.lower() not in MARKDOWN:
        return False
    with parsing(path, "Markdown"):
        return is_unpublished(markdown.front_matter(read_text(path))[0])


def _read(path: Path, page_id: str, site: Site) -> tuple[str, str, str | None]:
    """The title that the file declares, its text and its address."""
    kind, title, url = path.suffix.lower(), "", site.url_of(page_id)
    if kind == ".txt":
        return title, read_text(path), url
    if kind == ".pdf":
        # It is slow to import, and most starts do not need it.
        from tierone.knowledge.ingest.articles.pdf import pdf_to_markdown

        return title, pdf_to_markdown(path), url
    if kind == ".docx":
        page = word_page(path)
    elif kind in HTML:
        page = html.parse(read_text(path, is_html=True))
        title, url = html.page_title(page), url or html.canonical_link(page)
    else:
        settings, text = markdown.front_matter(read_text(path))
        title, page = _setting(settings, "title"), html.parse(markdown.to_html(text))
    resolve = partial(site.resolve, page_id=page_id, page_url=url)
    return title, html.to_markdown(page, resolve, is_web_page=kind in HTML), url


def _setting(settings: dict[str, object], name: str) -> str:
    value = settings.get(name)
    return value.strip() if isinstance(value, str) else ""
