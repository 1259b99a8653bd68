"""Packing and unpacking what a release stored."""

import re
import shutil
import subprocess
import tarfile
from pathlib import Path

import psycopg

from tests.servers import postgres_programs

# Only psql knows the first, and only PostgreSQL 17 and later the second.
_NOT_FOR_EVERY_SERVER = re.compile(r"(?m)^(\\(un)?restrict \w+|SET transaction_timeout = 0;)\n")


def pack(folder, file):
    """Never over an archive that exists, and with no owner's name."""

    def without_owner(entry):
        entry.uid, entry.gid, entry.uname, entry.gname = 0, 0, "", ""
        return entry

    with tarfile.open(file, "x:xz") as archive:
        archive.add(folder, ".", filter=without_owner)


def unpack(file, folder):
    with tarfile.open(file) as archive:
        archive.extraction_filter = getattr(tarfile, "data_filter", None)  # From Python 3.11.4 on.
        archive.extractall(folder)


def dump(url, file):
    beside_initdb = (postgres_programs() / "initdb").resolve().parent
    program = shutil.which("pg_dump", path=beside_initdb) or "pg_dump"
    command = [program, "--inserts", "--no-owner", "--no-privileges", url]
    statements = subprocess.run(command, check=True, capture_output=True).stdout.decode()
    Path(file).write_bytes(_NOT_FOR_EVERY_SERVER.sub("", statements).encode())


def load(file, url):
    with psycopg.connect(url) as connection:
        connection.execute(Path(file).read_bytes())
