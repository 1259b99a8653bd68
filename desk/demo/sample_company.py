"""The sample company, Quillfeather, which is fictional."""

from importlib.resources import files
from pathlib import Path

from tierone.desk.desk import Desk
from tierone.domain.settings.settings import Settings

SAMPLE = Path(str(files("tierone.desk.demo") / "sample"))
HELP_CENTRE = "https://help.quillfeather.example/"


def sample_settings(home: Path) -> Settings:
    return Settings().for_scratch(home).model_copy(update={"company": "Quillfeather (sample)"})


def load_sample(desk: Desk) -> None:
    desk.ingest(SAMPLE / "knowledge", base_url=HELP_CENTRE)
    desk.customers.load(SAMPLE / "customers.csv", {}, None)
