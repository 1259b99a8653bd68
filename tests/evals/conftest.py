import shutil

import pytest


@pytest.fixture
def home(tmp_path, monkeypatch):
    """The commands' data folder, which is not there yet."""
    monkeypatch.setenv("TIERONE_HOME", str(tmp_path / "data"))
    return tmp_path / "data"


@pytest.fixture
def sample(home, sample_home):
    """The same, holding the sample company."""
    return shutil.copytree(sample_home, home)
