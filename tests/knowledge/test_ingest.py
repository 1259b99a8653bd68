"""Keeping the knowledge in step with a team's files."""

import pytest

from tierone.domain.errors import Refused
from tierone.domain.learning.sources import Source
from tierone.domain.progress import watching


@pytest.fixture
def desk(open_desk):
    return open_desk(sample=False)


@pytest.fixture
def pages(tmp_path):
    folder = tmp_path / "help"
    (folder / "orders").mkdir(parents=True)
    (folder / "orders" / "returns.md").write_text("# Returns\n\nYou can return an item within 60 days.")
    (folder / "parking.md").write_text("# Parking\n\nVisitors park behind the shop.")
    return folder


def ids(desk):
    return sorted(source.id for source in desk.knowledge.titles())


def counts(done):
    return done.added, done.updated, done.unchanged, done.removed


def test_a_second_run_updates_what_changed_and_removes_what_is_gone(desk, pages):
    desk.knowledge.put(Source(id="by-hand", title="Dogs", text="Dogs are welcome."))
    assert counts(desk.ingest(pages, base_url="https://help.example.com")) == (2, 0, 0, 0)
    assert counts(desk.ingest(pages, base_url="https://help.example.com")) == (0, 0, 2, 0)
    (pages / "orders" / "returns.md").write_text("# Returns\n\nYou can return an item within 30 days.")
    (pages / "parking.md").unlink()

    assert counts(desk.ingest(pages, base_url="https://help.example.com")) == (0, 1, 0, 1)

    passage, *_ = desk.knowledge.passages("How long do I have to return an item?")
    assert (passage.source.url, "30 days" in passage.text) == ("https://help.example.com/orders/returns", True)
    assert ids(desk) == ["by-hand", "orders/returns"]
    assert len(desk.engine.library.index.chunks.keys()) == 2


def test_a_file_that_cannot_be_read_is_named_and_keeps_what_it_gave(desk, pages):
    replies = pages / "replies.jsonl"
    replies.write_text('{"id": "hours", "title": "Hours", "text": "We open at nine."}\n')
    desk.ingest(pages)
    replies.write_text('{"id": "hours", "title": "Hours", "text": "We open at ten."}\n{oops\n')
    (pages / "new.txt").write_text("Lockers\n\nLockers are by the door.")

    done = desk.ingest(pages)

    assert (counts(done), len(done.errors)) == ((1, 0, 2, 0), 1)
    assert "replies.jsonl, row 2" in done.errors[0]
    assert desk.knowledge.get("hours").text == "We open at nine."


def test_a_folder_that_is_missing_or_empty_removes_nothing(desk, pages):
    desk.ingest(pages)
    pages.rename(pages.with_name("moved"))
    assert "no such file or folder" in desk.ingest(pages).errors[0]
    pages.mkdir()
    with pytest.raises(Refused, match="holds no file"):
        desk.ingest(pages)

    assert ids(desk) == ["orders/returns", "parking"]


def test_two_folders_that_give_one_id_do_not_overwrite_each_other_unnoticed(desk, pages, tmp_path):
    other = tmp_path / "other"
    other.mkdir()
    (other / "parking.md").write_text("# Parking\n\nThere is no parking.")

    assert "already taken" in desk.ingest(pages, other).errors[0]
    assert "replaced the one from" in desk.ingest(other).warnings[0]


def test_an_ingest_that_stops_half_way_leaves_the_old_knowledge(open_desk, desk, pages):
    desk.ingest(pages)
    (pages / "parking.md").write_text("# Parking\n\nThere is no parking.")

    def stop(step, done, total):
        if step == "Indexing":
            raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt), watching(stop):
        desk.ingest(pages)

    assert [one.text for one in open_desk().knowledge.passages("Where do visitors park?")[:1]] == [
        "Visitors park behind the shop."
    ]


def test_relevance_is_a_chance(open_desk):
    desk = open_desk()

    hits, strange = desk.search("How do I reset my password?", 10), desk.search("Who won the cup in 1966?", 10)

    assert len({hit.id for hit in hits}) == len(strange) == 10
    assert [hit.relevance for hit in hits] == sorted((hit.relevance for hit in hits), reverse=True)
    assert 0.9 < hits[0].relevance <= sum(hit.relevance for hit in hits) <= 1.001
    assert strange[0].relevance < 0.3
