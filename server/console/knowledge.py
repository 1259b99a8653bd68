"""Uploading, writing and trying out the knowledge."""

import re
import secrets
from typing import Annotated
from urllib.parse import urlencode

from fastapi import APIRouter, Query, Request, Response

from tierone.domain.conversation.drafts import quotable
from tierone.domain.conversation.offers import likely
from tierone.domain.fields import Line, Name
from tierone.domain.learning.placeholders import placeholder_in
from tierone.domain.learning.sources import Source
from tierone.domain.pagination import Page
from tierone.domain.records.changes import require_version, version_of
from tierone.domain.text import clip
from tierone.server.api.knowledge import EDITED
from tierone.server.api.parameters import Id
from tierone.server.console.render import Typed, done, is_refresh, parsed, render
from tierone.server.middleware.audit import describe, describe_change
from tierone.server.middleware.auth import TheDesk
from tierone.server.middleware.refusals import refusal
from tierone.server.middleware.uploads import MAX_UPLOAD, ingest_upload

router = APIRouter(prefix="/console/knowledge")

_SHOWN, _REPLIES, _NEAR = 50, 8, 0.1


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
    nearest = desk.knowledge.passages(question) if question and not is_refresh(request) else []
    found.sort(key=lambda one: one.title.casefold())
    return render(
        request,
        "console/knowledge.html",
        q=q,
        total=len(titles),
        sites=desk.sites.all(),
        page=Page(items=found[cursor:end], next=str(end) if len(found) > end else None),
        question=question,
        nearest=nearest[:5],
        quoted=quotable(nearest),
        offered=likely(nearest, (), desk.settings.offer_floor) if desk.settings.offers else [],
        budget=desk.controls.budget(),
        limits=f"{MAX_UPLOAD // 1024**2} MB",
    )


@router.post("/upload")
async def upload_knowledge(request: Request, desk: TheDesk) -> Response:
    loaded = await ingest_upload(desk, request)
    counts = f"{loaded.added} added, {loaded.updated} updated, {loaded.unchanged} unchanged."
    if loaded.errors:
        # Not raised, since the other files were loaded and that belongs in the audit trail.
        return refusal(422, "\n".join([f"{counts} These were not loaded:", *loaded.errors]))
    return done(request, "/console/knowledge", clip(" ".join([counts, *loaded.warnings]), 400))


@router.post("/sites")
def add_site(request: Request, desk: TheDesk, form: Typed) -> Response:
    site = desk.sites.add(form.get("url", ""))
    describe(request, subject=site.id, url=site.url)
    return done(request, "/console/knowledge", "It is being read.")


@router.post("/sites/{id}/refresh")
def refresh_site(request: Request, desk: TheDesk, id: Id) -> Response:
    desk.sites.refresh(id)
    return done(request, "/console/knowledge", "It is being read again.")


@router.post("/sites/{id}/remove")
def remove_site(request: Request, desk: TheDesk, id: Id) -> Response:
    describe(request, url=desk.sites.remove(id).url)
    return done(request, "/console/knowledge", "Removed, with its articles.")


@router.get("/replies")
def saved_replies(desk: TheDesk, q: Annotated[Line, Query()] = "") -> list[dict[str, str]]:
    """Those whose titles have the words, and then those that answer them."""
    words, titles = q.casefold().split(), sorted(desk.knowledge.titles(), key=lambda one: one.title.casefold())
    found = [one for one in titles if all(word in one.title.casefold() for word in words)]
    found += [hit for hit in desk.search(q, _REPLIES) if hit.relevance >= _NEAR] if words else []
    ids = list(dict.fromkeys(one.id for one in found if one.type != "doc"))[:_REPLIES]
    return [{"title": source.title, "text": source.text} for source in filter(None, map(desk.knowledge.find, ids))]


@router.get("/source")
def source_page(request: Request, desk: TheDesk, id: Annotated[Name | None, Query()] = None) -> Response:
    source = desk.knowledge.get(id) if id else None
    is_held_back = source and placeholder_in(source.type, f"{source.title} {source.text}")
    return render(request, "console/source.html", source=source, version=version_of(source), held_back=is_held_back)


@router.post("/source")
def put_source(request: Request, desk: TheDesk, form: Typed) -> Response:
    slug = "-".join(re.findall(r"\w+", form.get("title", "").lower()))[:60]
    questions = [line for line in form.get("questions", "").splitlines() if line.strip()]
    source = parsed(Source, {"id": f"{slug}-{secrets.token_hex(3)}"} | form | {"questions": questions})
    before = desk.knowledge.put(source, form.get("last_seen"))
    describe_change(request, before, source, subject=source.id, fields=EDITED)
    if "fills" in form:
        desk.teaching.fill_gap(form["fills"], source.id)
    page = "/console/gaps" if "gap" in form else f"/console/knowledge/source?{urlencode({'id': source.id})}"
    return done(request, page, "Saved. It counts from the next question.")


@router.post("/source/delete")
def delete_source(request: Request, desk: TheDesk, id: Annotated[Name, Query()], form: Typed) -> Response:
    held = desk.knowledge.get(id)
    require_version(form.get("last_seen"), held, "Someone saved a newer version meanwhile. Reload the page to see it.")
    desk.knowledge.delete(id)
    describe(request, subject=id, title=held.title)
    return done(request, "/console/knowledge", "Deleted. No answer will use it.")
