"""The data folder, its schema and its copies."""

import shutil
import sqlite3
from contextlib import closing

import numpy as np
import pytest
from alembic.autogenerate import compare_metadata
from alembic.runtime.migration import MigrationContext
from sqlalchemy import text

from tests.helpers import ANN, ask_through
from tierone import Desk, Settings
from tierone.domain.errors import FolderInUse, Refused
from tierone.domain.records.tickets import Resolution
from tierone.stores.knowledge import sources, vectors
from tierone.stores.knowledge.vectors import VectorIndex, key_of
from tierone.stores.sql.all_tables import METADATA

ODD = "Can my nephew spend the birthday money I give him in your shop?"


def test_the_migrations_make_the_tables_that_the_code_describes(desk):
    with desk.engine.db.read() as session:
        differences = compare_metadata(MigrationContext.configure(session.connection()), METADATA)

    # The checkpointer keeps tables of its own.
    assert [one for one in differences if "checkpoint" not in repr(one)] == []


def test_data_from_a_newer_release_is_refused(open_desk):
    with open_desk().engine.db.write() as session:
        session.execute(text("UPDATE alembic_version SET version_num = '9999'"))

    with pytest.raises(Refused, match="newer release"):
        open_desk()


def test_a_data_folder_has_one_owner(tmp_path):
    with Desk(Settings(home=tmp_path)), pytest.raises(FolderInUse):
        Desk(Settings(home=tmp_path))
    Desk(Settings(home=tmp_path)).close()


def test_a_backup_from_sqlite_restores_whole_into_either_storage(open_desk, sample_home, tmp_path, clock):
    with Desk(Settings(home=shutil.copytree(sample_home, tmp_path / "old")), clock=clock) as old:
        ask = ask_through(old)
        old.queue.resolve(
            ask(ODD, channel="email").ticket_id, Resolution(response="A gift card.", source_ids=["gift-cards"]), "sam"
        )
        old.customers.link(ask("A person, please.", verified=False).conversation_id, "later@example.com")
        first = ask("My notes are not syncing to my phone")
        old.controls.pin("billing", 2)
        old.learn()
        old.upkeep.back_up(tmp_path / "backup")
        record, found = old.customers.export(ANN), old.search(ODD)
    desk = open_desk(sample=False)

    desk.upkeep.restore(tmp_path / "backup")

    assert desk.customers.export(ANN) == record
    assert desk.search(ODD)[0].relevance == pytest.approx(found[0].relevance, abs=0.01)
    assert [one.category for one in desk.controls.thresholds() if one.pinned] == ["billing"]
    assert ask_through(desk)("That didn't help").issue_id == first.issue_id
    with pytest.raises(Refused, match="already holds data"):
        desk.upkeep.restore(tmp_path / "backup")


def test_a_backup_overwrites_nothing(desk, ask, tmp_path):
    ask("Do you sell gift cards?")
    desk.upkeep.back_up(tmp_path / "backup")

    with closing(sqlite3.connect(tmp_path / "backup")) as backup:
        assert backup.execute("SELECT count(*) FROM messages").fetchone() == (2,)
    with pytest.raises(Refused, match="exists already"):
        desk.upkeep.back_up(tmp_path / "backup")


@pytest.mark.parametrize("content", [b"", b"not a database" * 100])
def test_a_file_that_is_no_backup_is_refused(open_desk, tmp_path, content):
    (tmp_path / "file").write_bytes(content)

    with pytest.raises(Refused, match="not a backup"):
        open_desk(sample=False).upkeep.restore(tmp_path / "file")


def test_the_index_can_be_rebuilt_from_sql(desk):
    chunks = desk.engine.library.index.chunks
    whole = chunks.keys()
    chunks.remove(sorted(whole)[::2])
    chunks.put([key_of("a stray")], desk.engine.library.index.embedder.embed_all(["a stray"]))

    desk.upkeep.rebuild_index()

    assert chunks.keys() == whole


def test_a_lost_chroma_folder_is_filled_again_at_the_start(sample_home, tmp_path):
    shutil.copytree(sample_home, tmp_path / "home", ignore=shutil.ignore_patterns("chroma"))

    with Desk(Settings(home=tmp_path / "home")) as desk:
        assert desk.search("How do I reset my password?")[0].id == "reset-password"


def test_reindexing_saves_the_keys_of_chunks_that_are_now_cut_differently(open_desk, monkeypatch):
    desk = open_desk()
    monkeypatch.setattr("tierone.knowledge.ingest.chunks._CHUNK_LENGTH", 120)
    desk.upkeep.rebuild_index()
    with desk.engine.db.read() as session:
        stored = {
            key for row in sources.rows(session, list(sources.digests(session))) for key in row.analysis["chunk_keys"]
        }
    assert stored == desk.engine.library.index.chunks.keys() == desk.engine.library.matcher.catalogue.owners.keys()


def test_stray_memory_in_chromas_files_is_cleared_and_its_vectors_are_not(tmp_path):
    stray, points = b"From: ann@example.com", np.random.default_rng(0).normal(size=(1_100, 8)).astype(np.float32)
    with vectors.connected(tmp_path, None) as chroma:
        VectorIndex(chroma, "empty", searchable=True).put(["one"], points[:1])
        VectorIndex(chroma, "saved", searchable=True).put([str(n) for n in range(1_100)], points)
    files = [file for name in ("data_level0.bin", "length.bin") for file in tmp_path.glob(f"*/{name}")]
    unused = sorted(files, key=lambda file: (file.with_name("index_metadata.pickle").exists(), file.name))[:2]
    for file in unused:
        file.write_bytes(file.read_bytes()[: -len(stray)] + stray)

    with vectors.connected(tmp_path, None) as chroma:
        assert [stray in file.read_bytes() for file in unused] == [False, False]
        index = VectorIndex(chroma, "saved", searchable=True)
        assert index.get(["1099"])["1099"] == pytest.approx(points[1_099], abs=1e-5)
        assert list(index.nearest(points[7], 1)) == ["7"]
