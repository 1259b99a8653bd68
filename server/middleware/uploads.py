"""Knowledge that arrives as files in a request."""

import os
import shutil
import tempfile
from pathlib import Path

from anyio import to_thread
from fastapi import Request
from starlette.datastructures import UploadFile

from tierone.desk.desk import Desk
from tierone.domain.errors import Refused
from tierone.domain.fields import storable
from tierone.domain.learning.loading import Ingested
from tierone.server.middleware.audit import describe
from tierone.server.middleware.body_limit import limited

MAX_UPLOAD = 50 * 1024**2
MAX_FILES = 200


async def ingest_upload(desk: Desk, request: Request) -> Ingested:
    bounded = Request(request.scope, limited(request.scope, request.receive, MAX_UPLOAD))
    async with bounded.form(max_files=MAX_FILES, max_fields=10) as form:
        files = [one for one in form.getlist("files") if isinstance(one, UploadFile) and one.filename]
        if not files:
            raise Refused("Choose at least one file, and send it as multipart/form-data in the field `files`.")
        ingested = await to_thread.run_sync(_ingest, desk, files)
    describe(request, added=ingested.added, updated=ingested.updated, failed=len(ingested.errors))
    return ingested


def _ingest(desk: Desk, files: list[UploadFile]) -> Ingested:
    with tempfile.TemporaryDirectory(prefix="tierone-upload-") as name:
        folder = Path(name).resolve()
        ingested = desk.knowledge.ingest([_save(file, folder) for file in files], None, track=False)
    ingested.errors = [error.replace(f"{folder}{os.sep}", "") for error in ingested.errors]
    return ingested


def _save(file: UploadFile, folder: Path) -> Path:
    """Under its own name, which becomes its id, but in no folder that the name may point to."""
    name = str(storable(file.filename)).replace("\\", "/").rpartition("/")[2]
    try:
        with (folder / name).open("xb") as saved:
            shutil.copyfileobj(file.file, saved)
    except OSError as error:
        raise Refused(f"{name}: the name is taken or cannot be used ({error.strerror}). Nothing was loaded.") from None
    return folder / name
