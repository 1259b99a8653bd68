"""Chromium, and pages in it, for the browser tests."""

import os
import shutil
import threading
from contextlib import ExitStack
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer

import pytest
from playwright.sync_api import expect, sync_playwright

from tests.console.helpers import PASSWORD, add_member
from tests.helpers import serving
from tierone.server.app import create_app

FLAGS = [
    *("--disable-gpu", "--disable-quic", "--no-first-run", "--disable-background-networking", "--disable-sync"),
    *("--disable-component-update", "--test-third-party-cookie-phaseout"),
]

expect.set_options(timeout=30_000)


@pytest.fixture(scope="module")
def chromium():
    if not (program := shutil.which("chromium") or shutil.which("chromium-browser")):
        (pytest.fail if os.environ.get("TEST_EVERYTHING") else pytest.skip)("Chromium is not installed.")
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=program, args=FLAGS)


@pytest.fixture
def shop(tmp_path):
    """Another site, which serves whatever is put in the test's folder."""
    with ThreadingHTTPServer(("127.0.0.1", 0), partial(SimpleHTTPRequestHandler, directory=tmp_path)) as server:
        threading.Thread(target=server.serve_forever, args=[0.05]).start()
        yield f"http://localhost:{server.server_port}"
        server.shutdown()


@pytest.fixture
def url(desk):
    with serving(create_app(desk)) as url:
        yield url


@pytest.fixture
def new_page(chromium, url, shop):
    """In a browser of its own. A script's error, a breach of the policy or a call to a third host fails the test."""
    faults = []

    def new_page():
        context = chromium.new_context(base_url=url)
        contexts.callback(context.close)
        page = context.new_page()
        page.on("pageerror", faults.append)
        page.on("console", lambda line: "Security Policy" in line.text and faults.append(line.text))
        page.on("request", lambda call: call.url.startswith((url, shop)) or faults.append(call.url))
        return page

    with ExitStack() as contexts:
        yield new_page
    assert faults == []


@pytest.fixture
def staff(desk, new_page):
    add_member(desk)
    return sign_in(new_page(), "Alex")


def sign_in(page, name):
    page.goto("/")
    page.get_by_label("Name").fill(name)
    page.get_by_label("Password").fill(PASSWORD)
    press(page, "Sign in")
    page.wait_for_url("/console")
    return page


def press(page, name):
    page.get_by_role("button", name=name).click()


def say(chat, text, email=None):
    if email:
        chat.get_by_label("Your email address").fill(email)
    chat.get_by_label("Your message").fill(text)
    chat.get_by_label("Your message").press("Enter")
    expect(chat.locator("#sending")).to_be_hidden()
