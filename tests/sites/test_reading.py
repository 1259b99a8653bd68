"""Reading a help site: what is loaded, what is left alone, and the limits."""

import gzip

import pytest
from click.testing import CliRunner
from hypothesis import given
from hypothesis import strategies as st

from tests.helpers import ask_through, free_port
from tests.sites.serving import Answer, Site, page, redirect, sitemap
from tierone.cli.loading import ingest
from tierone.knowledge.ingest.copies import old_versions
from tierone.knowledge.ingest.sites.scope import Scope, tidy

# A short article is one section, with no heading to link.
STORAGE = " ".join(
    f"Keep the box of size {size} in a dry cupboard, away from the sun and the stove." for size in range(17)
)
STEPS = """<h2 id="s-2">Descaling the kettle</h2><ol><li>Fill it with vinegar.</li><li>Boil it.</li></ol>
<table><tr><th>Water</th><th>How often</th></tr><tr><td>Hard</td><td>Monthly</td></tr></table>"""


def test_an_answer_links_its_heading_and_has_none_of_the_frame(desk, site, held):
    names = ["care", "prices", "returns"]
    site.pages = {f"/{name}.html": page(name.title()) for name in names}
    site.pages |= {
        "/care.html": page("Care", f"<h2>Storage</h2><p>{STORAGE}</p>{STEPS}"),
        "/": page("Help", " ", [*site.pages]),
    }
    done = desk.ingest(site.url)
    assert (done.errors, held()) == ([], names)
    care = desk.knowledge.get("care")
    assert (care.title, care.text.startswith("# Care"), "cookies" in care.text) == ("Care", True, False)
    reply = ask_through(desk)("How do I go about descaling the kettle?").message
    assert [
        one for one in ("1. Fill it with vinegar.", "Monthly", f"{site.url}/care.html#s-2") if one not in reply
    ] == [], reply


def test_a_sitemap_is_used_in_place_of_links(desk, site, held):
    site.pages = {
        "/robots.txt": f"User-agent: *\nDisallow: /*secret$\nSitemap: {site.url}/maps.xml",
        "/maps.xml": sitemap(f"{site.url}/a.xml.gz", kind="sitemap"),
        "/a.xml.gz": gzip.compress(
            sitemap(*(site.url + path for path in ("/help/a", "/blog/b", "/help/secret"))).encode()
        ),
        "/help/a": page("A", links=["/help/unlisted"]),
    }
    done = desk.ingest(f"{site.url}/help")
    assert (held(), [path for path in site.asked if path.startswith(("/help/", "/blog")) and "." not in path]) == (
        ["a"],
        ["/help/a"],
    )
    assert "forbidden by robots.txt" in done.warnings[0]


def test_it_stays_on_the_site_and_under_its_path(desk, site, held):
    with Site() as other:
        ways_out = {"/help/out": f"{other.url}/help/a", "/help/up": "/shop", "/help/shut": "/help/private"}
        links = [
            *ways_out,
            "/help-old/a",
            "/help/../shop",
            "/help/%2e%2e/shop",
            f"{other.url}/help/",
            "/help/moved",
            "/help/a.png",
        ]
        site.pages = {path: redirect(target) for path, target in (ways_out | {"/help/moved": "a"}).items()}
        site.pages |= {
            "/help/": page("Help", " ", links),
            "/help/a": page("A"),
            "/robots.txt": "User-agent: *\nDisallow: /help/priv",
        }
        desk.ingest(f"{site.url}/help/")
    assert (held(), other.asked) == (["a"], [])
    assert not [path for path in site.asked if "shop" in path or "-old" in path or path.endswith(("private", "png"))]


def test_it_goes_gently_and_waits_as_told(desk, site, held):
    busy = Answer(429, headers={"Retry-After": "1"})
    site.pages = {
        "/robots.txt": "User-agent: *\nCrawl-delay: 0.2",
        "/": page("Help", " ", ["/a"]),
        "/a": [busy, page("A")],
    }
    desk.ingest(site.url)
    assert (held(), site.asked[-2:]) == (["a"], ["/a", "/a"])
    assert site.times[-1] - site.times[-2] >= 1
    assert site.times[-2] - site.times[-3] >= 0.15


def test_what_is_passed_over_is_named(desk, site, held):
    german = [f"/de/{number}" for number in range(9)]
    site.pages = {path: page(f"Seite {path}", "<p>So geht das bei uns.</p>", language="de") for path in german}
    site.pages |= {
        f"/{folder}pair": page("Pairing", f"<p>Use code {folder} to pair.</p>") for folder in ("", "v1/", "en-gb/")
    }
    site.pages |= {
        "/v1/only-old": page("Old"),
        "/app": '<html><body><div id="root"></div><script src="app.js"></script></body></html>',
        "/members": redirect("/login?next=/members"),
        "/agents": Answer(401),
        "/it/printers": page("Printers"),
    }
    site.pages |= {
        "/": page("Help", " ", [*site.pages]),
        "/login?next=/members": '<form><input type="password"></form>',
    }
    said = "\n".join(desk.ingest(site.url).warnings)
    assert held() == ["it/printers", "pair"]
    for words in (
        f"JavaScript to show any text: {site.url}/app",
        "2 pages as needing a sign-in",
        "10 pages as in another language",
        "2 pages as of an old",
    ):
        assert words in said
    assert sum(path in german for path in site.asked) == 3


@pytest.mark.parametrize(
    ("settings", "links", "limit"),
    [
        ({"site_max_pages": 15}, 3, "limit of 15 pages"),
        ({}, 1, "limit of 20 links"),
        ({"site_max_minutes": 0.02, "site_pause_seconds": 0.2}, 3, "0.02 minutes"),
    ],
)
def test_endless_links_end_at_a_limit(open_desk, site, settings, links, limit):
    site.others = lambda path: (
        page(f"Day {path}", links=[f"{path}{number}" for number in range(links)]) if "." not in path else Answer(404)
    )
    done = open_desk(sample=False, **{"site_pause_seconds": 0} | settings).ingest(site.url)
    assert (limit in done.errors[0], done.added > 0, len(site.asked) < 50) == (True, True, True)


@pytest.mark.parametrize(
    ("answer", "cause"),
    [
        (Answer(body="x" * 6_000_000), "over the limit of 5 MB"),
        (Answer(body=gzip.compress(b" " * 50_000_000), headers={"Content-Encoding": "gzip"}), "over the limit of 5 MB"),
        (Answer(body="<div>" * 200 + "Deep"), "nested more than 100"),
        (redirect("/bad"), "redirects in a circle"),
    ],
    ids=["large", "packed", "deep", "circle"],
)
def test_a_bad_page_is_named_and_the_rest_load(desk, site, held, answer, cause):
    site.pages = {"/": page("Help", " ", ["/bad", "/a"]), "/bad": answer, "/a": page("A")}
    [error] = desk.ingest(site.url).errors
    assert (error.startswith(f"{site.url}/bad: "), cause in error, held()) == (True, True, ["a"])


def test_the_command_says_why_an_address_gave_nothing(tmp_path, site):
    site.pages = {"/": redirect(f"http://localhost:{site.port}/")}
    for address, cause in (
        (site.url, "leading to another site"),
        (f"http://127.0.0.1:{free_port()}", "cannot be reached"),
    ):
        result = CliRunner().invoke(ingest, [address], env={"TIERONE_HOME": str(tmp_path)})
        assert (result.exit_code, cause in result.stderr) == (1, True)


def test_zendesk_guide_is_read_through_its_api(desk, site, held):
    def article(key, **fields):
        return {
            "id": key,
            "title": f"T{key}",
            "body": "<p>Some words.</p>",
            "html_url": f"{site.url}/hc/en-us/articles/{key}",
            "draft": False,
            "user_segment_id": None,
        } | fields

    api = "/api/v2/help_center/en-us/articles?page[size]=100"
    more = {"meta": {"has_more": True}, "links": {"next": f"{site.url}/api/next"}}
    site.pages = {
        "/": redirect("/hc/en-us"),
        "/hc/en-us": page("Help", " "),
        api: {"articles": [article(1), article(2, draft=True)], **more},
    }
    site.pages["/api/next"] = {
        "articles": [article(3, user_segment_id=7), article(4, user_segment_ids=[7]), article(5)],
        "meta": {"has_more": False},
    }
    done = desk.ingest(site.url)
    assert (held(), "3 pages as in draft or restricted" in done.warnings[0]) == (["1", "5"], True)
    site.pages["/api/next"] = Answer(500)
    assert (desk.ingest(site.url).removed, held()) == (0, ["1", "5"])


def test_chatwoot_is_read_through_its_api_even_where_that_cannot_page(desk, site, held):
    articles = [
        {
            "id": key,
            "slug": f"s{key}",
            "title": f"T{key}",
            "content": "## Steps\n\n1. Do it.",
            "status": status,
            "link": f"hc/shop/articles/s{key}",
        }
        for key, status in enumerate(["published", "draft"])
    ]
    site.others = lambda path: {"payload": articles} if path.startswith("/hc/shop/en/articles.json") else Answer(404)
    desk.ingest(f"{site.url}/hc/shop/en")
    assert (held(), desk.knowledge.get("s0").url) == (["s0"], f"{site.url}/hc/shop/articles/s0")


@pytest.mark.parametrize(
    ("paths", "old"),
    [
        (["docs/a", "versioned_docs/version-1.0/a", "versioned_docs/version-1.0/b"], [1, 2]),
        (["2.9/a", "2.10/a", "2.10/b"], [0]),
        (["latest/a", "next/a", "v3/a"], [1, 2]),
        (["api/v1/a", "api/v2/b", "2024/a", "2025/a"], []),
    ],
)
def test_a_version_is_old_where_a_newer_one_has_its_pages(paths, old):
    assert old_versions(paths) == {paths[place] for place in old}


@given(st.text(max_size=40) | st.text("/.%2e\\@:#?[]hel", max_size=20))
def test_no_link_leads_out_of_the_scope(link):
    if (url := tidy(link, "https://a.example/help/")) and Scope.of("https://a.example/help/").holds(url):
        assert url.partition("://")[2].startswith("a.example/help")
