import pytest

from tests.console.browsing import chromium, new_page, shop, staff, url  # noqa: F401
from tests.sites.serving import Site


@pytest.fixture
def site():
    with Site() as site:
        yield site


@pytest.fixture
def desk(open_desk):
    return open_desk(sample=False, site_pause_seconds=0)


@pytest.fixture
def held(desk):
    return lambda: sorted(one.id for one in desk.knowledge.titles())
