"""Erasure and retention."""

import pytest
from sqlalchemy import select

from tests.helpers import ask_through
from tierone.domain.errors import NotFound
from tierone.domain.learning.teaching import Approval, Feedback, Judgement
from tierone.domain.records.customers import Profile
from tierone.domain.records.tickets import Resolution
from tierone.stores.knowledge.vectors import key_of
from tierone.stores.sql.all_tables import METADATA

ZED = "zedekiah@example.com"
QUESTION = "Can you engrave my wombat Xylander on the tablet?"


def traces(desk, *words):
    """Which of these are in any table, checkpoint or file of the desk."""
    with desk.engine.db.read() as session:
        held = [repr(session.execute(select(table)).all()) for table in METADATA.sorted_tables]
    held += [repr(checkpoint) for checkpoint in desk.engine.storage.checkpoints.list(None)]
    files = [file.read_bytes() for file in desk.settings.home.rglob("*") if file.is_file()]
    everything = b"".join([*files, *map(str.encode, held)]).lower()
    return [word for word in words if word.lower().encode() in everything]


def test_erasure_leaves_no_byte_and_nothing_learned(open_desk):
    desk = open_desk(early_review_rate=1, offers=False)
    ask = ask_through(desk)
    desk.customers.put(ZED, Profile(name="Zedekiah Quux"))
    review_id = ask("Do you sell gift cards for a quokka?", ZED).review_id
    handed_over = ask(QUESTION, ZED)
    desk.queue.add_note(handed_over.ticket_id, "Owns a marsupial.", "sam")
    desk.queue.resolve(
        handed_over.ticket_id, Resolution(response="Hi Zedekiah, engraving costs $15 for each tablet."), "sam"
    )
    desk.teaching.approve(desk.teaching.proposals().items[0].id, Approval())
    desk.issues.feedback(handed_over.issue_id, Feedback(satisfaction="satisfied", comment="Splendiferous"))
    ask("A person please, about my platypus", ZED, verified=False)
    ask("Do you sell gift cards?", "bob@example.com")
    desk.learn()
    words = ["zedekiah", "Quux", "quokka", "Xylander", "marsupial", "Splendiferous", "platypus"]
    assert traces(desk, *words) == words

    desk.erasure.erase(ZED)

    assert traces(desk, *words, "bob@example.com") == ["bob@example.com"]
    assert QUESTION not in desk.engine.library.matcher.texts.texts
    assert desk.engine.library.index.examples.get([key_of(QUESTION)]) == {}
    for late in (
        lambda: desk.teaching.judge(review_id, Judgement(correct=True)),
        lambda: desk.queue.reply(handed_over.ticket_id, "Hello?", "sam"),
        lambda: desk.erasure.erase(ZED),
    ):
        with pytest.raises(NotFound):
            late()
    assert ask("That didn't help", ZED).issue_id != handed_over.issue_id


def test_retention_erases_what_was_resolved_long_ago_and_keeps_the_rest(open_desk, clock):
    desk = open_desk(retention_days=30)
    ask = ask_through(desk)
    ask("hello", ZED)
    ask("Do you sell gift cards for a quokka?", ZED)
    ask("Do you sell gift cards for a wombat?", "ada@example.com")
    ask("A person please, about my platypus", "bob@example.com")

    clock.advance(days=30)
    desk.learn()
    desk.erasure.expire()
    assert traces(desk, "quokka") == ["quokka"]

    clock.advance(days=8)
    desk.erasure.expire()
    assert traces(desk, ZED, "quokka", "wombat", "platypus", "Ada Sample") == ["platypus", "Ada Sample"]
