"""Knowledge that arrives as files, a folder or a zip in a request."""

import os
import re
import shutil
import tempfile
import zlib
from pathlib import Path
from typing import IO
from zipfile import BadZipFile, ZipFile

from anyio import to_thread
from fastapi import HTTPException, Request
from starlette.datastructures import FormData, UploadFile

from tierone.desk.desk import Desk
from tierone.domain.errors import Refused
from tierone.domain.fields import storable
from tierone.domain.learning.loading import Ingested
from tierone.server.middleware.audit import describe
from tierone.server.middleware.body_limit import limited

MAX_UPLOAD = 50 * 1024**2
MAX_FILES = 200
MAX_IN_FOLDER, MAX_UNPACKED = 5_000, 200 * 1024**2

_DEEPEST = 20


async def ingest_upload(desk: Desk, request: Request) -> Ingested:
    """Each of `files` is named by itself, and each of `folder` and of a zip by its path within."""
    bounded = Request(request.scope, limited(request.scope, request.receive, MAX_UPLOAD))
    async with bounded.form(max_files=MAX_IN_FOLDER, max_fields=10) as form:
        if not (_uploads(form, "files") or _uploads(form, "folder")):
            raise Refused("Choose at least one file, and send it as multipart/form-data in the field `files`.")
        if len(_uploads(form, "files")) > MAX_FILES:
            raise HTTPException(400, f"Too many files. Maximum number of files is {MAX_FILES}.")
        ingested = await to_thread.run_sync(_ingest, desk, form)
    describe(request, added=ingested.added, updated=ingested.updated, failed=len(ingested.errors))
    return ingested


def _uploads(form: FormData, field: str) -> list[UploadFile]:
    return [one for one in form.getlist(field) if isinstance(one, UploadFile) and one.filename]


def _ingest(desk: Desk, form: FormData) -> Ingested:
    base_url, damaged = str(form.get("base_url") or "").strip() or None, list[str]()
    with tempfile.TemporaryDirectory(prefix="tierone-upload-") as name:
        places = [Path(name).resolve() / str(number) for number in range(MAX_FILES + 1)]
        roots = []
        for place, file in zip(places, _uploads(form, "files"), strict=False):
            if not (file.filename or "").lower().endswith(".zip"):
                roots.append(_save(file.file, place, _steps(file.filename)[-1:]))
                continue
            try:
                roots.append(_unpack(file, place))
            except (BadZipFile, RuntimeError, NotImplementedError, EOFError, zlib.error):
                damaged.append(f"{_steps(file.filename)[-1]}: the zip is damaged, or has a password")
        for file in _uploads(form, "folder"):
            _save(file.file, places[-1], _steps(file.filename))
        roots += [_inside(places[-1])] if places[-1].exists() else []
        try:
            ingested = desk.knowledge.ingest(roots, base_url, track=False, keep_others="keep_others" in form)
        except Refused as error:
            raise Refused(_without(name, str(error))) from None
    ingested.errors = [*damaged, *(_without(name, error) for error in ingested.errors)]
    ingested.warnings = [_without(name, warning) for warning in ingested.warnings]
    return ingested


def _without(folder: str, text: str) -> str:
    own = re.escape(str(Path(folder).resolve()) + os.sep)
    return re.sub(rf"{own}\d+(?=[ :])", "The upload", re.sub(rf"{own}\d+{re.escape(os.sep)}", "", text))


def _unpack(file: UploadFile, place: Path) -> Path:
    place.mkdir()
    with ZipFile(file.file) as archive:
        members = [one for one in archive.infolist() if not one.is_dir() and "__MACOSX" not in one.filename]
        # The library reads no more of a member than its stated size.
        if len(members) > MAX_IN_FOLDER or sum(one.file_size for one in members) > MAX_UNPACKED:
            limit = f"{MAX_IN_FOLDER:,} files or {MAX_UNPACKED // 1024**2} MB"
            raise Refused(f"{_steps(file.filename)[-1]} holds more than {limit}. Nothing was loaded.")
        for member in members:
            with archive.open(member) as content:
                _save(content, place, _steps(member.filename))
    return _inside(place)


def _inside(place: Path) -> Path:
    """The folder that was chosen or zipped is no part of the ids, as with `tierone ingest FOLDER`."""
    held = list(place.iterdir())
    return held[0] if len(held) == 1 and held[0].is_dir() else place


def _steps(name: str | None) -> list[str]:
    """None of them leads out of the upload's own folder."""
    steps = re.split(r"[/\\:]" if os.name == "nt" else r"[/\\]", str(storable(name or "")))
    return [step for step in steps if step.strip(". ")][-_DEEPEST:] or ["file"]


def _save(content: IO[bytes], place: Path, steps: list[str]) -> Path:
    file = place.joinpath(*steps)
    try:
        file.parent.mkdir(parents=True, exist_ok=True)
        with file.open("xb") as saved:
            shutil.copyfileobj(content, saved)
    except OSError as error:
        cause = f"the name is taken or cannot be used ({error.strerror})"
        raise Refused(f"{'/'.join(steps)}: {cause}. Nothing was loaded.") from None
    return file
