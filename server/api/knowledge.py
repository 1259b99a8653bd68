"""The knowledge."""

from typing import Annotated, Literal

from fastapi import APIRouter, Query, Request
from pydantic import BaseModel, Field

from tierone.domain.conversation.inquiry import Citation
from tierone.domain.errors import Refused
from tierone.domain.fields import Article, Line, Link, Name, Text
from tierone.domain.learning.sources import Source, SourceTitle
from tierone.domain.pagination import PAGE_SIZE, Page
from tierone.server.api.parameters import Id, Limit
from tierone.server.middleware.audit import describe_change
from tierone.server.middleware.auth import TheDesk

router = APIRouter(prefix="/v1/knowledge", tags=["knowledge"])

EDITED = {"title", "type", "url", "text"}
"""The fields whose changes go into the audit trail. Example questions may be customers' words."""


class KnowledgeRow(BaseModel):
    id: Name | None = Field(None, description="If given, the same as in the path.")
    title: Line
    text: Article
    type: Literal["doc", "faq", "resolution"] = "doc"
    url: Link | None = None
    questions: list[Text] = []


@router.get("")
def list_sources(
    desk: TheDesk, cursor: Annotated[Name | None, Query()] = None, limit: Limit = PAGE_SIZE
) -> Page[SourceTitle]:
    following = sorted((one for one in desk.knowledge.titles() if one.id > (cursor or "")), key=lambda one: one.id)
    items = [SourceTitle.model_validate(one, from_attributes=True) for one in following[:limit]]
    return Page(items=items, next=items[-1].id if len(following) > limit else None)


@router.get("/search")
def search(desk: TheDesk, q: Annotated[Text, Query()], k: Annotated[int, Query(ge=1, le=100)] = 5) -> Page[Citation]:
    """The best `k` sources, with no floor. `relevance` is the chance that the source answers `q`."""
    return Page(items=desk.search(q, k))


@router.get("/{id:path}")
def get_source(desk: TheDesk, id: Id) -> Source:
    return desk.knowledge.get(id)


@router.put("/{id:path}")
def put_source(request: Request, desk: TheDesk, id: Id, row: KnowledgeRow) -> Source:
    """Add or replace a source. It counts from the next inquiry."""
    if row.id not in (None, id):
        raise Refused(f"The id in the body, {row.id}, is not that in the path, {id}.")
    source = Source(id=id, **row.model_dump(exclude={"id"}))
    describe_change(request, desk.knowledge.put(source), source, fields=EDITED)
    return source


@router.delete("/{id:path}", status_code=204)
def delete_source(desk: TheDesk, id: Id) -> None:
    desk.knowledge.delete(id)
