"""A command reaches the server of its own data folder, and no other."""

import shutil

import pytest
from click.testing import CliRunner

from tests.helpers import ANN, ask_through, serving
from tierone import Desk, Settings
from tierone.cli.main import main
from tierone.server.app import create_app
from tierone.stores.folder import DataFolder


@pytest.fixture
def original(tmp_path, monkeypatch):
    monkeypatch.setattr("tierone.cli.reach._WAIT_SECONDS", 0.5)
    with Desk(Settings(home=tmp_path / "original")) as desk, serving(create_app(desk)):
        ask_through(desk)("hello")
        yield desk


def erase_in(home):
    return CliRunner().invoke(main, ["customers", "erase", "--yes", ANN], env={"TIERONE_HOME": str(home)})


def test_a_command_on_a_copy_in_use_leaves_the_original_alone(original, tmp_path):
    with DataFolder(tmp_path / "copy").owned():
        shutil.copy(original.settings.home / "server.json", tmp_path / "copy")
        waited = erase_in(tmp_path / "copy")

    assert (waited.exit_code, "still using the data folder" in waited.output) == (1, True)
    assert original.views.id_of(ANN)


def test_a_command_on_a_copy_acts_on_the_copy_and_drops_the_address_that_came_with_it(original, tmp_path):
    copy = shutil.copytree(original.settings.home, tmp_path / "copy")

    assert erase_in(copy).exit_code == 0
    assert original.views.id_of(ANN)
    assert not (copy / "server.json").exists()


def test_a_command_reaches_the_server_by_another_path_to_the_same_folder(original, tmp_path):
    (tmp_path / "link").symlink_to(original.settings.home)

    assert erase_in(tmp_path / "link").exit_code == 0
    assert not original.views.id_of(ANN)
