"""Reading a site again, and from the console."""

import pytest
from playwright.sync_api import expect

from tests.console.browsing import press
from tests.sites.serving import Answer, page
from tierone.domain.learning.sources import Source
from tierone.models.text.embedder import Embedder

NAMES = ["a", "b", "c", "d"]


@pytest.fixture
def site(site):
    site.pages = {f"/{name}": page(name.upper()) for name in NAMES}
    site.pages["/"] = page("Help", " ", [*site.pages])
    return site


def test_an_unchanged_site_is_neither_sent_nor_embedded_again(desk, site, monkeypatch):
    desk.ingest(site.url)
    site.requests.clear()
    monkeypatch.setattr(Embedder, "_embed", lambda *_: pytest.fail("Something was embedded."))
    assert desk.ingest(site.url).unchanged == 4
    assert {status for _, status in site.requests} == {304, 404}


def test_the_schedule_updates_what_changed_and_removes_what_is_gone(desk, site, held, clock):
    desk.ingest(site.url)
    site.pages |= {"/a": page("A", "<p>It takes 30 days now.</p>"), "/b": Answer(410), "/c": Answer(500)}
    desk.sites.read_due()
    assert held() == NAMES
    clock.advance(hours=25)
    desk.sites.read_due()
    assert (held(), "30 days" in desk.knowledge.get("a").text) == (["a", "c", "d"], True)
    assert desk.sites.all()[0].errors == [f"{site.url}/c: the site answered 500"]


@pytest.mark.parametrize(
    "outage",
    [
        {"/": Answer(503)},
        {"/robots.txt": Answer(500)},
        {"/sitemap.xml": Answer(502), "/a": Answer(404)},
        {"/a": Answer(404), "/b": Answer(500), "/c": Answer(502)},
        {"/a": Answer(404), "/b": Answer(429, headers={"Retry-After": "3600"})},
        dict.fromkeys(["/", "/a", "/b", "/c", "/d"], page("Maintenance")),
        {"/": Answer(404)},
    ],
)
def test_an_outage_removes_nothing(desk, site, held, clock, outage):
    desk.ingest(site.url)
    first = clock()
    clock.advance(hours=1)
    site.pages |= outage
    assert (bool(desk.ingest(site.url).errors), held(), desk.sites.all()[0].succeeded_at) == (True, NAMES, first)


def test_a_page_does_not_replace_a_source_of_the_same_id(desk, site, held):
    desk.knowledge.put(Source(id="a", title="Ours", text="Written here."))
    desk.ingest(site.url)
    assert (desk.ingest(site.url).unchanged, desk.knowledge.get("a").title, len(held())) == (4, "Ours", 5)
    desk.sites.remove(desk.sites.all()[0].id)
    assert held() == ["a"]


@pytest.mark.parametrize("host", ["127.0.0.1", "localhost", "127.1", "2130706433", "[::ffff:127.0.0.1]"])
def test_the_api_cannot_make_the_server_read_its_own_machine(client, site, host):
    refusal = client.post("/v1/sites", json={"url": f"http://{host}:{site.port}"})
    assert (refusal.status_code, "private network" in refusal.text, site.asked) == (422, True, [])


def test_an_address_is_checked_again_at_each_request(open_desk, site):
    open_desk(sample=False, site_allow_private=True).sites.add(site.url)
    (desk := open_desk(sample=False)).sites.read_due()
    assert ("private network" in desk.sites.all()[0].errors[0], site.asked) == (True, [])


@pytest.mark.slow
class TestInTheConsole:
    @pytest.fixture
    def desk(self, open_desk):
        return open_desk(sample=False, site_allow_private=True, site_pause_seconds=0)

    def test_a_site_is_added_shows_its_errors_and_is_removed(self, desk, staff, site):
        staff.goto("/console/knowledge")
        staff.get_by_label("The address of a help site").fill(site.url)
        press(staff, "Read it")
        expect(staff.get_by_text("Waiting to start")).to_be_visible()
        site.pages["/d"] = Answer(500)
        desk.sites.read_due()
        expect(staff.locator("#sites")).to_contain_text("3 articles. Last read whole")
        expect(staff.get_by_text("/d: the site answered 500")).to_be_visible()
        expect(staff.locator("#sources a")).to_have_count(3)
        staff.on("dialog", lambda dialog: dialog.accept())
        press(staff, "Remove")
        expect(staff.get_by_text("No knowledge yet")).to_be_visible()
