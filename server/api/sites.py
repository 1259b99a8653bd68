"""Help sites."""

from fastapi import APIRouter, Request
from pydantic import BaseModel

from tierone.domain.fields import Line
from tierone.domain.pagination import Page
from tierone.domain.records.sites import HelpSite
from tierone.server.api.parameters import Id
from tierone.server.middleware.audit import describe
from tierone.server.middleware.auth import TheDesk

router = APIRouter(prefix="/v1/sites", tags=["knowledge"])


class NewSite(BaseModel):
    url: Line


@router.get("")
def list_sites(desk: TheDesk) -> Page[HelpSite]:
    """The help sites that the knowledge is read from, each with its last success and its errors."""
    return Page(items=desk.sites.all())


@router.post("", status_code=202)
def add_site(request: Request, desk: TheDesk, new: NewSite) -> HelpSite:
    """Read a help site in the background, and keep it fresh."""
    site = desk.sites.add(new.url)
    describe(request, subject=site.id, url=site.url)
    return site


@router.post("/{id}/refresh", status_code=202)
def refresh_site(desk: TheDesk, id: Id) -> HelpSite:
    """Read it again now, in the background."""
    return desk.sites.refresh(id)


@router.delete("/{id}", status_code=204)
def remove_site(request: Request, desk: TheDesk, id: Id) -> None:
    """Forget it, with its articles."""
    describe(request, url=desk.sites.remove(id).url)
