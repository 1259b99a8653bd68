import os

os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")

import gc
import shutil
from contextlib import ExitStack
from functools import cache

import pytest
from fastapi.testclient import TestClient
from hypothesis import settings as hypothesis_settings

from tests.helpers import KEY, Clock, ask_through, fresh_databases
from tierone import Desk, Settings
from tierone.desk.demo.sample_company import load_sample
from tierone.models.text.embedder import Embedder
from tierone.server.app import create_app

gc.set_threshold(50_000)  # As the command does.
hypothesis_settings.register_profile("seeded", derandomize=True, deadline=None, database=None, max_examples=60)
hypothesis_settings.load_profile("seeded")


@pytest.fixture(scope="session", autouse=True)
def real_groq_key():
    """The developer's own settings, and above all their Groq key, reach no test that does not ask for them."""
    key = os.environ.get("GROQ_API_KEY")
    with pytest.MonkeyPatch.context() as patch:
        for name in [name for name in os.environ if name.startswith(("GROQ_", "TIERONE_"))]:
            if not name.startswith(("TIERONE_EMBEDDER", "TIERONE_RERANKER", "TIERONE_ENTAILMENT")):
                patch.delenv(name)
        patch.setitem(Settings.model_config, "toml_file", None)
        yield key


@pytest.fixture(scope="session", autouse=True)
def each_text_embedded_once():
    """Many tests load the same knowledge."""
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(Embedder, "_embed", cache(Embedder._embed))
        yield


@pytest.fixture(scope="session")
def sample_home(tmp_path_factory):
    home = tmp_path_factory.mktemp("sample")
    with Desk(Settings(home=home), clock=Clock()) as desk:
        load_sample(desk)
    return home


@pytest.fixture
def clock():
    return Clock()


@pytest.fixture
def storage(tmp_path):
    """The settings of this test's own storage: a folder or, with TEST_DATABASE_URL and TEST_CHROMA_URL, servers."""
    with fresh_databases() as servers:
        yield {"home": tmp_path / "home", **servers}


@pytest.fixture
def open_desk(storage, sample_home, clock):
    """Opens a desk on this test's storage, at first with the sample company. Any one opened before is closed."""
    opened, fresh = ExitStack(), [True]

    def open_desk(*, sample=True, senders=None, **settings):
        opened.close()
        fill = sample and fresh and fresh.pop()
        if fill and "database_url" not in storage:
            shutil.copytree(sample_home, storage["home"])
        desk = opened.enter_context(Desk(Settings(api_key=KEY, **storage, **settings), clock=clock, senders=senders))
        if fill and "database_url" in storage:
            load_sample(desk)
        fresh.clear()
        return desk

    with opened:
        yield open_desk


@pytest.fixture
def desk(open_desk):
    return open_desk()


@pytest.fixture
def ask(desk):
    return ask_through(desk)


@pytest.fixture
def connect():
    """Gives a client of a desk's API, with the main key."""
    with ExitStack() as clients:
        yield lambda desk: clients.enter_context(
            TestClient(create_app(desk), headers={"Authorization": f"Bearer {KEY}"})
        )


@pytest.fixture
def client(desk, connect):
    return connect(desk)
