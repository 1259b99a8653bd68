"""Teaching which section of an article answers."""

from itertools import count

import pytest

from tests.helpers import ANN
from tierone.domain.learning.loading import PastTicket
from tierone.domain.learning.sources import Source
from tierone.domain.learning.teaching import Judgement
from tierone.domain.records.customers import Profile
from tierone.domain.records.tickets import Resolution

URL, QUESTION = "https://help.example.com/lamps", "The glow keeps my baby awake, what do I do?"
FILLER = "The dashboard lists each of your lamps with its room and its brightness. " * 9
TIMER = "Choose Timer in the app and set the minutes after which the lamp should go out by itself."
COLOURS = f"## Colours\n\nA warm glow suits a baby's room. {FILLER}"
ARTICLE = f"{FILLER}\n\n{COLOURS}\n\n## Timer\n\n{TIMER}\n\n## Weight\n\nIt weighs 2 kg."


@pytest.fixture
def desk(open_desk):
    desk = open_desk(early_review_rate=1, max_wrong_rate=0.5)
    desk.knowledge.put(Source(id="lamps", title="Lamp guide", text=ARTICLE, url=URL))
    return desk


@pytest.fixture
def answer(desk, ask):
    """The section that a new customer is sent at once, if any."""
    numbers = count()

    def answer(question=QUESTION):
        desk.learn()
        reply = ask(question, f"c{next(numbers)}@example.com", channel="email")
        return reply.sources[0].section.id if reply.type == "automated" else None

    return answer


@pytest.mark.parametrize(
    "resolution",
    [{"section_ids": ["lamps#timer"]}, {"response": f"Hi Ann! {TIMER} Best, Sam"}, {"response": f"See {URL}#timer"}],
)
def test_naming_quoting_or_linking_a_section_teaches_it(desk, ask, answer, resolution):
    desk.queue.resolve(ask(QUESTION, channel="email").ticket_id, Resolution(**resolution), "Sam")
    assert answer() == "lamps#timer"
    assert desk.teaching.proposals().items == []


def test_an_imported_quotation_teaches_and_the_lesson_follows_its_section(desk, answer, clock):
    desk.past.load([PastTicket(id="1", email=ANN, text=QUESTION, response=TIMER, created_at=clock())])
    desk.knowledge.put(Source(id="lamps", title="Lamp guide", text=f"## New\n\n{FILLER}!\n\n{ARTICLE}", url=URL))
    assert answer() == "lamps#timer"

    desk.knowledge.put(Source(id="lamps", title="Lamp guide", text="Use the sleep button."))
    assert answer() == "lamps#top"


def test_a_bare_wrong_teaches_until_it_is_undone(desk, ask, answer):
    question = "Do you sell gift cards?"
    review_id = ask(question).review_id
    desk.teaching.judge(review_id, Judgement(correct=False))
    assert answer(question) is None
    desk.teaching.judge(review_id, Judgement(correct=True))
    assert answer(question) == "gift-cards#top"


@pytest.mark.parametrize(
    ("named", "verdicts"),
    [({"source_ids": ["lamps"]}, 0), ({"section_ids": ["lamps#timer"]}, 1), ({"source_ids": ["returns"]}, 1)],
)
def test_naming_only_the_drafts_article_does_not_confirm_its_section(desk, ask, named, verdicts):
    desk.customers.put(ANN, Profile(vip=True))
    desk.queue.resolve(ask("How do I set the lamp's timer?").ticket_id, Resolution(**named), "Sam")
    desk.learn()
    assert desk.controls.budget().verdicts == verdicts


def test_sections_are_searched_and_named_through_the_api(ask, client):
    best = client.get("/v1/sections", params={"q": "lamp timer"}).json()["items"][0]
    assert (best["id"], best["url"], best["text"]) == ("lamps#timer", f"{URL}#timer", TIMER)
    path = f"/v1/tickets/{ask(QUESTION, channel='email').ticket_id}/resolve"
    refused = client.post(path, json={"section_ids": ["lamps#gone"]})
    assert (refused.is_client_error, "no section lamps#gone" in refused.text) == (True, True)
    assert client.post(path, json={"section_ids": [best["id"]]}).json()["status"] == "resolved"
