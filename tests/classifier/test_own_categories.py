import pytest

from tests.helpers import ask_through
from tierone.domain.records.tickets import Resolution
from tierone.domain.settings.categories import BUILT_IN, Category
from tierone.models.local.classifier import Classifier

API = Category(
    description="Using our API, webhooks and SDKs.",
    handler="technical",
    team="developer_support",
    examples=[
        "How do I get an API key?",
        "Our webhook is not receiving events",
        "What is the rate limit on the REST API?",
        "The Python SDK returns a 401",
        "Is there a sandbox for testing API calls?",
    ],
)


@pytest.fixture
def classifier(embedder):
    return Classifier(embedder, BUILT_IN | {"api_integration": API})


def category(classifier, text):
    return classifier.read(text).intent.category


@pytest.mark.parametrize(
    "text", ["webhook signatures fail to verify", "where are the API docs", "how do I rotate my api token"]
)
def test_five_examples_are_enough_for_new_wordings(classifier, text):
    assert category(classifier, text) == "api_integration"


@pytest.mark.parametrize(
    "text", ["How do I reset my password?", "The app crashes at start", "Where is my invoice?", "hello", "A person!"]
)
def test_other_messages_are_read_as_before(classifier, read, text):
    assert classifier.read(text).intent == read(text)


def test_a_complaint_on_the_topic_stays_a_complaint(classifier):
    text = "I wish to make a formal complaint about how rudely your API support team treated me."
    assert category(classifier, text) == "complaint"


def test_one_example_makes_a_category(embedder):
    classifier = Classifier(embedder, BUILT_IN | {"jobs": Category(examples=["Do you have any job vacancies?"])})
    assert category(classifier, "are there any jobs going with you") == "jobs"
    assert category(classifier, "Do you have any blue ones?") != "jobs"


def test_the_latest_correction_wins_over_earlier_ones_and_the_settings(classifier):
    text = API.examples[0]
    classifier.learn([(text, "billing"), (text, "account")])
    assert category(classifier, text) == "billing"
    classifier.learn([])
    assert category(classifier, text) == "api_integration"


def test_a_correction_to_a_category_that_is_gone_is_ignored(classifier):
    classifier.learn([("Where is my invoice?", "retired")])
    assert category(classifier, "Where is my invoice?") == "billing"


def test_a_category_from_settings_sends_its_tickets_to_its_team(open_desk):
    desk = open_desk(categories={"api_integration": API}, offers=False)
    reply = ask_through(desk)("Webhook deliveries keep timing out")
    assert reply.intent.category == "api_integration"
    assert desk.queue.get(reply.ticket_id).team == "developer_support"


def test_a_correction_by_staff_counts_for_rewordings_and_after_a_restart(open_desk):
    desk = open_desk(offers=False)
    first = ask_through(desk)("Can you engrave my initials on the pen?")
    assert first.intent.category != "billing"
    desk.queue.resolve(first.ticket_id, Resolution(response="That is a paid extra.", category="billing"), "Sam")
    desk.learn()
    reworded = "could I get initials engraved on my pen"
    assert ask_through(desk)(reworded, "bo@example.com").intent.category == "billing"
    ask = ask_through(open_desk())
    assert ask(reworded, "cy@example.com").intent.category == "billing"
    assert ask("My pen has stopped writing", "di@example.com").intent.category == "technical"
