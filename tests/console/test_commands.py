import os
import re
import signal
import subprocess
import sys

import httpx
import pytest
from click.testing import CliRunner

from tests.console.helpers import PASSWORD
from tierone import Desk, Settings
from tierone.cli.main import main

LISTS = ["", "/issues", "/reviews", "/proposals", "/gaps", "/knowledge", "/customers", "/mail", "/dashboard"]


def test_staff_are_managed_from_the_command_line(tmp_path):
    def run(*arguments, typed=""):
        return CliRunner().invoke(main, ["staff", *arguments], typed, env={"TIERONE_HOME": str(tmp_path)})

    assert "at least 10 characters" in run("add", "Alex", typed="short\n").output
    assert run("add", "Alex", "--admin", typed="the first password\n").exit_code == 0
    assert run("password", "alex", typed=f"{PASSWORD}\r\n").exit_code == 0
    assert "only admin" in run("remove", "Alex").output
    assert re.search(r"Alex +admin", run("list").output)
    with Desk(Settings(home=tmp_path)) as desk:
        assert desk.staff.by_password("Alex", PASSWORD)


@pytest.mark.slow
def test_the_demo_explains_itself_fills_every_page_and_leaves_nothing_behind(tmp_path):
    # Nothing is at these addresses, so a demo that used them would fail.
    real = {"TIERONE_HOME": str(tmp_path / "real"), "TIERONE_DATABASE_URL": f"postgresql:///none?host={tmp_path}"}
    command = [sys.executable, "-c", "from tierone.cli.main import main; main()", "demo", "--port", "0"]
    environment = os.environ | real | {"TMPDIR": str(tmp_path), "PYTHONUNBUFFERED": "1"}
    with subprocess.Popen(command, cwd=tmp_path, env=environment, stdout=subprocess.PIPE, text=True) as demo:
        try:
            printed = ""
            while not (link := re.search(r"http\S+link=\S+", printed)):
                line = demo.stdout.readline()
                assert line, printed
                printed += line
            assert all(words in printed for words in ("automated;", "repeat_contact", "double charge", "break-in"))
            assert "We have refunded order QF-10421" in printed and "cancel_order(QF-10601)" in printed
            with httpx.Client(
                base_url=link[0].partition("/console")[0], follow_redirects=True, timeout=60, trust_env=False
            ) as browser:
                assert "Sample data" in browser.get(link[0]).text
                for path in LISTS:
                    assert 'class="empty"' not in browser.get(f"/console{path}").raise_for_status().text, path
                assert "has expired" in browser.get("/console/sign-in?link=guess").text
        finally:
            demo.send_signal(signal.SIGTERM)
    assert (demo.returncode, list(tmp_path.iterdir())) == (0, [])
