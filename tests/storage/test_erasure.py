"""Erasure and retention."""

import sqlite3
import time
from contextlib import closing

import numpy as np
import pytest
from sqlalchemy import select

from tests.helpers import ask_through, eventually
from tierone.domain.errors import NotFound, Unavailable
from tierone.domain.learning.loading import PastTicket
from tierone.domain.learning.teaching import Approval, Feedback, Judgement
from tierone.domain.records.customers import Profile
from tierone.domain.records.tickets import Resolution
from tierone.stores.knowledge.vectors import VectorIndex, key_of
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


@pytest.mark.parametrize(("file", "restarts"), [("tierone.sqlite3", True), ("checkpoints.sqlite3", False)])
def test_an_erasure_does_not_wait_for_a_long_read_and_ends_after_it(open_desk, storage, file, restarts):
    if "database_url" in storage:
        pytest.skip("is about SQLite")
    desk = open_desk()
    ask_through(desk)(QUESTION, ZED)
    with closing(sqlite3.connect(storage["home"] / file, isolation_level=None)) as reader:
        reader.execute("BEGIN")
        reader.execute("SELECT * FROM sqlite_master").fetchall()

        started = time.monotonic()
        desk.erasure.erase(ZED)
        assert ask_through(desk)("Do you sell gift cards?").type == "automated"
        assert time.monotonic() - started < 20, "it waited for SQLite's timeout"

        desk = open_desk() if restarts else desk
        log = storage["home"] / f"{file}-wal"
        assert b"Xylander" in log.read_bytes()
        reader.execute("COMMIT")
        with desk.working():
            eventually(lambda: b"Xylander" not in log.read_bytes())
        assert traces(desk, ZED, "Xylander") == []


def with_a_learned_question(desk):
    ticket_id = ask_through(desk)(QUESTION, ZED, channel="email").ticket_id
    desk.queue.resolve(ticket_id, Resolution(source_ids=["gift-cards"]), "sam")
    desk.learn()
    assert desk.engine.library.index.examples.get([key_of(QUESTION)])
    return desk


def test_an_erasure_reaches_the_vectors_of_an_earlier_embedder(open_desk):
    desk = with_a_learned_question(open_desk(offers=False))
    chroma, keys = desk.engine.storage.chroma, [key_of(QUESTION), *map(str, range(1_100))]
    points = np.random.default_rng(0).normal(size=(len(keys), 8)).astype(np.float32)
    for name in ("examples-0123456789ab", "examples-of-another-program"):
        VectorIndex(chroma, name, searchable=False).put(keys, points)
    folders = set(desk.settings.home.glob("chroma/*/"))

    desk.erasure.erase(ZED)

    holders = [one.name for one in chroma.client.list_collections() if one.get([key_of(QUESTION)])["ids"]]
    assert holders == ["examples-of-another-program"]
    assert len(folders - set(desk.settings.home.glob("chroma/*/"))) == (1 if chroma.folder else 0)
    assert open_desk().search("How do I reset my password?")[0].id == "reset-password"


def test_an_erasure_that_was_cut_short_is_finished_after_a_restart(open_desk, monkeypatch):
    def fail(*_):
        raise Unavailable("Chroma cannot be used.")

    desk = with_a_learned_question(open_desk(offers=False))
    with monkeypatch.context() as patch, pytest.raises(Unavailable):
        patch.setattr(VectorIndex, "remove", fail)
        desk.erasure.erase(ZED)

    desk = open_desk()
    with desk.working():
        eventually(lambda: not desk.engine.library.index.examples.get([key_of(QUESTION)]))


@pytest.mark.parametrize("writer", [{}, {"verified": False, "conversation_id": "a-visit"}])
def test_a_retry_brings_nothing_back_and_a_new_message_is_taken(desk, ask, writer):
    ask(QUESTION, ZED, message_id="1", **writer)
    desk.erasure.erase(ZED)

    with pytest.raises(NotFound, match="erased"):
        ask(QUESTION, ZED, message_id="1", **writer)

    assert desk.views.id_of(ZED) is None
    assert ask("How do I reset my password?", ZED, message_id="1", **writer).type == "automated"


def test_a_repeated_import_brings_nothing_back(desk, clock):
    past = [PastTicket(id="1", email=ZED, text=QUESTION, response="We do.", created_at=clock())]
    assert desk.past.load(past).added == 1
    desk.erasure.erase(ZED)

    assert (desk.past.load(past).added, desk.views.id_of(ZED)) == (0, None)
