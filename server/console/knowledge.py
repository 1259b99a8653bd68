"""Uploading, writing and trying out the knowledge."""

import re
import secrets
from typing import Annotated
from urllib.parse import urlencode

from fastapi import APIRouter, Query, Request, Response

from tierone.domain.conversation.drafts import citable
from tierone.domain.conversation.offers import likely
from tierone.domain.fields import Line, Name
from tierone.domain.learning.sources import Source
from tierone.domain.pagination import Page
from tierone.server.console.render import Typed, done, parsed, render
from tierone.server.middleware.audit import describe
from tierone.server.middleware.auth import TheDesk
from tierone.server.middleware.refusals import refusal
from tierone.server.middleware.uploads import MAX_FILES, MAX_UPLOAD, ingest_upload

router = APIRouter(prefix="/console/knowledge")

_SHOWN = 50


@router.get("")
def knowledge_page(
    request: Request,
    desk: TheDesk,
    q: Annotated[Line, Query()] = "",
    question: Annotated[Line, Query()] = "",
    cursor: Annotated[int, Query(ge=0)] = 0,
) -> Response:
    titles, words, end = desk.knowledge.titles(), q.casefold().split(), cursor + _SHOWN
    found = [one for one in titles if all(word in f"{one.title} {one.id}".casefold() for word in words)]
    nearest = desk.knowledge.passages(question) if question else []
    found.sort(key=lambda one: one.title.casefold())
    return render(
        request,
        "console/knowledge.html",
        q=q,
        total=len(titles),
        page=Page(items=found[cursor:end], next=str(end) if len(found) > end else None),
        question=question,
        nearest=nearest[:5],
        passages=citable(nearest, desk.settings),
        offered=likely(nearest, (), desk.settings.offer_floor) if desk.settings.offers else [],
        budget=desk.controls.budget(),
        limits=f"{MAX_FILES} files and {MAX_UPLOAD // 1024**2} MB",
    )


@router.post("/upload")
async def upload_knowledge(request: Request, desk: TheDesk) -> Response:
    loaded = await ingest_upload(desk, request)
    counts = f"{loaded.added} added, {loaded.updated} updated, {loaded.unchanged} unchanged."
    if loaded.errors:
        # Not raised, since the other files were loaded and that belongs in the audit trail.
        return refusal(422, "\n".join([counts, *loaded.errors]))
    return done(request, "/console/knowledge", counts)


@router.get("/source")
def source_page(request: Request, desk: TheDesk, id: Annotated[Name | None, Query()] = None) -> Response:
    return render(request, "console/source.html", source=desk.knowledge.get(id) if id else None)


@router.post("/source")
def put_source(request: Request, desk: TheDesk, form: Typed) -> Response:
    slug = "-".join(re.findall(r"\w+", form.get("title", "").lower()))[:60]
    questions = [line for line in form.get("questions", "").splitlines() if line.strip()]
    source = parsed(Source, {"id": f"{slug}-{secrets.token_hex(3)}"} | form | {"questions": questions})
    desk.knowledge.put(source)
    describe(request, subject=source.id)
    page = "/console/gaps" if "gap" in form else f"/console/knowledge/source?{urlencode({'id': source.id})}"
    return done(request, page, "Saved. It counts from the next question.")


@router.post("/source/delete")
def delete_source(request: Request, desk: TheDesk, id: Annotated[Name, Query()]) -> Response:
    desk.knowledge.delete(id)
    describe(request, subject=id)
    return done(request, "/console/knowledge", "Deleted. No answer will use it.")
