"""Help sites, and their pages as they were last read."""

from collections.abc import Collection, Mapping

from sqlalchemy import delete, select

from tierone.domain.errors import NotFound
from tierone.domain.records.customers import new_id
from tierone.domain.records.sites import HelpSite, SitePage
from tierone.stores.knowledge.site_tables import SitePageRow, SiteRow
from tierone.stores.knowledge.sources import batches
from tierone.stores.sql.database import Transaction
from tierone.stores.sql.shared import insert
from tierone.stores.sql.tables import SourceRow


def ensure(session: Transaction, url: str) -> SiteRow:
    new = {"id": new_id(), "url": url, "trusted": False, "due_at": session.now, "errors": [], "warnings": []}
    session.execute(insert(session, SiteRow).values(new).on_conflict_do_nothing())
    return session.scalars(select(SiteRow).where(SiteRow.url == url)).one()


def get(session: Transaction, site_id: str) -> SiteRow:
    if row := session.get(SiteRow, site_id):
        return row
    raise NotFound(f"There is no site {site_id}.")


def listed(session: Transaction) -> list[SiteRow]:
    return list(session.scalars(select(SiteRow).order_by(SiteRow.url)))


def site_of(session: Transaction, row: SiteRow) -> HelpSite:
    own = {name: getattr(row, name) for name in HelpSite.model_fields if name != "articles"}
    return HelpSite(**own, articles=session.count(SourceRow.origin == row.url))


def pages_of(session: Transaction, site_id: str) -> dict[str, SitePage]:
    rows = session.scalars(select(SitePageRow).where(SitePageRow.site_id == site_id))
    return {row.url: SitePage.model_validate(row.page) for row in rows}


def save_pages(session: Transaction, site_id: str, changed: Mapping[str, SitePage], gone: Collection[str]) -> None:
    for urls in batches([*changed, *gone]):
        session.execute(delete(SitePageRow).where(SitePageRow.site_id == site_id, SitePageRow.url.in_(urls)))
    session.add_all(SitePageRow(site_id=site_id, url=url, page=page.model_dump()) for url, page in changed.items())
