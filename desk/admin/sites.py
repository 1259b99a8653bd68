"""Help sites: reading one now, and keeping each fresh."""

import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from datetime import timedelta

import httpx

from tierone.desk.admin.knowledge import Knowledge
from tierone.desk.runtime.engine import Engine
from tierone.domain.errors import NotFound
from tierone.domain.learning.loading import Ingested
from tierone.domain.learning.sources import Source
from tierone.domain.progress import watching
from tierone.domain.records.sites import HelpSite
from tierone.knowledge.ingest.sites.reading import SiteResult, read_site
from tierone.knowledge.ingest.sites.scope import public_address, site_address
from tierone.stores.knowledge import sites, sources

_AFTER_FAILURE = timedelta(hours=1)
_FEWEST_TO_DOUBT = 4
_WAITING = "Waiting to start"


class Sites:
    def __init__(self, engine: Engine, knowledge: Knowledge) -> None:
        self._engine, self._db, self._settings, self._knowledge = engine, engine.db, engine.settings, knowledge

    def all(self) -> list[HelpSite]:
        with self._db.read() as session:
            return [sites.site_of(session, row) for row in sites.listed(session)]

    def ingest(self, address: str) -> Ingested:
        """For whoever runs a command on this machine. An address that has never given an article is not kept."""
        url = site_address(address)
        with self._db.write() as session:
            row = sites.ensure(session, url)
            row.trusted, row.due_at = True, session.now + _AFTER_FAILURE
        done = self._read(row.id)
        with self._db.write() as session:
            if not sites.site_of(session, row := sites.get(session, row.id)).articles:
                session.delete(row)
        return done

    def add(self, address: str) -> HelpSite:
        """It is read in the background."""
        url = site_address(address)
        if not self._settings.site_allow_private:
            public_address(httpx.URL(url).raw_host.decode())
        with self._db.write() as session:
            site_id = sites.ensure(session, url).id
        return self.refresh(site_id)

    def refresh(self, site_id: str) -> HelpSite:
        with self._db.write() as session:
            row = sites.get(session, site_id)
            row.due_at, row.progress = session.now, row.progress or _WAITING
            return sites.site_of(session, row)

    def remove(self, site_id: str) -> HelpSite:
        """With its articles."""
        with self._engine.storage.locks.hold("knowledge"):
            with self._db.write() as session:
                site = sites.site_of(session, row := sites.get(session, site_id))
                session.delete(row)
                own = [key for key, origin in sources.origins(session).items() if origin == site.url]
            self._knowledge.apply([], own, {})
        return site

    def read_due(self) -> None:
        with self._db.read() as session:
            # The last two hold where the clock has stepped back since `due_at` was set.
            due = [
                row.id
                for row in sites.listed(session)
                if row.due_at <= session.now or row.progress == _WAITING or session.is_ahead(row.tried_at)
            ]
        for site_id in due:
            with suppress(NotFound), self._showing_progress(site_id):
                self._read(site_id)

    def _read(self, site_id: str) -> Ingested:
        with self._engine.storage.locks.hold(f"site:{site_id}"):
            with self._db.read() as session:
                row, known = sites.get(session, site_id), sites.pages_of(session, site_id)
            done = Ingested(errors=["Tierone failed while it read this site. The server's log says where."])
            is_whole = False
            try:
                may_be_private = row.trusted or self._settings.site_allow_private
                found = read_site(row.url, known, self._settings, may_be_private=may_be_private)
                done, is_whole = self._apply(site_id, found)
                changed = {url: page for url, page in found.pages.items() if known.get(url) != page}
                with self._db.write() as session:
                    gone = known.keys() - found.pages.keys() if is_whole else set()
                    sites.save_pages(session, sites.get(session, site_id).id, changed, gone)
            finally:
                self._finish(site_id, done, is_whole=is_whole)
            return done

    def _finish(self, site_id: str, done: Ingested, *, is_whole: bool) -> None:
        with self._db.write() as session:
            row, usual = sites.get(session, site_id), timedelta(hours=self._settings.site_refresh_hours)
            row.errors, row.warnings, row.progress, row.tried_at = done.errors, done.warnings, None, session.now
            row.due_at = session.now + (usual if is_whole else min(usual, _AFTER_FAILURE))
            row.succeeded_at = session.now if is_whole else row.succeeded_at

    def _apply(self, site_id: str, found: SiteResult) -> tuple[Ingested, bool]:
        """A site that has lost most of its pages is more likely showing a maintenance notice, and changes nothing."""
        with self._engine.storage.locks.hold("knowledge"):
            with self._db.read() as session:
                url, held, origins = sites.get(session, site_id).url, sources.digests(session), sources.origins(session)
                own = sources.urls_from(session, url)
            if found.is_whole and len(own) >= _FEWEST_TO_DOUBT and len(found.sources) < len(own) / 2:
                doubt = (
                    f"{url} gave {len(found.sources):,} articles where it had {len(own):,}, so nothing was changed. "
                    "If that is right, remove the site in the console and add it again."
                )
                return Ingested(errors=[*found.errors, doubt], warnings=found.warnings), False
            named = {one.id: one for one in (_named(one, url, own, origins) for one in found.sources)}
            changed = [one for one in named.values() if held.get(one.id) != sources.digest_of(one)]
            gone = [key for key in own if found.is_whole and key not in named and own[key] not in found.unsure_of]
            self._knowledge.apply(changed, gone, dict.fromkeys(named.keys() - own.keys(), url))
        updated = sum(one.id in held for one in changed)
        counts = {"added": len(changed) - updated, "updated": updated, "unchanged": len(named) - len(changed)}
        return Ingested(**counts, removed=len(gone), errors=found.errors, warnings=found.warnings), found.is_whole

    @contextmanager
    def _showing_progress(self, site_id: str) -> Iterator[None]:
        shown_at = 0.0

        def show(step: str, done: int, total: int) -> None:
            nonlocal shown_at
            if time.monotonic() - shown_at >= 1:
                shown_at = time.monotonic()
                with self._db.write() as session:
                    sites.get(session, site_id).progress = f"{step}: {done:,}" + f" of {total:,}" * bool(total)

        with watching(show):
            yield


def _named(source: Source, site: str, own: dict[str, str | None], origins: dict[str, str | None]) -> Source:
    """An id that something else has is told apart by the site's address."""
    longer = f"{site.partition('://')[2].rstrip('/')[:90]}/{source.id}"
    is_taken = longer in own or (source.id in origins and source.id not in own)
    return source.model_copy(update={"id": longer}) if is_taken else source
