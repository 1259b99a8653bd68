"""The Compose file, as far as it can be checked with no Docker engine."""

from pathlib import Path

import yaml


def test_every_process_of_tierone_gets_all_the_settings():
    services = yaml.safe_load((Path(__file__).parents[2] / "compose.yaml").read_text())["services"]

    assert {name: one.get("env_file") for name, one in services.items() if "build" in one} == {
        "server": ".env",
        "worker": ".env",
    }
