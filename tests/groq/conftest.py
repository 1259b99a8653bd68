import pytest

from tests.groq.stand_in import StandIn
from tierone import Settings
from tierone.models.support.check import SupportCheck
from tierone.models.text.embedder import load_embedder
from tierone.models.text.entailment import load_entailment


@pytest.fixture
def groq():
    """Scripted: a test says with `expect` which calls there will be."""
    with StandIn([]) as stand_in:
        yield stand_in


@pytest.fixture
def desk(open_desk, groq):
    return open_desk(offers=False, **groq.settings)


@pytest.fixture(scope="session")
def check(real_groq_key):
    settings = Settings()
    embedder = load_embedder(settings.embedder, settings.embedder_file)
    return SupportCheck(embedder, settings.min_support, load_entailment(settings.entailment))
