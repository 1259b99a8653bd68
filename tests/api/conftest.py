import pytest
from fastapi.testclient import TestClient

from tests.helpers import KEY, Clock
from tierone import Desk, Settings
from tierone.server.app import create_app


@pytest.fixture(scope="module")
def shared_client(tmp_path_factory):
    """For tests that store nothing."""
    with (
        Desk(Settings(home=tmp_path_factory.mktemp("home"), api_key=KEY), clock=Clock()) as desk,
        TestClient(create_app(desk), headers={"Authorization": f"Bearer {KEY}"}) as client,
    ):
        yield client
