"""Real servers on loopback, for tests and benchmarks.

`python -m tests.servers COMMAND...` runs a command with PostgreSQL and Chroma up, so that the tests use them.
"""

import os
import shutil
import signal
import subprocess
import sys
import tempfile
from contextlib import suppress
from pathlib import Path

import httpx
import psycopg

from tests.helpers import KEY, eventually, free_port

BIN = Path(sys.executable).parent
QUIET = {"ANONYMIZED_TELEMETRY": "False", "ORT_DISABLE_TELEMETRY": "1", "LANGSMITH_TRACING": "false"}


class Server:
    """A process with a folder and a port of its own, which outlast a restart."""

    health = ""
    user = None
    ending = signal.SIGTERM

    def __init__(self, **env):
        self.env, self.port, self.process = os.environ | QUIET | env, free_port(), None
        self.url = f"http://127.0.0.1:{self.port}"

    def __enter__(self):
        self.folder = Path(tempfile.mkdtemp(prefix="tierone-server-"))
        try:
            self.prepare()
            self.start()
        except BaseException:
            self.__exit__()
            raise
        return self

    def __exit__(self, *_):
        self.stop()
        shutil.rmtree(self.folder)

    def prepare(self):
        pass

    def start(self):
        with (self.folder / "log").open("a") as log:
            options = {"env": self.env, "cwd": self.folder, "user": self.user, "stdout": log, "stderr": log}
            self.process = subprocess.Popen(list(map(str, self.command())), **options)
        eventually(lambda: self.process.poll() is not None or self.is_up(), seconds=240)
        assert self.process.poll() is None, self.log[-2000:]

    def stop(self, how=None):
        if self.process and self.process.poll() is None:
            self.process.send_signal(how or self.ending)
            try:
                self.process.wait(60)
            finally:
                self.process.kill()

    def restart(self, how=None):
        self.stop(how)
        self.start()

    def is_up(self):
        with suppress(httpx.TransportError):
            return httpx.get(self.url + self.health, trust_env=False).is_success

    @property
    def log(self):
        return (self.folder / "log").read_text()


def postgres_programs():
    """From POSTGRES_BIN, the PATH, or Debian's folder."""
    folders = [os.environ.get("POSTGRES_BIN"), None, *map(str, Path("/usr/lib/postgresql").glob("*/bin"))]
    return next((Path(found).parent for folder in folders if (found := shutil.which("initdb", path=folder))), None)


class Postgres(Server):
    user = "nobody" if hasattr(os, "geteuid") and os.geteuid() == 0 else None
    ending = signal.SIGINT

    def prepare(self):
        self.url = f"postgresql://tierone@127.0.0.1:{self.port}/postgres"
        if self.user:
            shutil.chown(self.folder, self.user)
        initdb = [
            postgres_programs() / "initdb",
            "-D",
            "data",
            "-U",
            "tierone",
            "-A",
            "trust",
            "-E",
            "UTF8",
            "--no-sync",
        ]
        subprocess.run(initdb, cwd=self.folder, user=self.user, check=True, capture_output=True)

    def command(self):
        # -F spares fsync, which only a crash of the whole machine would need.
        options = ["-D", "data", "-h", "127.0.0.1", "-p", self.port, "-k", "", "-N", 200, "-F"]
        return [postgres_programs() / "postgres", *options]

    def is_up(self):
        with suppress(psycopg.OperationalError), psycopg.connect(self.url):
            return True


class Chroma(Server):
    health = "/api/v2/heartbeat"

    def command(self):
        return [BIN / "chroma", "run", "--path", "data", "--host", "127.0.0.1", "--port", self.port]


class Hindsight(Server):
    """With no key. HINDSIGHT_API names its program."""

    health = "/health"

    def __init__(self, database_url):
        super().__init__(LITELLM_LOCAL_MODEL_COST_MAP="True", AWS_EC2_METADATA_DISABLED="true")
        settings = {
            "HOST": "127.0.0.1",
            "PORT": str(self.port),
            "DATABASE_URL": database_url,
            "LLM_PROVIDER": "none",
            "EMBEDDINGS_PROVIDER": "onnx",
            "EMBEDDINGS_ONNX_MODEL_ID": "Xenova/all-MiniLM-L6-v2",
            "EMBEDDINGS_ONNX_QUERY_PREFIX": "",
            "EMBEDDINGS_ONNX_PASSAGE_PREFIX": "",
            "RERANKER_PROVIDER": "rrf",
            "MCP_ENABLED": "false",
            "OTEL_TRACES_ENABLED": "false",
            "LLM_TRACE_ENABLED": "false",
        }
        self.env |= {f"HINDSIGHT_API_{name}": value for name, value in settings.items()}

    def command(self):
        return [os.environ["HINDSIGHT_API"]]


class Tierone(Server):
    """`tierone serve`, with these settings."""

    health = "/healthz"

    def __init__(self, **settings):
        super().__init__(**environment(api_key=KEY, **settings))

    def command(self):
        return [BIN / "tierone", "serve", "--port", self.port]

    def client(self):
        return httpx.Client(base_url=self.url, headers={"Authorization": f"Bearer {KEY}"}, timeout=60, trust_env=False)


class Worker(Tierone):
    def command(self):
        return [BIN / "tierone", "worker"]

    def is_up(self):
        return '"working"' in self.log


def environment(**settings):
    names = {name: name.upper() if name.startswith("groq_") else f"TIERONE_{name.upper()}" for name in settings}
    return {names[name]: str(value) for name, value in settings.items()}


if __name__ == "__main__":
    with Postgres() as postgres, Chroma() as chroma:
        servers = {"TEST_DATABASE_URL": postgres.url, "TEST_CHROMA_URL": chroma.url}
        sys.exit(subprocess.run(sys.argv[1:], env=os.environ | servers, check=False).returncode)
