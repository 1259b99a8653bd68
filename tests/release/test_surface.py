"""What a release made public keeps working, and the manual describes it."""

import re
from pathlib import Path

import pytest

from scripts import write_docs
from tests.release.surface import pinned, surface
from tierone.desk.demo.sample_company import SAMPLE

PAGES = [*write_docs.DOCS.glob("*.md"), *write_docs.DOCS.parent.glob("*.md")]


def test_the_public_surface_is_as_pinned(desk):
    now, released = surface(desk), pinned()

    gone = {thing: names - now.get(thing, set()) for thing, names in released.items()}
    assert {thing: names for thing, names in gone.items() if names or thing not in now} == {}, "this breaks a promise"
    assert now == released, "if the addition is meant to be public, run `python -m tests.release.surface`"


def test_the_docs_that_are_drawn_from_the_code_are_current(desk):
    stale = [page.name for page, text in write_docs.rewritten(desk).items() if page.read_text() != text]

    assert stale == [], "run `python scripts/write_docs.py`"


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_the_docs_link_to_files_that_exist(page):
    targets = re.findall(r"\]\((?!\w+:|#)([^)#]+)", re.sub(r"(?s)```.*?```|`.*?`", "", page.read_text()))

    assert [target for target in targets if not (page.parent / target).exists()] == []


def test_the_python_example_in_the_docs_runs(tmp_path, monkeypatch, capsys):
    [example] = re.findall(r"(?s)```python\n(.*?)```", (write_docs.DOCS / "api.md").read_text())
    monkeypatch.chdir(tmp_path)
    Path("help-centre").symlink_to(SAMPLE / "knowledge")

    exec(example)

    printed = capsys.readouterr().out
    assert printed.startswith("automated")
    assert "https://help.example.com/reset-password" in printed
