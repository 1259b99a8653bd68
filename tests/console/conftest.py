from contextlib import ExitStack

import pytest
from argon2 import PasswordHasher
from argon2.profiles import CHEAPEST

from tests.console.browsing import chromium, new_page, shop, staff, url  # noqa: F401
from tests.console.helpers import SECRET, Browser, add_member
from tierone.server.app import create_app


@pytest.fixture(autouse=True)
def cheap_hashes(monkeypatch):
    monkeypatch.setattr("tierone.desk.admin.staff_accounts._hasher", PasswordHasher.from_parameters(CHEAPEST))


@pytest.fixture
def desk(open_desk):
    return open_desk(chat_secret=SECRET, offers=False, early_review_rate=1)


@pytest.fixture
def app(desk):
    return create_app(desk)


@pytest.fixture
def new_browser(app):
    with ExitStack() as opened:
        yield lambda **options: opened.enter_context(Browser(app, **options))


@pytest.fixture
def signed_in(desk, new_browser):
    def signed_in(name, role):
        add_member(desk, name, role)
        (browser := new_browser()).sign_in(name).raise_for_status()
        return browser

    return signed_in


@pytest.fixture
def admin(signed_in):
    return signed_in("Alex", "admin")


@pytest.fixture
def agent(signed_in):
    return signed_in("Sam", "agent")
