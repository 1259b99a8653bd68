import pytest

from tierone import Settings
from tierone.domain.settings.categories import BUILT_IN
from tierone.models.local.classifier import Classifier
from tierone.models.text.embedder import load_embedder


@pytest.fixture(scope="session")
def embedder():
    settings = Settings()
    return load_embedder(settings.embedder, settings.embedder_file)


@pytest.fixture(scope="session")
def read(embedder):
    classifier = Classifier(embedder, BUILT_IN)
    return lambda text: classifier.read(text).intent
