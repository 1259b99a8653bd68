"""The sources in a file or a folder."""

import os
import re
import unicodedata
from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

from tierone.domain.errors import Refused, UnreadableFile
from tierone.domain.learning.sources import Source
from tierone.knowledge.ingest.articles.documents import DOCUMENTS, is_draft, read_document, read_slug
from tierone.knowledge.ingest.articles.links import Site
from tierone.knowledge.ingest.articles.word import has_hidden_text
from tierone.knowledge.ingest.copies import old_versions
from tierone.knowledge.ingest.rows.replies import read_replies
from tierone.knowledge.ingest.rows.tables import TABLES

KINDS = DOCUMENTS | TABLES

# Hidden files, Office's lock files, and what archivers and package managers leave in a folder.
_PASSED_OVER = re.compile(r"\.|~\$|__MACOSX$|node_modules$")


@dataclass(frozen=True)
class FileResult:
    """A file that failed has an error and no sources."""

    file: Path
    sources: list[Source]
    error: UnreadableFile | None = None
    notes: Sequence[str] = ()
    """What was passed over."""


def read_sources(path: Path, base_url: str | None) -> Iterator[FileResult]:
    """One result for each file, in the order of their paths. A bad file does not stop the others."""
    if base_url and not re.fullmatch(r"(?i)https?://[^\s/]\S*", base_url):
        raise Refused(f"The base URL must be a full address such as https://help.example.com, not {base_url!r}.")
    folder = path if path.is_dir() else path.parent
    files = _files_in(path) if path.is_dir() else [path]
    site = Site(base_url, _slugs(files, folder) if base_url else {})
    owners: dict[str, Path] = {}
    old = old_versions([_page_id(file, folder) for file in files if file.suffix.lower() in DOCUMENTS])
    for file in files:
        if (page_id := _page_id(file, folder)) in old:
            note = f"{folder}: passed over {len(old):,} files of old versions, such as {page_id}"
            yield FileResult(file, [], notes=[note] if page_id == min(old) else [])
            continue
        try:
            sources, notes = _read(file, folder, site)
            _claim_ids(file, sources, owners)
        except UnreadableFile as error:
            yield FileResult(file, [], error)
        else:
            yield FileResult(file, sources, notes=notes)


def _files_in(folder: Path) -> list[Path]:
    files: list[Path] = []
    # A folder that cannot be listed is reported, or its articles would seem to have been deleted.
    for parent, folders, names in os.walk(folder, onerror=lambda error: files.append(Path(error.filename))):
        folders[:] = [name for name in folders if not _PASSED_OVER.match(name)]
        found = (Path(parent, name) for name in names if not _PASSED_OVER.match(name))
        files.extend(file for file in found if file.suffix.lower() in KINDS)
    return sorted(files)


def _page_id(file: Path, folder: Path) -> str:
    # macOS spells accented file names its own way, and an id must be the same on every machine.
    return unicodedata.normalize("NFC", file.relative_to(folder).with_suffix("").as_posix())


def _slugs(files: list[Path], folder: Path) -> dict[str, str]:
    slugs = {}
    for file in files:
        # The error is reported when the file itself is read.
        with suppress(UnreadableFile):
            if file.suffix.lower() in DOCUMENTS:
                slugs[_page_id(file, folder)] = read_slug(file)
    return slugs


def _read(file: Path, folder: Path, site: Site) -> tuple[list[Source], list[str]]:
    kind = file.suffix.lower()
    if kind in TABLES:
        return read_replies(file)
    if kind in DOCUMENTS:
        if is_draft(file):
            return [], [f"{file}: passed over, since it is marked as a draft or as not public"]
        return [read_document(file, _page_id(file, folder), site)], [f"{file}: its hidden text was left out"] * (
            kind == ".docx" and has_hidden_text(file)
        )
    if file.is_dir():
        raise UnreadableFile(file, "the folder cannot be opened")
    if not file.exists():
        raise UnreadableFile(file, "there is no such file or folder")
    raise UnreadableFile(file, f"this kind of file is not read; save it as one of: {', '.join(sorted(KINDS))}")


def _claim_ids(file: Path, sources: list[Source], owners: dict[str, Path]) -> None:
    """Two files with one id would silently overwrite each other."""
    for source in sources:
        if source.id in owners:
            raise UnreadableFile(file, f"the id {source.id!r} is already taken by {owners[source.id]}; rename one")
    owners.update((source.id, file) for source in sources)
